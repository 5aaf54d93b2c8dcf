//! Finds the file that a model means, from a path that was right on its author's machine.
//!
//! An absolute path is tried first. Then the whole path, and ever shorter ends of it, are tried:
//!
//! - beside the library, and beside the model;
//! - in a folder with the model's name, bare or followed by `_textures`, `.fbm`, `_files` or `_maps`;
//! - in the usual folders of textures, there and one level up.
//!
//! Backslashes, letter case, `%20`, `_` for a space, `.jpeg` for `.jpg` and the composition of accents make
//! no difference. URLs and network paths are never opened, but their file names are looked for nearby.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pluck_model::model::{FileRead, FilesRead, Problem, ProblemKind, SideFile, Stamp};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::SourceFile;
use super::charset::Charset;
use super::files::{listable, normalized};
use super::limits::{MAX_LISTED_PROBLEMS, MAX_PATH_BYTES};
use super::problems::Problems;
use super::reach::{Reach, is_asset_folder};
use super::storage::Storage;

/// Where textures are usually kept, relative to the model.
const USUAL_FOLDERS: &[&str] = &[
    "textures",
    "texture",
    "tex",
    "maps",
    "images",
    "img",
    "materials",
    "materials/textures",
    "../textures",
    "../texture",
    "../tex",
    "../maps",
    "../images",
    "../sourceimages",
    "../materials",
    "../materials/textures",
];
/// How many of a path's own folders are tried below each of ours.
const KEPT_FOLDERS: usize = 4;

/// The endings under which an image may stand in for a missing one, the likeliest first.
const STAND_IN_ENDINGS: &[&str] =
    &["png", "jpg", "tga", "tif", "webp", "bmp", "dds", "exr", "ktx2", "hdr", "gif"];
/// Kinds of texture that the image crate doesn't know.
const OTHER_IMAGE_ENDINGS: &[&str] =
    &["iff", "jp2", "ktx", "ktx2", "pcx", "pic", "psd", "rat", "rgb", "sgi", "tx"];

/// Which files answer to a name.
#[derive(Clone, Copy)]
enum Wanted {
    Named,
    /// An image of that name in another format.
    Converted,
}

/// Searches round one model, within its [`Reach`], and lists each folder at most once.
#[derive(Default)]
pub(super) struct Lookup {
    pub(super) storage: Storage,
    reach: Reach,
    home: PathBuf,
    /// If the model is a symbolic link, the folder of the file that it leads to.
    linked_home: Option<PathBuf>,
    /// The usual folders that exist.
    usual: Option<Vec<PathBuf>>,
    model_stem: String,
    listings: FxHashMap<PathBuf, FxHashMap<String, OsString>>,
    /// Each file that was found, and where those that were not would have been.
    side_files: BTreeMap<PathBuf, Option<Stamp>>,
    /// By the path that was stated, a file that is there but out of reach.
    denied: BTreeMap<String, PathBuf>,
    /// By the path that was stated, a file that was taken for it and may well be another.
    namesakes: BTreeMap<String, PathBuf>,
    /// By each file that was taken for an absolute path, the first such path.
    relocated: FxHashMap<PathBuf, String>,
}

/// A file that a model names.
#[derive(Clone, Copy)]
struct Request<'a> {
    stated: &'a str,
    /// The file that states it, if that is not the model.
    named_in: Option<&'a Path>,
    wanted: Wanted,
}

impl Request<'_> {
    /// What it may mean: as it stands, without its quotes, and without its escapes.
    fn spellings(self) -> Vec<String> {
        let unquoted = self.stated.trim_matches(['"', '\'']);
        let unescaped = percent_encoding::percent_decode_str(unquoted).decode_utf8_lossy();
        let mut spellings = [self.stated, unquoted, &unescaped].map(|path| path.replace('\\', "/")).to_vec();
        spellings.dedup();
        spellings.retain(|path| path.len() <= MAX_PATH_BYTES);
        spellings
    }

    /// Whether it starts at the top of a disk or of a network, on any system.
    fn is_absolute(self) -> bool {
        let path = self.stated.trim_matches(['"', '\'']);
        path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|top| top.ends_with(':'))
    }
}

