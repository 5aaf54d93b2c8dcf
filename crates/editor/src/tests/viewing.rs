use std::time::{Duration, Instant};

use egui::PointerButton::{Middle, Primary, Secondary};
use egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Vec2, vec2};
use glam::DVec3;
use pluck_core::workspace::Lane;
use pluck_render::Overlay;

use super::blocks::*;
use super::driver::*;
use crate::action::{MENUS, Verb, entries, entry, keys_text};

fn wheel(source: MouseWheelSource, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) -> Event {
    Event::MouseWheel { unit, delta, phase: egui::TouchPhase::Move, source, modifiers }
}

#[test]
fn both_ways_to_orbit_and_to_pan_move_the_camera_and_pick_nothing() {
    let mut driver = Driver::row();
    for (button, modifiers, orbits) in
        [(Secondary, NONE, true), (Primary, ALT, true), (Middle, NONE, false), (Secondary, SHIFT, false)]
    {
        driver.look(DVec3::Z * 13.0, DVec3::ZERO);
        let grabbed = [0.0, 0.0, 1.75];
        let (from, to) = (driver.place(grabbed), driver.place(grabbed) + vec2(60.0, 30.0));
        driver.drag(button, modifiers, &[from, to]);
        let camera = driver.camera();
        assert!(camera.eye.x < -0.1 && camera.eye.y > 0.1 && (camera.target == DVec3::ZERO) == orbits);
        assert!(orbits || driver.place(grabbed).distance(to) < 1.0);
        assert!(driver.selected().is_empty() && !driver.shows("Select Middle"));
    }
}

#[test]
fn the_wheel_and_a_pinch_zoom_towards_the_cursor() {
    let mut driver = Driver::row();
    let point = [3.0, 0.2, 0.5];
    let at = driver.place(point);
    let notches = wheel(MouseWheelSource::Unknown, MouseWheelUnit::Line, vec2(0.0, 2.0), NONE);
    for event in [notches, Event::Zoom(1.3)] {
        let before = driver.camera().eye.distance(point.into());
        driver.hover(at).send(event).settle();
        assert!(
            driver.camera().eye.distance(point.into()) < before * 0.95
                && driver.place(point).distance(at) < 1.0
        );
    }
}

#[test]
fn keys_fly_while_the_right_button_is_held_and_are_no_shortcuts_then() {
    let mut driver = Driver::row();
    driver.hover(driver.on("Middle")).button(Secondary, true);
    [Key::W, Key::D, Key::E].into_iter().for_each(|key| driver.press(NONE, key));
    driver.button(Secondary, false);
    let eye = driver.camera().eye;
    assert!(eye.z < 13.0 && eye.x > 0.0 && eye.y > 0.0);
    assert!(driver.editor().viewport.tool() == crate::action::Tool::Box && !driver.shows("Select Middle"));
}

#[test]
fn keys_and_the_axis_widget_give_the_standard_views() {
    let mut driver = Driver::row();
    let looks_along = |driver: &Driver, way: DVec3| driver.camera().axes()[2].abs_diff_eq(way, 1e-9);
    for (key, way) in [(Key::Num3, DVec3::NEG_X), (Key::Num7, DVec3::NEG_Y), (Key::Num1, DVec3::NEG_Z)] {
        driver.press(NONE, key);
        assert!(looks_along(&driver, way));
    }
    driver.tap("Look from -X");
    assert!(looks_along(&driver, DVec3::X) && driver.selected().is_empty());
    driver.press(NONE, Key::Num5);
    driver.click_on(NONE, "Left");
    driver.press(NONE, Key::F);
    assert!(driver.camera().is_orthographic() && driver.camera().target == DVec3::new(-3.0, 0.0, 0.0));
    driver.press(NONE, Key::Home);
    assert_eq!(driver.camera().target, driver.scene().bounds().center());
    driver.menu(&["View", "Z up"]);
    driver.press(NONE, Key::Num7);
    assert!(looks_along(&driver, DVec3::NEG_Z) && !driver.session().has_unsaved_work());
}

#[test]
fn each_overlay_is_a_toggle_that_changes_the_picture() {
    let mut driver =
        Driver::showing(&(obj(&ROW) + "o Inside out\nv -1 2 0\nv 0 3 0\nv 1 2 0\nf -3 -2 -1\n"), 1.0);
    driver.look(DVec3::new(3.0, 4.0, 13.0), DVec3::ZERO);
    driver.click_on(NONE, "Left");
    let plain = driver.picture();
    for &overlay in Overlay::ALL {
        let menu = if overlay == Overlay::Backfaces { "Mesh" } else { "Overlays" };
        let item = [menu, entry(Verb::Overlay(overlay)).label];
        let toggle = |driver: &mut Driver| {
            driver.menu(&item);
            if menu == "Overlays" {
                driver.tap(menu);
            }
        };
        toggle(&mut driver);
        driver.hover(driver.on("Right"));
        match overlay {
            Overlay::Stats => {
                let shapes = &driver.harness.output().shapes;
                assert!(shapes.iter().any(|clipped| matches!(&clipped.shape, egui::Shape::Text(text) if text.galley.text() == "Candidates")));
            }
            Overlay::Skeleton => assert!(driver.picture() == plain, "blocks have no joints"),
            _ => assert!(driver.picture() != plain, "{overlay:?}"),
        }
        toggle(&mut driver);
        assert!(driver.picture() == plain, "{overlay:?}");
    }
}

