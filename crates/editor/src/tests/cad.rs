//! STEP models in the window: faces, centres, the exploded view and the fineness.

use egui::Key;
use glam::DVec3;

use super::driver::*;

/// Two knuckles, from 0 to 12 and from 18 to 30, on a pin that fills their holes of 8.25.
fn hinge() -> Driver {
    let mut driver = Driver::empty();
    driver.drop_file(driver.write("hinge.step", include_str!("../../../core/tests/samples/hinge.step")));
    driver.settle();
    driver.look(DVec3::new(40.0, -50.0, 90.0), DVec3::Z * 15.0);
    driver
}

#[test]
fn a_click_takes_the_whole_face_and_tells_its_diameter() {
    let mut driver = hinge();
    driver.run_all(&["select pin", "hide"]);
    driver.press(SHIFT, Key::F);
    driver.click(NONE, driver.place([-2.475, 3.3, 28.0]));
    assert!(driver.shows("1 face") && driver.shows("Cylinder, hollow") && driver.shows("8.25 mm"));
    assert!(driver.session().faces().face_count >= 64);

    driver.press(NONE, Key::Escape);
    driver.press(NONE, Key::Escape);
    driver.run_all(&["select knuckle", "scale 2", "apply-transforms"]);
    let mesh = driver.shape("knuckle").mesh.clone();
    let radii =
        mesh.data().exact.iter().flat_map(|exact| &exact.surfaces).filter_map(|surface| match surface {
            pluck_core::asset::ExactSurface::Cylinder { radius, .. } => Some(*radius),
            _ => None,
        });
    assert_eq!(radii.fold(0.0, f64::max), 20.0);
}

#[test]
fn measuring_snaps_from_a_rim_to_its_centre_and_to_an_axis() {
    let mut driver = hinge();
    driver.press(NONE, Key::T);
    for on_the_rim in [[10.0, 0.0, 30.0], [0.0, -10.0, 30.0], [6.0, -8.0, 30.0]] {
        driver.hover(driver.place(on_the_rim));
        assert!(driver.has_painted("Centre"), "{on_the_rim:?}");
    }
    driver.click(NONE, driver.place([6.0, -8.0, 30.0]));
    driver.hover(driver.place([0.0, 0.0, 8.0]));
    assert!(driver.has_painted("Axis"));
    driver.click(NONE, driver.place([6.0, -8.0, 0.0]));
    let reading = driver.session().readings().get(driver.id("Distance")).unwrap();
    assert!(reading.points[0].abs_diff_eq(DVec3::Z * 30.0, 1e-9), "{:?}", reading.points);
    assert_eq!(reading.text(driver.session().lengths()), "30 mm");
}

#[test]
fn true_edges_are_drawn() {
    let mut driver = hinge();
    let darkness = |driver: &mut Driver, point: [f64; 3]| {
        // The picture is the viewport's, whose middle shows the camera's target.
        let picture = driver.picture();
        let middle = egui::vec2(picture.width() as f32, picture.height() as f32) / 2.0;
        let at = driver.place(point) - driver.place([0.0, 0.0, 15.0]) + middle;
        let near = (-1..=1).flat_map(|x| (-1..=1).map(move |y| [at.x as i32 + x, at.y as i32 + y]));
        near.map(|[x, y]| 255 - i32::from(picture.get_pixel(x as u32, y as u32)[2])).max().unwrap()
    };
    let [edge, face] = [[6.0, -8.0, 30.0], [6.0, -8.0, 26.0]].map(|point| darkness(&mut driver, point));
    assert!(edge > face + 30, "{edge} {face}");
}

#[test]
fn the_exploded_view_moves_nothing_that_is_saved_measured_or_edited() {
    let mut driver = hinge();
    let (before, model) = (driver.bounds("knuckle"), driver.scene().to_model());
    driver.menu(&["View", "Exploded view"]);
    assert!((driver.bounds("knuckle").center().z - before.center().z + 9.0).abs() < 1e-9);
    assert!(driver.editor().viewport.shows(driver.session(), &driver.scene().bounds()));
    assert!(driver.scene().to_model() == model && driver.session().history().done() == 0);

    // Steps go by the true places, and the parts stay apart.
    driver.run_all(&["select knuckle", "align z min"]);
    driver.settle();
    let scene = driver.scene();
    let mut knuckles = driver.session().selected().objects.iter();
    assert!(
        scene.explosion() == 1.0
            && knuckles.all(|&id| scene.assembled().placement(id).bounds.min.z.abs() < 1e-9)
    );

    driver.press(CTRL, Key::Z);
    driver.press(NONE, Key::T);
    assert!(driver.bounds("knuckle") == before && driver.session().explosion().is_none());
}

#[test]
fn another_fineness_reads_the_model_again_and_keeps_the_edits() {
    let mut driver = hinge();
    driver.run_all(&["select pin", "move 0,0,5"]);
    let triangles = driver.scene().totals().triangles;
    driver.menu(&["File", "Fineness of STEP models", "Fine"]);
    driver.settle();
    assert!(driver.scene().totals().triangles > triangles * 19 / 10);
    assert_eq!(driver.bounds("pin").min.z, 5.0);
}
