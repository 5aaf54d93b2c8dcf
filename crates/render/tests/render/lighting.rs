//! Shadows, occlusion, and lights from files.

use std::io::Cursor;

use glam::DVec2;
use pluck_core::camera::UpAxis;
use pluck_core::component::Light;
use pluck_core::model::Node;
use pluck_core::ops::Solid;
use pluck_render::{BACKGROUND, Background};
use serde_json::json;

use crate::*;

/// A slab that floats three units over the ground, with or without a floor there. Z is up.
fn floating_slab(has_floor: bool) -> Document {
    let floor =
        if has_floor { plain_panel("floor", 10.0, 0.0) } else { panel("peg", 0.1, DVec3::Y * 4.0, leaf()) };
    document([floor, plain_panel("slab", 2.0, 3.0)])
}

/// A file's light that shines down from this height.
fn lamp(height: f64, light: serde_json::Value) -> Node {
    let mut lamp = Node::new("lamp", None, None);
    lamp.local.translation = DVec3::Z * height;
    lamp.components.insert(serde_json::from_value::<Light>(light).unwrap());
    lamp
}

/// The sun stands 45 degrees up towards -X.
fn sunny() -> Frame {
    let sun = Vec3::new(-1.0, 1.0, 0.0).normalize();
    let sky = |way: Vec3| Vec3::splat(if way.dot(sun) > 0.999 { 400.0 } else { 0.2 });
    lit_by(Frame { up: UpAxis::Z, shadows: true, ..without_contours() }, sky)
}

#[test]
fn a_shadow_falls_where_the_brightest_spot_puts_it_and_the_ground_catches_it() {
    let mut frame = sunny();
    let picture = straight(&floating_slab(true), &frame);
    let lit = at(&picture, 50, 50)[0];
    let dark: Vec<_> = (2..98).filter(|&x| at(&picture, x, 50)[0] < lit - 40).collect();
    assert!(dark[0].abs_diff(70) <= 1 && dark[dark.len() - 1].abs_diff(90) <= 1, "{dark:?}");
    assert!((2..65).all(|x| at(&picture, x, 50)[0].abs_diff(lit) <= 1), "no surface shadows itself");

    let picture = straight(&floating_slab(false), &frame);
    assert!(at(&picture, 80, 50)[0] < BACKGROUND[0] - 15 && at(&picture, 20, 50) == BACKGROUND);
    frame.background = Background::Transparent;
    let picture = straight(&floating_slab(false), &frame);
    assert!(matches!([20, 50, 80].map(|x| picture[(x, 50)][3]), [0, 255, 100..230]));
}

#[test]
fn an_orbit_keeps_the_shadow_map_and_an_edit_does_not() {
    let (mut renderer, mut document, frame) = (renderer(), floating_slab(true), sunny());
    let mut camera = Camera::framing(document.scene().bounds(), UpAxis::Z, 1.0);
    let mut passes = |document: &Document| {
        camera.orbit(DVec2::X * 0.3, UpAxis::Z);
        renderer.draw(document.scene(), &View::new(camera, SIZE, document.scene().bounds()), &frame);
        renderer.work().shadow_passes
    };
    assert_eq!([passes(&document), passes(&document)], [1, 1]);
    hide(&mut document, "slab");
    assert_eq!(passes(&document), 2);
}

#[test]
fn occlusion_darkens_a_corner_and_leaves_open_ground_alone() {
    let floor = object("floor", solid(Solid::Plane), DAffine3::from_scale(DVec3::splat(40.0)));
    let block = object("block", solid(Solid::Cube), DAffine3::from_translation(DVec3::Y * 0.5));
    let document = document([floor, block]);
    let view = view_from(&document, DVec3::new(0.0, 3.0, 5.0), 300);
    let [plain, occluded] = [false, true]
        .map(|occlusion| shot(&mut renderer(), &document, &view, &Frame { occlusion, ..Frame::default() }));
    let darkening = |z: f64| {
        let UVec2 { x, y } = view.project(DVec3::Z * z).unwrap().as_uvec2();
        at(&plain, x, y)[0] - at(&occluded, x, y)[0]
    };
    assert!(darkening(0.56) > 12 && darkening(2.0) == 0, "{} {}", darkening(0.56), darkening(2.0));
}

#[test]
fn a_files_spot_lights_its_cone_and_one_in_daylight_units_is_dimmed() {
    let picture = |intensity: f64, ignore: bool| {
        let spot = json!({ "type": "spot", "color": [1, 0, 0], "intensity": intensity, "spot": { "outerConeAngle": 0.5 } });
        let mut frame = lit_by(Frame::default(), |_| Vec3::ZERO);
        frame.lighting.file_lights = !ignore;
        let wall = panel("wall", 10.0, DVec3::ZERO, material([1.0; 3], &[]));
        straight(&document([wall, lamp(4.0, spot)]), &frame)
    };
    // Half of full white: 0.5 pi lux, from four units away.
    let lit = picture(8.0 * std::f64::consts::PI, false);
    let middle = at(&lit, 50, 50);
    assert!(is_near(middle, [188, 0, 0], 2) && at(&lit, 75, 50) == [0; 3], "{middle:?}");
    assert!(matches!(at(&picture(1e6, false), 50, 50), [200..=255, 0..60, _]));
    assert_eq!(at(&picture(25.0, true), 50, 50), [0; 3]);
}

