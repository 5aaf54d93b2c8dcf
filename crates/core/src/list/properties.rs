//! Properties as columns, and as tab-separated text to paste into a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::component::{Properties, PropertyUnits};
use crate::format::printable;
use crate::scene::{NodeId, Scene};
use crate::units::scaled;

/// `None` if the value is no set.
pub fn members(value: &Value) -> Option<&Map<String, Value>> {
    value.as_object().filter(|members| !members.is_empty())
}

pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // JSON would print 900 as 900.0.
        Value::Number(number) if number.is_f64() => number.to_string().trim_end_matches(".0").to_owned(),
        _ => value.to_string(),
    }
}

/// A node's properties, with lengths, areas and volumes in a unit of this many metres.
pub fn in_unit(scene: &Scene, id: NodeId, metres_per_unit: Option<f64>) -> Option<Arc<Properties>> {
    let mut properties = scene.component::<Properties>(id)?;
    if let Some(units) = scene.component::<PropertyUnits>(id).filter(|_| metres_per_unit != Some(1.0)) {
        for (name, value) in Arc::make_mut(&mut properties).0.as_object_mut().into_iter().flatten() {
            rescale(value, &|set, member| units.factor_of(set, member, metres_per_unit), name);
        }
    }
    Some(properties)
}

/// Multiplies the numbers in a property or a set of this name by what `factor` gives for their set and name.
pub fn rescale(value: &mut Value, factor: &dyn Fn(&str, &str) -> f64, name: &str) {
    fn multiply(value: &mut Value, factor: f64) {
        match value {
            _ if factor == 1.0 => {}
            Value::Array(values) => values.iter_mut().for_each(|value| multiply(value, factor)),
            Value::Number(number) => *value = scaled(number.as_f64().unwrap_or(0.0), factor).into(),
            _ => {}
        }
    }
    match value {
        Value::Object(members) => {
            members.iter_mut().for_each(|(member, value)| multiply(value, factor(name, member)))
        }
        _ => multiply(value, factor("", name)),
    }
}

/// A row for each property: its name, its value, and its set if it is in one.
pub fn of_one<'a>(properties: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    let mut all: Vec<_> = flattened(properties).collect();
    all.sort_by_key(|&(set, name, _)| (set, name));
    let to_row = |(set, name, value): (&str, &str, _)| {
        row([name.to_owned(), as_text(value)].into_iter().chain((!set.is_empty()).then(|| set.to_owned())))
    };
    all.into_iter().map(to_row).collect()
}

/// Headings, and then a row for each node.
pub fn of_many(scene: &Scene, ids: &[NodeId], metres_per_unit: Option<f64>) -> String {
    let all: Vec<_> = ids.iter().map(|&id| in_unit(scene, id, metres_per_unit).unwrap_or_default()).collect();
    let columns: BTreeSet<_> =
        all.iter().flat_map(|own| flattened(own.iter())).map(|(set, name, _)| (set, name)).collect();
    let mut table =
        row(std::iter::once("Name".into()).chain(columns.iter().map(|(set, name)| heading(set, name))));
    for (id, own) in ids.iter().zip(&all) {
        let values: BTreeMap<_, _> =
            flattened(own.iter()).map(|(set, name, value)| ((set, name), value)).collect();
        let cells = columns.iter().map(|column| values.get(column).copied().map(as_text).unwrap_or_default());
        table += &row(std::iter::once(scene.name(*id).to_string()).chain(cells));
    }
    table
}

/// Such as `Pset_WallCommon.FireRating`. `set` is empty for a property that is in none.
pub(crate) fn heading(set: &str, name: &str) -> String {
    if set.is_empty() { name.to_owned() } else { format!("{set}.{name}") }
}

/// Each property after its set, which is empty if it is in none.
pub(crate) fn flattened<'a>(
    properties: impl Iterator<Item = (&'a str, &'a Value)>,
) -> impl Iterator<Item = (&'a str, &'a str, &'a Value)> {
    properties.flat_map(|(name, value)| {
        let within =
            members(value).into_iter().flatten().map(move |(member, value)| (name, member.as_str(), value));
        within.chain(members(value).is_none().then_some(("", name, value)))
    })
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