#[test]
fn an_idle_window_draws_nothing_and_asks_for_no_frame() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    // A new scene's sources are looked at once, a moment after it has opened.
    while driver.workspace().poll(Instant::now()).is_some()
        || Lane::ALL.iter().any(|&lane| driver.editor().workspace.jobs.is_busy(lane))
    {
        driver.step();
    }
    driver.harness.run_steps(120);
    let before = driver.work();
    driver.harness.run_steps(10);
    assert_eq!(driver.work(), before);
    let mut viewports = driver.harness.output().viewport_output.values();
    assert!(viewports.all(|viewport| viewport.repaint_delay == Duration::MAX));
}

#[test]
fn every_menu_opens_and_the_sheet_lists_every_key() {
    let mut driver = Driver::row();
    for menu in MENUS.iter() {
        driver.tap(menu.title);
        for section in &menu.sections {
            assert!(driver.shows(section.submenu.unwrap_or(section.entries[0].label)));
        }
        driver.press(NONE, Key::Escape);
    }
    driver.press(NONE, Key::F1);
    for entry in entries().filter(|entry| !entry.keys.is_empty()) {
        assert!(driver.shows(&keys_text(&driver.harness.ctx, entry.verb)));
    }
}

#[test]
fn settings_survive_being_stored() {
    let mut driver = Driver::row();
    driver.menu(&["What a click selects", "OBB"]);
    driver.press(SHIFT, Key::F3);
    let settings = &driver.editor().settings;
    assert_eq!(settings.method, pluck_core::pick::Method::Obb);
    assert_eq!(settings.recent, [driver.path("scene.obj")]);
    let stored = serde_json::to_string(settings).unwrap();
    assert_eq!(&serde_json::from_str::<crate::settings::Settings>(&stored).unwrap(), settings);
}

#[test]
fn a_heavy_scene_is_orbited_as_a_draft_picked_in_full_and_ends_on_the_exact_picture() {
    const SIDE: usize = 320;
    let mut text = String::from("o Sheet\n");
    for (x, y) in (0..=SIDE).flat_map(|y| (0..=SIDE).map(move |x| (x as f64, y as f64))) {
        text += &format!(
            "v {} {} {:.3}\n",
            x / 40.0 - 4.0,
            y / 40.0 - 4.0,
            0.1 * (x / 9.0).sin() * (y / 7.0).cos()
        );
    }
    for corner in (0..SIDE).flat_map(|y| (1..=SIDE).map(move |x| y * (SIDE + 1) + x)) {
        text += &format!("f {corner} {} {} {}\n", corner + 1, corner + SIDE + 2, corner + SIDE + 1);
    }
    let mut driver = Driver::showing(&text, 1.0);
    driver.look(DVec3::Z * 13.0, DVec3::ZERO);
    driver.viewport_renderer().wait_for_levels_of_detail();
    let middle = driver.place([0.0; 3]);
    driver.hover(middle).button(Secondary, true).hover(middle + vec2(30.0, 0.0));
    // A hardware adapter has no need of a draft.
    if driver.viewport_renderer().gpu().is_software() {
        assert!(driver.work().is_reduced && driver.work().triangles < SIDE * SIDE * 2);
    }
    driver.button(Secondary, false).click(NONE, middle);
    assert_eq!(driver.selected(), "Sheet");

    driver.send(Event::PointerGone).rest();
    assert_eq!((driver.work().is_reduced, driver.work().triangles), (false, SIDE * SIDE * 2));
    let shown = driver.viewport_renderer().read_back().wait().unwrap();
    let passes = driver.work().scene_passes;
    assert!(shown == driver.picture() && driver.work().scene_passes == passes);
}

#[test]
fn two_fingers_orbit_pan_with_shift_and_zoom_with_cmd() {
    let mut driver = Driver::row();
    let mut swipe = |modifiers| {
        let (before, at) = (driver.camera(), driver.place([0.0, 0.0, 0.5]));
        let fingers = wheel(MouseWheelSource::Trackpad, MouseWheelUnit::Point, vec2(20.0, 30.0), modifiers);
        driver.hover(at).send(fingers).settle();
        let after = driver.camera();
        let has_turned = !after.axes()[2].abs_diff_eq(before.axes()[2], 1e-6);
        let has_zoomed = (after.eye - before.eye).dot(before.axes()[2]).abs() > 1e-6 && !has_turned;
        (has_turned, has_zoomed, after.eye != before.eye)
    };
    assert_eq!(swipe(SHIFT), (false, false, true));
    assert_eq!(swipe(NONE), (true, false, true));
    assert_eq!(swipe(CTRL), (false, true, true));
}
