//! What the stage says of one prim.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{DAffine3, DQuat, DVec3, Vec2};
use openusd::sdf::{Path, Specifier, Value};
use openusd::tf::Token;
use openusd::usd::{AttributeQuery, Prim, Stage, TimeCode};
use pluck_model::component::NodeTrs;
use rustc_hash::FxHashMap;

use super::values::{matrices, number, numbers, text};

/// A prim at the moment that is shown. What can't be read counts as not stated.
#[derive(Clone)]
pub(super) struct PrimAt {
    pub prim: Prim,
    pub time: TimeCode,
    /// Whether the root layer alone says all about it. It is then read from there, which takes a fraction
    /// of the time of composing it, and doesn't grow with its depth.
    is_plain: bool,
    names: OnceCell<Rc<[String]>>,
    /// For a prim that is read at many times. Each finds the source of its attribute's values once.
    queries: Option<Rc<FxHashMap<String, AttributeQuery>>>,
}

/// The fields by which other specs, or another order, reach a prim and all that it holds.
const COMPOSING: [&str; 14] = [
    "references",
    "payload",
    "inheritPaths",
    "specializes",
    "variantSetNames",
    "variantSelection",
    "subLayers",
    "relocates",
    "layerRelocates",
    "clips",
    "clipSets",
    "instanceable",
    "primOrder",
    "propertyOrder",
];

impl PrimAt {
    pub(super) fn top_of(stage: &Stage, time: TimeCode) -> Self {
        Self::below_a_plain_one(stage.prim(Path::abs_root()), time)
    }

    fn below_a_plain_one(prim: Prim, time: TimeCode) -> Self {
        let fields = prim.stage().root_layer().data().list_fields(prim.path());
        let is_plain =
            fields.is_some_and(|fields| !fields.iter().any(|field| COMPOSING.contains(&field.as_str())));
        Self { is_plain, ..Self::new(prim, time) }
    }

    fn new(prim: Prim, time: TimeCode) -> Self {
        Self { prim, time, is_plain: false, names: OnceCell::new(), queries: None }
    }

    pub(super) fn at(&self, path: Path) -> Self {
        Self::new(self.prim.stage().prim(path), self.time)
    }

    pub(super) fn for_sampling(&self) -> Self {
        let names = self.property_names().iter().filter(|name| !self.is_plainly_stated(name));
        let queries = names.map(|name| (name.clone(), self.prim.attribute(name.as_str()).query())).collect();
        Self { queries: Some(Rc::new(queries)), ..self.clone() }
    }

    pub(super) fn at_time(&self, time_code: f64) -> Self {
        Self { time: TimeCode::new(time_code), ..self.clone() }
    }

    pub(super) fn sample_times(&self, name: &str) -> Vec<f64> {
        self.prim.attribute(name).time_sample_times().unwrap_or_default()
    }

    /// What the root layer states of the prim, or of one of its properties.
    fn stated(&self, property: Option<&str>, field: &str) -> Option<Value> {
        let (layer, own) = (self.prim.stage().root_layer(), self.prim.path());
        let of_property = property.map(|name| own.append_property(name)).transpose().ok()?;
        Some(layer.data().try_field(of_property.as_ref().unwrap_or(own), field).ok()??.into_owned())
    }

    fn stated_names(&self, field: &str) -> Vec<Token> {
        if let Some(Value::TokenVec(names)) = self.stated(None, field) { names } else { Vec::new() }
    }

    /// A class or an `over` is only there for others to use.
    pub(super) fn is_defined(&self) -> bool {
        if self.is_plain {
            return self.stated(None, "specifier") == Some(Value::Specifier(Specifier::Def));
        }
        self.prim.specifier().ok().flatten() == Some(Specifier::Def)
    }

    pub(super) fn is_active(&self) -> bool {
        if self.is_plain {
            return self.stated(None, "active") != Some(Value::Bool(false));
        }
        self.prim.is_active().unwrap_or(true)
    }

    pub(super) fn custom_data(&self) -> Option<Value> {
        if self.is_plain { self.stated(None, "customData") } else { self.prim.custom_data().ok().flatten() }
    }

    pub(super) fn is_custom(&self, property: &str) -> bool {
        if self.is_plain {
            return self.stated(Some(property), "custom") == Some(Value::Bool(true));
        }
        self.prim.attribute(property).is_custom().unwrap_or(false)
    }

    /// The prim itself, if the library must be asked about it.
    pub(super) fn composed(&self) -> Option<&Prim> {
        (!self.is_plain).then_some(&self.prim)
    }

    pub(super) fn and_ancestors(&self) -> impl Iterator<Item = Self> {
        let paths = std::iter::successors(Some(self.prim.path().clone()), Path::parent);
        paths.take_while(|path| *path != Path::abs_root()).map(|path| self.at(path))
    }

    pub(super) fn path(&self) -> &Path {
        self.prim.path()
    }

    pub(super) fn name(&self) -> &str {
        self.prim.path().name().unwrap_or_default()
    }

    /// Its schema, such as `Mesh`.
    pub(super) fn kind(&self) -> String {
        let name = if self.is_plain {
            self.stated(None, "typeName")
        } else {
            self.prim.type_name().ok().flatten().map(Value::Token)
        };
        name.as_ref().and_then(text).unwrap_or_default()
    }

