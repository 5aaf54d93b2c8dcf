//! What the file says of each element, as properties with their units.
//!
//! An element's own values take the place of its type's.

use std::sync::Arc;

use ifc_lite_core::Token;
use pluck_model::component::{Properties, PropertyUnits};
use pluck_model::json::JsonMap;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::file::{Entity, File, members};
use super::links::{Links, from_each};
use super::units::Units;

/// The attributes of products that are lengths. A few others are areas and angles, on classes that are rare.
const LENGTHS: [&str; 12] = [
    "OverallHeight",
    "OverallWidth",
    "Elevation",
    "RefElevation",
    "ElevationOfRefHeight",
    "ElevationOfTerrain",
    "ElevationWithFlooring",
    "RiserHeight",
    "TreadLength",
    "NominalDiameter",
    "NominalLength",
    "BarLength",
];

#[derive(Clone)]
struct Property {
    name: String,
    value: Value,
    unit: Option<String>,
}

struct Set {
    name: String,
    members: Vec<Property>,
    /// The width of each layer that it gives quantities for, by the layer's name.
    layers: Vec<(String, f64)>,
}

/// Reads each set once, however many elements have it.
pub(super) struct Describer<'a> {
    links: &'a Links,
    units: &'a Units,
    sets: FxHashMap<u32, Arc<Set>>,
}

#[derive(Default)]
pub(super) struct Description {
    pub properties: JsonMap,
    pub units: PropertyUnits,
}

impl Description {
    /// A set of the same name moves aside.
    pub(super) fn state(&mut self, name: &str, value: Option<impl Into<Value>>) {
        let replaced = value.and_then(|value| self.properties.insert(name.to_owned(), value.into()));
        if let Some(set @ Value::Object(_)) = replaced {
            self.properties.insert(format!("{name} (set)"), set);
            let prefix = format!("{name}.");
            let moved: Vec<_> = self.units.0.extract_if(.., |key, _| key.starts_with(&prefix)).collect();
            let renamed =
                |(key, unit): (String, String)| (format!("{name} (set){}", &key[name.len()..]), unit);
            self.units.0.extend(moved.into_iter().map(renamed));
        }
    }

    pub(super) fn state_length(&mut self, name: &str, metres: Option<f64>) {
        self.state(name, metres.map(tidy));
        self.units.0.extend(metres.map(|_| (name.to_owned(), PropertyUnits::METRES[0].to_owned())));
    }

    fn add_set(&mut self, set: &Set) {
        let Value::Object(values) = self.properties.entry(&set.name).or_insert_with(|| JsonMap::new().into())
        else {
            return;
        };
        for Property { name, value, unit } in &set.members {
            values.insert(name.clone(), value.clone());
            let key = format!("{}.{name}", set.name);
            match unit {
                Some(unit) => self.units.0.insert(key, unit.clone()),
                None => self.units.0.remove(&key),
            };
        }
    }
}

impl<'a> Describer<'a> {
    pub(super) fn new(file: &File, links: &'a Links, units: &'a Units) -> Self {
        let mut describer = Self { links, units, sets: FxHashMap::default() };
        let read = |set: &Entity| describer.set(set).map(|read| (set.id, Arc::new(read)));
        describer.sets = from_each(file, "IfcPropertySetDefinition", read).into_iter().collect();
        describer
    }

