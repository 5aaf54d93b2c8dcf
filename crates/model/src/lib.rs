//! Plain data: geometry, cameras, meshes, materials, images and components, and the
//! [`Model`](model::Model) that readers return and writers take.

pub mod asset;
pub mod camera;
pub mod component;
pub mod finding;
pub mod geometry;
pub mod hash;
pub mod json;
pub mod lists;
pub mod model;
pub mod node_id;
pub mod progress;
pub mod sync;
