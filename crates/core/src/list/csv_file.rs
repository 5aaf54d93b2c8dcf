//! CSV that a spreadsheet opens with the right letters, and in which no text becomes a formula.

use super::properties::inert;

/// The byte order mark tells Excel that it is UTF-8.
pub fn csv_of(headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> anyhow::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in std::iter::once(headings).chain(rows) {
        writer.write_record(row.iter().map(|cell| inert(cell)))?;
    }
    Ok(writer.into_inner()?)
}

/// To six digits, or to four decimals if that is more. Many files have only single precision.
pub fn number_cell(number: f64) -> String {
    let text = if number.abs() >= 10.0 { format!("{number:.4}") } else { format!("{number:.5e}") };
    text.parse().unwrap_or(number).to_string()
}
