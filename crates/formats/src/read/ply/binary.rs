//! Binary rows, which ply-rs-bw reads.

use std::io::{BufRead, ErrorKind};

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::Encoding;

use super::header::Header;
use super::layout::Layout;
use super::row::Row;
use super::rows::{Mismatch, Visit, places};
use crate::Error;
use crate::read::Source;

/// From `zeros_from` on, the file holds only zeros.
pub(super) fn for_each_row(
    input: impl BufRead,
    header: &Header,
    zeros_from: u64,
    source: &Source,
    mut visit: impl Visit,
) -> Result<Option<Mismatch>, Error> {
    let parser = Parser::<Row>::new();
    let mut input = input.take(source.size.saturating_sub(header.bytes));
    let is_used: Vec<_> =
        header.elements.iter().map(|table| !matches!(Layout::of(table), Layout::Ignored)).collect();
    for place in places(header) {
        let table = place.table;
        let start = source.size - input.limit();
        // One last vertex at the origin is nothing odd, nor are zeros in data that is not used.
        let is_last = place.index + 1 == table.definition.count;
        if start >= zeros_from && start < source.size && is_used[place.element] && !is_last {
            return Ok(Some(place.cut_off(None, true)));
        }
        let row = if header.encoding == Encoding::BinaryBigEndian {
            parser.read_big_endian_element(&mut input, &table.definition)
        } else {
            parser.read_little_endian_element(&mut input, &table.definition)
        };
        let mut row = match row {
            Ok(row) => row,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                return Ok(Some(place.cut_off(None, false)));
            }
            Err(_) => {
                let (name, index) = (&table.name, place.index);
                let message = format!("\"{name}\" row {index} is damaged; the rest of the file is ignored");
                return Ok(Some(Mismatch { line: None, message }));
            }
        };
        for extended in &table.extended {
            row.convert(extended.column, |stand_in| extended.kind.value(stand_in));
        }
        visit(place.element, &row, None)?;
        if place.index % 4096 == 0 {
            source.report_bytes_read(start)?;
        }
    }
    Ok(None)
}
