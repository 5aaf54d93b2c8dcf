//! What the file says of its elements: their names, classes, containers and properties.

use ifc_lite_core::{
    AttributeValue, EntityDecoder, EntityIndex, attribute_names_for_schema, ifc_type_from_keyword,
};
use ifc_lite_processing::data_model::{DataModel, EntityMetadata, Property, PropertySet, QuantitySet};
use pluck_model::json::JsonMap;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// Most maps are by an entity's id.
pub(super) struct Elements<'a> {
    schema: &'a str,
    decoder: EntityDecoder<'a>,
    index: &'a EntityIndex,
    all: &'a [EntityMetadata],
    by_id: FxHashMap<u32, &'a EntityMetadata>,
    /// By the keyword in the file.
    spellings: FxHashMap<&'a str, String>,
    parents: FxHashMap<u32, u32>,
    types: FxHashMap<u32, u32>,
    elevations: FxHashMap<u32, f64>,
    /// The ids of an element's or a type's sets.
    sets: FxHashMap<u32, Vec<u32>>,
    property_sets: FxHashMap<u32, &'a PropertySet>,
    quantity_sets: FxHashMap<u32, &'a QuantitySet>,
    materials: FxHashMap<u32, Vec<&'a str>>,
    classifications: FxHashMap<u32, Vec<&'a str>>,
}

pub(super) fn is_opening(class: &str) -> bool {
    class.starts_with("IfcOpening") || class == "IfcVoidingFeature"
}

pub(super) fn is_space(class: &str) -> bool {
    matches!(class, "IfcSpace" | "IfcSpatialZone" | "IfcExternalSpatialElement")
}

impl<'a> Elements<'a> {
    pub(super) fn of(
        data: &'a DataModel,
        schema: &'a str,
        decoder: EntityDecoder<'a>,
        index: &'a EntityIndex,
    ) -> Self {
        let spatial = data.spatial_hierarchy.nodes.iter();
        let mut elements = Self {
            all: &data.entities,
            by_id: data.entities.iter().map(|entity| (entity.entity_id, entity)).collect(),
            elevations: spatial.filter_map(|node| Some((node.entity_id, node.elevation?))).collect(),
            property_sets: data.property_sets.iter().map(|set| (set.pset_id, set)).collect(),
            quantity_sets: data.quantity_sets.iter().map(|set| (set.qset_id, set)).collect(),
            schema,
            decoder,
            index,
            spellings: FxHashMap::default(),
            parents: FxHashMap::default(),
            types: FxHashMap::default(),
            sets: FxHashMap::default(),
            materials: FxHashMap::default(),
            classifications: FxHashMap::default(),
        };
        for entity in &data.entities {
            elements.spellings.entry(&entity.type_name).or_insert_with_key(|keyword| {
                // A class that a later schema has dropped comes back as its successor.
                let known = ifc_type_from_keyword(keyword);
                Some(known.name())
                    .filter(|name| name.eq_ignore_ascii_case(keyword))
                    .unwrap_or(keyword)
                    .to_owned()
            });
        }
        for link in &data.relationships {
            let (owner, target) = (link.related_id, link.relating_id);
            match &*link.rel_type.to_ascii_uppercase() {
                // A part of an assembly stays with it, even if a storey lists it too.
                "IFCRELAGGREGATES" => _ = elements.parents.insert(owner, target),
                "IFCRELCONTAINEDINSPATIALSTRUCTURE" | "IFCRELNESTS" => {
                    _ = elements.parents.entry(owner).or_insert(target)
                }
                "IFCRELDEFINESBYTYPE" => _ = elements.types.insert(owner, target),
                "IFCRELDEFINESBYPROPERTIES" | "TYPEHASPROPERTYSETS" => {
                    elements.sets.entry(owner).or_default().push(target)
                }
                _ => {}
            }
        }
        for link in data.materials.iter().filter(|link| link.material_name_present) {
            elements.materials.entry(link.element_id).or_default().push(&link.material_name);
        }
        for link in &data.classifications {
            let code = link.identification.as_deref().or(link.name.as_deref());
            elements.classifications.entry(link.element_id).or_default().extend(code);
        }
        elements
    }

    /// The entities that can have a shape.
    pub(super) fn products(&self) -> impl Iterator<Item = &'a EntityMetadata> + use<'a> {
        self.all.iter().filter(|entity| entity.has_geometry)
    }

    /// As the schema spells it, such as `IfcDoor`.
    pub(super) fn class(&self, id: u32) -> &str {
        let stated = self.by_id.get(&id).map_or("IfcProduct", |entity| &entity.type_name);
        self.spellings.get(stated).map_or(stated, String::as_str)
    }

