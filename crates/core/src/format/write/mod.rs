//! [`Model`]s to files. A file is replaced whole or not at all.

mod editing_aids;
mod export;
mod gltf;
mod images;
mod obj;
mod options;
mod plain_meshes;
mod ply;
mod side_files;
mod stl;
mod three_mf;

pub use options::{ExportOptions, TextureFormat};

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use super::output::{Job, Staged};
use super::{Error, ErrorKind, Progress, project};
use crate::camera::UpAxis;
use crate::model::{Convention, Model};

/// The endings that [`write()`] knows, in lower case.
pub const WRITE_ENDINGS: &[&str] = &["pluck", "obj", "glb", "gltf", "stl", "3mf", "ply"];

/// Saves or exports `model`, in the format that the ending of `path` names.
///
/// A project keeps everything but the problems. An export leaves out what the user has hidden.
/// glTF and 3MF fix their unit and up axis, and a model that knows its own is converted to those.
/// After a failure or a crash, a file that was at `path` is as it was.
pub fn write(model: &Model, path: &Path, progress: &Progress) -> Result<Written, Error> {
    write_with(model, path, &ExportOptions::default(), progress)
}

/// The same with options, which only glTF has.
pub fn write_with(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Written, Error> {
    run(model, path, options, Mode::Write, progress)
}

/// What [`write_with`] would lose and how large its files would be, without touching the disk.
/// It takes nearly as long. A project loses nothing, and its sizes are given as zero.
pub fn preview(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Written, Error> {
    run(model, path, options, Mode::Preview, progress)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Write,
    Preview,
}

fn run(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    mode: Mode,
    progress: &Progress,
) -> Result<Written, Error> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let unsupported = |message: &str| Err(Error::new(ErrorKind::Unsupported, path, message));
    if !WRITE_ENDINGS.contains(&&*ending) {
        return unsupported(
            "the name must end in .gltf, .stl, .3mf, .ply, .pluck, .obj or .glb, which are the formats that Pluck writes",
        );
    }
    if *options != ExportOptions::default() && !ending.starts_with("gl") {
        return unsupported("texture options and compression are for .glb and .gltf only");
    }
    if let Some(cause) = options.why_not_available() {
        return unsupported(cause);
    }
    let mut model = in_convention(model, fixed_convention(&ending));
    let mut job = Job::new(path, progress);
    if ending != "pluck" {
        editing_aids::leave_out(&mut model, &mut job);
    }
    let model = &*model;
    let sizes = job.run(|job| match &*ending {
        "obj" => obj::write(model, mode, job),
        "glb" => gltf::write_glb(model, options, mode, job),
        "gltf" => gltf::write_gltf(model, options, mode, job),
        "stl" => stl::write(model, mode, job),
        "3mf" => three_mf::write(model, mode, job),
        "ply" => ply::write(model, mode, job),
        _ if mode == Mode::Preview => Ok(Sizes::default()),
        _ => project::write(model, job).map(|()| Sizes::default()),
    })?;
    Ok(Written { notes: job.into_notes(), sizes })
}

/// The unit and the up axis that a format is written in, if it has its own. `ending` is in lower case.
pub fn fixed_convention(ending: &str) -> Option<Convention> {
    match ending {
        "glb" | "gltf" => Some(Convention::GLTF),
        "3mf" => Some(Convention::new(0.001, UpAxis::Z)),
        _ => None,
    }
}

fn in_convention(model: &Model, target: Option<Convention>) -> Cow<'_, Model> {
    let mut model = Cow::Borrowed(model);
    if let Some(target) = target.filter(|&target| model.convention().is_some_and(|own| own != target)) {
        model.to_mut().convert_to(target);
    }
    model
}

/// Writes any other file, such as a picture, as safely as [`write()`] does a model.
pub fn write_bytes(bytes: &[u8], path: &Path) -> Result<(), Error> {
    Job::new(path, &Progress::default()).run(|_| {
        let mut staged = Staged::replacing(path)?;
        staged.write_all(bytes)?;
        staged.sync()?.commit()
    })
}

/// The outcome of a [`write()`] that succeeded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// What the format could not carry. They may hold any text from the model.
    pub notes: Vec<String>,
    /// How large an export is, with its side files.
    pub sizes: Sizes,
}

/// The bytes of an export, by what they hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// Vertices and faces.
    pub meshes: u64,
    /// Textures.
    pub images: u64,
    /// The hierarchy, materials, keyframes and all else.
    pub other: u64,
}

impl Sizes {
    /// All together.
    pub fn total(&self) -> u64 {
        self.meshes + self.images + self.other
    }
}
