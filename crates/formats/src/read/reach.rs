//! The one rule for which files on the disk a model may reach.
//!
//! Projects and exports carry what a model names, so a model from a stranger could slip the user's
//! private files into something that is passed on. With all links followed, a side file must lie:
//!
//! - in the model's folder or, unless that is the user's home, below it;
//! - in a folder of assets, such as `textures`, that is at most three levels up; or
//! - in a folder that the user trusts.
//!
//! Hidden files and folders, such as `.ssh`, are never reached.
//!
//! Names such as `images` and `library` count as assets too, but not directly in the user's home. A file with
//! `texture` in its own name may lie directly in one of the three folders above, unless that is the home.
//! Within reach, a texture must have an image's ending or bytes, a library must define a material, and a
//! buffer must have an ending such as `.bin`.

use std::path::{Path, PathBuf};

use super::files::listable;

/// How far above the model a folder of assets may be.
const LEVELS_UP: usize = 3;
/// A folder holds assets if its name has one of these words, as `Textures 4K` does.
const ASSET_WORDS: &[&str] = &[
    "asset",
    "assets",
    "bitmaps",
    "buffers",
    "fbm",
    "geo",
    "geometry",
    "layers",
    "looks",
    "maps",
    "material",
    "materials",
    "mesh",
    "meshes",
    "models",
    "mtl",
    "payloads",
    "pbr",
    "props",
    "shaders",
    "skins",
    "sourceimages",
    "tex",
    "texturas",
    "texture",
    "texturen",
    "textures",
    "usd",
];
/// These names mean that too, but not in the user's home, where `Images` and `Library` are personal.
const GENERAL_NAMES: &[&str] = &[
    "art",
    "bin",
    "common",
    "components",
    "content",
    "images",
    "img",
    "lib",
    "library",
    "parts",
    "res",
    "resources",
    "shared",
];

#[derive(Default)]
pub(super) struct Reach {
    /// The model's folder, and that of the file which the model is a link to. Links are resolved.
    homes: Vec<PathBuf>,
    trusted: Vec<PathBuf>,
    users_home: Option<PathBuf>,
}

impl Reach {
    pub(super) fn new<'a>(homes: impl IntoIterator<Item = &'a Path>, trusted: &[PathBuf]) -> Self {
        let real = |folder: &Path| listable(folder).canonicalize().ok();
        Self {
            homes: homes.into_iter().filter_map(real).collect(),
            trusted: trusted.iter().filter_map(|folder| real(folder)).collect(),
            users_home: std::env::home_dir().and_then(|home| real(&home)),
        }
    }

    /// `file` has its links resolved.
    pub(super) fn allows(&self, file: &Path) -> bool {
        let is_inside = |folder: &PathBuf| visible_path(folder, file).is_some();
        let is_own =
            |home: &PathBuf| is_inside(home) && (!self.is_personal(home) || file.parent() == Some(home));
        let mut folders_near = self.homes.iter().flat_map(|home| home.ancestors().take(1 + LEVELS_UP));
        self.trusted.iter().any(is_inside)
            || self.homes.iter().any(is_own)
            || folders_near.any(|folder| self.is_among_assets_of(folder, file))
    }

    fn is_among_assets_of(&self, folder: &Path, file: &Path) -> bool {
        let Some(path) = visible_path(folder, file) else { return false };
        let name = path.iter().next().unwrap_or_default().to_string_lossy();
        match (path.iter().count(), self.is_personal(folder)) {
            // A kit keeps its one atlas, such as `city_texture.png`, beside the folders of its models.
            (1, is_personal) => !is_personal && name.to_lowercase().contains("texture"),
            (_, true) => has_asset_word(&name),
            (_, false) => is_asset_folder(&name),
        }
    }

    /// Whether all of the user's files lie below it.
    fn is_personal(&self, folder: &Path) -> bool {
        self.users_home.as_ref().is_some_and(|home| home.starts_with(folder))
    }
}

/// Whether a folder of this name is one in which models keep their side files.
pub(super) fn is_asset_folder(name: &str) -> bool {
    has_asset_word(name) || GENERAL_NAMES.contains(&name.to_lowercase().trim_matches('_'))
}

fn has_asset_word(name: &str) -> bool {
    name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| ASSET_WORDS.contains(&word))
}

/// The path from `folder` down to `file`, if there is one that passes nothing hidden.
fn visible_path<'a>(folder: &Path, file: &'a Path) -> Option<&'a Path> {
    let path = file.strip_prefix(folder).ok()?;
    path.iter().all(|step| !step.as_encoded_bytes().starts_with(b".")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn personal_folders_are_no_folders_of_assets() {
        let reach = |home: &str| Reach {
            homes: vec![home.into()],
            trusted: Vec::new(),
            users_home: Some("/home/a".into()),
        };
        let allows = |home, file| reach(home).allows(Path::new(file));
        assert!(!allows("/home/a/Downloads/chair", "/home/a/Images/passport.png"));
        assert!(!allows("/home/a", "/home/shared/passport.png"));
        assert!(!allows("/home/a", "/home/a/private/passport.png") && allows("/home/a", "/home/a/oak.png"));
        assert!(allows("/home/a/kit/obj", "/home/a/kit/city_texture.png"));
        assert!(allows("/home/a/Downloads/chair", "/home/a/textures/oak.png"));
        assert!(allows("/home/a/game/models", "/home/a/game/Images/oak.png"));
    }
}
