//! Finds the objects that are near a ray or inside a frustum.

mod octree;

pub use octree::Octree;
