//! Cuts a stream of text into blocks of whole lines.

use std::io::{self, Read};

use super::limits::MAX_LINE_BYTES;
use super::text::{is_blank, lines};
use super::{SourceFile, io_error};
use crate::Error;

/// Small enough that a block and what is parsed from it stay in a core's cache.
pub(crate) const BLOCK_SIZE: usize = 256 << 10;

pub(super) struct Blocks<R> {
    input: R,
    block_size: usize,
    /// The start of the line that the last block stopped before.
    carried: Vec<u8>,
    ended: bool,
}

impl<R: Read> Blocks<R> {
    pub(super) fn new(input: R, block_size: usize) -> Self {
        Self { input, block_size, carried: Vec::new(), ended: false }
    }

    /// Reads the next block into `buffer`. It is empty at the end, and after an error.
    pub(super) fn next<'a>(&mut self, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let length = self.fill(buffer);
        self.ended |= length.is_err();
        Ok(&buffer[..length?])
    }

    fn fill(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut filled = self.carried.len();
        // The buffer never shrinks, so that it is zeroed only once.
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        self.carried.clear();
        while !self.ended {
            if filled > MAX_LINE_BYTES {
                let message =
                    format!("the line is longer than {} MiB, which is the limit", MAX_LINE_BYTES >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
            }
            // Doubling keeps the search of a long line linear.
            let wanted = (filled + self.block_size.max(filled)).min(MAX_LINE_BYTES + 2);
            buffer.resize(buffer.len().max(wanted), 0);
            while filled < wanted && !self.ended {
                match self.input.read(&mut buffer[filled..wanted]) {
                    Ok(0) => self.ended = true,
                    Ok(count) => filled += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
            if let Some(cut) = last_cut(&buffer[..filled]).filter(|_| !self.ended) {
                self.carried.extend_from_slice(&buffer[cut..filled]);
                return Ok(cut);
            }
        }
        Ok(filled)
    }
}

/// The end of the last line that surely doesn't go on.
fn last_cut(text: &[u8]) -> Option<usize> {
    memchr::memrchr2_iter(b'\n', b'\r', text).map(|end| end + 1).find(|&cut| {
        let line = match &text[..cut] {
            // A line feed may follow.
            [.., b'\r'] if text.get(cut).is_none_or(|&next| next == b'\n') => return false,
            [line @ .., b'\r', b'\n'] | [line @ .., _] => line,
            [] => return false,
        };
        line.iter().rfind(|&&byte| !is_blank(byte)) != Some(&b'\\')
    })
}

/// Hands `visit` each line with its number, counting from `first`, and reports the progress.
pub(super) fn for_each_line(
    input: impl Read,
    first: u64,
    source: &SourceFile,
    mut visit: impl FnMut(&[u8], u64) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut blocks, mut buffer) = (Blocks::new(input, BLOCK_SIZE), Vec::new());
    let (mut number, mut bytes) = (first, 0);
    loop {
        let block = blocks.next(&mut buffer);
        let block = block.map_err(|error| Error { line: Some(number), ..io_error(source.path, &error) })?;
        if block.is_empty() {
            return Ok(());
        }
        for line in lines(block) {
            visit(line, number)?;
            number += 1;
        }
        bytes += block.len() as u64;
        source.report_bytes_read(bytes)?;
    }
}
