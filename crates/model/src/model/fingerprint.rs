//! Digests of meshes, materials and components. Projects store them, so a digest must stay the
//! same for the same data: what is new goes in only where it is present.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::asset::{
    AlphaMode, Attribute, CornerIndices, Image, Material, Mesh, MeshData, TextureMap, Variant,
};
use crate::component::Components;

/// The digest of each mesh, by its address. A shared mesh is hashed once.
pub(super) fn mesh_digests<'a>(meshes: impl Iterator<Item = &'a Arc<Mesh>>) -> FxHashMap<usize, u64> {
    let distinct: FxHashMap<_, _> = meshes.map(|mesh| (Arc::as_ptr(mesh).addr(), mesh)).collect();
    distinct.into_par_iter().map(|(address, mesh)| (address, mesh_digest(mesh.at_rest().data()))).collect()
}

fn mesh_digest(data: &MeshData) -> u64 {
    let mut digest = Digest(basic_mesh_digest(data));
    for Attribute { name, array } in data.all_attributes() {
        digest.add(name.as_bytes()).add(&array.values);
    }
    digest.0
}

/// Of what the first readers returned, which was no further attributes and no morph targets.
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

/// A material, with the parts that the editor changes set apart from the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialPrint {
    pub name: u64,
    pub color: u64,
    pub opacity: u64,
    pub rest: u64,
}

/// Makes [`MaterialPrint`]s, and hashes a shared material or image once.
#[derive(Default)]
pub(super) struct MaterialPrinter<'a> {
    // Holding the references keeps the addresses from being reused.
    materials: FxHashMap<*const Material, (&'a Material, MaterialPrint)>,
    images: FxHashMap<*const Image, u64>,
}

impl<'a> MaterialPrinter<'a> {
    pub(super) fn print(&mut self, material: &'a Material) -> MaterialPrint {
        if let Some(&(_, print)) = self.materials.get(&std::ptr::from_ref(material)) {
            return print;
        }
        let mut rest = Digest::default();
        let alpha = match material.alpha_mode {
            AlphaMode::Automatic => [0.0, 0.0],
            AlphaMode::Opaque => [1.0, 0.0],
            AlphaMode::Cutout(cutoff) => [2.0, cutoff],
            AlphaMode::Blend => [3.0, 0.0],
        };
        rest.add(&material.specular).add(&[material.shininess]).add(&material.emission).add(&alpha);
        material.maps().for_each(|map| self.add_map(map, &mut rest));
        for statement in &material.other_statements {
            rest.add(statement.as_bytes());
        }
        if !material.added.is_null() {
            rest.add_json(&material.added);
        }
        if let Some(gltf) = &material.gltf {
            rest.add_json(&(&gltf.json, &gltf.channels));
            for Variant { name, material } in &gltf.variants {
                let MaterialPrint { name: own_name, color, opacity, rest: others } = self.print(material);
                rest.add(name.as_bytes()).add(&[own_name, color, opacity, others]);
            }
        }
        let print = MaterialPrint {
            name: Digest::of(material.name.as_bytes()),
            color: Digest::of(&material.color),
            opacity: Digest::of(&[material.opacity]),
            rest: rest.0,
        };
        self.materials.insert(material, (material, print));
        print
    }

    fn add_map(&mut self, map: &TextureMap, digest: &mut Digest) {
        let image = map.image.as_ref().map_or(0, |image| {
            *self.images.entry(Arc::as_ptr(image)).or_insert_with(|| Digest::of(image.bytes()))
        });
        digest.add(map.keyword.as_bytes()).add(map.path.as_bytes()).add(map.other_options.as_bytes());
        digest.add(&[image, map.clamp.into()]).add(&[map.scale, map.offset]).add(&[map.strength]);
        if let Some(gltf) = &map.gltf {
            digest.add_json(gltf);
        }
        for alternative in &map.alternatives {
            digest.add(&[alternative.digest()]);
        }
    }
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

#[derive(Default)]
pub(super) struct Digest(pub u64);

impl Digest {
    pub(super) fn of<T: Pod>(values: &[T]) -> u64 {
        Self::default().add(values).0
    }

    fn add_json(&mut self, value: &impl serde::Serialize) {
        self.add(&serde_json::to_vec(value).unwrap_or_default());
    }

    pub(super) fn add<T: Pod>(&mut self, values: &[T]) -> &mut Self {
        self.0 = xxh3_64_with_seed(cast_slice(values), self.0);
        self
    }
}