    /// Its attributes, and a member for each of its sets. Its own values replace those of its type.
    pub(super) fn describe(&self, element: &Entity) -> Description {
        let mut description = Description::default();
        let kind = self.links.types.get(&element.id).and_then(|&id| element.follow(id).ok());
        let mut set_ids = kind.as_ref().map(|kind| kind.ids("HasPropertySets")).unwrap_or_default();
        let owners = || kind.iter().map(|kind| kind.id).chain([element.id]);
        set_ids.extend(owners().filter_map(|id| self.links.sets.get(&id)).flatten());
        let sets: Vec<_> = set_ids.iter().filter_map(|id| self.sets.get(id)).collect();
        sets.iter().for_each(|set| description.add_set(set));

        for (name, token) in element.attributes().filter(|&(name, _)| name != "Name") {
            let measure = if name == "CrossSectionArea" { "IfcAreaMeasure" } else { "IfcLengthMeasure" };
            let measure = Some(measure).filter(|_| name == "CrossSectionArea" || LENGTHS.contains(&name));
            let is_plain = !matches!(token, Token::List(_) | Token::Enum(b"NOTDEFINED"));
            if let Some((value, unit)) =
                self.value(element, token, measure).filter(|(value, _)| is_plain && value != "")
            {
                description.state(name, Some(value));
                description.units.0.extend(unit.map(|unit| (name.to_owned(), unit)));
            }
        }
        description.state("class", Some(element.class()));
        description.state("Type", kind.as_ref().and_then(|kind| kind.text("Name")));
        let references =
            owners().rev().find_map(|id| self.links.classifications.get(&id)).into_iter().flatten();
        let code = |&id: &u32| {
            let reference = element.follow(id).ok()?;
            ["Identification", "ItemReference", "Name"].into_iter().find_map(|name| reference.text(name))
        };
        description.state("Classification", listed(references.filter_map(code)));

        let material = self.links.material_of(element.id).and_then(|id| element.follow(id).ok());
        let widths =
            sets.iter().map(|set| &set.layers[..]).find(|layers| !layers.is_empty()).unwrap_or_default();
        let parts = material.map(|material| constituents(&material, widths)).unwrap_or_default();
        description.state("Material", listed(parts.iter().map(|part| part.name.clone())));
        description.state(Properties::MATERIAL_SHARES, shares(&parts));
        description
    }

    fn set(&self, set: &Entity) -> Option<Set> {
        let mut read = Set {
            name: set.text("Name").unwrap_or("Properties".into()),
            members: Vec::new(),
            layers: Vec::new(),
        };
        for member in set.each("HasProperties").chain(set.each("Quantities")) {
            self.add_member(&member, "", &mut read);
        }
        (!read.members.is_empty()).then_some(read)
    }

    /// The members of a complex property get its name before theirs.
    fn add_member(&self, member: &Entity, prefix: &str, set: &mut Set) {
        let Some(own_name) = member.text("Name") else { return };
        let name = format!("{prefix}{own_name}");
        let mut add = |suffix: &str, stated: Option<(Value, Option<String>)>| {
            if let Some((value, unit)) = stated {
                set.members.push(Property { name: format!("{name}{suffix}"), value, unit });
            }
        };
        let value = |attribute: &str| self.value(member, member.value(attribute), None);
        match member.class() {
            "IfcPropertySingleValue" => add("", value("NominalValue").or(Some(("".into(), None)))),
            "IfcPropertyEnumeratedValue" => add("", value("EnumerationValues")),
            "IfcPropertyListValue" => add("", value("ListValues")),
            "IfcPropertyReferenceValue" => {
                let name = member.get("PropertyReference").ok().and_then(|named| named.text("Name"));
                add("", name.map(|name| (name.into(), None)));
            }
            "IfcPropertyBoundedValue" => {
                add("", value("SetPointValue"));
                add(" (from)", value("LowerBoundValue"));
                add(" (to)", value("UpperBoundValue"));
            }
            "IfcPropertyTableValue" => {
                add("", value("DefinedValues"));
                add(" (at)", value("DefiningValues"));
            }
            class if let Some(kind) = class.strip_prefix("IfcQuantity") => {
                let measure = format!("Ifc{}Measure", if kind == "Weight" { "Mass" } else { kind });
                add("", self.value(member, member.value(&format!("{kind}Value")), Some(&measure)));
            }
            _ => {
                for part in member.each("HasProperties").chain(member.each("HasQuantities")) {
                    if part.text("Name").is_some_and(|name| name == "Width")
                        && let Some(width) = part.optional_number("LengthValue")
                    {
                        set.layers.push((own_name.clone(), width));
                    }
                    self.add_member(&part, &format!("{name}: "), set);
                }
            }
        }
    }

