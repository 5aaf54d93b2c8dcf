//! Devices that are small, that refuse things, or that die.

use fastrand::Rng;
use pluck_core::ops::{self, Solid};
use pluck_render::{DrawingProblem, GpuError};

use crate::picking::assert_methods_agree;
use crate::*;

#[test]
fn a_mesh_larger_than_a_buffer_is_split_and_looks_the_same() {
    let (mut rng, ball) = (Rng::with_seed(1), solid(Solid::Sphere));
    let lump =
        ops::join(&(0..30).map(|_| (ball.clone(), transform(&mut rng, 2.0))).collect::<Vec<_>>()).unwrap();
    let document = document([object("lump", lump, transform(&mut rng, 1.0))]);
    let (scene, view) = (document.scene(), random_view(&mut rng, document.scene()));
    let mut small = Renderer::new(limited_gpu(|device| device.required_limits.max_buffer_size = 1 << 16));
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
    material.maps[0].image = Some(pluck_core::asset::Image::new("wide.png", bytes.into_inner()).into());
    let document = document([panel("wide", 8.0, DVec3::ZERO, material)]);
    let mut small =
        Renderer::new(limited_gpu(|device| device.required_limits.max_texture_dimension_2d = 2048));
    let picture = straight_with(&mut small, &document, &Frame::default());
    assert!(picture[(50, 50)][2] > 200 && picture[(50, 50)][0] < 50);
}

#[test]
fn a_lost_device_gives_errors_and_no_panic() {
    let (mut renderer, document) = (Renderer::new(own_gpu()), document([plain_panel("wall", 4.0, 0.0)]));
    let (scene, view) = (document.scene(), straight_view(document.scene()));
    assert!(renderer.pick(scene, &view, MIDDLE).wait().unwrap().object.is_some());
    renderer.gpu().device().destroy();
    assert!(matches!(renderer.gpu().finish(), Err(GpuError::Lost(_))));
    let other = crate::scenes::document([plain_panel("other", 4.0, 0.0)]);
    let picture = renderer.capture(other.scene(), &view, &Frame::default());
    assert!(matches!(picture.wait(), Err(GpuError::Lost(_))));
    assert!(matches!(renderer.pick(scene, &view, MIDDLE).wait(), Err(GpuError::Lost(_))));
}

#[test]
fn whichever_allocation_fails_the_whole_picture_comes_back() {
    let glass = material([0.9; 3], &[(Factor::Transmission, 1.0)]);
    let document = document([panel("leaf", 6.0, DVec3::ZERO, leaf()), panel("pane", 3.0, DVec3::Z, glass)]);
    let (scene, view) = (document.scene(), straight_view(document.scene()));
    let frame =
        Frame { occlusion: true, ground: Some(0.0), is_draft: true, ..with_overlay(Overlay::Wireframe) };
    let gpu = own_gpu();
    let wanted = Renderer::new(gpu.clone()).capture(scene, &view, &frame).wait().unwrap();

    let mut lost_frames = 0;
    for sound in 0.. {
        let mut renderer = Renderer::new(gpu.clone());
        gpu.inject_failures(sound, 1);
        let first = renderer.capture(scene, &view, &frame).wait();
        if gpu.inject_failures(0, 0) > 0 {
            return assert!(sound > 20 && (10..sound).contains(&lost_frames), "{lost_frames} of {sound}");
        }
        lost_frames += u32::from(first.is_err());
        let picture = first.or_else(|_| renderer.capture(scene, &view, &frame).wait());
        assert!(picture.unwrap() == wanted && !renderer.wants_another_frame(), "allocation {sound}");
    }
}

#[test]
fn a_device_that_keeps_refusing_is_left_in_peace_and_used_again_once_it_relents() {
    let (mut renderer, document) = (Renderer::new(own_gpu()), document([plain_panel("wall", 4.0, 0.0)]));
    let (scene, view, frame) = (document.scene(), straight_view(document.scene()), Frame::default());
    renderer.gpu().inject_failures(0, u32::MAX);
    let tries = (1..).find(|_| {
        assert_eq!(renderer.draw(scene, &view, &frame).texture().width(), 1);
        !renderer.wants_another_frame()
    });
    assert!(tries < Some(10) && renderer.pick(scene, &view, MIDDLE).wait().is_err());
    assert!(renderer.take_problems().contains(&DrawingProblem::EffectsDropped));
    assert!(renderer.gpu().finish().is_err());

    renderer.gpu().inject_failures(0, 0);
    let mut without_samples = renderer_with(Antialiasing::Filter);
    let [picture, wanted] =
        [&mut renderer, &mut without_samples].map(|renderer| renderer.capture(scene, &view, &frame).wait());
    assert!(picture.unwrap() == wanted.unwrap());
    assert!(renderer.pick(scene, &view, MIDDLE).wait().unwrap().object.is_some());
    assert!(renderer.gpu().finish().is_ok());
}

#[test]
fn a_buffer_that_cannot_be_had_costs_only_its_objects() {
    let (mut renderer, mut document) = (Renderer::new(own_gpu()), document([plain_panel("wall", 8.0, 0.0)]));
    let (view, frame) = (straight_view(document.scene()), Frame::default());
    let before = shot(&mut renderer, &document, &view, &frame);
    let block = document.plan_solid(Solid::Cube, pluck_core::camera::UpAxis::Y, DAffine3::IDENTITY);
    document.execute(block).unwrap();
    // Its vertices and its indices, twice.
    renderer.gpu().inject_failures(0, 4);
    assert!(shot(&mut renderer, &document, &view, &frame) == before);
    assert!(matches!(renderer.take_problems()[..], [DrawingProblem::GeometryLost(_)]));
}
