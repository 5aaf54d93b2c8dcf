//! Reloading an import that older readers made.
//!
//! Today's readers return more of a glTF file and of a point cloud, and read some colours differently. What the file
//! has not changed takes that on, without being reported as a change.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::item_in;
use crate::asset::{Mesh, with_leading_uvs};
use crate::model::fingerprint::{basic_mesh_digest, mesh_digests};
use crate::model::{Item, Model, Source};

/// The scene and the old items, with the meshes that today's readers would have given them.
pub(super) struct Upgraded {
    pub current: Model,
    pub items: Vec<Item>,
}

impl Upgraded {
    pub(super) fn of(current: &Model, source: &Source, fresh: &Model) -> Self {
        let mut by_old_digest = FxHashMap::<u64, &Arc<Mesh>>::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for shape in fresh.nodes.iter().flat_map(|node| &node.shape) {
            let mesh = shape.mesh.at_rest();
            if seen.insert((Arc::as_ptr(mesh), shape.materials.first().map(Arc::as_ptr))) {
                // They kept only the texture coordinates that the colour map used.
                let as_read = with_leading_uvs(mesh.data(), shape);
                by_old_digest.insert(basic_mesh_digest(as_read.as_ref().unwrap_or(mesh.data())), mesh);
            }
        }
        let new_digests = mesh_digests(by_old_digest.values().copied());
        let new_digest = |old: u64| {
            Some(new_digests[&Arc::as_ptr(by_old_digest.get(&old)?).addr()]).filter(|&new| new != old)
        };

        let mut items = source.items.clone();
        for geometry in items.iter_mut().flat_map(|item| &mut item.geometry) {
            geometry.digest = new_digest(geometry.digest).unwrap_or(geometry.digest);
        }
        let mut current = current.clone();
        let imported = current.nodes.iter_mut().filter(|node| item_in(source, node).is_some());
        let shapes: Vec<_> = imported.flat_map(|node| &mut node.shape).collect();
        let digests = mesh_digests(shapes.iter().map(|shape| &shape.mesh));
        for shape in shapes {
            let old = digests[&Arc::as_ptr(&shape.mesh).addr()];
            if new_digest(old).is_some() {
                *shape = shape.with_mesh(by_old_digest[&old].clone());
            }
        }
        Self { current, items }
    }
}
