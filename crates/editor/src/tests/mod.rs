//! Flows through the real `App`, in mouse and key verbs. They need a graphics adapter.

mod animation;
#[path = "../../../core/tests/support/blocks.rs"]
pub mod blocks;
mod buildings;
mod cad;
mod desktop;
mod driver;
mod editing;
#[path = "../../../core/tests/core/figure.rs"]
mod figure;
mod files;
mod findings;
mod gltf;
mod hierarchy;
mod imports;
mod input;
mod level;
mod lists;
mod materials;
mod measuring;
mod meshes;
mod pictures;
mod placing;
mod reference;
mod safety;
mod scripting;
mod sections;
mod selecting;
mod viewing;
mod welcome;
