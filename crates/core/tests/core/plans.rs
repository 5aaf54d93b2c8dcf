use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3};
use pluck_core::asset::{Color, Material};
use pluck_core::camera::UpAxis;
use pluck_core::document::{Change, Combine, Document, Field, MeshOperation, Refusal, Select};
use pluck_core::geometry::Axis;
use pluck_core::model::{Model, Node};
use pluck_core::ops::{self, Solid};

use crate::scenes::*;

fn select(document: &mut Document, wanted: &[&str]) {
    let ids: Vec<_> = wanted.iter().map(|name| find(document.scene(), name)).collect();
    document.select(ids, Combine::Replace);
}

/// The hierarchy on one line, with a dot for each level.
fn outline(document: &Document) -> String {
    let mut words = Vec::new();
    document.scene().walk(|_, depth, name, _| {
        words.push(".".repeat(depth as usize) + name);
        true
    });
    words.join(", ")
}

fn cubes(wanted: &[&str]) -> Document {
    let cube = |(name, x): (&&str, i32)| {
        object(name, solid(Solid::Cube), DAffine3::from_translation(DVec3::X * f64::from(2 * x)))
    };
    document(wanted.iter().zip(0..).map(cube).collect::<Vec<_>>())
}

#[test]
fn rearranging_leaves_every_object_where_it_is() {
    for seed in 0..20 {
        let (mut rng, mut document) = (Rng::with_seed(seed), Document::new(random_model(seed * 2, 20)));
        let worlds = |document: &Document| {
            (0..20)
                .map(|i| document.scene().placement(find(document.scene(), &format!("object {i}"))).world)
                .collect::<Vec<_>>()
        };
        let before = worlds(&document);
        for _ in 0..15 {
            let nodes = document.scene().nodes();
            let [a, b, c] = [(); 3].map(|()| nodes[rng.usize(..nodes.len())]);
            document.select([a, b], Combine::Replace);
            _ = document.execute(match rng.usize(..3) {
                0 => document.plan_group(None),
                1 => document.plan_ungroup(),
                _ => document.plan_reparent(vec![a, b], Some(c), None),
            });
        }
        assert!(document.undo_label().is_some());
        assert!(
            worlds(&document).iter().zip(&before).all(|(now, then)| now.abs_diff_eq(*then, 1e-8)),
            "seed {seed}"
        );
    }
}

#[test]
fn groups_copies_and_moved_rows_land_in_the_right_places() {
    let mut document = cubes(&["a", "b", "c", "d"]);
    select(&mut document, &["d", "b"]);
    document.execute(document.plan_group(None)).unwrap();
    assert_eq!(outline(&document), "a, Group, .b, .d, c");
    select(&mut document, &["b", "c"]);
    document.execute(document.plan_duplicate()).unwrap();
    document.execute(document.plan_duplicate()).unwrap();
    assert_eq!(outline(&document), "a, Group, .b, .b 2, .b 3, .d, c, c 2, c 3");
    let [a, b, copy, group] = ["a", "b", "b 3", "Group"].map(|name| find(document.scene(), name));
    assert!(Arc::ptr_eq(
        &document.scene().shape(b).unwrap().mesh,
        &document.scene().shape(copy).unwrap().mesh
    ));
    assert_eq!(document.execute(document.plan_reparent(vec![group], Some(b), None)), Err(Refusal::Cycle));
    document.execute(document.plan_reparent(vec![a, b], Some(group), Some(copy))).unwrap();
    assert_eq!(outline(&document), "Group, .b 2, .a, .b, .b 3, .d, c, c 2, c 3");
    select(&mut document, &["Group"]);
    document.execute(document.plan_ungroup()).unwrap();
    assert_eq!(outline(&document), "b 2, a, b, b 3, d, c, c 2, c 3");
}

