//! Events between the halves of each job.

use std::fs;
use std::time::Duration;

use super::{Bench, outline_of, outline_on_disk};
use crate::blocks::{ROW, obj};
use crate::document::Combine;
use crate::format::{self, IncrementalProject, Progress};
use crate::workspace::{Answer, ExportOptions, FileRequest, FileState, Lane, Purpose, autosave, watch};

/// The two moments at which something can happen to a job.
const MOMENTS: [&str; 2] = ["before its work", "before its finish"];

impl Bench {
    /// Brings the lane's first job to `moment`.
    fn reach(&mut self, lane: Lane, moment: &str) {
        assert!(self.workspace.jobs.is_busy(lane));
        if moment == MOMENTS[1] {
            self.workspace.jobs.run_by_hand(lane);
        }
    }

    fn wait(&mut self, time: Duration) {
        self.settle();
        self.now += time;
        self.settle();
    }

    fn asks_to_overwrite(&self) -> bool {
        matches!(self.workspace.state(), FileState::AskingToOverwrite { .. })
    }

    /// Another window deletes Right from scene.pluck. Returns the outline that it has saved.
    fn change_elsewhere(&self) -> String {
        let mut other = self.another(&["scene.pluck"]);
        other.run("select right; delete");
        other.request(FileRequest::Save);
        other.outline()
    }

    fn autosaves(&self) -> Vec<std::path::PathBuf> {
        let folders = fs::read_dir(self.path("data/recovery")).into_iter().flatten();
        folders.map(|folder| folder.unwrap().path()).collect()
    }

    fn autosaved_outline(&self) -> String {
        outline_of(&IncrementalProject::read(&self.autosaves()[0], &Progress::default()).unwrap())
    }
}

#[test]
fn a_save_asks_before_it_replaces_what_another_window_saved() {
    let mut bench = Bench::project();
    bench.run("select wall; delete");
    bench.workspace.request(FileRequest::Save);
    let theirs = bench.change_elsewhere();
    bench.settle();
    assert!(bench.asks_to_overwrite());
    bench.answer(Answer::Cancel);
    assert!(
        outline_on_disk(&bench.path("scene.pluck")) == theirs && bench.workspace.session.has_unsaved_work()
    );

    bench.save_as("scene.pluck");
    assert!(bench.asks_to_overwrite(), "Save as onto the same file asks too");
    bench.answer(Answer::Yes);
    assert_eq!(outline_on_disk(&bench.path("scene.pluck")), bench.outline());
    bench.run("select left; delete");
    bench.request(FileRequest::Save);
    assert!(!bench.workspace.session.has_unsaved_work(), "its own save is no conflict");
}

#[test]
fn quitting_goes_on_after_a_copy_is_saved_beside_the_changed_project() {
    let mut bench = Bench::project();
    bench.run("select wall; delete");
    let theirs = bench.change_elsewhere();
    bench.request(FileRequest::Quit);
    bench.answer(Answer::Yes);
    bench.answer(Answer::No);
    bench.answer(Answer::Paths(vec![bench.path("copy.pluck")]));
    assert!(matches!(bench.workspace.state(), FileState::Closed));
    assert_eq!(
        ["scene.pluck", "copy.pluck"].map(|name| outline_on_disk(&bench.path(name))),
        [theirs, bench.outline()]
    );
}

#[test]
fn a_change_after_the_save_or_the_opening_has_touched_the_disk_is_noticed() {
    for request in [FileRequest::Save, FileRequest::Open(Vec::new())] {
        let mut bench = Bench::project();
        let (lane, request) = match request {
            FileRequest::Save => (Lane::Write, request),
            _ => (Lane::Foreground, FileRequest::Open(vec![bench.path("scene.pluck")])),
        };
        bench.workspace.request(request);
        bench.reach(lane, MOMENTS[1]);
        bench.change_elsewhere();
        bench.settle();
        bench.request(FileRequest::Save);
        assert!(bench.asks_to_overwrite());
    }
}

