//! Meshes. Nodes that agree on their geometry share its accessors, whatever their materials.

use std::io;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{Deformers, Material, Mesh, Owner};
use pluck_model::component::{Animation, GltfNode, MorphWeights, Skin};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;
use smallvec::SmallVec;

use super::animations::keyframes_digest;
use super::document::GltfDocument;
use super::layout::Layout;
use super::materials::{Materials, User};
use super::primitives::{Geometry, Needs};
use super::skins;
use super::vertices::{Vertices, WrittenPrimitive};
use crate::lists::KeyedList;
use crate::material::gltf::Target;
use crate::output::Job;

/// Meshes are converted this many at a time, between looks at the cancel flag.
const BATCH: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct WrittenMesh {
    pub index: usize,
    pub morph_targets: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct GeometryKey {
    mesh: *const Mesh,
    baked: [u64; 12],
    needs: SmallVec<[Needs; 4]>,
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    geometry: usize,
    materials: SmallVec<[*const Material; 2]>,
    /// All else but the name.
    details: Value,
    is_from_gltf: bool,
    keyframes: u64,
}

/// Returns the mesh of each entry's node.
pub(super) fn add(
    layout: &Layout,
    materials: &mut Materials,
    document: &mut GltfDocument,
    job: &mut Job,
) -> io::Result<Vec<Option<WrittenMesh>>> {
    let (geometries, geometry_numbers) = find_geometries(layout, job);
    if geometries.iter().any(|geometry| !geometry.mesh.data().face_ends.is_empty()) {
        job.note("glTF has only triangles, so polygons are cut");
    }
    let mut attributes = geometries.iter().flat_map(|geometry| &geometry.mesh.data().attributes);
    if attributes.any(|attribute| attribute.array.needs_more_than_floats()) {
        job.note("glTF has single precision, so fields such as a point's time are rounded");
    }
    if geometries.iter().any(|geometry| Deformers::of(geometry.mesh.data()).has_dual_quaternions()) {
        job.note("glTF has no dual quaternions, so skins that use them get thinner where they twist");
    }
    let mut primitives: Vec<Vec<WrittenPrimitive>> = Vec::with_capacity(geometries.len());
    for batch in geometries.chunks(BATCH) {
        job.report_progress(0.2 + 0.6 * primitives.len() as f32 / geometries.len() as f32)?;
        let is_compressed = document.accessors.is_compressed;
        let converted: Vec<_> =
            batch.par_iter().map(|geometry| Vertices::of(geometry, is_compressed)).collect();
        for parts in converted {
            primitives.push(parts.into_iter().map(|part| part.add_to(document)).collect());
        }
    }

    let (mut known, mut meshes) = (FxHashMap::default(), vec![None; layout.entries.len()]);
    for (entry, number) in geometry_numbers.into_iter().enumerate() {
        let Some((geometry, shape)) = number.zip(layout.mesh_owner(entry).shape) else { continue };
        let (node, mesh) = (layout.entries[entry].node, geometries[geometry].mesh);
        let morph_targets = mesh.data().morph_targets.len();
        let channels = node
            .components
            .get::<Animation>()
            .filter(|_| morph_targets > 0)
            .map_or(&[][..], |animation| &animation.channels);
        let key = MeshKey {
            geometry,
            materials: shape.materials.iter().map(Arc::as_ptr).collect(),
            details: details(layout, entry, mesh),
            is_from_gltf: layout.is_from_gltf[entry],
            keyframes: keyframes_digest(channels, Owner::Mesh),
        };
        let index = *known.entry(key).or_insert_with_key(|key| {
            let mut json = key.details.clone();
            let of_slots = json["primitives"].take();
            let stated_name = node.components.get::<GltfNode>().and_then(|details| details.mesh.get("name"));
            json["name"] = stated_name.cloned().unwrap_or_else(|| Value::from(&*node.name));
            let mut list = Vec::new();
            for (written, part) in primitives[geometry].iter().zip(mesh.parts()) {
                let mut primitive = written.json(&of_slots[part.material as usize]);
                let user = User { has_colors: written.has_colors, is_from_gltf: key.is_from_gltf };
                materials.assign(&mut primitive, shape.material(part.material), user, document);
                list.push(primitive);
            }
            json["primitives"] = list.into();
            document.packets.number(&mut json);
            document.meshes.push(&json)
        });
        document.clips.add(channels, Target { owner: Owner::Mesh, index });
        meshes[entry] = Some(WrittenMesh { index, morph_targets });
    }
    Ok(meshes)
}

/// The distinct geometries, and which of them each entry's node has.
fn find_geometries<'a>(layout: &'a Layout, job: &mut Job) -> (Vec<Geometry<'a>>, Vec<Option<usize>>) {
    let mut geometries = KeyedList::default();
    let mut number_of = |entry: usize| {
        let shape = layout.node(entry).and(layout.mesh_owner(entry).shape)?;
        let (mut mesh, mut baked) = (shape.mesh.at_rest(), &layout.placements[entry].baked);
        if skins::is_written(layout, entry) || layout.instances.contains_key(&entry) {
            baked = &DAffine3::IDENTITY;
        } else if layout.entries[entry].node.components.has::<Skin>() {
            let name = &layout.entries[entry].node.name;
            job.note(format!("the joints of {name} are not exported with it, so it is fixed in its pose"));
            mesh = &shape.mesh;
        }
        let key = GeometryKey {
            mesh: Arc::as_ptr(mesh),
            baked: baked.to_cols_array().map(f64::to_bits),
            needs: shape.materials.iter().map(|material| Needs::of(material)).collect(),
        };
        Some(geometries.index_with(key, |key| Geometry { mesh, baked, needs: key.needs.clone() }))
    };
    let numbers = (0..layout.entries.len()).map(&mut number_of).collect();
    (geometries.values, numbers)
}

/// The mesh's extras, extensions and weights, with those of each slot as `primitives`.
fn details(layout: &Layout, entry: usize, mesh: &Mesh) -> Value {
    let (mut json, morph_targets) = (Value::Null, mesh.data().morph_targets.len());
    if let Some(details) = layout.entries[entry].node.components.get::<GltfNode>() {
        for (key, member) in details.mesh.iter().filter(|(key, _)| *key != "name") {
            json[key] = member.clone();
        }
        if details.primitives.len() == mesh.material_slots() {
            json["primitives"] = details.primitives.clone().into();
        }
    }
    let weights = layout.mesh_owner(entry).node.components.get::<MorphWeights>();
    if let Some(weights) = weights.filter(|weights| morph_targets > 0 && weights.mesh.len() == morph_targets)
    {
        json["weights"] = weights.mesh.clone().into();
    }
    json
}
