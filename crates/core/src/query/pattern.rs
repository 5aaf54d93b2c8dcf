//! Comparing names without regard to letter case.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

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
