//! Merges cameras, lights, skins, keyframes, properties and all other components, one by one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Merge;
use crate::component::{
    Animation, Collider, Component, Components, GltfNode, Light, Measurement, MeasurementKind, MorphWeights,
    Properties, SceneCamera, Skin,
};
use crate::model::{ComponentPrint, Item, Node};
use crate::node_id::{IdSet, NodeId};

/// The components that steps edit, each with the words for it.
const EDITABLE: [(&str, &str); 4] = [
    (Properties::KEY, "properties"),
    (Light::KEY, "light's values"),
    (SceneCamera::KEY, "camera's values"),
    (Collider::KEY, "collider's values"),
];

impl Merge<'_> {
    pub(super) fn merge_components(&mut self) {
        let versions = self.versions;
        self.number_drafts();
        let has_none = |items: &[Item]| items.iter().all(|item| item.components.is_empty());
        if has_none(versions.old.items) && has_none(versions.new.items) {
            return;
        }
        let places: FxHashMap<_, _> =
            versions.fresh.nodes.iter().zip(0..).filter_map(|(node, new)| Some((node.id?, new))).collect();
        for (new, stated) in versions.fresh.nodes.iter().enumerate() {
            for holder in self.holders[new].clone() {
                let components = self.with_ids_of_scene(stated, holder, &places);
                if holder < versions.current.nodes.len() {
                    self.merge_node(holder, new, &components);
                } else {
                    self.drafts[holder].node.components = components;
                }
            }
        }
    }

    /// Colliders and measurements that were made here can't follow a new shape.
    pub(super) fn note_outdated_fits(&mut self) {
        let nodes = &self.versions.current.nodes;
        let mesh_of = |node: &Node| node.shape.as_ref().map(|shape| Arc::as_ptr(shape.mesh.at_rest()));
        let pairs = nodes.iter().zip(&self.drafts);
        let mut is_reshaped: Vec<_> =
            pairs.map(|(node, draft)| mesh_of(node) != mesh_of(&draft.node)).collect();
        // Children come after their parents.
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_reshaped[parent] |= is_reshaped[index];
            }
        }
        let fitted = nodes.iter().filter(|node| node.origin.is_none() && node.components.has::<Collider>());
        for owner in fitted.filter_map(|node| node.parent).filter(|&owner| is_reshaped[owner]) {
            self.doubt(owner, "its shape has changed, but not its collider; fit that again");
        }
        let reshaped: IdSet =
            nodes.iter().zip(&is_reshaped).filter(|(_, is)| **is).filter_map(|(node, _)| node.id).collect();
        for (index, node) in nodes.iter().enumerate() {
            let measurement =
                node.components.get::<Measurement>().filter(|own| own.kind != MeasurementKind::Gap);
            let mut anchored =
                measurement.into_iter().flat_map(|own| &own.anchors).filter_map(|anchor| anchor.node);
            if anchored.any(|id| reshaped.contains(id)) {
                let reason = "it is on an object whose shape has changed, and its points are where they were";
                self.doubt(index, reason);
            }
        }
    }

    /// Added nodes come with the ids of the file, which the scene has given to others.
    fn number_drafts(&mut self) {
        let kept = &self.versions.current.nodes;
        let highest = kept.iter().filter_map(|node| node.id).max().unwrap_or(NodeId::ROOT);
        let is_unnumbered = |draft: usize| kept.get(draft).is_none_or(|node| node.id.is_none());
        let unnumbered = self.drafts.iter_mut().enumerate().filter(|&(draft, _)| is_unnumbered(draft));
        for ((_, draft), id) in unnumbered.zip(highest.onwards().skip(1)) {
            draft.node.id = Some(id);
        }
    }

    /// The components of `stated`, referring to the nodes that stand for the file's.
    fn with_ids_of_scene(
        &self,
        stated: &Node,
        holder: usize,
        places: &FxHashMap<NodeId, usize>,
    ) -> Components {
        let own_joints =
            self.versions.current.nodes.get(holder).and_then(|node| node.components.get::<Skin>());
        let new_id = |in_file: NodeId| {
            let candidates = &self.holders[*places.get(&in_file)?];
            // A duplicated figure has joints of its own.
            let is_own = |&&draft: &&usize| {
                own_joints.zip(self.drafts[draft].node.id).is_some_and(|(skin, id)| skin.joints.contains(&id))
            };
            let nearness =
                |&&draft: &&usize| (self.shared_ancestors(draft, holder), std::cmp::Reverse(draft));
            let draft = match &candidates[..] {
                [only] => only,
                all => all.iter().find(is_own).or_else(|| all.iter().max_by_key(nearness))?,
            };
            self.drafts[*draft].node.id
        };
        let mut components = stated.components.clone();
        components.remap_nodes(&new_id);
        components
    }

    fn shared_ancestors(&self, one: usize, other: usize) -> usize {
        let lineage =
            |draft| std::iter::successors(Some(draft), |&draft: &usize| self.drafts[draft].node.parent);
        lineage(one).filter(|&above| lineage(other).any(|draft| draft == above)).count()
    }

    fn merge_node(&mut self, holder: usize, new: usize, stated: &Components) {
        let versions = self.versions;
        let before = &versions.current.nodes[holder].components;
        let was = versions.items[holder].map_or(&[][..], |old| &versions.old.items[old].components);
        let now = &versions.new.items[new].components;
        let meshes = self.drafts[holder].node.shape.as_ref().zip(versions.fresh.nodes[new].shape.as_ref());
        let has_other_mesh = || meshes.is_some_and(|(own, stated)| own.mesh != stated.mesh);

        let (mut merged, mut conflict) = (before.clone(), None);
        let (animation, clips_conflict) = merged_animation(before, stated, was, now);
        for key in before.keys().chain(stated.keys()) {
            let (old, new) = (ComponentPrint::find(was, key), ComponentPrint::find(now, key));
            let has_it = before.keys().any(|own| own == key);
            let editable = EDITABLE.into_iter().find(|&(own, _)| own == key);
            let is_the_users = match key {
                _ if old.is_some() != has_it && (old.is_some() || new.is_none()) => true,
                MorphWeights::KEY if !has_other_mesh() => {
                    old == new && before.digests().any(|(own, value)| own == key && Some(value) != old)
                }
                _ if editable.is_some() => {
                    before.digests().find(|&(own, _)| own == key).map(|(_, value)| value) != old
                }
                // The joints are numbered as the mesh's vertices name them.
                Skin::KEY | MorphWeights::KEY => has_other_mesh(),
                _ => false,
            };
            conflict = conflict.or(editable.filter(|_| is_the_users && old != new));
            if !is_the_users {
                merged.copy_key(key, stated);
            }
        }
        match animation {
            Some(animation) => merged.insert(animation),
            None => merged.remove::<Animation>(),
        }
        let is_off =
            |components: &Components| components.get::<GltfNode>().is_some_and(|node| node.is_switched_off);
        let draft = &mut self.drafts[holder].node;
        if draft.hidden == is_off(before) {
            draft.hidden = is_off(&merged);
        }
        draft.components = merged;
        if clips_conflict {
            self.doubt(holder, "its clips were edited here and have changed in the file; yours are kept");
        }
        if let Some((_, what)) = conflict {
            let reason = format!("its {what} were edited here and have changed in the file; yours are kept");
            self.doubt(holder, &reason);
        }
    }
}

