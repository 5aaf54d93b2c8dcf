use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The point in a node's own space about which it turns and scales.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pivot(pub DVec3);

impl super::Component for Pivot {
    const KEY: &'static str = "pivot";
    const LABEL: &'static str = "Pivot";
}
