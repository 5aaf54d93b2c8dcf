//! The scene's materials with their users, worked out again when the scene or the selection changes.

use std::sync::Arc;

use pluck_core::asset::Material;
use pluck_core::scene::{IdSet, NodeId, Revision, Scene};
use pluck_core::steps::variant_names;
use pluck_core::workspace::Session;
use rustc_hash::FxHashMap;

/// One of an object's material slots. An edit makes a new material, so this is how one is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SlotRef {
    node: NodeId,
    slot: u32,
}

impl SlotRef {
    pub fn material(self, scene: &Scene) -> Option<Arc<Material>> {
        let shape = scene.contains(self.node).then(|| scene.shape(self.node))??;
        shape.materials.get(self.slot as usize).cloned()
    }
}

pub(super) struct Entry {
    pub material: Arc<Material>,
    pub users: usize,
    pub selected_users: usize,
    /// A selected one, if there is any.
    pub slot_ref: SlotRef,
    last_user: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Listing {
    /// By name.
    pub entries: Vec<Entry>,
    /// The materials of the entries, in their order.
    pub materials: Vec<Arc<Material>>,
    pub variants: Vec<String>,
    /// `None` if it is the default, or a mixture.
    pub shown_variant: Option<String>,
    pub selection: u64,
    revision: Revision,
}

impl Listing {
    /// Returns whether it had to be made again.
    pub fn refresh(&mut self, session: &Session) -> bool {
        let (scene, selection) = (session.scene(), session.document().selection().revision());
        if (self.revision, self.selection) == (scene.settled_revision(), selection) {
            return false;
        }
        let selected: IdSet = session.selected().objects.iter().copied().collect();
        let (mut entries, mut places) = (Vec::new(), FxHashMap::default());
        scene.for_objects(scene.nodes(), |node, shape, _| {
            for part in shape.mesh.parts() {
                let material = shape.material(part.material);
                let slot_ref = SlotRef { node, slot: part.material };
                let place = *places.entry(Arc::as_ptr(material)).or_insert_with(|| {
                    let material = material.clone();
                    entries.push(Entry { material, users: 0, selected_users: 0, slot_ref, last_user: None });
                    entries.len() - 1
                });
                let entry = &mut entries[place];
                if entry.last_user.replace(node) != Some(node) {
                    entry.users += 1;
                    if selected.contains(node) {
                        entry.selected_users += 1;
                        entry.slot_ref = slot_ref;
                    }
                }
            }
        });
        entries.sort_by_cached_key(|entry| entry.material.name.to_lowercase());
        let materials: Vec<_> = entries.iter().map(|entry| entry.material.clone()).collect();
        let variants = variant_names(&materials);
        let is_shown = |name: &&String| materials.iter().all(|material| material.shows_variant(Some(name)));
        let shown_variant = variants.iter().find(is_shown).cloned();
        let revision = scene.settled_revision();
        *self = Self { entries, materials, variants, shown_variant, selection, revision };
        true
    }

    pub fn position(&self, material: &Arc<Material>) -> Option<usize> {
        self.materials.iter().position(|other| Arc::ptr_eq(other, material))
    }
}
