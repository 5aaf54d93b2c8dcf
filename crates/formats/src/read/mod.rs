//! Files to [`Model`]s. Each reader keeps all that is sound and reports the rest as problems.
//!
//! A reader returns the file's own coordinates and its unit, and only a root's transform converts them. So an
//! export to the same unit keeps its digits, and a reload can tell the conversion from the file.

pub(crate) mod archive;
#[cfg_attr(not(any(feature = "fbx", feature = "usd")), expect(dead_code))]
mod baking;
pub(crate) mod bcf;
pub(crate) mod blocks;
mod builder;
mod charset;
pub(crate) mod cloud;
pub(crate) mod collada;
mod colors;
#[cfg(feature = "fbx")]
pub(crate) mod fbx;
pub(crate) mod files;
mod foreign;
pub(crate) mod gltf;
pub(crate) mod guard;
#[cfg(feature = "ifc")]
pub(crate) mod ifc;
#[cfg(feature = "las")]
pub(crate) mod las;
mod last_line;
mod lights_and_cameras;
mod limits;
mod lookup;
mod mtl;
pub(crate) mod number;
pub(crate) mod obj;
mod partial;
pub(crate) mod ply;
mod polygons;
mod problems;
mod reach;
mod renumber;
#[cfg_attr(not(any(feature = "fbx", feature = "usd")), expect(dead_code))]
mod rigging;
pub(crate) mod sniff;
pub(crate) mod step;
pub(crate) mod stl;
mod storage;
mod text;
mod textures;
mod three_mf;
mod up;
#[cfg(feature = "usd")]
pub(crate) mod usd;
mod xml;
mod zeros;
mod zip_archive;

pub use archive::models_in_archive;
pub use guard::{GUARDED_THREAD, may_abort};
pub use partial::sample_so_far;
pub use pluck_model::model::Fineness;
pub use problems::count_problems;
pub use textures::{locate_textures, read_texture};

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pluck_model::asset::{Mesh, MeshData};
use pluck_model::component::Animation;
use pluck_model::model::{FileRead, Model, Node, Stamp};

use self::files::Input;
use self::problems::Problems;
use self::storage::Storage;
use super::{Error, ErrorKind, Progress};
use crate::table::FileType;

/// Reads a model with its materials and textures, on all cores.
///
/// The ending chooses the format, unless the content is clearly of another. An imported file has
/// one root node, which bears the file's name. A zip archive opens as the likeliest model in it,
/// and a path that goes on into it, such as `download.zip/chair.fbx`, as that one.
///
/// The model reaches only the files in its own folder, and in folders such as `../textures`.
pub fn read(path: &Path, progress: &Progress) -> Result<Model, Error> {
    read_with(path, &ReadOptions::default(), progress)
}

/// What the user has chosen for reading.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The folders whose files any model may reach.
    pub trusted: Vec<PathBuf>,
    pub fineness: Fineness,
}

/// [Reads](read) a model with other than the default options.
pub fn read_with(path: &Path, options: &ReadOptions, progress: &Progress) -> Result<Model, Error> {
    crate::error::report_progress(progress, 0.0, path)?;
    let stamp = Stamp::of(path);
    let storage = archive::storage_for(path).map_err(|error| io_error(path, &error))?;
    let mut model = read_from(&storage.trusting(&options.trusted), path, options.fineness, progress)?;
    // A project says itself which files it came from.
    if files::ending(path) != "pluck" {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let is_exact = model.nodes.iter().flat_map(|node| &node.shape).any(|shape| shape.mesh.is_exact());
        let fineness = is_exact.then_some(options.fineness);
        let mut file = FileRead { path, stamp, fineness, ..model.files.0.pop().unwrap_or_default() };
        file.note_left_out(&model.problems);
        model.files.0 = vec![file];
    }
    crate::error::report_progress(progress, 1.0, path)?;
    Ok(model)
}

