//! Text encodings: UTF-16 files, and names in the code page of the author's machine.
//!
//! UTF-16 is recognised with or without a byte order mark. The code page is guessed from all names together.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The byte order mark of UTF-8.
pub(super) const BOM: &[u8] = b"\xef\xbb\xbf";

/// Turns UTF-16 into UTF-8 and passes anything else through. `head` is the start of `input`.
pub(super) fn narrowed<'a>(input: impl Read + Send + 'a, head: &[u8]) -> Box<dyn Read + Send + 'a> {
    match wide_encoding(head) {
        None => Box::new(input),
        wide => Box::new(DecodeReaderBytesBuilder::new().encoding(wide).build(input)),
    }
}

/// Turns UTF-16 into UTF-8, and drops any byte order mark.
pub(super) fn narrowed_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    match wide_encoding(bytes) {
        Some(wide) => Cow::Owned(wide.decode_with_bom_removal(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes.strip_prefix(BOM).unwrap_or(bytes)),
    }
}

/// Whether the text that starts with `head` is UTF-16.
pub(super) fn is_wide(head: &[u8]) -> bool {
    wide_encoding(head).is_some()
}

fn wide_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head[..head.len().min(64)].as_chunks::<2>().0;
    let mostly_ascii = |low: usize| {
        let ascii = pairs.iter().filter(|pair| pair[1 - low] == 0 && (9..127).contains(&pair[low]));
        pairs.len() >= 4 && ascii.count() * 4 >= pairs.len() * 3
    };
    match head {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly_ascii(0) => Some(UTF_16LE),
        _ if mostly_ascii(1) => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes the names of one file. Those that are valid UTF-8 are taken as such.
#[derive(Clone, Copy)]
pub(super) struct Charset(&'static Encoding);

impl Charset {
    /// Judges from all the names together, since one alone says little.
    pub(super) fn guess<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut detector = chardetng::EncodingDetector::new();
        for name in names.into_iter().filter(|name| str::from_utf8(name).is_err()).take(2000) {
            detector.feed(&name[..name.len().min(256)], false);
            detector.feed(b" ", false);
        }
        Self(detector.guess(None, false))
    }

    /// The code page that a file states. Many state UTF-8 and hold their author's, so that is no answer.
    pub(super) fn named(label: &[u8]) -> Option<Self> {
        Encoding::for_label(label).filter(|encoding| encoding.output_encoding() != UTF_8).map(Self)
    }

    pub(super) fn decode(self, name: &[u8]) -> Cow<'_, str> {
        str::from_utf8(name).map_or_else(|_| self.0.decode_without_bom_handling(name).0, Cow::Borrowed)
    }
}
