//! The materials panel.

use std::sync::Arc;

use egui::{Key, PointerButton, vec2};
use pluck_core::asset::{Factor, MapSlot, Material};

use super::blocks::{ROW, obj};
use super::driver::{CTRL, Driver, NONE};

/// Left and the stack use oak, whose texture is missing. Right and Wall use the same under two names.
fn furnished() -> Driver {
    let text =
        obj(&ROW).replace("o Right", "usemtl steel\no Right").replace("o Wall", "usemtl steel2\no Wall");
    let library = "newmtl oak\nKd 0.6 0.4 0.2\nmap_Kd oak.png\nnewmtl steel\nPm 1\nnewmtl steel2\nPm 1\n";
    let text = format!("mtllib a.mtl\nusemtl oak\n{text}");
    let mut driver = Driver::opening(&[("a.obj", &text), ("a.mtl", library)], 1.0);
    driver.look(glam::DVec3::Z * 13.0, glam::DVec3::ZERO);
    driver.press(NONE, Key::F7);
    driver
}

fn material_of(driver: &Driver, name: &str) -> Arc<Material> {
    driver.shape(name).material(0).clone()
}

fn last_step(driver: &Driver) -> String {
    driver.session().history().script().lines().last().unwrap().to_owned()
}

#[test]
fn an_edit_reaches_all_users_or_the_selection_as_the_panel_says() {
    let mut driver = furnished();
    let is_shared =
        |driver: &Driver| Arc::ptr_eq(&material_of(driver, "Left"), &material_of(driver, "Middle"));
    driver.set("Colour in hexadecimal", "#102030");
    assert_eq!(last_step(&driver), "colour #102030 everywhere of oak");
    assert!(is_shared(&driver) && material_of(&driver, "Left").color.srgb()[0] == 16.0 / 255.0);

    driver.click_on(NONE, "Left");
    driver.tap("1 selected");
    let field = driver.widget("Metallic field");
    driver.drag(PointerButton::Primary, NONE, &[field, field + vec2(20.0, 0.0), field + vec2(60.0, 0.0)]);
    driver.set("Material name", "gilt");
    let metal = |driver: &Driver| {
        ["Left", "Middle"].map(|name| {
            (material_of(driver, name).name.clone(), material_of(driver, name).factor(Factor::Metallic) > 0.1)
        })
    };
    assert_eq!(metal(&driver), [("gilt".into(), true), ("oak".into(), false)]);
    (0..2).for_each(|_| driver.press(CTRL, Key::Z));
    assert!(is_shared(&driver), "the drag was one undo step");
}

#[test]
fn merging_and_selecting_users() {
    let mut driver = furnished();
    driver.tap("Merge identical materials button");
    assert!(driver.shows("Merged 3 into 2 materials"));
    driver.menu(&["Material steel", "Select 2 users"]);
    assert_eq!(driver.selected(), "Right Wall");
}

#[test]
fn a_texture_is_relinked_by_dialog_added_by_drop_and_removed() {
    let mut driver = furnished();
    for name in ["wood.png", "wood_normal_2k.png"] {
        image::RgbImage::from_pixel(2, 2, [128, 128, 255].into()).save(driver.path(name)).unwrap();
    }
    assert_eq!(driver.session().document().problems().len(), 1);
    driver.tap("Choose the colour texture");
    driver.enter_path("wood.png");
    assert!(driver.shows("3 objects without texture coordinates"));
    assert!(
        material_of(&driver, "Behind").map(MapSlot::Color).is_some()
            && driver.session().document().problems().is_empty()
    );

    driver.drop_file(driver.path("wood_normal_2k.png"));
    driver.menu(&["Use", "Remove the colour texture"]);
    let has = |driver: &Driver| {
        [MapSlot::Color, MapSlot::Normal].map(|slot| material_of(driver, "Left").map(slot).is_some())
    };
    assert_eq!(
        (has(&driver), last_step(&driver)),
        ([false, true], "texture colour none everywhere of oak".into())
    );

    driver.drop_file(driver.write("notes.png", "not an image"));
    driver.tap("Use");
    assert!(driver.shows("notes.png") && has(&driver) == [false, true]);
    (0..3).for_each(|_| driver.press(CTRL, Key::Z));
    assert_eq!(driver.session().document().problems().len(), 1);
}
