//! Materials as the description holds them.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::binary::{Fault, entry_of};
use super::description::is_default;
use crate::asset::{AlphaMode, Image, Material, TextureMap};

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
}

impl MaterialRecord {
    /// `number` gives each image's place in the description.
    pub(super) fn of(material: &Material, mut number: impl FnMut(&Arc<Image>) -> u32) -> Self {
        let material = material.with_finite_numbers();
        let mut record = |map: TextureMap| {
            let TextureMap { keyword, path, image, scale, offset, clamp, strength, other_options } = map;
            let image = image.as_ref().map(&mut number);
            MapRecord { keyword, path, image, scale, offset, clamp, strength, other_options }
        };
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
        }
    }

    pub(super) fn into_material(self, images: &[Arc<Image>]) -> Result<Arc<Material>, Fault> {
        let map = |record: MapRecord| -> Result<_, Fault> {
            let MapRecord { keyword, path, image, scale, offset, clamp, strength, other_options } = record;
            let image = image.map(|image| entry_of(images, image, "image").cloned()).transpose()?;
            Ok(TextureMap { keyword, path, image, scale, offset, clamp, strength, other_options })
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
        };
        let plain = Material::plain();
        Ok(if material == *plain { plain } else { Arc::new(material.with_finite_numbers()) })
    }
}
