//! glTF export, as one `.glb` or as a `.gltf` with side files.
//!
//! What a glTF file stated is written as it was, unless it has been edited. Lists are numbered
//! afresh, and whatever refers to something that is not exported is left out.
//!
//! Unnamed things get the names that Pluck shows, the default scene comes first, strips and fans become
//! lists, and quantised vertices become floats. Where merged files disagree in their own extras or
//! extensions, the first file's are written, with a note.

mod accessors;
mod animations;
mod buffers;
mod colliders;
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
mod readers;
mod recipe;
mod rounding;
mod skins;
mod tangents;
mod textures;
mod vertices;

pub(crate) use colliders::unscale_colliders;
pub use container::{write_glb, write_gltf};

use std::io;

use document::WrittenImage;

use self::document::GltfDocument;
use self::layout::Layout;
use self::materials::Materials;
use super::WrittenTexture;
use super::export::Export;
use crate::output::Job;

fn build(export: &Export, job: &mut Job) -> io::Result<GltfDocument> {
    let mut document = GltfDocument::default();
    document.accessors.is_compressed = job.options.meshopt;
    file_details::add_packets(export, &mut document);
    let layout = Layout::of(export, job);
    let mut materials = Materials::of(export, &mut document, job)?;
    let meshes = meshes::add(&layout, &mut materials, &mut document, job)?;
    nodes::add(&layout, &meshes, &mut document, job);
    std::mem::take(&mut document.clips).add_to(&mut document);
    file_details::add(export, &materials.variants.values, &mut document, job);
    if job.options.meshopt {
        job.note(
            "compression rounds each mesh to 1/16,000 of its size, and keyframes to as much of their range",
        );
    }
    readers::note_unread(&mut document, job);
    job.textures = document.images.iter().map(describe).collect();
    job.textures.sort_by_key(|texture| std::cmp::Reverse(texture.bytes));
    Ok(document)
}

fn describe(WrittenImage { image, .. }: &WrittenImage) -> WrittenTexture {
    WrittenTexture { name: image.name().into(), bytes: image.bytes().len() as u64 }
}
