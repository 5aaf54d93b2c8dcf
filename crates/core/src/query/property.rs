//! Terms about custom properties, such as `FireRating=EI60` and `Width>2`.

use serde_json::Value;

use super::{Comparison, Pattern, fold};
use crate::component::Properties;
use crate::units::scaled;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct PropertyTest {
    name: String,
    /// For values as text. There is none for `<` and `>`.
    pattern: Option<Pattern>,
    /// For values that are numbers, if the term has one.
    comparison: Option<Comparison>,
}

impl PropertyTest {
    pub(super) fn new(name: &str, pattern: Option<Pattern>, comparison: Option<Comparison>) -> Self {
        Self { name: without_gaps(name), pattern, comparison }
    }

    pub(super) fn names_rooms(&self) -> bool {
        let fits = |class: &str| self.pattern.as_ref().is_some_and(|pattern| pattern.fits(class));
        self.name == "class"
            && ["ifcspace", "ifcspatialzone", "ifcexternalspatialelement"].into_iter().any(fits)
            && !fits("ifcslab")
    }

    /// Exporters gather properties in sets, so one of that name counts at any depth. `scale` gives the
    /// factor to the scene's unit, by a property's set and name.
    pub(super) fn holds(&self, properties: &Properties, scale: &Scale) -> bool {
        properties.iter().any(|(name, value)| self.holds_for("", name, value, scale))
    }

    fn holds_for(&self, set: &str, name: &str, value: &Value, scale: &Scale) -> bool {
        let is_named = || {
            without_gaps(name) == self.name
                || (self.name.contains('.') && without_gaps(&format!("{set}.{name}")) == self.name)
        };
        match value {
            Value::Object(members) => {
                members.iter().any(|(member, value)| self.holds_for(name, member, value, scale))
            }
            Value::Array(elements) => {
                elements.iter().any(|element| self.holds_for(set, name, element, scale))
            }
            _ if !is_named() => false,
            _ => {
                let text = match (value.as_f64(), scale(set, name)) {
                    (Some(number), factor) if factor != 1.0 => scaled(number, factor).to_string(),
                    _ => value.as_str().map_or_else(|| value.to_string(), fold),
                };
                let as_number = self.comparison.zip(text.trim().parse().ok());
                // Most exporters write a wall as an IfcWallStandardCase.
                let base_class = text.strip_suffix("standardcase").or(text.strip_suffix("elementedcase"));
                let base_class = base_class.filter(|_| self.name == "class");
                self.pattern.as_ref().is_some_and(|pattern| {
                    pattern.fits(&text) || base_class.is_some_and(|base| pattern.fits(base))
                }) || as_number.is_some_and(|(comparison, number)| comparison.holds(number))
            }
        }
    }
}

type Scale<'a> = dyn Fn(&str, &str) -> f64 + 'a;

/// So that `FireRating` finds `Fire rating` and `fire_rating`.
pub(crate) fn without_gaps(name: &str) -> String {
    fold(name).replace([' ', '_'], "")
}