#[test]
fn joining_and_splitting_keep_the_geometry_in_place() {
    let mut document = cubes(&["a", "b", "c"]);
    let bounds = document.scene().bounds();
    select(&mut document, &["a", "c", "b"]);
    document.execute(document.plan_join()).unwrap();
    assert_eq!((outline(&document).as_str(), document.scene().bounds()), ("b", bounds));
    document.execute(document.plan_remesh(MeshOperation::SplitLoose)).unwrap();
    assert_eq!((outline(&document).as_str(), document.scene().bounds()), ("b, b 2, b 3", bounds));
    assert_eq!(document.execute(document.plan_remesh(MeshOperation::SplitLoose)), Err(Refusal::OnePiece));
}

#[test]
fn an_imported_object_turns_and_scales_about_its_own_centre() {
    let center = DVec3::new(500.0, 20.0, -300.0);
    let baked = ops::join(&[(solid(Solid::Cube), DAffine3::from_translation(center))]).unwrap();
    let mut document = document([object("far", baked, DAffine3::IDENTITY)]);
    select(&mut document, &["far"]);
    document.execute(document.plan_adjust(Field::Scale, Axis::X, Change::To(3.0))).unwrap();
    document.execute(document.plan_adjust(Field::Rotation, Axis::Y, Change::To(90.0))).unwrap();
    let bounds = document.scene().bounds();
    assert!(
        bounds.center().abs_diff_eq(center, 1e-9)
            && bounds.size().abs_diff_eq(DVec3::new(1.0, 1.0, 3.0), 1e-9)
    );
    for (field, value) in [(Field::Scale, 0.0), (Field::Position, f64::NAN)] {
        let plan = document.plan_adjust(field, Axis::Y, Change::To(value));
        assert_eq!(document.execute(plan), Err(Refusal::Degenerate), "{field:?}");
    }
}

#[test]
fn dropping_rests_on_the_nearest_surface_below_and_lifts_what_has_sunk() {
    let floor = |name, z| plain_panel(name, 10.0, z);
    for (start, rest) in [(9.0, 3.5), (3.2, 3.5), (2.0, 0.5)] {
        let cube = object("cube", solid(Solid::Cube), DAffine3::from_translation(DVec3::Z * start));
        let mut document = document([floor("ground", 0.0), floor("upstairs", 3.0), cube]);
        select(&mut document, &["cube"]);
        document.execute(document.plan_drop(UpAxis::Z)).unwrap();
        assert!((document.scene().local(find(document.scene(), "cube")).translation.z - rest).abs() < 1e-9);
        select(&mut document, &["ground", "upstairs", "cube"]);
        assert_eq!(document.execute(document.plan_drop(UpAxis::Z)), Err(Refusal::NothingBelow));
    }
}

#[test]
fn selection_rules_and_material_edits_take_the_right_objects() {
    let mut document = cubes(&["a", "b", "c", "hidden"]);
    let by = |document: &mut Document, rule| {
        document.select(document.found_by(rule), Combine::Replace);
        names(document.scene(), document.selection().ids().iter().copied()).join(" ")
    };
    document.execute(document.plan_hidden(vec![find(document.scene(), "hidden")], true)).unwrap();
    select(&mut document, &["a", "b"]);
    document.execute(plan_color(&document, [1.0, 0.0, 0.0])).unwrap();
    document.execute(document.plan_group(None)).unwrap();
    assert_eq!(
        [Select::Invert, Select::SameMaterial, Select::All, Select::None].map(|rule| by(&mut document, rule)),
        ["c", "c", "a b c", ""]
    );
    select(&mut document, &["a"]);
    assert_eq!(
        [Select::SameMaterial, Select::Parent, Select::Children].map(|rule| by(&mut document, rule)),
        ["a b", "Group", "a b"]
    );
    let materials = document.scene().materials_of(&document.scene().nodes());
    let colors: Vec<_> = materials.iter().map(|material| material.color).collect();
    assert_eq!(colors, [Color::Srgb([1.0, 0.0, 0.0]), Material::plain().color]);
}

#[test]
fn an_export_gets_the_visible_objects_under_their_ancestors() {
    let mut document = cubes(&["a", "b", "c"]);
    select(&mut document, &["a", "b"]);
    document.execute(document.plan_group(None)).unwrap();
    document.execute(document.plan_hidden(vec![find(document.scene(), "a")], true)).unwrap();
    assert_eq!(
        outline(&Document::new(document.scene().visible_part(&document.selected_subtrees()))),
        "Group, .b"
    );
}

