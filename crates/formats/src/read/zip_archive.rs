//! A zip archive as a tree of files. Entries are unpacked into memory, and never onto the disk.

use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use pluck_model::sync::lock;
use rustc_hash::FxHashMap;
use zip::result::ZipError;

use super::charset::Charset;
use super::files::Input;
use super::limits::{MAX_ARCHIVE_ENTRIES, MAX_ARCHIVE_FOLDER_DEPTH};
use super::lookup::loose;

pub(super) struct ZipArchive {
    path: PathBuf,
    zip: Mutex<zip::ZipArchive<Input>>,
    /// The index of each file's entry. These paths start at the archive.
    files: FxHashMap<PathBuf, usize>,
    folders: FxHashMap<PathBuf, Vec<OsString>>,
    by_loose_name: OnceLock<FxHashMap<String, PathBuf>>,
}

impl ZipArchive {
    pub(super) fn open(mut input: Input, path: PathBuf) -> io::Result<Self> {
        check_stated_entry_count(&mut input)?;
        let zip = zip::ZipArchive::new(input).map_err(|error| match error {
            ZipError::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => error,
            _ => damaged("the archive is damaged or cut off: its list of entries can't be read".into()),
        })?;
        if zip.len() as u64 > MAX_ARCHIVE_ENTRIES {
            return Err(too_many_entries());
        }
        let names = entry_names(&zip);
        let mut archive = Self {
            path,
            zip: Mutex::new(zip),
            files: FxHashMap::default(),
            folders: FxHashMap::from_iter([(PathBuf::new(), Vec::new())]),
            by_loose_name: OnceLock::new(),
        };
        for (index, name) in names.iter().enumerate() {
            if let Some(entry) = entry_path(name) {
                archive.add(entry, index);
            }
        }
        Ok(archive)
    }

    fn add(&mut self, entry: PathBuf, index: usize) {
        if self.files.insert(entry.clone(), index).is_some() {
            return;
        }
        for (child, folder) in entry.ancestors().zip(entry.ancestors().skip(1)) {
            let was_known = self.folders.contains_key(folder);
            self.folders.entry(folder.to_owned()).or_default().extend(child.file_name().map(OsString::from));
            if was_known {
                break;
            }
        }
    }

    /// The archive's absolute path.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The paths of the files, in the archive's order.
    pub(super) fn files(&self) -> Vec<&Path> {
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort_by_key(|&(_, index)| index);
        files.into_iter().map(|(path, _)| &**path).collect()
    }

    pub(super) fn has_file(&self, entry: &Path) -> bool {
        self.files.contains_key(entry)
    }

    pub(super) fn names_in(&self, folder: &Path) -> Option<&[OsString]> {
        self.folders.get(folder).map(Vec::as_slice)
    }

    /// The whole path of the first file that has this name, in whichever folder.
    pub(super) fn find_anywhere(&self, name: &str) -> Option<PathBuf> {
        let index = self.by_loose_name.get_or_init(|| {
            let named = |path: &Path| Some((loose(path.file_name()?.to_str()?), path.to_owned()));
            self.files().into_iter().rev().filter_map(named).collect()
        });
        index.get(&loose(name)).map(|entry| self.path.join(entry))
    }

    /// `approve` gets the size first. The checksum is compared at the end.
    pub(super) fn unpack(
        &self,
        entry: &Path,
        approve: impl FnOnce(u64) -> io::Result<()>,
    ) -> io::Result<Vec<u8>> {
        self.with_entry(entry, |input, size| {
            approve(size)?;
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(size as usize + 1)?;
            input.take(size + 1).read_to_end(&mut bytes).map_err(damaged_entry)?;
            if bytes.len() as u64 != size {
                return Err(damaged("its entry in the archive has another size than it states".into()));
            }
            Ok(bytes)
        })
    }

    pub(super) fn head(&self, entry: &Path, length: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.with_entry(entry, |input, _| input.take(length).read_to_end(&mut head))?;
        Ok(head)
    }

