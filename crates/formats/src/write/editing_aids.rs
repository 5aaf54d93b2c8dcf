//! Leaves out of an export what only a project can hold.

use std::borrow::Cow;

use pluck_model::component::{Collider, Findings, Piece, Pivot, ScaleSigns, Skin};
use pluck_model::model::{Model, Node};
use pluck_model::node_id::IdSet;

use crate::output::Job;

pub(super) fn leave_out(model: &mut Cow<Model>, is_gltf: bool, job: &mut Job) {
    let joints: IdSet = model.components::<Skin>().flat_map(Skin::joints).copied().collect();
    let loses_its_pivot = |node: &Node| {
        let is_joint = || node.id.is_some_and(|id| joints.contains(id));
        node.components.has::<Pivot>() && (!is_gltf || node.components.needs_its_origin() || is_joint())
    };
    if model.nodes.iter().any(loses_its_pivot) {
        job.remark(if is_gltf {
            "lights, cameras, colliders and what is animated keep their origins; their pivots are kept only in a project"
        } else {
            "pivots that were set in Pluck are kept only in a project and in glTF"
        });
    }
    if !is_gltf && model.has::<Collider>() {
        job.note("only glTF holds colliders, so they are left out");
    }
    let has_an_aid = |node: &Node| {
        loses_its_pivot(node)
            || node.components.has::<ScaleSigns>()
            || (!is_gltf && node.components.has::<Piece>())
    };
    if model.nodes.iter().any(has_an_aid) {
        for node in &mut model.to_mut().nodes {
            if loses_its_pivot(node) {
                node.components.remove::<Pivot>();
            }
            if !is_gltf {
                node.components.remove::<Piece>();
            }
            node.components.remove::<ScaleSigns>();
        }
    }
    if model.nodes.iter().any(|node| node.components.is_annotation()) {
        job.remark(if model.has::<Findings>() {
            "findings, measurements and saved views are left out; a project keeps them"
        } else {
            "measurements and saved views are kept only in a project"
        });
        remove_annotations(&mut model.to_mut().nodes);
    }
}

/// Groups that held nothing else go too.
fn remove_annotations(nodes: &mut Vec<Node>) {
    let (mut is_kept, mut has_lost_a_child) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().rev() {
        let is_emptied = has_lost_a_child[index] && node.shape.is_none() && node.components.is_empty();
        is_kept[index] |= !is_emptied && !node.components.is_annotation();
        if let Some(parent) = node.parent.filter(|&parent| parent < index) {
            has_lost_a_child[parent] |= !is_kept[index];
            is_kept[parent] |= is_kept[index];
        }
    }
    let mut new_indices = Vec::with_capacity(nodes.len());
    for (mut node, is_kept) in std::mem::take(nodes).into_iter().zip(is_kept) {
        node.parent = node.parent.and_then(|parent| new_indices.get(parent).copied());
        new_indices.push(nodes.len());
        if is_kept {
            nodes.push(node);
        }
    }
}