    pub(super) fn name(&self, id: u32) -> &str {
        let name = self.by_id.get(&id).and_then(|entity| entity.name.as_deref());
        name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| self.class(id))
    }

    /// The project is the file's root, and so is no parent.
    pub(super) fn parent(&self, id: u32) -> Option<u32> {
        self.parents
            .get(&id)
            .copied()
            .filter(|parent| self.by_id.contains_key(parent) && self.class(*parent) != "IfcProject")
    }

    /// Storeys from the lowest up, and all else by its class and then in the file's order.
    pub(super) fn sort(&self, ids: &mut [u32]) {
        ids.sort_by_cached_key(|&id| {
            let millimetres = self.elevations.get(&id).map(|elevation| (elevation * 1000.0) as i64);
            (millimetres, self.class(id), id)
        });
    }

    pub(super) fn project_properties(&self) -> JsonMap {
        let project = self.all.iter().find(|entity| entity.type_name.eq_ignore_ascii_case("IfcProject"));
        let Some(project) = project else { return JsonMap::new() };
        let mut properties = self.properties(project.entity_id);
        properties.extend(project.name.clone().map(|name| ("Project".to_owned(), name.into())));
        properties
    }

    /// Its attributes, and a member for each of its sets. Its own values replace those of its type.
    pub(super) fn properties(&self, id: u32) -> JsonMap {
        let mut properties = JsonMap::new();
        let type_id = self.types.get(&id).copied();
        let set_ids = type_id.iter().chain([&id]).flat_map(|owner| self.sets.get(owner)).flatten();
        for set_id in set_ids {
            if let Some(set) = self.property_sets.get(set_id) {
                let values = set
                    .properties
                    .iter()
                    .map(|property| (property.property_name.clone(), value_of(property)));
                add_to_set(&mut properties, &set.pset_name, values);
            } else if let Some(set) = self.quantity_sets.get(set_id) {
                let values = set
                    .quantities
                    .iter()
                    .map(|amount| (amount.quantity_name.clone(), amount.quantity_value.into()));
                add_to_set(&mut properties, &set.qset_name, values);
            }
        }

        let Some(entity) = self.by_id.get(&id) else { return properties };
        let listed = |lists: &FxHashMap<u32, Vec<&str>>| {
            lists.get(&id).or(type_id.and_then(|id| lists.get(&id))).map(|names| names.join(", "))
        };
        let texts = [
            ("class", Some(self.class(id).to_owned())),
            ("Type", type_id.and_then(|id| self.by_id.get(&id)?.name.clone())),
            ("Material", listed(&self.materials)),
            ("Classification", listed(&self.classifications)),
        ];
        let texts = texts.into_iter().filter_map(|(name, text)| Some((name, Value::from(text?))));
        for (name, value) in self.attributes(entity).into_iter().chain(texts).filter(|(_, value)| value != "")
        {
            if let Some(set) = properties.insert(name.into(), value) {
                properties.insert(format!("{name} (set)"), set);
            }
        }
        properties
    }

    /// Those that are plain values, such as `GlobalId` and a door's `OverallWidth`.
    fn attributes(&self, entity: &EntityMetadata) -> Vec<(&'static str, Value)> {
        /// For a class that its schema doesn't have.
        const OF_EVERY_OBJECT: &[&str] = &["GlobalId", "OwnerHistory", "Name", "Description", "ObjectType"];
        let names = attribute_names_for_schema(self.schema, &entity.type_name).unwrap_or(OF_EVERY_OBJECT);
        let record = self
            .index
            .get(&entity.entity_id)
            .and_then(|&(start, end)| self.decoder.decode_at_uncached(start, end).ok());
        let Some(record) = record else { return Vec::new() };
        let plain = |(&name, value): (&&'static str, &AttributeValue)| match value {
            _ if name == "Name" => None,
            AttributeValue::String(text) => Some((name, text.as_str().into())),
            AttributeValue::Enum(word) if word != "NOTDEFINED" => Some((name, word.as_str().into())),
            AttributeValue::Integer(number) => Some((name, (*number).into())),
            AttributeValue::Float(number) => Some((name, (*number).into())),
            _ => None,
        };
        names.iter().zip(record.attributes.iter()).filter_map(plain).collect()
    }
}

fn add_to_set(properties: &mut JsonMap, name: &str, values: impl Iterator<Item = (String, Value)>) {
    let name = if name.is_empty() { "Properties" } else { name };
    if let Value::Object(set) = properties.entry(name).or_insert_with(|| JsonMap::new().into()) {
        set.extend(values);
    }
}

fn value_of(property: &Property) -> Value {
    let text = &property.property_value;
    let typed = match &*property.property_type {
        "boolean" | "logical" => text.parse::<bool>().ok().map(Value::from),
        "integer" | "real" => {
            text.parse::<i64>().map(Value::from).or(text.parse::<f64>().map(Value::from)).ok()
        }
        _ => None,
    };
    typed.unwrap_or_else(|| text.as_str().into())
}
