//! Which of a material's maps does what.

use serde::{Deserialize, Serialize};

use super::{AlphaMode, Material, TextureMap, Workflow};

/// What a map is for. Most multiply the [`Factor`](super::Factor) or the colour of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MapSlot {
    Color,
    Opacity,
    Metallic,
    Roughness,
    Normal,
    Occlusion,
    Emission,
    Specular,
    SpecularColor,
    Transmission,
    Thickness,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Iridescence,
    IridescenceThickness,
}

/// A map that can be drawn, and how to read it.
#[derive(Clone, Copy, Debug)]
pub struct MapChannel<'a> {
    /// It has a sound image.
    pub map: &'a TextureMap,
    /// From 0 for red to 3 for alpha. Colours and normals take the first three.
    pub channel: usize,
    /// Whether it multiplies one less the factor, as a glossiness map does.
    pub is_inverted: bool,
}

impl MapSlot {
    /// Every slot.
    pub const ALL: &[Self] = &[
        Self::Color,
        Self::Opacity,
        Self::Metallic,
        Self::Roughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emission,
        Self::Specular,
        Self::SpecularColor,
        Self::Transmission,
        Self::Thickness,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::Iridescence,
        Self::IridescenceThickness,
    ];

    /// In lower case, with hyphens.
    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "colour",
            Self::Opacity => "opacity",
            Self::Metallic => "metallic",
            Self::Roughness => "roughness",
            Self::Normal => "normal",
            Self::Occlusion => "occlusion",
            Self::Emission => "emission",
            Self::Specular => "specular",
            Self::SpecularColor => "specular-colour",
            Self::Transmission => "transmission",
            Self::Thickness => "thickness",
            Self::Clearcoat => "clearcoat",
            Self::ClearcoatRoughness => "clearcoat-roughness",
            Self::ClearcoatNormal => "clearcoat-normal",
            Self::SheenColor => "sheen-colour",
            Self::SheenRoughness => "sheen-roughness",
            Self::Iridescence => "iridescence",
            Self::IridescenceThickness => "iridescence-thickness",
        }
    }

    /// Whether its image holds sRGB colours, and not plain numbers.
    pub fn holds_colors(self) -> bool {
        matches!(self, Self::Color | Self::Emission | Self::SpecularColor | Self::SheenColor)
    }

    /// The channel that a map is read from, unless it names another.
    pub fn usual_channel(self) -> usize {
        match self {
            Self::Specular | Self::SheenRoughness => 3,
            Self::Thickness | Self::ClearcoatRoughness | Self::IridescenceThickness => 1,
            _ => 0,
        }
    }
}

impl Workflow {
    /// The two slots that share an image, each with its channel.
    pub fn packed_slots(self) -> &'static [(MapSlot, usize)] {
        match self {
            Self::SeparateMaps => &[],
            Self::MetalRoughness => &[(MapSlot::Roughness, 1), (MapSlot::Metallic, 2)],
            Self::SpecularGlossiness => &[(MapSlot::SpecularColor, 0), (MapSlot::Roughness, 3)],
        }
    }
}

impl Material {
    /// The map to draw with. It may be another slot's, as the colour map's alpha gives the opacity.
    pub fn map(&self, slot: MapSlot) -> Option<MapChannel<'_>> {
        if slot == MapSlot::Opacity {
            return self.coverage_channel();
        }
        let map = self.own_map(slot).filter(|map| map.summary().is_some())?;
        let is_inverted = slot == MapSlot::Roughness && self.workflow == Workflow::SpecularGlossiness;
        Some(MapChannel { map, channel: map.channel.unwrap_or(slot.usual_channel()), is_inverted })
    }

    /// The map that the slot itself has, even if its image is missing.
    pub fn own_map(&self, slot: MapSlot) -> Option<&TextureMap> {
        self.maps.iter().find(|map| map.slot == Some(slot))
    }

    pub fn own_map_mut(&mut self, slot: MapSlot) -> Option<&mut TextureMap> {
        self.maps.iter_mut().find(|map| map.slot == Some(slot))
    }

    pub fn color_map(&self) -> Option<&TextureMap> {
        self.own_map(MapSlot::Color)
    }

    /// Adds a map, in place of any that has its slot.
    pub fn insert_map(&mut self, map: TextureMap) {
        match map.slot.and_then(|slot| self.own_map_mut(slot)) {
            Some(old) => *old = map,
            None => self.maps.push(map),
        }
    }

    /// Whether the normal map holds heights, as a grey image does.
    pub fn has_height_map(&self) -> bool {
        self.own_map(MapSlot::Normal).and_then(TextureMap::summary).is_some_and(|image| image.is_grey())
    }

    /// The maps that have a slot.
    pub fn drawn_maps(&self) -> impl Iterator<Item = &TextureMap> {
        self.maps.iter().filter(|map| map.slot.is_some())
    }

    /// The map that says where the surface is.
    pub fn coverage_channel(&self) -> Option<MapChannel<'_>> {
        if self.alpha_mode == AlphaMode::Opaque {
            return None;
        }
        let found = |map, channel| Some(MapChannel { map, channel, is_inverted: false });
        if let Some(map) = self.own_map(MapSlot::Opacity)
            && let Some(image) = map.summary()
        {
            // Exporters name the colour image here for its alpha, even if that is solid throughout.
            let color_image = self.color_map().and_then(TextureMap::summary);
            let is_color_image = color_image.is_some_and(|color| std::ptr::eq(color, image));
            match map.channel {
                Some(channel) => return found(map, channel),
                None if image.has_alpha() => return found(map, 3),
                None if !is_color_image => return found(map, 0),
                None => {}
            }
        }
        let map = self.color_map()?;
        let image = map.summary()?;
        // A material that states a mode means its alpha, even if that is zero throughout.
        let is_meant = self.alpha_mode != AlphaMode::Automatic && !image.is_opaque();
        found(map, 3).filter(|_| image.has_alpha() || is_meant)
    }
}
