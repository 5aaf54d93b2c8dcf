//! Lists of objects with their sizes, areas, volumes and properties: for the list panel and `info --csv`.

mod cells;
mod columns;
mod csv_file;
mod own_size;
pub mod properties;
mod subjects;
mod sum;
mod table;
mod totals;

pub use cells::Cell;
pub(crate) use cells::values_of;
pub use columns::{Choice, Column, Quantity, headings, is_of_quantities};
pub use csv_file::{csv_of, number_cell};
pub use subjects::{Hidden, Subjects};
pub use sum::Sum;
pub(crate) use table::with_even_digits;
pub use table::{Layout, Table};
