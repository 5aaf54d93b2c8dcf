//! Files to [`Model`]s. Each reader keeps all that is sound and reports the rest as problems.

mod charset;
mod files;
mod limits;
mod lookup;
mod mtl;
mod number;
mod obj;
mod problems;
mod renumber;
mod sniff;
mod textures;
mod up;

pub use textures::locate_textures;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use self::sniff::Format;
use super::{Error, ErrorKind, Progress};
use crate::model::Model;

/// The file endings that [`read`] knows, in lower case.
pub const READ_ENDINGS: &[&str] = &["obj", "gltf", "glb", "stl", "ply", "pluck"];

/// Reads a model with its materials and textures, on all cores.
///
/// The ending chooses the format, unless the content is clearly of another. An imported file has
/// one root node, which bears the file's name.
pub fn read(path: &Path, progress: &Progress) -> Result<Model, Error> {
    progress.reach(0.0, path)?;
    let (mut file, size) = files::open(path).map_err(|error| io_error(path, &error))?;
    let head = head_of(&mut file).map_err(|error| io_error(path, &error))?;
    let source = Source { path, size, head: &head, progress };
    let model = match sniff::format_of(&source)? {
        Format::Obj => obj::read(file, &source, obj::BLOCK_SIZE),
        Format::Project => super::project::read(path, progress),
        _ => Err(source.error(ErrorKind::Unsupported, "this format is not read")),
    }?;
    progress.reach(1.0, path)?;
    Ok(model)
}

/// The file that is being read.
struct Source<'a> {
    path: &'a Path,
    /// Its length in bytes when it was opened.
    size: u64,
    /// Its first bytes.
    head: &'a [u8],
    progress: &'a Progress,
}

impl Source<'_> {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.path, message)
    }

    fn invalid(&self, message: impl Into<String>) -> Error {
        self.error(ErrorKind::Invalid, message)
    }

    fn past_limit(&self, limit: usize, things: &str) -> Error {
        self.error(ErrorKind::TooLarge, format!("it has more than {limit} {things}, which is the limit"))
    }

    fn reach(&self, fraction: f32) -> Result<(), Error> {
        self.progress.reach(fraction, self.path)
    }
}

fn head_of(file: &mut File) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(sniff::HEAD_SIZE);
    file.take(sniff::HEAD_SIZE as u64).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

fn io_error(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::Io, path, "there is no such file"),
        io::ErrorKind::FileTooLarge => Error::new(ErrorKind::TooLarge, path, error.to_string()),
        _ => Error::new(ErrorKind::Io, path, error.to_string()),
    }
}