impl Lookup {
    pub(super) fn beside(source: &SourceFile) -> Self {
        let model = source.path;
        let linked = model.is_symlink().then(|| model.canonicalize().ok()).flatten();
        let linked_home = linked.and_then(|file| Some(file.parent()?.to_owned()));
        let lookup = Self::new(model.parent().unwrap_or(model), linked_home, source.storage.clone());
        Self { model_stem: source.stem(), ..lookup }
    }

    /// Searches a folder that the user has chosen, and `subfolders` in place of the usual ones.
    pub(super) fn within(folder: &Path, subfolders: Vec<PathBuf>) -> Self {
        Self { usual: Some(subfolders), ..Self::new(folder, None, Storage::default()) }
    }

    fn new(home: &Path, linked_home: Option<PathBuf>, storage: Storage) -> Self {
        Self {
            reach: Reach::new([home].into_iter().chain(linked_home.as_deref()), storage.trusted()),
            storage,
            home: home.to_owned(),
            linked_home,
            ..Self::default()
        }
    }

    /// The ordinary file that `stated` means. `named_in` is the file that states it.
    pub(super) fn find(&mut self, stated: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        let request = Request { stated, named_in, wanted: Wanted::Named };
        if let Some(path) = self.as_stated(request) {
            return Some(path);
        }
        let path = self.elsewhere(request)?;
        if !self.is_plainly_the_same(request, &path) {
            self.namesakes.insert(stated.to_owned(), path.clone());
        }
        Some(path)
    }

    /// Finds an image. If it is nowhere, it may have been converted to another format.
    pub(super) fn find_image(&mut self, stated: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        self.find(stated, named_in).or_else(|| {
            let request = Request { stated, named_in, wanted: Wanted::Converted };
            let path = self.as_stated(request).or_else(|| self.elsewhere(request))?;
            self.namesakes.insert(stated.to_owned(), path.clone());
            Some(path)
        })
    }

    /// Finds a layer, a buffer or a part. Many have the same name, such as `geo.usd`, so one is
    /// looked for elsewhere only if its path is one of another machine.
    pub(super) fn find_geometry(&mut self, stated: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        let request = Request { stated, named_in, wanted: Wanted::Named };
        self.as_stated(request).or_else(|| {
            let path = request.is_absolute().then(|| self.elsewhere(request))??;
            self.namesakes.insert(stated.to_owned(), path.clone());
            Some(path)
        })
    }

    /// Takes note of a file that the model names but doesn't use, so that nothing is written over it.
    pub(super) fn note_unused(&mut self, stated: &str, named_in: Option<&Path>) {
        let request = Request { stated, named_in, wanted: Wanted::Named };
        _ = self.as_stated(request).or_else(|| self.elsewhere(request));
    }

    /// The file at the very path, though its names may be spelled a little differently.
    fn as_stated(&mut self, request: Request) -> Option<PathBuf> {
        let mut bases = self.bases(request.named_in);
        if self.is_named_away_from_home(request.named_in) {
            bases.truncate(1);
        }
        request.spellings().iter().find_map(|path| {
            if request.is_absolute() {
                return self.at_absolute_path(path, request);
            }
            bases.iter().find_map(|base| self.file_at(base, &steps_of(path), request))
        })
    }

    fn at_absolute_path(&mut self, path: &str, request: Request) -> Option<PathBuf> {
        let local = without_file_scheme(path);
        let whole = Path::new(local);
        if is_remote(local) || !whole.is_absolute() || steps_of(local).into_iter().any(is_device_name) {
            return None;
        }
        self.file_at(whole.parent()?, &[whole.file_name()?.to_str()?], request)
    }

