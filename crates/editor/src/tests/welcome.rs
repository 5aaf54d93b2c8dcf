//! What a newcomer meets: the jobs and their samples, the overlays, and a layout in which nothing overlaps.

use egui::accesskit::Role;
use egui::{Key, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::*;
use crate::action::Verb;
use crate::job::Job;
use crate::panels::PANELS;

fn trying(job: Job) -> Driver {
    let mut driver = Driver::empty();
    driver.tap(&format!("Try {}", job.name()));
    driver.settle();
    // These panels are filled by threads of their own.
    match job {
        Job::Level => driver.until(|driver| driver.shows("Piece wall") && !driver.shows("Undrawn")),
        Job::Printing => driver.until(|driver| driver.shows("Faults in 1")),
        _ => {}
    }
    driver
}

#[test]
fn each_job_opens_a_sound_sample_with_its_commands() {
    for job in Job::ALL {
        let driver = trying(job);
        let session = driver.session();
        assert!(session.scene().totals().objects > 0 && session.document().problems().is_empty(), "{job:?}");
        for &(verb, _) in job.verbs() {
            assert!(driver.shows(crate::action::entry(verb).label.trim_end_matches('…')), "{verb:?}");
        }
    }
}

#[test]
fn the_samples_can_be_taken_through_their_jobs() {
    let mut driver = trying(Job::Printing);
    driver.menu(&["Drop specks button", "Make solid button"]);
    driver.until(|driver| driver.shows("1 watertight"));

    let mut driver = trying(Job::Building);
    driver.tap("A plan for each storey button");
    assert_eq!(pluck_core::views::all(driver.scene()).len(), 2);
    driver.menu(&["Job button", "No job"]);
    assert!(!driver.shows("A plan for each storey"));

    assert!(trying(Job::Comparing).shows("2 added, 4 reshaped, 2 moved"));
}

#[test]
fn the_overlays_menu_stays_open_and_a_legend_explains_it() {
    let mut driver = Driver::row();
    driver.menu(&["Overlays", "Octree", "Pick ray"]);
    assert!(
        driver.shows("Octree: the cells") && driver.shows("Pick ray: the way") && driver.shows("All OBBs")
    );
}

#[test]
fn a_double_click_frames_what_is_in_front() {
    let mut driver = Driver::row();
    let (at, before) = (driver.on("Middle"), driver.camera());
    driver.double_click(at);
    driver.rest();
    assert_eq!(driver.selected(), "Middle");
    assert!(driver.camera().focus_distance() < before.focus_distance() / 2.0);
}

/// The buttons and fields, with their names and places.
fn controls(driver: &Driver) -> Vec<(String, Rect)> {
    let is_a_control = |role: Role| {
        matches!(
            role,
            Role::Button | Role::CheckBox | Role::TextInput | Role::Slider | Role::SpinButton | Role::Tab
        )
    };
    let nodes = driver.harness.query_all_by(|node| is_a_control(node.role()));
    nodes.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect())).collect()
}

#[test]
fn no_panel_draws_its_controls_over_each_other_or_off_the_side() {
    for size in [vec2(1000.0, 700.0), vec2(1366.0, 768.0), vec2(1920.0, 1080.0)] {
        let mut driver = trying(Job::Comparing);
        driver.harness.set_size(size);
        driver.press(NONE, Key::C);
        for panel in PANELS {
            if !driver.editor().settings.shows(panel.name) {
                driver.harness.state_mut().editor.perform(vec![Verb::Panel(panel.name).into()]);
            }
            driver.settle();
            let controls: Vec<_> =
                controls(&driver).into_iter().filter(|(name, _)| !name.is_empty()).collect();
            for (index, (name, rect)) in controls.iter().enumerate() {
                assert!(rect.left() >= 0.0 && rect.right() <= size.x, "{name} with {} at {size}", panel.name);
                let covered = controls[..index]
                    .iter()
                    .find(|(_, other)| other.shrink(2.0).intersects(rect.shrink(2.0)));
                assert!(covered.is_none(), "{name} {rect} is over {covered:?} with {} at {size}", panel.name);
            }
            // What is scrolled out of view in one panel would seem to lie under the next.
            driver.harness.state_mut().editor.perform(vec![Verb::Panel(panel.name).into()]);
        }
    }
}

#[test]
fn each_dialog_stays_inside_a_small_window() {
    let dialogs = [Verb::Export, Verb::ExportSection, Verb::SavePicture, Verb::ColourBy, Verb::Shortcuts];
    let mut driver = trying(Job::Building);
    driver.press(NONE, Key::C);
    for size in [vec2(900.0, 560.0), vec2(1366.0, 768.0)] {
        driver.harness.set_size(size);
        for verb in dialogs {
            driver.harness.state_mut().editor.perform(vec![verb.into()]);
            driver.settle();
            let area = driver.harness.ctx.memory(|memory| memory.area_rect(memory.top_modal_layer()?.id));
            let area = area.unwrap_or_else(|| panic!("{verb:?} shows no dialog"));
            let window = Rect::from_min_size(egui::Pos2::ZERO, size);
            assert!(window.contains_rect(area) && area.height() > 200.0, "{verb:?} is at {area} in {size}");
            driver.press(NONE, Key::Escape);
        }
    }
}

#[test]
fn long_names_keep_their_ends_in_the_hierarchy_and_in_tables() {
    let object = |number: u32| {
        format!(
            "o {}{number}\nv {number} 0 0\nv {number} 1 0\nv {number} 0 1\nf -3 -2 -1\n",
            "Cabinet:".repeat(20)
        )
    };
    let mut driver = Driver::showing(&(object(700_001) + &object(700_002)), 1.0);
    assert!(driver.has_painted("…700001") && driver.has_painted("…700002"));
    driver.press(NONE, Key::F4);
    driver.until(|driver| driver.shows("Faults in 2"));
    driver.press(CTRL, Key::F);
    driver.enter("nothing");
    assert!(driver.has_painted("…700001") && driver.has_painted("…700002"));
}

/// After a change that is meant, run this with `UPDATE_SNAPSHOTS=1`.
#[test]
fn the_main_screens_have_the_controls_that_they_had() {
    let mut screens = String::new();
    for job in [None].into_iter().chain(Job::ALL.map(Some)) {
        let mut driver = job.map_or_else(Driver::empty, trying);
        driver.harness.set_size(vec2(1366.0, 768.0));
        driver.settle();
        screens += &format!("# {}\n", job.map_or("Welcome", Job::name));
        // To the nearest ten points, in rows from the top.
        let mut placed: Vec<_> = controls(&driver)
            .into_iter()
            .map(|(name, rect)| ([rect.center().y, rect.left()].map(|at| (at / 10.0).round() as i32), name))
            .collect();
        placed.retain(|(_, name)| !name.starts_with("Look from"));
        placed.sort();
        for row in placed.chunk_by(|one, next| one.0[0] == next.0[0]) {
            let names: Vec<_> = row.iter().map(|(_, name)| name.trim_end_matches(" button")).collect();
            screens += &format!("{:3}: {}\n", row[0].0[0] * 10, names.join(" | "));
        }
    }
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/screens.txt");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &screens).unwrap();
    }
    assert_eq!(screens, std::fs::read_to_string(path).unwrap());
}
