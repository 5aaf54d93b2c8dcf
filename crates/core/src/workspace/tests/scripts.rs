//! The history's script must make the same scene again.

use fastrand::Rng;

use super::{Bench, without_origins};
use crate::asset::ColorFactor;
use crate::document::{Combine, Document, Select};
use crate::model::Model;
use crate::query::describe;
use crate::step::{MaterialName, Step};
use crate::steps::{AssignMaterial, MaterialEdit, MaterialScope, Reparent, SelectBy, Visibility};

fn steps_of(bench: &Bench) -> Vec<String> {
    bench.workspace.session.history().script().lines().skip(1).map(str::to_owned).collect()
}

/// Edits that were undone have used up ids, and measurements hold those.
fn renumbered(bench: &Bench) -> Model {
    let mut document = Document::default();
    document.execute(document.plan_import(bench.scene().to_model())).unwrap();
    document.scene().to_model()
}

/// What a user might do next, by mouse or by typing.
fn act_at_random(bench: &mut Bench, rng: &mut Rng) {
    const TYPED: [&str; 54] = [
        "repair",
        "instance",
        "crop -2,-0.3,-9,9,9,1",
        "simplify 0.5",
        "select-same-shape",
        "select like:left",
        "select-faces 0,2-3",
        "select-faces 1",
        "spread-faces invert",
        "delete-faces",
        "separate-faces",
        "face-material oak",
        "mirror z each",
        "align y max",
        "distribute x gaps",
        "array 2 0,0,3",
        "replace",
        "pivot bottom",
        "rotate y 30 each",
        "resize x 2",
        "measure gap",
        "measure distance 0,0,0 on Wall to 1,1,1",
        "set-material metallic 0.7",
        "set-material roughness 0.2 everywhere of oak",
        "rename-material pine",
        "merge-materials",
        "select-users oak",
        "select oak",
        "select name:twin",
        "select size>1.2",
        "delete",
        "duplicate",
        "duplicate",
        "copy",
        "paste",
        "rename Twin",
        "rename a/b ##",
        "group",
        "group Twin",
        "ungroup",
        "rotate 1,2,3 33.3",
        "scale 1.1,0.9,1 local",
        "set position y 3",
        "drop",
        "convert in to cm",
        "add cylinder at 0,-4,0 size 3",
        "join",
        "split",
        "flip",
        "opacity 0.3",
        "new-material oak",
        "hide",
        "show all",
        "unlock all",
    ];
    let (nodes, materials) = (bench.scene().nodes(), bench.scene().materials_of(&bench.scene().nodes()));
    let some = |rng: &mut Rng| {
        let count = rng.usize(1..4);
        rng.choose_multiple(nodes.iter().copied(), count)
    };
    let workspace = &mut bench.workspace;
    match rng.u8(..18) {
        0..4 => {
            workspace.select(some(rng), [Combine::Replace, Combine::Add, Combine::Toggle][rng.usize(..3)])
        }
        4 => {
            let rules = [
                Select::All,
                Select::None,
                Select::Invert,
                Select::Parent,
                Select::Children,
                Select::SameMaterial,
            ];
            workspace.run(SelectBy(rules[rng.usize(..rules.len())]));
        }
        5 => workspace
            .run_on(&some(rng), ["hide", "show", "lock", "unlock"][rng.usize(..4)].parse::<Step>().unwrap()),
        6 => {
            let parent =
                some(rng).pop().map(|id| describe(workspace.session.scene(), &[id]).parse().unwrap());
            workspace.run_on(&some(rng), Reparent { parent, before: None });
        }
        7 => {
            let used = workspace.session.selected().materials.clone();
            let of = rng.choice(&used).map(|material| MaterialName::of(material, &used));
            let scope = MaterialScope { everywhere: rng.bool(), of };
            (0..2).for_each(|_| {
                workspace.preview(MaterialEdit::Colour(ColorFactor::Base, [rng.u8(..), 0, 0]).within(&scope))
            });
            if rng.bool() { workspace.commit() } else { workspace.abort() }
        }
        8 => rng
            .choice(&materials)
            .into_iter()
            .for_each(|one| workspace.run(AssignMaterial::Existing(MaterialName::of(one, &materials)))),
        9 => workspace.go_to((workspace.session.history().done() + 1).saturating_sub(rng.usize(..4))),
        10 if rng.u8(..3) == 0 => workspace.isolate(!workspace.session.scene().is_isolating()),
        _ => workspace.run(TYPED[rng.usize(..TYPED.len())].parse::<Step>().unwrap()),
    }
    bench.settle();
}

#[test]
fn the_script_of_any_history_gives_the_same_scene() {
    let (mut compared, mut edits) = (0, 0);
    for seed in 0..120 {
        let (mut bench, mut rng) = (Bench::row(), Rng::with_seed(seed));
        (0..50).for_each(|_| act_at_random(&mut bench, &mut rng));
        let steps = steps_of(&bench);
        if steps.iter().any(|line| line.starts_with('#')) {
            continue;
        }
        let mut again = Bench::row();
        for step in &steps {
            assert_eq!(again.attempt(step), "", "seed {seed}: {step} in {steps:#?}");
        }
        let [ours, theirs] = [&bench, &again].map(|bench| without_origins(renumbered(bench)));
        assert!(ours == theirs, "seed {seed}: {steps:#?}");
        compared += 1;
        edits += bench.workspace.session.history().done();
    }
    assert!(compared > 80 && edits > 800, "only {compared} scripts, with {edits} edits");
}

#[test]
fn a_script_keeps_queries_writes_clicks_as_paths_and_leaves_out_what_was_undone() {
    let mut bench = Bench::row();
    bench.run("select wall; select oak; move 0,1,0; scale 2; delete");
    bench.workspace.undo();
    bench.workspace.run_on(&[bench.id("Behind")], Visibility::Hide);
    bench.workspace.select(vec![bench.id("Wall")], Combine::Replace);
    bench.workspace.select(vec![bench.id("Middle")], Combine::Replace);
    bench.run("select-parent; rename Pile");
    assert_eq!(
        steps_of(&bench),
        [
            "select oak",
            "move 0,1,0",
            "scale 2",
            "select path:Stack/Behind",
            "hide",
            "select path:Stack/Middle",
            "select-parent",
            "rename Pile"
        ]
    );
}

#[test]
fn an_edit_that_a_script_cannot_repeat_says_so() {
    let mut bench = Bench::row();
    bench.run("select left; move 0,5,0; copy");
    bench.workspace.undo();
    bench.run("paste; hide");
    let steps = steps_of(&bench);
    assert!(steps[0].starts_with("# Paste has no step here, because"), "{steps:?}");
    assert_eq!(steps[1..], ["select path:/Left", "hide"]);
}

#[test]
fn the_script_outlasts_the_undo_steps() {
    let mut bench = Bench::row();
    bench.workspace.keep_no_undo();
    bench.run("select left; move 1,0,0; move 0,1,0; move 0,0,1");
    bench.workspace.go_to(0);
    assert_eq!(steps_of(&bench), ["select left", "move 1,0,0", "move 0,1,0"]);
}
