//! Edits of a material. Each is written where the material's own format has a place for it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::factor::GLOSSINESS;
use super::material::UNLIT;
use super::{
    AlphaMode, ColorFactor, Factor, GltfMap, Image, ImageSummary, MapSlot, Material, TextureMap,
    linear_from_srgb,
};
use crate::json;

/// A new value for one part of a material.
#[derive(Clone, Debug, PartialEq)]
pub enum MaterialChange {
    /// One of its colours, in sRGB from 0 to 1.
    Color(ColorFactor, [f32; 3]),
    /// The opacity, from 0 to 1.
    Opacity(f32),
    /// One of its numbers, which is brought into its [range](Factor::range).
    Factor(Factor, f32),
    /// What alpha does.
    AlphaMode(AlphaMode),
    /// Whether faces show from behind too.
    DoubleSided(bool),
    /// Whether its colour is shown as it is.
    Unlit(bool),
    /// Its name.
    Name(String),
    /// The image of a map, or with `None` no map. A map that was there keeps its place on the
    /// surface. For a new one, a factor that would hide it is raised.
    Map(MapSlot, Option<Arc<Image>>),
}

impl MaterialChange {
    /// The name of its undo step.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Color(..) => "Colour",
            Self::Opacity(_) => "Opacity",
            Self::Name(_) => "Rename material",
            Self::Map(..) => "Texture",
            Self::Factor(..) | Self::AlphaMode(_) | Self::DoubleSided(_) | Self::Unlit(_) => "Material",
        }
    }
}

impl Material {
    /// Makes the change. The variant that the material now shows is changed along with it.
    pub fn change(&mut self, change: &MaterialChange) {
        self.change_with_variants(|material| match change {
            MaterialChange::Color(which, color) => material.set_color(*which, color.map(unit_interval)),
            MaterialChange::Opacity(opacity) => material.opacity = unit_interval(*opacity),
            MaterialChange::Factor(factor, value) => material.set_factor(*factor, *value),
            MaterialChange::AlphaMode(mode) => material.set_alpha_mode(*mode),
            MaterialChange::DoubleSided(on) if *on == material.is_double_sided() => {}
            MaterialChange::DoubleSided(on) => material.describe("/doubleSided", Some((*on).into())),
            MaterialChange::Unlit(on) if *on == material.is_unlit() => {}
            MaterialChange::Unlit(on) => material.describe(UNLIT, on.then(|| json!({}))),
            MaterialChange::Name(name) => material.name.clone_from(name),
            MaterialChange::Map(slot, image) => material.set_map(*slot, image.as_ref()),
        });
    }

    fn set_color(&mut self, which: ColorFactor, color: [f32; 3]) {
        match which {
            ColorFactor::Base => self.color = color,
            ColorFactor::Emission => self.emission = color,
            _ if color == self.srgb_color(which) => {}
            _ => self.describe(self.color_pointer(which), Some(json!(color.map(linear_from_srgb)))),
        }
    }

    fn set_alpha_mode(&mut self, mode: AlphaMode) {
        self.alpha_mode = match mode {
            AlphaMode::Cutout(cutoff) => AlphaMode::Cutout(unit_interval(cutoff)),
            other => other,
        };
        if matches!(mode, AlphaMode::Opaque | AlphaMode::Cutout(_)) {
            self.opacity = 1.0;
        }
    }

