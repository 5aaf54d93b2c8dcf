//! The new files beside an OBJ or a `.gltf`. None of them ever replaces another file.
//!
//! Names are made safe for every system, without spaces or folders, and count as equal if only their letter
//! case differs. An ending that is no image format's gets another after it. A missing texture is still named:
//! by its path if that stays within the folder, and otherwise by its file name.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use pluck_model::asset::Image;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::output::{Staged, Synced, folder_of};

/// A texture keeps its ending only if it is one of these, so a model can't plant a script.
const IMAGE_ENDINGS: &[&str] = &[
    "png", "jpg", "jpeg", "jpe", "jfif", "tga", "bmp", "gif", "tif", "tiff", "webp", "avif", "dds", "ktx",
    "ktx2", "exr", "hdr", "psd", "pbm", "pgm", "ppm", "pfm", "rgb", "sgi", "pic", "tx", "mpc", "mps", "mpb",
];

/// Device names, which Windows reserves whatever their ending.
const RESERVED: [&str; 4] = ["con", "prn", "aux", "nul"];
/// Well below the 256 that macOS lets a program have open.
const MOST_OPEN_FILES: usize = 64;
const MAX_STEM_BYTES: usize = 120;
/// A larger file is not read to see whether it is one of the textures.
const MAX_COMPARED_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub(super) struct SideFiles {
    folder: PathBuf,
    /// What the folder holds, by name in lower case, since many disks ignore case.
    present: FxHashMap<String, String>,
    /// The names that this export has given out, in lower case.
    taken: FxHashSet<String>,
    /// The names of missing textures, in lower case, with and without their endings.
    reserved: FxHashSet<String>,
    /// By the first name of each, in lower case.
    series: FxHashMap<String, Series>,
    new_files: Vec<NewFile<Synced>>,
    /// The files that are written, and have yet to wait for the disk.
    open_files: Vec<NewFile<Staged>>,
}

struct NewFile<File> {
    path: PathBuf,
    file: File,
    /// If it is an image, which other exports into the folder may share.
    digest: Option<u128>,
}

/// The images that want one name, and the files that have it with a number.
#[derive(Default)]
struct Series {
    /// How many of its names have been looked at. None is looked at twice.
    count: u64,
    names_by_digest: FxHashMap<u128, String>,
}

impl SideFiles {
    pub(super) fn beside(model_path: &Path) -> Self {
        let folder = folder_of(model_path);
        let names = fs::read_dir(&folder).into_iter().flatten().flatten();
        let names = names.filter_map(|entry| entry.file_name().into_string().ok());
        Self { present: names.map(|name| (name.to_lowercase(), name)).collect(), folder, ..Self::default() }
    }

    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// No texture will get this name, under any ending, or a reader would take it for the missing one.
    pub(super) fn reserve(&mut self, name: &str) {
        self.reserved.extend([name, without_ending(name)].map(str::to_lowercase));
    }

    /// The name of a file with the image's bytes: one that is there already, or else a new one.
    pub(super) fn add_image(&mut self, image: &Image) -> io::Result<String> {
        let (stem, ending) = safe_name(image);
        let key = numbered_name(&stem, 1, ending).to_lowercase();
        let mut series = self.series.remove(&key).unwrap_or_default();
        while !series.names_by_digest.contains_key(&image.digest()) {
            series.count += 1;
            let name = numbered_name(&stem, series.count, ending);
            if let Some(existing) = self.existing(&name) {
                if let Some(digest) = digest_of(&self.path_of(&existing)) {
                    series.names_by_digest.entry(digest).or_insert(existing);
                }
            } else if !self.reserved.contains(&without_ending(&name).to_lowercase())
                && self.taken.insert(name.to_lowercase())
            {
                self.stage(&name, &[image.bytes()], Some(image.digest()))?;
                series.names_by_digest.insert(image.digest(), name);
            }
        }
        let name = series.names_by_digest[&image.digest()].clone();
        self.series.insert(key, series);
        Ok(name)
    }

    /// The file in the folder that has this name, in any letter case.
    pub(super) fn existing(&self, name: &str) -> Option<String> {
        let exact = self.path_of(name).symlink_metadata().is_ok().then(|| name.to_owned());
        exact.or_else(|| self.present.get(&name.to_lowercase()).cloned())
    }

    pub(super) fn stage_new(&mut self, name: &str, pieces: &[&[u8]]) -> io::Result<()> {
        self.stage(name, pieces, None)
    }

    fn stage(&mut self, name: &str, pieces: &[&[u8]], digest: Option<u128>) -> io::Result<()> {
        let path = self.path_of(name);
        self.open_files.push(NewFile { file: filled(&path, pieces)?, path, digest });
        if self.open_files.len() == MOST_OPEN_FILES { self.sync_open_files() } else { Ok(()) }
    }

