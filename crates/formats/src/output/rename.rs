//! On Windows, a virus scanner or an indexer holds a new file for a moment, and a rename then fails.

use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::{PathPersistError, TempPath};

/// They add up to about two and a half seconds.
const PAUSES_IN_MILLISECONDS: [u64; 8] = [10, 20, 40, 80, 160, 320, 640, 1280];

type Rename = fn(TempPath, &Path) -> Result<(), PathPersistError>;

/// Runs `rename`, and again after a pause for as long as the file may only be busy.
pub(super) fn patiently(file: TempPath, target: &Path, rename: Rename) -> Result<(), PathPersistError> {
    retry(file, |file| rename(file, target), may_be_busy, std::thread::sleep)
}

fn may_be_busy(error: &io::Error) -> bool {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

fn retry(
    mut file: TempPath,
    mut rename: impl FnMut(TempPath) -> Result<(), PathPersistError>,
    may_pass: fn(&io::Error) -> bool,
    mut wait: impl FnMut(Duration),
) -> Result<(), PathPersistError> {
    for pause in PAUSES_IN_MILLISECONDS {
        match rename(file) {
            Err(refused) if may_pass(&refused.error) => file = refused.path,
            result => return result,
        }
        wait(Duration::from_millis(pause));
    }
    rename(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_file_is_tried_again_but_not_for_ever_and_other_errors_are_final() {
        let attempts = |kind: io::ErrorKind, refusals: usize| {
            let (file, mut count) = (tempfile::NamedTempFile::new().unwrap().into_temp_path(), 0);
            let rename = |path| {
                count += 1;
                if count > refusals { Ok(()) } else { Err(PathPersistError { error: kind.into(), path }) }
            };
            let result = retry(file, rename, |error| error.kind() == io::ErrorKind::ResourceBusy, |_| {});
            (result.is_ok(), count)
        };
        assert_eq!(attempts(io::ErrorKind::ResourceBusy, 3), (true, 4));
        assert_eq!(attempts(io::ErrorKind::ResourceBusy, 100), (false, 9));
        assert_eq!(attempts(io::ErrorKind::StorageFull, 3), (false, 1));
    }

    #[cfg(windows)]
    #[test]
    fn a_target_that_is_held_for_a_moment_is_replaced() {
        use std::os::windows::fs::OpenOptionsExt;
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("target");
        std::fs::write(&target, "old").unwrap();
        let mut held = Some(std::fs::File::options().read(true).share_mode(1).open(&target).unwrap());
        let file = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        retry(file, |file| file.persist(&target), may_be_busy, |_| held = None).unwrap();
        assert!(held.is_none() && std::fs::read(&target).unwrap().is_empty());
    }
}
