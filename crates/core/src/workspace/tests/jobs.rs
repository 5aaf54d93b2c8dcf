//! What jobs do for the window's thread: large edits, and queries that compare shapes.

use std::sync::Arc;

use super::Bench;
use crate::document::Combine;
use crate::query::Query;
use crate::workspace::Lane;
use crate::workspace::ahead::MANY;

/// With `MANY` objects selected, in a workspace that has a window.
fn crowd() -> Bench {
    let mut bench = Bench::row();
    bench.workspace.host.prepare_to_draw = Some(Arc::new(|_| None));
    bench.run(&format!("select left; array {MANY} 0,0,2"));
    bench
}

fn objects(bench: &Bench) -> usize {
    bench.scene().totals().objects
}

#[test]
fn a_large_edit_and_its_undo_are_made_by_a_job_and_arrive_whole() {
    let mut bench = crowd();
    let (before, count, revision) = (bench.scene().to_model(), objects(&bench), bench.scene().revision());
    bench.start("duplicate");
    assert_eq!(objects(&bench), count);
    bench.settle();
    assert_eq!((objects(&bench), bench.workspace.session.selected().objects.len()), (count + MANY, MANY));
    // The renderer goes on from the old scene's journal.
    assert_eq!(bench.scene().changes_since(revision).map(<[_]>::len), Some(MANY));

    bench.run("delete");
    bench.workspace.undo();
    bench.workspace.undo();
    assert_eq!(objects(&bench), count);
    bench.settle();
    assert!(bench.scene().to_model() == before);
    bench.workspace.redo();
    bench.settle();
    assert!(
        objects(&bench) == count + MANY
            && bench.workspace.session.history().script().ends_with("duplicate\n")
    );
}

#[test]
fn a_large_edit_is_refused_if_the_scene_or_the_selection_has_changed_meanwhile() {
    let interruptions: [fn(&mut Bench); 2] =
        [|bench| bench.start("move 1,0,0"), |bench| bench.workspace.select(Vec::new(), Combine::Replace)];
    for interrupt in interruptions {
        let mut bench = crowd();
        let count = objects(&bench);
        bench.start("delete");
        interrupt(&mut bench);
        bench.settle();
        assert_eq!(
            (objects(&bench), &*bench.complaints()),
            (count, "The scene has changed in the meantime.")
        );
    }
}

#[test]
fn shapes_are_compared_by_a_job_and_not_during_a_drag() {
    let (mut bench, query) = (Bench::row(), "is:double".parse::<Query>().unwrap());
    let found = |bench: &Bench| bench.workspace.session.found(&query).map(|found| found.nodes.len());
    bench.run("select left; duplicate");
    bench.workspace.session.want_search(query.clone());
    assert_eq!(found(&bench), None);
    bench.settle();
    assert_eq!(found(&bench), Some(1));

    bench.workspace.preview("move 0,5,0".parse().unwrap());
    bench.workspace.session.want_search(query.clone());
    bench.settle();
    assert_eq!(found(&bench), None);
    bench.workspace.commit();
    bench.settle();
    assert_eq!(found(&bench), Some(0));
}

#[test]
fn a_rename_leaves_the_outline_as_it_is() {
    let mut bench = Bench::row();
    let (outline, names) = (bench.scene().outline_revision(), bench.scene().names_revision());
    bench.run("select left; rename Seat");
    assert!(bench.scene().outline_revision() == outline && bench.scene().names_revision() != names);
}

#[test]
fn only_a_step_that_is_instant_on_a_small_scene_counts_as_a_large_edit() {
    let mut bench = crowd();
    for (step, is_large_edit) in [("duplicate", true), ("repair", false)] {
        bench.start(step);
        assert_eq!(bench.workspace.jobs.first(Lane::Foreground).unwrap().is_large_edit, is_large_edit);
        bench.workspace.jobs.cancel(Lane::Foreground);
    }
}
