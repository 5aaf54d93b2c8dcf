//! What queries and steps share: words, quoting, and errors that point at a word.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use crate::format::printable;

/// Why a query or a step can't be understood.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    /// The bytes of the line that are at fault. Empty where something is missing.
    pub span: Range<usize>,
}

impl SyntaxError {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), span }
    }

    /// Two lines for a terminal: `line`, and marks under the fault.
    pub fn excerpt(&self, line: &str) -> String {
        /// A line of paths can be megabytes long.
        const CONTEXT: usize = 200;
        let before: Vec<_> = printable(&line[..self.span.start]).chars().collect();
        let before: String = before[before.len().saturating_sub(CONTEXT)..].iter().collect();
        let clipped = |text| printable(text).chars().take(CONTEXT).collect::<String>();
        let (fault, after) = (clipped(&line[self.span.clone()]), clipped(&line[self.span.end..]));
        let (indent, marks) = (" ".repeat(before.chars().count()), "^".repeat(fault.chars().count().max(1)));
        format!("    {before}{fault}{after}\n    {indent}{marks}")
    }
}

/// Text between spaces, such as `chair`, `"Dining set"` or `-under:"Dining set"`.
#[derive(Clone, Debug)]
pub struct Word<'a> {
    /// All that stands before the quotes, or the whole word if it has none.
    pub bare: &'a str,
    pub quoted: Option<String>,
    pub span: Range<usize>,
}

impl Word<'_> {
    /// Quotes make a keyword ordinary text.
    pub fn is(&self, keyword: &str) -> bool {
        self.quoted.is_none() && self.bare.eq_ignore_ascii_case(keyword)
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bare, self.quoted.as_deref().unwrap_or_default())
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.span.clone(), message)
    }
}

/// A quote opens only at the start of a word or of a value, so that `2"` is an ordinary word.
pub fn split_words(line: &str) -> Result<Vec<Word<'_>>, SyntaxError> {
    let (mut words, mut start) = (Vec::new(), 0);
    loop {
        start = line.len() - line[start..].trim_start().len();
        let rest = &line[start..];
        if rest.is_empty() {
            return Ok(words);
        }
        let unspaced = &rest[..rest.find(char::is_whitespace).unwrap_or(rest.len())];
        let opens = |&at: &usize| matches!(&rest[..at], "" | "-") || rest[..at].ends_with([':', '=']);
        let word = match unspaced.find(['"', '“']).filter(opens) {
            None => Word { bare: unspaced, quoted: None, span: start..start + unspaced.len() },
            Some(at) => {
                let (quoted, length) = unquote(&rest[at..])
                    .ok_or_else(|| SyntaxError::new(start..line.len(), "the closing quote is missing"))?;
                Word { bare: &rest[..at], quoted: Some(quoted), span: start..start + at + length }
            }
        };
        start = word.span.end;
        if line[start..].starts_with(|next: char| !next.is_whitespace()) {
            return Err(word.error("a space must follow the closing quote; within quotes, write \" as \"\""));
        }
        words.push(word);
    }
}

/// The text within the quotes that `text` starts with, and how many bytes they span. A backslash
/// is an ordinary letter, as Windows paths need, except in `\u{a}`.
fn unquote(text: &str) -> Option<(String, usize)> {
    // Word processors put curly quotes in place of straight ones.
    let (mut rest, closing) = match text.strip_prefix('"') {
        Some(rest) => (rest, '"'),
        None => (text.strip_prefix('“')?, '”'),
    };
    let mut value = String::new();
    loop {
        let next = rest.chars().next()?;
        let (letter, length) = match escape_at(rest) {
            Some(escape) => escape,
            None if rest.starts_with("\"\"") => ('"', 2),
            None if next == closing => return Some((value, text.len() - rest.len() + next.len_utf8())),
            None => (next, next.len_utf8()),
        };
        value.push(letter);
        rest = &rest[length..];
    }
}

fn escape_at(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("\\u{")?;
    let digits = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    let letter = char::from_u32(u32::from_str_radix(&rest[..digits], 16).ok()?)?;
    rest[digits..].starts_with('}').then_some((letter, digits + 4))
}

/// `text` as one word that reads back as itself, on one line and safe for a terminal.
pub fn quote(text: &str) -> Cow<'_, str> {
    const KEYWORDS: [&str; 4] = ["or", "of", "before", "top"];
    let is_plain = |letter: char| letter.is_alphanumeric() || "_./#".contains(letter);
    if !text.is_empty()
        && text.chars().all(is_plain)
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
    {
        return text.into();
    }
    let mut quoted = String::from('"');
    for (at, letter) in text.char_indices() {
        let is_unprintable = matches!(printable(&text[at..at + letter.len_utf8()]), Cow::Owned(_));
        if is_unprintable || text[at..].starts_with("\\u{") {
            _ = write!(quoted, "\\u{{{:x}}}", u32::from(letter));
        } else if letter == '"' {
            quoted.push_str("\"\"");
        } else {
            quoted.push(letter);
        }
    }
    quoted.push('"');
    quoted.into()
}

/// A finite number. Documents often have a typographic minus.
pub fn number(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

/// A number, or a percentage such as `40%`.
pub(crate) fn share(text: &str) -> Option<f64> {
    text.strip_suffix('%').map_or_else(|| number(text), |percent| Some(number(percent)? / 100.0))
}

/// Whole numbers and rising ranges of them, as in `1,3-5`.
pub(crate) fn ranges<T: std::str::FromStr + PartialOrd>(text: &str) -> Option<Vec<RangeInclusive<T>>> {
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
    };
    text.split(',').map(range).collect()
}

/// The one among `names` that `typed` was probably meant to be.
pub fn likeliest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(40).collect();
    let distances = names.map(|name| (strsim::damerau_levenshtein(&typed, name), name));
    distances.filter(|&(distance, name)| distance <= name.len().div_ceil(4)).min().map(|(_, name)| name)
}

/// An sRGB colour as three or six hexadecimal digits, perhaps after a `#`.
pub fn colour(text: &str) -> Option<[u8; 3]> {
    let digits: Option<Vec<_>> =
        text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
    match digits?[..] {
        [r, g, b] => Some([r, g, b].map(|digit| (digit * 17) as u8)),
        [r1, r0, g1, g0, b1, b0] => Some([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0].map(|byte| byte as u8)),
        _ => None,
    }
}

pub fn hexadecimal([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<String> {
        split_words(line).unwrap().iter().map(Word::text).collect()
    }

    #[test]
    fn quotes_open_only_where_a_value_starts() {
        assert_eq!(texts(" a\t\"b  c\" -name:\"d e\" 2\" “f g” "), ["a", "b  c", "-name:d e", "2\"", "f g"]);
        assert_eq!(texts(r#""C:\new\users\" "say ""hi""" """#), [r"C:\new\users\", "say \"hi\"", ""]);
    }

    #[test]
    fn any_text_reads_back_from_its_quoted_form() {
        let pieces =
            ["a", " ", "\"", "\\", "\\u{41}", "u{", "\n", "\u{202e}", "é", "“", "”", ":", "-", "or", "#"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let quoted = quote(&text);
            assert!(texts(&quoted) == [text.clone()] && printable(&quoted) == quoted, "{quoted}");
        }
    }

    #[test]
    fn an_error_is_marked_under_its_word() {
        let line = "tür\t\"open";
        assert_eq!(split_words(line).unwrap_err().excerpt(line), "    tür\\t\"open\n         ^^^^^");
    }
}
