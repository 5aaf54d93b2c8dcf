//! Every step's example, held against undo and locks.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::Bench;
use crate::asset::MeshData;
use crate::scene::NodeId;
use crate::step::{Form, Step};

const OBJECTS: &str = "select left or right or wall";
const FACES: &str = "select wall; select-faces 0";
const MEASUREMENT: &str = "measure distance 0,0,0 on path:Wall to 1,0,0 on path:Wall; select path:Distance";
/// Between them, these give each step something to work on.
const STARTS: [&str; 7] = [
    OBJECTS,
    "select path:Stack",
    "select left; move 0,2,0; move-to 0,3,0",
    "select left or wall; join",
    FACES,
    MEASUREMENT,
    "select wall; hide; lock; select path:Measurements or left",
];

/// What a lock protects of each object.
fn protected(bench: &Bench) -> BTreeMap<NodeId, (DAffine3, MeshData)> {
    let mut objects = BTreeMap::new();
    bench.scene().for_objects(bench.scene().nodes(), |id, shape, placement| {
        objects.insert(id, (placement.world, shape.mesh.data().clone()));
    });
    objects
}

fn started(start: &str) -> Bench {
    let mut bench = Bench::row();
    bench.run("select behind; copy");
    bench.attempt(start);
    bench
}

#[test]
fn each_example_is_at_most_one_undo_step_and_undo_takes_it_back() {
    let mut edits = Vec::new();
    for form in Form::all() {
        for start in STARTS {
            let mut bench = started(start);
            let (before, done) = (bench.scene().to_model(), bench.workspace.session.history().done());
            bench.attempt(form.example);
            let after = bench.scene().to_model();
            if bench.workspace.session.history().done() == done {
                assert!(after == before, "{} changed the scene without an undo step", form.example);
                continue;
            }
            edits.push(form.name());
            bench.workspace.undo();
            assert!(bench.scene().to_model() == before, "{} after {start}", form.example);
            bench.workspace.redo();
            assert!(bench.scene().to_model() == after, "{} after {start}", form.example);
        }
    }
    edits.dedup();
    assert!(edits.len() >= 40, "only these made an edit: {edits:?}");
}

#[test]
fn no_example_moves_reshapes_or_removes_what_is_locked() {
    let menu_items = Form::all().flat_map(|form| form.menu).map(|item| item.step);
    for line in Form::all().map(|form| form.example).chain(menu_items).chain(["replace"]) {
        for start in STARTS {
            let mut bench = started(start);
            let roots = bench.scene().children(None).to_vec();
            bench.workspace.run_on(&roots, "lock".parse::<Step>().unwrap());
            let before = protected(&bench);
            bench.attempt(&line.replace("{up}", "").replace("{each}", ""));
            let after = protected(&bench);
            let is_kept = |(id, (world, mesh)): (&NodeId, &(DAffine3, MeshData))| {
                after.get(id).is_some_and(|now| now.0.abs_diff_eq(*world, 1e-9) && now.1 == *mesh)
            };
            assert!(before.iter().all(is_kept), "{line} after {start}");
        }
    }
}
