//! Atomic replacement: a hidden file beside the target is filled, synced and then renamed.
//!
//! A file system that can't sync, such as some network shares, is written without. Any other failure to sync
//! fails the save. The new file takes the old one's permissions and, where that is allowed, its owner.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use pluck_model::model::Stamp;
use pluck_model::sync::lock;
use tempfile::TempPath;

use super::rename::patiently;
use super::unfinished::{self, Listing};

const PREFIX: &str = ".pluck-saving-";
const SUFFIX: &str = ".tmp";
/// A staged file that has not been touched for this long was left by a crash.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_LINKS: usize = 40;

/// A file that is being written. Dropping it leaves the target as it was.
pub(crate) struct Staged {
    file: File,
    place: Synced,
}

impl Staged {
    /// If `path` is a link, the file that it leads to is the target. An existing target passes on
    /// its permissions, and a read-only one is refused.
    pub(crate) fn replacing(path: &Path) -> io::Result<Self> {
        let target = link_target(path)?;
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is a folder or a device, and not an ordinary file"));
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let folder = folder_of(&target);
        let created =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(&folder, unfinished::create);
        let created = created.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other(format!("there is no folder {}", folder.display())),
            _ => error,
        })?;
        let ((file, listing), temporary) = created.into_parts();
        if let Some(existing) = existing {
            inherit(&file, &existing);
        }
        Ok(Self { file, place: Synced { file: temporary, target, _listing: listing } })
    }

    /// Waits for the disk, which is when some file systems first say that they are full.
    pub(crate) fn sync(self) -> io::Result<Synced> {
        sync_file(&self.file)?;
        Ok(self.place)
    }
}

/// A file that is whole on the disk, and closed. Dropping it leaves the target as it was.
pub(crate) struct Synced {
    file: TempPath,
    target: PathBuf,
    _listing: Listing,
}

impl Synced {
    /// The stamp that the target will have, since a rename keeps it.
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Stamp::of(&self.file)
    }

    /// Puts the file in the target's place.
    pub(crate) fn commit(self) -> io::Result<()> {
        patiently(self.file, &self.target, |file, target| file.persist(target))?;
        let folder = folder_of(&self.target);
        // The rename has happened, and not every system can sync a folder.
        let _ = File::open(&folder).and_then(|folder| folder.sync_all());
        remove_abandoned(&folder);
        Ok(())
    }

    /// Gives the file the target's name unless that is taken.
    pub(crate) fn commit_new(self) -> io::Result<()> {
        match patiently(self.file, &self.target, |file, target| file.persist_noclobber(target)) {
            Ok(()) => Ok(()),
            Err(refused) if self.target.symlink_metadata().is_ok() => Err(refused.error),
            // Some file systems, such as FAT, only have the plain rename.
            Err(refused) => Ok(refused.path.persist(&self.target)?),
        }
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Staged {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Waits for the disk, where the file system has a way to.
pub(crate) fn sync_file(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Some network shares answer every sync so. Any other error means that data may be lost.
fn is_unsupported(error: &io::Error) -> bool {
    // The codes that std has no kind for.
    let codes: &[i32] = if cfg!(windows) {
        &[1, 50] // ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED
    } else if cfg!(target_vendor = "apple") {
        &[25, 45] // ENOTTY, ENOTSUP
    } else {
        &[25] // ENOTTY
    };
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// The absolute path of the folder that `path` is in.
pub(crate) fn folder_of(path: &Path) -> PathBuf {
    let mut folder = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    folder.pop();
    folder
}

/// Unlike `canonicalize`, this follows a link to a file that doesn't exist yet.
pub(crate) fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(link);
    }
    Err(io::Error::other("it is a link that leads round in a circle"))
}

/// Gives `file` the owner and permissions of `existing`, where allowed. A refusal is no reason not to save.
fn inherit(file: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(existing.gid());
        let _ = fchown(file, Some(existing.uid()), group).or_else(|_| fchown(file, None, group));
    }
    let _ = file.set_permissions(existing.permissions());
}

/// Once for each folder, or writing many files into one would take quadratic time.
fn remove_abandoned(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !lock(&SWEPT).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let ours =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if ours && age().is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure_but_a_full_disk_is() {
        let device = File::options().write(true).open("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && sync_file(&device).is_ok());
        // EINVAL, ENOSYS and EOPNOTSUPP; then EIO, ENOSPC and EDQUOT.
        let passes = [22, 38, 95, 5, 28, 122].map(|code| is_unsupported(&io::Error::from_raw_os_error(code)));
        assert_eq!(passes, [true, true, true, false, false, false]);
    }
}
