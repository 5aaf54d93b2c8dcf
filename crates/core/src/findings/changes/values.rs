//! Names and properties, as they were and are.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value as Json;

use super::version::Abilities;
use crate::component::{Light, Properties, PropertyUnits, SceneCamera};
use crate::list::properties::heading;
use crate::model::Model;
use crate::text::decimal;

/// Exporters make these anew each time, or they only repeat what is compared anyway. They are in lower case.
const NO_CHANGE: [&str; 7] = ["globalid", "tag", "id", "guid", "uuid", "name", "elementid"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Value {
    /// Such as `Name`, `Material` or `Pset_WallCommon.FireRating`.
    pub name: String,
    /// Null where it is absent.
    pub old: Json,
    pub new: Json,
    /// The symbol of a number's unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

impl Value {
    pub(super) fn new(name: impl Into<String>, old: impl Into<Json>, new: impl Into<Json>) -> Self {
        Self { name: name.into(), old: old.into(), new: new.into(), unit: None }
    }

    /// Such as `Width: 0.9 m to 1 m`.
    pub fn text(&self) -> String {
        let words = |value: &Json| match (value, value.as_f64(), &self.unit) {
            (Json::Null, ..) => "(none)".into(),
            (Json::String(text), ..) => format!("\"{text}\""),
            (_, Some(number), Some(unit)) => format!("{} {unit}", decimal(number)),
            _ => value.to_string(),
        };
        format!("{}: {} to {}", self.name, words(&self.old), words(&self.new))
    }
}

pub(super) fn names(models: [&Model; 2], nodes: [usize; 2], able: &Abilities) -> Option<Value> {
    let [old, new] = [0, 1].map(|side| &*models[side].nodes[nodes[side]].name);
    if old == new {
        return None;
    }
    let essence = |side: usize| {
        let (model, node) = (models[side], &models[side].nodes[nodes[side]]);
        let stem = model.path(nodes[side])[0].rsplit_once('.').map_or("", |(stem, _)| stem);
        // Revit ends a name with the element's id.
        let tag = node
            .components
            .get::<Properties>()
            .and_then(|properties| properties.text("Tag"))
            .filter(|tag| tag.len() >= 4);
        let name = tag.and_then(|tag| node.name.strip_suffix(tag)).unwrap_or(&node.name);
        // Formats differ in the signs that a name may have.
        let letters = name.chars().filter(|letter| able.is_one_format || letter.is_alphanumeric());
        (*node.name == *stem || node.parent.is_none(), letters.collect::<String>())
    };
    let [(is_old_the_files, one), (is_new_the_files, other)] = [0, 1].map(essence);
    // An export numbers the names that would otherwise be equal.
    let is_numbered = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest.bytes().all(|digit| digit.is_ascii_digit()))
    };
    let is_same = one == other
        || (is_old_the_files && is_new_the_files)
        || (!able.is_one_format && (is_numbered(&one, &other) || is_numbered(&other, &one)));
    (!is_same).then(|| Value::new("Name", old, new))
}

/// Those of a light or a camera, under the names that glTF gives them.
pub(super) fn settings(models: [&Model; 2], nodes: [usize; 2]) -> Vec<Value> {
    let components = [0, 1].map(|side| &models[side].nodes[nodes[side]].components);
    let lights = components.map(|components| serde_json::json!(components.get::<Light>()));
    let cameras = components.map(|components| serde_json::json!(components.get::<SceneCamera>()));
    let mut values = Vec::new();
    list_differences("Light", lights.each_ref(), &mut values);
    list_differences("Camera", cameras.each_ref(), &mut values);
    values
}

fn list_differences(name: &str, [old, new]: [&Json; 2], values: &mut Vec<Value>) {
    match old.as_object().zip(new.as_object()) {
        _ if old == new => {}
        Some((one, other)) => {
            let keys: BTreeSet<_> = one.keys().chain(other.keys()).filter(|key| *key != "name").collect();
            for key in keys {
                list_differences(&format!("{name}.{key}"), [&old[key], &new[key]], values);
            }
        }
        None => values.push(Value::new(name, old.clone(), new.clone())),
    }
}

pub(super) fn properties(models: [&Model; 2], nodes: [usize; 2]) -> Vec<Value> {
    let components = [0, 1].map(|side| &models[side].nodes[nodes[side]].components);
    let both = components.map(|components| components.get::<Properties>());
    if both[0] == both[1] {
        return Vec::new();
    }
    let mut table = BTreeMap::<(&str, &str), [&Json; 2]>::new();
    for (side, properties) in both.into_iter().enumerate() {
        for (name, value) in properties.into_iter().flat_map(Properties::iter) {
            let mut note =
                |set, name, value| table.entry((set, name)).or_insert([&Json::Null; 2])[side] = value;
            match value.as_object() {
                Some(set) => set.iter().for_each(|(own, value)| note(name, own, value)),
                None => note("", name, value),
            }
        }
    }
    let is_change = |&((set, name), [old, new]): &((&str, &str), [&Json; 2])| {
        let is_close = |(old, new): (f64, f64)| (old - new).abs() <= 1e-6 * old.abs().max(new.abs()) + 1e-9;
        let lower = name.to_lowercase().replace([' ', '_'], "");
        let is_ignored = (NO_CHANGE.contains(&&*lower) && (set.is_empty() || lower != "name"))
            || lower.ends_with("guid")
            || set == Properties::MATERIAL_SHARES;
        old != new && !is_ignored && !old.as_f64().zip(new.as_f64()).is_some_and(is_close)
    };
    let value = |((set, name), [old, new]): ((&str, &str), [&Json; 2])| Value {
        unit: components
            .iter()
            .find_map(|own| own.get::<PropertyUnits>()?.symbol_of(set, name))
            .map(String::from),
        ..Value::new(heading(set, name), old.clone(), new.clone())
    };
    table.into_iter().filter(is_change).map(value).collect()
}
