use std::sync::Arc;

use glam::DAffine3;

use super::Candidate;
use crate::asset::Mesh;
use crate::geometry::Aabb;
use crate::model::fingerprint::Digest;
use crate::model::source::Item;

/// The items of one version of a file, with what follows from their hierarchy.
pub(super) struct Version<'a> {
    pub items: &'a [Item],
    pub worlds: Vec<DAffine3>,
    /// A digest of the names from below the root, which is named after the file.
    pub paths: Vec<u64>,
}

impl<'a> Version<'a> {
    pub(super) fn of(items: &'a [Item]) -> Self {
        let (mut worlds, mut paths) = (Vec::<DAffine3>::new(), Vec::new());
        for item in items {
            let parent = item.parent();
            worlds.push(parent.map_or(item.local(), |parent| worlds[parent] * item.local()));
            paths.push(parent.map_or(0, |parent| Digest(paths[parent]).add(item.name.as_bytes()).0));
        }
        Self { items, worlds, paths }
    }

    /// The box round an item's geometry, in the file's space.
    pub(super) fn bounds(&self, item: usize) -> Option<Aabb> {
        Some(self.items[item].geometry?.bounds.transformed(&self.worlds[item]))
    }

    pub(super) fn candidate(&self, item: usize, mesh: Option<Arc<Mesh>>) -> Candidate {
        let (Item { name, identity, .. }, world) = (&self.items[item], self.worlds[item]);
        let bounds =
            mesh.as_ref().map(|mesh| mesh.bounds_after(&world)).or(self.bounds(item)).unwrap_or_default();
        Candidate { name: name.clone(), path: self.paths[item], identity: *identity, mesh, world, bounds }
    }

    /// A digest of an item's geometry and where it is.
    pub(super) fn placed_digest(&self, item: usize) -> Option<u64> {
        Some(with_transform(self.items[item].digest()?, &self.worlds[item]))
    }

    /// A digest of an item's geometry and where it is within its parent.
    pub(super) fn local_digest(&self, item: usize) -> Option<u64> {
        Some(with_transform(self.items[item].digest()?, &self.items[item].local()))
    }
}

fn with_transform(digest: u64, transform: &DAffine3) -> u64 {
    Digest(digest).add(&transform.to_cols_array().map(|number| number + 0.0)).0
}
