use egui::PointerButton::Primary;
use egui::{Key, vec2};
use glam::DVec3;

use super::blocks::obj;
use super::driver::*;

const WALL: &str = "Wall 1";

/// The plan of a wall with a doorway, and two stools.
fn plan() -> Driver {
    let text = include_str!("../../../core/tests/samples/hut.ifc").replace(r"\X2\58C1\X0\", "Wall");
    let mut driver = Driver::opening(&[("hut.ifc", &text)], 1.0);
    driver.harness.set_size(vec2(1200.0, 640.0));
    driver.settle();
    driver.menu(&["View", "Building", "A plan for each storey"]);
    driver
}

#[test]
fn a_plan_fits_a_narrow_viewport() {
    let mut driver = plan();
    driver.harness.set_size(vec2(900.0, 1100.0));
    driver.settle();
    driver.menu(&["View", "Building", "A plan for each storey"]);
    let (viewport, corners) = (driver.editor().viewport.screen().rect, [[-2.0, 0.05, 1.2], [2.0, 0.05, 1.2]]);
    assert!(viewport.aspect_ratio() < 0.6);
    assert!(corners.into_iter().all(|corner| viewport.contains(driver.place(corner))));
}

#[test]
fn a_dimension_in_a_plan_is_square_to_the_cut_and_stays_with_the_plan() {
    let mut driver = plan();
    driver.press(NONE, Key::T);
    // Neither click is at a corner or a middle, and they are not level with each other.
    driver.click(NONE, driver.place([-2.0, 0.05, 1.2]) + vec2(2.0, 0.0));
    driver.click(NONE, driver.place([0.5, -0.05, 1.2]) + vec2(2.0, 0.0));
    let reading = driver.session().readings().get(driver.id("Distance")).unwrap();
    assert!((reading.length() - 2.5).abs() < 1e-9 && reading.points.iter().all(|point| point.z == 1.2));

    driver.press(NONE, Key::Q);
    let shown = |driver: &Driver| driver.session().readings().shown(driver.session().viewpoint.cut).count();
    assert_eq!(shown(&driver), 1);
    driver.press(NONE, Key::C);
    assert_eq!(shown(&driver), 0);
    driver.run("view Erdgeschoß");
    driver.menu(&["Export drawing button", "SVG", "Export…"]);
    driver.enter_path("plan.svg");
    let svg = driver.read("plan.svg");
    assert!(svg.contains(">2.5 m<") && svg.contains(">Erdgeschoß<"), "{svg}");
}

#[test]
fn the_legend_selects_and_hides_and_the_colours_stay() {
    let mut driver = plan();
    driver.menu(&["View", "Colour by…", "Choose class"]);
    let wall_colour = |driver: &Driver| driver.session().colouring().unwrap().colours.of(driver.id(WALL));
    let before = wall_colour(&driver);
    driver.tap("Select IfcFurniture");
    assert_eq!(driver.selected(), "Stool Turned stool");
    driver.tap("Hide IfcFurniture");
    assert!(!driver.placement("Stool").visible);
    assert!(before.is_some() && wall_colour(&driver) == before);
    driver.tap("End the colouring");
    assert!(driver.session().colouring().is_none());
}

#[test]
fn rooms_come_and_go_with_a_colouring_that_is_only_of_them() {
    let mut driver = plan();
    let shows_room = |driver: &Driver| driver.placement("Room").visible;
    driver.run_all(&["select class:IfcSpace", "property Use Store", "colour by Use"]);
    assert!(shows_room(&driver));
    driver.menu(&["Hide Store", "Show Store", "End the colouring"]);
    assert!(!shows_room(&driver));
}

#[test]
fn a_list_is_totalled_by_a_chosen_column() {
    let mut driver = plan();
    driver.run("select none");
    driver.press(NONE, Key::F6);
    driver.menu(&["Totals", "Choose class"]);
    driver.press(NONE, Key::Escape);
    assert!(["Row IfcFurniture", "Row IfcWallStandardCase", "Row Total"].iter().all(|row| driver.shows(row)));
}

#[test]
fn a_walk_climbs_the_stairs_and_ends_at_a_wall_or_a_drop() {
    let blocks = [
        ("Floor", [0.0, -0.1, 0.0], [8.0, 0.2, 12.0]),
        ("Step", [0.0, 0.1, -2.0], [4.0, 0.2, 4.0]),
        ("Landing", [0.0, 0.3, -2.15], [4.0, 0.2, 3.7]),
        ("Pit", [0.0, -3.0, 9.0], [8.0, 0.2, 6.0]),
        ("Wall", [0.0, 1.5, -3.1], [8.0, 3.0, 0.2]),
    ];
    let mut driver = Driver::showing(&obj(&blocks), 1.0);
    driver.look(DVec3::new(0.0, 9.0, 9.0), DVec3::ZERO);
    driver.press(SHIFT, Key::W);
    driver.click(NONE, driver.place([0.0, 0.0, 2.0]));
    driver.rest();
    assert!(driver.camera().eye.abs_diff_eq(DVec3::new(0.0, 1.65, 2.0), 0.05), "{}", driver.camera().eye);

    driver.key(Key::W, true);
    (0..400).for_each(|_| driver.step());
    driver.key(Key::W, false).settle();
    let eye = driver.camera().eye;
    assert!((eye.y - 2.05).abs() < 1e-6 && (-2.9..-2.7).contains(&eye.z), "{eye}");

    driver.key(Key::S, true);
    (0..800).for_each(|_| driver.step());
    driver.key(Key::S, false).settle();
    let eye = driver.camera().eye;
    assert!((eye.y - 1.65).abs() < 1e-6 && (5.9..6.1).contains(&eye.z), "it stops above the pit: {eye}");

    let middle = driver.place(driver.camera().target);
    driver.drag(Primary, NONE, &[middle, middle + vec2(20.0, 0.0), middle + vec2(90.0, 0.0)]);
    assert!(driver.camera().eye == eye && driver.camera().axes()[2].x.abs() > 0.05);
}
