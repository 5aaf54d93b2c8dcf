//! Measurements.
//!
//! Like a saved view, a measurement is a node. So rows, names, undo, copying and saving need no code for it.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::camera::Cut;
use crate::node_id::NodeId;

/// A dimension between points of the scene, which follows the objects that they are on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// What it measures.
    pub kind: MeasurementKind,
    /// Its points, in order.
    pub anchors: Vec<Anchor>,
    /// How far its line and its label stand off from its points, in its own node's space.
    #[serde(default)]
    pub offset: DVec3,
    /// The plane of the section that it belongs to, in its own node's space. It is measured in that
    /// plane, and shows only with that section.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<Cut>,
    /// The direction along which a length is measured, if not from point to point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub along: Option<DVec3>,
}

/// What a [`Measurement`] measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeasurementKind {
    /// From one point to another.
    Distance,
    /// Along any number of points.
    Chain,
    /// At the second of three points.
    Angle,
    /// Within the polygon of its points.
    Area,
    /// The shortest distance between its two anchors' nodes, with all that they contain. The anchors'
    /// points are where that was when it was made.
    Gap,
}

/// A point of a [`Measurement`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The node that it follows, if not the measurement's own.
    pub node: Option<NodeId>,
    /// In that node's space.
    pub point: DVec3,
}

impl Measurement {
    /// One whose line runs through its points.
    pub fn new(kind: MeasurementKind, anchors: Vec<Anchor>) -> Self {
        Self { kind, anchors, offset: DVec3::ZERO, section: None, along: None }
    }
}

impl super::Component for Measurement {
    const KEY: &'static str = "measurement";
    const LABEL: &'static str = "Measurement";

    fn remap_nodes(mut self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        for node in Arc::make_mut(&mut self).anchors.iter_mut().flat_map(|anchor| &mut anchor.node) {
            *node = new_id(*node)?;
        }
        Some(self)
    }
}
