//! Whether the last line of a text was cut short, judged by the lines of its kind before it.
//!
//! A missing line end proves nothing, since many sound files lack theirs.

use std::io::{self, Read, Seek, SeekFrom};

use super::text::{lines, trim, words};
use super::{SourceFile, charset, io_error};
use crate::Error;

/// How much of the file's end is looked at. It is even, to keep the pairs of UTF-16.
const WINDOW: u64 = 4096;
/// How many earlier lines must agree to make a pattern.
const PEERS: usize = 8;

/// A last line that has no line end.
pub(super) struct LastLine {
    pub(super) text: Vec<u8>,
    /// The nearest earlier lines with the same keyword, or with none. Empty if there are too few.
    peers: Vec<Vec<u8>>,
}

impl LastLine {
    /// `None` if the first `length` bytes end with a line end. Rewinds `input`.
    pub(super) fn read(
        input: &mut (impl Read + Seek + Send),
        length: u64,
        source: &SourceFile,
    ) -> Result<Option<Self>, Error> {
        let window =
            read_window(input, length, source.head).map_err(|error| io_error(source.path, &error))?;
        if matches!(trim(&window), [] | [.., b'\n' | b'\r']) {
            return Ok(None);
        }
        let mut lines: Vec<_> = lines(&window).map(trim).filter(|line| !line.is_empty()).collect();
        let Some(text) = lines.pop() else { return Ok(None) };
        // The first line may have begun before the window.
        let alike = lines.iter().skip(1).rev().filter(|line| keyword(line) == keyword(text));
        let mut peers: Vec<_> = alike.take(PEERS).map(|line| line.to_vec()).collect();
        if peers.len() < PEERS {
            peers.clear();
        }
        Ok(Some(Self { text: text.to_vec(), peers }))
    }

    pub(super) fn keyword(&self) -> &[u8] {
        keyword(&self.text)
    }

    /// Whether it has fewer words than each of its peers.
    pub(super) fn lacks_words(&self) -> bool {
        let count = words(&self.text).count();
        self.all_peers(|peer| words(peer).count() > count)
    }

    /// Whether its last index is shorter than the word before it, and than the last of each peer.
    pub(super) fn lacks_digits(&self) -> bool {
        let [before, last] = last_two_words(&self.text).map(<[u8]>::len);
        // Indices of one or two digits mix too freely to tell.
        before > last && self.all_peers(|peer| last_two_words(peer)[1].len() > last.max(2))
    }

    /// Whether numbers are padded to a fixed count of decimals, and the very last has fewer.
    pub(super) fn lacks_decimals(&self) -> bool {
        let [usual, last] = last_two_words(&self.text).map(decimals);
        let is_padded = |word: &[u8]| decimals(word) == usual && word.ends_with(b"0");
        usual > last.max(1)
            && self.all_peers(|peer| last_two_words(peer).map(decimals) == [usual; 2])
            && self.peers.iter().any(|peer| words(peer).any(is_padded))
    }

    fn all_peers(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        !self.peers.is_empty() && self.peers.iter().all(|peer| test(peer))
    }
}

fn read_window(input: &mut (impl Read + Seek + Send), length: u64, head: &[u8]) -> io::Result<Vec<u8>> {
    let start = length.saturating_sub(WINDOW).next_multiple_of(2);
    let mut window = Vec::new();
    input.seek(SeekFrom::Start(start))?;
    charset::narrowed(input.by_ref().take(length - start), head).read_to_end(&mut window)?;
    input.rewind()?;
    Ok(window)
}

/// Empty for a line that starts with a number.
fn keyword(line: &[u8]) -> &[u8] {
    let is_number = |word: &[u8]| matches!(word[0], b'0'..=b'9' | b'-' | b'+' | b'.');
    words(line).next().filter(|word| !is_number(word)).unwrap_or_default()
}

fn last_two_words(line: &[u8]) -> [&[u8]; 2] {
    words(line).fold([&[], &[]], |[_, before], word| [before, word])
}

/// How many characters follow the decimal point.
fn decimals(word: &[u8]) -> usize {
    word.iter().rev().position(|&byte| byte == b'.').unwrap_or(0)
}
