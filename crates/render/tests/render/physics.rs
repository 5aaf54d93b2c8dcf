//! Scenes whose right picture follows from physics.

use pluck_core::asset::Factor::*;
use pluck_core::asset::{ColorFactor, Shape};
use pluck_core::model::Node;
use pluck_core::ops::{self, Solid};

use crate::*;

fn in_the_dark() -> Frame {
    lit_by(without_contours(), |_| Vec3::ZERO)
}

fn ball(material: Material) -> Node {
    let shape = Shape::new(solid(Solid::Sphere).mesh, [Arc::new(material)]);
    object("ball", shape, DAffine3::from_scale(DVec3::splat(9.0)))
}

fn changed(mut material: Material, change: MaterialChange) -> Material {
    material.change(&change);
    material
}

/// Its colour is shown as it is.
fn backlight(name: &str, side: f64, center: DVec3, color: [f32; 3]) -> Node {
    panel(name, side, center, changed(material(color, &[]), MaterialChange::Unlit(true)))
}

fn srgb(linear: f32) -> u8 {
    ((1.055 * linear.powf(1.0 / 2.4) - 0.055) * 255.0).round() as u8
}

#[test]
fn white_surfaces_vanish_in_a_white_furnace() {
    let furnace = lit_by(without_contours(), |_| Vec3::splat(0.5));
    let mut sheen = material([1.0; 3], &[(SheenRoughness, 0.5)]);
    sheen.change(&MaterialChange::Color(ColorFactor::Sheen, [1.0; 3]));
    let factors: [&[(Factor, f32)]; 7] = [
        &[],
        &[(Roughness, 0.0)],
        &[(Roughness, 0.6), (Ior, 2.4)],
        &[(Metallic, 1.0), (Roughness, 0.0)],
        &[(Metallic, 1.0), (Roughness, 1.0)],
        &[(Metallic, 0.5), (Roughness, 0.5)],
        &[(Clearcoat, 1.0), (Roughness, 0.4)],
    ];
    for white in factors.map(|factors| material([1.0; 3], factors)).into_iter().chain([sheen]) {
        let picture = straight(&document([ball(white.clone())]), &furnace);
        // The tone mapping takes 0.04 off what is below its knee.
        let is_even = (10..=50).all(|x| is_near(at(&picture, x, 50), [srgb(0.5 - 0.04); 3], 1));
        assert!(is_even, "{:?} and {:?} from {white:?}", at(&picture, 10, 50), at(&picture, 50, 50));
    }
}

#[test]
fn a_mirror_shows_the_environment_and_turns_with_it() {
    let mut frame = lit_by(without_contours(), |way| {
        0.5 * Vec3::new((way.x > 0.7).into(), (way.y > 0.7).into(), (way.z > 0.7).into())
    });
    let document = document([ball(material([1.0; 3], &[(Metallic, 1.0), (Roughness, 0.0)]))]);
    let on = srgb(0.5);
    // At 45 degrees round the ball, the view is turned by a right angle.
    let seen = |frame: &Frame| {
        let picture = straight(&document, frame);
        [(82, 50), (50, 18), (50, 50), (18, 50)].map(|(x, y)| at(&picture, x, y))
    };
    let is =
        |seen: [[u8; 3]; 4], wanted: [[u8; 3]; 4]| (0..4).all(|place| is_near(seen[place], wanted[place], 2));
    assert!(is(seen(&frame), [[on, 0, 0], [0, on, 0], [0, 0, on], [0; 3]]), "{:?}", seen(&frame));
    frame.lighting.turn_degrees = 90.0;
    assert!(is(seen(&frame), [[0, 0, on], [0, on, 0], [0; 3], [0; 3]]), "{:?}", seen(&frame));
}

#[test]
fn each_stop_doubles_the_light_and_a_glow_whitens_without_changing_hue() {
    let mut frame = lit_by(without_contours(), |_| Vec3::splat(0.25));
    frame.lighting.exposure = 1.0;
    let picture = straight(&document([ball(material([1.0; 3], &[]))]), &frame);
    assert!(is_near(at(&picture, 50, 50), [srgb(0.46); 3], 1));

    let dark = in_the_dark();
    let glows = [0.5, 4.0, 64.0].map(|strength| {
        let lamp = material([0.0; 3], &[(EmissionStrength, strength)]);
        let lamp = changed(lamp, MaterialChange::Color(ColorFactor::Emission, [1.0, 0.0, 0.0]));
        at(&straight(&document([ball(lamp)]), &dark), 50, 50)
    });
    assert!(is_near(glows[0], [srgb(0.5), 0, 0], 1), "{glows:?}");
    assert!(
        glows[0][1] < glows[1][1] && glows[1][1] < glows[2][1] && glows.iter().all(|glow| glow[1] == glow[2])
    );
}