fn read_from(
    storage: &Storage,
    path: &Path,
    fineness: Fineness,
    progress: &Progress,
) -> Result<Model, Error> {
    let (mut input, size) = storage.open(path).map_err(|error| io_error(path, &error))?;
    let head = head_of(&mut input).map_err(|error| io_error(path, &error))?;
    progress.count_bytes_opened(size);
    let source = &SourceFile { path, size, head: &head, progress, storage, fineness };
    let reader = FileType::with_ending(sniff::true_ending(source)?).and_then(|kind| kind.read);
    reader.expect("the table has a reader for that ending")(input, source)
}

/// The file that is being read.
pub(crate) struct SourceFile<'a> {
    pub path: &'a Path,
    /// Its length in bytes when it was opened.
    size: u64,
    /// Its first bytes.
    head: &'a [u8],
    pub progress: &'a Progress,
    /// Where its side files are.
    storage: &'a Storage,
    fineness: Fineness,
}

impl SourceFile<'_> {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.path, message)
    }

    fn invalid(&self, message: impl Into<String>) -> Error {
        self.error(ErrorKind::Invalid, message)
    }

    fn past_limit(&self, limit: usize, things: &str) -> Error {
        self.error(ErrorKind::TooLarge, format!("it has more than {limit} {things}, which is the limit"))
    }

    /// Refuses a mesh that has grown past the limits.
    fn check_mesh_size(&self, vertices: usize, corners: usize) -> Result<(), Error> {
        if vertices > limits::MAX_VERTICES {
            Err(self.past_limit(limits::MAX_VERTICES, "vertices"))
        } else if corners > limits::MAX_CORNERS {
            Err(self.past_limit(limits::MAX_CORNERS, "corners"))
        } else {
            Ok(())
        }
    }

    fn report_progress(&self, fraction: f32) -> Result<(), Error> {
        crate::error::report_progress(self.progress, fraction, self.path)
    }

    /// Getting through the bytes is four fifths of the progress.
    fn report_bytes_read(&self, bytes: u64) -> Result<(), Error> {
        self.report_progress(0.8 * (bytes as f32 / self.size as f32).min(1.0))
    }

    fn check_cancelled(&self) -> Result<(), Error> {
        if self.progress.is_cancelled() { self.report_progress(self.progress.fraction()) } else { Ok(()) }
    }

    /// The whole file, for the readers that parse it in memory.
    fn bytes(&self, input: Input) -> Result<Vec<u8>, Error> {
        let bytes = files::read_up_to(input, self.size, limits::MAX_DOCUMENT_BYTES);
        bytes.map_err(|error| io_error(self.path, &error))
    }

    /// Checks and triangulates `data`.
    fn mesh(&self, data: MeshData) -> Result<Arc<Mesh>, Error> {
        Mesh::new(data).map(Arc::new).map_err(|fault| self.invalid(format!("a mesh is damaged: {fault}")))
    }

    /// A refusal of a file of which nothing is left, with the first problem as its cause.
    fn nothing_to_show(&self, problems: Problems, otherwise: &str) -> Error {
        let mut problems = problems.into_list(self.path).into_iter();
        let (line, cause) =
            problems.next().map_or((None, otherwise.to_owned()), |first| (first.line, first.message));
        Error { line, ..self.invalid(format!("there is nothing to show: {cause}")) }
    }
}

fn head_of(file: &mut Input) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(sniff::HEAD_SIZE);
    file.take(sniff::HEAD_SIZE as u64).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

fn io_error(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::Io, path, "there is no such file"),
        io::ErrorKind::FileTooLarge => Error::new(ErrorKind::TooLarge, path, error.to_string()),
        io::ErrorKind::InvalidData => Error::new(ErrorKind::Invalid, path, error.to_string()),
        io::ErrorKind::Unsupported => Error::new(ErrorKind::Unsupported, path, error.to_string()),
        _ => Error::new(ErrorKind::Io, path, error.to_string()),
    }
}

fn is_worth_opening(Node { shape, components, .. }: &Node) -> bool {
    shape.is_some() || components.has_a_direction() || components.has::<Animation>()
}
