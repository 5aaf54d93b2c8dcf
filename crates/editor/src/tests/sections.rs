//! Sections and named views.

use egui::PointerButton::Primary;
use egui::{Key, vec2};
use glam::DVec3;
use pluck_core::camera::CutShape;
use pluck_render::ViewMode;

use super::driver::*;

#[test]
fn a_section_along_a_clicked_face_is_filled_picked_and_exported() {
    let mut driver = Driver::row();
    driver.run_all(&["select middle", "rotate y 20", "select left"]);
    driver.menu(&["View", "Section", "Section along a face"]);
    driver.click_on(NONE, "Middle");
    let normal = driver.session().viewpoint.cut.unwrap().planes()[0].normal;
    assert!(normal.abs_diff_eq(-glam::DQuat::from_rotation_y(20_f64.to_radians()).mul_vec3(DVec3::Z), 1e-9));
    driver.click_on(NONE, "Middle");
    assert_eq!(driver.selected(), "Middle");

    driver.menu(&["Export drawing button", "1:50", "Export…"]);
    driver.enter_path("cut.svg");
    let svg = driver.read("cut.svg");
    assert!(svg.contains("<title>Middle</title>") && svg.contains(">1:50<") && !svg.contains("Left"));
}

#[test]
fn a_section_box_is_dragged_by_its_handles() {
    let mut driver = Driver::row();
    driver.press(SHIFT, Key::C);
    let (from, to) = (driver.widget("Highest X of the section box"), driver.place([1.0, 0.0, -0.65]));
    driver.drag(Primary, NONE, &[from, from - vec2(10.0, 0.0), to]);
    let CutShape::Box { min, max } = driver.session().viewpoint.cut.unwrap().shape else { panic!("no box") };
    assert!(min.x < -3.5 && (max.x - 1.0).abs() < 0.25, "{min} {max}");
    driver.click_on(NONE, "Right");
    assert_eq!(driver.selected(), "");
}

#[test]
fn a_view_is_saved_under_a_name_and_gone_back_to() {
    let mut driver = Driver::row();
    driver.press(NONE, Key::C);
    driver.tap("Face the cut button");
    driver.press(ALT, Key::Num2);
    let plan = driver.session().viewpoint;
    assert!(plan.camera.is_orthographic() && plan.camera.axes()[2] == DVec3::NEG_Y);
    driver.press(CTRL, Key::B);
    driver.enter("Ground floor");

    for (modifiers, key) in [(NONE, Key::C), (NONE, Key::Num1), (ALT, Key::Num1)] {
        driver.press(modifiers, key);
    }
    driver.menu(&["Views button", "Go to Ground floor"]);
    assert_eq!((driver.session().viewpoint, driver.editor().settings.mode), (plan, ViewMode::Clay));
}

#[test]
fn choosing_the_up_axis_that_is_set_leaves_the_camera() {
    let mut driver = Driver::row();
    let camera = driver.camera();
    driver.menu(&["View", "Y up"]);
    assert_eq!(driver.camera(), camera);
}
