//! The header. It is tidied for ply-rs-bw, which refuses a file for one odd comment or name.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{DefaultElement, ElementDef, Encoding};

use super::extended_type::ExtendedType;
use crate::read::charset::{BOM, Charset};
use crate::read::limits::MAX_HEADER_BYTES;
use crate::read::problems::excerpt;
use crate::read::{SourceFile, io_error};
use crate::{Error, ErrorKind};

pub(super) struct Header {
    pub(super) encoding: Encoding,
    pub(super) elements: Vec<Table>,
    /// MeshLab's `comment TextureFile` lines, each with its number.
    pub(super) textures: Vec<(String, u64)>,
    /// The other comments, and `obj_info` lines, whole.
    pub(super) comments: Vec<String>,
    pub(super) lines: u64,
    /// Where the rows start.
    pub(super) bytes: u64,
}

/// One `element`.
pub(super) struct Table {
    /// In lower case, as are the columns.
    pub(super) name: String,
    pub(super) columns: Vec<String>,
    /// The columns' names as the file spells them.
    pub(super) stated_names: Vec<String>,
    /// Its properties follow `columns`, under made-up names.
    pub(super) definition: ElementDef,
    /// The columns for which `definition` has a stand-in type.
    pub(super) extended: BTreeMap<usize, ExtendedType>,
}

impl Header {
    pub(super) fn read(input: &mut impl BufRead, source: &SourceFile) -> Result<Self, Error> {
        let mut input = input.take(MAX_HEADER_BYTES);
        let mut tidied = Tidied::default();
        // The binary data after a header of CR lines may well start with a line feed.
        let ends_in_cr =
            matches!(source.head, [b'p', b'l', b'y', b'\r', next, ..] if next.is_ascii_alphabetic());
        let line_end = if ends_in_cr { b'\r' } else { b'\n' };
        loop {
            let mut line = Vec::new();
            let length =
                input.read_until(line_end, &mut line).map_err(|error| io_error(source.path, &error))?;
            // The limit may have split a line, which must not pass for a whole one.
            let is_past_limit =
                input.limit() == 0 && line.last() != Some(&line_end) && source.size > MAX_HEADER_BYTES;
            if is_past_limit && line.last() != Some(&0) {
                let limit = MAX_HEADER_BYTES >> 20;
                let message =
                    format!("its header has no \"end_header\" within {limit} MiB, which is the limit");
                return Err(source.error(ErrorKind::TooLarge, message));
            } else if is_past_limit || length == 0 {
                return Err(source.invalid("its header has no \"end_header\"; it seems to be cut off"));
            }
            let line = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
            let line = Charset::guess([line]).decode(line);
            if tidied.lines.is_empty() && !line.eq_ignore_ascii_case("ply") {
                return Err(source.invalid("it seems not to be a PLY file: it doesn't start with \"ply\""));
            }
            tidied.push(&line);
            if line.eq_ignore_ascii_case("end_header") {
                return tidied.parse(MAX_HEADER_BYTES - input.limit(), source);
            }
        }
    }
}

/// The header with plain, distinct names and empty comments, line for line.
#[derive(Default)]
struct Tidied {
    text: String,
    lines: Vec<String>,
    /// The tables so far, whose definitions are still empty.
    tables: Vec<Table>,
    is_text: bool,
    textures: Vec<(String, u64)>,
    comments: Vec<String>,
}

impl Tidied {
    fn push(&mut self, line: &str) {
        self.lines.push(line.to_owned());
        let (lower, number) = (line.to_ascii_lowercase(), self.lines.len());
        let stated_word = |place: usize| line.split_whitespace().nth(place).unwrap_or_default();
        let tidied = match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["ply"] if number == 1 => "ply".into(),
            ["end_header"] => "end_header".into(),
            ["format", encoding, ..] => {
                self.is_text = encoding == "ascii";
                format!("format {encoding} 1.0")
            }
            ["element", name, count, ..] => {
                self.tables.push(Table {
                    name: name.to_owned(),
                    columns: Vec::new(),
                    stated_names: Vec::new(),
                    definition: ElementDef::new(String::new()),
                    extended: BTreeMap::new(),
                });
                format!("element e{number} {count}")
            }
            ["property", "list", length, item, _, ..] => {
                // In text, the type of a list's length makes no difference.
                let length =
                    if self.is_text && ExtendedType::named(length).is_some() { "uint" } else { length };
                format!("property list {length} {} p{number}", self.add_column(item, stated_word(4)))
            }
            ["property", kind, _, ..] => {
                format!("property {} p{number}", self.add_column(kind, stated_word(2)))
            }
            ["element" | "property", ..] => lower.replace(' ', "?"),
            ["comment", "texturefile", _, ..] => {
                let after = lower.find("texturefile").unwrap_or_default() + "texturefile".len();
                self.textures.push((line[after..].trim().to_owned(), number as u64));
                "comment".into()
            }
            // Old exporters sign their files without the word "comment".
            _ => {
                self.comments.push(line.to_owned());
                "comment".into()
            }
        };
        self.text += &tidied;
        self.text.push('\n');
    }

    /// Returns the type that ply-rs-bw is to read.
    fn add_column<'a>(&mut self, kind: &'a str, name: &str) -> &'a str {
        let extended = ExtendedType::named(kind);
        if let Some(table) = self.tables.last_mut() {
            let column = table.columns.len();
            table.extended.extend(extended.map(|kind| (column, kind)));
            table.columns.push(name.to_ascii_lowercase());
            table.stated_names.push(name.to_owned());
        }
        extended.map_or(kind, |extended| extended.stand_in())
    }

    fn parse(self, bytes: u64, source: &SourceFile) -> Result<Header, Error> {
        let parsed = Parser::<DefaultElement>::new().read_header(&mut Reader::new(self.text.as_bytes()));
        let parsed = parsed.map_err(|error| {
            let stated = error.line().and_then(|line| Some((line, self.lines.get(line.checked_sub(1)?)?)));
            let Some((line, text)) = stated else {
                return source.invalid("its header has no \"format\" line");
            };
            let message =
                format!("{} is not a line that a PLY header can have here", excerpt(text.as_bytes()));
            Error { line: Some(line as u64), ..source.invalid(message) }
        })?;
        let tables = self.tables.into_iter().zip(parsed.elements.into_values());
        Ok(Header {
            encoding: parsed.encoding,
            elements: tables.map(|(table, definition)| Table { definition, ..table }).collect(),
            textures: self.textures,
            comments: self.comments,
            lines: self.lines.len() as u64,
            bytes,
        })
    }
}
