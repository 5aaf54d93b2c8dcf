//! Renaming, rearranging and deleting nodes. None of that moves anything in the world.

use std::sync::Arc;

use pluck_model::component::{Animation, Collider, Components, GltfFile, Light, SceneCamera};
use pluck_model::model::Node;
use rustc_hash::FxHashSet;

use super::add::SiblingNames;
use super::{Planned, existing, local_under, unlocked};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, Flags, IdSet, NodeId, Record, Scene, Slot};

impl Document {
    /// Of two names for one node, the first counts.
    pub fn plan_rename(&self, names: impl IntoIterator<Item = (NodeId, String)>) -> Planned {
        let scene = self.scene();
        let (mut changes, mut seen) = (Vec::new(), IdSet::default());
        for (id, name) in names {
            if !scene.contains(id) {
                return Err(Refusal::Gone);
            }
            let name = checked_name(&name)?;
            if seen.insert(id) && scene.name(id) != name {
                changes.push((id, name));
            }
        }
        Ok(self.plan("Rename", [Edit::Names(changes)]))
    }

    /// Removes the selection and all that it contains, unless any of that is locked.
    pub fn plan_delete(&self) -> Planned {
        let (scene, tops) = (self.scene(), self.tops()?);
        unlocked(scene, &scene.subtrees(&tops))?;
        Ok(self.plan("Delete", [Edit::Detach(tops.clone()), Edit::Despawn(tops)]).selecting(Vec::new()))
    }

    /// `parent` is `None` for the top of the hierarchy, and `before` for the end of its children.
    pub fn plan_reparent(
        &self,
        nodes: Vec<NodeId>,
        parent: Option<NodeId>,
        before: Option<NodeId>,
    ) -> Planned {
        let scene = self.scene();
        existing(scene, Vec::from_iter(parent))?;
        let named: IdSet = existing(scene, nodes)?.into_iter().collect();
        if parent.is_some_and(|parent| scene.self_and_ancestors(parent).any(|id| named.contains(id))) {
            return Err(Refusal::Cycle);
        }
        let moving = scene.outermost(&named);
        let siblings = scene.children(parent);
        let index =
            siblings.iter().take_while(|&&id| Some(id) != before).filter(|&&id| !named.contains(id)).count();
        if siblings[index..].starts_with(&moving) {
            return Ok(self.plan("Rearrange", []));
        }
        Ok(self.plan("Rearrange", move_under(scene, moving, parent, parent.unwrap_or(NodeId::ROOT), index)?))
    }

    /// The group takes the place of the first node, under the nearest parent that all have in common.
    pub fn plan_group(&self, name: Option<&str>) -> Planned {
        let (scene, tops) = (self.scene(), self.tops()?);
        let (first, last) = (tops[0], tops[tops.len() - 1]);
        let above_last: IdSet = scene.ancestors(last).collect();
        let parent = scene.ancestors(first).find(|&id| above_last.contains(id));
        let branch = scene.self_and_ancestors(first).find(|&id| scene.parent(id) == parent);
        let index = scene.children(parent).iter().position(|&id| Some(id) == branch).unwrap_or(0);
        let id = scene.next_id();
        let name = match name {
            Some(name) => checked_name(name)?,
            None => SiblingNames::of(scene, parent).claim("Group"),
        };
        let node = Node::new(name, None, None);
        let mut edits = vec![
            Edit::Spawn(vec![Record::of(node, id, None)]),
            Edit::Attach(vec![Slot { id, parent: parent.unwrap_or(NodeId::ROOT), index }]),
        ];
        edits.extend(move_under(scene, tops, parent, id, 0)?);
        Ok(self.plan("Group", edits).selecting(vec![id]))
    }

