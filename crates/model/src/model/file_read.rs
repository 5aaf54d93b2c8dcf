//! What is known of a file that a model was read from: its side files, and what the model lacks of it.

use std::path::{Path, PathBuf};

use super::{Model, Problem, ProblemKind, Stamp};

/// A model's file, as it was when it was read.
#[derive(Clone, Debug, Default)]
pub struct FileRead {
    /// Absolute.
    pub path: PathBuf,
    /// From before it was read.
    pub stamp: Option<Stamp>,
    pub side_files: Vec<SideFile>,
    /// What the file holds and the model doesn't, in words for the user.
    pub left_out: Vec<String>,
    /// How finely its exact shapes were divided, if it has any.
    pub fineness: Option<super::Fineness>,
    /// Whether it names a file that it was not allowed to reach. Projects don't keep this.
    pub was_denied_a_file: bool,
}

impl FileRead {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// What was left out of it, each after the file's name.
    pub fn losses(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|loss| format!("{}: {loss}", self.name()))
    }

    /// Takes from `problems` those that are a loss.
    pub fn note_left_out(&mut self, problems: &[Problem]) {
        // A missing texture is still named by its material, and each writer says what it does with that.
        let is_loss =
            |problem: &&Problem| !matches!(problem.kind, ProblemKind::Repaired | ProblemKind::MissingTexture);
        // What follows names the user's folders, which a project must not pass on.
        let without_folders = |problem: &Problem| {
            let ends = ["; looked in", "; to read it"].map(|advice| problem.message.find(advice));
            problem.message[..ends.into_iter().flatten().min().unwrap_or(problem.message.len())].to_owned()
        };
        self.left_out = problems.iter().filter(is_loss).map(without_folders).collect();
    }
}

/// A file that a model names: a material library, a texture, a buffer or a layer.
#[derive(Clone, Debug, PartialEq)]
pub struct SideFile {
    /// Absolute. For a file that was not found, where it was first looked for.
    pub path: PathBuf,
    /// From before it was read.
    pub stamp: Option<Stamp>,
}

impl SideFile {
    /// A file as it is now.
    pub fn at(path: &Path) -> Self {
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), stamp: Stamp::of(path) }
    }

    /// The version now on disk, if it is another. A file that has gone is no reason to reload.
    pub fn change(&self) -> Option<Stamp> {
        Stamp::of(&self.path).filter(|&now| Some(now) != self.stamp)
    }
}

#[derive(Clone, Debug, Default)]
pub struct FilesRead(pub Vec<FileRead>);

/// Where a model came from is no part of what it is.
impl PartialEq for FilesRead {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Model {
    /// Whether the name of its first file has this ending, which is in lower case.
    pub fn is_from(&self, ending: &str) -> bool {
        // Readers name a model's root after its file, and the user may have renamed it since.
        let as_read =
            self.nodes.iter().find_map(|node| Some(&node.origin.as_ref()?.source.items.first()?.name));
        let name = as_read.or(self.nodes.first().map(|root| &root.name));
        name.and_then(|name| name.rsplit_once('.')).is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending))
    }

    /// All files that it was read from.
    pub fn files_read(&self) -> impl Iterator<Item = &FileRead> {
        self.sources().into_iter().map(|source| &source.file).chain(&self.files.0)
    }
}
