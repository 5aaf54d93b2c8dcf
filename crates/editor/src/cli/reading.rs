//! Reading what the arguments name: files and queries.

use std::path::{Path, PathBuf};

use pluck_core::model::Model;

use super::terminal;
use crate::query::Query;
use crate::text::file_name;
use crate::workspace::trial;

pub fn read_model(path: &Path, trusted: &[PathBuf]) -> anyhow::Result<Model> {
    terminal::with_progress(&file_name(path), |progress| trial::read_file(path, trusted, progress))
}

/// `text` is the value of `flag`, if that was given.
pub fn parse_query(flag: &str, text: Option<&str>) -> anyhow::Result<Option<Query>> {
    let Some(text) = text else { return Ok(None) };
    let query = text.parse::<Query>().map_err(|error| terminal::not_understood(flag, text, &error))?;
    Ok(Some(query))
}
