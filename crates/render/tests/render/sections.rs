use fastrand::Rng;
use pluck_core::camera::{Cut, CutShape};
use pluck_core::ops::Solid;
use pluck_render::Background;

use crate::picking::assert_methods_agree;
use crate::*;

#[test]
fn stencil_ids_and_ray_agree_on_the_fills_of_planes_and_boxes() {
    let (mut renderer, mut compared) = (renderer(), 0);
    for seed in 0..24 {
        let (mut rng, document) = (Rng::with_seed(seed), Document::new(random_model(seed, 40)));
        let (scene, view) = (document.scene(), random_view(&mut rng, document.scene()));
        let middle = scene.bounds().center();
        let shape = match seed % 4 {
            0 | 1 => CutShape::plane(middle, view.axes()[2] + vector(&mut rng, 0.4)),
            _ => CutShape::Box { min: middle - 3.0, max: middle + 3.0 },
        };
        compared +=
            assert_methods_agree(&mut renderer, scene, &view.with_cut(Some(Cut::filled(shape))), &mut rng);
    }
    assert!(compared > 60, "only {compared} pixels were compared");
}

#[test]
fn a_plan_shows_a_solid_as_a_fill_and_a_wall_of_no_thickness_as_a_line() {
    let block = object("Block", solid(Solid::Cube), DAffine3::from_scale(DVec3::splat(4.0)));
    let upright = DAffine3::from_translation(DVec3::Y * 3.0) * DAffine3::from_scale(DVec3::splat(6.0));
    let document = document([block, object("Sheet", solid(Solid::Plane), upright)]);
    let frame = Frame { background: Background::Color([255; 3]), section_frame: false, ..Frame::default() };
    let view = straight_view(document.scene());
    let mut cut = Cut::filled(CutShape::plane(DVec3::ZERO, DVec3::NEG_Z));
    let picture = |cut| shot(&mut renderer(), &document, &view.with_cut(Some(cut)), &frame);

    let filled = picture(cut);
    assert!(is_near(at(&filled, 50, 50), [84, 87, 94], 3), "{:?}", at(&filled, 50, 50));
    assert!(at(&filled, 70, 20)[1] < 110 && at(&filled, 70, 25) == [255; 3]);
    cut.is_filled = false;
    let hollow = picture(cut);
    assert!(at(&hollow, 50, 50)[1] > 120 && at(&hollow, 70, 50)[1] < 110);
}