    fn set_factor(&mut self, factor: Factor, value: f32) {
        let (facts, value) = (factor.facts(), value.clamp(*factor.range().start(), *factor.range().end()));
        if value.is_nan() || !self.has_factor(factor) || value == self.factor(factor) {
            return;
        }
        let is_replaced = factor.replaced_by().is_some_and(|slot| self.map(slot).is_some());
        match factor {
            Factor::NormalStrength => self.normal_map.iter_mut().for_each(|map| map.strength = value),
            Factor::OcclusionStrength => {
                if let Some(stated) = self.own_map_mut(MapSlot::Occlusion).and_then(|map| map.gltf.as_mut()) {
                    stated.reference.insert("strength".into(), value.into());
                }
            }
            Factor::Roughness if self.is_specular_glossiness() => {
                self.describe(GLOSSINESS, Some((1.0 - value).into()))
            }
            // glTF has no number for "never".
            Factor::AttenuationDistance => self.describe(facts.pointer, (value > 0.0).then(|| value.into())),
            _ if self.is_from_gltf() || facts.keyword.is_empty() || is_replaced => {
                self.describe(facts.pointer, Some(value.into()))
            }
            _ => {
                self.describe(facts.pointer, None);
                let is_this = |line: &String| {
                    line.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(facts.keyword))
                };
                self.other_statements.retain(|line| !is_this(line));
                self.other_statements.push(format!("{} {value}", facts.keyword));
            }
        }
        if factor == Factor::Roughness {
            self.match_highlights_to_roughness();
        }
    }

    fn set_map(&mut self, slot: MapSlot, image: Option<&Arc<Image>>) {
        let Some(image) = image else { return self.remove_map(slot) };
        // glTF packs these two into one image. A grey one is meant for its own slot alone, so it is kept
        // apart, as MTL has it, until an export packs it.
        let is_packable = matches!(slot, MapSlot::Metallic | MapSlot::Roughness)
            && self.shares_a_map(MapSlot::Metallic, MapSlot::Roughness);
        if is_packable && image.summary().is_ok_and(ImageSummary::is_grey) {
            return self.set_separate_map(slot, image);
        }
        if is_packable {
            self.other_maps.retain(|map| map.gltf.is_some() || !matches!(&*map.keyword, "map_Pm" | "map_Pr"));
        }
        if let Some(map) = self.own_map_mut(slot) {
            (map.path, map.image) = (image.name().into(), Some(image.clone()));
            map.alternatives.clear();
            map.gltf.iter_mut().for_each(|stated| stated.image.clear());
            return;
        }
        let mut map = TextureMap::new(slot.facts().keyword, image.name(), Some(image.clone()));
        // glTF has no opacity maps, so an export puts that one into the colour map's alpha.
        if (self.is_from_gltf() || map.keyword.is_empty()) && slot != MapSlot::Opacity {
            map.gltf = Some(Box::new(GltfMap { slot: self.slot_pointer(slot).into(), ..GltfMap::default() }));
            if self.shares_a_map(slot, MapSlot::Metallic) {
                (map.keyword, map.other_options) = ("map_Pr".into(), "-imfchan g".into());
            }
        }
        match slot {
            MapSlot::Color => self.color_map = Some(map),
            MapSlot::Opacity => self.opacity_map = Some(map),
            MapSlot::Normal => self.normal_map = Some(map),
            _ => self.other_maps.push(map),
        }
        self.let_map_show(slot);
    }

    fn set_separate_map(&mut self, slot: MapSlot, image: &Arc<Image>) {
        let mut map = TextureMap::new(slot.facts().keyword, image.name(), Some(image.clone()));
        match self.own_map(slot) {
            Some(old) => (map.scale, map.offset, map.clamp) = (old.scale, old.offset, old.clamp),
            None => self.let_map_show(slot),
        }
        self.other_maps.retain(|other| other.gltf.is_some() || other.keyword != map.keyword);
        self.other_maps.push(map);
        let is_separate = |slot| self.own_map(slot).is_some_and(|map| map.gltf.is_none());
        if is_separate(MapSlot::Metallic) && is_separate(MapSlot::Roughness) {
            let packed = self.slot_pointer(slot);
            self.other_maps.retain(|other| other.gltf.as_ref().is_none_or(|stated| stated.slot != packed));
        }
    }

    fn let_map_show(&mut self, slot: MapSlot) {
        match slot {
            MapSlot::Color => self.color = [1.0; 3],
            MapSlot::Opacity if self.alpha_mode == AlphaMode::Opaque => self.alpha_mode = AlphaMode::Blend,
            MapSlot::Metallic => self.set_factor(Factor::Metallic, 1.0),
            MapSlot::Roughness if self.is_specular_glossiness() => self.set_factor(Factor::Roughness, 0.0),
            MapSlot::Roughness => self.set_factor(Factor::Roughness, 1.0),
            MapSlot::Emission if self.emission == [0.0; 3] => self.emission = [1.0; 3],
            MapSlot::Transmission => self.raise_from_zero(Factor::Transmission),
            MapSlot::Clearcoat | MapSlot::ClearcoatNormal => self.raise_from_zero(Factor::Clearcoat),
            MapSlot::ClearcoatRoughness => self.raise_from_zero(Factor::ClearcoatRoughness),
            MapSlot::SheenRoughness => self.raise_from_zero(Factor::SheenRoughness),
            MapSlot::Iridescence | MapSlot::IridescenceThickness => self.raise_from_zero(Factor::Iridescence),
            MapSlot::SheenColor if self.linear_color(ColorFactor::Sheen) == [0.0; 3] => {
                self.set_color(ColorFactor::Sheen, [1.0; 3])
            }
            _ => {}
        }
    }

    fn raise_from_zero(&mut self, factor: Factor) {
        if self.factor(factor) == 0.0 {
            self.set_factor(factor, 1.0);
        }
    }

    fn remove_map(&mut self, slot: MapSlot) {
        let Some(is_separate) = self.own_map(slot).map(|map| map.gltf.is_none()) else { return };
        match slot {
            MapSlot::Color => self.color_map = None,
            MapSlot::Opacity => self.opacity_map = None,
            MapSlot::Normal => self.normal_map = None,
            _ => {
                let others = self
                    .other_maps
                    .iter()
                    .filter(|map| !self.is_in_slot(map, slot) || map.gltf.is_none() != is_separate);
                self.other_maps = others.cloned().collect();
            }
        }
        if slot == MapSlot::Emission {
            // The whole surface would glow.
            self.emission = [0.0; 3];
        }
    }

    fn own_map_mut(&mut self, slot: MapSlot) -> Option<&mut TextureMap> {
        let own = self.own_map(slot)?;
        let index = self.maps().position(|map| std::ptr::eq(map, own))?;
        self.maps_mut().nth(index)
    }

    /// Sets or removes what [`Self::described`] gives.
    fn describe(&mut self, pointer: &str, value: Option<Value>) {
        let json = match &mut self.gltf {
            Some(gltf) if gltf.json.is_object() => &mut gltf.json,
            _ => &mut self.added,
        };
        match (value, pointer.rsplit_once('/')) {
            (Some(value), _) => *json::member_mut(json, pointer) = value,
            (None, Some((parent, key))) => {
                json.pointer_mut(parent).and_then(Value::as_object_mut).map(|members| members.remove(key));
            }
            (None, None) => {}
        }
    }
}

fn unit_interval(value: f32) -> f32 {
    if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) }
}
