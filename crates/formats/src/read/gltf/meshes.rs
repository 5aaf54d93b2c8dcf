//! Each glTF mesh becomes one shape. Meshes that differ only in their materials share their geometry.

use std::sync::Arc;

use pluck_model::asset::Shape;
use pluck_model::json::JsonMap;
use pluck_model::model::ProblemKind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;
use smallvec::SmallVec;

use super::materials::Materials;
use super::mesh_builder::{self, Geometry};
use super::nodes::Hierarchy;
use super::schema::{Attributes, Mesh, Primitive};
use super::{Gltf, draco, extensions};
use crate::Error;
use crate::lists::KeyedList;
use crate::read::limits::MAX_CORNERS;
use crate::read::problems::Problems;

pub(super) struct BuiltMesh {
    pub shape: Shape,
    /// See [`GltfNode::primitives`](pluck_model::component::GltfNode).
    pub primitive_json: Vec<JsonMap>,
}

/// All that decides a primitive's part of a mesh.
#[derive(PartialEq, Eq, Hash)]
struct PrimitiveKey<'a> {
    attributes: &'a Attributes,
    targets: &'a [Attributes],
    indices: Option<usize>,
    mode: Option<u32>,
    draco: Option<&'a Value>,
    class: usize,
}

/// Primitives that agree in these can share a material slot, and be written as one.
#[derive(PartialEq, Eq, Hash)]
struct ClassKey<'a> {
    material: Option<usize>,
    further_attributes: SmallVec<[&'a str; 4]>,
    variants: &'a Value,
    others: JsonMap,
}

/// A mesh whose geometry is the first of its kind.
struct Distinct<'a> {
    mesh: &'a Mesh,
    classes: SmallVec<[usize; 2]>,
    first_node: usize,
}

/// For each mesh, its shape if a node shows it and anything in it is sound.
pub(super) fn build(
    file: Gltf,
    hierarchy: &Hierarchy,
    materials: &mut Materials,
    problems: &mut Problems,
) -> Result<Vec<Option<BuiltMesh>>, Error> {
    let Gltf { document, source, .. } = file;
    let first_nodes = first_nodes(file, hierarchy);
    let (distinct, geometry_numbers) = find_distinct(file, &first_nodes);
    check_size(file, &distinct, hierarchy)?;

    let built = distinct.par_iter().map(|Distinct { mesh, classes, .. }| {
        source.check_cancelled()?;
        mesh_builder::build(file, &mesh.primitives, classes)
    });
    let geometries = built.collect::<Result<Vec<Geometry>, Error>>()?;
    for (geometry, distinct) in geometries.iter().zip(&distinct) {
        for fault in &geometry.faults {
            problems.note(ProblemKind::Malformed, source.path, Some(distinct.first_node), fault);
        }
    }

    let mut meshes = Vec::with_capacity(document.meshes.len());
    for ((mesh, number), node) in document.meshes.iter().zip(geometry_numbers).zip(first_nodes) {
        source.check_cancelled()?;
        let geometry = number.map(|number| &geometries[number]);
        let Some((geometry, built)) = geometry.and_then(|geometry| Some((geometry, geometry.mesh.as_ref()?)))
        else {
            meshes.push(None);
            continue;
        };
        let primitives = geometry.slot_primitives.iter().map(|&primitive| &mesh.primitives[primitive]);
        let used = primitives.clone().map(|primitive| materials.of_primitive(primitive, node, problems));
        let shape = Shape::new(Arc::clone(built), used);
        let mut primitive_json: Vec<_> = primitives.map(carried_json).collect();
        if primitive_json.iter().all(JsonMap::is_empty) {
            primitive_json = Vec::new();
        }
        meshes.push(Some(BuiltMesh { shape, primitive_json }));
    }
    Ok(meshes)
}

fn carried_json(primitive: &Primitive) -> JsonMap {
    extensions::carried(&primitive.extensions, &primitive.extras)
}

fn first_nodes(file: Gltf, hierarchy: &Hierarchy) -> Vec<Option<usize>> {
    let mut first_nodes = vec![None; file.document.meshes.len()];
    for (node, placed) in hierarchy.placed.iter().enumerate() {
        if let Some(mesh) = placed.mesh {
            first_nodes[mesh].get_or_insert(node);
        }
    }
    first_nodes
}

