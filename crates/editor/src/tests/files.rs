use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc;

use egui::Key;
use egui_kittest::kittest::Queryable;
use pluck_core::workspace::FileRequest;

use super::blocks::*;
use super::driver::*;
use crate::dialogs::{DialogAnswer, DialogRequest};
use crate::tests::blocks::outline_on_disk;

fn delete(driver: &mut Driver, name: &str) {
    driver.click_row(NONE, name);
    driver.press(NONE, Key::Delete);
}

fn autosaves(driver: &Driver) -> usize {
    let folders = std::fs::read_dir(driver.path("data/recovery")).into_iter().flatten().flatten();
    folders.filter(|folder| folder.path().join("scene.pluck").exists()).count()
}

#[test]
fn files_open_by_the_path_field_and_by_a_drop_and_a_failure_leaves_the_scene() {
    let mut driver = Driver::empty();
    driver.write("a.obj", obj(&ROW[..1]));
    driver.tap("Open a file…");
    assert!(driver.shows("No file dialog can be shown"));
    driver.enter_path("a.obj");
    assert_eq!(driver.outline(), "a.obj, .Left");

    driver.write("page.obj", "<!DOCTYPE html><html></html>");
    driver.press(CTRL, Key::O);
    driver.enter_path("page.obj");
    assert!(driver.shows("could not be opened") && driver.shows("web page"));
    driver.tap("Close");
    driver.drop_file(driver.write("b.obj", obj(&ROW[3..4])));
    assert_eq!(driver.outline(), "a.obj, .Left, b.obj, .Right");
}

#[test]
fn cancelling_a_load_keeps_the_open_scene() {
    let mut driver = Driver::row();
    let (outline, other) = (driver.outline(), driver.write("other.obj", obj(&ROW[..1])));
    driver.workspace().jobs.set_by_hand(true);
    driver.workspace().request(FileRequest::Open(vec![other]));
    driver.until(|driver| driver.shows("Opening other.obj"));
    driver.harness.run_steps(3);
    driver.harness.get_by_label("Cancel").click();
    driver.until(|driver| !driver.editor().has_dialog());
    driver.workspace().jobs.set_by_hand(false);
    driver.settle();
    assert!(driver.outline() == outline && !driver.editor().has_dialog());
}

#[test]
fn unsaved_work_is_asked_about_before_it_is_lost() {
    let mut driver = Driver::row();
    delete(&mut driver, "Wall");
    let outline = driver.outline();
    driver.menu(&["File", "New", "Cancel"]);
    driver.menu(&["File", "Quit", "Save", "Cancel"]);
    assert!(driver.outline() == outline && !driver.has_closed && !driver.editor().has_dialog());
    driver.menu(&["File", "New", "Save"]);
    driver.enter_path("kept.pluck");
    driver.until(|driver| driver.outline().is_empty());
    driver.settle();
    driver.tap("kept.pluck");
    assert_eq!(driver.outline(), outline);

    delete(&mut driver, "Left");
    driver.request_close();
    driver.tap("Don't save");
    assert!(driver.has_closed);
}

#[test]
fn a_failed_save_says_so_and_keeps_the_work_marked() {
    let mut driver = Driver::row();
    std::fs::create_dir(driver.path("gone")).unwrap();
    driver.press(CTRL, Key::S);
    driver.enter_path("gone/a.pluck");
    std::fs::remove_dir_all(driver.path("gone")).unwrap();
    delete(&mut driver, "Wall");
    driver.menu(&["File", "Quit", "Save"]);
    assert!(
        driver.shows("could not be written") && driver.session().has_unsaved_work() && !driver.has_closed
    );
}

#[test]
fn unsaved_work_comes_back_after_a_crash_but_not_from_a_window_that_is_open() {
    let mut first = Driver::row();
    delete(&mut first, "Wall");
    let outline = first.outline();
    first.until(|driver| autosaves(driver) == 1);
    let mut second = Driver::launch(first.folder.clone(), 1.0, vec![first.path("scene.obj")]);
    assert!(!second.shows("Recover unsaved work?"));
    delete(&mut second, "Left");
    second.until(|driver| autosaves(driver) == 2);

    drop(first);
    let mut third = Driver::launch(second.folder.clone(), 1.0, Vec::new());
    third.tap("Recover");
    assert_eq!(
        (third.outline(), third.editor().title().as_str(), autosaves(&third)),
        (outline, "scene.obj* - Pluck", 2)
    );
    third.press(CTRL, Key::S);
    third.enter_path("recovered.pluck");
    assert_eq!(autosaves(&third), 1, "the second window's is still there");
}

