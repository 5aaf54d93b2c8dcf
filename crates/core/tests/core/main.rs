//! The one integration-test binary of the crate.

mod camera;
mod components;
mod faults;
mod figure;
mod files;
mod gltf;
mod history;
mod measuring;
mod meshes;
mod models;
mod ops;
mod picking;
mod placing;
mod plans;
mod read;
mod reload;
mod scenes;
mod sections;
mod units;
mod write;
