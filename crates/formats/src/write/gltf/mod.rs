//! glTF export, as one `.glb` or as a `.gltf` with side files.
//!
//! What a glTF file stated is written as it was, unless it has been edited. Lists are numbered
//! afresh, and whatever refers to something that is not exported is left out.

mod accessors;
mod animations;
mod buffers;
mod container;
mod document;
mod file_details;
mod instances;
mod layout;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod placement;
mod primitives;
mod recipe;
mod rounding;
mod skins;
mod tangents;
mod textures;
mod vertices;

pub use container::{write_glb, write_gltf};

use std::io;

use self::animations::Animations;
use self::document::Document;
use self::layout::Layout;
use self::materials::Materials;
use super::ExportOptions;
use super::export::Export;
use crate::output::Job;

fn build(export: &Export, options: &ExportOptions, job: &mut Job) -> io::Result<Document> {
    let mut document = Document::new(options.meshopt);
    file_details::add_packets(export, &mut document);
    let mut animations = Animations::default();
    let layout = Layout::of(export, job);
    let mut materials = Materials::of(export, options, &mut document, job)?;
    let meshes = meshes::add(&layout, &mut materials, &mut animations, &mut document, job)?;
    nodes::add(&layout, &meshes, &mut animations, &mut document, job);
    animations.add_to(&mut document);
    file_details::add(export, materials.variants(), &mut document, job);
    if options.meshopt {
        job.note(
            "compression rounds each mesh to 1/16,000 of its size, and keyframes to as much of their range",
        );
    }
    Ok(document)
}
