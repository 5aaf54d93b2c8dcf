use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The unit's symbol for each of a node's properties that has one, by `Name` or `Set.Name`.
///
/// Lengths, areas and volumes are held in metres, so that nothing need change with the scene's unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PropertyUnits(pub BTreeMap<String, String>);

impl PropertyUnits {
    /// The symbols of a length, an area and a volume.
    pub const METRES: [&str; 3] = ["m", "m²", "m³"];

    /// `set` is empty for a property that is in none.
    pub fn symbol_of(&self, set: &str, name: &str) -> Option<&str> {
        if set.is_empty() { self.0.get(name) } else { self.0.get(&format!("{set}.{name}")) }
            .map(String::as_str)
    }

    /// What a property's value is multiplied by to be in a unit of this length.
    pub fn factor_of(&self, set: &str, name: &str, metres_per_unit: Option<f64>) -> f64 {
        metres_per_unit
            .filter(|&metres| metres != 1.0)
            .map_or(1.0, |metres| metres.recip().powi(self.power_of(set, name)))
    }

    /// 1 for a length, 2 for an area, 3 for a volume, and 0 for any other property.
    pub fn power_of(&self, set: &str, name: &str) -> i32 {
        let symbol = self.symbol_of(set, name);
        Self::METRES.iter().position(|&known| Some(known) == symbol).map_or(0, |index| index as i32 + 1)
    }
}

impl super::Component for PropertyUnits {
    const KEY: &'static str = "property_units";
    const LABEL: &'static str = "Property";
}
