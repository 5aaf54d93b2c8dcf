//! Typing and dragging that something else interrupts.

use egui::PointerButton::Primary;
use egui::{Event, Key, Modifiers, Pos2, vec2};
use glam::DVec3;
use pluck_core::component::Properties;

use super::blocks::*;
use super::driver::*;
use crate::tests::blocks::outline_on_disk;

fn key(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| key_event(modifiers, key, pressed))
}

fn click(pos: Pos2) -> [Event; 3] {
    let button = |pressed| Event::PointerButton { pos, button: Primary, pressed, modifiers: NONE };
    [Event::PointerMoved(pos), button(true), button(false)]
}

/// As a keyboard sends it: each letter is a key too.
fn typed(text: &str) -> Vec<Event> {
    let letter = |letter: char| {
        let [down, up] = key(NONE, Key::from_name(&letter.to_string()).unwrap());
        [down, Event::Text(letter.into()), up]
    };
    text.chars().flat_map(letter).collect()
}

/// All in one frame, as after a slow one.
fn burst(driver: &mut Driver, events: &[&[Event]]) {
    driver.harness.input_mut().events.extend(events.concat());
    driver.settle();
}

fn saved_row() -> Driver {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::S);
    driver.enter_path("a.pluck");
    driver.click_on(NONE, "Left");
    driver
}

#[test]
fn saving_from_a_field_saves_what_was_being_typed() {
    let mut driver = saved_row();
    burst(&mut driver, &[&key(NONE, Key::F2), &typed("hut"), &key(CTRL, Key::S)]);
    assert!(
        outline_on_disk(&driver.path("a.pluck")).contains(".hut") && !driver.session().has_unsaved_work()
    );
    driver.tap("Position Y");
    burst(&mut driver, &[&typed("7"), &key(CTRL, Key::S)]);
    assert!(driver.bounds("hut").center().y == 7.0 && !driver.session().has_unsaved_work());
}

#[test]
fn closing_asks_about_a_name_that_is_still_being_typed() {
    let mut driver = saved_row();
    driver.click(NONE, driver.widget("scene.obj / Left") - vec2(0.0, 22.0) + vec2(60.0, 0.0));
    driver.send(Event::Text("over".into())).request_close();
    assert!(driver.shows("Save your changes?") && !driver.has_closed);
    driver.tap("Save");
    assert!(driver.has_closed && outline_on_disk(&driver.path("a.pluck")).contains("Leftover"));
}

#[test]
fn escape_drops_what_was_typed_in_any_number_field() {
    let mut driver = saved_row();
    driver.press(NONE, Key::C);
    let section = driver.session().viewpoint.cut;
    for field in ["Position X", "Opacity of No material", "Section position"] {
        driver.tap(field);
        driver.send(Event::Text("42".into())).press(NONE, Key::Escape);
        assert!(!driver.session().has_unsaved_work() && driver.session().viewpoint.cut == section, "{field}");
        assert_eq!(driver.selected(), "Left");
    }
    driver.set("Position X", "4o");
    assert!(driver.shows("o is not a unit") && !driver.session().has_unsaved_work());
}

#[test]
fn a_shortcut_a_click_and_typing_in_one_frame_act_in_turn() {
    let mut driver = saved_row();
    let field = driver.widget("Position Y");
    // As shortcuts, 5 and 1 would change the camera.
    let camera = driver.camera();
    burst(&mut driver, &[&key(CTRL, Key::D), &click(field), &typed("51"), &key(NONE, Key::Enter)]);
    assert_eq!(["Left", "Left 2"].map(|name| driver.bounds(name).center().y), [0.0, 51.0]);
    assert_eq!(driver.camera(), camera);
}

#[test]
fn a_shortcut_straight_after_the_palette_is_taken() {
    let mut driver = saved_row();
    driver.press(NONE, Key::F3);
    driver.send(Event::Text("select Right".into()));
    burst(&mut driver, &[&key(NONE, Key::Enter), &key(NONE, Key::Delete)]);
    assert!(driver.has_row("Left") && !driver.has_row("Right"));
}

#[test]
fn keys_wait_for_a_brief_job() {
    let mut driver = Driver::row();
    driver.click_row(NONE, "Stack");
    driver.workspace().jobs.set_by_hand(true);
    driver.harness.input_mut().events.extend(
        [&key(CTRL, Key::J)[..], &key(NONE, Key::F2), &typed("one"), &key(NONE, Key::Enter)].concat(),
    );
    driver.harness.run_steps(8);
    driver.workspace().jobs.set_by_hand(false);
    driver.workspace().finish_job(pluck_core::workspace::Lane::Foreground, std::time::Duration::MAX);
    driver.settle();
    assert_eq!(driver.outline(), "scene.obj, .Left, .Stack, ..one, .Right, .Wall");
}

#[test]
fn tab_keeps_the_focus_when_a_map_coordinate_rearranges_the_fields() {
    let mut driver = saved_row();
    driver.tap("Position X");
    let tab = key(NONE, Key::Tab);
    burst(
        &mut driver,
        &[&typed("512345"), &tab, &typed("30"), &tab, &typed("5412345"), &key(NONE, Key::Enter)],
    );
    assert_eq!(driver.bounds("Left").center(), DVec3::new(512_345.0, 30.0, 5_412_345.0));

    driver.menu(&["Keep proportions", "Scale X"]);
    burst(&mut driver, &[&typed("0.25"), &tab, &typed("2"), &key(NONE, Key::Enter)]);
    assert_eq!(driver.bounds("Left").size(), DVec3::splat(2.0));
}

