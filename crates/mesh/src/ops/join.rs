use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::shading::FINE_MESH_FACES;
use pluck_model::asset::{Attribute, CornerIndices, Element, Mesh, MeshData, Shape, Smoothing};
use pluck_model::lists::push_indexed;
use rustc_hash::FxHashMap;

use super::transform::baked;

/// One shape that holds all of `parts`, each with its transform baked in.
///
/// `None` if there are no parts, or the result is past the limits of a mesh.
pub fn join(parts: &[(Shape, DAffine3)]) -> Option<Shape> {
    let total = |count: fn(&MeshData) -> usize| -> usize {
        parts.iter().map(|(shape, _)| count(shape.mesh.data())).sum()
    };
    let longest = total(|data| {
        data.corners.len().max(data.positions.len()).max(data.uvs.len()).max(data.normals.len())
    });
    if longest >= u32::MAX as usize {
        return None;
    }
    let fine = total(MeshData::face_count) >= FINE_MESH_FACES;
    let mut joined = MeshData {
        corner_uvs: joined_form(parts, |data| &data.corner_uvs),
        corner_normals: joined_form(parts, |data| &data.corner_normals),
        ..MeshData::default()
    };
    let (mut materials, mut known) = (Vec::new(), FxHashMap::default());
    for (shape, transform) in parts {
        let slots = shape.materials.iter().map(|material| {
            let add = || push_indexed(&mut materials, material.clone());
            *known.entry(Arc::as_ptr(material)).or_insert_with(add)
        });
        let mut part = baked(shape.mesh.data(), transform);
        if fine && part.face_count() < FINE_MESH_FACES {
            // A coarse part is drawn flat, and must not turn smooth by becoming part of a fine mesh.
            let unstated = part.face_runs.iter_mut().filter(|run| run.smoothing == Smoothing::Unstated);
            unstated.for_each(|run| run.smoothing = Smoothing::Off);
        }
        append(&mut joined, &part, &slots.collect::<Vec<_>>());
    }
    for attribute in &mut joined.attributes {
        attribute.array.pad_to(joined.positions.len());
    }
    Some(Shape::new(Arc::new(Mesh::new(joined).ok()?), materials))
}

/// The leanest form of indices that can hold an attribute of all the parts, still empty.
fn joined_form(parts: &[(Shape, DAffine3)], indices: fn(&MeshData) -> &CornerIndices) -> CornerIndices {
    let shared = |form: &CornerIndices| parts.iter().all(|(shape, _)| indices(shape.mesh.data()) == form);
    let lean = [CornerIndices::None, CornerIndices::SameAsPosition].into_iter().find(shared);
    lean.unwrap_or(CornerIndices::Own(Vec::new()))
}

fn append(joined: &mut MeshData, part: &MeshData, slots: &[u32]) {
    let first = joined.positions.len() as u32;
    if !part.colors.is_empty() || !joined.colors.is_empty() {
        joined.colors.resize(first as usize, MeshData::NO_COLOR);
        joined.colors.extend_from_slice(&part.colors);
        joined.colors.resize(first as usize + part.positions.len(), MeshData::NO_COLOR);
    }
    joined.positions.extend_from_slice(&part.positions);
    for Attribute { name, array } in &part.attributes {
        Attribute::append(&mut joined.attributes, name, first as usize, array);
    }

    for (joined, added, offset) in [
        (&mut joined.corner_uvs, &part.corner_uvs, joined.uvs.len() as u32),
        (&mut joined.corner_normals, &part.corner_normals, joined.normals.len() as u32),
    ] {
        if let CornerIndices::Own(joined) = joined {
            let added = (0..part.corners.len()).map(|corner| added.get(corner, &part.corners));
            joined.extend(added.map(|index| index.map_or(CornerIndices::ABSENT, |index| index + offset)));
        }
    }
    joined.uvs.extend_from_slice(&part.uvs);
    joined.normals.extend_from_slice(&part.normals);

    let corners: Vec<u32> = part.corners.iter().map(|position| position + first).collect();
    for (run, faces) in part.runs() {
        for face in faces {
            joined.push_face(&corners[part.face(face)], slots[run.material as usize], run.smoothing);
        }
    }
    let moved = |element: &Element| Element {
        material: slots[element.material as usize],
        positions: element.positions.iter().map(|position| position + first).collect(),
    };
    joined.lines.extend(part.lines.iter().map(moved));
    joined.points.extend(part.points.iter().map(moved));
}