#[test]
fn recovered_work_is_saved_over_its_project_only_if_that_is_unchanged() {
    for (changes, has_stamp) in [(false, true), (true, true), (false, false)] {
        let mut crashed = Bench::project();
        crashed.run("select wall; delete");
        let (folder, outline) = (crashed.folder.clone(), crashed.outline());
        crashed.wait(autosave::DELAY);
        if changes {
            crashed.change_elsewhere();
        }
        if !has_stamp {
            // As the first release left its autosaves.
            fs::remove_file(crashed.autosaves()[0].join("stamp.json")).unwrap();
        }
        drop(crashed);
        let mut bench = Bench::open(folder, &[]);
        bench.answer(Answer::Yes);
        assert_eq!((bench.outline(), bench.workspace.session.name().as_str()), (outline, "scene.pluck"));
        bench.request(FileRequest::Save);
        assert_eq!(bench.asks_to_overwrite(), changes || !has_stamp);
    }
}

#[test]
fn an_edit_during_a_save_or_an_export_is_not_in_the_file_and_stays_unsaved() {
    for moment in MOMENTS {
        for (purpose, name) in
            [(Purpose::Save, "a.pluck"), (Purpose::Export(ExportOptions::default()), "a.obj")]
        {
            let mut bench = Bench::row();
            bench.workspace.request(FileRequest::Use(purpose, vec![bench.path(name)]));
            bench.reach(Lane::Write, moment);
            bench.start("select wall; delete");
            bench.request(FileRequest::Quit);
            assert!(matches!(bench.workspace.state(), FileState::AskingToSave(_)), "{name} {moment}");
            assert!(outline_on_disk(&bench.path(name)).contains("Wall"));
        }
    }
}

#[test]
fn a_second_save_waits_for_the_first_and_goes_to_its_file() {
    for moment in MOMENTS {
        let mut bench = Bench::project();
        bench.workspace.request(FileRequest::Use(Purpose::Save, vec![bench.path("new.pluck")]));
        bench.reach(Lane::Write, moment);
        bench.start("select wall; delete");
        bench.request(FileRequest::Save);
        assert!(
            !bench.workspace.session.has_unsaved_work()
                && outline_on_disk(&bench.path("scene.pluck")).contains("Wall")
        );
        assert_eq!(outline_on_disk(&bench.path("new.pluck")), bench.outline());
    }
}

#[test]
fn an_edit_while_another_file_is_opening_is_asked_about() {
    for moment in MOMENTS {
        let mut bench = Bench::project();
        bench.write("b.obj", obj(&ROW[..1]));
        bench.workspace.request(FileRequest::Open(vec![bench.path("b.obj")]));
        bench.reach(Lane::Foreground, moment);
        bench.start("select wall; delete");
        let edited = bench.outline();
        bench.settle();
        assert_eq!(bench.outline(), edited);
        bench.answer(Answer::Yes);
        assert_eq!(
            [bench.outline(), outline_on_disk(&bench.path("scene.pluck"))],
            ["b.obj, .Left".into(), edited]
        );
    }
}

#[test]
fn an_edit_during_a_reload_or_an_import_is_kept() {
    for moment in MOMENTS {
        let mut bench = Bench::row();
        bench.write("scene.obj", obj(&[ROW[0], ROW[4]]));
        bench.start("reload");
        bench.reach(Lane::Foreground, MOMENTS[1]);
        bench.workspace.poll(bench.now);
        bench.reach(Lane::Foreground, moment);
        bench.start("select left; rename Mine");
        bench.settle();
        assert_eq!(bench.outline(), "scene.obj, .Mine, .Wall");

        bench.start(&format!("import {}", bench.quoted("scene.obj")));
        bench.reach(Lane::Foreground, moment);
        bench.start("select wall; delete");
        bench.settle();
        assert_eq!(bench.outline(), "scene.obj, .Mine, scene.obj, .Left, .Wall");
    }
}

#[test]
fn slow_edits_are_jobs_that_follow_no_later_selection_and_overwrite_no_later_edit() {
    for moment in MOMENTS {
        for step in ["join", "drop", "flip"] {
            let mut bench = Bench::row();
            bench.run("add plane at 0,-5,0 size 50; select oak");
            let before = bench.scene().to_model().nodes;
            bench.start(step);
            bench.reach(Lane::Foreground, moment);
            assert!(bench.scene().to_model().nodes == before, "{step} has run on this thread");
            bench.workspace.select(vec![bench.id("Wall")], Combine::Replace);
            bench.settle();
            assert!(bench.workspace.session.history().script().ends_with(&format!("select oak\n{step}\n")));
            assert_eq!(bench.bounds("Wall").center().y, 0.0);

            bench.workspace.undo();
            bench.run("select oak");
            bench.start(step);
            bench.reach(Lane::Foreground, moment);
            bench.start("move 0,1,0");
            let moved = bench.scene().to_model().nodes;
            bench.settle();
            assert!(
                bench.complaints().contains("in the meantime") && bench.scene().to_model().nodes == moved
            );
        }
    }
}

