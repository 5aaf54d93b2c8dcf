//! What a path is chosen for, and what is at it.

use std::path::{Path, PathBuf};

use super::ExportOptions;
use crate::asset::MapSlot;
use crate::format::READ_ENDINGS;
use crate::workspace::{Lane, Workspace};

pub const PANORAMA_ENDINGS: &[&str] = &["hdr", "exr"];
pub const IMAGE_ENDINGS: &[&str] =
    &["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "tif", "tiff", "dds", "ktx2", "exr", "hdr"];

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|has| endings.iter().any(|ending| has.eq_ignore_ascii_case(ending)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    /// Another version of the scene.
    Compare,
    /// A file whose clips the scene is to get.
    Clips,
    Textures,
    /// A folder whose files scenes may use.
    Trust,
    /// A folder of pieces.
    Shelf,
    /// For the materials of the last [`FileRequest::ChooseTexture`](super::FileRequest::ChooseTexture).
    Texture(MapSlot),
    Environment,
    Save,
    /// Saving beside a project that someone else has changed.
    SaveCopy,
    Export(ExportOptions),
    /// With this ending.
    Picture(&'static str),
    /// A list or a drawing, with this ending.
    Document(&'static str),
}

impl Purpose {
    /// The ending of the file to write; `None` when reading.
    pub fn ending(self) -> Option<&'static str> {
        match self {
            Self::Open
            | Self::Import
            | Self::Compare
            | Self::Clips
            | Self::Textures
            | Self::Trust
            | Self::Shelf
            | Self::Texture(_)
            | Self::Environment => None,
            Self::Save | Self::SaveCopy => Some("pluck"),
            Self::Export(options) => Some(options.ending),
            Self::Picture(ending) | Self::Document(ending) => Some(ending),
        }
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Textures | Self::Trust | Self::Shelf)
    }

    /// Adds the ending, if the path lacks it. It takes the place of another model's, unless that can be exported too.
    pub fn completed(self, mut path: PathBuf) -> PathBuf {
        let typed =
            if let Self::Export(options) = self { Some(options.for_path(&path).ending) } else { None };
        if let Some(ending) = typed.or(self.ending())
            && !has_ending(&path, &[ending])
        {
            if has_ending(&path, &READ_ENDINGS) {
                path.set_extension("");
            }
            path.add_extension(ending);
        }
        path
    }
}

pub struct PathFacts {
    path: PathBuf,
    pub is_file: bool,
    pub is_folder: bool,
    pub is_in_a_folder: bool,
}

impl Workspace {
    /// What is at `path`, once a job has looked. Until then, ask again.
    pub fn examine(&mut self, path: &Path) -> Option<&PathFacts> {
        let is_known = self.examined.as_ref().is_some_and(|facts| facts.path == path);
        if !is_known && !self.jobs.is_busy(Lane::Examine) {
            let path = path.to_owned();
            let work = move |_: &_| {
                let is_in_a_folder = path.parent().is_some_and(Path::is_dir);
                Ok(PathFacts { is_file: path.is_file(), is_folder: path.is_dir(), is_in_a_folder, path })
            };
            self.jobs.add(Lane::Examine, "", work, |workspace, facts| workspace.examined = facts.ok());
        }
        self.examined.as_ref().filter(|_| is_known)
    }

    /// Makes the next [`Self::examine`] look again.
    pub fn forget_examined(&mut self) {
        self.jobs.cancel(Lane::Examine);
        self.examined = None;
    }
}
