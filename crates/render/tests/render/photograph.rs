use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2};
use pluck_core::asset::Factor::{Roughness, Thickness, Transmission};
use pluck_core::asset::{MaterialChange, Shape};
use pluck_core::camera::{Camera, UpAxis, View};
use pluck_core::document::Document;
use pluck_core::ops::Solid;
use pluck_render::{Background, Frame, Photograph, Renderer, ViewMode};

use crate::scenes::*;
use crate::{limited_gpu, material, renderer};

#[test]
fn tiles_give_the_picture_that_one_drawing_gives() {
    let mut model = random_model(0, 12);
    let glass = material([0.9; 3], &[(Transmission, 1.0), (Roughness, 0.1), (Thickness, 0.3)]);
    let lens = Shape::new(solid(Solid::Sphere).mesh, [Arc::new(glass)]);
    model.nodes.push(object("lens", lens, DAffine3::from_scale(DVec3::splat(4.0))));
    let document = Document::new(model);
    let scene = document.scene();
    let view =
        View::new(Camera::framing(scene.bounds(), UpAxis::Y, 1.4), UVec2::new(700, 500), scene.bounds());
    let mut frame = Frame::default();
    (frame.occlusion, frame.selected) = (true, Arc::new(vec![find(scene, "lens")]));

    let whole = renderer().capture(scene, &view, &frame).wait().unwrap();
    assert!(Photograph::new(scene, &view, frame.clone(), 1).finish(&mut renderer(), scene).unwrap() == whole);
    // The object table is 2,048 texels wide, so no device allows less.
    let mut small = Renderer::new(limited_gpu(|limits| limits.max_texture_dimension_2d = 2048));
    let [tiled, larger_tiles] = [&mut small, &mut renderer()]
        .map(|renderer| Photograph::new(scene, &view, frame.clone(), 3).finish(renderer, scene).unwrap());
    let differing = |other: &image::RgbaImage, by| {
        tiled.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > by).count()
    };
    assert!(
        small.work().scene_passes > 1 && differing(&larger_tiles, 8) < 300,
        "{}",
        differing(&larger_tiles, 8)
    );
    assert!(differing(&whole, 30) < 5000, "{}", differing(&whole, 30));
}

#[test]
fn a_transparent_picture_keeps_the_colour_of_glass_and_of_edges() {
    let mut pane = material([1.0, 0.0, 0.0], &[]);
    pane.change(&MaterialChange::Opacity(0.5));
    let mut tilted = panel("tilted", 3.0, DVec3::X * -3.0, material([1.0, 0.0, 0.0], &[]));
    tilted.local *= DAffine3::from_rotation_z(0.3);
    let document = document([tilted, panel("pane", 3.0, DVec3::X * 3.0, pane)]);
    let frame = Frame {
        background: Background::Transparent,
        mode: ViewMode::Unlit,
        contours: false,
        ..Frame::default()
    };
    let picture = Photograph::new(document.scene(), &straight_view(document.scene()), frame, 2);
    let picture = picture.finish(&mut renderer(), document.scene()).unwrap();
    assert!(matches!([20, 50, 80].map(|x| picture[(x, 50)][3]), [255, 0, 127..=128]));
    assert!(picture.pixels().filter(|pixel| pixel[3] > 8).all(|pixel| pixel[0] > 240 && pixel[1] == 0));
}

#[test]
fn an_edit_while_it_is_drawn_starts_the_picture_again() {
    let (mut renderer, mut document) =
        (renderer(), document([plain_panel("wall", 8.0, 0.0), plain_panel("peg", 1.0, 1.0)]));
    let view = straight_view(document.scene());
    let mut photograph = Photograph::new(document.scene(), &view, Frame::default(), 1);
    assert!(photograph.advance(&mut renderer, document.scene()).unwrap().is_none());
    document.execute(document.plan_hidden(vec![find(document.scene(), "wall")], true)).unwrap();
    assert_eq!(
        crate::at(&photograph.finish(&mut renderer, document.scene()).unwrap(), 30, 30),
        pluck_render::BACKGROUND
    );
}
