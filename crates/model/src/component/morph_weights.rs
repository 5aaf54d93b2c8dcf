use serde::{Deserialize, Serialize};

/// How much each morph target of a node's mesh counts. Without this, none does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MorphWeights {
    /// The mesh's defaults. Either list may be empty.
    pub mesh: Vec<f32>,
    /// What the node has in place of the mesh's defaults.
    pub node: Vec<f32>,
}

impl MorphWeights {
    /// One for each morph target.
    pub fn weights(&self) -> &[f32] {
        if self.node.is_empty() { &self.mesh } else { &self.node }
    }
}

impl super::Component for MorphWeights {
    const KEY: &'static str = "morph_weights";
    const LABEL: &'static str = "Morph weights";
}
