//! Digests of meshes and components. Projects store them, so a digest must stay the
//! same for the same data: what is new goes in only where it is present.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::asset::{Attribute, CornerIndices, Mesh, MeshData};
use crate::component::Components;

/// The digest of each mesh, by its address. A shared mesh is hashed once.
pub(super) fn mesh_digests<'a>(meshes: impl Iterator<Item = &'a Arc<Mesh>>) -> FxHashMap<usize, u64> {
    // They keep their order, which is that of their memory. A table's order would miss the cache.
    let mut seen = FxHashSet::default();
    let distinct: Vec<_> =
        meshes.filter(|mesh| Arc::strong_count(mesh) == 1 || seen.insert(Arc::as_ptr(mesh))).collect();
    let digest = |mesh: &Arc<Mesh>| (Arc::as_ptr(mesh).addr(), mesh_digest(mesh.at_rest().data()));
    distinct.into_par_iter().map(digest).collect()
}

fn mesh_digest(data: &MeshData) -> u64 {
    let mut digest = Digest(basic_mesh_digest(data));
    for Attribute { name, array } in data.all_attributes() {
        digest.add(name.as_bytes()).add(&array.values);
    }
    digest.0
}

/// The digest of what the first readers returned, which was no further attributes and no morph targets.
pub(super) fn basic_mesh_digest(data: &MeshData) -> u64 {
    let mut digest = Digest::default();
    digest.add(&data.positions).add(&data.colors).add(&data.uvs).add(&data.normals);
    digest.add(&data.corners).add(&data.face_ends);
    for indices in [&data.corner_uvs, &data.corner_normals] {
        if let CornerIndices::Own(indices) = indices {
            digest.add(indices);
        }
    }
    for run in &data.face_runs {
        // Exporters number smoothing groups by position too, so only their kind counts.
        digest.add(&[run.end, run.material, run.smoothing.to_words()[0]]);
    }
    for elements in [&data.lines, &data.points] {
        digest.add(&[elements.len() as u32]);
        for element in elements {
            digest.add(&[element.material]).add(&element.positions);
        }
    }
    digest.0
}

/// One of a node's components.
#[derive(Clone, Copy, PartialEq)]
pub struct ComponentPrint {
    pub key: u64,
    pub value: u64,
}

impl ComponentPrint {
    pub(super) fn of_all(components: &Components) -> Box<[Self]> {
        components.digests().map(|(key, value)| Self { key: Digest::of(key.as_bytes()), value }).collect()
    }

    /// The digest of the value with this key.
    pub(super) fn find(prints: &[Self], key: &str) -> Option<u64> {
        let key = Digest::of(key.as_bytes());
        prints.iter().find(|print| print.key == key).map(|print| print.value)
    }
}

/// A hash of several lists, in their order.
#[derive(Default)]
pub struct Digest(pub u64);

impl Digest {
    pub fn of<T: Pod>(values: &[T]) -> u64 {
        Self::default().add(values).0
    }

    pub fn add_json(&mut self, value: &impl serde::Serialize) -> &mut Self {
        self.add(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn add<T: Pod>(&mut self, values: &[T]) -> &mut Self {
        self.0 = xxh3_64_with_seed(cast_slice(values), self.0);
        self
    }
}
