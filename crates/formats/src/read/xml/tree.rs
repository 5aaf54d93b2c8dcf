//! A whole XML file as a tree. A damaged file gives the tree up to its fault.

use std::borrow::Cow;

use pluck_model::model::{Problem, ProblemKind};

use super::{Event, Tag, XmlFile, numbers};
use crate::Error;
use crate::read::SourceFile;
use crate::read::limits::element_allowance;

pub(in crate::read) struct Tree<'a> {
    document: &'a XmlFile<'a>,
    /// In the file's order.
    entries: Vec<Entry<'a>>,
    pub fault: Option<Problem>,
}

struct Entry<'a> {
    tag: Tag<'a>,
    text: Cow<'a, str>,
    /// One past its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub(in crate::read) struct Element<'a> {
    tree: &'a Tree<'a>,
    /// Tells it from the others.
    pub index: usize,
}

impl<'a> Tree<'a> {
    pub fn parse(document: &'a XmlFile<'a>, source: &SourceFile) -> Result<Self, Error> {
        let allowance = element_allowance(document.text.len());
        let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::new());
        let fault = document.for_each_event(source, |event| {
            match (event, open.last().copied()) {
                (Event::Start(_), _) if entries.len() == allowance => {
                    return Err(source.past_limit(allowance, "XML elements"));
                }
                (Event::Start(tag), _) => {
                    open.push(entries.len());
                    entries.push(Entry { tag, text: Cow::Borrowed(""), end: 0 });
                }
                (Event::End, Some(index)) => {
                    entries[index].end = entries.len();
                    open.pop();
                }
                // Only the text of an element without children is ever asked for.
                (Event::Text(text), Some(index)) if index + 1 == entries.len() => {
                    match &mut entries[index].text {
                        own if own.is_empty() => *own = text,
                        own => own.to_mut().push_str(&text),
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        for index in open {
            // Its last number may be cut short.
            entries[index].end = entries.len();
            entries[index].text = Cow::Borrowed("");
        }
        Ok(Self { document, entries, fault })
    }

    pub fn root(&'a self) -> Option<Element<'a>> {
        (!self.entries.is_empty()).then_some(Element { tree: self, index: 0 })
    }
}

impl<'a> Element<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.tree.entries[self.index]
    }

    pub fn name(self) -> &'a str {
        str::from_utf8(self.entry().tag.name()).unwrap_or_default()
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.entry().tag.attribute(name)
    }

    /// Whether an attribute has this value.
    pub fn says(self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|own| own == value)
    }

    pub fn integer(self, name: &str) -> Option<u32> {
        self.entry().tag.integer(name)
    }

    pub fn text(self) -> &'a str {
        self.entry().text.trim()
    }

    /// The first `N` numbers of its text, if it has that many.
    pub fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        let list: Vec<_> = numbers(self.text()).take(N).filter(|number| number.is_finite()).collect();
        list.try_into().ok()
    }

    pub fn number(self) -> Option<f64> {
        self.numbers().map(|[number]| number)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().end))
    }

    pub fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// The first of that name at any depth.
    pub fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|element| element.name() == name)
    }

    pub fn line(self) -> u64 {
        self.tree.document.line_at(self.entry().tag.offset)
    }

    pub fn problem(self, kind: ProblemKind, message: impl Into<String>) -> Problem {
        self.tree.document.problem(kind, self.entry().tag.offset, message)
    }
}