#[test]
fn typing_is_applied_to_the_selection_that_it_was_meant_for() {
    let mut driver = saved_row();
    driver.tap("Position Y");
    let (row, object) = (driver.row_of("Right"), driver.on("Middle"));
    burst(&mut driver, &[&typed("2"), &click(row), &key(NONE, Key::F2), &typed("hut"), &click(object)]);
    assert_eq!(["Left", "hut"].map(|name| driver.bounds(name).center().y), [2.0, 0.0]);
    assert_eq!(driver.selected(), "Middle");
}

#[test]
fn no_drag_outlives_a_release_that_never_comes() {
    let interruptions: [fn(&mut Driver); 4] = [
        |driver| _ = driver.send(Event::WindowFocused(false)).send(Event::WindowFocused(true)),
        |driver| driver.send(Event::PointerGone).harness.run_steps(40),
        |driver| _ = driver.button(Primary, true).button(Primary, false),
        |driver| {
            driver.harness.state_mut().editor.dialogs.open(crate::dialogs::Dialog::Shortcuts);
            driver.press(NONE, Key::Enter);
            driver.button(Primary, false);
        },
    ];
    let mut driver = saved_row();
    driver.press(NONE, Key::W);
    let (outline, place) = (driver.outline(), driver.bounds("Left"));
    for (index, interrupt) in interruptions.into_iter().enumerate() {
        for what in ["handle", "field", "row"] {
            driver.click_row(NONE, "Left");
            let (from, to) = match what {
                "handle" => (driver.on("Left") + vec2(55.0, 0.0), driver.on("Left") + vec2(90.0, 0.0)),
                "field" => (driver.widget("Position X"), driver.widget("Position X") + vec2(-20.0, 130.0)),
                _ => (driver.row_of("Left"), driver.row_of("Stack")),
            };
            driver.hover(from).button(Primary, true).hover(from.lerp(to, 0.5)).hover(to);
            assert!(
                driver.editor().input.owner().is_drag() && (what == "row" || driver.bounds("Left") != place)
            );
            interrupt(&mut driver);
            driver.hover(to + vec2(9.0, 0.0));
            let is_as_before = driver.outline() == outline && driver.bounds("Left") == place;
            assert!(
                is_as_before && !driver.session().is_previewing() && !driver.editor().input.owner().is_drag(),
                "{what} {index}"
            );
        }
    }
}

#[test]
fn a_drag_that_leaves_the_window_goes_on() {
    let mut driver = saved_row();
    let field = driver.widget("Position X");
    driver.hover(field).button(Primary, true).hover(field + vec2(30.0, 0.0)).send(Event::PointerGone);
    driver.hover(field + vec2(400.0, 0.0)).harness.run_steps(60);
    driver.button(Primary, false);
    assert_eq!(driver.session().document().undo_label(), Some("Move"));
}

#[test]
fn a_locked_row_is_neither_deleted_nor_cut_and_has_no_handles() {
    let mut driver = Driver::showing(&obj(&ROW), 1.0);
    driver.tap("Lock Left");
    driver.click_row(NONE, "Left");
    driver.press(NONE, Key::Delete);
    driver.send(Event::Cut);
    assert!(driver.has_row("Left") && driver.shows("Unlock it first"));
    driver.press(NONE, Key::W);
    let handle = driver.on("Left") + vec2(55.0, 0.0);
    driver.drag(Primary, NONE, &[handle, handle + vec2(10.0, 0.0)]);
    assert_eq!(driver.session().document().undo_label(), Some("Lock"));
}

#[test]
fn after_one_new_property_the_next_is_typed_into_the_same_field() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    let before = driver.bounds("Left");
    driver.scroll_to("New property");
    driver.tap("New property");
    let enter = key(NONE, Key::Enter);
    burst(&mut driver, &[&typed("floor=1"), &enter, &typed("layers=[1,2]"), &enter]);
    let properties = driver.scene().component::<Properties>(driver.id("Left")).unwrap();
    assert_eq!(
        serde_json::json!([properties.get("floor"), properties.get("layers")]),
        serde_json::json!([1, [1, 2]])
    );
    assert_eq!((driver.bounds("Left"), driver.session().history().done()), (before, 2));
}

#[test]
fn a_click_on_a_field_opens_it_however_slow_the_frames_are() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    let [to_field, press, release] = click(driver.widget("Position Y"));
    burst(&mut driver, &[&[to_field, press]]);
    let start = driver.harness.ctx.input(|input| input.time);
    driver.until(|driver| driver.harness.ctx.input(|input| input.time) > start + 2.0);
    burst(&mut driver, &[&[release], &typed("31.7"), &key(NONE, Key::Enter)]);
    assert!((driver.bounds("Left").center().y - 31.7).abs() < 1e-9);
}

#[test]
fn letters_that_are_typed_at_a_dialog_take_no_frames_of_their_own() {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::E);
    driver.harness.input_mut().events.extend(typed(&"hello".repeat(20)));
    driver.step();
    assert!(!driver.editor().input.has_backlog());
}