#[test]
fn a_panorama_is_read_from_either_format_or_refused_with_its_cause() {
    let file = |width, format| {
        let (mut bytes, sky) =
            (Cursor::new(Vec::new()), |_, y| image::Rgb([f32::from(y < 8), 0.0, f32::from(y >= 8)]));
        image::DynamicImage::from(image::Rgb32FImage::from_fn(width, 16, sky))
            .write_to(&mut bytes, format)
            .unwrap();
        bytes.into_inner()
    };
    for format in [image::ImageFormat::Hdr, image::ImageFormat::OpenExr] {
        let mut frame = Frame::default();
        frame.lighting.environment = Some(Arc::new(Environment::read(&file(32, format)).unwrap()));
        let ball = object("ball", solid(Solid::Sphere), DAffine3::from_scale(DVec3::splat(9.0)));
        let picture = straight(&document([ball]), &frame);
        let [top, bottom] = [12, 88].map(|y| at(&picture, 50, y));
        assert!(top[0] > top[2] + 80 && bottom[2] > bottom[0] + 80);
        assert!(Environment::read(&file(16, format)).unwrap_err().to_string().contains("twice as wide"));
        let whole = file(32, format);
        assert!(Environment::read(&whole[..whole.len() / 2]).is_err());
    }
    assert!(Environment::read(b"v 0 0 0").unwrap_err().to_string().contains("OpenEXR"));
}

#[test]
fn glass_casts_a_shadow_and_hides_contours_as_far_as_it_is_opaque() {
    let shade = |opacity| {
        let mut document = floating_slab(true);
        document.select([find(document.scene(), "slab")], pluck_core::document::Combine::Replace);
        document.execute(plan_look(&document, MaterialChange::Opacity(opacity))).unwrap();
        at(&straight(&document, &sunny()), 80, 50)[0]
    };
    let [solid, nearly, half, clear] = [1.0, 0.99, 0.5, 0.0].map(shade);
    assert!(solid == nearly && half > solid + 15 && clear > half + 15, "{solid} {nearly} {half} {clear}");

    let mut veil = material([0.8; 3], &[]);
    veil.opacity = 0.99;
    let veiled = document([plain_panel("behind", 2.0, 0.0), panel("veil", 8.0, DVec3::Z, veil)]);
    let picture = straight(&veiled, &Frame::default());
    assert!((30..70).all(|x| is_near(at(&picture, x, 50), at(&picture, 50, 50), 2)));
}

#[test]
fn each_kind_of_a_files_light_casts_a_shadow() {
    // The slab is half-way down from the light, so a lamp's shadow of it is twice as wide as it is.
    for (kind, half_width) in [("point", 20), ("spot", 20), ("directional", 10)] {
        let intensity = if kind == "directional" { 1.5 } else { 60.0 };
        let mut light = json!({ "type": kind, "intensity": intensity });
        if kind == "spot" {
            light["spot"] = json!({ "innerConeAngle": 0.9, "outerConeAngle": 1.0 });
        }
        let mut frame = Frame { shadows: true, contours: false, up: UpAxis::Z, ..Frame::default() };
        frame.lighting.surroundings = 0.0;
        let document =
            document([plain_panel("floor", 10.0, 0.0), plain_panel("slab", 2.0, 3.0), lamp(6.0, light)]);
        let picture = straight(&document, &frame);
        // The slab itself covers 10 pixels to each side.
        for offset in (12..45).filter(|offset: &u32| offset.abs_diff(half_width) > 2) {
            for (x, y) in [(50 + offset, 50), (50, 50 - offset)] {
                assert_eq!(at(&picture, x, y)[0] < 10, offset < half_width, "{kind} at {x}, {y}");
            }
        }
    }
}

#[test]
fn a_lower_sun_casts_a_longer_shadow() {
    let mut frame = sunny();
    frame.lighting.sun_height = Some(3_f32.atan2(2.0).to_degrees());
    let picture = straight(&floating_slab(true), &frame);
    let end = (50..98).rfind(|&x| at(&picture, x, 50)[0] < at(&picture, 20, 50)[0] - 40).unwrap();
    assert!(end.abs_diff(80) <= 1, "it ends at 90 with the sun at 45 degrees, and here at {end}");
}

#[test]
fn the_panorama_or_a_gradient_is_the_background() {
    let document = document([plain_panel("speck", 0.1, 0.0)]);
    let view = view_from(&document, DVec3::Z * 9.0, 100);
    let corners = |background| {
        let sky = |way: Vec3| Vec3::new(f32::from(way.y > 0.0), 0.0, f32::from(way.x > 0.0)) * 0.5;
        let frame = lit_by(Frame { background, ..Frame::default() }, sky);
        let picture = shot(&mut renderer(), &document, &view, &frame);
        [(0, 0), (99, 0), (0, 99), (99, 99)].map(|(x, y)| at(&picture, x, y).map(|channel| channel > 128))
    };
    let (black, red, blue, both) =
        ([false; 3], [true, false, false], [false, false, true], [true, false, true]);
    assert_eq!(corners(Background::Panorama), [red, both, black, blue]);
    assert_eq!(corners(Background::Gradient([[255, 0, 0], [0, 0, 255]])), [red, red, blue, blue]);
}

#[test]
fn a_collider_shows_only_when_asked_for() {
    let mut collider = Node::new("collider", None, None);
    collider.components.insert(pluck_core::component::Collider::Box { size: DVec3::splat(6.0) });
    let with = document([plain_panel("wall", 2.0, 0.0), collider]);
    let plain = straight(&with, &Frame::default());
    assert!(plain == straight(&document([plain_panel("wall", 2.0, 0.0)]), &Frame::default()));
    let shown = straight(&with, &Frame { colliders: true, ..Frame::default() });
    assert!((78..83).any(|x| at(&shown, x, 50)[1] > at(&plain, x, 50)[1] + 30));
}
