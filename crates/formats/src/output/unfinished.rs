//! The temporary files that this process is writing, so that an interrupt can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use pluck_model::sync::lock;

/// `None` once writing has been abandoned.
static UNFINISHED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(Some(BTreeSet::new()));

fn unfinished() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    lock(&UNFINISHED)
}

/// Removes the temporary files of all writes in progress, and makes later writes fail. Call it from
/// any thread when the process is about to end without unwinding, as after Ctrl+C.
pub fn abandon_writes() {
    for path in unfinished().take().into_iter().flatten() {
        _ = fs::remove_file(path);
    }
}

/// Keeps a temporary file on the list until it is dropped.
pub(super) struct Listing(PathBuf);

/// Creates a file and lists it, in one step, so that an interrupt can't come between the two.
pub(super) fn create(path: &Path) -> io::Result<(File, Listing)> {
    let mut unfinished = unfinished();
    let paths = unfinished.as_mut().ok_or_else(|| io::Error::other("the program is ending"))?;
    let file = File::create_new(path)?;
    paths.insert(path.to_owned());
    Ok((file, Listing(path.to_owned())))
}

impl Drop for Listing {
    fn drop(&mut self) {
        if let Some(paths) = &mut *unfinished() {
            paths.remove(&self.0);
        }
    }
}