/// The file's clips, unless the user has edited them, and those that the user has added. It also says
/// whether both the user and the file have changed the file's.
fn merged_animation(
    before: &Components,
    stated: &Components,
    was: &[ComponentPrint],
    now: &[ComponentPrint],
) -> (Option<Animation>, bool) {
    let (mut from_file, mut added) = (Components::default(), Vec::new());
    if let Some(Animation { rest, channels }) = before.get() {
        let (others, own): (Vec<_>, Vec<_>) = channels.iter().cloned().partition(|own| own.clip.is_added);
        added = others;
        if !own.is_empty() {
            from_file.insert(Animation { rest: *rest, channels: own });
        }
    }
    let (old, new) = (ComponentPrint::find(was, Animation::KEY), ComponentPrint::find(now, Animation::KEY));
    if from_file.digests().next().map(|(_, value)| value) != old && (old.is_some() || new.is_none()) {
        return (before.get().cloned(), old != new);
    }
    let without_clips =
        before.get().map(|own: &Animation| Animation { rest: own.rest, channels: Vec::new() });
    let mut merged = stated.get().cloned().or(without_clips);
    merged.iter_mut().for_each(|merged| merged.channels.append(&mut added));
    (merged.filter(|merged| !merged.channels.is_empty()), false)
}
