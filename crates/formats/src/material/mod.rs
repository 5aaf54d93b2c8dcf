//! The two families of terms in which files state materials, and how they map to a
//! [`Material`](pluck_model::asset::Material). Readers, writers and old projects share them.

pub mod gltf;
pub mod phong;
