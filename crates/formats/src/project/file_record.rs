//! How a project names a file outside it.

use std::path::{Component, Path, PathBuf, Prefix};

use pluck_model::model::{SideFile, Stamp};
use serde::{Deserialize, Serialize};

use crate::paths::without_dots;

#[derive(Serialize, Deserialize)]
pub(super) struct FileRecord {
    /// Absolute, or empty. It would tell whoever gets the project the user's name and folders, so
    /// it is stated only for a file that has no folder in common with the project.
    path: String,
    /// From the project's folder, with `/` between the names.
    relative_path: Option<String>,
    pub stamp: Option<Stamp>,
}

impl FileRecord {
    /// Both paths are absolute, and `folder` is the project's.
    pub(super) fn of(path: &Path, stamp: Option<Stamp>, folder: &Path) -> Self {
        let (path, folder) = (without_dots(path), without_dots(folder));
        let shared: Vec<_> = path.components().zip(folder.components()).take_while(|(a, b)| a == b).collect();
        let up = folder.components().skip(shared.len()).map(|_| "..".into());
        let down = path.components().skip(shared.len()).map(|name| name.as_os_str().to_string_lossy());
        let relative_path = (!shared.is_empty()).then(|| up.chain(down).collect::<Vec<_>>().join("/"));
        let is_near =
            shared.iter().any(|(name, _)| matches!(name, Component::Normal(_))) || path.starts_with(&folder);
        Self {
            path: if is_near { String::new() } else { path.to_string_lossy().into_owned() },
            relative_path,
            stamp,
        }
    }

    pub(super) fn side_file(&self, folder: &Path) -> SideFile {
        SideFile { path: self.locate(folder), stamp: self.stamp }
    }

    /// A file that has moved along with the project is preferred to one that stayed behind.
    pub(super) fn locate(&self, folder: &Path) -> PathBuf {
        let beside = self.seen_from(folder);
        if beside.is_file() {
            return beside;
        }
        // The project may have been opened through a link to its folder.
        let linked = folder.canonicalize().ok().map(|folder| self.seen_from(&folder));
        if let Some(linked) = linked.filter(|path| path.is_file()) {
            return linked;
        }
        let stated = PathBuf::from(&self.path);
        // Merely asking a network share about a file tells it who the user is.
        let is_local_or_ours = match stated.components().next() {
            Some(first @ Component::Prefix(prefix)) => {
                matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_))
                    || folder.components().next() == Some(first)
            }
            first => first.is_some(),
        };
        if is_local_or_ours { stated } else { beside }
    }

    fn seen_from(&self, folder: &Path) -> PathBuf {
        let relative = Path::new(self.relative_path.as_deref().unwrap_or_default());
        let steps =
            relative.components().filter(|step| matches!(step, Component::ParentDir | Component::Normal(_)));
        without_dots(&folder.components().chain(steps).collect::<PathBuf>())
    }
}
