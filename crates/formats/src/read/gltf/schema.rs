//! The JSON of a file. The lists that can be long have types. The rest stays JSON, so that a fault
//! in it can't stop the file, and so that it can be written again as it was.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GltfJson {
    pub asset: Value,
    pub accessors: Vec<Accessor>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Value,
    pub scenes: Value,
    pub animations: Value,
    pub cameras: Value,
    pub images: Value,
    pub materials: Value,
    pub samplers: Value,
    pub skins: Value,
    pub textures: Value,
    pub extensions_required: Value,
    pub extensions: Value,
    pub extras: Value,
}

impl GltfJson {
    /// How many elements an accessor states. One that doesn't exist has none.
    pub fn count_of(&self, accessor: Option<&usize>) -> usize {
        accessor.and_then(|&index| self.accessors.get(index)).map_or(0, |stated| stated.count)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    pub byte_offset: usize,
    pub component_type: u32,
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: AccessorKind,
    pub sparse: Option<Box<Sparse>>,
    pub extensions: Option<Box<Value>>,
}

/// An accessor's `type`. Each variant's value is its number of components.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AccessorKind {
    Scalar = 1,
    Vec2 = 2,
    Vec3 = 3,
    Vec4 = 4,
    Mat4 = 16,
    #[default]
    #[serde(other)]
    Other = 0,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: DataPlace,
    pub values: DataPlace,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DataPlace {
    pub buffer_view: usize,
    pub byte_offset: usize,
    pub component_type: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extensions: Value,
    pub extras: Value,
}

/// The accessor of each attribute, by its name.
pub(super) type Attributes = BTreeMap<Box<str>, usize>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: Value,
    pub extras: Value,
}

/// Transforms are `f64`, since `f32` moves objects in map coordinates by centimetres.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub camera: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Vec<f32>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Value,
    pub extras: Value,
}