    /// Replaces each selected group by its children.
    pub fn plan_ungroup(&self) -> Planned {
        let (scene, mut groups) = (self.scene(), self.tops()?);
        groups.retain(|&id| !scene.children(Some(id)).is_empty());
        if groups.is_empty() {
            return Err(Refusal::NoGroup);
        }
        let opened: IdSet = groups.iter().copied().collect();
        let joints = scene.joints();
        let stays = |id: NodeId| is_more_than_a_group(scene, id, &joints);
        let (mut slots, mut locals, mut flags) = (Vec::new(), Vec::new(), Vec::new());
        for parent in groups.iter().map(|&id| scene.parent(id)).collect::<FxHashSet<_>>() {
            let mut index = 0;
            for &sibling in scene.children(parent).iter() {
                index += usize::from(!opened.contains(sibling) || stays(sibling));
                for &id in scene.children(Some(sibling)).iter().take_while(|_| opened.contains(sibling)) {
                    let (own, above) = (scene.flags(id), scene.flags(sibling));
                    let (hidden, locked) = (own.hidden || above.hidden, own.locked || above.locked);
                    flags.push((id, Flags { hidden, locked }));
                    locals.push((id, scene.local(sibling) * scene.local(id)));
                    slots.push(Slot { id, parent: parent.unwrap_or(NodeId::ROOT), index });
                    index += 1;
                }
            }
        }
        let freed: Vec<_> = slots.iter().map(|slot| slot.id).collect();
        let files =
            slots.iter().filter_map(|slot| keep_gltf_file(scene, slot.id, Some(slot.parent))).collect();
        groups.retain(|&id| !stays(id));
        let edits = [
            Edit::Components(files),
            Edit::Detach(freed.clone()),
            Edit::Detach(groups.clone()),
            Edit::Despawn(groups),
            Edit::Attach(slots),
            Edit::Locals(locals),
            Edit::Flags(flags),
        ];
        Ok(self.plan("Ungroup", edits).selecting(freed))
    }
}

pub(super) fn checked_name(name: &str) -> Result<Arc<str>, Refusal> {
    if name.trim().is_empty() { Err(Refusal::EmptyName) } else { Ok(name.trim().into()) }
}

/// Whether a node stays when an edit takes its children away.
pub(super) fn is_more_than_a_group(scene: &Scene, id: NodeId, joints: &IdSet) -> bool {
    scene.shape(id).is_some() || has_a_role(scene, id, joints)
}

/// Whether it is a joint, a camera, a light or a collider, or has keyframes.
pub(super) fn has_a_role(scene: &Scene, id: NodeId, joints: &IdSet) -> bool {
    joints.contains(id)
        || scene.has::<Animation>(id)
        || scene.has::<SceneCamera>(id)
        || scene.has::<Light>(id)
        || scene.has::<Collider>(id)
}

/// The components of a node that leaves its glTF file for `parent`, with the file's details.
fn keep_gltf_file(scene: &Scene, id: NodeId, parent: Option<NodeId>) -> Option<(NodeId, Components)> {
    let file = scene.gltf_file_of(id)?;
    let there = parent.and_then(|parent| scene.gltf_file_of(parent));
    if scene.has::<GltfFile>(id) || there.is_some_and(|there| there == file) {
        return None;
    }
    let mut components = scene.components(id);
    components.insert_shared(file);
    Some((id, components))
}

/// Moves `nodes` under `parent`, whose space is that of `space`.
fn move_under(
    scene: &Scene,
    nodes: Vec<NodeId>,
    space: Option<NodeId>,
    parent: NodeId,
    index: usize,
) -> Result<[Edit; 4], Refusal> {
    let world = scene.world_of(space);
    let mut locals = nodes
        .iter()
        .map(|&id| Ok((id, local_under(scene, id, &world)?)))
        .collect::<Result<Vec<_>, Refusal>>()?;
    locals.retain(|&(id, local)| local != scene.local(id));
    let slots = nodes.iter().zip(index..).map(|(&id, index)| Slot { id, parent, index }).collect();
    let files = nodes.iter().filter_map(|&id| keep_gltf_file(scene, id, space)).collect();
    Ok([Edit::Components(files), Edit::Detach(nodes), Edit::Attach(slots), Edit::Locals(locals)])
}
