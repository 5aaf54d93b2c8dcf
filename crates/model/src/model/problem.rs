use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

/// Something in a file that could not be read as it stood. The rest of the file still opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What sort of fault it is.
    pub kind: ProblemKind,
    /// The file in which it is.
    pub file: PathBuf,
    /// The line on which it first occurs, from 1.
    pub line: Option<u64>,
    /// The cause, and what was done about it. It may hold any text from the file.
    pub message: String,
    /// How often it occurs.
    pub count: u64,
    /// The first node that it concerns, as an index into [`Model::nodes`](super::Model::nodes).
    pub node: Option<usize>,
}

/// The sorts of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    /// A texture was not found.
    MissingTexture,
    /// A material, its library or another companion file was not found.
    MissingFile,
    /// Data is malformed, and some or all of it was left out.
    Malformed,
    /// The file was not read as it stands, but nothing of it was left out.
    Repaired,
    /// The file uses something that Pluck doesn't show.
    Unsupported,
}

impl Problem {
    /// A problem that occurs once and concerns no node in particular.
    pub fn new(
        kind: ProblemKind,
        file: impl Into<PathBuf>,
        line: Option<u64>,
        message: impl Into<String>,
    ) -> Self {
        Self { kind, file: file.into(), line, message: message.into(), count: 1, node: None }
    }

    /// Whether it says that a texture is missing which, going by `missing`, no longer is.
    pub fn is_about_a_texture_other_than(&self, missing: &BTreeSet<String>) -> bool {
        let Some(rest) = self.message.strip_prefix("texture ") else { return false };
        let names_one = rest.match_indices(' ').any(|(end, _)| missing.contains(&rest[..end]));
        self.kind == ProblemKind::MissingTexture && !names_one
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)?;
        if self.count > 1 { write!(f, " ({} times)", self.count) } else { Ok(()) }
    }
}
