//! Comparing, remarking and sending in the window.

use egui::Key;

use super::blocks::{ROW, obj};
use super::driver::*;

#[test]
fn a_comparison_is_listed_and_a_row_goes_to_its_change_and_takes_a_comment() {
    let mut driver = Driver::row();
    let gone = ("Gone", [0.0, 3.0, 0.0], [0.7; 3]);
    driver.write("old.obj", obj(&[&[("Left", [-3.5, 0.0, 0.0], [1.0; 3]), gone], &ROW[1..]].concat()));
    driver.menu(&["File", "Compare with…"]);
    driver.enter_path("old.obj");
    assert!(driver.shows("1 removed, 1 moved") && driver.session().other_version().is_some());
    driver.tap("Left: moved 0.5");
    assert_eq!(driver.selected(), "Left");
    driver.set("Comment", "Why?");
    assert_eq!(driver.session().focused_finding().unwrap().1.comments[0].text, "Why?");

    driver.tap("Comment");
    driver.send(egui::Event::Text("Half a ".into())).settle();
    driver.menu(&["Gone: removed", "Comment"]);
    driver.send(egui::Event::Text("Gone?".into())).press(NONE, Key::Enter);
    assert_eq!(driver.session().focused_finding().unwrap().1.comments[0].text, "Gone?");
}

#[test]
fn a_remark_is_sent_as_bcf_and_comes_back_with_its_object() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Right");
    driver.press(SHIFT, Key::F8);
    driver.set("Title of a remark", "Too small");
    driver.menu(&["Send 1 finding…", "As BCF issues…"]);
    driver.enter_path("sent.bcf");

    let mut other = Driver::row();
    other.drop_file(driver.path("sent.bcf"));
    other.settle();
    if !other.shows("Too small") {
        other.press(SHIFT, Key::F8);
    }
    other.tap("Too small");
    assert_eq!(other.selected(), "Right");
}
