//! The rows after the header, one at a time, so that a count that lies allocates nothing.

use super::header::{Header, Table};
use super::row::Row;
use crate::Error;

/// Takes a row, with the index of its element and its line.
pub(super) trait Visit: FnMut(usize, &Row, Option<u64>) -> Result<(), Error> {}

impl<F: FnMut(usize, &Row, Option<u64>) -> Result<(), Error>> Visit for F {}

/// How the rows differ from what the header promises.
pub(super) struct Mismatch {
    pub(super) line: Option<u64>,
    pub(super) message: String,
}

/// The place of a row in the file.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) element: usize,
    pub(super) table: &'a Table,
    /// How many rows of the element come before it.
    pub(super) index: usize,
}

impl Place<'_> {
    /// The file ends before this row does.
    pub(super) fn cut_off(self, line: Option<u64>, in_zeros: bool) -> Mismatch {
        let (name, count, index) = (&self.table.name, self.table.definition.count, self.index);
        let ends = if in_zeros { "holds only zero bytes" } else { "ends" };
        let message =
            format!("the file {ends} after {index} of its {count} \"{name}\" rows; it seems to be cut off");
        Mismatch { line, message }
    }
}

/// All the rows that the header promises.
pub(super) fn places(header: &Header) -> impl Iterator<Item = Place<'_>> {
    let tables = header.elements.iter().enumerate().filter(|(_, table)| !table.columns.is_empty());
    tables.flat_map(|(element, table)| {
        (0..table.definition.count).map(move |index| Place { element, table, index })
    })
}
