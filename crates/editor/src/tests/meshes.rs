//! Faces, fixes, checks and clashes in the window.

use egui::PointerButton::Primary;
use egui::{Key, vec2};
use glam::{DAffine3, DVec3};
use pluck_core::scene::NodeId;

use super::blocks::{ROW, obj};
use super::driver::*;
use crate::settings::Level;

fn face_count(driver: &Driver) -> usize {
    driver.session().faces().face_count
}

fn volume_of(driver: &Driver, object: NodeId) -> f64 {
    driver.scene().shape(object).unwrap().mesh.volume(&DAffine3::IDENTITY).unwrap()
}

fn faces_of(driver: &Driver, name: &str) -> usize {
    driver.shape(name).mesh.data().face_count()
}

#[test]
fn a_face_is_hovered_clicked_grown_deleted_and_comes_back_selected() {
    let mut driver = Driver::row();
    driver.menu(&["What a click selects", "Faces"]);
    driver.hover(driver.on("Middle"));
    assert_eq!(driver.session().hovered_faces().unwrap().set.faces(), [1]);
    driver.click_on(NONE, "Middle");
    driver.click_on(NONE, "Middle");
    assert_eq!((driver.selected(), face_count(&driver)), ("Middle".into(), 1));
    assert!(driver.shows("2.25"), "the area");
    driver.press(NONE, Key::Plus);
    assert_eq!(face_count(&driver), 5);
    driver.press(NONE, Key::I);
    driver.click_on(SHIFT, "Middle");
    driver.press(NONE, Key::Delete);
    driver.press(NONE, Key::Delete);
    assert_eq!((faces_of(&driver, "Middle"), face_count(&driver)), (4, 0));
    assert!(driver.session().history().script().ends_with("select-faces 0-1\ndelete-faces\n"));

    driver.press(NONE, Key::Escape);
    assert_eq!(driver.editor().settings.level, Level::Objects);
    driver.press(CTRL, Key::Z);
    assert_eq!((driver.editor().settings.level, face_count(&driver)), (Level::Faces, 2));
    driver.menu(&["Assign a material…", "New material"]);
    driver.tap("Separate");
    assert_eq!((driver.selected(), faces_of(&driver, "Middle 2")), ("Middle 2".into(), 2));
    assert_eq!(driver.session().selected().materials[0].name, "Material 2");
}

#[test]
fn boxes_and_the_brush_take_seen_faces_all_faces_or_whole_parts() {
    let mut driver = Driver::row();
    let (from, to) = (driver.on("Middle") - vec2(8.0, 8.0), driver.on("Middle") + vec2(8.0, 8.0));
    driver.press(SHIFT, Key::F);
    driver.drag(Primary, NONE, &[from, to]);
    assert_eq!((driver.selected(), face_count(&driver)), ("Middle".into(), 1));
    driver.press(SHIFT, Key::T);
    driver.drag(Primary, NONE, &[from, to]);
    assert_eq!((driver.selected(), face_count(&driver)), ("Behind Middle Wall".into(), 6));
    for key in [Key::T, Key::L] {
        driver.press(SHIFT, key);
    }
    driver.press(NONE, Key::Escape);
    driver.press(NONE, Key::B);
    driver.drag(Primary, NONE, &[driver.on("Left"), driver.on("Left") + vec2(5.0, 0.0)]);
    driver.click_on(NONE, "Right");
    assert_eq!((driver.selected(), face_count(&driver)), ("Left Right".into(), 12));
    driver.click_on(CTRL, "Left");
    assert_eq!(driver.selected(), "Right");
    driver.press(NONE, Key::W);
    assert_eq!((driver.editor().settings.level, face_count(&driver)), (Level::Objects, 0));
}

#[test]
fn faults_are_listed_gone_to_and_repaired() {
    let mut driver = Driver::showing(&obj(&ROW).replacen("f -8 -6 -5 -7\n", "", 1), 1.0);
    driver.press(NONE, Key::F4);
    assert!(driver.shows("Faults in 1 of 5 objects; 4 watertight"));
    driver.tap("Holes of Left");
    let camera = driver.camera();
    assert!(camera.target.distance(DVec3::new(-3.0, 0.0, -0.5)) < 1e-9 && camera.eye.z < -1.0, "{camera:?}");
    driver.tap("Repair");
    assert!(driver.shows("No faults in 5 objects") && driver.shows("Filled 1 hole."));
    driver.press(NONE, Key::F4);
    assert!(driver.session().faults().is_none());
}

