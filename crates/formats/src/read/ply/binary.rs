//! Binary rows. ply-rs-bw reads those with lists, and takes twice as long as `decode` for the others.

use std::io::{BufRead, ErrorKind};

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Encoding, PropertyType, ScalarType};

use super::header::{Header, Table};
use super::layout::Layout;
use super::row::Row;
use super::rows::{Mismatch, Visit, places};
use crate::Error;
use crate::read::SourceFile;

/// From `zeros_from` on, the file holds only zeros.
pub(super) fn for_each_row(
    input: impl BufRead,
    header: &Header,
    zeros_from: u64,
    source: &SourceFile,
    mut visit: impl Visit,
) -> Result<Option<Mismatch>, Error> {
    let parser = Parser::<Row>::new();
    let mut input = input.take(source.size.saturating_sub(header.bytes));
    let is_used: Vec<_> =
        header.elements.iter().map(|table| !matches!(Layout::of(table), Layout::Ignored)).collect();
    let layouts: Vec<_> = header.elements.iter().map(scalars_of).collect();
    let (mut row, is_big_endian) = (Row::default(), header.encoding == Encoding::BinaryBigEndian);
    for place in places(header) {
        let table = place.table;
        let start = source.size - input.limit();
        // One last vertex at the origin is nothing odd, nor are zeros in data that is not used.
        let is_last = place.index + 1 == table.definition.count;
        if start >= zeros_from && start < source.size && is_used[place.element] && !is_last {
            return Ok(Some(place.cut_off(None, true)));
        }
        let buffered = input.fill_buf().unwrap_or_default();
        let decoded = layouts[place.element]
            .as_ref()
            .and_then(|types| decode(buffered, types, is_big_endian, &mut row));
        let outcome = if let Some(length) = decoded {
            input.consume(length);
            Ok(())
        } else if is_big_endian {
            parser.read_big_endian_element(&mut input, &table.definition).map(|read| row = read)
        } else {
            parser.read_little_endian_element(&mut input, &table.definition).map(|read| row = read)
        };
        match outcome {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                return Ok(Some(place.cut_off(None, false)));
            }
            Err(_) => {
                let (name, index) = (&table.name, place.index);
                let message = format!("\"{name}\" row {index} is damaged; the rest of the file is ignored");
                return Ok(Some(Mismatch { line: None, message }));
            }
        }
        for (&column, kind) in &table.extended {
            row.convert(column, |stand_in| kind.value(stand_in));
        }
        visit(place.element, &row, None)?;
        if place.index % 4096 == 0 {
            source.report_bytes_read(start)?;
        }
    }
    Ok(None)
}

/// `None` if it has a list.
fn scalars_of(table: &Table) -> Option<Vec<&ScalarType>> {
    let types = table.definition.properties.values().map(|property| &property.data_type);
    types.map(|stated| if let PropertyType::Scalar(scalar) = stated { Some(scalar) } else { None }).collect()
}

/// Returns the length of the row, or `None` if `bytes` end within it.
#[inline]
fn decode(bytes: &[u8], types: &[&ScalarType], is_big_endian: bool, row: &mut Row) -> Option<usize> {
    fn next<const N: usize>(rest: &mut &[u8], is_big_endian: bool) -> Option<[u8; N]> {
        let (&(mut bytes), after) = rest.split_first_chunk()?;
        *rest = after;
        if is_big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }
    let rest = &mut &*bytes;
    row.clear();
    for scalar in types {
        row.push_value(match scalar {
            ScalarType::Char => i8::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::UChar => u8::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::Short => i16::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::UShort => u16::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::Int => i32::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::UInt => u32::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::Float => f32::from_le_bytes(next(rest, is_big_endian)?).into(),
            ScalarType::Double => f64::from_le_bytes(next(rest, is_big_endian)?),
        });
        row.end_column();
    }
    Some(bytes.len() - rest.len())
}
