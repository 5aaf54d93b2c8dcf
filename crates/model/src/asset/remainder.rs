//! What only one format can say of a material or a map. Nothing draws or edits it.
//!
//! A writer of that format starts from it and changes what has been edited, so a file keeps its
//! digits, its spelling and all that Pluck doesn't understand.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{JsonMap, is_default};

/// A material as its file stated it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remainder {
    #[default]
    None,
    /// Without its name and its textures.
    Gltf(Value),
    Phong(Box<Phong>),
}

/// A material in the terms of MTL, COLLADA and FBX.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Phong {
    pub color: [f32; 3],
    pub emission: [f32; 3],
    /// Whether `color` and `emission` are linear light, as Blender's are, and not sRGB.
    pub is_linear: bool,
    /// The colour of highlights.
    pub specular: [f32; 3],
    /// The exponent of highlights.
    pub shininess: f32,
    /// All further lines of an MTL file, but for its maps.
    #[serde(skip_serializing_if = "is_default")]
    pub statements: Vec<String>,
}

/// A map as its file stated it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapRemainder {
    /// Its MTL statement, unless that is the usual one for its slot.
    #[serde(skip_serializing_if = "is_default")]
    pub keyword: String,
    /// The options of its MTL statement that don't place the image.
    #[serde(skip_serializing_if = "is_default")]
    pub options: String,
    #[serde(skip_serializing_if = "is_default")]
    pub gltf: Option<Box<GltfMap>>,
}

/// What a glTF file said of a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GltfMap {
    /// Where its material refers to it, as a JSON pointer.
    pub slot: String,
    /// The reference's members, but for its index.
    #[serde(skip_serializing_if = "is_default")]
    pub reference: JsonMap,
    /// The texture's name, extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub texture: JsonMap,
    #[serde(skip_serializing_if = "is_default")]
    pub sampler: JsonMap,
    /// The image's extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub image: JsonMap,
}