#[test]
fn clashes_are_found_shown_and_saved() {
    let mut driver = Driver::row();
    driver.run_all(&["select left", "move 2.2,0,1"]);
    driver.press(SHIFT, Key::F4);
    driver.menu(&["Find", "Left overlaps Middle, 0.45 deep"]);
    assert!(driver.selected() == "Left Middle" && driver.session().meeting_lines().unwrap().len() >= 4);
    assert!(driver.scene().is_isolating());
    driver.tap("Show the rest");
    assert!(!driver.scene().is_isolating());
    driver.set("Clearance of clashes", "1.1");
    assert!(driver.shows("2 clashes"));
    driver.menu(&["Send 2 findings…", "As a table (CSV)…"]);
    driver.enter_path("clashes.csv");
    let csv = driver.read("clashes.csv");
    assert!(csv.contains("\nLeft,Middle,overlaps,0,") && csv.contains("\nMiddle,Behind,near,1,"), "{csv}");
    driver.set("First query of clashes", "nth:x");
    assert!(driver.shows("Expected places"));
    driver.tap("First query of clashes");
    driver.press(CTRL, Key::A);
    driver.enter("nothing-like-it");
    assert!(driver.shows("finds no visible object") && !driver.shows("2 clashes"));
}

#[test]
fn simplifying_is_previewed_and_its_amount_changed_in_one_undo_step() {
    let mut driver = Driver::empty();
    driver.run("add sphere");
    let triangles = |driver: &Driver| driver.session().selected().counts.triangles;
    driver.menu(&["Mesh", "Simplify…"]);
    // A few come back where the ball would be too far off.
    assert!((240..290).contains(&triangles(&driver)));
    driver.tap("50%");
    assert!((480..540).contains(&triangles(&driver)));
    driver.set("Triangles to keep", "160");
    assert!((160..200).contains(&triangles(&driver)) && driver.session().history().done() == 2);
    driver.tap("Cancel");
    assert!(triangles(&driver) == 960 && !driver.shows("Simplify to"));
}

#[test]
fn copies_are_selected_and_the_section_crops() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.press(SHIFT, Key::S);
    assert_eq!(driver.selected(), "Left Right");
    driver.menu(&["Mesh", "Share meshes of copies"]);
    assert!(driver.shows("2 meshes are now 1, which saves"));
    driver.press(NONE, Key::Escape);
    driver.press(NONE, Key::C);
    driver.tap("Crop to the section button");
    assert_eq!(driver.scene().bounds().max.y, 0.0);
    assert!((driver.session().figures().unwrap().sum.volume - 3.0625).abs() < 1e-9);
}

#[test]
fn hovering_tiny_faces_redraws_no_picture() {
    let mut driver = Driver::empty();
    driver.run("add sphere");
    driver.press(NONE, Key::Home);
    driver.run("scale 0.08");
    driver.press(NONE, Key::Escape);
    driver.menu(&["What a click selects", "Faces"]);
    let middle = driver.on("Sphere") - egui::vec2(2.0, 2.0);
    driver.hover(middle);
    let (pictures, first) = (driver.work().pictures, driver.session().hovered_faces().unwrap().set.clone());
    driver.hover(middle + egui::vec2(4.0, 4.0));
    assert_ne!(driver.session().hovered_faces().unwrap().set, first);
    assert_eq!(driver.work().pictures, pictures);
}

#[test]
fn an_export_for_printing_offers_a_solid_and_a_size_in_millimetres_gives_the_scene_its_unit() {
    let text = obj(&[("Body", [0.0; 3], [2.0; 3]), ("Arm", [1.0, 0.1, 0.2], [2.0, 0.5, 0.5])]);
    let mut driver = Driver::showing(&text, 1.0);
    driver.press(CTRL, Key::A);
    driver.press(CTRL, Key::J);
    driver.tap("Keep proportions");
    driver.set("Size Y", "80mm");
    assert_eq!(
        (driver.scene().bounds().size().y, driver.session().document().metres_per_unit()),
        (80.0, Some(0.001))
    );
    driver.until(|driver| driver.camera().focus_distance() > 100.0);

    driver.press(CTRL, Key::E);
    driver.tap("STL");
    assert!(driver.shows("has faces that cross"));
    driver.tap("Make it solid");
    driver.until(|driver| {
        driver.shows("1 object") && !driver.shows("Working out") && !driver.shows("no solid")
    });
    assert!((volume_of(&driver, driver.session().selected().objects[0]) - 8.25).abs() < 1e-9);
}

#[test]
fn the_last_selected_is_subtracted_a_wall_is_set_in_the_bar_and_thin_ones_are_listed() {
    let text = obj(&[("Body", [0.0; 3], [2.0; 3]), ("Drill", [1.0, 1.0, 1.0], [1.0; 3])]);
    let mut driver = Driver::showing(&text, 1.0);
    let volume = |driver: &Driver| volume_of(driver, driver.id("Body"));
    driver.click_row(NONE, "Body");
    driver.click_row(CTRL, "Drill");
    driver.menu(&["Mesh", "Subtract"]);
    assert!((volume(&driver) - 7.875).abs() < 1e-12);
    driver.tap("Cancel");
    assert!((volume(&driver) - 8.0).abs() < 1e-12);

    driver.click_row(NONE, "Body");
    driver.menu(&["Mesh", "Hollow"]);
    driver.set("Hollow, with walls of", "0.25");
    assert!((volume(&driver) - (8.0 - 1.5_f64.powi(3))).abs() < 0.03);
    driver.press(NONE, Key::F4);
    driver.set("Least wall", "0.3");
    driver.until(|driver| driver.shows("Thin of Body"));
}
