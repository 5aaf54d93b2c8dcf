//! Building a level: the shelf, the stamp, the grid, lights and cameras, and exporting again.

use egui::PointerButton::Primary;
use egui::{Event, Key, vec2};
use glam::DVec3;
use pluck_core::component::Light;

use super::blocks::obj;
use super::driver::*;

/// An empty scene, with a shelf of a tile of 2 by 2, a post that is off its origin, and a broken file.
fn at_the_shelf() -> Driver {
    let mut driver = Driver::empty();
    std::fs::create_dir(driver.path("kit")).unwrap();
    driver.write("kit/tile.obj", obj(&[("Slab", [0.0, 0.05, 0.0], [2.0, 0.1, 2.0])]));
    driver.write("kit/post.obj", obj(&[("Post", [0.13, 0.5, 0.04], [0.6, 1.0, 0.3])]));
    driver.write("kit/bad.glb", "glTF");
    driver.press(NONE, Key::F10);
    driver.tap("Choose a folder…");
    driver.enter_path("kit");
    driver.until(|driver| driver.shows("Broken piece bad") && driver.shows("Piece tile"));
    driver
}

fn take(driver: &mut Driver, piece: &str) {
    driver.tap(&format!("Piece {piece}"));
    driver.look(DVec3::new(2.0, 12.0, 9.0), DVec3::X * 2.0);
}

fn origin(driver: &Driver, name: &str) -> DVec3 {
    driver.placement(name).world.translation
}

#[test]
fn a_row_is_dragged_out_on_the_grid_and_a_piece_is_turned_stood_on_it_and_erased() {
    let mut driver = at_the_shelf();
    take(&mut driver, "tile");
    let path = [[0.3, 0.0, 0.4], [2.0, 0.0, 0.2], [5.8, 0.0, -0.3]].map(|point| driver.place(point));
    driver.drag(Primary, NONE, &path);
    assert_eq!(driver.outline(), "tile, tile 2, tile 3, tile 4");
    assert_eq!((origin(&driver, "tile"), origin(&driver, "tile 4")), (DVec3::ZERO, DVec3::X * 6.0));
    assert_eq!(driver.session().document().undo_count(), 1);

    take(&mut driver, "post");
    driver.hover(driver.place([2.0, 0.1, 0.0])).press(NONE, Key::Comma);
    driver.click(NONE, driver.place([2.02, 0.1, 0.03]));
    assert_near(origin(&driver, "post"), [2.0, 0.1, 0.0], 1e-9);
    assert!(driver.bounds("post").size().abs_diff_eq(DVec3::new(0.3, 1.0, 0.6), 1e-9));

    driver.hover(driver.place([6.0, 0.1, 0.0])).press(NONE, Key::Delete);
    assert_eq!(driver.outline(), "tile, tile 2, tile 3, post");
}

#[test]
fn the_shelf_is_searched_and_a_broken_model_shows_its_cause() {
    let mut driver = at_the_shelf();
    driver.hover(driver.widget("Broken piece bad"));
    driver.until(|driver| driver.shows("bad.glb"));
    driver.tap("Search the shelf");
    driver.send(Event::Text("TIL".into()));
    assert!(driver.shows("Piece tile") && !driver.shows("iece post") && !driver.shows("iece bad"));
}

#[test]
fn a_pieces_origin_stays_on_the_grid_by_its_body_by_a_handle_and_in_a_turn() {
    let mut driver = at_the_shelf();
    take(&mut driver, "tile");
    driver.click(NONE, driver.place([4.0, 0.0, 0.0]));
    take(&mut driver, "post");
    driver.click(NONE, driver.place([0.0, 0.0, 0.0]));
    assert_eq!(origin(&driver, "post"), DVec3::ZERO);
    driver.press(NONE, Key::W);
    driver.tap("Snap button");
    let assert_on_grid = |driver: &Driver, name: &str, was: DVec3| {
        let now = origin(driver, name);
        assert!(now != was && now.abs_diff_eq(now.round(), 1e-9) && now.y == 0.0, "{name} is at {now}");
        now
    };
    let path = [[0.35, 1.0, 0.12], [0.9, 1.0, 0.9], [1.67, 1.0, 2.31]].map(|point| driver.place(point));
    driver.drag(Primary, NONE, &path);
    let after_body = assert_on_grid(&driver, "post", DVec3::ZERO);

    let pivot = driver.session().selected().pivot;
    let from =
        driver.place(pivot) + (driver.place(pivot + DVec3::X) - driver.place(pivot)).normalized() * 70.0;
    driver.drag(Primary, NONE, &[from, from + vec2(20.0, 0.0), driver.place([6.73, 0.1, 0.61])]);
    let after_handle = assert_on_grid(&driver, "post", after_body);
    assert_eq!(after_handle.z, after_body.z);

    driver.press(CTRL, Key::A);
    driver.press(NONE, Key::Period);
    assert_on_grid(&driver, "post", after_handle);
    assert_on_grid(&driver, "tile", DVec3::X * 4.0);
}