#[test]
fn a_result_waits_for_the_end_of_a_drag() {
    let mut bench = Bench::row();
    bench.start(&format!("select left; import {}", bench.quoted("scene.obj")));
    bench.workspace.preview("move 0,1,0".parse().unwrap());
    bench.wait(autosave::DELAY);
    assert!(bench.scene().totals().objects == 5 && bench.autosaves().is_empty());
    bench.workspace.abort();
    bench.settle();
    assert_eq!((bench.scene().totals().objects, bench.bounds("Left").center().y), (10, 0.0));
}

#[test]
fn a_source_that_changes_while_it_is_read_counts_as_changed() {
    let bench = Bench::row();
    let path = bench.path("scene.obj");
    let mut model = format::read(&path, &Progress::default()).unwrap();
    fs::write(&path, obj(&ROW[..1])).unwrap();
    model.remember_source();
    assert!(model.nodes[0].origin.as_ref().unwrap().source().change().is_some());
}

#[test]
fn sources_are_examined_by_a_job_and_an_export_over_one_is_no_change() {
    let mut bench = Bench::row();
    bench.run("select wall; delete");
    bench.request(FileRequest::Use(Purpose::Export(ExportOptions::default()), vec![bench.path("scene.obj")]));
    let check = |bench: &mut Bench| {
        // The watcher's own events may put the check off.
        while !bench.workspace.jobs.is_busy(Lane::Watch) {
            bench.workspace.suspect_sources();
            bench.workspace.poll(bench.now);
            bench.now += watch::QUIET;
            bench.workspace.poll(bench.now);
        }
        assert!(bench.workspace.changed_files().is_empty());
        bench.settle();
        !bench.workspace.changed_files().is_empty()
    };
    assert!(!check(&mut bench));
    bench.write("scene.obj", obj(&ROW[..1]));
    assert!(check(&mut bench));
    bench.request(FileRequest::IgnoreChange);
    assert!(!check(&mut bench));
}

#[test]
fn an_edit_during_an_autosave_gets_the_next_one_and_a_save_clears_them() {
    for moment in MOMENTS {
        let mut bench = Bench::project();
        bench.run("select wall; delete");
        bench.workspace.poll(bench.now + autosave::DELAY);
        bench.reach(Lane::Autosave, moment);
        bench.start("select left; delete");
        bench.wait(autosave::DELAY);
        assert!(
            bench.autosaved_outline() == bench.outline()
                && bench.autosaves()[0].join("changes-1.pluck").exists()
        );

        bench.run("select right; delete");
        bench.workspace.poll(bench.now + autosave::DELAY);
        bench.reach(Lane::Autosave, moment);
        bench.request(FileRequest::Save);
        assert!(bench.autosaves().is_empty());
    }
}

#[test]
fn shutting_down_keeps_the_last_edit_but_not_a_drag_or_work_that_was_given_up() {
    for moment in MOMENTS {
        let mut bench = Bench::row();
        bench.run("select wall; delete");
        bench.workspace.poll(bench.now + autosave::DELAY);
        bench.reach(Lane::Autosave, moment);
        bench.start("select left; rename Last");
        let outline = bench.outline();
        bench.workspace.preview("delete".parse().unwrap());
        bench.workspace.jobs.set_by_hand(false);
        bench.workspace.shut_down();
        assert_eq!(bench.autosaved_outline(), outline);

        bench.workspace.request(FileRequest::Quit);
        bench.workspace.answer(Answer::No);
        bench.workspace.shut_down();
        assert!(bench.autosaves().is_empty());
    }
}

#[test]
fn a_failing_autosave_is_reported_once_and_tried_again() {
    let mut bench = Bench::row();
    bench.write("data", "in the way");
    bench.run("select wall; delete");
    let minute = Duration::from_secs(60);
    bench.wait(minute);
    assert!(bench.complaints().contains("keep trying"));
    bench.wait(minute);
    fs::remove_file(bench.path("data")).unwrap();
    bench.wait(minute);
    assert!(bench.complaints().is_empty() && bench.autosaved_outline() == bench.outline());
}