    /// Tries the whole path, and then ever shorter ends of it, in each of the likely folders.
    fn elsewhere(&mut self, request: Request) -> Option<PathBuf> {
        let mut folders = self.bases(request.named_in);
        folders.extend(self.usual_folders());
        let spellings = request.spellings();
        let found = spellings.iter().find_map(|path| {
            let steps = steps_of(path);
            let skips = (0..steps.len()).filter(|&skip| skip == 0 || steps.len() - skip <= KEPT_FOLDERS + 1);
            let mut tails = skips.map(|skip| &steps[skip..]);
            tails.find_map(|tail| folders.iter().find_map(|folder| self.file_at(folder, tail, request)))
        });
        found.or_else(|| self.anywhere_in_archives(spellings.last()?, request.wanted))
    }

    /// Whether a file that is not where it was stated has only been moved along with the model.
    fn is_plainly_the_same(&mut self, request: Request, found: &Path) -> bool {
        if request.is_absolute() {
            let first = self.relocated.entry(found.to_owned()).or_insert_with(|| request.stated.to_owned());
            return loose(&first.replace('\\', "/")) == loose(&request.stated.replace('\\', "/"));
        }
        if request.stated.starts_with("./") && self.is_named_away_from_home(request.named_in) {
            return false;
        }
        // Folders such as `textures` come and go. Any other, such as `chair`, tells files apart.
        let stem = loose(&self.model_stem);
        let telling = |folders: &[&str]| -> Vec<String> {
            let is_telling =
                |name: &String| name != ".." && !is_asset_folder(name) && !name.starts_with(&stem);
            folders.iter().map(|name| loose(name)).filter(is_telling).collect()
        };
        let spelling = request.spellings().pop().unwrap_or_default();
        let stated =
            steps_of(&spelling).split_last().map(|(_, folders)| telling(folders)).unwrap_or_default();
        let folder = normalized(found.parent().unwrap_or(found));
        self.bases(request.named_in).iter().any(|base| {
            let shared = folder.iter().zip(&normalized(base)).take_while(|(one, other)| one == other).count();
            telling(&folder.iter().skip(shared).filter_map(|name| name.to_str()).collect::<Vec<_>>())
                == stated
        })
    }

    fn is_named_away_from_home(&self, named_in: Option<&Path>) -> bool {
        named_in.and_then(Path::parent).is_some_and(|folder| normalized(folder) != normalized(&self.home))
    }

    /// An archive holds one download, so a file of the right name is the one that is meant.
    fn anywhere_in_archives(&self, stated: &str, wanted: Wanted) -> Option<PathBuf> {
        let name = loose(stated.rsplit(['/', '\\']).next()?);
        let names = match wanted {
            Wanted::Named => vec![name],
            Wanted::Converted => converted_names(&name),
        };
        let archives = if self.storage.is_confined() { self.storage.archives() } else { Vec::new() };
        archives.iter().rev().find_map(|archive| names.iter().find_map(|name| archive.find_anywhere(name)))
    }