/// The distinct geometries, and which of them each mesh has.
fn find_distinct<'a>(
    file: Gltf<'a>,
    first_nodes: &[Option<usize>],
) -> (Vec<Distinct<'a>>, Vec<Option<usize>>) {
    let mut distinct = KeyedList::default();
    let mut number_of = |mesh: &'a Mesh, first_node: usize| {
        let classes = classes_of(mesh);
        let key = |(primitive, &class): (&'a Primitive, &usize)| PrimitiveKey {
            attributes: &primitive.attributes,
            targets: &primitive.targets,
            indices: primitive.indices,
            mode: primitive.mode,
            draco: draco::extension_of(primitive),
            class,
        };
        let keys: Vec<_> = mesh.primitives.iter().zip(&classes).map(key).collect();
        distinct.index_with(keys, |_| Distinct { mesh, classes, first_node })
    };
    let meshes = file.document.meshes.iter().zip(first_nodes);
    let numbers = meshes.map(|(mesh, node)| Some(number_of(mesh, (*node)?))).collect();
    (distinct.values, numbers)
}

/// For each primitive, the index of the first that it can share a material slot with.
fn classes_of(mesh: &Mesh) -> SmallVec<[usize; 2]> {
    if mesh.primitives.len() == 1 {
        return smallvec::smallvec![0];
    }
    let mut firsts = FxHashMap::default();
    let classes = mesh.primitives.iter().enumerate().map(|(index, primitive)| {
        let names = primitive.attributes.keys().map(|name| &**name);
        let key = ClassKey {
            material: primitive.material,
            further_attributes: names.filter(|name| !mesh_builder::OWN_FIELDS.contains(name)).collect(),
            variants: &primitive.extensions["KHR_materials_variants"],
            others: carried_json(primitive),
        };
        *firsts.entry(key).or_insert(index)
    });
    classes.collect()
}

/// A file can name the same data any number of times, so what it comes to is limited.
fn check_size(file: Gltf, distinct: &[Distinct], hierarchy: &Hierarchy) -> Result<(), Error> {
    let document = file.document;
    let vertices_of = |primitive: &Primitive| document.count_of(primitive.attributes.get("POSITION"));
    let corners_of = |primitive: &Primitive| {
        primitive.indices.as_ref().map_or(vertices_of(primitive), |index| document.count_of(Some(index)))
    };
    // Each posed node has a mesh of its own.
    let stated_nodes =
        hierarchy.placed.iter().filter_map(|placed| Some((&document.nodes[placed.stated?], placed.mesh?)));
    let posed = stated_nodes.filter(|(node, _)| node.skin.is_some() || !node.weights.is_empty());
    let posed: Vec<_> = posed.map(|(_, mesh)| &document.meshes[mesh]).collect();

    let (mut corners, mut vectors, mut has_draco) = (0_usize, 0_usize, false);
    for mesh in distinct.iter().map(|distinct| distinct.mesh) {
        let mut further = rustc_hash::FxHashSet::default();
        let mut vertices = 0_usize;
        for primitive in &mesh.primitives {
            corners = corners.saturating_add(corners_of(primitive));
            vertices = vertices.saturating_add(vertices_of(primitive).min(corners_of(primitive)));
            has_draco |= draco::extension_of(primitive).is_some();
            let lists = std::iter::once(&primitive.attributes).chain(&primitive.targets).enumerate();
            further
                .extend(lists.flat_map(|(list, attributes)| attributes.keys().map(move |name| (list, name))));
        }
        vectors = vectors.saturating_add(vertices.saturating_mul(further.len()));
    }
    let posed_corners =
        posed.iter().flat_map(|mesh| &mesh.primitives).map(corners_of).fold(0, usize::saturating_add);

    let allowance = if has_draco { file.buffers.compressed_allowance() } else { file.buffers.allowance() };
    let most_corners = allowance.min(MAX_CORNERS / 3);
    if corners > most_corners {
        return Err(file.source.past_limit(most_corners, "corners for its size"));
    }
    let most_vectors = allowance.saturating_mul(8);
    if vectors.max(posed_corners) > most_vectors {
        return Err(file.source.past_limit(most_vectors, "attribute values for its size"));
    }
    Ok(())
}
