//! Zero bytes in place of data. A download or a copy that is interrupted often leaves a file of
//! its full length, filled with zeros from where it stopped.
//!
//! A run of 16 or more is not read as data. So a binary cloud that truly ends in several rows of zeros is
//! reported as cut off, and a cut within the last index of a text PLY file goes unnoticed.

use std::io::{self, Read, Seek, SeekFrom};

use super::{SourceFile, charset, io_error};
use crate::Error;

/// Fewer zeros than this are a string's terminator, or numbers that happen to be 0.
const LONG_RUN: usize = 16;

pub(super) const ZERO_TAIL: &str = "the rest of the file is zero bytes; it seems to be cut off";
pub(super) const ZERO_RUN: &str = "zero bytes stand in place of text; a part of the file seems to be missing";

/// The length of the file without a long run of zeros at its end. Rewinds `input`.
pub(super) fn length_without_tail(input: &mut (impl Read + Seek), source: &SourceFile) -> Result<u64, Error> {
    let mut length = match end_of_data(input, source.size) {
        Ok(length) => length,
        // The file has shrunk, which its reader will notice.
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => source.size,
        Err(error) => return Err(io_error(source.path, &error)),
    };
    input.rewind().map_err(|error| io_error(source.path, &error))?;
    if charset::is_wide(source.head) {
        length = length.next_multiple_of(2);
    }
    Ok(if length + LONG_RUN as u64 <= source.size { length } else { source.size })
}

/// Whether a line of text holds a long run of zeros.
pub(super) fn has_run(line: &[u8]) -> bool {
    memchr::memchr(0, line).is_some() && memchr::memmem::find(line, &[0; LONG_RUN]).is_some()
}

/// Where a long run of zeros starts that ends `bytes`, if one does.
pub(super) fn start_of_tail(bytes: &[u8]) -> Option<usize> {
    let start = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    (start + LONG_RUN <= bytes.len()).then_some(start)
}

/// JPEG decoders take zeros for pixels. A whole file may be padded with them after its end mark.
pub(super) fn is_cut_off_jpeg(bytes: &[u8]) -> bool {
    let Some(tail) = start_of_tail(bytes).filter(|_| bytes.starts_with(b"\xff\xd8\xff")) else {
        return false;
    };
    let last_scan = memchr::memmem::rfind(&bytes[..tail], b"\xff\xda").unwrap_or(0);
    memchr::memmem::find(&bytes[last_scan..tail], b"\xff\xd9").is_none()
}

fn end_of_data(input: &mut (impl Read + Seek), size: u64) -> io::Result<u64> {
    let mut buffer = vec![0; size.min(1 << 16) as usize];
    let mut end = size;
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let block = &mut buffer[..(end - start) as usize];
        input.seek(SeekFrom::Start(start))?;
        input.read_exact(block)?;
        if let Some(last) = block.iter().rposition(|&byte| byte != 0) {
            return Ok(start + last as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}
