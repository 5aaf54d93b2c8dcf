//! Commands that replace geometry.

use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::add::slots_after;
use super::{Plan, fresh_ids};
use crate::asset::{Shape, ops};
use crate::document::Refusal;
use crate::geometry::inverse_of;
use crate::scene::{Edit, IdSet, NodeId, Record, Scene};

fn shapes_of(scene: &Scene, nodes: Vec<NodeId>) -> Vec<(NodeId, Shape)> {
    let mut shapes = Vec::new();
    scene.for_objects(nodes, |id, shape, _| shapes.push((id, shape.clone())));
    shapes
}

/// Objects that shared a mesh before still do afterwards.
pub(super) fn reshape(scene: &Scene, nodes: Vec<NodeId>, operation: fn(&Shape) -> Shape) -> Plan {
    let shapes = shapes_of(scene, nodes);
    let key = |shape: &Shape| Arc::as_ptr(&shape.mesh) as usize;
    let distinct: FxHashMap<_, _> = shapes.iter().map(|(_, shape)| (key(shape), shape)).collect();
    let meshes: FxHashMap<_, _> =
        distinct.into_par_iter().map(|(key, shape)| (key, operation(shape).mesh)).collect();
    let changes = shapes.iter().map(|(id, shape)| {
        (*id, Some(Shape::new(meshes[&key(shape)].clone(), shape.materials.iter().cloned())))
    });
    Plan::of([Edit::Shapes(changes.collect())])
}

/// The object keeps the first piece; the others follow it as siblings.
pub(super) fn split(
    scene: &Scene,
    nodes: Vec<NodeId>,
    operation: fn(&Shape) -> Vec<Shape>,
) -> Result<Plan, Refusal> {
    let splits: Vec<_> =
        shapes_of(scene, nodes).into_par_iter().map(|(id, shape)| (id, operation(&shape))).collect();
    let mut fresh_id = fresh_ids(scene);
    let (mut kept, mut records, mut followers, mut selection) =
        (Vec::new(), Vec::new(), FxHashMap::default(), Vec::new());
    for (id, pieces) in splits.into_iter().filter(|(_, pieces)| pieces.len() > 1) {
        let (name, mut pieces) = (scene.name(id), pieces.into_iter());
        kept.push((id, pieces.next()));
        let first = records.len();
        records.extend(pieces.zip(2..).map(|(piece, number)| Record {
            id: fresh_id(),
            parent: None,
            name: format!("{name} {number}").into(),
            shape: Some(piece),
            origin: None,
            ..scene.record(id)
        }));
        let ids: Vec<_> = records[first..].iter().map(|record| record.id).collect();
        selection.extend(std::iter::once(&id).chain(&ids));
        followers.insert(id, ids);
    }
    if kept.is_empty() {
        return Err(Refusal::OnePiece);
    }
    let edits = [Edit::Shapes(kept), Edit::Spawn(records), Edit::Attach(slots_after(scene, followers))];
    Ok(Plan::of(edits).selecting(selection))
}

/// Hidden objects in a selected group stay apart, since joining them would bring them into view.
pub(super) fn join(scene: &Scene, mut nodes: Vec<NodeId>, active: Option<NodeId>) -> Result<Plan, Refusal> {
    let all = nodes.clone();
    nodes.retain(|&id| scene.placement(id).visible);
    let shapes = shapes_of(scene, nodes);
    let [(first, _), _, ..] = shapes[..] else { return Err(Refusal::TooFewToJoin) };
    let target = active.filter(|&active| shapes.iter().any(|&(id, _)| id == active)).unwrap_or(first);
    let target_world = scene.placement(target).world;
    let target_from_world = inverse_of(&target_world).ok_or(Refusal::Degenerate)?;
    let parts = shapes.iter().map(|(id, shape)| {
        let world = scene.placement(*id).world;
        (shape.clone(), if world == target_world { DAffine3::IDENTITY } else { target_from_world * world })
    });
    let joined = ops::join(&parts.collect::<Vec<_>>()).ok_or(Refusal::Degenerate)?;

    // What was merged goes, with the groups that this empties. Children are seen before parents.
    let merged: IdSet = shapes.iter().map(|&(id, _)| id).filter(|&id| id != target).collect();
    let (mut gone, mut changes) = (IdSet::default(), vec![(target, Some(joined))]);
    for &id in all.iter().rev() {
        let children = scene.children(Some(id));
        let is_spent = merged.contains(id) || (scene.shape(id).is_none() && !children.is_empty());
        if is_spent && children.iter().all(|&child| gone.contains(child)) {
            gone.insert(id);
        } else if merged.contains(id) {
            changes.push((id, None));
        }
    }
    let gone = scene.outermost(&gone);
    Ok(Plan::of([Edit::Shapes(changes), Edit::Detach(gone.clone()), Edit::Despawn(gone)])
        .selecting(vec![target]))
}
