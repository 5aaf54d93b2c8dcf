//! What differs from system to system.

use egui::Key;

use super::driver::{CTRL, Driver, NONE};

#[test]
fn hints_name_a_macs_keys() {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::A);
    driver.press(NONE, Key::W);
    assert!(driver.shows("Ctrl: snap"));
    driver.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    driver.press(NONE, Key::F1);
    assert!(driver.shows("Cmd: snap") && driver.shows("Right or Option+drag") && !driver.shows("Ctrl"));
}

#[test]
fn a_file_from_finder_waits_for_a_dialog_and_asks_about_unsaved_work() {
    let mut driver = Driver::row();
    driver.run_all(&["select Middle", "delete"]);
    driver.press(NONE, Key::F1);
    let other = driver.write("other.obj", "o Other\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    driver.editor().opened_files.add([other]);
    driver.settle();
    driver.press(NONE, Key::Escape);
    assert!(!driver.has_row("Other"));
    driver.tap("Don't save");
    assert!(driver.has_row("Other"));
}

#[test]
fn the_welcome_invites_a_drop_only_where_one_can_arrive() {
    let mut driver = Driver::empty();
    assert!(driver.shows("Drop a file here"));
    driver.harness.state_mut().editor.lacks_drops = true;
    driver.settle();
    assert!(driver.shows("Open a scene") && !driver.shows("Drop a file here"));
}
