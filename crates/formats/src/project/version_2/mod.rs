//! Materials as versions 1 and 2 of the project file held them: MTL's fields, with glTF's JSON beside them.
//!
//! Projects of those versions hold digests of this form, and so do the `id:`s of scripts.

mod digests;

use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{
    AlphaMode, Channel, Color, Factor, GltfMap, Image, Layout, MapRemainder, MapSlot, Material, Phong,
    TextureMap, Variant, Wrap,
};
use pluck_model::json::is_default;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::binary::{Fault, entry_of};
use crate::material::{gltf, phong};

pub(super) use digests::restore;

/// Colours are sRGB. The order of the fields is part of a material's id.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    name: String,
    color: [f32; 3],
    opacity: f32,
    specular: [f32; 3],
    shininess: f32,
    emission: [f32; 3],
    alpha_mode: AlphaMode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    color_map: Option<Box<MapRecord>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opacity_map: Option<Box<MapRecord>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    normal_map: Option<Box<MapRecord>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_maps: Vec<MapRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    other_statements: Vec<String>,
    /// As a file with linear colours stated them. Where the fields above differ, those were edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    linear: Option<LinearColors>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gltf: Option<Box<GltfRecord>>,
    /// What a material from another format had and MTL has no words for, as glTF's JSON.
    #[serde(default, skip_serializing_if = "is_default")]
    added: Value,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct LinearColors {
    color: [f32; 3],
    emission: [f32; 3],
}

#[derive(Serialize, Deserialize)]
struct GltfRecord {
    /// Null for the plain material with variants.
    json: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    channels: Vec<Channel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variants: Vec<VariantRecord>,
}

#[derive(Serialize, Deserialize)]
struct VariantRecord {
    name: String,
    material: Record,
}

#[derive(Serialize, Deserialize)]
struct MapRecord {
    keyword: String,
    path: String,
    image: Option<u32>,
    scale: Vec2,
    offset: Vec2,
    clamp: bool,
    strength: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    other_options: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gltf: Option<Box<GltfMap>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    alternatives: Vec<u32>,
}

impl Record {
    /// Each with its slot, if it has a field of its own.
    fn maps(&self) -> impl Iterator<Item = (Option<MapSlot>, &MapRecord)> {
        let own = [
            (MapSlot::Color, &self.color_map),
            (MapSlot::Opacity, &self.opacity_map),
            (MapSlot::Normal, &self.normal_map),
        ];
        let own = own.into_iter().filter_map(|(slot, map)| Some((Some(slot), map.as_deref()?)));
        own.chain(self.other_maps.iter().map(|map| (None, map)))
    }

    /// The material that looks as this one did.
    fn to_material(&self, images: &[Arc<Image>]) -> Result<Material, Fault> {
        let json = self.gltf.as_ref().map(|gltf| &gltf.json).filter(|json| json.is_object());
        let mut material =
            json.map_or_else(Material::default, |json| gltf::read(self.name.clone(), json.clone()));
        for (slot, record) in self.maps() {
            record.add_to(&mut material, slot, json.is_some(), images)?;
        }
        if json.is_none() {
            let stated = self.linear.unwrap_or(LinearColors { color: self.color, emission: self.emission });
            let terms = Phong {
                color: stated.color,
                emission: stated.emission,
                is_linear: self.linear.is_some(),
                specular: self.specular,
                shininess: self.shininess,
                statements: self.other_statements.clone(),
            };
            material = phong::read(&self.name, terms, material.maps);
            gltf::read_factors(&mut material, &self.added);
            if material.sheen_color != Color::BLACK && material.factor(Factor::SheenRoughness) == 0.0 {
                material.factors[Factor::SheenRoughness] = 0.5;
            }
        }
        if let Some(LinearColors { color, emission }) = self.linear {
            let colors =
                [(&mut material.color, color, self.color), (&mut material.emission, emission, self.emission)];
            for (own, stated, shown) in colors {
                if Color::Linear(stated).srgb() != shown {
                    *own = Color::Srgb(shown);
                }
            }
        }
        material.opacity = self.opacity;
        material.alpha_mode = self.alpha_mode;
        if json.is_none() {
            phong::follow_habits(&mut material);
        }
        if let Some(GltfRecord { channels, variants, .. }) = self.gltf.as_deref() {
            material.channels.clone_from(channels);
            for VariantRecord { name, material: record } in variants {
                material
                    .variants
                    .push(Variant { name: name.clone(), material: Arc::new(record.to_material(images)?) });
            }
        }
        Ok(material)
    }
}

impl MapRecord {
    fn add_to(
        &self,
        material: &mut Material,
        slot: Option<MapSlot>,
        is_from_gltf: bool,
        images: &[Arc<Image>],
    ) -> Result<(), Fault> {
        let image = |number: u32| entry_of(images, number, "image").cloned();
        let mut map = TextureMap::new(None, &self.path, self.image.map(image).transpose()?);
        map.alternatives = self.alternatives.iter().copied().map(image).collect::<Result<_, _>>()?;
        if let Some(stated) = &self.gltf {
            gltf::add_map(material, map, GltfMap::clone(stated));
            if let Some(normals) =
                material.own_map_mut(MapSlot::Normal).filter(|_| slot == Some(MapSlot::Normal))
            {
                normals.strength = self.strength;
            }
            if !is_from_gltf {
                material.maps.iter_mut().for_each(|map| map.remainder.gltf = None);
            }
            return Ok(());
        }
        let wraps = [if self.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
        map.layout = Layout { scale: self.scale, offset: self.offset, wraps, ..Layout::default() };
        map.strength = self.strength;
        map.remainder =
            MapRemainder { keyword: self.keyword.clone(), options: self.other_options.clone(), gltf: None };
        let has_field = |slot: &MapSlot| matches!(slot, MapSlot::Color | MapSlot::Opacity | MapSlot::Normal);
        phong::put_in_slot(&mut map, slot.or(phong::slot_of(&self.keyword).filter(|slot| !has_field(slot))));
        material.insert_map(map);
        Ok(())
    }
}
