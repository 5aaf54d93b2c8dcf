use std::io;
use std::path::Path;

use pluck_model::progress::Progress;

use crate::{Error, ErrorKind, ExportOptions};

/// The writing of one file. Writers fail with [`io::Error`]s, which carry their refusals too.
pub(crate) struct Job<'a> {
    pub path: &'a Path,
    pub options: ExportOptions,
    /// Whether the file is only measured, and nothing is to reach the disk.
    pub is_preview: bool,
    pub textures: Vec<crate::WrittenTexture>,
    pub progress: &'a Progress,
    notes: Vec<String>,
    notes_left_out: usize,
    /// The notes that report no loss.
    remarks: Vec<String>,
}

impl<'a> Job<'a> {
    const MAX_NOTES: usize = 40;

    pub(crate) fn new(path: &'a Path, progress: &'a Progress) -> Self {
        Self {
            path,
            options: ExportOptions::default(),
            is_preview: false,
            textures: Vec::new(),
            progress,
            notes: Vec::new(),
            notes_left_out: 0,
            remarks: Vec::new(),
        }
    }

    /// Runs a writer, and puts its failure into words.
    pub(crate) fn run<T>(&mut self, writer: impl FnOnce(&mut Self) -> io::Result<T>) -> Result<T, Error> {
        self.report_progress(0.0).and_then(|()| writer(self)).map_err(|failure| {
            let mut error = failure.downcast::<Error>().unwrap_or_else(|failure| {
                Error::new(ErrorKind::Io, self.path, format!("could not be written: {failure}"))
            });
            let has_previous = self.path.is_file();
            error.message +=
                if has_previous { "; the previous file is unchanged" } else { "; nothing was saved" };
            error
        })
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let more = (self.notes_left_out > 0).then(|| format!("and {} more notes", self.notes_left_out));
        self.notes.iter().cloned().chain(more).collect()
    }

    pub(crate) fn losses(&self) -> Vec<String> {
        self.notes().into_iter().filter(|note| !self.remarks.contains(note)).collect()
    }

    /// Records how far the work is, and fails if it was cancelled.
    pub(crate) fn report_progress(&self, fraction: f32) -> io::Result<()> {
        crate::error::report_progress(self.progress, fraction, self.path).map_err(io::Error::other)
    }

    pub(crate) fn refusal(&self, kind: ErrorKind, message: impl Into<String>) -> io::Error {
        io::Error::other(Error::new(kind, self.path, message))
    }

    /// Tells the user, once, of something by which the files that were read lose nothing.
    pub(crate) fn remark(&mut self, remark: impl Into<String>) {
        let remark = remark.into();
        if self.remarks.len() < Self::MAX_NOTES / 2 && !self.remarks.contains(&remark) {
            self.remarks.push(remark.clone());
            self.note(remark);
        }
    }

    /// Tells the user, once, of something that the format can't carry.
    pub(crate) fn note(&mut self, note: impl Into<String>) {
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
