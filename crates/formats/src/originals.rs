//! The files that a scene was read from, which no output may replace at a loss.
//!
//! What no program shows is no loss: an OBJ file's comments, unused vertices, third texture coordinates and
//! statements such as `lod`, a 3MF file's thumbnail, and the extras of glTF's accessors and buffers. A link
//! to a file counts as that file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pluck_model::asset::{Image, distinct};
use pluck_model::model::{FileRead, Model, Source, Stamp};
use rustc_hash::FxHashSet;
use same_file::is_same_file;

/// The files that models were read from, with their side files.
#[derive(Clone, Default)]
pub struct Originals {
    sources: Vec<Arc<Source>>,
    /// The files that were read and that no source stands for.
    files: Vec<FileRead>,
    /// A texture that the user has chosen or located may be known only by its bytes.
    images: Vec<Arc<Image>>,
    /// The files of which the scene still has something.
    in_scene: Vec<PathBuf>,
}

impl Originals {
    /// The originals of one model.
    pub fn of(model: &Model) -> Self {
        let mut originals = Self::default();
        originals.add(model);
        originals
    }

    /// Adds those of the model that is to be written.
    pub fn add(&mut self, model: &Model) {
        self.add_files(model);
        self.in_scene.extend(model.files_read().map(|file| file.path.clone()));
        let maps = distinct(model.materials()).flat_map(|material| &material.maps);
        self.images.extend(maps.filter_map(|map| map.image.clone()));
    }

    /// Adds those of a model that has been read, and may be edited or deleted later.
    pub fn add_files(&mut self, model: &Model) {
        let known: FxHashSet<_> = self.sources.iter().map(Arc::as_ptr).collect();
        self.sources.extend(
            model.sources().into_iter().filter(|source| !known.contains(&Arc::as_ptr(source))).cloned(),
        );
        self.files.extend(model.files.0.iter().cloned());
    }

    /// Whether the name is that of one of the files, in any letter case. It doesn't touch the disk.
    pub fn have_one_named(&self, name: &str) -> bool {
        let paths = self
            .all_files()
            .flat_map(|file| file.side_files.iter().map(|side| &side.path).chain([&file.path]));
        let names = paths.filter_map(|path| path.file_name()?.to_str());
        names.chain(self.images.iter().map(|image| image.name())).any(|own| own.eq_ignore_ascii_case(name))
    }

    /// What would be lost if `path` were replaced, in words for the user. If that is nothing, it is safe.
    ///
    /// `losses_of_output` is asked only if `path` is a model that was read. For an export it gives
    /// [`Written::losses`](super::Written::losses).
    pub fn lost_by_replacing(
        &self,
        path: &Path,
        losses_of_output: impl FnOnce() -> Vec<String>,
    ) -> Vec<String> {
        // Opening a pipe to compare it would never return.
        let Some(length) = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len()) else {
            return Vec::new();
        };
        let is_it = |other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
        if let Some(user) = self.all_files().find(|file| file.side_files.iter().any(|side| is_it(&side.path)))
        {
            return vec![format!("it is used by {}", user.name())];
        }
        let mut alike = self.images.iter().filter(|image| image.bytes().len() as u64 == length).peekable();
        if alike.peek().is_some()
            && std::fs::read(path).is_ok_and(|bytes| alike.any(|image| image.bytes() == bytes))
        {
            return vec!["it is one of the scene's textures".into()];
        }

        let source = self.sources.iter().rfind(|source| is_it(source.path()));
        let Some(file) =
            source.map(|source| &source.file).or_else(|| self.files.iter().rfind(|file| is_it(&file.path)))
        else {
            return Vec::new();
        };
        let mut lost = Vec::new();
        if !source.is_some_and(|source| source.is_exported_over()) {
            if Stamp::of(path) != file.stamp {
                lost.push("it has changed since it was read".into());
            } else if source.is_some_and(|source| source.readers < Source::READERS) {
                lost.push("an older Pluck read it, and did not note what it left out".into());
            }
            lost.extend(file.losses());
        }
        if source.is_some() && !self.in_scene.contains(&file.path) {
            lost.push("the scene has nothing of it any more".into());
        }
        let mut of_output = losses_of_output();
        of_output.retain(|loss| !file.losses().any(|known| known == *loss));
        lost.extend(of_output);
        lost
    }

    fn all_files(&self) -> impl Iterator<Item = &FileRead> {
        self.sources.iter().map(|source| &source.file).chain(&self.files)
    }
}
