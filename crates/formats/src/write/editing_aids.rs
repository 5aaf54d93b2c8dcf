//! Leaves out of an export what only a project can hold.

use std::borrow::Cow;

use pluck_model::component::{Findings, Pivot, ScaleSigns};
use pluck_model::model::{Model, Node};

use crate::output::Job;

pub(super) fn leave_out(model: &mut Cow<Model>, job: &mut Job) {
    let has_pivot = |node: &Node| node.components.get::<Pivot>().is_some();
    if model.nodes.iter().any(has_pivot) {
        job.remark("pivots that were set in Pluck are kept only in a project");
    }
    if model.nodes.iter().any(|node| has_pivot(node) || node.components.get::<ScaleSigns>().is_some()) {
        for node in &mut model.to_mut().nodes {
            node.components.remove::<Pivot>();
            node.components.remove::<ScaleSigns>();
        }
    }
    if model.nodes.iter().any(|node| node.components.is_annotation()) {
        let has_findings = model.nodes.iter().any(|node| node.components.get::<Findings>().is_some());
        job.remark(if has_findings {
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
