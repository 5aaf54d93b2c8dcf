//! The timeline, and the dialogs for clips and moving pictures.

use egui::accesskit::Role;
use egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use image::AnimationDecoder;

use super::driver::*;

const ARM: &str = include_str!("../../../core/tests/samples/arm.dae");

fn arm() -> Driver {
    let mut driver = Driver::opening(&[("arm.dae", ARM)], 1.0);
    driver.look(DVec3::new(0.0, 1.0, 8.0), DVec3::Y);
    driver
}

fn seconds(driver: &Driver) -> f64 {
    driver.session().playback().seconds()
}

#[test]
fn the_timeline_plays_steps_and_scrubs_and_a_click_finds_the_pose() {
    assert!(!Driver::row().shows("No clip"));
    let mut driver = arm();
    let reached = [-1.0, 0.6, 0.0];
    driver.click(NONE, driver.place(reached));
    assert_eq!(driver.selected(), "");

    driver.press(ALT, Key::Period);
    assert_eq!(seconds(&driver), 1.0 / 30.0);
    driver.press(NONE, Key::Space);
    driver.until(|driver| seconds(driver) > 0.1);
    driver.press(NONE, Key::Space);
    let paused = seconds(&driver);
    driver.rest();
    assert_eq!(seconds(&driver), paused);

    let slider = driver.widget("Time");
    driver.drag(PointerButton::Primary, NONE, &[slider, slider + vec2(40.0, 0.0), slider + vec2(400.0, 0.0)]);
    assert!(seconds(&driver) == 1.0 && !driver.scene().is_moving());
    driver.click(NONE, driver.place(reached));
    assert_eq!(driver.selected(), "Arm");
    assert!(!driver.session().has_unsaved_work());
}

#[test]
fn a_morph_slider_is_one_undo_step() {
    let mut driver = arm();
    driver.click(NONE, driver.place([0.2, 0.4, 0.0]));
    driver.scroll_to("1 MORPH TARGET");
    let slider = driver.harness.get_by_role_and_label(Role::Slider, "Long").rect().center();
    driver.drag(PointerButton::Primary, NONE, &[slider, slider + vec2(10.0, 0.0), slider + vec2(90.0, 0.0)]);
    assert!(driver.bounds("Arm").max.y > 2.99);
    driver.press(CTRL, Key::Z);
    assert!(driver.bounds("Arm").max.y == 2.0 && !driver.session().has_unsaved_work());
}

#[test]
fn the_clip_dialog_trims_where_the_timeline_stands() {
    let mut driver = arm();
    driver.run("pose 0 at 0.4");
    driver.menu(&["Clips menu", "Edit the clip…"]);
    driver.menu(&["End at 0.40 s", "Apply"]);
    assert!((driver.session().playback().clips()[0].seconds - 0.4).abs() < 1e-6);
}

#[test]
fn the_picture_dialog_saves_a_clip_as_a_gif_and_leaves_the_timeline_where_it_was() {
    let mut driver = arm();
    driver.run_all(&["trim-clip 0 0 0.2", "pose 0 at 0.1"]);
    driver.press(NONE, Key::F12);
    driver.set("Width", "200");
    driver.menu(&["Play the clip", "Save…"]);
    driver.enter_path("arm.gif");
    let file = std::io::BufReader::new(std::fs::File::open(driver.path("arm.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert!(
        frames.len() == 5 && frames[0].buffer().width() == 200 && frames[0].buffer() != frames[4].buffer()
    );
    assert_eq!(seconds(&driver), 0.1);
}
