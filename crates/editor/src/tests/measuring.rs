use egui::PointerButton::Primary;
use egui::{Key, vec2};

use super::blocks::{ROW, obj};
use super::driver::*;

fn measuring() -> Driver {
    let mut driver = Driver::row();
    driver.press(NONE, Key::T);
    driver
}

#[test]
fn a_distance_snaps_stays_follows_its_object_and_is_copied() {
    let mut driver = measuring();
    driver.click_near(&[[-3.5, 0.5, 0.5]]);
    driver.hover(driver.place([3.5, -0.5, 0.5]) - vec2(3.0, 2.0));
    assert!(driver.has_painted("7.071\nX 7   Y 1   Z 0"));
    driver.click_near(&[[3.5, -0.5, 0.5]]);
    assert!(driver.selected().is_empty() && driver.has_row("Distance"));

    driver.press(NONE, Key::Q);
    driver.run_all(&["select right", "move 0,1,0"]);
    driver.click(NONE, driver.place([0.0, 0.5, 0.5]));
    assert_eq!(driver.selected(), "Distance");
    driver.tap("Copy");
    assert_eq!(driver.copied, "Distance\t7\tX 7\tY 0\tZ 0\n");

    let label = driver.place([0.0, 0.5, 0.5]);
    driver.drag(Primary, NONE, &[label, label - vec2(5.0, 20.0), label - vec2(15.0, 60.0)]);
    let offset = driver.session().readings().get(driver.id("Distance")).unwrap().offset;
    assert!(offset.x == 0.0 && offset.y > 0.5, "{offset}");
}

#[test]
fn an_area_ends_at_its_first_point_and_a_wrong_point_is_taken_back() {
    let mut driver = measuring();
    driver.run("select right");
    driver.tap("Area button");
    driver.click_near(&[[-3.5, 0.5, 0.5], [-2.5, 0.5, 0.5], [3.5, 0.5, 0.5]]);
    driver.press(NONE, Key::Backspace);
    driver.click_near(&[[-2.5, -0.5, 0.5], [-3.5, 0.5, 0.5]]);
    let reading = driver.session().readings().get(driver.id("Area")).unwrap();
    assert_eq!((reading.text(driver.session().lengths()), driver.selected()), ("0.5".into(), "Right".into()));
}

#[test]
fn a_gap_is_from_a_selected_group_as_a_whole() {
    let mut driver = measuring();
    driver.run_all(&["select left or wall", "group"]);
    driver.tap("Gap button");
    driver.click_on(NONE, "Left");
    driver.click_on(NONE, "Right");
    let reading = driver.session().readings().get(driver.id("Gap")).unwrap();
    assert!((reading.length() - f64::hypot(1.25, 2.45)).abs() < 1e-9);
}

#[test]
fn a_measurement_is_in_a_picture_unless_it_is_hidden() {
    let mut driver = Driver::row();
    let mut picture_after = |steps: &[&str]| {
        driver.run_all(steps);
        driver.press(SHIFT, Key::F12);
        driver.copied_picture.take().unwrap()
    };
    let plain = picture_after(&[]);
    let measured = picture_after(&["measure distance -3,2.5,0 to 3,2.5,0"]);
    let is_ink = |pixel: &&egui::Color32| pixel.b() > pixel.r().saturating_add(60);
    assert!(
        plain.pixels.iter().filter(is_ink).count() == 0
            && measured.pixels.iter().filter(is_ink).count() > 200
    );
    assert!(picture_after(&["select is:measurement", "hide"]) == plain);
}

#[test]
fn the_inspector_gives_area_and_volume_and_says_when_a_mesh_is_open() {
    let mut driver =
        Driver::showing(&(obj(&ROW[..1]) + "o Sheet\nv 0 0 0\nv 2 0 0\nv 0 2 0\nf -3 -2 -1\n"), 1.0);
    driver.run_all(&["unit m", "select left"]);
    assert!(driver.shows("6 m²") && driver.shows("1 m³") && !driver.shows("open"));
    driver.run("select sheet");
    assert!(driver.shows("2 m²") && driver.shows("The mesh is open, so it has no volume."));
    driver.run("select *");
    assert!(driver.shows("8 m²") && driver.shows("leaves out 1 open object"));
}

#[test]
fn escape_drops_the_points_and_then_leaves_the_tool() {
    let mut driver = measuring();
    driver.click_near(&[[-3.5, 0.5, 0.5]]);
    driver.press(NONE, Key::Escape);
    assert!(driver.shows("Click the first point"));
    driver.press(NONE, Key::Escape);
    driver.click_on(NONE, "Left");
    assert_eq!(driver.selected(), "Left");
}
