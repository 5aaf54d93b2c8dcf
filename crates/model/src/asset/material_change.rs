//! Edits of a material.

use std::sync::Arc;

use super::{
    AlphaMode, Color, ColorFactor, Factor, Image, ImageSummary, MapSlot, Material, TextureMap, Workflow,
};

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
            MaterialChange::Color(which, srgb) if *srgb == material.color_of(*which).srgb() => {}
            MaterialChange::Color(which, srgb) => {
                *material.color_mut(*which) = Color::Srgb(srgb.map(unit_interval))
            }
            MaterialChange::Opacity(opacity) => material.opacity = unit_interval(*opacity),
            MaterialChange::Factor(factor, value) => material.set_factor(*factor, *value),
            MaterialChange::AlphaMode(mode) => material.set_alpha_mode(*mode),
            MaterialChange::DoubleSided(on) => material.is_double_sided = *on,
            MaterialChange::Unlit(on) => material.is_unlit = *on,
            MaterialChange::Name(name) => material.name.clone_from(name),
            MaterialChange::Map(slot, Some(image)) => material.set_map(*slot, image),
            MaterialChange::Map(slot, None) => material.remove_map(*slot),
        });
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

    fn set_map(&mut self, slot: MapSlot, image: &Arc<Image>) {
        let is_new = self.own_map(slot).is_none();
        let mut map = self.own_map(slot).cloned().unwrap_or_else(|| TextureMap::new(slot, "", None));
        map.path = image.name().into();
        map.image = Some(image.clone());
        map.alternatives.clear();
        if let Some(stated) = &mut map.remainder.gltf {
            stated.image.clear();
        }
        // A grey image is meant for its own slot alone.
        let is_alone =
            self.workflow == Workflow::MetalRoughness && image.summary().is_ok_and(ImageSummary::is_grey);
        if self.is_packed(slot) && !is_alone {
            for &(slot, channel) in self.workflow.packed_slots() {
                self.insert_map(TextureMap { slot: Some(slot), channel: Some(channel), ..map.clone() });
            }
        } else {
            self.insert_map(map);
        }
        if is_new {
            self.let_map_show(slot);
        }
    }

    fn is_packed(&self, slot: MapSlot) -> bool {
        self.workflow.packed_slots().iter().any(|&(packed, _)| packed == slot)
    }

    fn let_map_show(&mut self, slot: MapSlot) {
        match slot {
            MapSlot::Color => self.color = Color::WHITE,
            MapSlot::Opacity if self.alpha_mode == AlphaMode::Opaque => self.alpha_mode = AlphaMode::Blend,
            MapSlot::Metallic => self.set_factor(Factor::Metallic, 1.0),
            MapSlot::Roughness if self.workflow == Workflow::SpecularGlossiness => {
                self.set_factor(Factor::Roughness, 0.0)
            }
            MapSlot::Roughness => self.set_factor(Factor::Roughness, 1.0),
            MapSlot::Emission if self.emission == Color::BLACK => self.emission = Color::WHITE,
            MapSlot::Transmission => self.raise_from_zero(Factor::Transmission),
            MapSlot::Clearcoat | MapSlot::ClearcoatNormal => self.raise_from_zero(Factor::Clearcoat),
            MapSlot::ClearcoatRoughness => self.raise_from_zero(Factor::ClearcoatRoughness),
            MapSlot::SheenRoughness => self.raise_from_zero(Factor::SheenRoughness),
            MapSlot::Iridescence | MapSlot::IridescenceThickness => self.raise_from_zero(Factor::Iridescence),
            MapSlot::SheenColor if self.sheen_color == Color::BLACK => self.sheen_color = Color::WHITE,
            _ => {}
        }
    }

    fn raise_from_zero(&mut self, factor: Factor) {
        if self.factor(factor) == 0.0 {
            self.set_factor(factor, 1.0);
        }
    }

    /// An image that two slots share goes from both.
    fn remove_map(&mut self, slot: MapSlot) {
        let Some(TextureMap { path, image, .. }) = self.own_map(slot).cloned() else { return };
        let partners = if self.is_packed(slot) { self.workflow.packed_slots() } else { &[] };
        let is_partner = |map: &TextureMap| {
            map.path == path && map.image == image && partners.iter().any(|&(slot, _)| map.slot == Some(slot))
        };
        self.maps.retain(|map| map.slot != Some(slot) && !is_partner(map));
        if slot == MapSlot::Emission {
            // The whole surface would glow.
            self.emission = Color::BLACK;
        }
    }
}

fn unit_interval(value: f32) -> f32 {
    if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) }
}
