use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::json::JsonMap;
use crate::node_id::NodeId;

/// Marks a group that holds a glTF scene other than the default one, or the nodes that are in no
/// scene. While the group is hidden, a glTF export writes it as such.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherScene {
    /// The scene's extras and extensions. `None` for the nodes that are in no scene.
    pub json: Option<JsonMap>,
    /// The scene's roots that an earlier scene has too.
    pub shared: Vec<NodeId>,
}

impl super::Component for OtherScene {
    const KEY: &'static str = "other_scene";
    const LABEL: &'static str = "Scene";

    fn remap_nodes(mut self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        let scene = Arc::make_mut(&mut self);
        scene.shared = scene.shared.iter().filter_map(|&root| new_id(root)).collect();
        Some(self)
    }
}
