use std::sync::Arc;

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use crate::camera::{Camera, Cut};
use crate::node_id::NodeId;

/// A way of looking at the scene, under its node's name. It is in that node's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    pub camera: Camera,
    /// The section, if one is on.
    pub cut: Option<Cut>,
    /// The name of a view mode.
    pub mode: String,
    /// The nodes whose eye is closed. Some may have been deleted since.
    pub hidden: Vec<NodeId>,
    /// The column of the list by which objects are coloured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour_by: Option<String>,
}

impl SavedView {
    /// One with no section, in which nothing is hidden.
    pub fn new(camera: Camera, mode: &str) -> Self {
        Self { camera, cut: None, mode: mode.into(), hidden: Vec::new(), colour_by: None }
    }

    /// The same view of a scene that has been through `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            camera: self.camera.transformed(transform),
            cut: self.cut.map(|cut| cut.transformed(transform)),
            ..self.clone()
        }
    }
}

impl super::Component for SavedView {
    const KEY: &'static str = "view";
    const LABEL: &'static str = "Save view";

    fn remap_nodes(mut self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        let view = Arc::make_mut(&mut self);
        view.hidden = view.hidden.iter().filter_map(|&node| new_id(node)).collect();
        Some(self)
    }
}
