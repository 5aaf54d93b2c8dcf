//! PNG row by row. A file of a few kilobytes can hold gigabytes of texels.

use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

use super::{BandVisitor, Result, Size};

/// The rows of an interlaced file don't come in order.
pub(super) fn can_read(bytes: &[u8]) -> bool {
    Decoder::new(Cursor::new(bytes)).read_header_info().is_ok_and(|info| !info.interlaced)
}

pub(super) fn read(bytes: &[u8], rows: u32, visit: &mut BandVisitor) -> Result<()> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let Size { width, height } = Size::checked(reader.info().width, reader.info().height)?;
    let (color_type, _) = reader.output_color_type();

    let mut band = Vec::new();
    for row_number in 1..=height {
        let row = reader.next_row()?.ok_or("it is cut off")?.data();
        match color_type {
            ColorType::Rgba => band.extend_from_slice(row.as_chunks().0),
            ColorType::Rgb => band.extend(row.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255])),
            ColorType::GrayscaleAlpha => {
                band.extend(row.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]))
            }
            // A palette has been expanded by now.
            ColorType::Grayscale | ColorType::Indexed => {
                band.extend(row.iter().map(|&grey| [grey, grey, grey, 255]))
            }
        }
        if row_number % rows == 0 || row_number == height {
            if visit((width, height), &band).is_break() {
                break;
            }
            band.clear();
        }
    }
    Ok(())
}
