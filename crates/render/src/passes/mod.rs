//! One file for each way of drawing, with its WGSL beside it.

pub(crate) mod composite;
pub(crate) mod exact_edges;
pub(crate) mod glass;
pub(crate) mod grid;
pub(crate) mod highlights;
pub(crate) mod layer;
pub(crate) mod lines;
pub(crate) mod markers;
pub(crate) mod mesh;
pub(crate) mod occlusion;
pub(crate) mod outline;
pub(crate) mod outlined;
pub(crate) mod pipeline;
pub(crate) mod resolve;
pub(crate) mod screen;
pub(crate) mod shadow;
pub(crate) mod splats;
pub(crate) mod wireframe;
