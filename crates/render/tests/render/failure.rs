//! Devices that are small, or that die.

use fastrand::Rng;
use glam::DVec3;
use pluck_core::asset::ops::{self, Solid};
use pluck_render::{Frame, GpuError, Renderer};

use crate::picking::assert_methods_agree;
use crate::scenes::*;
use crate::{limited_gpu, renderer};

#[test]
fn a_mesh_larger_than_a_buffer_is_split_and_looks_the_same() {
    let (mut rng, ball) = (Rng::with_seed(1), solid(Solid::Sphere));
    let lump =
        ops::join(&(0..30).map(|_| (ball.clone(), transform(&mut rng, 2.0))).collect::<Vec<_>>()).unwrap();
    let document = document([object("lump", lump, transform(&mut rng, 1.0))]);
    let (scene, view) = (document.scene(), random_view(&mut rng, document.scene()));
    let mut small = Renderer::new(limited_gpu(|limits| limits.max_buffer_size = 1 << 16));
    let [split, whole] = [&mut small, &mut renderer()]
        .map(|renderer| renderer.capture(scene, &view, &Frame::default()).wait().unwrap());
    assert!(split == whole && small.work().draws > 10);
    assert!(assert_methods_agree(&mut small, scene, &view, &mut rng) > 0);
}

#[test]
fn a_texture_larger_than_the_device_allows_is_scaled_down() {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(5000, 3, [0, 0, 255].into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    let mut material = leaf();
    material.color_map.as_mut().unwrap().image =
        Some(pluck_core::asset::Image::new("wide.png", bytes.into_inner()).into());
    let document = document([panel("wide", 8.0, DVec3::ZERO, material)]);
    let mut small = Renderer::new(limited_gpu(|limits| limits.max_texture_dimension_2d = 2048));
    let picture =
        small.capture(document.scene(), &straight_view(document.scene()), &Frame::default()).wait().unwrap();
    assert!(picture[(50, 50)][2] > 200 && picture[(50, 50)][0] < 50);
}

#[test]
fn a_lost_device_gives_errors_and_no_panic() {
    let (mut renderer, document) =
        (Renderer::new(limited_gpu(|_| {})), document([plain_panel("wall", 4.0, 0.0)]));
    let (scene, view) = (document.scene(), straight_view(document.scene()));
    assert!(renderer.pick(scene, &view, MIDDLE).wait().unwrap().object.is_some());
    renderer.gpu().device().destroy();
    assert!(matches!(renderer.gpu().finish(), Err(GpuError::Lost(_))));
    let other = crate::scenes::document([plain_panel("other", 4.0, 0.0)]);
    assert!(matches!(
        renderer.capture(other.scene(), &view, &Frame::default()).wait(),
        Err(GpuError::Lost(_))
    ));
    assert!(matches!(renderer.pick(scene, &view, MIDDLE).wait(), Err(GpuError::Lost(_))));
}
