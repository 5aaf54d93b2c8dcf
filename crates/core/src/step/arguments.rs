//! Reading the words that follow a step's name.

use std::ops::Bound::{Excluded, Unbounded};

use glam::DVec3;

use super::MaterialName;
use crate::camera::{Projection, UpAxis};
use crate::geometry::Axis;
use crate::query::Query;
use crate::syntax::{self, SyntaxError, Word};

pub(crate) const AXES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];
pub(crate) const UP_AXES: [(&str, UpAxis); 2] = [("y-up", UpAxis::Y), ("z-up", UpAxis::Z)];

pub(crate) type Parsed<T> = Result<T, SyntaxError>;

/// Each method takes what it reads from the front.
pub(crate) struct Arguments<'a> {
    words: &'a [Word<'a>],
    /// Where an error points when no word is left.
    end: usize,
}

impl<'a> Arguments<'a> {
    pub fn new(words: &'a [Word<'a>], end: usize) -> Self {
        Self { words, end }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// An error at the next word.
    pub fn expected(&self, what: &str) -> SyntaxError {
        let span = self.words.first().map_or(self.end..self.end, |word| word.span.clone());
        SyntaxError::new(span, format!("expected {what}"))
    }

    /// Takes the next word if `read` makes something of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&Word) -> Option<T>) -> Option<T> {
        let value = read(self.words.first()?)?;
        self.words = &self.words[1..];
        Some(value)
    }

    /// As [`Self::optional`], but anything else is an error that says `what` was expected.
    pub fn next<T>(&mut self, what: &str, read: impl FnOnce(&Word) -> Option<T>) -> Parsed<T> {
        self.optional(read).ok_or_else(|| self.expected(what))
    }

    /// What `read` gives, unless no word is left.
    pub fn if_any<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        (!self.is_empty()).then(|| read(self)).transpose()
    }

    /// Takes the next word if it is this one.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.optional(|word| word.is(keyword).then_some(())).is_some()
    }

    /// What `read` gives, if `keyword` comes next.
    pub fn after<T>(
        &mut self,
        keyword: &str,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.keyword(keyword).then(|| read(self)).transpose()
    }

    /// What `read` gives after `keyword`, which must come next.
    pub fn required<T>(&mut self, keyword: &str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.after(keyword, read)?.ok_or_else(|| self.expected(&format!("the word \"{keyword}\"")))
    }

    pub fn optional_choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.optional(|word| choices.iter().find(|(name, _)| word.is(name)).map(|&(_, value)| value))
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        self.optional_choice(choices).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.expected(&format!("one of {}", names.join(", ")))
        })
    }

    pub fn number(&mut self) -> Parsed<f64> {
        self.within(.., "a number, such as 2.5")
    }

    pub fn length(&mut self) -> Parsed<f64> {
        self.within((Excluded(0.0), Unbounded), "a number above 0, such as 2.5")
    }

    pub fn seconds(&mut self) -> Parsed<f64> {
        self.within(0.0.., "a time in seconds, such as 0.5")
    }

    pub fn colour(&mut self) -> Parsed<[u8; 3]> {
        self.next("a colour in hexadecimal, such as #b5651d", |word| syntax::colour(&word.text()))
    }

    /// A number within `range`. `what` says so in words.
    pub fn within(&mut self, range: impl std::ops::RangeBounds<f64>, what: &str) -> Parsed<f64> {
        self.next(what, |word| syntax::number(&word.text()).filter(|number| range.contains(number)))
    }

    /// `fov DEGREES` or `ortho HEIGHT`, if one comes next.
    pub fn projection(&mut self) -> Parsed<Option<Projection>> {
        if let Some(height) = self.after("ortho", Self::length)? {
            return Ok(Some(Projection::Orthographic { height }));
        }
        let degrees =
            self.after("fov", |words| words.within(f64::MIN_POSITIVE..180.0, "degrees between 0 and 180"))?;
        Ok(degrees.map(|fov_degrees| Projection::Perspective { fov_degrees }))
    }

    /// One word, which quotes may hold together.
    pub fn word(&mut self, what: &str) -> Parsed<String> {
        self.next(what, |word| Some(word.text()))
    }

    pub fn count(&mut self) -> Parsed<u32> {
        self.next("a whole number from 1, such as 4", |word| {
            word.text().parse().ok().filter(|&count| count > 0)
        })
    }

    /// Three numbers with commas between them, and perhaps spaces.
    pub fn vector(&mut self) -> Parsed<DVec3> {
        const FORM: &str = "three numbers with commas between them, such as 1,0,-2.5";
        let continues = |pair: &[Word]| pair[0].bare.ends_with(',') || pair[1].bare.starts_with(',');
        let count = 1 + self.words.windows(2).take_while(|pair| continues(pair)).count();
        let words = self.words.split_off(..count).ok_or_else(|| self.expected(FORM))?;
        let text: String = words.iter().map(Word::text).collect();
        match text.split(',').map(syntax::number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
            _ => Err(SyntaxError::new(
                words[0].span.start..words[count - 1].span.end,
                format!("expected {FORM}"),
            )),
        }
    }

    /// Whether a vector comes next, and not a single word.
    pub fn has_vector(&self) -> bool {
        self.words.first().is_some_and(|word| word.bare.contains(','))
            || self.words.get(1).is_some_and(|word| word.bare.starts_with(','))
    }

    /// All that is left, with one space between words.
    pub fn text(&mut self, what: &str) -> Parsed<String> {
        if self.is_empty() {
            return Err(self.expected(what));
        }
        Ok(std::mem::take(&mut self.words).iter().map(Word::text).collect::<Vec<_>>().join(" "))
    }

    pub fn optional_text(&mut self) -> Option<String> {
        self.text("").ok()
    }

    /// Takes the words up to the first of these keywords, to be read on their own.
    pub fn until(&mut self, keywords: &[&str]) -> Self {
        self.until_word(|word| keywords.iter().any(|keyword| word.is(keyword)))
    }

    fn until_word(&mut self, ends: impl Fn(&Word) -> bool) -> Self {
        let (taken, rest) = self.words.split_at(self.words.iter().position(ends).unwrap_or(self.words.len()));
        self.words = rest;
        Self { words: taken, end: rest.first().map_or(self.end, |word| word.span.start) }
    }

    /// All that is left.
    pub fn query(&mut self) -> Parsed<Query> {
        Query::from_words(std::mem::take(&mut self.words), self.end)
    }

    /// All that is left, as a name or a path, or as a query that starts with `path:`.
    pub fn node(&mut self) -> Parsed<Query> {
        if self.words.first().is_some_and(|word| word.bare.to_lowercase().starts_with("path:")) {
            return self.query();
        }
        let path = self.text("the name or the path of a node")?;
        Query::from_words(&[Word { bare: "path:", quoted: Some(path), span: self.end..self.end }], self.end)
    }

    pub fn material(&mut self) -> Parsed<MaterialName> {
        let id_in = |word: &Word| Some(word.bare.to_lowercase().strip_prefix("id:")?.to_owned());
        let name = self.until_word(|word| id_in(word).is_some()).text("the name of a material")?;
        let is_hexadecimal =
            |id: &String| !id.is_empty() && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        Ok(MaterialName { name, id: self.optional(|word| id_in(word).filter(is_hexadecimal)) })
    }
}
