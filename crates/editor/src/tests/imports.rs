//! Imports in other units, from far away and from archives; properties in sets; lengths in units.

use std::io::Write;

use egui::Key;
use glam::DVec3;
use pluck_core::camera::UpAxis;
use pluck_core::component::Properties;

use super::driver::*;

const HUT: &str = include_str!("../../../core/tests/samples/hut.ifc");
const GATE: &str = include_str!("../../../core/tests/samples/gate.fbx");
const WALL: &str = "Wall 1";

/// The tests have no font for its wall's name.
fn hut() -> Driver {
    let mut driver = Driver::empty();
    driver.drop_file(driver.write("hut.ifc", HUT.replace(r"\X2\58C1\X0\", "Wall")));
    driver
}

#[track_caller]
fn assert_size(driver: &Driver, name: &str, size: [f64; 3]) {
    assert_near(driver.bounds(name).size(), size, 1e-5);
}

#[test]
fn a_stated_unit_is_converted_at_once_and_a_likely_one_is_offered() {
    let mut driver = hut();
    driver.drop_file(driver.write("gate.fbx", GATE));
    assert_size(&driver, "Sign", [0.0508, 0.0, 0.0254]);

    let desk = "solid Desk\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1600 0 0\nvertex 0 800 750\nendloop\nendfacet\nendsolid\n";
    driver.drop_file(driver.write("desk.stl", desk));
    assert_size(&driver, "Desk", [1600.0, 800.0, 750.0]);
    assert!(driver.shows("probably in millimetres"));
    driver.tap("Apply");
    assert_size(&driver, "Desk", [1.6, 0.8, 0.75]);
    assert_eq!(driver.session().document().metres_per_unit(), Some(1.0));
}

#[test]
fn a_far_import_says_so_and_is_brought_near_by_one_undoable_step() {
    let mut driver = hut();
    driver
        .drop_file(driver.write("far.obj", "o Post\nv 500000 0 30\nv 500002 0 30\nv 500001 1 33\nf 1 2 3\n"));
    assert!(driver.shows("lies 500 km from the rest"));
    driver.tap("Bring it near");
    assert!(driver.bounds("Post").center().x.abs() < 1e-6 && driver.bounds("Post").min.z.abs() < 1e-6);
    assert!(driver.camera().target.length() < 10.0 && !driver.shows("from the rest"));
    driver.press(CTRL, Key::Z);
    assert_eq!(driver.bounds("Post").min, DVec3::new(500_000.0, 0.0, 30.0));

    driver.press(NONE, Key::F);
    assert!(driver.camera().target.x > 400_000.0);
    driver.press(CTRL, Key::Z);
    assert!(driver.camera().target.length() < 10.0);
}

#[test]
fn an_archive_of_several_models_asks_which_to_open() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("gate.fbx", GATE), ("hut.ifc", HUT)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut driver = Driver::empty();
    driver.drop_file(driver.write("pack.zip", zip.finish().unwrap().into_inner()));
    assert!(driver.shows("pack.zip holds 2 models") && driver.scene().is_empty());
    driver.menu(&["None", "gate.fbx", "Open"]);
    assert_eq!(driver.session().path(), Some(&*driver.path("pack.zip/gate.fbx")));
    assert_size(&driver, "Sign", [2.0, 0.0, 1.0]);
}

#[test]
fn lengths_are_shown_and_typed_in_the_chosen_system() {
    let mut driver = hut();
    driver.run("select class:IfcWall");
    assert!(driver.shows("4 × 0.2 × 3 m"));
    driver.menu(&["View", "Lengths", "Imperial"]);
    assert!(driver.shows("13' 1.48\" × 7.874\" × 9' 10.11\""));
    driver.set("Position X", "10 ft");
    assert!((driver.bounds(WALL).center().x - 3.048).abs() < 1e-9);
}

#[test]
fn converting_a_whole_scene_changes_its_unit_and_its_sky_and_a_paste_keeps_its_size() {
    let mut driver = hut();
    driver.run_all(&["select class:IfcWall", "copy", "convert m z-up to mm y-up"]);
    assert_eq!(
        driver.session().convention().map(|own| (own.metres_per_unit, own.up)),
        Some((0.001, UpAxis::Y))
    );
    driver.run("paste");
    assert!(driver.session().selected().bounds.size().abs_diff_eq(DVec3::new(4000.0, 3000.0, 200.0), 0.01));
    driver.menu(&["Object", "Scene unit", "No stated unit"]);
    assert!(
        driver.session().convention().is_none() && driver.session().history().script().contains("unit none")
    );
}

#[test]
fn a_set_of_properties_is_copied_edited_and_folded() {
    let mut driver = hut();
    driver.run_all(&["select FireRating=EI60", "property Note \"=1+1\""]);
    driver.scroll_to("Copy properties");
    driver.tap("Copy properties");
    let copied = &driver.copied;
    assert!(
        copied.contains("Note\t'=1+1\n") && copied.contains("FireRating\tEI60\tPset_WallCommon\n"),
        "{copied}"
    );

    driver.scroll_to("New property");
    driver.set("FireRating", "EI90");
    let properties = driver.scene().component::<Properties>(driver.id(WALL)).unwrap();
    assert_eq!(
        properties.get("Pset_WallCommon"),
        Some(&serde_json::json!({ "FireRating": "EI90", "IsExternal": true }))
    );
    driver.tap("Pset_WallCommon");
    assert!(!driver.shows("IsExternal"));

    driver.run("property FireRating REI");
    driver.run("select -FireRating=EI* Pset_WallCommon.FireRating=REI or name:Stool");
    driver.scroll_to("Copy properties");
    driver.tap("Copy properties");
    let rows: Vec<Vec<_>> = driver.copied.lines().map(|line| line.split('\t').collect()).collect();
    let column = rows[0].iter().position(|&heading| heading == "Pset_WallCommon.FireRating").unwrap();
    let ratings: Vec<_> = rows[1..].iter().map(|row| (row[0], row[column])).collect();
    assert_eq!(ratings, [(WALL, "REI"), ("Stool", "")]);
}
