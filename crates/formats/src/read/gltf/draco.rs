//! Primitives that Draco compressed: `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use pluck_model::asset::{Array, Attribute, Storage};
use pluck_model::json;
use serde_json::Value;

use super::Gltf;
use super::accessor::Accessor;
use super::schema::Primitive;

pub(super) struct Decoded {
    pub corners: Vec<u32>,
    pub attributes: Vec<Attribute>,
}

pub(super) fn extension_of(primitive: &Primitive) -> Option<&Value> {
    primitive.extensions.get("KHR_draco_mesh_compression")
}

/// The error completes "part of a mesh is left out: ".
pub(super) fn decode(file: Gltf, primitive: &Primitive, extension: &Value) -> Result<Decoded, &'static str> {
    const DAMAGED: &str = "its Draco data is damaged";
    let (bytes, _) = file.buffers.view(json::index(&extension["bufferView"]).ok_or(DAMAGED)?)?;
    // The accessors were held against the file's allowance, so the data must not be far larger.
    let positions = file.document.count_of(primitive.attributes.get("POSITION"));
    let stated = file.document.count_of(primitive.indices.as_ref()).max(positions);
    let most =
        (stated.min(file.buffers.compressed_allowance()) as u64).saturating_mul(2).saturating_add(1024);
    let limits = DecodeLimits::default()
        .with_max_points(most)
        .with_max_faces(most)
        .with_max_decoded_bytes(most.saturating_mul(256));
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .or(Err(DAMAGED))?;

    let mut attributes = Vec::new();
    for (name, id) in extension["attributes"].as_object().into_iter().flatten() {
        let attribute =
            json::index(id).and_then(|id| mesh.attribute_by_unique_id(id as u32)).ok_or(DAMAGED)?;
        let stated = primitive.attributes.get(&**name).and_then(|&index| file.document.accessors.get(index));
        let storage = stated.and_then(Accessor::storage_of).unwrap_or(Storage::FLOAT);
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        let mut values = attribute.read_f32s(mesh.num_points(), width);
        if storage.normalized && attribute.data_type() != draco_core::DataType::Float32 {
            let one = storage.component_type.full_scale();
            values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
        }
        attributes.push(Attribute { name: name.clone(), array: Array { width, storage, values } });
    }
    Ok(Decoded { corners: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
}