    /// An archive is watched as a whole.
    fn note_side_file(&mut self, path: &Path) {
        if !self.storage.is_on_disk(path) {
            return;
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.side_files.entry(path).or_insert_with_key(|path| Stamp::of(path));
    }

    /// Notes where a file that was not found is likeliest to turn up: as stated, or beside the model.
    pub(super) fn note_missing(&mut self, stated: &str, named_in: Option<&Path>) {
        let steps: Vec<_> = stated.split(['/', '\\']).filter(|step| !step.is_empty()).collect();
        let is_harmless = !self.storage.is_confined()
            && !steps.iter().any(|step| step.contains(':') || is_device_name(step));
        if !is_harmless || stated.len() > MAX_PATH_BYTES || self.side_files.len() > MAX_LISTED_PROBLEMS {
            return;
        }
        let base = self.bases(named_in).swap_remove(0);
        self.note_side_file(&base.join(steps.iter().collect::<PathBuf>()));
        self.note_side_file(&base.join(steps.last().unwrap_or(&"")));
    }

    /// Ends the search: reports the namesakes that were taken, and returns the side files.
    pub(super) fn finish(&mut self, model: &Path, problems: &mut Problems) -> FilesRead {
        for (stated, path) in std::mem::take(&mut self.namesakes) {
            let cause = if self.denied.contains_key(&stated) { "is out of reach" } else { "was not found" };
            let message = format!("{stated:.200} {cause}; {} is used in its place", path.display());
            problems.add(Problem::new(ProblemKind::Repaired, model, None, message));
        }
        let side_files = std::mem::take(&mut self.side_files).into_iter();
        FilesRead(vec![FileRead {
            side_files: side_files.map(|(path, stamp)| SideFile { path, stamp }).collect(),
            was_denied_a_file: !self.denied.is_empty(),
            ..FileRead::default()
        }])
    }

    /// Takes on what another search round the same model has found.
    #[cfg(feature = "usd")]
    pub(super) fn take_over(&mut self, other: &mut Self) {
        self.side_files.append(&mut other.side_files);
        self.denied.append(&mut other.denied);
        self.namesakes.append(&mut other.namesakes);
    }

    /// Why a file that is there was not read, in words that follow its name.
    pub(super) fn why_denied(&self, stated: &str) -> Option<String> {
        let folder = self.denied.get(stated)?.parent()?.display();
        Some(format!(
            "is hidden or outside the model's folder, and is not read; \
             to read it, trust {folder} with --trust or File > Trust a folder"
        ))
    }

    /// Why a search found nothing, in words that follow the file's name. A reload is offered if it turns up.
    pub(super) fn why_missing(&mut self, stated: &str, named_in: Option<&Path>) -> String {
        if let Some(cause) = self.why_denied(stated) {
            return cause;
        }
        if self.storage.is_confined() {
            return "not found; looked in the archive".into();
        }
        self.note_missing(stated, named_in);
        let mut folders = self.bases(named_in);
        folders.extend(self.usual_folders());
        let names: Vec<_> = folders.iter().map(|folder| listable(folder).display().to_string()).collect();
        let remote =
            if is_remote(&stated.replace('\\', "/")) { "network paths are not opened; " } else { "" };
        format!("not found; {remote}looked in {}", names.join(", "))
    }

    fn bases(&self, named_in: Option<&Path>) -> Vec<PathBuf> {
        let near = named_in.and_then(Path::parent).filter(|&folder| folder != self.home);
        near.into_iter().chain(self.linked_home.as_deref()).chain([&*self.home]).map(Path::to_owned).collect()
    }

    fn usual_folders(&mut self) -> Vec<PathBuf> {
        if self.usual.is_none() {
            let (home, stem) = (self.home.clone(), self.model_stem.clone());
            let named = ["", "_textures", ".fbm", "_files", "_maps"].map(|suffix| format!("{stem}{suffix}"));
            let folders = named.iter().map(String::as_str).chain(USUAL_FOLDERS.iter().copied());
            let found = folders.filter_map(|folder| self.walk(&home, &folder.split('/').collect::<Vec<_>>()));
            let found: Vec<_> = found.collect();
            self.usual = Some(found.into_iter().filter(|folder| self.storage.is_folder(folder)).collect());
        }
        self.usual.clone().unwrap_or_default()
    }

    /// Every file that is found on the disk passes here, and so is within reach.
    fn file_at(&mut self, base: &Path, steps: &[&str], request: Request) -> Option<PathBuf> {
        let path = match request.wanted {
            Wanted::Named => self.walk(base, steps).filter(|path| self.storage.is_file(path))?,
            Wanted::Converted => {
                let (name, folders) = steps.split_last()?;
                let folder = self.walk(base, folders)?;
                self.converted_in(&folder, name)?
            }
        };
        // Even if it is not read, no output may replace it.
        self.note_side_file(&path);
        if self.storage.is_on_disk(&path) {
            let real = path.canonicalize().ok()?;
            if !self.reach.allows(&real) {
                self.denied.entry(request.stated.to_owned()).or_insert(real);
                return None;
            }
        }
        Some(path)
    }

    fn converted_in(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| list(&self.storage, folder));
        let present = converted_names(&loose(name)).into_iter().filter_map(|name| listing.get(&name));
        present.map(|file| folder.join(file)).find(|path| self.storage.is_file(path))
    }