    /// Syncs all open files at the same time, so that the disk can serve them with one flush.
    fn sync_open_files(&mut self) -> io::Result<()> {
        let sync = |NewFile { path, file, digest }: NewFile<Staged>| {
            Ok(NewFile { file: file.sync().map_err(|error| about(&path, &error))?, path, digest })
        };
        std::thread::scope(|scope| {
            let start = |file| {
                std::thread::Builder::new().stack_size(1 << 17).spawn_scoped(scope, move || sync(file))
            };
            for waiting in self.open_files.drain(..).map(start).collect::<Vec<_>>() {
                let synced: io::Result<_> =
                    waiting?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                self.new_files.push(synced?);
            }
            Ok(())
        })
    }

    /// Whether a model other than `model` has `text` near its start, as a copy of it would have the
    /// name of its side file. Models that have a side file of their own name are passed over.
    pub(super) fn is_named_by_another(&self, model: &Path, side_ending: &str, text: &str) -> bool {
        let others = self.present.values().map(|name| self.path_of(name)).filter(|path| {
            let own_stem = file_stem(&path.file_stem().unwrap_or_default().to_string_lossy(), "");
            let has_own = |number| {
                self.present.contains_key(&numbered_name(&own_stem, number, side_ending).to_lowercase())
            };
            path.extension() == model.extension()
                && path.file_name() != model.file_name()
                && !(1..=2).any(has_own)
        });
        others
            .into_iter()
            .any(|path| memchr::memmem::find(&head_of(&path, 1 << 16), text.as_bytes()).is_some())
    }

    /// Puts the new files in place, and then `model`. If one fails, those before it are taken back,
    /// but for images, which another export may use by then.
    pub(super) fn commit_with(mut self, model: Synced) -> io::Result<()> {
        self.sync_open_files()?;
        let mut created = Vec::new();
        let committed = self.new_files.into_iter().try_for_each(|NewFile { path, file, digest }| {
            match (file.commit_new(), digest) {
                (Err(_), Some(_)) if digest_of(&path) == digest => Ok(()),
                (Ok(()), None) => {
                    created.push(path);
                    Ok(())
                }
                (outcome, _) => outcome,
            }
        });
        committed.and_then(|()| model.commit()).inspect_err(|_| {
            created.iter().for_each(|path| drop(fs::remove_file(path)));
        })
    }
}

fn without_ending(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn safe_name(image: &Image) -> (String, &str) {
    let name = image.name().rsplit(['/', '\\']).next().unwrap_or_default();
    let known =
        |&(_, ending): &(&str, &str)| IMAGE_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    let (stem, ending) = name.rsplit_once('.').filter(known).unwrap_or_else(|| {
        let format = image::guess_format(image.bytes()).ok();
        (name, format.and_then(|format| format.extensions_str().first()).map_or("image", |ending| ending))
    });
    (file_stem(stem, "texture"), ending)
}

/// `stem.ending` for 1, and then `stem-2.ending` and so on.
pub(super) fn numbered_name(stem: &str, number: u64, ending: &str) -> String {
    if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{number}.{ending}") }
}

/// A file name without its ending that every system allows and every reader takes as one word.
pub(super) fn file_stem(stem: &str, fallback: &str) -> String {
    let allowed = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '.' | '+' | '(' | ')');
    let stem = &stem[..stem.floor_char_boundary(MAX_STEM_BYTES)];
    let stem: String = stem.chars().map(|letter| if allowed(letter) { letter } else { '_' }).collect();
    let stem = stem.trim_start_matches(['.', '-']).trim_end_matches('.');
    let device = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = device.strip_prefix("com").or(device.strip_prefix("lpt"));
    if RESERVED.contains(&&*device)
        || port.is_some_and(|n| n.chars().count() == 1 && n.starts_with(char::is_numeric))
    {
        format!("_{stem}")
    } else if stem.is_empty() {
        fallback.to_owned()
    } else {
        stem.to_owned()
    }
}

pub(super) fn staged(path: &Path, pieces: &[&[u8]]) -> io::Result<Synced> {
    filled(path, pieces)?.sync().map_err(|error| about(path, &error))
}

fn filled(path: &Path, pieces: &[&[u8]]) -> io::Result<Staged> {
    let fill = |mut file: Staged| pieces.iter().try_for_each(|bytes| file.write_all(bytes)).map(|()| file);
    Staged::replacing(path).and_then(fill).map_err(|error| about(path, &error))
}

fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

fn digest_of(path: &Path) -> Option<u128> {
    path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_COMPARED_BYTES)?;
    Some(xxh3_128(&fs::read(path).ok()?))
}

/// Up to `count` bytes from the start of an ordinary file.
pub(super) fn head_of(path: &Path, count: usize) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(count as u64).read_to_end(&mut head));
    }
    head
}
