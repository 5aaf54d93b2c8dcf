//! Comparing names without regard to letter case.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::format::printable;

/// The form in which text is compared: lower case, with accents composed as keyboards type them.
pub fn fold(text: &str) -> String {
    let mut folded = String::new();
    push_folded(&mut folded, text);
    folded
}

pub(super) fn push_folded(folded: &mut String, text: &str) {
    // The Greek sigma has two lower-case forms.
    let lower = |letter: char| if letter == 'ς' { 'σ' } else { letter }.to_lowercase();
    if text.is_ascii() {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
    } else if is_nfc_quick(text.chars()) == IsNormalized::Yes {
        folded.extend(text.chars().flat_map(lower));
    } else {
        folded.extend(text.nfc().flat_map(lower));
    }
}

/// Letter case counts only where it tells two names apart.
pub(crate) fn position_of_name(names: &[impl AsRef<str>], wish: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name.as_ref() == wish);
    exact.or_else(|| names.iter().position(|name| fold(name.as_ref()) == fold(wish)))
}

/// A number that is nobody's name is an index from 0.
pub(crate) fn position_of_name_or_index(names: &[impl AsRef<str>], wish: &str) -> Option<usize> {
    position_of_name(names, wish).or_else(|| wish.parse().ok().filter(|&index| index < names.len()))
}

/// The error for a `kind` of thing, such as a clip, of which the scene has only `names`.
pub(crate) fn unknown_name(kind: &str, names: &[impl AsRef<str>], wish: &str) -> anyhow::Error {
    let names: Vec<_> =
        names.iter().take(20).map(|name| format!("\"{}\"", printable(name.as_ref()))).collect();
    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
    anyhow::anyhow!("No {kind} is named \"{}\". The scene has {known}.", printable(wish))
}

/// Text in which `*` stands for any text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    /// What lies round the stars: at least one piece.
    pieces: Vec<String>,
}

impl Pattern {
    pub fn whole(text: &str) -> Self {
        Self { pieces: fold(text).split('*').map(str::to_owned).collect() }
    }

    pub fn anywhere(text: &str) -> Self {
        Self::whole(&format!("*{text}*"))
    }

    pub fn fits(&self, folded: &str) -> bool {
        let [first, between @ .., last] = &self.pieces[..] else { return self.pieces[0] == folded };
        // By far the most common, and several times quicker.
        if let ("", [only], "") = (first.as_str(), between, last.as_str()) {
            return folded.contains(only.as_str());
        }
        let rest = folded.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
        let Some(mut rest) = rest else { return false };
        for piece in between {
            let Some(at) = rest.find(piece.as_str()) else { return false };
            rest = &rest[at + piece.len()..];
        }
        true
    }
}
