//! Snapping, typed amounts, keys, the point tools, and what the inspector's fields take.

use egui::PointerButton::Primary;
use egui::{Event, Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;

use super::driver::*;

fn moving(name: &str) -> Driver {
    let mut driver = Driver::row();
    driver.look(DVec3::new(1.0, 6.0, 12.0), DVec3::ZERO);
    driver.run(&format!("select {name}"));
    driver.press(NONE, Key::W);
    driver
}

/// A place on the handle that moves along X.
fn x_handle(driver: &Driver, name: &str) -> egui::Pos2 {
    let centre = driver.bounds(name).center();
    driver.place(centre) + (driver.place(centre + DVec3::X) - driver.place(centre)).normalized() * 70.0
}

#[test]
fn a_point_of_the_selection_is_dropped_on_a_point_of_something_else() {
    let mut driver = moving("wall");
    driver.tap("Snap button");
    let from = driver.place([-1.25, 1.25, -2.95]) + vec2(3.0, 3.0);
    let to = driver.place([3.5, 0.5, 0.5]) - vec2(3.0, 2.0);
    driver.hover(from).button(Primary, true).hover(from + vec2(20.0, 0.0)).hover(to);
    assert!(driver.has_painted("Vertex"));
    driver.button(Primary, false);
    let bounds = driver.bounds("Wall");
    assert_near(bounds.max.with_x(bounds.min.x), [3.5, 0.5, 0.5], 1e-12);
    assert_eq!(driver.session().document().undo_count(), 1);
}

#[test]
fn a_handle_snaps_to_the_absolute_grid_in_the_chosen_step() {
    let mut driver = moving("left");
    driver.run("move 0.13,3,0");
    driver.menu(&["Snapping settings", "Snapping step"]);
    driver.enter("1/2");
    driver.press(NONE, Key::Escape);
    let from = x_handle(&driver, "Left");
    driver.drag(Primary, CTRL, &[from, from + vec2(20.0, 0.0), from + vec2(64.0, 0.0)]);
    let centre = driver.bounds("Left").center();
    assert!(centre.x > -2.6 && (centre.x * 2.0).fract().abs() < 1e-9 && centre.y == 3.0, "{centre}");
}

#[test]
fn a_distance_is_typed_during_a_drag_or_afterwards() {
    let mut driver = moving("left");
    driver.run("unit m");
    let mut type_in_drag = |text: &str| {
        let from = x_handle(&driver, "Left");
        driver.hover(from).button(Primary, true).hover(from - vec2(30.0, 0.0));
        driver.send(Event::Text(text.into())).press(NONE, Key::Enter);
        driver.hover(from - vec2(60.0, 0.0)).button(Primary, false);
        driver.bounds("Left").center()
    };
    assert_eq!(type_in_drag("25cm"), DVec3::X * -3.25);
    assert_eq!(type_in_drag("far"), DVec3::X * -3.25);
    driver.set("Moved by", "1,5");
    assert_eq!((driver.bounds("Left").center().x, driver.session().document().undo_count()), (-4.5, 2));
}

#[test]
fn keys_nudge_as_the_screen_shows_and_turn_by_a_quarter() {
    let mut driver = moving("wall");
    driver.look(DVec3::new(12.0, 6.0, -2.0), DVec3::NEG_Z * 3.0);
    for (modifiers, key) in
        [(ALT, Key::ArrowRight), (ALT, Key::ArrowUp), (ALT | SHIFT, Key::ArrowUp), (NONE, Key::Comma)]
    {
        driver.press(modifiers, key);
    }
    let bounds = driver.bounds("Wall");
    assert!(bounds.center().abs_diff_eq(DVec3::new(-1.0, 1.0, -4.0), 1e-9), "{bounds:?}");
    assert!(bounds.size().abs_diff_eq(DVec3::new(0.1, 2.5, 2.5), 1e-9) && driver.selected() == "Wall");
}

#[test]
fn two_pairs_of_points_are_matched_and_the_tool_gives_way() {
    let mut driver = moving("left");
    driver.press(NONE, Key::A);
    driver.click_near(&[[-3.5, 0.5, 0.5], [3.5, 0.5, 0.5]]);
    assert!(driver.shows("Click another point of the selection"));
    driver.click_near(&[[-2.5, 0.5, 0.5], [3.5, 0.5, -0.5]]);
    let world = driver.placement("Left").world;
    assert!(world.transform_point3(DVec3::new(-2.5, 0.5, 0.5)).abs_diff_eq(DVec3::new(3.5, 0.5, -0.5), 1e-9));
    assert_eq!(driver.editor().viewport.tool(), crate::action::Tool::Move);
}

#[test]
fn a_clicked_face_is_laid_on_the_ground_and_a_clicked_point_becomes_the_pivot() {
    let mut driver = moving("wall");
    driver.press(SHIFT, Key::P);
    driver.click_near(&[[1.25, 1.25, -2.95]]);
    assert_eq!(driver.session().selected().pivot, DVec3::new(1.25, 1.25, -2.95));
    driver.menu(&["Place", "Lay a face on the ground"]);
    driver.click_near(&[[-0.9, 0.9, -2.95]]);
    let bounds = driver.bounds("Wall");
    assert!((bounds.min.y + 1.25).abs() < 1e-9 && (bounds.size().y - 0.1).abs() < 1e-9, "{bounds:?}");
}

#[test]
fn an_array_is_adjusted_in_the_bar() {
    let mut driver = moving("left");
    driver.press(SHIFT, Key::A);
    assert_eq!(driver.bounds("Left 3").center(), DVec3::NEG_X);
    driver.menu(&["One more", "Side by side along Y"]);
    assert_eq!(driver.bounds("Left 4").center(), DVec3::new(-3.0, 3.0, 0.0));
    assert_eq!(driver.session().document().undo_count(), 1);
}

#[test]
fn fields_take_a_size_a_point_and_a_mirror_and_show_what_is_wrong() {
    let mut driver = moving("wall");
    driver.run("unit m");
    for (field, text) in [("Size Z", "20cm + 0,1"), ("Position Y", "4, -2, 1.5"), ("Scale Z", "-3")] {
        driver.set(field, text);
    }
    let bounds = driver.bounds("Wall");
    assert!(
        bounds.center().abs_diff_eq(DVec3::new(4.0, -2.0, 1.5), 1e-9) && (bounds.size().z - 0.3).abs() < 1e-9
    );
    let value = |driver: &Driver, field| driver.harness.get_by_label(field).value().unwrap();
    assert_eq!(["Scale X", "Scale Z", "Rotation Y"].map(|field| value(&driver, field)), ["1", "-3", "0°"]);

    driver.tap("Position X");
    driver.send(Event::Text("3 kg".into()));
    let fault = driver.harness.get_by_label("Position X").accesskit_node().description().unwrap();
    assert!(fault.contains("kg is not a unit"));
}
