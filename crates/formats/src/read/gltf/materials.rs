//! Materials. Each keeps its JSON, and the fields that Pluck draws and edits are filled from that.

use std::sync::Arc;

use pluck_model::asset::{
    AlphaMode, Channel, GltfMaterial, LinearColors, Material, SPECULAR_GLOSSINESS, TextureMap, Variant,
    srgb_from_linear,
};
use pluck_model::json;
use pluck_model::model::ProblemKind;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Gltf;
use super::animations::Channels;
use super::extensions::is_texture_reference;
use super::schema::Primitive;
use super::textures::Maps;
use crate::read::problems::Problems;
use crate::read::textures::{Mention, Textures};

/// Makes each material once, when a mesh first needs it.
pub(super) struct Materials<'a> {
    file: Gltf<'a>,
    pub maps: Maps<'a>,
    made: Vec<Option<Arc<Material>>>,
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
    pub(super) fn new(file: Gltf<'a>, channels: &mut Channels) -> Self {
        let name = |variant: &Value| variant["name"].as_str().unwrap_or_default().to_owned();
        Self {
            file,
            maps: Maps::new(file),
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
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Arc<Material> {
        let mention = Mention { file: self.file.source.path, line: None, node };
        let usual = primitive
            .material
            .map_or_else(Material::plain, |index| self.get(index, mention, textures, problems));
        for map in usual.drawn_maps() {
            textures.will_draw(map, mention);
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
            let material = self.get(index, mention, textures, problems);
            material.drawn_maps().for_each(|map| textures.will_draw(map, mention));
            let names = json::elements(&mapping["variants"])
                .iter()
                .filter_map(|number| self.variant_names.get(json::index(number)?));
            variants.extend(names.map(|name| Variant { name: name.clone(), material: material.clone() }));
        }
        let mut material = Material::clone(&usual);
        material.set_variants(variants);
        self.with_variants.entry(key).or_insert(Arc::new(material)).clone()
    }

    pub(super) fn losses(&self) -> Option<String> {
        let unused = self.made.iter().filter(|material| material.is_none()).count();
        (unused > 0).then(|| format!("materials that nothing uses are left out ({unused})"))
    }

    fn get(
        &mut self,
        index: usize,
        mention: Mention,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Arc<Material> {
        match self.made.get(index) {
            Some(Some(known)) => known.clone(),
            Some(None) => {
                let material = Arc::new(self.make(index, mention, textures, problems));
                self.made[index].insert(material).clone()
            }
            None => {
                problems.add(
                    mention
                        .problem(ProblemKind::Malformed, "a mesh names a material that doesn't exist".into()),
                );
                Material::plain()
            }
        }
    }

    fn make(
        &mut self,
        index: usize,
        mention: Mention,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Material {
        let stated = &self.file.document.materials[index];
        let name = stated["name"].as_str().filter(|name| !name.is_empty());
        let mut material =
            Material::named(name.map_or_else(|| format!("Material {}", index + 1), str::to_owned));
        let (mut json, mut references) = (Value::from(json::without(stated, &["name"])), Vec::new());
        take_references(&mut json, "", &mut references);
        let channels = self.channels.remove(&index).unwrap_or_default();
        material.gltf = Some(Box::new(GltfMaterial { json, channels, variants: Vec::new() }));
        fill_factors(&mut material);

        let diffuse_slot = format!("{SPECULAR_GLOSSINESS}/diffuseTexture");
        let has_diffuse = references.iter().any(|reference| reference.slot == diffuse_slot);
        let color_slot = if has_diffuse { &diffuse_slot } else { "/pbrMetallicRoughness/baseColorTexture" };
        for Reference { slot, json } in references {
            match self.maps.read(&slot, &json, mention, textures, problems) {
                Ok(map) if slot == color_slot => material.color_map = Some(named(map, "map_Kd", "")),
                Ok(map) if slot == "/normalTexture" => material.normal_map = Some(named(map, "norm", "")),
                Ok(map) => material.other_maps.push(with_mtl_keyword(map, &slot)),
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
    /// Where it stood.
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
            for (index, element) in
                elements.iter_mut().enumerate().filter(|(_, element)| !element.is_number())
            {
                take_references(element, &format!("{pointer}/{index}"), found);
            }
        }
        _ => {}
    }
}

fn named(map: TextureMap, keyword: &str, options: &str) -> TextureMap {
    TextureMap { keyword: keyword.into(), other_options: options.into(), ..map }
}

/// A map that MTL has no statement for gets no keyword.
fn with_mtl_keyword(map: TextureMap, slot: &str) -> TextureMap {
    match slot {
        "/emissiveTexture" => named(map, "map_Ke", ""),
        "/occlusionTexture" => named(map, "map_ao", ""),
        "/pbrMetallicRoughness/metallicRoughnessTexture" => named(map, "map_Pr", "-imfchan g"),
        _ if slot.strip_prefix(SPECULAR_GLOSSINESS) == Some("/specularGlossinessTexture") => {
            named(map, "map_Ks", "")
        }
        _ => map,
    }
}

fn fill_factors(material: &mut Material) {
    let [red, green, blue, _] =
        json::numbers(material.stated(&material.base_color_pointer())).unwrap_or([1.0; 4]);
    let emission = json::numbers(material.stated("/emissiveFactor")).unwrap_or([0.0; 3]);
    let linear = LinearColors { color: [red, green, blue], emission };
    material.color = linear.color.map(srgb_from_linear);
    material.emission = linear.emission.map(srgb_from_linear);
    material.linear = Some(linear);

    material.match_highlights_to_roughness();

    material.alpha_mode = match material.stated("/alphaMode").as_str() {
        Some("BLEND") => AlphaMode::Blend,
        Some("MASK") => {
            AlphaMode::Cutout(json::number(material.stated("/alphaCutoff")).unwrap_or(0.5).max(0.0))
        }
        _ => AlphaMode::Opaque,
    };
    if material.alpha_mode == AlphaMode::Blend {
        material.opacity = material.stated_alpha();
    }
}
