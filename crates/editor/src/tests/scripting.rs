//! The palette, the history panel, and scripts that leave the window.

use clap::Parser;
use egui::PointerButton::Primary;
use egui::{Event, Key, vec2};

use super::blocks::*;
use super::driver::*;

#[test]
fn a_whole_step_goes_before_the_actions_that_start_like_it() {
    let mut driver = Driver::row();
    for (step, unit) in [("unit m", "Metres"), ("unit in", "Inches")] {
        driver.press(NONE, Key::F3);
        driver.enter(step);
        assert!(driver.shows(unit), "{step}");
    }
    driver.press(NONE, Key::F3);
    driver.enter("select inv");
    assert_eq!(driver.selected(), "Behind Left Middle Right Wall");
}

#[test]
fn the_palette_finds_actions_shows_their_keys_and_runs_steps() {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::K);
    driver.send(Event::Text("sel all".into()));
    assert!(driver.shows("Select: All Ctrl+A"));
    driver.press(NONE, Key::Enter);
    assert_eq!(driver.selected(), "Behind Left Middle Right Wall");

    driver.press(NONE, Key::F3);
    driver.enter("select size<1.2 -under:stack");
    assert_eq!(driver.selected(), "Left Right");
    driver.press(NONE, Key::F3);
    driver.enter("move 0,2");
    assert!(driver.shows("expected three numbers") && driver.editor().has_dialog());
    driver.send(Event::Text(",0".into())).press(NONE, Key::Enter);
    assert_eq!(driver.bounds("Left").center().y, 2.0);

    driver.press(NONE, Key::F3);
    driver.send(Event::Text("opac".into())).press(NONE, Key::Enter);
    driver.send(Event::Text("50%".into())).press(NONE, Key::Enter);
    assert_eq!(driver.session().selected().materials[0].opacity, 0.5);
    driver.press(NONE, Key::F3);
    driver.send(Event::Text("look".into())).press(NONE, Key::ArrowDown);
    driver.press(NONE, Key::Enter);
    assert!(driver.camera().axes()[2].x < -0.99);
    driver.press(NONE, Key::F3);
    driver.press(NONE, Key::Escape);
    assert!(!driver.editor().has_dialog() && driver.selected() == "Left Right");
}

#[test]
fn a_click_in_the_history_goes_to_that_point() {
    let mut driver = Driver::row();
    let mut outlines = vec![driver.outline()];
    for name in ["Left", "Right", "Wall"] {
        driver.click_row(NONE, name);
        driver.press(NONE, Key::Delete);
        outlines.push(driver.outline());
    }
    driver.press(NONE, Key::F9);
    for (row, outline) in [("1. Delete", 1), ("3. Delete", 3), ("0. Opened scene.obj", 0), ("2. Delete", 2)] {
        driver.tap(row);
        assert_eq!(driver.outline(), outlines[outline]);
    }
    driver.tap("Copy as script");
    assert!(
        driver.copied.ends_with("\nselect path:Left\ndelete\nselect path:Right\ndelete\n"),
        "{}",
        driver.copied
    );
}

#[test]
fn edits_by_mouse_give_the_same_file_through_pluck_edit() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    for tool in [Key::W, Key::E, Key::X, Key::R] {
        driver.press(NONE, tool);
        let (centre, reach) = (driver.on("Left"), if tool == Key::E { 84.0 } else { 0.0 });
        let path = [0.8, 1.2, 1.4]
            .map(|angle: f32| centre + egui::Vec2::angled(-angle) * (reach + (angle - 0.8) * 30.0));
        if tool != Key::X {
            driver.drag(Primary, NONE, &path);
        }
    }
    driver.press(NONE, Key::Q);
    driver.drag(Primary, NONE, &[driver.place([-1.5, 1.5, 0.0]), driver.place([4.0, -1.5, 0.0])]);
    driver.press(CTRL, Key::D);
    let field = driver.widget("Position Y");
    driver.drag(Primary, NONE, &[field, field + vec2(15.0, 0.0), field + vec2(100.0, 0.0)]);
    driver.press(NONE, Key::F2);
    driver.enter("Twin");
    driver.press(CTRL, Key::G);
    driver.press(NONE, Key::End);
    driver.set("Opacity of No material", "40");
    let (from, to) = (driver.row_of("Wall"), driver.row_of("Left") - vec2(0.0, 9.0));
    driver.drag(Primary, NONE, &[from, from + vec2(12.0, 0.0), to]);
    driver.menu(&["Object", "Add", "Cube", "Object", "Assign material…", "Assign Custom"]);
    driver.send(Event::Copy).send(Event::Paste("Cube".into()));
    driver.drop_file(driver.write("post.obj", obj(&[("Post", [0.0, 0.0, 900.0], [100.0; 3])])));
    driver.menu(&["Convert…", "It was made in", "Millimetres", "Convert"]);
    driver.press(CTRL, Key::F);
    driver.enter("twin");
    driver.press(CTRL, Key::J);
    driver.menu(&["Clear", "Hide Wall"]);
    driver.menu(&["Edit", "Copy history as script"]);
    let labels: Vec<_> = driver.session().history().entries().iter().map(|entry| entry.label).collect();
    assert_eq!(
        labels.join(", "),
        "Move, Rotate, Scale, Duplicate, Move, Rename, Group, Drop, Opacity, Rearrange, Add, Assign material, Paste, Import, Convert, Join, Hide"
    );

    let script = driver.write("steps.txt", &driver.copied);
    driver.menu(&["File", "Export…", "GLB", "Export…"]);
    driver.enter_path("window.glb");
    for output in ["script.glb", "script.pluck"] {
        let paths = [driver.path("scene.obj"), driver.path(output), script.clone()];
        let [file, output, script] = paths.each_ref().map(|path| path.to_str().unwrap());
        let arguments =
            crate::Arguments::parse_from(["pluck", "edit", file, "-o", output, "--script", script]);
        let Some(crate::Task::CommandLine(task)) = arguments.task else { panic!("it is a subcommand") };
        crate::cli::run(*task, &Default::default(), <crate::Arguments as clap::CommandFactory>::command)
            .unwrap();
    }
    let [ours, theirs] = ["window.glb", "script.glb"].map(|name| std::fs::read(driver.path(name)).unwrap());
    assert!(ours == theirs, "{}", driver.copied);
    let project = pluck_core::format::read(&driver.path("script.pluck"), &Default::default()).unwrap();
    let [ours, theirs] = [driver.scene().to_model(), project].map(super::blocks::without_origins);
    assert!(ours == theirs, "{}", driver.copied);
}
