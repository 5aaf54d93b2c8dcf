use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{JsonMap, is_default};

/// What a glTF file said of itself. It holds for its node and all below, and a node that is taken
/// from there takes a copy along.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GltfFile {
    /// The asset's copyright, extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub asset: JsonMap,
    /// The extras and extensions at the top of the file.
    #[serde(skip_serializing_if = "is_default")]
    pub root: JsonMap,
    /// The default scene's name, extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: JsonMap,
    /// The list of `KHR_materials_variants`. No two have one name.
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Vec<Value>,
    /// The extensions that it required.
    #[serde(skip_serializing_if = "is_default")]
    pub required: Vec<String>,
    /// Whether the translation of the file's root came from `CESIUM_RTC`.
    #[serde(skip_serializing_if = "is_default")]
    pub has_rtc: bool,
    /// What the file held and the scene doesn't, as projects of version 2 stored it. Later ones have
    /// that in their sources.
    #[serde(skip_serializing_if = "is_default")]
    pub losses: Vec<String>,
}

impl GltfFile {
    /// The file's copyright notice.
    pub fn copyright(&self) -> Option<&str> {
        self.asset.get("copyright")?.as_str()
    }

    /// The names of its material variants.
    pub fn variant_names(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().filter_map(|variant| variant["name"].as_str())
    }
}

impl super::Component for GltfFile {
    const KEY: &'static str = "gltf_file";
    const LABEL: &'static str = "File details";
}
