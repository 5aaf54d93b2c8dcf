//! Working on a glTF file: its markers and properties, and being told of what would be lost.

use std::sync::Arc;

use egui::Key;
use glam::DVec3;
use pluck_core::component::{Properties, Skin};
use pluck_core::workspace::Lane;
use serde_json::json;

use super::driver::*;
use super::figure::figure;

fn driver() -> Driver {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let mut file = figure();
    file.node("Face")["extras"]["Floors"] = json!(3);
    let path = file.write(folder.path());
    let mut driver = Driver::launch(folder, 1.0, vec![path]);
    driver.look(DVec3::Z * 16.0, DVec3::ZERO);
    driver
}

fn open_export(driver: &mut Driver) {
    driver.press(CTRL, Key::E);
    await_preview(driver);
}

fn await_preview(driver: &mut Driver) {
    driver.until(|driver| !driver.editor().workspace.jobs.is_busy(Lane::Preview));
    driver.settle();
}

#[test]
fn cameras_lights_and_empty_nodes_are_clicked_boxed_and_moved_and_joints_are_not_in_the_way() {
    let mut driver = driver();
    for (name, place) in [
        ("Lamp", [0.0, 3.0, 0.0]),
        ("Eye", [3.0, 2.0, 0.0]),
        ("Body", [1.05, 0.95, 0.0]),
        ("Spawn", [-2.0, -2.0, 0.0]),
    ] {
        driver.click(NONE, driver.place(place));
        assert_eq!(driver.selected(), name);
    }
    let path = [[-0.8, 3.8, 0.0], [1.0, 3.0, 0.0], [3.8, 1.7, 0.0]].map(|point| driver.place(point));
    driver.drag(egui::PointerButton::Primary, NONE, &path);
    assert_eq!(driver.session().document().selection().ids().len(), 2);
    driver.run("rotate z 180");
    let lamp = driver.placement("Lamp").world.translation;
    assert_eq!(lamp, DVec3::new(3.0, 2.0, 0.0));

    driver.menu(&["View", "Cameras, lights and empty nodes"]);
    driver.click(NONE, driver.place([-2.0, -2.0, 0.0]));
    assert_eq!(driver.selected(), "");
}

#[test]
fn properties_are_found_edited_added_and_removed_and_each_edit_has_a_step() {
    let mut driver = driver();
    for query in ["firerating=ei*", "Width>2", "Floors=3.0", "fire_rating=EI60 -class:Start"] {
        driver.run("select-others");
        driver.run(&format!("select {query}"));
        assert_eq!(driver.selected(), "Face", "{query}");
    }
    for (field, text) in [("FireRating", "90"), ("Floors", "4"), ("New property", "Tags = [\"a\", 1]")] {
        driver.scroll_to("New property");
        driver.set(field, text);
    }
    driver.tap("Remove Size");
    let properties = driver.scene().component::<Properties>(driver.id("Face")).unwrap();
    let expected = [("FireRating", &json!("90")), ("Floors", &json!(4)), ("Tags", &json!(["a", 1]))];
    assert_eq!(properties.iter().collect::<Vec<_>>(), expected);

    let (script, mut again) = (driver.session().history().script(), self::driver());
    script.lines().filter(|line| !line.starts_with('#')).for_each(|line| again.run(line));
    assert_eq!(again.scene().component(again.id("Face")), Some(properties), "{script}");
    again.run("select is:empty class:start or is:light");
    assert_eq!(again.session().document().selection().ids(), [again.id("Spawn"), again.id("Lamp")]);
}

#[test]
fn a_join_that_drops_a_skin_asks_first() {
    let mut driver = driver();
    driver.run("select name:Face or name:Body");
    let is_skinned = |driver: &Driver| driver.scene().component::<Skin>(driver.id("Body")).is_some();
    for (button, stays) in [("Cancel", true), ("Join anyway", false)] {
        driver.press(CTRL, Key::J);
        assert!(driver.shows("The skin of Body is dropped") && is_skinned(&driver));
        driver.tap(button);
        assert_eq!(is_skinned(&driver), stays);
    }
}

#[test]
fn the_export_dialog_starts_from_the_sources_format_lists_losses_and_remembers() {
    let mut driver = driver();
    open_export(&mut driver);
    assert!(driver.shows("Nothing will be lost") && driver.shows("7 objects"));
    driver.tap("OBJ");
    await_preview(&mut driver);
    assert!(
        driver.shows("OBJ can't hold animations")
            && driver.shows("5 objects")
            && !driver.path("figure.obj").exists()
    );
    driver.tap("Export…");
    driver.press(NONE, Key::Enter);
    assert!(driver.path("figure.obj").exists() && !driver.editor().has_dialog());

    driver.menu(&["View", "Section", "Section plane"]);
    open_export(&mut driver);
    assert!(driver.shows("OBJ can't hold animations") && driver.shows("section plane is not applied"));
}

#[test]
fn a_lossy_export_asks_before_it_replaces_the_source_and_a_whole_one_does_not() {
    let mut driver = driver();
    let has_face = |driver: &Driver| driver.read("figure.gltf").contains("Face");
    let export_over_source = |driver: &mut Driver| {
        open_export(driver);
        driver.tap("Export…");
        driver.press(CTRL, Key::A);
        driver.send(egui::Event::Text(driver.path("figure.gltf").display().to_string())).settle();
        driver.tap("Replace");
    };
    export_over_source(&mut driver);
    assert!(driver.path("figure-2.bin").exists() && !driver.editor().has_dialog());
    driver.run_all(&["select name:Face", "hide"]);
    for (button, stays) in [("Cancel", true), ("Replace anyway", false)] {
        export_over_source(&mut driver);
        assert!(driver.shows("1 object left out") && has_face(&driver));
        driver.tap(button);
        assert_eq!(has_face(&driver), stays);
    }
}
