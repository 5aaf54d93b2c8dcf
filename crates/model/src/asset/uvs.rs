//! One set of texture coordinates that needs no rotation, which is all that OBJ has.

use glam::Vec2;

use super::{CornerIndices, MapSlot, Material, MeshData, Shape, TextureMap};

/// The map whose coordinates count most.
pub fn leading_map(material: &Material) -> Option<&TextureMap> {
    material.color_map().or(material.own_map(MapSlot::Normal))
}

/// `data`, in which each face has the set of its material's leading map. A transform with a rotation
/// is applied. `None` if that is what the first set holds already.
pub fn with_leading_uvs(data: &MeshData, shape: &Shape) -> Option<MeshData> {
    let map_of = |slot: u32| {
        leading_map(shape.material(slot)).filter(|map| map.uv_set() > 0 || map.layout.rotation != 0.0)
    };
    if matches!(data.corner_uvs, CornerIndices::Own(_))
        || data.face_runs.iter().all(|run| map_of(run.material).is_none())
    {
        return None;
    }
    let mut changed = data.without_deformers();
    changed.attributes.clear();
    changed.uvs.resize(data.positions.len(), Vec2::ZERO);
    changed.corner_uvs = CornerIndices::SameAsPosition;
    for (run, faces) in data.runs() {
        let Some(map) = map_of(run.material) else { continue };
        let further = data.further_uvs(map.uv_set());
        let turned = (map.layout.rotation != 0.0).then(|| map.layout.image_from_mesh());
        for corner in faces.flat_map(|face| data.face(face)) {
            let position = data.corners[corner];
            let first_set = || data.corner_uv(corner).unwrap_or_default();
            let uv = further.as_ref().map_or_else(first_set, |uvs| uvs(position));
            changed.uvs[position as usize] = turned.map_or(uv, |turned| turned.transform_point2(uv));
        }
    }
    Some(changed)
}
