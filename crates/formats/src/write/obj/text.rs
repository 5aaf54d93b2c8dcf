//! Names and numbers as OBJ text. Whatever a name holds, it stays within its own line and its role.
//!
//! Line ends become spaces, and a backslash or a `#` that would start a comment becomes `_`.

use std::fmt::Write;

/// Other readers have fixed buffers for a line.
const MAX_NAME_BYTES: usize = 1000;

/// Whether some program might take `letter` for the end of a line, or for no text at all.
fn breaks_line(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// The words of `text` on one line, without the backslashes that could continue it.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || breaks_line(letter));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").replace('\\', "_")
}

/// [`one_line`], in which nothing starts a comment either.
pub(super) fn argument(text: &str) -> String {
    let line = one_line(text);
    // 3ds Max names materials `Material #25`, and readers are used to that.
    let starts_comment = |at: usize| {
        (at == 0 || line[..at].ends_with(' '))
            && !line[at + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    line.char_indices()
        .map(|(at, letter)| if letter == '#' && starts_comment(at) { '_' } else { letter })
        .collect()
}

/// The argument of `o` or `newmtl`.
pub(super) fn statement_name(name: &str, fallback: &str) -> String {
    let name = argument(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
    if name.is_empty() { fallback.to_owned() } else { name }
}

/// `text` as a JSON string on one line.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        if breaks_line(letter) || matches!(letter, '"' | '\\') {
            let _ = write!(quoted, "\\u{:04x}", u32::from(letter));
        } else {
            quoted.push(letter);
        }
    }
    quoted + "\""
}

/// Appends a keyword and its numbers, each in the shortest form that reads back as the same value.
pub(super) fn push_numbers<T: Number>(out: &mut Vec<u8>, keyword: &str, numbers: &[T]) {
    out.extend_from_slice(keyword.as_bytes());
    let mut buffer = ryu::Buffer::new();
    for &number in numbers {
        let digits = if number.into().is_finite() { buffer.format_finite(number) } else { "0" };
        out.push(b' ');
        out.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
    }
}

pub(super) trait Number: ryu::Float + Into<f64> {}
impl Number for f32 {}
impl Number for f64 {}