#[test]
fn a_changed_source_is_reloaded_as_one_step_that_keeps_edits() {
    let mut driver = Driver::row();
    delete(&mut driver, "Wall");
    driver.click_row(NONE, "Left");
    driver.press(NONE, Key::F2);
    driver.enter("Mine");
    let before = driver.outline();
    driver.write("scene.obj", obj(&[&[("New", [0.0, 3.0, 0.0], [0.7; 3])], &ROW[..3], &ROW[4..]].concat()));
    driver.until(|driver| driver.shows("scene.obj has changed on disk"));
    driver.settle();
    driver.tap("Reload");
    assert!(driver.shows("1 added, 1 removed"));
    driver.tap("New: added");
    assert_eq!(driver.selected(), "New");
    driver.tap("Close the findings");
    let after = driver.outline();
    assert!(
        after.contains(".New")
            && after.contains(".Mine")
            && !after.contains("Right")
            && !after.contains("Wall"),
        "{after}"
    );
    driver.menu(&["Edit", "Undo reload"]);
    assert_eq!(driver.outline(), before);
    driver.press(CTRL, Key::Y);
    assert_eq!(driver.outline(), after);
}

#[test]
fn a_project_that_changed_on_disk_is_overwritten_or_copied_only_when_asked() {
    let mut driver = Driver::row();
    driver.press(CTRL, Key::S);
    driver.enter_path("a.pluck");
    delete(&mut driver, "Wall");
    let theirs = driver.write("a.pluck", "theirs");
    driver.menu(&["File", "Save", "Cancel", "File", "Save", "Save a copy…"]);
    driver.press(NONE, Key::Enter);
    assert!(driver.editor().title() == "a-copy.pluck - Pluck" && std::fs::read(theirs).unwrap() == b"theirs");
    driver.write("a-copy.pluck", "theirs");
    driver.menu(&["File", "Save", "Overwrite"]);
    assert_eq!(outline_on_disk(&driver.path("a-copy.pluck")), driver.outline());
}

#[test]
fn a_system_dialog_that_got_lost_is_still_answered() {
    let dialogs = Rc::new(RefCell::new(Vec::new()));
    let opened = dialogs.clone();
    let system = Box::new(move |request: DialogRequest| {
        let (sender, receiver) = mpsc::channel();
        opened.borrow_mut().push((request.name, sender));
        receiver
    });
    let first = Driver::row();
    let mut driver =
        Driver::launch_with(first.folder.clone(), 1.0, vec![first.path("scene.obj")], Some(system));
    let choose = |driver: &mut Driver, name| {
        dialogs.borrow_mut().pop().unwrap().1.send(DialogAnswer::Paths(vec![driver.path(name)])).unwrap();
        driver.settle();
        driver.settle();
    };
    driver.menu(&["File", "Save", "Cancel", "File", "Save", "Cancel"]);
    assert!(dialogs.borrow().len() == 1 && dialogs.borrow()[0].0 == "scene.pluck");
    delete(&mut driver, "Wall");
    choose(&mut driver, "late");
    assert_eq!(outline_on_disk(&driver.path("late.pluck")), driver.outline());

    driver.menu(&["File", "Save as…"]);
    choose(&mut driver, "late");
    assert!(driver.shows("late.pluck exists, and will be replaced"), "the dialog did not know the ending");
    driver.menu(&["Cancel", "File", "Save as…", "Cancel", "File", "New"]);
    choose(&mut driver, "late.pluck");
    assert!(driver.shows("nothing was done") && outline_on_disk(&driver.path("late.pluck")).contains("Left"));
}

#[test]
fn a_problem_leads_to_its_object_and_a_folder_supplies_the_texture() {
    let mut driver = Driver::empty();
    driver.write("a.mtl", "newmtl oak\nmap_Kd oak.png\n");
    driver.drop_file(
        driver.write("a.obj", format!("mtllib a.mtl\n{}usemtl oak\n{}", obj(&ROW[..1]), obj(&ROW[3..4]))),
    );
    driver.tap("1 problem");
    let row = driver.harness.get_by_label_contains("a.mtl:2").rect();
    assert!(row.right() <= driver.editor().viewport.screen().rect.right(), "a long message wraps");
    driver.click(NONE, row.center());
    assert!(driver.selected() == "Right" && driver.camera().target.x == 3.0);

    std::fs::create_dir(driver.path("elsewhere")).unwrap();
    image::RgbImage::new(2, 2).save(driver.path("elsewhere/OAK.png")).unwrap();
    driver.tap("Locate folder…");
    driver.enter_path("elsewhere");
    assert!(driver.session().document().problems().is_empty());
    assert!(driver.session().selected().materials[0].color_map().unwrap().decoded().is_some());
}

#[test]
fn a_lost_device_closes_the_window_with_the_work_kept() {
    let mut driver = Driver::row();
    delete(&mut driver, "Wall");
    let (gpu, outline, folder) =
        (driver.editor().viewport.gpu().clone(), driver.outline(), driver.folder.clone());
    gpu.device().destroy();
    assert!(gpu.finish().is_err());
    driver.until(|driver| driver.has_closed);
    drop(driver);
    let mut restarted = Driver::launch(folder, 1.0, Vec::new());
    restarted.tap("Recover");
    assert_eq!(restarted.outline(), outline);
}
