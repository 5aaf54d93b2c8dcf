//! Scenes, file formats, picking and undo for the Pluck editor. Needs no GPU and no window.

pub mod asset;
pub mod camera;
pub mod format;
pub mod geometry;
pub mod model;

pub use glam;
