//! Materials, with their textures, keyframes and variants.

use std::sync::Arc;

use pluck_model::asset::{Channel, Material, Variant};
use pluck_model::json;
use pluck_model::model::ProblemKind;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Gltf;
use super::animations::Channels;
use super::extensions::is_texture_reference;
use super::schema::Primitive;
use super::textures::Maps;
use crate::material::gltf;
use crate::read::problems::Problems;
use crate::read::textures::{Mention, Textures};

/// Makes each material once, when a mesh first needs it.
pub(super) struct Materials<'a> {
    file: Gltf<'a>,
    pub maps: Maps<'a>,
    /// By the file's numbers. Those that nothing has used are `None`.
    pub made: Vec<Option<Arc<Material>>>,
    with_variants: FxHashMap<VariantsKey, Arc<Material>>,
    variant_names: Vec<String>,
    channels: FxHashMap<usize, Vec<Channel>>,
}

#[derive(PartialEq, Eq, Hash)]
struct VariantsKey {
    material: Option<usize>,
    mappings: Value,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: Gltf<'a>, channels: &mut Channels, textures: Textures) -> Self {
        let name = |variant: &Value| variant["name"].as_str().unwrap_or_default().to_owned();
        Self {
            file,
            maps: Maps::new(file, textures),
            made: vec![None; json::elements(&file.document.materials).len()],
            with_variants: FxHashMap::default(),
            variant_names: variants(file).iter().map(name).collect(),
            channels: channels.take_for_materials(),
        }
    }

    pub(super) fn of_primitive(
        &mut self,
        primitive: &Primitive,
        node: Option<usize>,
        problems: &mut Problems,
    ) -> Arc<Material> {
        let mention = Mention { file: self.file.source.path, line: None, node };
        let usual =
            primitive.material.map_or_else(Material::plain, |index| self.get(index, mention, problems));
        for map in usual.drawn_maps() {
            self.maps.textures.will_draw(map, mention);
        }
        let mappings = &primitive.extensions["KHR_materials_variants"]["mappings"];
        if json::elements(mappings).is_empty() {
            return usual;
        }
        let key = VariantsKey { material: primitive.material, mappings: mappings.clone() };
        if let Some(known) = self.with_variants.get(&key) {
            return known.clone();
        }
        let mut variants = Vec::new();
        for mapping in json::elements(mappings) {
            let Some(index) = json::index(&mapping["material"]) else { continue };
            let material = self.get(index, mention, problems);
            material.drawn_maps().for_each(|map| self.maps.textures.will_draw(map, mention));
            let names = json::elements(&mapping["variants"])
                .iter()
                .filter_map(|number| self.variant_names.get(json::index(number)?));
            variants.extend(names.map(|name| Variant { name: name.clone(), material: material.clone() }));
        }
        let material = Material { variants, ..Material::clone(&usual) };
        self.with_variants.entry(key).or_insert(Arc::new(material)).clone()
    }

    fn get(&mut self, index: usize, mention: Mention, problems: &mut Problems) -> Arc<Material> {
        match self.made.get(index) {
            Some(Some(known)) => known.clone(),
            Some(None) => {
                let material = Arc::new(self.make(index, mention, problems));
                self.made[index].insert(material).clone()
            }
            None => {
                let message = "a mesh names a material that doesn't exist".into();
                problems.add(mention.problem(ProblemKind::Malformed, message));
                Material::plain()
            }
        }
    }

    fn make(&mut self, index: usize, mention: Mention, problems: &mut Problems) -> Material {
        let stated = &self.file.document.materials[index];
        let name = stated["name"].as_str().filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("Material {}", index + 1), str::to_owned);
        let (mut json, mut references) = (Value::from(json::without(stated, &["name"])), Vec::new());
        take_references(&mut json, "", &mut references);
        let mut material = gltf::read(name, json);
        material.channels = self.channels.remove(&index).unwrap_or_default();
        for Reference { slot, json } in references {
            match self.maps.read(&slot, &json, mention, problems) {
                Ok((map, stated)) => gltf::add_map(&mut material, map, stated),
                Err(cause) => problems
                    .add(mention.problem(ProblemKind::Malformed, format!("a texture is left out: {cause}"))),
            }
        }
        material
    }
}

/// The file's variants. Materials know them by name, so a name that repeats gets a number.
pub(super) fn variants(file: Gltf) -> Vec<Value> {
    let mut taken = FxHashSet::default();
    let stated = json::elements(&file.document.extensions["KHR_materials_variants"]["variants"]);
    let named = stated.iter().enumerate().map(|(index, variant)| {
        let mut name =
            variant["name"].as_str().filter(|name| !name.is_empty()).unwrap_or("Variant").to_owned();
        while !taken.insert(name.clone()) {
            name = format!("{name} {}", index + 1);
        }
        let mut members = json::without(variant, &[]);
        members.insert("name".into(), name.into());
        members.into()
    });
    named.collect()
}

/// A material's reference to a texture.
struct Reference {
    /// The JSON pointer to where the reference stood.
    slot: String,
    json: Value,
}

/// Takes the references to textures out of `value`, which stands at `pointer`.
fn take_references(value: &mut Value, pointer: &str, found: &mut Vec<Reference>) {
    match value {
        Value::Object(members) => members.retain(|key, member| {
            let slot = json::child_pointer(pointer, key);
            if is_texture_reference(key, member) {
                found.push(Reference { slot, json: member.take() });
                return false;
            }
            if key != "extras" {
                take_references(member, &slot, found);
            }
            true
        }),
        Value::Array(elements) => {
            let nested = elements.iter_mut().enumerate().filter(|(_, element)| !element.is_number());
            for (index, element) in nested {
                take_references(element, &format!("{pointer}/{index}"), found);
            }
        }
        _ => {}
    }
}
