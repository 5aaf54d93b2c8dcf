//! XML as exporters write it. A document type is skipped, so no entity is expanded or fetched.

mod tree;

pub(super) use tree::{Element, Tree};

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use pluck_model::model::{Problem, ProblemKind};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event as RawEvent};

use super::charset::{self, Charset};
use super::limits::MAX_NESTING;
use super::{SourceFile, number};
use crate::Error;

/// The text of one XML file.
pub(super) struct XmlFile<'a> {
    pub path: &'a Path,
    text: Cow<'a, str>,
    line_ends: OnceLock<Vec<usize>>,
}

pub(super) enum Event<'a> {
    Start(Tag<'a>),
    /// The end of an element, even of one whose tag closes itself.
    End,
    Text(Cow<'a, str>),
}

/// A start tag. Names are compared without their namespace prefixes.
pub(super) struct Tag<'a> {
    raw: BytesStart<'a>,
    /// Where in the text it ends.
    pub offset: usize,
}

impl<'a> XmlFile<'a> {
    pub(super) fn new(bytes: &'a [u8], path: &'a Path) -> Self {
        let narrowed = charset::narrowed_bytes(bytes);
        if let Cow::Borrowed(bytes) = narrowed
            && let Ok(text) = str::from_utf8(bytes)
        {
            return Self { path, text: text.into(), line_ends: OnceLock::new() };
        }
        let declared = match Reader::from_reader(&*narrowed).read_event() {
            Ok(RawEvent::Decl(declaration)) => {
                declaration.encoding().and_then(|label| Charset::named(&label.ok()?))
            }
            _ => None,
        };
        let tags = || narrowed.split_inclusive(|&byte| byte == b'>');
        let charset = declared.unwrap_or_else(|| Charset::guess(tags()));
        let text = Cow::Owned(tags().map(|tag| charset.decode(tag)).collect());
        Self { path, text, line_ends: OnceLock::new() }
    }

    pub(super) fn line_at(&self, offset: usize) -> u64 {
        let ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        ends.partition_point(|&end| end < offset) as u64 + 1
    }

    pub(super) fn problem(&self, kind: ProblemKind, offset: usize, message: impl Into<String>) -> Problem {
        Problem::new(kind, self.path, Some(self.line_at(offset)), message)
    }

    /// Visits all that comes before the first fault, and returns that fault.
    pub(super) fn for_each_event<'d>(
        &'d self,
        source: &SourceFile,
        mut visit: impl FnMut(Event<'d>) -> Result<(), Error>,
    ) -> Result<Option<Problem>, Error> {
        let mut reader = Reader::from_str(&self.text);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.expand_empty_elements = true;
        let (mut depth, mut next_report) = (0, 0);
        let fault = |offset, cause: &str| {
            let message = format!("the XML is damaged, so the rest is left out: {cause:.200}");
            Ok(Some(self.problem(ProblemKind::Malformed, offset, message)))
        };
        loop {
            let (event, offset) = (reader.read_event(), reader.buffer_position() as usize);
            if offset >= next_report {
                next_report = offset + (1 << 20);
                source.report_progress(0.5 * offset as f32 / self.text.len().max(1) as f32)?;
            }
            match event {
                Ok(RawEvent::Start(_)) if depth == MAX_NESTING => {
                    let line = Some(self.line_at(offset));
                    return Err(Error { line, ..source.past_limit(MAX_NESTING, "levels of XML") });
                }
                Ok(RawEvent::Start(raw)) => {
                    depth += 1;
                    visit(Event::Start(Tag { raw, offset }))?;
                }
                Ok(RawEvent::End(_)) => {
                    depth -= 1;
                    visit(Event::End)?;
                    // What follows the root is padding.
                    if depth == 0 {
                        return Ok(None);
                    }
                }
                Ok(RawEvent::Text(text)) => visit(Event::Text(text.decode().unwrap_or_default()))?,
                Ok(RawEvent::CData(text)) => visit(Event::Text(text.decode().unwrap_or_default()))?,
                Ok(RawEvent::GeneralRef(name)) => {
                    let reference = format!("&{};", name.decode().unwrap_or_default());
                    visit(Event::Text(Cow::Owned(unescaped(&reference).into_owned())))?;
                }
                Ok(RawEvent::Eof) => return fault(offset, "it ends too early; the file may be cut off"),
                Ok(_) => {}
                Err(error) => return fault(reader.error_position() as usize, &error.to_string()),
            }
        }
    }
}

impl Tag<'_> {
    pub(super) fn name(&self) -> &[u8] {
        self.raw.local_name().into_inner()
    }

    /// Each name with its value, which is still escaped.
    pub(super) fn raw_attributes(&self) -> impl Iterator<Item = (&[u8], Cow<'_, [u8]>)> {
        let mut attributes = self.raw.attributes();
        attributes.with_checks(false);
        attributes.flatten().map(|attribute| (attribute.key.local_name().into_inner(), attribute.value))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let (_, value) = self.raw_attributes().find(|(key, _)| *key == name.as_bytes())?;
        let Cow::Borrowed(value) = value else { return None };
        str::from_utf8(value).ok().map(unescaped)
    }

    pub(super) fn integer(&self, name: &str) -> Option<u32> {
        self.attribute(name)?.trim().parse().ok()
    }
}

/// A list of numbers. A word that is none gives NaN, so that the others keep their places.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = f64> {
    text.split_ascii_whitespace().map(|word| number::parse_or_nan(word.as_bytes()))
}

/// An unknown entity stays as it is written.
fn unescaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(Cow::Borrowed(text))
}
