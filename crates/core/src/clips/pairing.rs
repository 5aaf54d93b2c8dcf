//! Finds a scene's nodes for those of a file of clips, by their names.
//!
//! Exporters put prefixes on joints, and spell them in different ways: `mixamorig:Hips`, `mixamorig1Hips`,
//! `Armature_Hips` and `hips` are all one joint.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::scene::{NodeId, Scene};

/// For each of the model's nodes, those of `candidates` that have its name. Only `wanted` ones get any.
/// `joints` are the scene's, and tell its prefix.
pub(super) fn partners(
    model: &Model,
    wanted: &[usize],
    scene: &Scene,
    candidates: &[NodeId],
    joints: &[NodeId],
) -> Vec<Vec<NodeId>> {
    let own_prefix = shared_prefix(wanted.iter().map(|&node| model.nodes[node].name.clone()));
    let scenes_prefix = shared_prefix(joints.iter().map(|&joint| scene.name(joint)));
    let pair = |own_prefix: &str, scenes_prefix: &str| {
        let mut by_key = FxHashMap::<_, Vec<_>>::default();
        for &node in candidates {
            by_key.entry(key(&scene.name(node), scenes_prefix)).or_default().push(node);
        }
        let mut partners = vec![Vec::new(); model.nodes.len()];
        for &node in wanted {
            partners[node] = by_key.remove(&key(&model.nodes[node].name, own_prefix)).unwrap_or_default();
        }
        partners
    };
    // What all names start with may be no prefix, as in `joint1` and `joint2`. The way that pairs most is right.
    let ways =
        [pair(&own_prefix, &scenes_prefix), pair(&own_prefix, ""), pair("", &scenes_prefix), pair("", "")];
    let paired = |partners: &Vec<Vec<NodeId>>| partners.iter().filter(|own| !own.is_empty()).count();
    ways.into_iter().max_by_key(paired).unwrap_or_default()
}

/// Only the letters and digits, in lower case, after any namespace and prefix.
fn key(name: &str, prefix: &str) -> String {
    let name = without_namespace(name);
    let name = name.strip_prefix(prefix).unwrap_or(name).to_lowercase();
    let own = name
        .strip_prefix("mixamorig")
        .map_or(&*name, |rest| rest.trim_start_matches(|letter: char| letter.is_ascii_digit()));
    own.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// What at least three quarters of the names start with, up to its last separator.
fn shared_prefix(names: impl Iterator<Item = Arc<str>>) -> String {
    let (mut counts, mut total) = (FxHashMap::<String, usize>::default(), 0);
    for name in names {
        let name = without_namespace(&name);
        for (end, _) in name.match_indices(['_', '-', '.', ' ']).take(8) {
            *counts.entry(name[..=end].to_owned()).or_default() += 1;
        }
        total += 1;
    }
    let shared = counts.into_iter().filter(|&(_, count)| 4 * count >= 3 * total);
    shared.map(|(prefix, _)| prefix).max_by_key(String::len).unwrap_or_default()
}
