//! What a file says about its parts: numbers, descriptions, materials and measures.

use pluck_model::component::PropertyUnits;
use pluck_model::json::JsonMap;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::entity::Entity;
use super::file::File;
use super::units;

/// A part has no more, however many the file states.
const MAX_PROPERTIES: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct Description {
    pub values: JsonMap,
    pub units: PropertyUnits,
}

impl Description {
    pub fn state(&mut self, name: &str, text: Option<String>) {
        self.values.extend(text.map(|text| (name.to_owned(), text.into())));
    }

    /// The properties of each product definition that has any.
    pub fn of_definitions(file: &File) -> FxHashMap<u64, Self> {
        let mut all = FxHashMap::<u64, Self>::default();
        for link in file.all(&["PROPERTY_DEFINITION_REPRESENTATION"]) {
            let (Ok(property), Ok(representation)) = (link.get(0), link.get(1)) else { continue };
            // It may be stated of the part's shape.
            let owner = property.get(2).and_then(|owner| {
                if owner.class() == "PRODUCT_DEFINITION_SHAPE" { owner.get(2) } else { Ok(owner) }
            });
            let Some(owner) = owner.ok().filter(|owner| owner.class().starts_with("PRODUCT_DEFINITION"))
            else {
                continue;
            };
            let description = all.entry(owner.id).or_default();
            for item in representation.each(1).take(MAX_PROPERTIES.saturating_sub(description.values.len())) {
                description.add(&item, &property, &representation);
            }
        }
        for designation in file.all(&["MATERIAL_DESIGNATION"]) {
            for owner in designation.ids(1) {
                all.entry(owner).or_default().state("Material", designation.text(0));
            }
        }
        all
    }

    fn add(&mut self, item: &Entity, property: &Entity, representation: &Entity) {
        let own_name = item.part("REPRESENTATION_ITEM", 0).text(0);
        if representation.text(0).is_some_and(|name| name.eq_ignore_ascii_case("material name")) {
            return self.state("Material", own_name.or(item.text(1)));
        }
        let Some(name) = own_name.or(representation.text(0)).or(property.text(0)) else { return };
        let name = name.strip_suffix(" measure").unwrap_or(&name).to_owned();
        let value: Option<Value> = match item.class() {
            _ if item.is_a("MEASURE_REPRESENTATION_ITEM") => {
                let measure = item.part("MEASURE_WITH_UNIT", 1);
                let (factor, symbol) =
                    measure.get(1).ok().and_then(|unit| unit_of(&unit)).unwrap_or((1.0, String::new()));
                if !symbol.is_empty() {
                    self.units.0.insert(name.clone(), symbol);
                }
                measure.value(0).number().map(|number| (number * factor).into())
            }
            "BOOLEAN_REPRESENTATION_ITEM" => Some(item.flag(1).into()),
            "DESCRIPTIVE_REPRESENTATION_ITEM"
            | "VALUE_REPRESENTATION_ITEM"
            | "INTEGER_REPRESENTATION_ITEM"
            | "REAL_REPRESENTATION_ITEM" => {
                item.text(1).map(Value::from).or_else(|| item.value(1).number().map(Value::from))
            }
            _ => None,
        };
        self.values.extend(value.map(|value| (name, value)));
    }
}

/// The factor to metres and kilograms, and the symbol in those, for a unit that is made of no others.
fn unit_of(unit: &Entity) -> Option<(f64, String)> {
    let mut elements = vec![(unit.clone(), 1.0)];
    if unit.is_a("DERIVED_UNIT") || ["AREA_UNIT", "VOLUME_UNIT"].contains(&unit.class()) {
        let derived = unit.part("DERIVED_UNIT", 0);
        elements = derived
            .each(0)
            .take(8)
            .map(|element| Some((element.get(0).ok()?, element.number(1).ok()?)))
            .collect::<Option<_>>()?;
    }
    let (mut factor, mut lengths, mut masses) = (1.0, 0.0, 0.0);
    for (named, power) in elements {
        let size = units::size_of(&named)?;
        if named.is_a("MASS_UNIT") {
            factor *= (size / 1000.0).powf(power);
            masses += power;
        } else if named.is_a("LENGTH_UNIT") {
            factor *= size.powf(power);
            lengths += power;
        } else {
            return None;
        }
    }
    let symbol = match (masses as i32, lengths as i32) {
        (0, power @ 1..=3) => PropertyUnits::METRES[power as usize - 1],
        (1, 0) => "kg",
        (1, -3) => "kg/m³",
        _ => return None,
    };
    Some((factor, symbol.into()))
}