#[test]
fn glass_is_right_in_any_order_of_objects_and_of_triangles() {
    let pane = |color, center: DVec3, turn: f64| {
        let clear =
            changed(changed(material(color, &[]), MaterialChange::Unlit(true)), MaterialChange::Opacity(0.5));
        let mut pane = panel("pane", 8.0, center, clear);
        pane.local = DAffine3::from_rotation_y(turn) * pane.local;
        pane
    };
    // Red and green cross, so that no order of objects is right on both sides.
    let panes = [
        pane([1.0, 0.0, 0.0], DVec3::ZERO, 0.5),
        pane([0.0, 1.0, 0.0], DVec3::ZERO, -0.5),
        pane([0.0, 0.0, 1.0], DVec3::Z * -3.0, 0.0),
    ];
    let mut frame = in_the_dark();
    frame.mode = pluck_render::ViewMode::Unlit;
    let [first, second, third] = [0.5, 0.25, 0.125].map(srgb);
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let apart = order.map(|index| panes[index].clone()).to_vec();
        let joined = ops::join(
            &apart.iter().map(|pane| (pane.shape.clone().unwrap(), pane.local)).collect::<Vec<_>>(),
        );
        for mut nodes in [apart, vec![object("all", joined.unwrap(), DAffine3::IDENTITY)]] {
            nodes.push(backlight("wall", 20.0, DVec3::Z * -5.0, [0.0; 3]));
            let picture = straight(&document(nodes), &frame);
            assert!(is_near(at(&picture, 30, 50), [first, second, third], 1), "{:?}", at(&picture, 30, 50));
            assert!(is_near(at(&picture, 70, 50), [second, first, third], 1), "{:?}", at(&picture, 70, 50));
        }
    }
}

#[test]
fn any_number_of_panes_lets_through_the_product_of_their_colours() {
    let tint = material([1.0, 0.99, 0.95], &[(Transmission, 1.0), (Roughness, 0.0), (Specular, 0.0)]);
    let panes = (0..20).map(|index| panel("pane", 8.0, DVec3::Z * f64::from(index) * 0.1, tint.clone()));
    let nodes: Vec<_> = panes.chain([backlight("wall", 20.0, DVec3::NEG_Z, [1.0; 3])]).collect();
    let wanted = tint.color_of(ColorFactor::Base).linear().map(|part| srgb(part.powi(20)));
    let seen = at(&straight(&document(nodes), &in_the_dark()), 50, 50);
    assert!(is_near(seen, wanted, 2), "{seen:?} for {wanted:?}");
}

#[test]
fn a_body_of_glass_absorbs_by_its_thickness_and_shifts_what_is_behind() {
    let slab = |thickness: f32, turn: f64| {
        let clear = [(Transmission, 1.0), (Roughness, 0.0), (Specular, 0.0)];
        let body = [(Thickness, thickness / 8.0), (AttenuationDistance, 2.0)];
        let mut glass = material([1.0; 3], &[&clear[..], &body].concat());
        glass.change(&MaterialChange::Color(ColorFactor::Attenuation, [1.0, 0.735, 1.0]));
        let mut slab = panel("slab", 8.0, DVec3::ZERO, glass);
        slab.local = DAffine3::from_rotation_y(turn) * slab.local;
        // Below the tone mapping's knee, and with its edge in the middle.
        let wall = backlight("wall", 20.0, DVec3::new(-10.0, 0.0, -6.0), [0.85; 3]);
        let dark = backlight("dark", 40.0, DVec3::Z * -7.0, [0.0; 3]);
        straight(&document([slab, wall, dark]), &in_the_dark())
    };
    let green_share = |thickness| {
        let [red, green, _] =
            at(&slab(thickness, 0.0), 30, 50).map(|part| (f32::from(part) / 255.0).powf(2.2));
        green / red
    };
    assert!((green_share(2.0) - 0.5).abs() < 0.04 && (green_share(4.0) - 0.25).abs() < 0.05);

    // Snell: 45 degrees become 28.1, and four units along that way are 1.16 aside.
    let edge = |picture: RgbaImage| (25..75).find(|&x| at(&picture, x, 50)[0] < 100).unwrap();
    assert!(edge(slab(4.0, std::f64::consts::FRAC_PI_4)).abs_diff(edge(slab(4.0, 0.0))).abs_diff(12) <= 1);
}

#[test]
fn a_film_colours_a_grey_surface_by_its_thickness_and_sheen_lights_the_rim() {
    let even = lit_by(without_contours(), |_| Vec3::splat(2.0));
    let film = |nanometres| {
        let film = material(
            [0.0; 3],
            &[(Iridescence, 1.0), (IridescenceIor, 2.0), (IridescenceThickest, nanometres), (Roughness, 0.1)],
        );
        at(&straight(&document([ball(film)]), &even), 50, 50)
    };
    // A film denser than its base reflects most where it is three quarters of a wavelength thick.
    let (blue, red) = (film(452.0 * 0.75 / 2.0), film(615.0 * 0.75 / 2.0));
    assert!(blue[2] > blue[0] + 40 && red[0] > red[2] + 40, "{blue:?} {red:?}");

    let mut velvet = material([0.0; 3], &[(Specular, 0.0), (SheenRoughness, 0.4)]);
    velvet.change(&MaterialChange::Color(ColorFactor::Sheen, [0.0, 0.0, 1.0]));
    let picture = straight(&document([ball(velvet)]), &even);
    assert!(at(&picture, 8, 50)[2] > at(&picture, 50, 50)[2] + 60 && at(&picture, 8, 50)[0] < 10);
}
