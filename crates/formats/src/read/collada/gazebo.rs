//! Gazebo's models lean on what the simulator does, and not on what their files say.
//!
//! A file counts as one if it lies in a `meshes` folder beside `materials/textures` or `model.config`. Gazebo
//! ignores `up_axis`, so Z is up. If the file names no image at all, a material `Bark` gets
//! `bark_diffuse.png`. Both guesses are reported.

use std::path::Path;

use pluck_model::asset::{MapSlot, TextureMap};

use crate::read::SourceFile;
use crate::read::builder::ModelBuilder;

/// Whether the file lies as in one of them: in `meshes`, beside `materials/textures` or `model.config`.
pub(super) fn is_model(source: &SourceFile) -> bool {
    let path = crate::read::files::normalized(source.path);
    let Some(model) = path.parent().filter(|folder| folder.ends_with("meshes")).and_then(Path::parent) else {
        return false;
    };
    source.storage.is_folder(&model.join("materials/textures"))
        || source.storage.is_file(&model.join("model.config"))
}

/// A script of the simulator's may give a material its texture, which is then named after it.
pub(super) fn texture_by_name(material: &str, builder: &mut ModelBuilder) -> Option<TextureMap> {
    let stem = material.trim_end_matches(|letter: char| letter.is_ascii_digit() || "_.".contains(letter));
    let name = format!("{}_diffuse.png", stem.to_lowercase());
    builder.textures.lookup.find_image(&name, None)?;
    let node = builder.nodes.len();
    let message = format!("material {material:.200} names no texture; {name} is used, by its name");
    builder.malformed(Some(node), message);
    Some(builder.map(MapSlot::Color, &name, builder.source.path, node))
}
