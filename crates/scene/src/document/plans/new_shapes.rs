//! Putting the results of fixes and of edits of faces into the scene.

use pluck_mesh::ops::Derived;
use rustc_hash::FxHashMap;

use super::add::{SiblingNames, slots_after};
use super::hierarchy::has_a_role;
use super::pieces::{inherited_from, record_of_piece, scenes_with_pieces, with_slots};
use super::{Plan, fresh_ids, skins};
use crate::document::Document;
use crate::scene::{Edit, IdSet, NodeId, Record};

pub(super) struct NewShape {
    pub object: NodeId,
    /// `None` if nothing is left of it.
    pub kept: Option<Derived>,
    /// What becomes an object of its own.
    pub separated: Option<Derived>,
    /// Whether it has been fixed in its pose.
    pub is_frozen: bool,
}

impl Document {
    /// An object of which nothing is left goes, unless it is more than its mesh. New ones are selected.
    pub(super) fn plan_shapes(&self, label: &'static str, list: Vec<NewShape>) -> Plan {
        let (scene, mut fresh_id) = (self.scene(), fresh_ids(self.scene()));
        let (mut shapes, mut components, mut gone, mut records) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (joints, mut followers, mut names) = (scene.joints(), FxHashMap::default(), FxHashMap::default());
        for NewShape { object, kept, separated, is_frozen } in list {
            if kept.is_none()
                && scene.children(Some(object)).is_empty()
                && !has_a_role(scene, object, &joints)
            {
                gone.push(object);
                continue;
            }
            let old = scene.components(object);
            let mut new = if is_frozen || kept.is_none() {
                skins::without_deformers(scene, object)
            } else {
                old.clone()
            };
            if let Some(kept) = &kept {
                new = with_slots(new, kept);
            }
            if let Some(piece) = separated {
                let parent = scene.parent(object);
                let names = names.entry(parent).or_insert_with(|| SiblingNames::of(scene, parent));
                let (id, name) = (fresh_id(), names.claim(&scene.name(object)));
                let record = record_of_piece(scene, object, &inherited_from(&old), piece);
                records.push(Record { id, name, ..record });
                followers.insert(object, smallvec::smallvec![id]);
            }
            if new != old {
                components.push((object, new));
            }
            shapes.push((object, kept.map(|kept| kept.shape)));
        }
        components.extend(scenes_with_pieces(scene, &followers));

        let is_gone: IdSet = gone.iter().copied().collect();
        let left = || self.selection.ids().iter().copied().filter(|&id| !is_gone.contains(id)).collect();
        let added: Vec<_> = records.iter().map(|record| record.id).collect();
        let selection = if added.is_empty() { (!gone.is_empty()).then(left) } else { Some(added) };
        let edits = [
            Edit::Shapes(shapes),
            Edit::Components(components),
            Edit::Spawn(records),
            Edit::Attach(slots_after(scene, followers)),
            Edit::Detach(gone.clone()),
            Edit::Despawn(gone),
        ];
        Plan { selection, ..self.plan(label, edits) }
    }
}
