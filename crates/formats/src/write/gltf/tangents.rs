//! MikkTSpace tangents, for the materials that glTF requires them for.

use pluck_model::asset::{MapSlot, Material, MeshData, ShadedVertex, TextureMap, corner_tangents};

use crate::lists::KeyedList;
use crate::material::gltf;

/// The set of texture coordinates that a material needs tangents along. A reader makes its own only
/// from the normal map, so anisotropy and other normal maps need them stated where that is absent.
pub(super) fn set_needed_by(material: &Material) -> Option<u32> {
    if material.own_map(MapSlot::Normal).is_some_and(|map| map.image.is_some()) {
        return None;
    }
    let is_directed = |map: &&TextureMap| {
        let pointer = map.remainder.gltf.as_ref().map_or("", |gltf| &gltf.slot);
        map.slot == Some(MapSlot::ClearcoatNormal)
            || pointer.ends_with("NormalTexture")
            || pointer.ends_with("anisotropyTexture")
    };
    let is_anisotropic = gltf::stated(material)["extensions"]["KHR_materials_anisotropy"].is_object();
    material.maps.iter().find(is_directed).map(TextureMap::uv_set).or(is_anisotropic.then_some(0))
}

/// Returns a tangent for each vertex. A vertex whose triangles disagree is repeated.
pub(super) fn generate(
    data: &MeshData,
    set: u32,
    vertices: &mut Vec<ShadedVertex>,
    indices: &mut [u32],
) -> Vec<[f32; 4]> {
    let of_corners = corner_tangents(data, set, vertices, indices);
    let mut distinct = KeyedList::default();
    for (index, tangent) in indices.iter_mut().zip(of_corners) {
        let key = (*index, tangent.map(f32::to_bits));
        *index = distinct.index_with(key, |_| (vertices[*index as usize], tangent)) as u32;
    }
    *vertices = distinct.values.iter().map(|&(vertex, _)| vertex).collect();
    distinct.values.into_iter().map(|(_, tangent)| tangent).collect()
}
