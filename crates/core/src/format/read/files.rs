//! Opens ordinary files and nothing else: a pipe would block, and a device might never end.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;

/// The open file and its length.
pub(super) fn open(path: &Path) -> io::Result<(File, u64)> {
    // Opening a pipe already blocks, so look first.
    require_ordinary(&fs::metadata(path)?)?;
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    require_ordinary(&metadata)?;
    Ok((file, metadata.len()))
}

/// The contents of a file of at most `limit` bytes.
pub(super) fn read_whole(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, size) = open(path)?;
    read_up_to(file, size, limit)
}

/// Stops at `size`, since the files under `/proc` call themselves empty and may never end.
pub(super) fn read_up_to(file: File, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    if size > limit {
        let message = format!("it is larger than {} MiB, which is the limit", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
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
