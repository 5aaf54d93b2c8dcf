use egui::PointerButton::{Primary, Secondary};
use egui::{Event, Key, vec2};

use super::blocks::*;
use super::driver::*;

#[test]
fn a_click_lands_on_the_right_side_of_an_edge_at_every_scale_factor() {
    let halves = obj(&[
        ("West", [-1.0, 0.0, -1.0], [2.0; 3]),
        ("East", [1.0, 0.0, -1.0], [2.0; 3]),
        ("North", [0.0, 2.0, -1.0], [4.0, 2.0, 2.0]),
    ]);
    for scale in [1.0, 1.5, 2.0] {
        let mut driver = Driver::showing(&halves, scale);
        for method in ["Stencil", "Ray"] {
            driver.menu(&["What a click selects", method]);
            for (offset, name) in
                [(vec2(-1.1, 1.1), "West"), (vec2(1.1, 1.1), "East"), (vec2(1.1, -1.1), "North")]
            {
                driver.press(NONE, Key::Escape);
                driver.click(NONE, driver.place([0.0, 1.0, 0.0]) + offset / scale);
                assert_eq!(driver.selected(), name, "{method} at {scale}");
            }
        }
    }
}

#[test]
fn a_click_selects_and_reveals_the_row_and_nothing_or_escape_clears() {
    let mut driver = Driver::row();
    assert!(!driver.has_row("Middle"));
    driver.click_on(NONE, "Middle");
    assert!(
        driver.selected() == "Middle"
            && driver.has_row("Middle")
            && driver.shows("scene.obj / Stack / Middle")
    );
    driver.click(NONE, driver.place([0.0, 3.5, 0.0]));
    assert_eq!(driver.selected(), "");
    driver.click_row(NONE, "Stack");
    assert_eq!((driver.selected().as_str(), driver.session().selected().objects.len()), ("Stack", 2));
    driver.press(NONE, Key::Escape);
    assert_eq!(driver.selected(), "");
}

#[test]
fn modifiers_and_multi_select_add_and_remove_in_both_places() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.click_on(SHIFT, "Right");
    driver.click_on(CTRL, "Middle");
    driver.click_on(CTRL, "Left");
    assert_eq!(driver.selected(), "Middle Right");
    driver.press(NONE, Key::M);
    driver.click_on(NONE, "Middle");
    driver.click_row(NONE, "Wall");
    driver.click_on(NONE, "Left");
    driver.click_row(NONE, "Right");
    assert_eq!(driver.selected(), "Left Wall");
    driver.tap("Multi-select button");
    driver.click_on(NONE, "Right");
    assert_eq!(driver.selected(), "Right");
}

#[test]
fn the_hover_previews_each_step_through_an_overlap() {
    let mut driver = Driver::row();
    let at = driver.on("Middle");
    driver.hover(at);
    for name in ["Middle", "Behind", "Wall", "Middle"] {
        assert_eq!(driver.hovered(), name);
        driver.click(NONE, at);
        assert_eq!(driver.selected(), name);
    }
    driver.hold(SHIFT);
    assert_eq!(driver.hovered(), "Middle", "clicks that add don't step");
}

#[test]
fn hovering_over_a_row_redraws_only_the_overlays() {
    let mut driver = Driver::row();
    let before = driver.work();
    driver.hover(driver.row_of("Left"));
    assert_eq!(
        (driver.work().pictures, driver.work().scene_passes),
        (before.pictures + 1, before.scene_passes)
    );
}

#[test]
fn a_near_miss_counts_and_a_far_one_does_not() {
    let mut driver = Driver::row();
    let edge = driver.place([3.5, 0.0, 0.5]);
    driver.click(NONE, edge + vec2(3.0, 0.0));
    assert_eq!(driver.selected(), "Right");
    driver.click(NONE, edge + vec2(7.0, 0.0));
    assert_eq!(driver.selected(), "");
}

#[test]
fn the_box_methods_take_a_frame_where_the_exact_ones_see_through_it() {
    let frame = obj(&[
        ("Frame", [-2.0, 0.0, 1.0], [0.5, 4.0, 0.5]),
        ("Frame", [2.0, 0.0, 1.0], [0.5, 4.0, 0.5]),
        ("Orb", [0.0, 0.0, -1.0], [1.0; 3]),
    ]);
    let mut driver = Driver::showing(&frame, 1.0);
    for (method, name) in [("OBB", "Frame"), ("Ray", "Orb"), ("AABB", "Frame"), ("Stencil", "Orb")] {
        driver.menu(&["What a click selects", method]);
        driver.click_on(NONE, "Orb");
        assert_eq!(driver.selected(), name, "{method}");
    }
}

#[test]
fn a_right_click_lists_all_that_is_under_the_cursor() {
    let mut driver = Driver::row();
    driver.drag(Secondary, NONE, &[driver.on("Middle")]);
    let heights =
        ["Select Middle", "Select Behind", "Select Wall", "Duplicate"].map(|label| driver.widget(label).y);
    assert!(heights.is_sorted());
    driver.hover(driver.widget("Select Behind"));
    assert_eq!(driver.hovered(), "Behind");
    driver.tap("Select Behind");
    assert!(driver.selected() == "Behind" && !driver.shows("Select Wall"));

    driver.drag(Secondary, NONE, &[driver.on("Middle")]);
    driver.click_on(NONE, "Left");
    assert!(
        driver.selected() == "Behind" && !driver.shows("Select Wall"),
        "the click that closes a menu picks nothing"
    );
}

