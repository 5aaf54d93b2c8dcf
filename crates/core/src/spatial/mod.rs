//! Trees that find what is near a ray or inside a frustum: one for the scene, two for each mesh.

mod octree;
mod range_tree;
mod triangle_tree;

pub use octree::Octree;
pub(crate) use range_tree::RangeTree;
pub(crate) use triangle_tree::TriangleTree;