    pub(super) fn children(&self) -> Vec<Self> {
        if !self.is_plain {
            let children = self.prim.children().unwrap_or_default();
            return children.iter().map(|child| self.at(child.path().clone())).collect();
        }
        let path_of = |name: Token| self.prim.path().append_path(name.as_str()).ok();
        let paths = self.stated_names("primChildren").into_iter().filter_map(path_of);
        paths.map(|path| Self::below_a_plain_one(self.prim.stage().prim(path), self.time)).collect()
    }

    pub(super) fn property_names(&self) -> &[String] {
        self.names.get_or_init(|| {
            let names = if self.is_plain {
                self.stated_names("propertyChildren")
            } else {
                self.prim.property_names().unwrap_or_default()
            };
            names.iter().map(|name| name.as_str().to_owned()).collect()
        })
    }

    pub(super) fn has(&self, property: &str) -> bool {
        self.property_names().iter().any(|name| name == property)
    }

    /// Whether the property's one value stands in the root layer.
    fn is_plainly_stated(&self, property: &str) -> bool {
        let has_samples = |path| self.prim.stage().root_layer().data().has_field(&path, "timeSamples");
        self.is_plain && !self.prim.path().append_property(property).is_ok_and(has_samples)
    }

    pub(super) fn value(&self, name: &str) -> Option<Value> {
        if !self.has(name) {
            None
        } else if let Some(query) = self.queries.as_ref().and_then(|queries| queries.get(name)) {
            query.get_at(self.time).ok().flatten()
        } else if self.is_plainly_stated(name) {
            self.stated(Some(name), "default")
                .filter(|value| !matches!(value, Value::ValueBlock | Value::None))
        } else {
            self.prim.attribute(name).get_at(self.time).ok().flatten()
        }
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        number(&self.value(name)?)
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        text(&self.value(name)?)
    }

    /// Whether an attribute has this text.
    pub(super) fn says(&self, name: &str, text: &str) -> bool {
        self.text(name).is_some_and(|own| own == text)
    }

    /// A transform for each of the `translations`. What it lacks of the others changes nothing.
    pub(super) fn transforms(&self, translations: &str, rotations: &[DQuat]) -> Vec<NodeTrs> {
        let scales = self.vectors("scales");
        let of_one = |(index, translation): (usize, DVec3)| NodeTrs {
            translation,
            rotation: rotations.get(index).copied().unwrap_or(DQuat::IDENTITY),
            scale: scales.get(index).copied().unwrap_or(DVec3::ONE),
        };
        self.vectors(translations).into_iter().enumerate().map(of_one).collect()
    }

    pub(super) fn texts(&self, name: &str) -> Vec<String> {
        match self.value(name) {
            Some(Value::TokenVec(list)) => list.iter().map(|token| token.as_str().to_owned()).collect(),
            Some(Value::StringVec(list)) => list,
            _ => Vec::new(),
        }
    }

    /// All the parts of a number, a vector or an array of them, in a row.
    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        self.value(name).and_then(|value| numbers(&value)).unwrap_or_default()
    }

    pub(super) fn vectors(&self, name: &str) -> Vec<DVec3> {
        self.numbers(name).as_chunks().0.iter().map(|&vector| DVec3::from(vector)).collect()
    }

    /// The colours of a primvar, without any alpha.
    pub(super) fn colors(&self, name: &str) -> Vec<DVec3> {
        if !self.has(name) {
            return Vec::new();
        }
        let kind = self.prim.attribute(name).type_name().ok().flatten();
        let width = if kind.is_some_and(|kind| kind.as_str().contains('4')) { 4 } else { 3 };
        self.numbers(name).chunks_exact(width).map(DVec3::from_slice).collect()
    }

    pub(super) fn uvs(&self, name: &str) -> Vec<Vec2> {
        self.numbers(name).as_chunks().0.iter().map(|&[u, v]| Vec2::new(u as f32, v as f32)).collect()
    }

    pub(super) fn rotations(&self, name: &str) -> Vec<DQuat> {
        self.numbers(name).as_chunks().0.iter().map(|&parts| DQuat::from_array(parts).normalize()).collect()
    }

    pub(super) fn matrices(&self, name: &str) -> Vec<DAffine3> {
        matrices(&self.numbers(name)).collect()
    }

    /// How many values of a primvar belong to each point.
    pub(super) fn element_size(&self, primvar: &str) -> usize {
        self.number_of(primvar, "elementSize").map_or(1, |size| (size as usize).max(1))
    }

    /// A number in a property's metadata.
    pub(super) fn number_of(&self, property: &str, key: &str) -> Option<f64> {
        number(&self.prim.attribute(property).get_metadata(key).ok().flatten()?)
    }

    /// A negative one becomes too large for any list.
    pub(super) fn indices(&self, name: &str) -> Vec<u32> {
        let index = |number: f64| if number < 0.0 { u32::MAX - 1 } else { number as u32 };
        self.numbers(name).into_iter().map(index).collect()
    }

    pub(super) fn metadata(&self, property: &str, key: &str) -> Option<String> {
        if self.is_plain || !self.has(property) {
            return text(&self.stated(Some(property), key)?);
        }
        text(&self.prim.attribute(property).get_metadata(key).ok().flatten()?)
    }

    pub(super) fn targets(&self, name: &str) -> Vec<Path> {
        self.prim.relationship(name).targets().unwrap_or_default()
    }

    pub(super) fn is_animated(&self, name: &str) -> bool {
        !self.is_plainly_stated(name)
            && self.prim.attribute(name).value_might_be_time_varying().unwrap_or(false)
    }
}
