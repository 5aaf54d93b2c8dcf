//! Terms about custom properties, such as `FireRating=EI60` and `Width>2`.

use serde_json::Value;

use super::{Comparison, Pattern, fold};
use crate::component::Properties;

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

    /// Exporters gather properties in sets, so one of that name counts at any depth.
    pub(super) fn holds(&self, properties: &Properties) -> bool {
        properties.iter().any(|(name, value)| self.holds_for(name, value))
    }

    fn holds_for(&self, name: &str, value: &Value) -> bool {
        match value {
            Value::Object(members) => members.iter().any(|(member, value)| {
                let with_set =
                    || self.name.contains('.') && self.holds_for(&format!("{name}.{member}"), value);
                self.holds_for(member, value) || (!value.is_object() && with_set())
            }),
            Value::Array(elements) => elements.iter().any(|element| self.holds_for(name, element)),
            _ if without_gaps(name) != self.name => false,
            _ => {
                let text = value.as_str().map_or_else(|| value.to_string(), fold);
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

/// So that `FireRating` finds `Fire rating` and `fire_rating`.
fn without_gaps(name: &str) -> String {
    fold(name).replace([' ', '_'], "")
}
