//! Opens ordinary files and nothing else: a pipe would block, and a device might never end.

use std::fs::{self, File, Metadata};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::paths::without_dots;

/// An open file, or an archive's entry.
pub(crate) enum Input {
    File(File),
    Memory(Cursor<Vec<u8>>),
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
        }
    }
}

impl Seek for Input {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => file.seek(position),
            Self::Memory(bytes) => bytes.seek(position),
        }
    }
}

/// The open file and its length.
pub(super) fn open(path: &Path) -> io::Result<(File, u64)> {
    // Opening a pipe already blocks, so look first.
    require_ordinary(&fs::metadata(path)?)?;
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    require_ordinary(&metadata)?;
    Ok((file, metadata.len()))
}

/// Stops at `size`, since the files under `/proc` call themselves empty and may never end.
pub(super) fn read_up_to(input: Input, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    if size > limit {
        let message = format!("it is larger than {} MiB, which is the limit", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let file = match input {
        Input::File(file) => file,
        Input::Memory(bytes) => return Ok(bytes.into_inner()),
    };
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn require_ordinary(metadata: &Metadata) -> io::Result<()> {
    match metadata {
        _ if metadata.is_file() => Ok(()),
        _ if metadata.is_dir() => Err(io::Error::other("it is a folder, not a file")),
        _ => Err(io::Error::other("it is a device or a pipe, not a file")),
    }
}

/// Absolute, and without `.` and `..`. Links are not followed.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(listable(path)).unwrap_or_else(|_| path.to_owned());
    without_dots(&absolute)
}

/// The parent of a bare file name is empty, which the system doesn't take for a folder.
pub(super) fn listable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The file's extension, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