    /// A value of `owner`, and its unit's symbol. `measure` is the kind of a number that doesn't say.
    fn value(&self, owner: &Entity, token: &Token, measure: Option<&str>) -> Option<(Value, Option<String>)> {
        let plain = match token {
            Token::TypedValue(kind, within) => {
                return self.value(owner, within.first()?, str::from_utf8(kind).ok());
            }
            Token::List(_) => {
                let (mut values, units): (Vec<_>, Vec<_>) =
                    members(token).iter().filter_map(|member| self.value(owner, member, measure)).unzip();
                let value = if values.len() == 1 { values.pop()? } else { values.into() };
                return Some((value, units.into_iter().next()?));
            }
            Token::String(raw) => owner.decoded(raw).into(),
            Token::Enum(b"T") => true.into(),
            Token::Enum(b"F") => false.into(),
            Token::Enum(b"U") => "unknown".into(),
            Token::Enum(word) => owner.decoded(word).into(),
            &Token::Integer(number) => number.into(),
            &Token::Float(number) => tidy(number).into(),
            _ => return None,
        };
        let (Some(number), Some(measure)) = (Value::as_f64(&plain), measure) else {
            return Some((plain, None));
        };
        Some(match self.units.measure(number, measure, owner.id_at("Unit")) {
            (number, Some(unit)) => (tidy(number).into(), Some(unit)),
            _ => (plain, None),
        })
    }
}

/// Without the last digits, which an exporter's own conversions leave: 899.99999999999 is 900.
fn tidy(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.11e}").parse().unwrap_or(number) }
}

/// Each name once, with commas between.
fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let mut distinct = Vec::new();
    for name in names.take(100) {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    (!distinct.is_empty()).then(|| distinct.join(", "))
}

/// One of the materials that an element is made of.
pub(super) struct Constituent {
    pub material: Option<u32>,
    pub name: String,
    /// Its thickness or its fraction, if the file says.
    amount: Option<f64>,
}

/// The materials in any definition of them. `widths` are those of layers, by their names.
pub(super) fn constituents(definition: &Entity, widths: &[(String, f64)]) -> Vec<Constituent> {
    if definition.class() == "IfcMaterial" {
        let name = definition.text("Name").unwrap_or("Unnamed".into());
        return vec![Constituent { material: Some(definition.id), name, amount: None }];
    }
    let lists = [
        "ForLayerSet",
        "ForProfileSet",
        "MaterialLayers",
        "MaterialProfiles",
        "MaterialConstituents",
        "Materials",
        "Material",
    ];
    let parts = lists.into_iter().flat_map(|list| definition.each(list));
    let mut parts: Vec<_> = parts.flat_map(|part| constituents(&part, widths)).collect();
    let own_name = definition.text("Name");
    if parts.is_empty() && definition.is_a("IfcMaterialLayer") {
        parts.push(Constituent {
            material: None,
            name: own_name.clone().unwrap_or("Air".into()),
            amount: None,
        });
    }
    if let [only] = &mut parts[..] {
        let width = widths.iter().find(|(name, _)| Some(name) == own_name.as_ref()).map(|&(_, width)| width);
        let stated =
            ["LayerThickness", "Fraction"].into_iter().find_map(|name| definition.optional_number(name));
        only.amount = only.amount.or(stated).or(width);
    }
    parts
}

/// Each material's share of the volume, if there are several and the file says how much of each.
fn shares(parts: &[Constituent]) -> Option<JsonMap> {
    let amounts: Vec<f64> =
        parts.iter().map(|part| part.amount.filter(|&amount| amount >= 0.0)).collect::<Option<_>>()?;
    let whole: f64 = amounts.iter().sum();
    let mut shares = JsonMap::new();
    for (part, amount) in parts.iter().zip(amounts) {
        let before = shares.get(&part.name).and_then(Value::as_f64).unwrap_or(0.0);
        shares.insert(part.name.clone(), tidy(before + amount / whole).into());
    }
    (whole > 0.0 && shares.len() > 1).then_some(shares)
}
