//! Prepares USD text for the library's parser, which knows less of the grammar than people write.

use crate::read::charset;
use crate::read::limits::MAX_NESTING;

/// What starts and what ends each stretch that is not to be changed. Longer starts come first.
const QUOTES: [(&str, &str); 8] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("@@@", "@@@"),
    ("\"", "\""),
    ("'", "'"),
    ("@", "@"),
    ("<", ">"),
    ("#", "\n"),
];

/// An edit of a list that the parser refuses, and the plain field that it becomes.
pub(super) struct ListEdit {
    stated: &'static str,
    pub field: &'static str,
}

pub(super) const DELETED_IDS: ListEdit =
    ListEdit { stated: "delete inactiveIds", field: "deletedInactiveIds" };
pub(super) const ADDED_IDS: [ListEdit; 3] = [
    ListEdit { stated: "prepend inactiveIds", field: "prependedInactiveIds" },
    ListEdit { stated: "append inactiveIds", field: "appendedInactiveIds" },
    ListEdit { stated: "add inactiveIds", field: "addedInactiveIds" },
];

/// UTF-8 with a bare first line, no comments in C's style, and a digit on each side of every decimal
/// point. Lines keep their numbers.
pub(super) fn tidied(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes.strip_prefix(charset::BOM).unwrap_or(bytes));
    let Some((_, mut rest)) = text.split_once('\n').filter(|(first, _)| first.starts_with("#usda")) else {
        return text.into_owned();
    };
    let mut tidy = String::with_capacity(text.len()) + "#usda 1.0\n";
    while let Some(start) = rest.find(['"', '\'', '@', '<', '#', '/', '.']) {
        tidy += &rest[..start];
        rest = &rest[start..];
        let length = if let Some(after) = rest.strip_prefix('.') {
            push_point(&mut tidy, after);
            1
        } else if rest.starts_with("//") || rest.starts_with("/*") {
            let comment = &rest[..stretch(rest, 2, if rest.starts_with("//") { "\n" } else { "*/" })];
            tidy.extend(std::iter::once(" ").chain(comment.matches('\n')));
            comment.len()
        } else {
            let quote = QUOTES.iter().find(|(open, _)| rest.starts_with(open));
            let length = quote.map_or(1, |(open, close)| stretch(rest, open.len(), close));
            tidy += &rest[..length];
            length
        };
        rest = &rest[length..];
    }
    tidy += rest;
    if tidy.contains("inactiveIds") {
        for edit in ADDED_IDS.iter().chain([&DELETED_IDS]) {
            tidy = tidy.replace(edit.stated, edit.field);
        }
    }
    tidy
}

/// The length of `text` up to the end of the first `close` from `start` on.
fn stretch(text: &str, start: usize, close: &str) -> usize {
    let (bytes, has_escapes) = (text.as_bytes(), close.starts_with(['"', '\'']));
    let mut at = start;
    while at < bytes.len() && !bytes[at..].starts_with(close.as_bytes()) {
        at += if has_escapes && bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + close.len()).min(bytes.len())
}

/// A point after a name, as in `uv1.connect`, is no decimal point.
fn push_point(tidy: &mut String, after: &str) {
    let word = tidy.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_in_name = word.ends_with(|letter: char| letter.is_alphabetic() || "_:.".contains(letter));
    let (has_whole, has_fraction) =
        (word.len() < tidy.len(), after.starts_with(|letter: char| letter.is_ascii_digit()));
    *tidy += match (has_whole, has_fraction) {
        (false, true) if !is_in_name => "0.",
        (true, false) if !is_in_name => ".0",
        _ => ".",
    };
}

/// The parser is recursive. Brackets in quotes count too, which no real file minds.
pub(super) fn is_nested_too_deeply(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    text.iter().any(|byte| {
        match byte {
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_comments_are_tidied_but_not_names_paths_or_text() {
        let kept = r#"uv1.connect = </a1.b> @../1.@ "a\" .5 // é" '''it's 1.''' # it's .5"#;
        let text = format!("#usda 1.0 \n{kept}\n(.5, -.5, 1., 2.e3, 1.5) /* a\nb */ 3. // c\n4");
        assert_eq!(
            tidied(text.as_bytes()),
            format!("#usda 1.0\n{kept}\n(0.5, -0.5, 1.0, 2.0e3, 1.5)  \n 3.0  \n4")
        );
    }
}
