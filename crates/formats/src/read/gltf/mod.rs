//! glTF 2.0 and GLB.
//!
//! What Pluck edits becomes nodes, meshes and materials. All else is kept as JSON on whatever owns
//! it, with nothing in it that refers to the file's lists by number. Every reference is checked, and
//! a fault costs only the part that has it.
//!
//! Kept JSON thus follows every edit, copy and merge with no code of its own. The names and extras of
//! accessors and buffers are not kept, nor are channels that change nothing known. An image's name becomes
//! its file name.
//!
//! The schema and the accessor reader are our own, because the gltf crate holds transforms as `f32`, drops
//! what it doesn't know, refuses a file for one fault, and panics on some bad indices.

mod accessor;
mod animations;
mod buffers;
mod colliders;
mod components;
mod container;
mod cut_off;
mod draco;
mod extensions;
mod instances;
mod materials;
mod mesh_builder;
mod meshes;
mod meshopt;
mod nodes;
mod schema;
mod textures;
mod unused;

use pluck_model::camera::UpAxis;
use pluck_model::model::{Model, ProblemKind};

use self::animations::Channels;
use self::buffers::Buffers;
use self::colliders::Colliders;
use self::extensions::Extensions;
use self::materials::Materials;
use self::schema::GltfJson;
use super::files::Input;
use super::problems::Problems;
use super::textures::Textures;
use super::{SourceFile, is_worth_opening};
use crate::Error;

pub(crate) fn read(file: Input, source: &SourceFile) -> Result<Model, Error> {
    let bytes = source.bytes(file)?;
    let (mut document, binary_chunk) = container::parse(&bytes, source)?;
    let mut problems = Problems::default();
    let colliders = Colliders::take(&mut document);
    let extensions = Extensions::sort_out(&mut document, source, &mut problems)?;
    let mut textures = Textures::beside(source);
    let buffers = Buffers::load(&document, binary_chunk, source, &mut textures.lookup, &mut problems);
    let file = Gltf { document: &document, buffers: &buffers, source };
    if cut_off::is_cut_off(file) {
        let message = "its data ends in zero bytes where numbers belong; it seems to be cut off";
        problems.note(ProblemKind::Malformed, source.path, None, message);
    }
    source.report_progress(0.3)?;

    let mut channels = Channels::read(file, &mut problems);
    let mut hierarchy = nodes::place(file, &mut problems)?;
    let mut materials = Materials::new(file, &mut channels, textures);
    let meshes = meshes::build(file, &hierarchy, &mut materials, &mut problems)?;
    components::attach(file, &mut hierarchy, &meshes, &channels, &colliders, &mut problems);

    let mut losses = extensions.into_losses();
    losses.extend(unused::losses(file, &hierarchy, &channels, &colliders, &mut materials));
    let mut model = Model::of(hierarchy.into_nodes(&meshes));
    if !model.nodes.iter().any(is_worth_opening) {
        return Err(source.nothing_to_show(problems, "its scene has no meshes"));
    }
    for loss in losses {
        problems.note(ProblemKind::Unsupported, source.path, None, loss);
    }
    components::describe_file(file, &mut model.nodes[0]);
    model.pose_meshes();
    model.files = materials.maps.textures.finish(source, &mut problems)?;
    model.problems = problems.into_list(source.path);
    Ok(Model { up: Some(UpAxis::Y), metres_per_unit: Some(1.0), ..model })
}

/// A parsed file with its data.
#[derive(Clone, Copy)]
struct Gltf<'a> {
    document: &'a GltfJson,
    buffers: &'a Buffers<'a>,
    source: &'a SourceFile<'a>,
}
