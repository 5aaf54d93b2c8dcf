//! Finding and decoding textures.

use std::io::Cursor;

use pluck_core::model::ProblemKind;

use super::*;

/// Reads `model/scene.obj`, whose one material has `maps`.
fn read_with(folder: Folder, maps: &str) -> (Folder, Model) {
    let folder = folder.with("model/scene.obj", format!("mtllib scene.mtl\n{QUAD}usemtl m\nf 1 2 3\n"));
    let folder = folder.with("model/scene.mtl", format!("newmtl m\n{maps}\n"));
    let model = folder.open("model/scene.obj");
    (folder, model)
}

#[test]
fn textures_are_found_wherever_they_usually_end_up() {
    let places = [
        (r"Maps\Oak.PNG", "model/maps/oak.png"),
        (r"C:\Users\a\project\wood\oak.png", "model/wood/oak.png"),
        ("/home/a/oak.png", "model/Textures/oak.png"),
        ("oak.png", "textures/oak.png"),
        ("oak.png", "materials/textures/oak.png"),
        ("oak.png", "model/scene.fbm/oak.png"),
        ("wood/oak.png", "model/textures/wood/oak.png"),
        ("file:///C:/a/old%20oak.png", "model/old oak.png"),
        ("old_oak.jpg", "model/old oak.jpeg"),
        ("grün.png", "model/gru\u{308}n.png"),
        (r"\\server.invalid\share\oak.png", "model/oak.png"),
    ];
    for (stated, actual) in places {
        let (_, model) = read_with(Folder::new().with(actual, tile()), &format!("map_Kd {stated}"));
        assert_problems(&model, &[]);
        assert!(first_shape(&model).materials[0].color_map().unwrap().decoded().is_some(), "{stated}");
    }
}

#[test]
fn one_file_is_one_image_however_it_is_spelled() {
    let (_, model) =
        read_with(Folder::new().with("model/oak.png", tile()), "map_Kd oak.png\nmap_Ka ../model/oak.png");
    let images: Vec<_> =
        first_shape(&model).materials[0].maps.iter().map(|map| map.image.as_ref().unwrap()).collect();
    assert!(Arc::ptr_eq(images[0], images[1]));
}

#[test]
fn every_image_format_is_decoded() {
    for ending in ["png", "jpg", "tga", "bmp", "gif", "tif"] {
        let (name, mut bytes) = (format!("oak.{ending}"), Cursor::new(Vec::new()));
        image::RgbImage::new(3, 2)
            .write_to(&mut bytes, image::ImageFormat::from_path(&name).unwrap())
            .unwrap();
        let (_, model) = read_with(
            Folder::new().with(&format!("model/{name}"), bytes.get_ref()),
            &format!("map_Kd {name}"),
        );
        let map = first_shape(&model).materials[0].color_map().unwrap();
        assert_eq!(map.decoded().map(|pixels| pixels.size()), Some((3, 2)), "{ending}");
    }
}

#[test]
fn an_image_that_is_damaged_or_too_large_is_a_problem() {
    let huge = [&[0, 0, 2][..], &[0; 9], &[0xff; 4], &[24, 0]].concat();
    let folder = Folder::new().with("model/a.png", &tile()[..40]).with("model/b.tga", huge);
    let (_, model) = read_with(folder, "map_Kd a.png\nmap_d b.tga");
    assert_problems(&model, &[(Some(2), "a.png is not drawn"), (Some(3), "65535 x 65535")]);
}

#[test]
fn a_file_that_is_no_image_is_not_taken_along() {
    let (_, model) = read_with(Folder::new().with("model/diary", "private"), "map_Ks diary");
    assert_problems(&model, &[(Some(2), "it is not an image")]);
    assert!(first_shape(&model).materials[0].maps[0].image.is_none());
}

#[test]
fn a_missing_texture_can_be_located_later() {
    let (folder, model) =
        read_with(Folder::new().with("elsewhere/deep/er/OAK.png", tile()), r"map_Kd D:\maps\oak.png");
    assert_problems(&model, &[(Some(2), r"D:\maps\oak.png not found; looked in")]);
    assert_eq!((model.problems[0].kind, model.problems[0].node), (ProblemKind::MissingTexture, Some(1)));

    let materials = &first_shape(&model).materials;
    assert!(format::locate_textures(materials, &folder.path("model")).is_empty());
    let [(old, repaired)] = &format::locate_textures(materials, &folder.path("elsewhere"))[..] else {
        panic!()
    };
    assert!(Arc::ptr_eq(old, &materials[0]));
    assert!(repaired.color_map().unwrap().decoded().is_some());
}

#[cfg(unix)]
#[test]
fn a_network_path_is_not_opened() {
    // Here two slashes lead to the local file, which shows that the path was never tried.
    let folder = Folder::new().with("assets/a/b/c/d/e/oak.png", tile());
    let path = folder.path("assets/a/b/c/d/e/oak.png").display().to_string();
    let (folder, model) = read_with(folder, &format!("map_Kd /{path}"));
    assert_problems(&model, &[(Some(2), "network paths are not opened")]);
    assert_problems(&read_with(folder, &format!("map_Kd {path}")).1, &[]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_opened() {
    let folder = Folder::new().with("model/readme", "");
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path("model/pipe.png")).status().unwrap().success()
    );
    let (folder, model) = read_with(folder, "map_Kd pipe.png");
    assert_problems(&model, &[(Some(2), "pipe.png not found")]);
    assert_refused(folder.read("model/pipe.png"), "a device or a pipe");
}

#[test]
fn an_image_that_was_converted_stands_in_for_a_missing_one() {
    let found = |stated: &str, files: &[&str]| {
        let folder = files.iter().fold(Folder::new(), |folder, file| folder.with(file, tile()));
        let (_, model) = read_with(folder, &format!("map_Kd {stated}"));
        let map = first_shape(&model).materials[0].color_map().unwrap();
        map.image.as_ref().map(|image| image.name().to_owned()).unwrap_or_default()
    };
    assert_eq!(found("oak.exr", &["model/oak.gif", "model/oak.png"]), "oak.png");
    assert_eq!(found(r"C:\maps\Old Oak.PSD", &["model/textures/old_oak.jpeg"]), "old_oak.jpeg");
    assert_eq!(found("oak.dds", &["model/oak.dds.png"]), "oak.dds.png");
    assert_eq!(found("oak", &["model/oak.png"]), "oak.png");
    assert_eq!(found("oak.tga", &["model/oak.png", "textures/oak.tga"]), "oak.tga");
    assert_eq!(found("oak.001", &["model/oak.png"]), "");
    assert_eq!(found("oak.png", &["model/oak.txt"]), "");
}
