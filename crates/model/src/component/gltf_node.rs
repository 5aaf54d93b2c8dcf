use serde::{Deserialize, Serialize};

use crate::asset::Storage;
use crate::json::{JsonMap, is_default};

/// What a glTF file said of a node and its mesh that only an export needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GltfNode {
    #[serde(skip_serializing_if = "is_default")]
    pub extensions: JsonMap,
    /// The mesh's extras and extensions, and its name if that is not the node's.
    #[serde(skip_serializing_if = "is_default")]
    pub mesh: JsonMap,
    /// The extras and extensions of the primitives in each material slot, if any has some.
    #[serde(skip_serializing_if = "is_default")]
    pub primitives: Vec<JsonMap>,
    /// Whether `KHR_node_visibility` switched it off. While hidden it is then exported so, and not left out.
    #[serde(skip_serializing_if = "is_default")]
    pub is_switched_off: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub instancing: Option<Instancing>,
}

/// `EXT_mesh_gpu_instancing`. In the scene each instance is a child, and an export gathers them again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instancing {
    /// The children are named by this and a number.
    pub stem: String,
    /// Each child has its value of these as a property.
    pub attributes: Vec<CustomAttribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CustomAttribute {
    pub name: String,
    pub width: usize,
    pub storage: Storage,
}

impl GltfNode {
    /// Whether the node has extensions, or its mesh has extras or extensions.
    pub fn has_custom_data(&self) -> bool {
        !self.extensions.is_empty() || self.mesh.keys().any(|key| key != "name")
    }

    /// By custom, a mesh's extras name its morph targets.
    pub fn target_name(&self, target: usize) -> Option<&str> {
        self.mesh.get("extras")?["targetNames"][target].as_str().filter(|name| !name.is_empty())
    }

    pub fn name_targets(&mut self, names: Vec<String>) {
        self.mesh.insert("extras".into(), serde_json::json!({ "targetNames": names }));
    }

    pub fn forget_target_names(&mut self) {
        if let Some(serde_json::Value::Object(extras)) = self.mesh.get_mut("extras") {
            extras.remove("targetNames");
            if extras.is_empty() {
                self.mesh.remove("extras");
            }
        }
    }
}

impl super::Component for GltfNode {
    const KEY: &'static str = "gltf_node";
    const LABEL: &'static str = "Node details";
}
