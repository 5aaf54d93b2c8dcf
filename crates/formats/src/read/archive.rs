//! Zip archives: finds the model in one. 3MF, KMZ and USDZ are zip archives too.
//!
//! Of several models, the likeliest is, in this order: one that no other model names, one with the archive's
//! name, one in the fewest folders, and one whose format holds the most. An archive without a model opens as
//! the archive in it, and `__MACOSX` is ignored.

use std::io;
use std::path::{Path, PathBuf};

use pluck_model::model::{Model, Problem, ProblemKind};

use super::files::{self, Input};
use super::sniff::{self, USD_ENDINGS};
use super::storage::Storage;
use super::zip_archive::ZipArchive;
use super::{SourceFile, collada, foreign, guard, io_error, read_from, step, three_mf};
use crate::{Error, READ_ENDINGS};

/// How many other models a problem names.
const NAMED: usize = 5;

/// The models in a zip archive, the likeliest first, as paths that [`read`](super::read) takes.
/// Any other file has none, and nor has a format that is merely packed as one, such as 3MF.
pub fn models_in_archive(path: &Path) -> Vec<PathBuf> {
    let Ok(storage) = storage_for(path) else { return Vec::new() };
    let is_archive =
        files::ending(path) != "pluck" && storage.head(path, 4).is_ok_and(|head| sniff::is_zip(&head));
    let zip = is_archive.then(|| storage.mount(path).ok()).flatten();
    let zip = zip.filter(|zip| !three_mf::is_package(zip) && files::ending(path) != "usdz");
    zip.iter().flat_map(|zip| candidates(&storage, zip)).map(|entry| path.join(entry)).collect()
}

/// Mounts the archives that `path` leads through.
pub(super) fn storage_for(path: &Path) -> io::Result<Storage> {
    let mut storage = Storage::default();
    if path.exists() {
        return Ok(storage);
    }
    let folders: Vec<_> = path.ancestors().skip(1).collect();
    for &folder in folders.iter().rev() {
        if storage.is_file(folder) && sniff::is_zip(&storage.head(folder, 4)?) {
            storage.mount(folder)?;
            storage = storage.confined();
        }
    }
    Ok(storage)
}

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let zip = source.storage.mount_opened(source.path, input, source.size);
    let zip = zip.map_err(|error| io_error(source.path, &error))?;
    let storage = &source.storage.confined();
    let source = &SourceFile { storage, ..*source };
    if three_mf::is_package(&zip) {
        return guard::run(source, || three_mf::read(&zip, source));
    }
    if super::bcf::is_archive(&zip) {
        return super::bcf::read(&zip, source);
    }
    let ending = files::ending(source.path);
    let mut models = candidates(storage, &zip);
    if ending == "usdz" {
        // Its first layer is the scene, and the others are parts of that.
        models = first_usd_layer(&zip).into_iter().map(Path::to_owned).collect();
    }
    let Some((first, others)) = models.split_first() else { return Err(without_model(&zip, source)) };

    let mut model = read_from(storage, &source.path.join(first), source.fineness, source.progress)?;
    if ending != "zip" {
        model.nodes[0].name = source.name().into();
    }
    if ending == "kmz" {
        collada::place_by_kml(&mut model, &zip, first, source);
    }
    let mut others = others.to_vec();
    if step::ENDINGS.contains(&&*files::ending(first)) {
        let parts = named_by_others(storage, &zip, &Vec::from_iter(models.iter().map(PathBuf::as_path)));
        others.retain(|other| !parts.iter().any(|part| other.ends_with(part)));
    }
    if !others.is_empty() {
        model.problems.push(not_opened(first, &others, source));
    }
    Ok(model)
}

pub(super) fn first_usd_layer(zip: &ZipArchive) -> Option<&Path> {
    zip.files().into_iter().find(|entry| USD_ENDINGS.contains(&&*files::ending(entry)))
}

/// The entries that are models, the likeliest first. Without any, those that are archives.
pub(super) fn candidates(storage: &Storage, zip: &ZipArchive) -> Vec<PathBuf> {
    let entries = zip.files();
    let models = || READ_ENDINGS.iter().filter(|ending| !["pluck", "zip"].contains(ending));
    let rank = |entry: &Path| models().position(|&known| known == files::ending(entry));
    let mut models: Vec<_> = entries.iter().copied().filter(|entry| rank(entry).is_some()).collect();
    if models.is_empty() {
        models = entries.into_iter().filter(|entry| files::ending(entry) == "zip").collect();
    }
    let named = named_by_others(storage, zip, &models);
    let is_namesake = |entry: &Path| entry.file_stem() == zip.path().file_stem();
    models.sort_by_cached_key(|entry| {
        let is_part = named.iter().any(|name| entry.ends_with(name));
        (is_part, !is_namesake(entry), entry.components().count(), rank(entry), entry.to_owned())
    });
    models.into_iter().map(Path::to_owned).collect()
}

/// The file names that USD text files and STEP assemblies refer to. Those are parts of a scene, and not its top.
fn named_by_others(storage: &Storage, zip: &ZipArchive, models: &[&Path]) -> Vec<String> {
    const SEARCHED_FILES: usize = 200;
    const SEARCHED_BYTES: u64 = 1 << 16;
    let may_name_others =
        |entry: &&&Path| [USD_ENDINGS, step::ENDINGS].concat().contains(&&*files::ending(entry));
    let mut names = Vec::new();
    for model in models.iter().filter(may_name_others).take(SEARCHED_FILES).filter(|_| models.len() > 1) {
        let head = storage.head(&zip.path().join(model), SEARCHED_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&head);
        let paths: Vec<_> = if head.starts_with(b"#usda") {
            text.split('@').skip(1).step_by(2).collect()
        } else {
            text.split("DOCUMENT_FILE").skip(1).filter_map(|rest| rest.split('\'').nth(1)).collect()
        };
        names.extend(paths.iter().filter_map(|path| path.rsplit(['/', '\\']).next()).map(str::to_owned));
    }
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    names
}

fn not_opened(first: &Path, others: &[PathBuf], source: &SourceFile) -> Problem {
    let mut names: Vec<_> = others.iter().take(NAMED).map(|entry| entry.display().to_string()).collect();
    if others.len() > NAMED {
        names.push(format!("and {} more", others.len() - NAMED));
    }
    let message = format!(
        "{} was opened, but the archive also holds {}; to open one, name it as in {}",
        first.display(),
        names.join(", "),
        Path::new(&source.name()).join(&others[0]).display()
    );
    Problem::new(ProblemKind::Repaired, source.path, None, message)
}

fn without_model(zip: &ZipArchive, source: &SourceFile) -> Error {
    if let Some(what) = foreign::by_ending(source.path) {
        return source.invalid(format!("it seems to be {what}"));
    }
    let entries = zip.files();
    let unread = entries.iter().find_map(|entry| Some((entry, foreign::by_ending(entry)?)));
    source.invalid(match unread {
        Some((entry, what)) => format!("the ZIP archive holds {}, which seems to be {what}", entry.display()),
        None if entries.iter().any(|entry| files::ending(entry) == "pluck") => {
            "the ZIP archive holds a Pluck project; unpack it first".into()
        }
        None if zip.has_file(Path::new("manifest.json")) && zip.has_file(Path::new("scene.json")) => {
            "it seems to be a Pluck project; end its name in .pluck".into()
        }
        None => "the ZIP archive holds no model that Pluck reads".into(),
    })
}
