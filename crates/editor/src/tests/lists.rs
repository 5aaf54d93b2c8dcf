use egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};

use super::blocks::obj;
use super::driver::*;

fn rows(driver: &Driver) -> String {
    let rows = driver.harness.query_all_by_role(egui::Role::Row);
    rows.map(|row| row.accesskit_node().label().unwrap().replace("Row ", "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_list_follows_the_selection_sorts_selects_and_saves() {
    let mut driver = Driver::row();
    driver.press(NONE, Key::F6);
    assert_eq!(rows(&driver), "Left Middle Behind Right Wall");
    driver.run("select -right");
    driver.menu(&["Sort by volume", "Sort by volume"]);
    assert_eq!(rows(&driver), "Middle Left Wall Behind");

    driver.tap("Row Left");
    driver.click(SHIFT, driver.widget("Row Behind"));
    assert_eq!(
        (driver.selected(), rows(&driver)),
        ("Behind Left Wall".into(), "Middle Left Wall Behind".into())
    );

    driver.set("List query", "under:Stack");
    driver.tap("Save CSV…");
    driver.enter_path("list.csv");
    let lines = [
        "\u{feff}name,path,material,count,triangles,size_x,size_y,size_z,area,volume,closed,unit",
        "Middle,scene.obj/Stack/Middle,,1,12,1.5,1.5,1.5,13.5,3.375,yes,",
        "Behind,scene.obj/Stack/Behind,,1,12,0.5,0.5,0.5,1.5,0.125,yes,\r\n",
    ];
    assert_eq!(driver.read("list.csv"), lines.join("\r\n"));
}

#[test]
fn a_long_list_draws_only_the_rows_in_view() {
    let mut driver = Driver::showing(&obj(&[("Seat", [0.0; 3], [1.0; 3])]), 1.0);
    driver.run_all(&["select seat", "array 3000 2,0,0"]);
    driver.press(NONE, Key::F6);
    driver.menu(&["Sort by name", "Sort by name"]);
    assert!(rows(&driver).starts_with("Seat 3000 Seat 2999") && rows(&driver).len() < 150);
    assert!(driver.shows("3,000 objects from the selection"));
}

#[test]
fn the_list_and_the_checks_take_turns() {
    let mut driver = Driver::row();
    for (key, shows_list) in [(Key::F6, true), (Key::F4, false), (Key::F6, true)] {
        driver.press(NONE, key);
        let settings = &driver.editor().settings;
        assert_eq!(
            (settings.shows("list"), settings.shows("faults") || settings.shows("clashes")),
            (shows_list, !shows_list)
        );
    }
}
