//! Exports that share a folder.

use pluck_core::asset::Image;

use super::*;

/// A cube whose texture is one texel of this grey.
fn textured(grey: u8) -> Model {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(1, 1, [grey].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = Arc::new(Image::new("oak.png", png.into_inner()));
    cubes_in([with_color_map(&format!("Grey {grey}"), "oak.png", image)])
}

fn grey_of(path: &Path) -> u8 {
    let model = open(path);
    assert_eq!(model.problems, []);
    first_shape(&model).materials[0].color_map().unwrap().decoded().unwrap().rgba()[0]
}

#[test]
fn exports_at_one_moment_share_equal_textures_and_keep_different_ones_apart() {
    for ending in ["obj", "gltf"].repeat(5) {
        let (folder, start) = (Folder::new(), std::sync::Barrier::new(6));
        let path = |number: u8| folder.path(&format!("m{number}.{ending}"));
        std::thread::scope(|scope| {
            for number in 0..6 {
                let (model, path, start) = (textured(number % 2), path(number), &start);
                scope.spawn(move || {
                    start.wait();
                    save(&model, &path)
                });
            }
        });
        assert!((0..6).all(|number| grey_of(&path(number)) == number % 2));
        assert_eq!(file_names(folder.top()).iter().filter(|name| name.ends_with(".png")).count(), 2);
    }
}

#[test]
fn a_copy_of_an_earlier_export_keeps_its_side_files() {
    for ending in ["obj", "gltf"] {
        let folder = Folder::new();
        let [path, copy] = ["a", "backup"].map(|stem| folder.path(stem).with_extension(ending));
        save(&textured(1), &path);
        std::fs::copy(&path, &copy).unwrap();
        save(&textured(2), &path);
        assert_eq!([grey_of(&copy), grey_of(&path)], [1, 2], "{ending}");
    }
}
