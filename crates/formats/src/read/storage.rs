//! The one way to reach a file, whether it is on the disk or in an archive.
//!
//! A mounted archive is a folder at its own path, as in `download.zip/textures/oak.png`.
//!
//! The readers, the search for textures, reloading and the command line then need no code for archives.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use super::files::{self, Input};
use super::limits::{MAX_ARCHIVE_DEPTH, unpacked_allowance};
use super::zip_archive::ZipArchive;

/// The files that one model may use. Clones share their archives.
#[derive(Clone, Default)]
pub(super) struct Storage {
    shared: Arc<Shared>,
    /// A model from an archive sees nothing of the disk.
    is_confined: bool,
    /// The folders that the user lets the model reach, beside its own.
    trusted: Arc<[PathBuf]>,
}

#[derive(Default)]
struct Shared {
    /// An archive comes after the one that holds it.
    archives: RwLock<Vec<Arc<ZipArchive>>>,
    /// The lengths of the archives that are on the disk.
    packed_bytes: AtomicU64,
    unpacked_bytes: AtomicU64,
}

enum Place {
    Disk,
    Archive(Arc<ZipArchive>, PathBuf),
    OutOfReach,
}

impl Storage {
    /// This storage without the disk.
    pub(super) fn confined(&self) -> Self {
        Self { is_confined: true, ..self.clone() }
    }

    pub(super) fn trusting(self, folders: &[PathBuf]) -> Self {
        Self { trusted: folders.into(), ..self }
    }

    pub(super) fn trusted(&self) -> &[PathBuf] {
        &self.trusted
    }

    pub(super) fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// Makes the archive at `path` a folder.
    pub(super) fn mount(&self, path: &Path) -> io::Result<Arc<ZipArchive>> {
        let plain = files::normalized(path);
        if let Some(known) = self.archives().into_iter().find(|archive| archive.path() == plain) {
            return Ok(known);
        }
        let (input, size) = self.open(path)?;
        self.mount_opened(path, input, size)
    }

    pub(super) fn mount_opened(&self, path: &Path, input: Input, size: u64) -> io::Result<Arc<ZipArchive>> {
        let (path, archives) = (files::normalized(path), self.archives());
        let depth = archives.iter().filter(|archive| path.starts_with(archive.path())).count();
        if depth >= MAX_ARCHIVE_DEPTH {
            let message =
                format!("it has more than {MAX_ARCHIVE_DEPTH} archives in each other, which is the limit");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        if depth == 0 {
            self.shared.packed_bytes.fetch_add(size, Relaxed);
        }
        let archive = Arc::new(ZipArchive::open(input, path)?);
        self.shared.archives.write().unwrap_or_else(PoisonError::into_inner).push(archive.clone());
        Ok(archive)
    }

    /// An ordinary file, and its length.
    pub(super) fn open(&self, path: &Path) -> io::Result<(Input, u64)> {
        match self.place_of(path) {
            Place::Disk => files::open(path).map(|(file, size)| (Input::File(file), size)),
            Place::Archive(archive, entry) => {
                let bytes = archive.unpack(&entry, |size| self.account_for(size))?;
                let size = bytes.len() as u64;
                Ok((Input::Memory(io::Cursor::new(bytes)), size))
            }
            Place::OutOfReach => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// The contents of a file of at most `limit` bytes.
    pub(super) fn read_whole(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let (input, size) = self.open(path)?;
        files::read_up_to(input, size, limit)
    }

    /// The first bytes of a file.
    pub(super) fn head(&self, path: &Path, length: u64) -> io::Result<Vec<u8>> {
        if let Place::Archive(archive, entry) = self.place_of(path) {
            return archive.head(&entry, length);
        }
        let mut head = Vec::new();
        self.open(path)?.0.take(length).read_to_end(&mut head)?;
        Ok(head)
    }

    pub(super) fn is_file(&self, path: &Path) -> bool {
        match self.place_of(path) {
            Place::Disk => path.is_file(),
            Place::Archive(archive, entry) => archive.has_file(&entry),
            Place::OutOfReach => false,
        }
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        match self.place_of(path) {
            Place::Disk => path.is_dir(),
            Place::Archive(archive, entry) => archive.names_in(&entry).is_some(),
            Place::OutOfReach => false,
        }
    }

    pub(super) fn names_in(&self, folder: &Path) -> Vec<OsString> {
        match self.place_of(folder) {
            Place::Disk => {
                let entries = fs::read_dir(files::listable(folder)).into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name()).collect()
            }
            Place::Archive(archive, entry) => archive.names_in(&entry).unwrap_or_default().to_vec(),
            Place::OutOfReach => Vec::new(),
        }
    }

    /// Every path to one file gives the same one.
    pub(super) fn identity(&self, path: &Path) -> PathBuf {
        match self.place_of(path) {
            Place::Disk => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            _ => files::normalized(path),
        }
    }

    pub(super) fn is_on_disk(&self, path: &Path) -> bool {
        matches!(self.place_of(path), Place::Disk)
    }

    pub(super) fn archives(&self) -> Vec<Arc<ZipArchive>> {
        self.shared.archives.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn place_of(&self, path: &Path) -> Place {
        let archives = self.shared.archives.read().unwrap_or_else(PoisonError::into_inner);
        if !archives.is_empty() {
            let path = files::normalized(path);
            for archive in archives.iter().rev() {
                if let Ok(entry) = path.strip_prefix(archive.path()) {
                    return Place::Archive(archive.clone(), entry.to_owned());
                }
            }
        }
        if self.is_confined { Place::OutOfReach } else { Place::Disk }
    }

    /// Refuses an entry before it is unpacked, if that would be out of proportion to the archives.
    fn account_for(&self, size: u64) -> io::Result<()> {
        let allowance = unpacked_allowance(self.shared.packed_bytes.load(Relaxed));
        let add = |unpacked: u64| unpacked.checked_add(size).filter(|&total| total <= allowance);
        self.shared.unpacked_bytes.fetch_update(Relaxed, Relaxed, add).map(|_| ()).map_err(|_| {
            let message =
                format!("it unpacks to more than {} MiB, which is the limit for its size", allowance >> 20);
            io::Error::new(io::ErrorKind::FileTooLarge, message)
        })
    }
}
