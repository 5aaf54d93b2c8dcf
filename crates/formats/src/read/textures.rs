//! Loads the images that materials name. One file is one `Arc<Image>`, however it is spelled.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pluck_model::asset::{Image, Material, TextureMap, distinct};
use pluck_model::model::{FilesRead, Problem, ProblemKind, SideFile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::MAX_IMAGE_BYTES;
use super::lookup::{Lookup, is_image_ending};
use super::problems::Problems;
use super::storage::Storage;
use super::{SourceFile, files, zeros};
use crate::material::phong;
use crate::{Error, ErrorKind};

/// Looks in `folder` and its subfolders for the textures that `materials` lack.
///
/// Returns each material that gained an image, paired with its repaired copy.
pub fn locate_textures(materials: &[Arc<Material>], folder: &Path) -> Vec<(Arc<Material>, Arc<Material>)> {
    let lookup = Lookup::within(folder, subfolders(folder));
    let mut textures = Textures { lookup, is_users_choice: true, ..Textures::default() };
    let mut repairs = Vec::new();
    for old in distinct(materials) {
        let mut repaired = Material::clone(old);
        for (index, map) in old.maps.iter().enumerate().filter(|(_, map)| map.image.is_none()) {
            repaired.maps[index].image = textures.load(&map.path, None).ok();
            if let Some(slot) = map.slot {
                phong::follow_found_image(&mut repaired, slot);
            }
        }
        if repaired != **old {
            repairs.push((old.clone(), Arc::new(repaired)));
        }
    }
    let drawn: Vec<_> = repairs.iter().flat_map(|(_, repaired)| repaired.drawn_maps()).collect();
    let images: Vec<_> = drawn.iter().filter_map(|map| map.image.as_deref()).collect();
    _ = Image::summarize_all(&images, |_| Ok::<_, ()>(()));
    repairs
}

/// Reads an image file for a material to use, and makes sure that it can be drawn.
pub fn read_texture(path: &Path) -> Result<Arc<Image>, Error> {
    let file = SideFile::at(path);
    let bytes = Storage::default()
        .read_whole(path, MAX_IMAGE_BYTES)
        .map_err(|error| Error::new(ErrorKind::Io, path, format!("it could not be read: {error}")))?;
    let image = Image::new(path.file_name().unwrap_or_default().to_string_lossy(), bytes);
    image.summary().map_err(|cause| Error::new(ErrorKind::Invalid, path, cause))?;
    Ok(Arc::new(image.following(file)))
}

/// The nearest first, and not so many that choosing a home folder hangs.
fn subfolders(top: &Path) -> Vec<PathBuf> {
    const MOST: usize = 500;
    let mut folders = vec![top.to_owned()];
    let mut next = 0;
    while next < folders.len() && folders.len() < MOST {
        let entries = fs::read_dir(&folders[next]).into_iter().flatten().flatten();
        let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let inner = visible.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut inner: Vec<_> = inner.map(|entry| entry.path()).collect();
        inner.sort();
        folders.extend(inner.into_iter().take(MOST));
        next += 1;
    }
    folders.split_off(1)
}

/// Where a map is named, and the first node that uses it.
#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub(super) file: &'a Path,
    pub(super) line: Option<u64>,
    pub(super) node: Option<usize>,
}

impl Mention<'_> {
    pub(super) fn problem(self, kind: ProblemKind, message: String) -> Problem {
        Problem { node: self.node, ..Problem::new(kind, self.file, self.line, message) }
    }
}

/// The images of one model.
#[derive(Default)]
pub(super) struct Textures {
    pub(super) lookup: Lookup,
    /// Whether each image is to follow its own file, since no model leads to that.
    is_users_choice: bool,
    by_file: FxHashMap<PathBuf, Arc<Image>>,
    by_mention: FxHashMap<(String, Option<PathBuf>), Result<Arc<Image>, String>>,
    /// Each with the start of the problem that it is if it can't be decoded.
    drawn: Vec<(Arc<Image>, Problem)>,
    drawn_addresses: FxHashSet<usize>,
}

impl Textures {
    pub(super) fn beside(source: &SourceFile) -> Self {
        Self { lookup: Lookup::beside(source), ..Self::default() }
    }

    /// Gives `map` the image that its path names, or reports why not.
    pub(super) fn attach(&mut self, map: &mut TextureMap, mention: Mention, problems: &mut Problems) {
        match self.load(&map.path, Some(mention.file)) {
            Ok(image) => map.image = Some(image),
            Err(cause) => {
                problems.add(
                    mention.problem(ProblemKind::MissingTexture, format!("texture {} {cause}", map.path)),
                );
            }
        }
    }

    /// Queues the image of `map` for [`Self::finish`].
    pub(super) fn will_draw(&mut self, map: &TextureMap, mention: Mention) {
        if let Some(image) = &map.image
            && self.drawn_addresses.insert(Arc::as_ptr(image).addr())
        {
            let message = format!("texture {} is not drawn: ", map.path);
            self.drawn.push((image.clone(), mention.problem(ProblemKind::Malformed, message)));
        }
    }

    /// Decodes the queued images on all cores, which is the last tenth of the progress. Returns the
    /// model's side files.
    pub(super) fn finish(mut self, source: &SourceFile, problems: &mut Problems) -> Result<FilesRead, Error> {
        let images: Vec<_> = self.drawn.iter().map(|(image, _)| &**image).collect();
        Image::summarize_all(&images, |done| source.report_progress(0.9 + 0.1 * done))?;
        for (image, mut problem) in self.drawn {
            if let Err(cause) = image.summary() {
                problem.message += cause;
                problems.add(problem);
            } else if zeros::is_cut_off_jpeg(image.bytes()) {
                let message = format!("texture {} ends in zero bytes; it seems to be cut off", image.name());
                problems.add(Problem { message, ..problem });
            }
        }
        Ok(self.lookup.finish(source.path, problems))
    }

    /// The error completes "texture oak.png ".
    fn load(&mut self, stated: &str, named_in: Option<&Path>) -> Result<Arc<Image>, String> {
        let key = (stated.to_owned(), named_in.map(Path::to_owned));
        if let Some(known) = self.by_mention.get(&key) {
            return known.clone();
        }
        let loaded = match self.lookup.find_image(stated, named_in) {
            Some(path) => self.load_file(&path).map_err(|error| format!("could not be read: {error}")),
            None => Err(self.lookup.why_missing(stated, named_in)),
        };
        self.by_mention.insert(key, loaded.clone());
        loaded
    }

    fn load_file(&mut self, path: &Path) -> std::io::Result<Arc<Image>> {
        let identity = self.lookup.storage.identity(path);
        if let Some(image) = self.by_file.get(&identity) {
            return Ok(image.clone());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let file = self.is_users_choice.then(|| SideFile::at(path));
        let bytes = self.lookup.storage.read_whole(path, MAX_IMAGE_BYTES)?;
        // A link may be named as an image, so it is the file at its other end that counts.
        if !is_image_ending(&files::ending(&identity)) && image::guess_format(&bytes).is_err() {
            return Err(std::io::Error::other("it is not an image"));
        }
        let image = Arc::new(match file {
            Some(file) => Image::new(name, bytes).following(file),
            None => Image::new(name, bytes),
        });
        self.by_file.insert(identity, image.clone());
        Ok(image)
    }
}
