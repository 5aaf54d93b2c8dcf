//! The las crate takes as much memory as a header asks for, so those counts are checked first.

use std::io::{self, Read, Seek, SeekFrom};

use las::raw;
use laz::laszip::ChunkTable;

use crate::read::files::Input;

/// More bytes of points than this are in no real file's chunk.
const MAX_CHUNK_BYTES: u64 = 1 << 30;
/// The place of an extended record's length within it, and the size of its header.
const RECORD_LENGTH_AT: u64 = 20;
const RECORD_HEADER_BYTES: u64 = 60;

/// What the checks have found.
pub(super) struct Layout {
    pub start_of_points: u64,
    /// Only zeros follow.
    pub end_of_data: u64,
    /// Whether it is compressed, and its table of chunks is missing or has no sound sizes.
    pub lacks_chunk_table: bool,
}

/// Rewinds `input`.
pub(super) fn check(input: &mut Input, size: u64, end_of_data: u64) -> io::Result<Layout> {
    let header = raw::Header::read_from(&mut *input).map_err(damaged)?;
    let start_of_points = u64::from(header.offset_to_point_data);
    if start_of_points > size || u64::from(header.number_of_variable_length_records) * 54 > size {
        return Err(damaged("its header points past the end of the file"));
    }
    if let Some(extended) = header.evlr {
        let length = number_at(input, extended.start_of_first_evlr.saturating_add(RECORD_LENGTH_AT));
        let is_zeroed = extended.number_of_evlrs > 0 && extended.start_of_first_evlr >= end_of_data;
        if is_zeroed || !length.is_ok_and(|length| length.saturating_add(RECORD_HEADER_BYTES) <= size) {
            return Err(damaged("its extended records lie past the end of the file"));
        }
    }
    input.rewind()?;
    let header = las::Header::new(&mut *input).map_err(damaged)?;
    let lacks_chunk_table =
        header.point_format().is_compressed && !has_sound_table(input, &header, start_of_points, size)?;
    input.rewind()?;
    Ok(Layout { start_of_points, end_of_data, lacks_chunk_table })
}

fn has_sound_table(
    input: &mut Input,
    header: &las::Header,
    start_of_points: u64,
    size: u64,
) -> io::Result<bool> {
    // A writer that can't seek puts the table's place at the very end.
    let table = match number_at(input, start_of_points)? {
        stated if stated as i64 <= start_of_points as i64 => number_at(input, size.saturating_sub(8))?,
        stated => stated,
    };
    // It starts with its version, and then the number of chunks.
    let Ok(version_and_count) = number_at(input, table) else { return Ok(false) };
    if version_and_count == 0 && header.number_of_points() > 0 {
        return Ok(false);
    }
    if (version_and_count >> 32) * 8 > size {
        return Err(damaged("its table of chunks is longer than the file"));
    }
    input.seek(SeekFrom::Start(start_of_points))?;
    let compression = header.laz_vlr().map_err(damaged)?;
    let Ok(chunks) = ChunkTable::read_from(io::BufReader::new(input), &compression) else { return Ok(false) };
    let fits = |chunk: &laz::laszip::ChunkTableEntry| {
        chunk.byte_count <= size
            && chunk.point_count.saturating_mul(compression.items_size()) <= MAX_CHUNK_BYTES
    };
    let bytes = chunks.as_ref().iter().fold(0, |sum: u64, chunk| sum.saturating_add(chunk.byte_count));
    Ok(chunks.as_ref().iter().all(fits) && bytes <= size)
}

fn number_at(input: &mut Input, position: u64) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.seek(SeekFrom::Start(position)).and_then(|_| input.read_exact(&mut bytes)).map_err(damaged)?;
    Ok(u64::from_le_bytes(bytes))
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("it can't be read as LAS, and may be cut off: {cause}"),
    )
}
