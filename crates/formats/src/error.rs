use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file was refused or could not be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// The file concerned.
    pub file: PathBuf,
    /// The line, from 1, if the cause is on one.
    pub line: Option<u64>,
    /// The cause. It may hold any text from the file.
    pub message: String,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The system could not read or write the file.
    Io,
    /// The file is damaged, or holds nothing to show.
    Invalid,
    /// The file needs something that this version lacks.
    Unsupported,
    /// The file is past one of the stated limits.
    TooLarge,
    /// [`Progress::cancel`](super::Progress::cancel) was called.
    Cancelled,
    /// The file is not the version that was to be replaced.
    Changed,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, file: &Path, message: impl Into<String>) -> Self {
        Self { kind, file: file.to_owned(), line: None, message: message.into() }
    }
}

/// Records how far the work on `file` is, and fails if it was cancelled.
pub(crate) fn report_progress(progress: &super::Progress, fraction: f32, file: &Path) -> Result<(), Error> {
    if progress.advance_to(fraction) {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Cancelled, file, "cancelled"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}
