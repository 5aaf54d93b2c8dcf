//! Materials as the description holds them.

use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{
    AlphaMode, Channel, GltfMap, GltfMaterial, Image, LinearColors, Material, TextureMap, Variant,
};
use pluck_model::json::is_default;
use serde::{Deserialize, Serialize};

use super::binary::{Fault, entry_of};

#[derive(Serialize, Deserialize)]
pub(super) struct MaterialRecord {
    name: String,
    color: [f32; 3],
    opacity: f32,
    specular: [f32; 3],
    shininess: f32,
    emission: [f32; 3],
    #[serde(with = "AlphaModeRecord")]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    linear: Option<LinearColors>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gltf: Option<Box<GltfRecord>>,
    #[serde(default, skip_serializing_if = "is_default")]
    added: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
struct GltfRecord {
    json: serde_json::Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    channels: Vec<Channel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variants: Vec<VariantRecord>,
}

#[derive(Serialize, Deserialize)]
struct VariantRecord {
    name: String,
    material: MaterialRecord,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "AlphaMode", rename_all = "lowercase")]
enum AlphaModeRecord {
    Automatic,
    Opaque,
    Cutout(f32),
    Blend,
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

impl MapRecord {
    fn of(map: TextureMap, number: &mut dyn FnMut(&Arc<Image>) -> u32) -> Self {
        Self {
            keyword: map.keyword,
            path: map.path,
            image: map.image.as_ref().map(&mut *number),
            scale: map.scale,
            offset: map.offset,
            clamp: map.clamp,
            strength: map.strength,
            other_options: map.other_options,
            gltf: map.gltf,
            alternatives: map.alternatives.iter().map(&mut *number).collect(),
        }
    }

    fn into_map(self, images: &[Arc<Image>]) -> Result<TextureMap, Fault> {
        let image_at = |number: u32| entry_of(images, number, "image").cloned();
        Ok(TextureMap {
            keyword: self.keyword,
            path: self.path,
            image: self.image.map(image_at).transpose()?,
            scale: self.scale,
            offset: self.offset,
            clamp: self.clamp,
            strength: self.strength,
            other_options: self.other_options,
            gltf: self.gltf,
            alternatives: self.alternatives.into_iter().map(image_at).collect::<Result<_, Fault>>()?,
        })
    }
}

impl MaterialRecord {
    /// `number` gives each image's place in the description.
    pub(super) fn of(material: &Material, number: &mut dyn FnMut(&Arc<Image>) -> u32) -> Self {
        let material = material.with_finite_numbers();
        let gltf = material.gltf.map(|gltf| {
            let variant =
                |Variant { name, material }| VariantRecord { name, material: Self::of(&material, number) };
            let variants = gltf.variants.into_iter().map(variant).collect();
            Box::new(GltfRecord { json: gltf.json, channels: gltf.channels, variants })
        });
        let mut record = |map: TextureMap| MapRecord::of(map, number);
        Self {
            name: material.name,
            color: material.color,
            opacity: material.opacity,
            specular: material.specular,
            shininess: material.shininess,
            emission: material.emission,
            alpha_mode: material.alpha_mode,
            color_map: material.color_map.map(&mut record).map(Box::new),
            opacity_map: material.opacity_map.map(&mut record).map(Box::new),
            normal_map: material.normal_map.map(&mut record).map(Box::new),
            other_maps: material.other_maps.into_iter().map(record).collect(),
            other_statements: material.other_statements,
            linear: material.linear,
            added: material.added,
            gltf,
        }
    }

    pub(super) fn needs_version_2(&self) -> bool {
        let has_gltf_maps = self.other_maps.iter().any(|map| map.gltf.is_some());
        self.linear.is_some() || self.gltf.is_some() || !self.added.is_null() || has_gltf_maps
    }

    pub(super) fn into_material(self, images: &[Arc<Image>]) -> Result<Arc<Material>, Fault> {
        let map = |record: MapRecord| record.into_map(images);
        let gltf = |record: Box<GltfRecord>| -> Result<_, Fault> {
            let variant = |VariantRecord { name, material }| {
                Ok(Variant { name, material: material.into_material(images)? })
            };
            let variants = record.variants.into_iter().map(variant).collect::<Result<_, Fault>>()?;
            Ok(Box::new(GltfMaterial { json: record.json, channels: record.channels, variants }))
        };
        let material = Material {
            name: self.name,
            color: self.color,
            opacity: self.opacity,
            specular: self.specular,
            shininess: self.shininess,
            emission: self.emission,
            alpha_mode: self.alpha_mode,
            color_map: self.color_map.map(|record| map(*record)).transpose()?,
            opacity_map: self.opacity_map.map(|record| map(*record)).transpose()?,
            normal_map: self.normal_map.map(|record| map(*record)).transpose()?,
            other_maps: self.other_maps.into_iter().map(map).collect::<Result<_, _>>()?,
            other_statements: self.other_statements,
            linear: self.linear,
            added: self.added,
            gltf: self.gltf.map(gltf).transpose()?,
        };
        let plain = Material::plain();
        Ok(if material == *plain { plain } else { Arc::new(material.with_finite_numbers()) })
    }
}