#[test]
fn a_very_deep_hierarchy_overflows_no_stack() {
    let mut nodes: Vec<_> =
        (0..30_000_usize).map(|depth| Node::new("level", depth.checked_sub(1), None)).collect();
    nodes.last_mut().unwrap().shape = Some(solid(Solid::Cube));
    let mut document = Document::new(Model::of(nodes));
    document.select(document.scene().nodes(), Combine::Replace);
    document.execute(document.plan_duplicate()).unwrap();
    document.execute(document.plan_transform("Move", DAffine3::from_translation(DVec3::X))).unwrap();
    document.execute(document.plan_delete()).unwrap();
    document.undo();
    assert_eq!(document.scene().bounds().size(), DVec3::new(2.0, 1.0, 1.0));
}

#[test]
fn a_flattened_node_does_not_stop_a_move() {
    let flat = DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0));
    let mut document = document([object("flat", solid(Solid::Cube), flat), plain_panel("panel", 1.0, 0.0)]);
    document.select(document.found_by(Select::All), Combine::Replace);
    document.execute(document.plan_transform("Move", DAffine3::from_translation(DVec3::X * 4.0))).unwrap();
    assert_eq!(document.scene().bounds().center(), DVec3::X * 4.0);
}

#[test]
fn what_is_locked_is_neither_deleted_nor_joined_away() {
    let mut document = cubes(&["a", "b", "c"]);
    select(&mut document, &["a", "b"]);
    document.execute(document.plan_group(Some("Pair"))).unwrap();
    for locked in ["a", "Pair"] {
        document.execute(document.plan_locked(vec![find(document.scene(), locked)], true)).unwrap();
        for selected in ["a", "Pair"] {
            select(&mut document, &[selected, "c"]);
            assert_eq!(
                [document.plan_delete(), document.plan_join()].map(|plan| document.execute(plan)),
                [Err(Refusal::Locked); 2]
            );
        }
        document.undo();
    }
    assert_eq!(outline(&document), "Pair, .a, .b, c");
}

#[test]
fn slow_work_applies_to_the_nodes_it_began_with_or_is_refused() {
    let high =
        |name, x| object(name, solid(Solid::Cube), DAffine3::from_translation(DVec3::new(x, 0.0, 5.0)));
    let mut document = document([plain_panel("floor", 10.0, 0.0), high("a", -2.0), high("b", 2.0)]);
    select(&mut document, &["a", "b"]);
    let (shared, before) = (document.clone(), document.scene().to_model());
    select(&mut document, &["floor"]);
    document
        .execute(std::thread::scope(|scope| scope.spawn(|| shared.plan_drop(UpAxis::Z)).join().unwrap()))
        .unwrap();
    assert_eq!((document.scene().bounds().max.z, document.undo_label()), (1.0, Some("Drop")));
    assert!(shared.scene().to_model() == before);
    assert_eq!(document.execute(shared.plan_join()), Err(Refusal::Outdated));
}

#[test]
fn dropping_many_lands_each_where_dropping_it_alone_would() {
    let mut rng = Rng::with_seed(3);
    let mut nodes = vec![plain_panel("floor", 400.0, -9.0), plain_panel("table", 30.0, -4.0)];
    for index in 0..40 {
        let apart = DAffine3::from_translation(DVec3::X * f64::from(index * 8 - 160));
        nodes.push(object("falling", solid(Solid::ALL[rng.usize(..3)]), apart * transform(&mut rng, 1.0)));
    }
    let [mut together, mut alone] = [(); 2].map(|()| document(nodes.clone()));
    together.select(together.scene().nodes().split_off(2), Combine::Replace);
    together.execute(together.plan_drop(UpAxis::Z)).unwrap();
    for id in alone.scene().nodes().split_off(2) {
        alone.select([id], Combine::Replace);
        alone.execute(alone.plan_drop(UpAxis::Z)).unwrap();
        assert_eq!(alone.scene().local(id), together.scene().local(id));
    }
    assert!(together.scene().bounds().max.z < 0.0);
}
