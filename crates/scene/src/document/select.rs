//! Changing the selection, and what follows from it.

use std::sync::Arc;

use pluck_model::asset::Shape;
use rustc_hash::FxHashSet;

use super::{Combine, Document};
use crate::scene::{IdSet, NodeId};

/// A rule that gives a new selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Select {
    /// Every visible, unlocked object.
    All,
    /// Nothing.
    None,
    /// The visible, unlocked objects that are not selected now.
    Invert,
    /// The parents of the selected nodes. A top-level node stays selected.
    Parent,
    /// Their children. A node without children stays selected.
    Children,
    /// The visible, unlocked objects that share a material with the selection.
    SameMaterial,
}

impl Document {
    /// Combines `ids` with the selection. The last becomes active; ids that are gone are ignored.
    pub fn select(&mut self, ids: impl IntoIterator<Item = NodeId>, how: Combine) {
        let ids = ids.into_iter().filter(|&id| self.scene.contains(id)).collect();
        self.selection = self.selection.combined(ids, how);
    }

    /// The selection that a rule would give.
    pub fn found_by(&self, rule: Select) -> Vec<NodeId> {
        let (scene, selected) = (&self.scene, self.selection.ids().iter().copied());
        let selectable = |wanted: &dyn Fn(&Shape) -> bool| {
            scene.objects_where(scene.nodes(), |shape, placement| {
                placement.visible && !placement.flags.locked && wanted(shape)
            })
        };
        match rule {
            Select::None => Vec::new(),
            Select::All => selectable(&|_| true),
            Select::Invert => {
                let covered: IdSet = self.selected_subtrees().into_iter().collect();
                selectable(&|_| true).into_iter().filter(|&id| !covered.contains(id)).collect()
            }
            Select::Parent => selected.map(|id| scene.parent(id).unwrap_or(id)).collect(),
            Select::Children => selected
                .flat_map(|id| {
                    Some(scene.children(Some(id)).to_vec()).filter(|ids| !ids.is_empty()).unwrap_or(vec![id])
                })
                .collect(),
            Select::SameMaterial => {
                let used: FxHashSet<_> =
                    scene.materials_of(&self.selected_subtrees()).iter().map(Arc::as_ptr).collect();
                selectable(&|shape| {
                    shape.materials.iter().any(|material| used.contains(&Arc::as_ptr(material)))
                })
            }
        }
    }

    /// The selected nodes that have no selected ancestor, in hierarchy order.
    pub fn selected_tops(&self) -> Vec<NodeId> {
        /// Up to this many, looking each one up is quicker than walking a large scene.
        const FEW: usize = 32;
        let (scene, ids) = (&self.scene, self.selection.ids());
        if ids.len() > FEW {
            return scene.outermost(self.selection.set());
        }
        let mut tops: Vec<_> = ids
            .iter()
            .copied()
            .filter(|&id| !scene.ancestors(id).any(|above| self.selection.contains(above)))
            .collect();
        tops.sort_by_cached_key(|&id| {
            let place = |id| scene.children(scene.parent(id)).iter().position(|&sibling| sibling == id);
            let mut places: Vec<_> = scene.self_and_ancestors(id).map(place).collect();
            places.reverse();
            places
        });
        tops
    }

    /// The selected nodes and all that they contain, in hierarchy order.
    pub fn selected_subtrees(&self) -> Vec<NodeId> {
        self.scene.subtrees(&self.selected_tops())
    }
}
