//! Reading what the arguments name: files and queries.

use std::path::Path;

use pluck_core::model::Model;
use pluck_core::query::Query;
use pluck_core::text::file_name;
use pluck_core::workspace::Reader;

use super::terminal;

pub fn read_model(path: &Path, reader: &Reader) -> anyhow::Result<Model> {
    terminal::with_progress(&file_name(path), |progress| reader.read(path, progress))
}

/// `text` is the value of `flag`, if that was given.
pub fn parse_query(flag: &str, text: Option<&str>) -> anyhow::Result<Option<Query>> {
    let Some(text) = text else { return Ok(None) };
    let query = text.parse::<Query>().map_err(|error| terminal::not_understood(flag, text, &error))?;
    Ok(Some(query))
}