    /// Follows `steps`, taking each as it is spelled if that exists, and else by its [`loose`] form.
    fn walk(&mut self, base: &Path, steps: &[&str]) -> Option<PathBuf> {
        steps.iter().try_fold(base.to_owned(), |folder, step| {
            // On Windows, joining "C:" would leave the folder.
            let harmless = !(is_device_name(step) || (cfg!(windows) && step.contains(':')));
            let next = folder.join(step);
            if harmless && (self.storage.is_file(&next) || self.storage.is_folder(&next)) {
                return Some(next);
            }
            let listing = self.listings.entry(folder.clone()).or_insert_with(|| list(&self.storage, &folder));
            listing.get(&loose(step)).map(|name| folder.join(name))
        })
    }
}

fn steps_of(path: &str) -> Vec<&str> {
    path.split('/').filter(|step| !matches!(*step, "" | ".")).collect()
}

/// Converters replace the ending, as in `oak.png` for `oak.exr`, or add one, as in `oak.exr.png`.
fn converted_names(name: &str) -> Vec<String> {
    let without_ending =
        name.rsplit_once('.').filter(|(_, ending)| is_image_ending(ending)).map(|(stem, _)| stem);
    let stems = without_ending.into_iter().chain([name]);
    stems.flat_map(|stem| STAND_IN_ENDINGS.iter().map(move |ending| format!("{stem}.{ending}"))).collect()
}

fn list(storage: &Storage, folder: &Path) -> FxHashMap<String, OsString> {
    let mut names = storage.names_in(folder);
    // The system's order varies, and the choice between two near names must not.
    names.sort();
    let charset = Charset::guess(names.iter().map(|name| name.as_encoded_bytes()));
    names.into_iter().map(|name| (loose(&charset.decode(name.as_encoded_bytes())), name)).collect()
}

/// Whether images have this ending, which is in lower case.
pub(super) fn is_image_ending(ending: &str) -> bool {
    image::ImageFormat::from_extension(ending).is_some() || OTHER_IMAGE_ENDINGS.contains(&ending)
}

/// A name without the differences that systems, archivers and exporters bring in.
pub(super) fn loose(name: &str) -> String {
    let name = name.nfc().collect::<String>().to_lowercase().replace(char::is_whitespace, "_");
    match name.rsplit_once('.') {
        Some((stem, "jpeg")) => format!("{stem}.jpg"),
        Some((stem, "tiff")) => format!("{stem}.tif"),
        _ => name,
    }
}

/// The path that a local `file:` address means. In `file:///C:/a`, the slash before the drive is no part of it.
fn without_file_scheme(address: &str) -> &str {
    let Some(rest) = address.strip_prefix("file://") else { return address };
    let rest = rest.strip_prefix("localhost").unwrap_or(rest);
    match rest.as_bytes() {
        [b'/', _, b':', b'/', ..] => &rest[1..],
        [b'/', ..] | [_, b':', b'/', ..] => rest,
        _ => address,
    }
}

/// Whether merely looking at `path` could make the system contact another machine.
fn is_remote(path: &str) -> bool {
    const AUTOMOUNTS: [&str; 5] = ["net", "afs", "smb", "Network", "??"];
    let scheme = path.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    let top = path.split('/').find(|step| !matches!(*step, "" | "." | ".."));
    path.starts_with("//")
        || scheme.is_some_and(|scheme| ["http", "https", "ftp", "smb", "nfs", "file"].contains(&&*scheme))
        || (path.starts_with('/') && top.is_some_and(|top| AUTOMOUNTS.contains(&top)))
}

/// Whether Windows takes the name for a device, in whichever folder it stands.
fn is_device_name(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or(name).trim_end().to_ascii_uppercase();
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || matches!(stem.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_address_is_a_path_on_every_system_unless_it_names_a_host() {
        let cases = [
            ("file:///C:/maps/a.png", "C:/maps/a.png"),
            ("file://C:/maps/a.png", "C:/maps/a.png"),
            ("file://localhost/home/a.png", "/home/a.png"),
            ("file:///home/a.png", "/home/a.png"),
            ("file://server/a.png", "file://server/a.png"),
        ];
        for (address, path) in cases {
            assert_eq!(without_file_scheme(address), path);
        }
    }
}
