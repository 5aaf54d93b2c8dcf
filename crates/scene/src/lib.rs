//! The hecs world of a scene, its edits and undo, and picking in it.

pub mod document;
pub mod pick;
pub mod scene;
pub mod spatial;
