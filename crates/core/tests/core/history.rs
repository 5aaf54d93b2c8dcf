//! Random sequences of edits, held against what undo, saving and a rebuild must give.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3};
use pluck_core::asset::{Material, MaterialChange};
use pluck_core::camera::UpAxis;
use pluck_core::component::{Measurement, MeasurementKind};
use pluck_core::document::{Change, Combine, Document, Field, MeshOperation, Planned, Select};
use pluck_core::geometry::{Axis, about};
use pluck_core::ops::Solid;
use pluck_core::scene::{NodeId, Scene};

use crate::files::round_trip;
use crate::scenes::*;

/// Selects a few nodes at random, and plans an edit of them.
pub fn random_plan(rng: &mut Rng, document: &mut Document) -> Planned {
    let nodes = document.scene().nodes();
    let some = |rng: &mut Rng| {
        (0..rng.usize(1..4)).filter_map(|_| rng.choice(&nodes).copied()).collect::<Vec<NodeId>>()
    };
    document.select(some(rng), Combine::Replace);
    let pivot = document.scene().bounds().center();
    match rng.u8(..32) {
        27 => document.plan_array(&[
            DAffine3::from_translation(vector(rng, 2.0)),
            about(pivot, transform(rng, 0.0).matrix3),
        ]),
        28 => document.plan_replace(
            random_model(0, 1),
            document.selected_tops().into_iter().map(|id| (id, DAffine3::from_translation(pivot))).collect(),
        ),
        29 => document.plan_pivots(
            some(rng).into_iter().map(|id| (id, rng.bool().then(|| vector(rng, 1.0)))).collect(),
        ),
        30 => {
            let anchors = some(rng).into_iter().map(|id| document.scene().anchor(pivot, Some(id))).collect();
            document.plan_measurement("Chain", Measurement::new(MeasurementKind::Chain, anchors))
        }
        31 => document.plan_hide_only(&some(rng)),
        0 => document.plan_import(random_model(rng.u64(..500) * 2, 3)),
        1 => document.plan_paste(document.scene().copy(&some(rng))),
        2 => document.plan_solid(Solid::ALL[rng.usize(..4)], UpAxis::Y, transform(rng, 3.0)),
        3 => document.plan_transform("Move", DAffine3::from_translation(vector(rng, 2.0))),
        4 => document.plan_transform("Rotate", about(pivot, transform(rng, 0.0).matrix3)),
        5 => document.plan_adjust(
            [Field::Position, Field::Rotation, Field::Scale][rng.usize(..3)],
            Axis::ALL[rng.usize(..3)],
            Change::By(0.3),
        ),
        6 => document.plan_drop(UpAxis::Y),
        7 => document.plan_rename(some(rng).into_iter().map(|id| (id, format!("name\n{}", rng.u8(..))))),
        8 => document.plan_delete(),
        9 => document.plan_duplicate(),
        10 => document.plan_group(None),
        11 => document.plan_ungroup(),
        12 | 13 => {
            document.plan_reparent(some(rng), some(rng).pop().filter(|_| rng.u8(..4) > 0), some(rng).pop())
        }
        14 => document.plan_remesh(MeshOperation::SplitLoose),
        15 => document.plan_remesh(MeshOperation::SplitByMaterial),
        16 => document.plan_join(),
        17 => {
            document.plan_remesh([MeshOperation::FlipFaces, MeshOperation::RecomputeNormals][rng.usize(..2)])
        }
        18 => document.plan_material(Arc::new(Material::named("new"))),
        19 => plan_color(document, [rng.f32(), 0.5, 0.0]),
        20 => plan_look(document, MaterialChange::Opacity(rng.f32())),
        21 => document.plan_hidden(some(rng), rng.bool()),
        22 => document.plan_locked(some(rng), rng.bool()),
        23 => document.plan_unit(Some(rng.f64() + 0.1)),
        24 => document.plan_group(Some("Set")),
        25 => document.plan_material_change(
            document.selected_subtrees(),
            &document.scene().materials_of(&some(rng)),
            &MaterialChange::Opacity(0.5),
        ),
        _ => document.plan_show_all(),
    }
}

fn assert_equals_a_rebuild(scene: &Scene) {
    let rebuilt = Document::new(scene.to_model());
    let derived = |scene: &Scene| {
        let boxes: std::collections::HashMap<_, _> = scene.octree().objects().collect();
        let nodes: Vec<_> =
            scene.nodes().into_iter().map(|id| (scene.placement(id), boxes.get(&id).copied())).collect();
        (nodes, scene.octree().len(), boxes.len(), scene.totals(), scene.bounds())
    };
    assert_eq!(derived(scene), derived(rebuilt.scene()));
}

