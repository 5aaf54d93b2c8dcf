//! Files to [`Model`](pluck_model::model::Model)s and back.

mod error;
mod image_kind;
mod images;
mod lists;
mod material;
mod originals;
mod output;
mod paths;
mod printable;
mod project;
mod read;
mod table;
mod write;
mod xmp;

pub use error::{Error, ErrorKind};
pub use material::gltf::material_at;
pub use originals::Originals;
pub use output::abandon_writes;
pub use pluck_model::progress::Progress;
pub use printable::printable;
pub use project::{AssetId, IncrementalProject, Replace, save_project};
pub use read::{
    Fineness, GUARDED_THREAD, ReadOptions, count_problems, locate_textures, may_abort, models_in_archive,
    read, read_texture, read_with, sample_so_far,
};
pub use table::{READ_ENDINGS, WRITE_ENDINGS};
pub use write::{
    Engine, ExportOptions, NO_SOLID, Sizes, TextureFormat, Written, WrittenTexture, fixed_convention,
    preview, usual_convention, write, write_bytes,
};

/// How the files that Pluck writes name their writer.
const GENERATOR: &str = concat!("Pluck ", env!("CARGO_PKG_VERSION"));

/// Whether some version of Pluck wrote the glTF file that has this `asset`.
fn is_ours(asset: &serde_json::Value) -> bool {
    asset["generator"].as_str().is_some_and(|generator| generator.starts_with("Pluck "))
}
