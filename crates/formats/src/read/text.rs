//! Lines and words of text whose encoding is not yet known.

/// Splits at LF, CRLF and CR.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || (!text.is_empty()).then(|| take_line(&mut text).0))
}

/// Takes off the first line, and says whether a line end followed it.
pub(super) fn take_line<'a>(text: &mut &'a [u8]) -> (&'a [u8], bool) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    *text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    (line, !rest.is_empty())
}

/// The stretches between blanks.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_gap(byte)).filter(|word| !word.is_empty())
}

/// Besides spaces and tabs: the zeros and end marks that old tools leave.
pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0 | 0x0b | 0x0c | 0x1a)
}

/// Text copied from a web page has no-break spaces, which are the bytes C2 A0.
fn is_gap(byte: u8) -> bool {
    is_blank(byte) || matches!(byte, 0xc2 | 0xa0)
}

/// The first word, and the trimmed rest.
pub(super) fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = line.split_at(line.iter().position(|&byte| is_gap(byte)).unwrap_or(line.len()));
    (word, trim(rest))
}

/// Files that were joined keep a byte order mark at each seam, so that goes too.
pub(super) fn trim(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [first, rest @ ..] if is_blank(*first) => rest,
            [0xc2, 0xa0, rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            [rest @ .., last] if is_blank(*last) => rest,
            _ => return text,
        }
    }
}

/// The words of a line of data, up to a comment.
pub(super) fn data_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    // The sign within `1.#QNAN` starts no comment.
    let mut signs = memchr::memchr_iter(b'#', text);
    let comment = signs.find(|&at| !matches!(text[..at], [.., b'1', b'.' | b',']));
    let words = words(&text[..comment.unwrap_or(text.len())]);
    words.filter(|&word| !matches!(word, b"\\" | b","))
}
