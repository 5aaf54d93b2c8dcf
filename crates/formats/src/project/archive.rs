//! The zip archive of a project that is being opened, readable from several threads.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pluck_model::progress::Progress;
use pluck_model::sync::lock;
use zip::ZipArchive;
use zip::result::ZipError;

use super::binary::{Fault, Input};
use crate::ErrorKind;

/// Entries may unpack to this many times the file's size, plus [`UNPACKED_ALLOWANCE`]. Pluck doesn't
/// compress them, but a project that another tool has packed again should open.
const MAX_UNPACKED_RATIO: u64 = 32;
const UNPACKED_ALLOWANCE: u64 = 16 << 20;

pub(super) struct Archive<'a> {
    zip: ZipArchive<SharedFile>,
    path: &'a Path,
    progress: &'a Progress,
    length: u64,
    unpacked: AtomicU64,
}

impl<'a> Archive<'a> {
    pub(super) fn open(path: &'a Path, progress: &'a Progress) -> Result<Self, Fault> {
        let mut file = File::open(path)?;
        let (length, mut signature) = (file.metadata()?.len(), [0; 2]);
        if file.read_exact(&mut signature).is_err() || signature != *b"PK" {
            let message = "this is not a Pluck project: it is not a zip archive".into();
            return Err(Fault { kind: ErrorKind::Invalid, message });
        }
        let file = SharedFile { file: Arc::new(Mutex::new(file)), position: 0, length };
        let zip = ZipArchive::new(file).map_err(|error| match error {
            ZipError::Io(error) => error.into(),
            error => Fault::damaged(format_args!("it may have been cut short ({error})")),
        })?;
        Ok(Self { zip, path, progress, length, unpacked: AtomicU64::new(0) })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// Gives an entry to `parse`, which must use it up, and then compares its checksum.
    pub(super) fn read<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&mut Input) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut zip = self.zip.clone();
        let result = zip.by_name(name).map_err(Fault::damaged).and_then(|mut entry| {
            let size = entry.size();
            self.account_for(size)?;
            let mut input = Input::new(&mut entry, size);
            let value = parse(&mut input)?;
            input.finish().map(|()| value)
        });
        result.map_err(|fault| match fault.kind {
            ErrorKind::Invalid => Fault { message: format!("{} (in {name})", fault.message), ..fault },
            _ => fault,
        })
    }

    fn account_for(&self, size: u64) -> Result<(), Fault> {
        let limit = self.length.saturating_mul(MAX_UNPACKED_RATIO).saturating_add(UNPACKED_ALLOWANCE);
        let before = self.unpacked.fetch_add(size.min(limit), Relaxed);
        if before.saturating_add(size) > limit {
            let message = format!(
                "the project unpacks to more than {} MiB, the limit for a file of its size",
                limit >> 20
            );
            return Err(Fault { kind: ErrorKind::TooLarge, message });
        }
        let fraction = 0.95 * before as f32 / self.length as f32;
        let reached = crate::error::report_progress(self.progress, fraction, self.path);
        reached.map_err(|error| Fault::new(error.kind, error.message))
    }
}

/// One open file with a position for each clone, so that all threads read the same version of it.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    position: u64,
    length: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Short turns share the file fairly, and leave the data in the cache for its checksum.
        let turn = buffer.len().min(1 << 18);
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.read(&mut buffer[..turn])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or_else(|| io::Error::other("an offset points outside the file"))?;
        Ok(self.position)
    }
}
