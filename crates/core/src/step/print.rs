//! Parts of a printed step. Numbers keep all their digits, so that a script repeats an edit exactly.

use std::fmt::Display;

use glam::DVec3;

use super::arguments::UP_AXES;
use crate::camera::{Projection, UpAxis};
use crate::syntax::quote;

/// Even where it has no spaces, so that it can't be taken for a keyword or a number.
pub(crate) fn in_quotes(text: &str) -> String {
    match quote(text) {
        quoted if quoted.starts_with('"') => quoted.to_string(),
        plain => format!("\"{plain}\""),
    }
}

/// A space, `prefix` and the value; or nothing.
pub(crate) fn optional(prefix: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(" {prefix}{value}")).unwrap_or_default()
}

pub(crate) fn vector(vector: DVec3) -> String {
    // Adding zero turns -0 into 0.
    let DVec3 { x, y, z } = vector + 0.0;
    format!("{x},{y},{z}")
}

pub(crate) fn name_in<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("?", |(name, _)| name)
}

/// A space and the word if it is on, or else nothing.
pub(crate) fn flag(is_on: bool, word: &str) -> String {
    optional("", is_on.then_some(word))
}

/// A space and the axis, or nothing.
pub(crate) fn up_name(up: Option<UpAxis>) -> String {
    optional("", up.map(|up| name_in(&UP_AXES, up)))
}

pub(crate) fn projection_text(projection: Projection) -> String {
    match projection {
        Projection::Perspective { fov_degrees } => format!("fov {fov_degrees}"),
        Projection::Orthographic { height } => format!("ortho {height}"),
    }
}
