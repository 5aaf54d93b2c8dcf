//! Making objects of the pieces of a mesh.

use pluck_mesh::ops::Derived;
use pluck_model::component::{
    Animation, Component, Components, GltfFile, GltfNode, MorphWeights, OtherScene, Properties, Skin,
};

use super::add::{Followers, slots_after};
use super::{Planned, fresh_ids, with_component};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, NodeId, Record, Scene};

impl Document {
    /// Each object keeps its first piece. Any others follow it as siblings, and all are selected.
    pub(super) fn plan_pieces(&self, pieces: Vec<(NodeId, Vec<Derived>)>) -> Planned {
        let scene = self.scene();
        if pieces.is_empty() {
            return Err(Refusal::OnePiece);
        }
        let mut fresh_id = fresh_ids(scene);
        let (mut kept, mut components, mut records) = (Vec::new(), Vec::new(), Vec::new());
        let (mut followers, mut selection) = (Followers::default(), Vec::new());
        for (id, pieces) in pieces {
            let (name, whole, mut pieces) = (scene.name(id), scene.components(id), pieces.into_iter());
            let Some(first) = pieces.next() else { continue };
            let own = with_slots(whole.clone(), &first);
            if own != whole {
                components.push((id, own));
            }
            kept.push((id, Some(first.shape)));

            let (start, inherited) = (records.len(), inherited_from(&whole));
            records.extend(pieces.zip(2..).map(|(piece, number)| Record {
                id: fresh_id(),
                name: format!("{name} {number}").into(),
                ..record_of_piece(scene, id, &inherited, piece)
            }));
            let ids: Vec<_> = records[start..].iter().map(|record| record.id).collect();
            selection.extend(ids.iter().chain([&id]));
            followers.insert(id, ids.into());
        }
        components.extend(scenes_with_pieces(scene, &followers));
        let edits = [
            Edit::Shapes(kept),
            Edit::Components(components),
            Edit::Spawn(records),
            Edit::Attach(slots_after(scene, followers)),
        ];
        Ok(self.plan("Split", edits).selecting(selection))
    }
}

/// A detached node in the place of `id`, which still needs an id and a name of its own.
pub(super) fn record_of_piece(scene: &Scene, id: NodeId, inherited: &Components, piece: Derived) -> Record {
    Record {
        id,
        parent: None,
        name: scene.name(id),
        local: scene.local(id),
        flags: scene.flags(id),
        components: with_slots(inherited.clone(), &piece),
        shape: Some(piece.shape),
        origin: None,
    }
}

/// Every piece moves and bends as the whole did, and has its properties.
pub(super) fn inherited_from(whole: &Components) -> Components {
    let mut kept = Components::default();
    for key in [Animation::KEY, GltfFile::KEY, GltfNode::KEY, MorphWeights::KEY, Properties::KEY, Skin::KEY] {
        kept.copy_key(key, whole);
    }
    kept
}

/// What the file said of each primitive goes to the slot that the piece has it in.
pub(super) fn with_slots(mut components: Components, piece: &Derived) -> Components {
    if let Some(details) = components.get::<GltfNode>().filter(|details| !details.primitives.is_empty()) {
        let primitives = piece
            .slots
            .iter()
            .map(|&slot| details.primitives.get(slot as usize).cloned().unwrap_or_default());
        components.insert(GltfNode { primitives: primitives.collect(), ..details.clone() });
    }
    components
}

/// A scene that shared an object shares all its pieces.
pub(super) fn scenes_with_pieces(scene: &Scene, followers: &Followers) -> Vec<(NodeId, Components)> {
    let mut changes = Vec::new();
    scene.for_components(|id, other: &OtherScene, _| {
        let pieces: Vec<_> =
            other.shared.iter().filter_map(|root| followers.get(root)).flatten().copied().collect();
        if !pieces.is_empty() {
            let shared = [&other.shared[..], &pieces].concat();
            changes.extend(with_component(scene, id, Some(OtherScene { shared, ..other.clone() })));
        }
    });
    changes
}
