use pluck_core::asset::Factor::{Roughness, Thickness, Transmission};
use pluck_core::asset::Shape;
use pluck_core::camera::UpAxis;
use pluck_core::ops::Solid;
use pluck_render::{Background, Photograph, ViewMode};

use crate::*;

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
    let frame = Frame { occlusion: true, ..selecting(&document, "lens") };

    let whole = renderer().capture(scene, &view, &frame).wait().unwrap();
    assert!(Photograph::new(scene, &view, frame.clone(), 1).finish(&mut renderer(), scene).unwrap() == whole);
    // The object table is 2,048 texels wide, so no device allows less.
    let mut small =
        Renderer::new(limited_gpu(|device| device.required_limits.max_texture_dimension_2d = 2048));
    let [tiled, larger_tiles] = [&mut small, &mut renderer()]
        .map(|renderer| Photograph::new(scene, &view, frame.clone(), 3).finish(renderer, scene).unwrap());
    let differing = |other: &RgbaImage, by| {
        tiled.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > by).count()
    };
    assert!(small.work().scene_passes > 1);
    assert!(differing(&larger_tiles, 8) < 300, "{}", differing(&larger_tiles, 8));
    assert!(differing(&whole, 30) < 5000, "{}", differing(&whole, 30));
}

#[test]
fn a_transparent_picture_keeps_the_colour_of_glass_and_of_edges() {
    let mut pane = material([1.0, 0.0, 0.0], &[]);
    pane.change(&MaterialChange::Opacity(0.5));
    let mut tilted = panel("tilted", 3.0, DVec3::X * -3.0, material([1.0, 0.0, 0.0], &[]));
    tilted.local *= DAffine3::from_rotation_z(0.3);
    let document = document([tilted, panel("pane", 3.0, DVec3::X * 3.0, pane)]);
    let frame = Frame { background: Background::Transparent, mode: ViewMode::Unlit, ..without_contours() };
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
    hide(&mut document, "wall");
    let picture = photograph.finish(&mut renderer, document.scene()).unwrap();
    assert_eq!(at(&picture, 30, 30), pluck_render::BACKGROUND);
}
