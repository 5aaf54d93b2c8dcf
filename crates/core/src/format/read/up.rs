//! Guesses which way is up in formats that don't say.

use crate::camera::UpAxis;

/// The convention of the exporter that wrote `header`, if it is one that has one.
pub(super) fn of_exporter(header: &str) -> Option<UpAxis> {
    let header = header.to_lowercase();
    ["rhino", "freecad", "3d builder"].iter().any(|name| header.contains(name)).then_some(UpAxis::Z)
}
