use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::JsonMap;

/// A node's custom properties, which glTF calls extras.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Properties(
    /// An object, unless the file had some other JSON there.
    pub Value,
);

impl Properties {
    /// Stands for extras that are no object.
    const WHOLE: &str = "extras";

    /// The set in which an element of several materials has the share of each in its volume.
    pub const MATERIAL_SHARES: &str = "Material shares";

    /// The height of a storey's floor in the project's coordinates.
    pub const LEVEL: &str = "ProjectElevation";

    /// The text of one property.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// Its IFC class, if it is part of a building.
    pub fn ifc_class(&self) -> Option<&str> {
        self.text("class").filter(|class| class.starts_with("Ifc"))
    }

    /// Whether it is a room or a zone: a volume of air, which is no part of what is built.
    pub fn is_room(&self) -> bool {
        matches!(self.ifc_class(), Some("IfcSpace" | "IfcSpatialZone" | "IfcExternalSpatialElement"))
    }

    /// Whether it is an element of a building, such as a wall or a stair, and no place that holds elements.
    pub fn is_element(&self) -> bool {
        const PLACES: [&str; 10] = [
            "IfcProject",
            "IfcSite",
            "IfcBuilding",
            "IfcBuildingStorey",
            "IfcFacility",
            "IfcRoad",
            "IfcRailway",
            "IfcBridge",
            "IfcMarineFacility",
            "IfcAlignment",
        ];
        let is_place = |class: &str| {
            PLACES.contains(&class.trim_end_matches("Common").trim_end_matches("Part"))
                || class == "IfcMarinePart"
        };
        self.ifc_class().is_some_and(|class| !is_place(class)) && !self.is_room()
    }

    /// Each name with its value, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let members = self.0.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
        members.chain((!self.0.is_object() && !self.0.is_null()).then_some((Self::WHOLE, &self.0)))
    }

    /// The value of one property.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|&(known, _)| known == name).map(|(_, value)| value)
    }

    /// As [`Self::with`], but if only sets have a property of that name, it is changed in those.
    pub fn with_at_any_level(&self, name: &str, value: Option<Value>) -> Option<Self> {
        let is_in_a_set = self.iter().any(|(_, set)| set.get(name).is_some());
        if self.get(name).is_some() || !is_in_a_set || !self.0.is_object() {
            return self.with(name, value);
        }
        let mut changed = self.clone();
        let members = changed.0.as_object_mut().into_iter().flat_map(JsonMap::values_mut);
        for set in members.filter_map(Value::as_object_mut) {
            if set.remove(name).is_some() {
                set.extend(value.clone().map(|value| (name.to_owned(), value)));
            }
        }
        Some(changed)
    }

    /// A copy with one property set, or with `None` taken away. `None` if that leaves none.
    pub fn with(&self, name: &str, value: Option<Value>) -> Option<Self> {
        let others = self.iter().filter(|&(known, _)| known != name);
        let mut members: JsonMap = others.map(|(name, value)| (name.to_owned(), value.clone())).collect();
        members.extend(value.map(|value| (name.to_owned(), value)));
        (!members.is_empty()).then(|| Self(members.into()))
    }
}

impl super::Component for Properties {
    const KEY: &'static str = "properties";
    const LABEL: &'static str = "Property";
}
