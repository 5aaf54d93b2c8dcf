//! Lists of objects with their sizes, areas, volumes and properties: for the list panel and `info --csv`.

mod csv_file;
pub mod properties;
mod subjects;
mod sum;
mod table;

pub use csv_file::{csv_of, number_cell};
pub use subjects::Subjects;
pub use sum::Sum;
pub use table::{Cell, Column, Grouping, Quantity, Table};
