//! [`Model`]s to files. A file is replaced whole or not at all.

mod export;
mod glb;
mod obj;
mod staged;

pub(super) use staged::{Staged, folder_of};

use std::io;
use std::path::Path;

use super::{Error, ErrorKind, Progress, project};
use crate::model::Model;

/// The endings that [`write()`] knows, in lower case.
pub const WRITE_ENDINGS: &[&str] = &["pluck", "obj", "glb"];

/// Saves or exports `model`, in the format that the ending of `path` names.
///
/// A project keeps everything but the problems. OBJ and GLB take the visible nodes. After a failure
/// or a crash, a file that was at `path` is as it was.
pub fn write(model: &Model, path: &Path, progress: &Progress) -> Result<Written, Error> {
    let writer = match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
        "pluck" => project::write,
        "obj" => obj::write,
        "glb" => glb::write,
        _ => {
            let message =
                "the name must end in .pluck, .obj or .glb, which are the formats that Pluck writes";
            return Err(Error::new(ErrorKind::Unsupported, path, message));
        }
    };
    let mut job = Job { path, progress, notes: Vec::new(), notes_left_out: 0 };
    job.reach(0.0).and_then(|()| writer(model, &mut job)).map_err(|failure| explained(failure, path))?;
    if job.notes_left_out > 0 {
        job.notes.push(format!("and {} more notes", job.notes_left_out));
    }
    Ok(Written { notes: job.notes })
}

/// The outcome of a [`write()`] that succeeded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// What the format could not carry. They may hold any text from the model.
    pub notes: Vec<String>,
}

fn explained(failure: io::Error, path: &Path) -> Error {
    let mut error = (failure.downcast::<Error>()).unwrap_or_else(|failure| {
        Error::new(ErrorKind::Io, path, format!("could not be written: {failure}"))
    });
    error.message += if path.is_file() { "; the previous file is unchanged" } else { "; nothing was saved" };
    error
}

/// One call of [`write()`]. Writers fail with [`io::Error`]s, which carry their refusals too.
pub(super) struct Job<'a> {
    pub path: &'a Path,
    progress: &'a Progress,
    notes: Vec<String>,
    notes_left_out: usize,
}

impl Job<'_> {
    const MAX_NOTES: usize = 20;

    /// Records how far the work is, and fails if it was cancelled.
    pub(super) fn reach(&self, fraction: f32) -> io::Result<()> {
        self.progress.reach(fraction, self.path).map_err(io::Error::other)
    }

    pub(super) fn refusal(&self, kind: ErrorKind, message: impl Into<String>) -> io::Error {
        io::Error::other(Error::new(kind, self.path, message))
    }

    /// Tells the user, once, of something that the format can't carry.
    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.contains(&note) {
            return;
        }
        if self.notes.len() < Self::MAX_NOTES {
            self.notes.push(note);
        } else {
            self.notes_left_out += 1;
        }
    }
}
