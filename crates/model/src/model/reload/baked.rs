//! Spots a file that has the user's edits in its coordinates already.
//!
//! Our own exports are marked, but the mark is lost when another program saves the file again.
//! What remains is geometry that lies just where the user put it, and not where the file had it.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Versions;
use super::matching::Matching;
use super::nearby::{self, SAME, mismatch};
use crate::asset::Mesh;
use crate::geometry::{Aabb, mean_of};
use crate::model::Source;

pub(super) struct Baked {
    /// Whether the file descends from an export of this scene.
    pub is_found: bool,
    is_marked: bool,
    /// The current nodes that the file holds as they are, each with its new item.
    pub adopted: FxHashMap<usize, usize>,
    adopted_items: FxHashSet<usize>,
    /// For each current node, whether an export would leave it out.
    pub hidden: Vec<bool>,
    worlds: Vec<DAffine3>,
}

impl Baked {
    pub(super) fn find(versions: &Versions, source: &Source, matching: &mut Matching) -> Self {
        let worlds = versions.current.world_transforms();
        let pairs = coinciding(versions, source, matching, &worlds);
        for &(node, new) in &pairs {
            if let Some(old) = versions.items[node].filter(|&old| matching.new_of[old].is_none()) {
                matching.pair(old, new, false);
            } else {
                matching.exclude(new);
            }
        }
        let is_marked = source.is_exported_over();
        Self {
            is_found: is_marked || !pairs.is_empty(),
            is_marked,
            adopted_items: pairs.iter().map(|&(_, new)| new).collect(),
            adopted: pairs.into_iter().collect(),
            hidden: versions.current.inherited_hidden(),
            worlds,
        }
    }

    pub(super) fn has_adopted(&self, new: usize) -> bool {
        self.adopted_items.contains(&new)
    }

    /// Whether a changed item's new place includes the way in which the user moved `node`.
    pub(super) fn holds_edits(&self, versions: &Versions, node: usize, old: usize, new: usize) -> bool {
        if !self.is_found
            || self.worlds[node] == versions.old.worlds[old]
            || versions.old.placed_digest(old) == versions.new.placed_digest(new)
        {
            return false;
        }
        let shown = versions.current.nodes[node].shape.as_ref().map(|shape| shape.mesh.bounds());
        let (Some(shown), Some(was), Some(now)) = (shown, versions.old.bounds(old), versions.new.bounds(new))
        else {
            return false;
        };
        self.is_marked
            || self.has_adopted(new)
            || mismatch(&now, &shown.transformed(&self.worlds[node])) < mismatch(&now, &was)
    }
}

/// The edited or added nodes, each with an unpaired new item that lies exactly on it.
fn coinciding(
    versions: &Versions,
    source: &Source,
    matching: &Matching,
    worlds: &[DAffine3],
) -> Vec<(usize, usize)> {
    let Versions { old, new, current, fresh, items } = versions;
    let shown = |node: usize| current.nodes[node].shape.as_ref().map(|shape| (&*shape.mesh, &worlds[node]));
    let stated =
        |item: usize| fresh.nodes[item].shape.as_ref().map(|shape| (&*shape.mesh, &new.worlds[item]));
    let count = |placed: Option<(&Mesh, _)>| placed.map(|(mesh, _)| mesh.primitive_count());
    let old_count = |item: usize| old.items[item].geometry.map(|geometry| geometry.primitives);

    let is_edited = |&node: &usize| match items[node] {
        Some(item) => worlds[node] != old.worlds[item] || count(shown(node)) != old_count(item),
        // A second import of the same file lies on the first without being an edit of it.
        None => current.nodes[node].origin.as_ref().is_none_or(|origin| origin.source.key != source.key),
    };
    let mut nodes: Vec<_> = (0..current.nodes.len()).filter(is_edited).collect();
    let mut unpaired: Vec<_> = (0..new.items.len()).filter(|&item| matching.old_of[item].is_none()).collect();

    // Exact boxes cost a pass over the positions, so only those with a possible partner are made.
    let counts: FxHashSet<_> = unpaired.iter().filter_map(|&item| count(stated(item))).collect();
    nodes.retain(|&node| count(shown(node)).is_some_and(|count| counts.contains(&count)));
    let counts: FxHashSet<_> = nodes.iter().filter_map(|&node| count(shown(node))).collect();
    unpaired.retain(|&item| count(stated(item)).is_some_and(|count| counts.contains(&count)));
    let shown_extents: FxHashMap<_, _> =
        nodes.par_iter().filter_map(|&node| Some((node, Extent::of(shown(node)?)))).collect();
    let stated_extents: FxHashMap<_, _> =
        unpaired.par_iter().filter_map(|&item| Some((item, Extent::of(stated(item)?)))).collect();

    // An object that was turned on the spot may fill the same box as before; its mean tells.
    let shows_edit = |node: usize, item: usize| {
        let (here, there) = (&shown_extents[&node], &stated_extents[&item]);
        let has_its_count = |&was: &usize| old_count(was) == count(shown(node));
        let Some(was) = items[node].filter(has_its_count) else { return true };
        let unmoved_mean = old.worlds[was].transform_point3(here.local_mean);
        old.bounds(was).is_some_and(|bounds| mismatch(&bounds, &there.bounds) > 2.0 * SAME)
            || there.mean.distance(here.mean) + SAME * here.bounds.diagonal()
                < there.mean.distance(unmoved_mean)
    };
    nearby::pairs(
        nodes.iter().map(|node| (*node, shown_extents[node].bounds)),
        unpaired.iter().map(|item| (*item, stated_extents[item].bounds)),
        SAME,
        |node, item| count(shown(node)) == count(stated(item)) && shows_edit(node, item),
    )
}

/// Where a mesh's positions are.
struct Extent {
    bounds: Aabb,
    mean: DVec3,
    local_mean: DVec3,
}

impl Extent {
    fn of((mesh, world): (&Mesh, &DAffine3)) -> Self {
        let positions = &mesh.data().positions;
        let local_mean = mean_of(positions);
        Self {
            bounds: Aabb::of_points(positions.iter().map(|&position| world.transform_point3(position))),
            mean: world.transform_point3(local_mean),
            local_mean,
        }
    }
}