#[test]
fn a_box_takes_what_shows_and_through_takes_the_rest() {
    let mut driver = Driver::row();
    let middle = [driver.place([-0.4, 0.4, 1.75]), driver.place([0.4, -0.4, 1.75])];
    let wide = [driver.place([-4.5, 2.5, 0.0]), driver.place([2.0, -2.5, 0.0])];
    driver.drag(Primary, NONE, &middle);
    assert_eq!(driver.selected(), "Middle");
    driver.drag(Primary, SHIFT, &wide);
    assert_eq!(driver.selected(), "Left Middle Wall");
    driver.drag(Primary, CTRL, &middle);
    assert_eq!(driver.selected(), "Left Wall");
    driver.hover(middle[0]).button(Primary, true).hover(middle[1]).press(NONE, Key::Escape);
    driver.button(Primary, false);
    assert_eq!(driver.selected(), "Left Wall", "Escape cancels the box, and leaves the selection");
    driver.menu(&["What a click selects", "Through"]);
    driver.drag(Primary, NONE, &middle);
    assert_eq!(driver.selected(), "Behind Middle Wall");
}

#[test]
fn a_lasso_goes_round_what_it_leaves_out() {
    let mut driver = Driver::row();
    driver.press(NONE, Key::L);
    let arch = [
        (-4.0, -1.0),
        (-4.0, 3.0),
        (4.0, 3.0),
        (4.0, -1.0),
        (2.0, -1.0),
        (2.0, 2.0),
        (-2.0, 2.0),
        (-2.0, -1.0),
    ];
    driver.drag(Primary, NONE, &arch.map(|(x, y)| driver.place([x, y, 0.0])));
    assert_eq!(driver.selected(), "Left Right");
}

#[test]
fn a_whole_click_and_a_whole_drag_may_arrive_in_one_frame() {
    let mut driver = Driver::row();
    let button = |pos, pressed, modifiers| Event::PointerButton { pos, button: Primary, pressed, modifiers };
    let (left, from, to) = (driver.on("Left"), driver.place([2.0, 1.0, 0.0]), driver.place([4.0, -1.0, 0.0]));
    let events = [
        button(left, true, NONE),
        button(left, false, NONE),
        button(from, true, SHIFT),
        Event::PointerMoved(to),
        button(to, false, SHIFT),
    ];
    driver.harness.input_mut().events.extend(events);
    driver.settle();
    assert_eq!(driver.selected(), "Left Right");
}

#[test]
fn hidden_isolated_locked_and_cut_objects_are_not_picked() {
    let mut driver = Driver::row();
    let at = driver.on("Middle");
    let click = |driver: &mut Driver| {
        driver.press(NONE, Key::Escape);
        driver.click(NONE, at);
        driver.selected()
    };
    driver.click(NONE, at);
    driver.press(NONE, Key::H);
    assert_eq!(click(&mut driver), "Behind");
    driver.press(ALT, Key::H);
    driver.tap("Lock Stack");
    assert_eq!(click(&mut driver), "", "a lock is inherited, and still blocks the view");
    driver.menu(&["Unlock Stack", "Hide Stack"]);
    assert_eq!(click(&mut driver), "Wall");
    driver.tap("Show Stack");
    driver.click_row(NONE, "Behind");
    driver.press(NONE, Key::Slash);
    assert_eq!(click(&mut driver), "Behind");
    driver.press(NONE, Key::Slash);
    assert_eq!(click(&mut driver), "Middle");
    driver.press(NONE, Key::C);
    driver.tap("Cut across Z");
    assert_eq!(click(&mut driver), "Behind");
    driver.tap("Keep the other side");
    assert_eq!(click(&mut driver), "Middle");
}

#[test]
fn selecting_by_command_and_copying_out() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Middle");
    driver.press(NONE, Key::P);
    let point: Vec<f64> = driver.copied.split(',').map(|value| value.parse().unwrap()).collect();
    assert!(point[0].abs() < 0.05 && point[1].abs() < 0.05 && (point[2] - 1.75).abs() < 1e-9, "{point:?}");
    for (command, names) in
        [("Parent group", "Stack"), ("Children", "Behind Middle"), ("Invert", "Left Right Wall")]
    {
        driver.menu(&["Select", command]);
        assert_eq!(driver.selected(), names);
    }
    driver.menu(&["Edit", "Copy names"]);
    assert_eq!(driver.copied, "Left\nRight\nWall");
    driver.menu(&["Select", "Same material"]);
    assert_eq!(driver.selected(), "Behind Left Middle Right Wall");
}

#[test]
fn a_key_right_after_a_click_acts_on_what_was_clicked() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    let button =
        |pressed| Event::PointerButton { pos: driver.on("Right"), button: Primary, pressed, modifiers: NONE };
    let events = [button(true), button(false), key_event(NONE, Key::Delete, true)];
    driver.harness.input_mut().events.extend(events);
    driver.settle();
    assert!(driver.has_row("Left") && !driver.has_row("Right"));
}
