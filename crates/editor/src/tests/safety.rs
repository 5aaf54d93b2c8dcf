//! The window destroys no file, leaks none, and shows no wrong size.

use std::sync::Arc;

use egui::Key;

use super::driver::*;

const TILE: &[u8] = include_bytes!("../../../core/tests/cases/crlf/tile.png");
/// A square that stands on its corner, and is 2 wide and 2 high.
const DIAMOND: &str = "o Wheel\nv 1 0 0\nv 0 1 0\nv -1 0 0\nv 0 -1 0\nf 1 2 3 4\n";

fn textured(texture: &str) -> Driver {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let at = |name: &str| folder.path().join("model").join(name);
    [at(""), folder.path().join("photos")].iter().for_each(|path| std::fs::create_dir(path).unwrap());
    std::fs::write(at("house.obj"), format!("mtllib house.mtl\nusemtl m\n{DIAMOND}")).unwrap();
    std::fs::write(at("house.mtl"), format!("newmtl m\nmap_Kd {texture}\n")).unwrap();
    std::fs::write(at(texture), TILE).unwrap();
    Driver::launch(folder.clone(), 1.0, vec![at("house.obj")])
}

#[test]
fn a_picture_is_not_suggested_under_a_textures_name_and_replaces_it_only_when_asked() {
    let mut driver = textured("house.png");
    let texture = |driver: &Driver| std::fs::read(driver.path("model/house.png")).unwrap();
    driver.press(NONE, Key::F12);
    driver.tap("Save…");
    driver.press(NONE, Key::Enter);
    assert!(driver.path("model/house-picture.png").exists());

    for (answer, is_kept) in [("Cancel", true), ("Replace anyway", false)] {
        driver.press(NONE, Key::F12);
        driver.tap("Save…");
        driver.enter_path("model/house.png");
        assert!(driver.shows("is used by house.obj"));
        driver.tap(answer);
        assert_eq!(texture(&driver) == TILE, is_kept);
    }
}

#[test]
fn trusting_a_folder_brings_its_textures_in() {
    let mut driver = textured("../photos/me.png");
    let has_image = |driver: &Driver| {
        let shape = driver.shape("Wheel");
        shape.materials[0].maps.iter().any(|map| map.image.is_some())
    };
    assert!(!has_image(&driver));
    driver.menu(&["File", "Trust a folder…"]);
    driver.enter_path("photos");
    assert!(has_image(&driver) && driver.session().document().problems().is_empty());
}

#[test]
fn boxes_are_tight_round_a_turned_object_and_hidden_ones_do_not_count() {
    let far = "o Coarse\nv 50 0 0\nv 60 0 0\nv 50 9 0\nf 5 6 7\n";
    let mut driver = Driver::showing(&format!("{DIAMOND}{far}"), 1.0);
    driver.run_all(&["select coarse", "hide", "select wheel", "rotate z 45"]);
    let is_tight = |driver: &Driver| driver.shows("1.414 × 1.414 × 0") && !driver.shows("2.828");
    assert!(is_tight(&driver));
    driver.click_row(NONE, "scene.obj");
    assert!(is_tight(&driver) && driver.shows("Hidden, not counted"));
    assert_eq!(driver.session().figures().unwrap().sum.triangles, 2);
    driver.press(NONE, Key::Escape);
    assert!(is_tight(&driver) && driver.shows("2 triangles") && driver.shows("1 hidden"));
}

#[test]
fn a_scene_without_a_unit_is_stood_up_for_stl_unless_that_is_switched_off() {
    let mut driver = Driver::showing(DIAMOND, 1.0);
    driver.workspace().session.set_up_axis(pluck_core::camera::UpAxis::Y);
    for (name, clicks, size) in [("a.stl", 0, [2.0, 0.0, 2.0]), ("b.stl", 1, [2.0, 2.0, 0.0])] {
        driver.press(CTRL, Key::E);
        driver.tap("STL");
        (0..clicks).for_each(|_| driver.tap("Turn Y up to Z up"));
        driver.tap("Export…");
        driver.enter_path(name);
        let model = pluck_core::format::read(&driver.path(name), &Default::default()).unwrap();
        assert_eq!(model.nodes[1].shape.as_ref().unwrap().mesh.bounds().size().to_array(), size);
    }
}