    fn with_entry<T>(
        &self,
        entry: &Path,
        read: impl FnOnce(&mut dyn Read, u64) -> io::Result<T>,
    ) -> io::Result<T> {
        let index = *self.files.get(entry).ok_or(io::ErrorKind::NotFound)?;
        let mut zip = lock(&self.zip);
        let unsupported = |why: &str| {
            io::Error::new(io::ErrorKind::Unsupported, format!("{why}; unpack the archive first"))
        };
        let mut file = zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => unsupported("it needs a password"),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                unsupported("it is compressed in a way that Pluck doesn't read")
            }
            error => damaged_entry(error),
        })?;
        let size = file.size();
        read(&mut file, size)
    }
}

/// Names that are not UTF-8 are in the code page of their author's machine. In the West that is
/// DOS's, which the zip crate decodes.
fn entry_names(zip: &zip::ZipArchive<Input>) -> Vec<String> {
    let charset = Charset::guess(zip.file_names_raw());
    let is_dos = zip.file_names_raw().all(|name| str::from_utf8(name).is_ok() || has_dos_accents(name));
    let decode = |(raw, by_zip): (&[u8], Result<_, _>)| match by_zip {
        Ok(name) if is_dos && str::from_utf8(raw).is_err() => String::from(name),
        _ => charset.decode(raw).into_owned(),
    };
    zip.file_names_raw().zip(zip.file_names()).map(decode).collect()
}

/// Whether the bytes past ASCII are DOS's accented letters, in words that are mostly ASCII.
fn has_dos_accents(name: &[u8]) -> bool {
    let mut words = name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    words.all(|word| {
        let accents: Vec<_> = word.iter().filter(|byte| !byte.is_ascii()).collect();
        // In Shift JIS, every other byte may be an ASCII letter.
        let is_sparse = accents.len() * 2 < word.len() || word.len() <= 2;
        is_sparse && accents.iter().all(|byte| matches!(byte, 0x80..=0xa5 | 0xe1))
    })
}

/// `None` for a folder, and for what macOS adds. No name can lead out of the archive.
fn entry_path(name: &str) -> Option<PathBuf> {
    let steps: Vec<_> = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
    let is_metadata = steps.contains(&"__MACOSX") || steps.last()?.starts_with("._");
    if is_metadata || name.ends_with(['/', '\\']) || steps.len() > MAX_ARCHIVE_FOLDER_DEPTH {
        return None;
    }
    // On Windows, joining "C:" would leave the archive.
    Some(steps.iter().map(|step| step.replace(':', "_")).collect())
}

/// The zip crate reads the whole directory before it can be asked. Only a ZIP64 record can state
/// more entries than the limit.
fn check_stated_entry_count(input: &mut Input) -> io::Result<()> {
    let length = input.seek(SeekFrom::End(0))?;
    input.seek(SeekFrom::Start(length.saturating_sub(1 << 17)))?;
    let mut tail = Vec::new();
    input.take(1 << 17).read_to_end(&mut tail)?;
    let record = memchr::memmem::rfind(&tail, b"PK\x06\x06").map(|start| &tail[start..]);
    let is_located = |record: &&[u8]| record.get(56..60) == Some(b"PK\x06\x07");
    let count = record.filter(is_located).and_then(|record| record[32..].first_chunk());
    if count.is_some_and(|&bytes| u64::from_le_bytes(bytes) > MAX_ARCHIVE_ENTRIES) {
        return Err(too_many_entries());
    }
    input.rewind()
}

fn too_many_entries() -> io::Error {
    let message = format!("it has more than {MAX_ARCHIVE_ENTRIES} entries, which is the limit");
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

fn damaged_entry(cause: impl std::fmt::Display) -> io::Error {
    damaged(format!("its entry in the archive is damaged ({cause})"))
}

fn damaged(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}
