//! Properties as columns, and as tab-separated text to paste into a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::component::Properties;
use crate::format::printable;
use crate::scene::{NodeId, Scene};

/// A property's name, after that of its set, which is empty if it is in none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Column {
    set: String,
    name: String,
}

impl Column {
    pub fn heading(&self) -> String {
        if self.set.is_empty() { self.name.clone() } else { format!("{}.{}", self.set, self.name) }
    }
}

/// `None` if the value is no set.
pub fn members(value: &Value) -> Option<&Map<String, Value>> {
    value.as_object().filter(|members| !members.is_empty())
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A row for each property: its name, its value, and its set if it is in one.
pub fn of_one<'a>(properties: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    let to_row = |(Column { set, name }, value)| {
        row([name, as_text(value)].into_iter().chain(Some(set).filter(|set| !set.is_empty())))
    };
    flattened(properties).into_iter().map(to_row).collect()
}

/// Headings, and then a row for each node.
pub fn of_many(scene: &Scene, ids: &[NodeId]) -> String {
    let all: Vec<_> = ids.iter().map(|&id| scene.component::<Properties>(id).unwrap_or_default()).collect();
    let columns: BTreeSet<_> = all.iter().flat_map(|own| flattened(own.iter()).into_keys()).collect();
    let mut table = row(std::iter::once("Name".into()).chain(columns.iter().map(Column::heading)));
    for (id, own) in ids.iter().zip(&all) {
        let values = flattened(own.iter());
        let cells = columns.iter().map(|column| values.get(column).copied().map(as_text).unwrap_or_default());
        table += &row(std::iter::once(scene.name(*id).to_string()).chain(cells));
    }
    table
}

pub(super) fn flattened<'a>(
    properties: impl Iterator<Item = (&'a str, &'a Value)>,
) -> BTreeMap<Column, &'a Value> {
    let mut values = BTreeMap::new();
    let mut add =
        |set: &str, name: &str, value| values.insert(Column { set: set.into(), name: name.into() }, value);
    for (name, value) in properties {
        match members(value) {
            Some(members) => members.iter().for_each(|(member, value)| _ = add(name, member, value)),
            None => _ = add("", name, value),
        }
    }
    values
}

pub fn row(cells: impl Iterator<Item = String>) -> String {
    cells.map(|text| inert(&text)).collect::<Vec<_>>().join("\t") + "\n"
}

/// On one line, and such that a spreadsheet takes it neither for a formula nor for a quotation that runs on.
pub(super) fn inert(text: &str) -> String {
    const STARTS: [char; 9] = ['=', '+', '-', '@', '"', '＝', '＋', '－', '＠'];
    let is_special = text.trim_start().starts_with(STARTS) && !text.parse().is_ok_and(f64::is_finite);
    format!("{}{}", if is_special { "'" } else { "" }, printable(text))
}