#[test]
fn a_held_nudge_key_is_one_undo_step() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.press(ALT, Key::ArrowRight);
    let step = driver.bounds("Left").center().x + 3.0;
    driver.hold(ALT);
    (0..4).for_each(|_| _ = driver.key(Key::ArrowRight, true));
    driver.key(Key::ArrowRight, false).hold(NONE);
    assert!(step > 0.0 && (driver.bounds("Left").center().x + 3.0 - 5.0 * step).abs() < 1e-9);
    assert_eq!(driver.session().document().undo_count(), 2);
}

#[test]
fn a_light_is_placed_by_a_click_and_a_camera_at_the_view_is_looked_through() {
    let mut driver = Driver::row();
    driver.press(SHIFT, Key::J);
    driver.click(NONE, driver.place([3.1, 0.1, 0.5]));
    let lamp = driver.placement("Spot light").world;
    assert!(lamp.translation.z > 1.0 && lamp.transform_vector3(DVec3::NEG_Z).abs_diff_eq(DVec3::NEG_Z, 1e-9));
    driver.scroll_to("Inner cone");
    driver.set("Range", "8");
    assert_eq!(driver.scene().component::<Light>(driver.id("Spot light")).unwrap().range, Some(8.0));

    let before = driver.camera();
    driver.press(SHIFT, Key::V);
    driver.look(DVec3::X * 20.0, DVec3::ZERO);
    driver.scroll_to("Look through it");
    driver.tap("Look through it");
    driver.until(|driver| driver.camera().eye.abs_diff_eq(before.eye, 1e-9));
    assert!((driver.camera().target - before.eye).normalize().abs_diff_eq(DVec3::NEG_Z, 1e-9));
}

#[test]
fn a_typed_ending_chooses_the_format_and_one_key_exports_again() {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::E);
    driver.menu(&["OBJ", "Export…"]);
    driver.enter_path("level.glb");
    let objects = |driver: &Driver| super::blocks::outline_on_disk(&driver.path("level.glb"));
    assert!(
        std::fs::read(driver.path("level.glb")).unwrap().starts_with(b"glTF")
            && objects(&driver).contains("Left")
    );
    // The dialog had shown what an OBJ would lose, so a report tells of the GLB.
    assert!(driver.shows("The file was written."));
    driver.press(NONE, Key::Escape);
    driver.run_all(&["select left", "rename Door"]);
    driver.press(SHIFT, Key::E);
    assert!(objects(&driver).contains("Door"));
}

#[test]
fn the_picture_dialog_shows_the_frame_and_saves_a_gradient() {
    let mut driver = Driver::row();
    driver.press(NONE, Key::F12);
    driver.set("Width", "200");
    driver.tap("Gradient");
    driver.until(|driver| driver.shows("The picture's frame"));
    driver.tap("Save…");
    driver.enter_path("sky.png");
    let picture = image::open(driver.path("sky.png")).unwrap().into_rgb8();
    let (top, bottom) = (picture[(0, 0)], picture[(0, picture.height() - 1)]);
    assert!(top[2] > top[0] + 50 && bottom[0] > 220, "{top:?} {bottom:?}");
}

#[test]
fn a_tile_of_any_round_size_is_its_own_step_and_is_never_doubled() {
    let mut driver = at_the_shelf();
    driver.write("kit/tile.obj", obj(&[("Slab", [0.0, 0.25, 0.0], [2.2, 0.5, 2.2])]));
    take(&mut driver, "tile");
    let path = [0.2, 2.0, 4.5].map(|x| driver.place([x, 0.0, 0.1]));
    driver.drag(Primary, NONE, &path);
    assert!(origin(&driver, "tile 3").abs_diff_eq(DVec3::X * 4.4, 1e-9));

    // The ground behind this side belongs to the same tile.
    driver.click(NONE, driver.place([2.2, 0.25, 1.1]));
    assert_eq!(driver.outline(), "tile, tile 2, tile 3");
}
