//! Decoding images. `tests/images/README.md` describes the picture that all the files hold.

use pluck_core::asset::Image;

use super::*;

const CORNERS: [[u8; 4]; 4] =
    [[220, 30, 30, 255], [30, 200, 60, 255], [40, 60, 210, 255], [128, 128, 128, 128]];

fn images() -> impl Iterator<Item = Image> {
    let paths = fs::read_dir(data_file("images")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("README.md"));
    paths.map(|path| Image::new(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap()))
}

fn expected(name: &str, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    match name.split('-').next().unwrap() {
        "rgba" => [red, green, blue, alpha],
        "rgb" => [red, green, blue, 255],
        "greya" => [red, red, red, alpha],
        "grey" => [red, red, red, 255],
        _ => [128, 128, 255, 255],
    }
}

#[test]
fn every_format_gives_the_same_picture() {
    let mut wrong = Vec::new();
    for image in images() {
        let name = image.name();
        let Ok(pixels) = image.decoded().ok_or_else(|| wrong.push(format!("{name}: {:?}", image.summary())))
        else {
            continue;
        };
        assert_eq!(pixels.size(), (12, 8), "{name}");
        let is_lossy = ["-bc", "etc1s", "jpeg", "dwaa", "rgbe"].iter().any(|codec| name.contains(codec));
        let tolerance = if is_lossy { 8 } else { 1 };
        for (index, corner) in [0, 11, 84, 95].into_iter().zip(CORNERS) {
            let (found, wanted) = (pixels.rgba().as_chunks::<4>().0[index], expected(name, corner));
            if found.iter().zip(wanted).any(|(found, wanted)| found.abs_diff(wanted) > tolerance) {
                wrong.push(format!("{name}: {found:?} is not {wanted:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_image_that_is_cut_off_is_not_drawn() {
    for image in images() {
        let half = &image.bytes()[..image.bytes().len() / 2];
        assert!(Image::new(image.name(), half.to_vec()).summary().is_err(), "{}", image.name());
    }
}

#[test]
fn a_stated_size_is_checked_before_it_is_allocated() {
    let files = [("rgb-bc1.dds", 12), ("rgba-plain.ktx2", 20), ("rgba-zstd-bottom-up.ktx2", 20)];
    for (name, offset) in files {
        for (side, words) in [(100_000_u32, "the limits are"), (20_000, "cut off")] {
            let mut bytes = fs::read(data_file("images").join(name)).unwrap();
            bytes[offset..offset + 8].copy_from_slice([side.to_le_bytes(); 2].as_flattened());
            let image = Image::new(name, bytes);
            assert!(image.summary().is_err_and(|cause| cause.contains(words)), "{name}, {side}");
        }
    }
}

#[test]
fn rows_are_the_same_whether_an_image_is_streamed_cached_or_decoded_whole() {
    use image::DynamicImage;
    let mut rng = fastrand::Rng::with_seed(1);
    let noise =
        DynamicImage::from(image::RgbaImage::from_fn(13, 11, |_, _| rng.u32(..).to_le_bytes().into()));
    let kinds: [DynamicImage; 5] = [
        noise.to_luma8().into(),
        noise.to_luma_alpha8().into(),
        noise.to_rgb8().into(),
        noise.to_rgba16().into(),
        noise,
    ];
    for (picture, format) in
        kinds.iter().map(|kind| (kind, image::ImageFormat::Png)).chain([(&kinds[2], image::ImageFormat::Bmp)])
    {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let image = pluck_core::asset::Image::new("noise", bytes.into_inner());
        // The first reading takes an opaque image out of the cache.
        for _ in 0..2 {
            let mut bands = Vec::new();
            let keep = |band: &[[u8; 4]]| {
                bands.push(band.as_flattened().to_vec());
                std::ops::ControlFlow::Continue(())
            };
            image.read_rows(4, keep).unwrap();
            assert!(
                bands.len() == 3 && bands.concat() == image.decoded().unwrap().rgba(),
                "{:?}",
                picture.color()
            );
        }
    }
}
