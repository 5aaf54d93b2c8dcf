//! [`Model`]s to files. A file is replaced whole or not at all.

pub(crate) mod bcf;
mod conventions;
mod editing_aids;
mod engine;
mod export;
pub(crate) mod gltf;
pub(crate) mod obj;
mod options;
pub(crate) mod page;
mod plain_meshes;
pub(crate) mod ply;
mod printing;
mod side_files;
pub(crate) mod stl;
pub(crate) mod three_mf;
mod xml;

pub use conventions::{fixed_convention, usual_convention};
pub use engine::Engine;
pub use options::{ExportOptions, TextureFormat};
pub use printing::NO_SOLID;

use std::io::{self, Write};
use std::path::Path;

use pluck_model::component::GltfFile;
use pluck_model::model::{FileRead, Model};

use super::output::{Job, Staged};
use super::table::{FileType, WRITE_ENDINGS};
use super::{Error, ErrorKind, Progress, project};

/// Saves or exports `model`, in the format that the ending of `path` names.
///
/// A project keeps everything but the problems. An export leaves out what the user has hidden.
/// glTF and 3MF fix their unit and up axis, and a model that knows its own is converted to those.
/// STL is then in millimetres with Z up.
///
/// Whatever is at `path` is replaced; [`Originals`](super::Originals) tells whether that is safe.
/// After a failure or a crash, a file that was at `path` is as it was.
pub fn write(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Written, Error> {
    run(model, *options, Job::new(path, progress))
}

/// What [`write()`] would lose and how large its files would be, without touching the disk.
/// It takes nearly as long. A project loses nothing, and its sizes are given as zero.
pub fn preview(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Written, Error> {
    let mut job = Job::new(path, progress);
    job.is_preview = true;
    run(model, *options, job)
}

fn run(model: &Model, options: ExportOptions, mut job: Job) -> Result<Written, Error> {
    let path = job.path;
    let ending = crate::read::files::ending(path);
    let unsupported = |message: &str| Err(Error::new(ErrorKind::Unsupported, path, message));
    if !WRITE_ENDINGS.contains(&&*ending) {
        let endings = WRITE_ENDINGS.join(", .");
        return unsupported(&format!(
            "the name must end in one of the formats that Pluck writes: .{endings}"
        ));
    }
    if options.are_for_gltf() && !ending.starts_with("gl") {
        return unsupported("engines, texture options and compression are for .glb and .gltf only");
    }
    if (options.metres_per_unit.is_some() || options.up.is_some())
        && !["obj", "stl", "ply"].contains(&&*ending)
    {
        return unsupported("a unit and an up axis can be chosen only for .obj, .stl and .ply");
    }
    if let Some(cause) = options.why_not_available() {
        return unsupported(cause);
    }
    if let Some(cause) = options.conflict() {
        return unsupported(&cause);
    }
    job.options = options;
    let Some(write) = FileType::with_ending(&ending).and_then(|kind| kind.write) else {
        job.run(|job| if job.is_preview { Ok(()) } else { project::write(model, job) })?;
        return Ok(Written { notes: job.notes(), ..Written::default() });
    };
    if ending == "bcf" {
        let sizes = job.run(|job| write(model, job))?;
        return Ok(Written { notes: job.notes(), losses: job.losses(), sizes, ..Written::default() });
    }
    note_what_readers_left_out(model, &mut job);
    let mut model = conventions::converted(model, &ending, &mut job);
    if ending != "html" {
        editing_aids::leave_out(&mut model, ending.starts_with("gl"), &mut job);
    }
    if options.engine.is_some() {
        gltf::unscale_colliders(&mut model);
    }
    let model = &*model;
    let sizes = job.run(|job| until_names_are_free(|| write(model, job)))?;
    let hidden_objects = export::count_hidden(model, ending.starts_with("gl"));
    Ok(Written { notes: job.notes(), losses: job.losses(), hidden_objects, sizes, textures: job.textures })
}

fn note_what_readers_left_out(model: &Model, job: &mut Job) {
    /// Leaves room for the format's own notes.
    const MOST: usize = 15;
    let mut losses: Vec<_> = model.files_read().flat_map(FileRead::losses).collect();
    losses.extend(model.components::<GltfFile>().flat_map(|file| &file.losses).cloned());
    if losses.len() > MOST + 1 {
        let rest = losses.split_off(MOST).len();
        losses.push(format!("{rest} more things were left out when the files were read"));
    }
    losses.into_iter().for_each(|loss| job.note(loss));
}

/// Another export into the same folder may take the name of a side file first. One of them always
/// gets it, and the others then choose again.
fn until_names_are_free(mut write: impl FnMut() -> io::Result<Sizes>) -> io::Result<Sizes> {
    const MOST_TRIES: usize = 100;
    for _ in 1..MOST_TRIES {
        match write() {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            outcome => return outcome,
        }
    }
    write()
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
pub struct Written {
    /// What the user should know of the file. They may hold any text from the model.
    pub notes: Vec<String>,
    /// The notes that name something which the model or its files have, and the export lacks.
    pub losses: Vec<String>,
    /// How many of the model's objects are left out as hidden. No note says that.
    pub hidden_objects: usize,
    /// How large an export is, with its side files.
    pub sizes: Sizes,
    /// The images of a glTF export, the largest first.
    pub textures: Vec<WrittenTexture>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenTexture {
    pub name: String,
    pub bytes: u64,
}

/// The bytes of an export, by what they hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