#[test]
fn undo_redo_and_saving_give_back_exactly_what_was_there() {
    let mut labels = std::collections::BTreeSet::new();
    for seed in 0..30 {
        let (mut rng, mut document) = (Rng::with_seed(seed), Document::new(random_model(seed, 12)));
        let picture = |document: &Document| {
            let scene = document.scene();
            (scene.nodes(), scene.to_model(), document.selection().ids().to_vec(), document.state())
        };
        let mut steps = Vec::new();
        for _ in 0..30 {
            let plan = random_plan(&mut rng, &mut document);
            let before = picture(&document);
            // While the scene is shared, the edit is made on a copy of it.
            let shared = rng.bool().then(|| document.clone());
            let refused = document.execute(plan).is_err();
            assert!(shared.is_none_or(|shared| picture(&shared) == before));
            if document.state() == before.3 {
                assert!(picture(&document) == before, "seed {seed}: a plan without a step changed something");
                continue;
            }
            assert!(!refused);
            assert_equals_a_rebuild(document.scene());
            labels.extend(document.undo_label());
            steps.push((before, picture(&document)));
        }
        for (before, _) in steps.iter().rev() {
            assert!(document.undo() && picture(&document) == *before, "seed {seed}");
            assert_equals_a_rebuild(document.scene());
        }
        assert!(!document.undo());
        for (_, after) in &steps {
            assert!(document.redo() && picture(&document) == *after, "seed {seed}");
        }
        assert_equals_a_rebuild(document.scene());

        let model = document.scene().to_model();
        assert!(Document::new(round_trip(&model, "scene.pluck")).scene().to_model() == model, "seed {seed}");
    }
    assert!(labels.len() >= 22, "only {labels:?} were tried");
}

#[test]
fn the_journal_names_every_object_that_changed() {
    let (mut rng, mut document) = (Rng::with_seed(7), Document::new(random_model(2, 20)));
    let objects = |scene: &Scene| {
        let mut all = std::collections::HashMap::new();
        scene.for_objects(scene.nodes(), |id, shape, placement| {
            _ = all.insert(id, (shape.clone(), *placement))
        });
        all
    };
    for _ in 0..120 {
        let (before, revision) = (objects(document.scene()), document.scene().revision());
        let plan = random_plan(&mut rng, &mut document);
        _ = document.execute(plan);
        let (after, named) = (objects(document.scene()), document.scene().changes_since(revision).unwrap());
        assert!(
            before.keys().chain(after.keys()).all(|id| before.get(id) == after.get(id) || named.contains(id))
        );
    }
    assert_eq!(document.scene().changes_since(Document::default().scene().revision()), None);
}

#[test]
fn a_gesture_is_one_step_and_an_aborted_one_is_none() {
    let mut document = document([plain_panel("panel", 1.0, 0.0)]);
    let (panel, start) = (find(document.scene(), "panel"), document.state());
    document.select([panel], Combine::Replace);
    let drag = |document: &mut Document| {
        for x in 1..=5 {
            document.abort();
            let plan = document.plan_transform("Move", DAffine3::from_translation(DVec3::X * f64::from(x)));
            document.preview(plan.unwrap()).unwrap();
        }
    };
    drag(&mut document);
    document.abort();
    assert_eq!(
        (document.scene().local(panel), document.state(), document.undo_label()),
        (DAffine3::IDENTITY, start, None)
    );
    drag(&mut document);
    document.commit();
    assert_eq!((document.scene().local(panel).translation.x, document.undo_label()), (5.0, Some("Move")));
    assert!(document.undo() && !document.undo());
}

#[test]
fn history_stores_differences_and_keeps_to_its_budget() {
    let mut document = Document::new(random_model(0, 2000));
    document.select([find(document.scene(), "object 7")], Combine::Replace);
    let nudge = |document: &Document| document.plan_transform("Move", DAffine3::from_translation(DVec3::X));
    document.execute(nudge(&document)).unwrap();
    assert!(document.history_bytes() < 500);

    document.set_history_budget(1_000_000);
    document.select(document.found_by(Select::All), Combine::Replace);
    (0..20).for_each(|_| document.execute(nudge(&document)).unwrap());
    assert!(document.history_bytes() <= 1_000_000);
    assert_eq!(std::iter::from_fn(|| document.undo().then_some(())).count(), 12);
}

#[test]
fn a_replaced_mesh_counts_towards_the_budget_whoever_else_holds_it() {
    let ball = solid(Solid::Sphere);
    let mut document = document([object("ball", ball.clone(), DAffine3::IDENTITY)]);
    document.select(document.found_by(Select::All), Combine::Replace);
    document.execute(plan_look(&document, MaterialChange::Opacity(0.5))).unwrap();
    assert!(document.history_bytes() < 500);
    document.execute(document.plan_remesh(MeshOperation::FlipFaces)).unwrap();
    assert!(document.history_bytes() > ball.mesh.byte_size());
}
