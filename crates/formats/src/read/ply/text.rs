//! Text rows. ply-rs-bw's reader refuses `nan`, `.5` and blank lines, and rounds map coordinates
//! to `f32`.
//!
//! A row is a line, and further values on it are ignored. If that doesn't fit the header and the values alone
//! fit it exactly, rows may share and span lines.

use std::io::Read;

use ply_rs_bw::ply::PropertyType;

use super::header::{Header, Table};
use super::row::Row;
use super::rows::{Mismatch, Visit, places};
use crate::Error;
use crate::read::blocks::for_each_line;
use crate::read::last_line::LastLine;
use crate::read::problems::excerpt;
use crate::read::text::words;
use crate::read::{SourceFile, number};

/// What ends a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowEnd {
    /// The end of its line, so that a row with too many or too few values harms no other.
    Line,
    /// Its last value, so that rows may share a line or span several.
    LastValue,
}

/// How the text ends.
pub(super) struct Ending {
    pub(super) last_line: Option<LastLine>,
    pub(super) in_zeros: bool,
}

pub(super) fn for_each_row(
    input: impl Read,
    header: &Header,
    row_end: RowEnd,
    ending: &Ending,
    source: &SourceFile,
    mut visit: impl Visit,
) -> Result<Option<Mismatch>, Error> {
    let mut places = places(header).peekable();
    let mut builder = RowBuilder::default();
    let (mut last, mut first_surplus, mut first_short) = (header.lines, None, None);
    for_each_line(input, header.lines + 1, source, |text, line| {
        let is_comment = |word: &[u8]| word == b"comment" || word.starts_with(b"#");
        let mut words = words(text).take_while(|word| !is_comment(word)).peekable();
        while words.peek().is_some() {
            last = line;
            let Some(&place) = places.peek() else {
                first_surplus.get_or_insert(line);
                break;
            };
            if !builder.fill(place.table, &mut words) {
                if row_end == RowEnd::LastValue {
                    break;
                }
                first_short.get_or_insert(line);
            }
            visit(place.element, &builder.row, Some(line))?;
            builder.clear();
            places.next();
            if row_end == RowEnd::Line {
                break;
            }
        }
        Ok(())
    })?;

    if first_surplus.is_some() {
        let message = "there are more rows than the header counts; they are ignored".into();
        return Ok(Some(Mismatch { line: first_surplus, message }));
    }
    if let Some(place) = places.next() {
        return Ok(Some(place.cut_off(Some(last), ending.in_zeros)));
    }
    let unfinished =
        ending.last_line.as_ref().filter(|line| first_short == Some(last) || line.lacks_decimals());
    Ok(unfinished.map(|line| Mismatch {
        line: Some(last),
        message: format!("the file ends in the middle of {}; it seems to be cut off", excerpt(&line.text)),
    }))
}

/// A row that may take several lines to fill.
#[derive(Default)]
struct RowBuilder {
    row: Row,
    /// How many items the open list still lacks.
    missing_items: Option<usize>,
}

impl RowBuilder {
    /// Takes words until the row is complete, and returns whether it is.
    fn fill<'a>(&mut self, table: &Table, words: &mut impl Iterator<Item = &'a [u8]>) -> bool {
        let mut numbers = words.map(number::parse_or_nan);
        for property in table.definition.properties.values().skip(self.row.columns()) {
            let missing = match property.data_type {
                PropertyType::Scalar(_) => Some(1),
                PropertyType::List(..) => {
                    self.missing_items.take().or_else(|| Some(numbers.next()? as usize))
                }
            };
            let Some(missing) = missing else { return false };
            for taken in 0..missing {
                let Some(value) = numbers.next() else {
                    let is_list = matches!(property.data_type, PropertyType::List(..));
                    self.missing_items = is_list.then_some(missing - taken);
                    return false;
                };
                self.row.push_value(value);
            }
            self.row.end_column();
        }
        true
    }

    fn clear(&mut self) {
        self.row.clear();
        self.missing_items = None;
    }
}
