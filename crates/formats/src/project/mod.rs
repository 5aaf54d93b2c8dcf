//! The `.pluck` project file: a zip archive that holds a whole [`Model`](pluck_model::model::Model).
//!
//! `docs/reference/project-format.md` describes it. Binary entries are stored uncompressed and in blocks, so
//! that opening is little more than copying, on all cores.

mod archive;
mod asset_id;
mod binary;
mod description;
mod file_record;
mod incremental;
mod materials;
mod meshes;
mod numbering;
mod open;
mod save;
mod sources;
mod unfailing;
mod version_2;

pub use asset_id::AssetId;
pub use incremental::IncrementalProject;
pub(crate) use open::read;
pub(crate) use save::write;
pub use save::{Replace, save_project};

/// The version that is written, and the newest that is read.
const VERSION: u32 = 3;
const FORMAT: &str = "pluck-project";

const MANIFEST_ENTRY: &str = "manifest.json";
const SCENE_ENTRY: &str = "scene.json";

/// The most nodes that a project holds.
const MAX_NODES: usize = 1 << 24;

fn mesh_entry(block: usize) -> String {
    format!("meshes/{block}.bin")
}

fn source_entry(source: usize) -> String {
    format!("sources/{source}.bin")
}

/// Only the ending comes from the image's name, so that the entry is safe to unpack.
fn image_entry(image: usize, name: &str) -> String {
    let plain =
        |ending: &&str| (1..=4).contains(&ending.len()) && ending.bytes().all(|b| b.is_ascii_alphanumeric());
    format!(
        "images/{image}.{}",
        name.rsplit_once('.').map(|(_, ending)| ending).filter(plain).unwrap_or("bin")
    )
}
