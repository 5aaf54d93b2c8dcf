//! Text encodings: UTF-16 files, and names in the code page of the author's machine.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257};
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

/// The same for text in memory, which also loses its byte order mark.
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
        let legacy: Vec<_> =
            names.into_iter().filter(|name| str::from_utf8(name).is_err()).take(2000).collect();
        if legacy.is_empty() {
            return Self(WINDOWS_1252);
        }
        let mut detector = chardetng::EncodingDetector::new();
        for name in &legacy {
            detector.feed(&name[..name.len().min(256)], false);
            detector.feed(b" ", false);
        }
        let detected = detector.guess(None, false);
        // A few accents are too little for the detector, and Western names are the likeliest.
        let accents = legacy.iter().flat_map(|name| name.iter()).filter(|byte| !byte.is_ascii()).count();
        let other_latin = accents >= 8 && [WINDOWS_1250, WINDOWS_1254, WINDOWS_1257].contains(&detected);
        Self(if legacy.iter().all(|name| looks_latin(name)) && !other_latin {
            WINDOWS_1252
        } else {
            detected
        })
    }

    pub(super) fn decode(self, name: &[u8]) -> Cow<'_, str> {
        str::from_utf8(name).map_or_else(|_| self.0.decode_without_bom_handling(name).0, Cow::Borrowed)
    }
}

/// Whether the bytes past ASCII are lone signs, or accented letters within ASCII words.
fn looks_latin(name: &[u8]) -> bool {
    name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).all(|word| {
        word.split(u8::is_ascii).all(|run| match run {
            [] | [0x80 | 0x8a | 0x8e | 0x92 | 0x96 | 0x9a | 0x9c | 0x9e | 0xa0..=0xff] => true,
            [0xc0..=0xff, 0xc0..=0xff] => word.len() > 2,
            _ => false,
        })
    })
}
