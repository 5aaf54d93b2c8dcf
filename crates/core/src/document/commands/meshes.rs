//! Commands that replace geometry.

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::add::slots_after;
use super::{Plan, fresh_ids};
use crate::asset::ops;
use crate::document::{MeshOperation, Refusal, Remeshed};
use crate::geometry::inverse_of;
use crate::scene::{Edit, IdSet, NodeId, Record, Scene};

/// Each object keeps its first piece. Any others follow it as siblings, and all are selected.
pub(super) fn replace(
    scene: &Scene,
    Remeshed { operation, revision, pieces }: Remeshed,
) -> Result<Plan, Refusal> {
    if revision != scene.revision() {
        return Err(Refusal::Outdated);
    }
    if !matches!(operation, MeshOperation::SplitLoose | MeshOperation::SplitByMaterial) {
        return Ok(Plan::of([Edit::Shapes(
            pieces.into_iter().map(|(id, mut shapes)| (id, shapes.pop())).collect(),
        )]));
    }
    if pieces.is_empty() {
        return Err(Refusal::OnePiece);
    }
    let mut fresh_id = fresh_ids(scene);
    let (mut kept, mut records, mut followers, mut selection) =
        (Vec::new(), Vec::new(), FxHashMap::default(), Vec::new());
    for (id, pieces) in pieces {
        let (name, mut pieces) = (scene.name(id), pieces.into_iter());
        kept.push((id, pieces.next()));
        let first = records.len();
        records.extend(pieces.zip(2..).map(|(piece, number)| Record {
            id: fresh_id(),
            parent: None,
            name: format!("{name} {number}").into(),
            local: scene.local(id),
            flags: scene.flags(id),
            shape: Some(piece),
            origin: None,
        }));
        let ids: Vec<_> = records[first..].iter().map(|record| record.id).collect();
        selection.extend(ids.iter().chain([&id]));
        followers.insert(id, ids);
    }
    let edits = [Edit::Shapes(kept), Edit::Spawn(records), Edit::Attach(slots_after(scene, followers))];
    Ok(Plan::of(edits).selecting(selection))
}

/// Hidden objects in a selected group stay apart, since joining them would bring them into view.
pub(super) fn join(scene: &Scene, nodes: Vec<NodeId>, active: Option<NodeId>) -> Result<Plan, Refusal> {
    let mut shapes = Vec::new();
    scene.for_objects(nodes.iter().copied(), |id, shape, placement| {
        shapes.extend(placement.visible.then(|| (id, shape.clone())))
    });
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
    for &id in nodes.iter().rev() {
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
