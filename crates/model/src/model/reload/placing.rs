//! Puts new items into the scene's hierarchy, and follows the file where it has regrouped old ones.

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::tree::{Draft, Rank};
use super::{Merge, with_edits};
use crate::component::Piece;
use crate::geometry::inverse_of;

/// Where the children of an item go.
#[derive(Clone, Copy)]
struct Attachment {
    /// A draft, or `None` for the top.
    parent: Option<usize>,
    /// Stands for the groups in between that the user has deleted.
    transform: DAffine3,
}

impl Merge<'_> {
    pub(super) fn follow_hierarchy(&mut self) {
        let items = self.versions.new.items;
        // For each parent, the place of the child that the file mentioned last.
        let mut last_places = FxHashMap::<Option<usize>, usize>::default();
        let mut attachments: Vec<Vec<Attachment>> = Vec::with_capacity(items.len());
        let mut as_in_file = Vec::with_capacity(items.len());
        let top = vec![Attachment { parent: None, transform: DAffine3::IDENTITY }];
        let pieces = self.pieces_without_a_root();
        for (new, item) in items.iter().enumerate() {
            let parent_attachments = item.parent().map_or(&top, |parent| &attachments[parent]);
            let rank = |parent| Rank(last_places.get(&parent).copied().unwrap_or(0), new + 1);
            if self.matching.old_of[new].is_none() && !self.baked.has_adopted(new) {
                // Every copy of a group gets what the file has added to it.
                parent_attachments.iter().for_each(|&place| self.add(new, place, rank(place.parent)));
            } else if let Some(parent) = item.parent().filter(|&parent| as_in_file[parent]) {
                self.regroup(new, parent, rank(Some(self.holders[parent][0])));
            }
            for draft in self.holders[new].iter().map(|&holder| &self.drafts[holder]) {
                last_places.insert(draft.node.parent, draft.rank.0);
            }
            as_in_file.push(self.is_as_in_file(new, &as_in_file));
            let bypassing =
                |&above: &Attachment| Attachment { transform: above.transform * item.local(), ..above };
            let under = |&holder: &usize| Attachment { parent: Some(holder), transform: DAffine3::IDENTITY };
            attachments.push(match &self.holders[new][..] {
                [] if new == 0 && !pieces.is_empty() => pieces.clone(),
                [] => parent_attachments.iter().map(bypassing).collect(),
                holders => holders.iter().map(under).collect(),
            });
        }
    }

    /// A piece that was its file's only node stands for the file's root too.
    fn pieces_without_a_root(&self) -> Vec<Attachment> {
        let versions = self.versions;
        let attachment = |node: usize| {
            let old = versions.items[node].filter(|&old| versions.old.items[old].parent() == Some(0))?;
            versions.current.nodes[node].components.get::<Piece>()?;
            let item =
                self.matching.new_of[old].map_or(&versions.old.items[old], |new| &versions.new.items[new]);
            Some(Attachment { parent: Some(node), transform: inverse_of(&item.local())? })
        };
        (0..versions.items.len()).filter_map(attachment).collect()
    }

    fn add(&mut self, new: usize, Attachment { parent, transform }: Attachment, rank: Rank) {
        let mut node = self.versions.fresh.nodes[new].clone();
        node.shape =
            node.shape.map(|shape| self.materials.added_shape(&shape, &self.versions.new.items[new]));
        node.parent = parent;
        node.local = transform * node.local;
        let world = self.baked.is_found.then(|| self.versions.new.worlds[new]);
        self.holders[new].push(self.drafts.len());
        // An export repeats the user's own groups, which must not come back as empty twins.
        let is_removed = self.baked.is_found && node.shape.is_none();
        self.drafts.push(Draft { node, rank, world, is_removed });
    }

    /// Moves the nodes of an item that has another parent in the file, unless the user has moved them.
    fn regroup(&mut self, new: usize, parent: usize, rank: Rank) {
        let versions = self.versions;
        let Some(was) = self.matching.old_of[new].map(|old| &versions.old.items[old]) else { return };
        let Some(old_parent) = was.parent().filter(|&old| self.matching.new_of[old] != Some(parent)) else {
            return;
        };
        for &holder in &self.holders[new] {
            let before = &versions.current.nodes[holder];
            // An export repeats the user's own grouping, which needs no following.
            let has_stayed = before.parent.and_then(|above| versions.items[above]) == Some(old_parent);
            if !self.baked.is_found && has_stayed {
                let draft = &mut self.drafts[holder];
                draft.node.local = with_edits(before.local, was.local(), versions.new.items[new].local());
                draft.node.parent = Some(self.holders[parent][0]);
                draft.rank = rank;
            }
        }
    }

    /// Whether one node stands for the item, under the ancestors that the file gives it and no other
    /// of its items. Moving a node under such a one can't make a cycle.
    fn is_as_in_file(&self, new: usize, earlier: &[bool]) -> bool {
        let [holder] = self.holders[new][..] else { return false };
        let above = self.drafts[holder].node.parent;
        match self.versions.new.items[new].parent() {
            Some(parent) => earlier[parent] && above == Some(self.holders[parent][0]),
            None => std::iter::successors(above, |&node| self.versions.current.nodes[node].parent)
                .all(|node| self.versions.items[node].is_none()),
        }
    }
}
