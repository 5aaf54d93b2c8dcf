//! Which of a material's maps does what, for a material from any format.

use super::{AlphaMode, Material, TextureMap};

/// What a map is for. Most multiply the [`Factor`](super::Factor) or the colour of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

pub(super) struct SlotFacts {
    name: &'static str,
    /// Where glTF has it.
    pub pointer: &'static str,
    channel: usize,
    /// Its MTL statement, or empty.
    pub keyword: &'static str,
}

const METALLIC_ROUGHNESS: &str = "/pbrMetallicRoughness/metallicRoughnessTexture";
const DIFFUSE: &str = "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture";
const SPECULAR_GLOSSINESS_MAP: &str =
    "/extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture";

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
        self.facts().name
    }

    /// Whether its image holds sRGB colours, and not plain numbers.
    pub fn holds_colors(self) -> bool {
        matches!(self, Self::Color | Self::Emission | Self::SpecularColor | Self::SheenColor)
    }

    #[rustfmt::skip]
    pub(super) fn facts(self) -> SlotFacts {
        let facts = |name, pointer, channel, keyword| SlotFacts { name, pointer, channel, keyword };
        match self {
            Self::Color => facts("colour", "/pbrMetallicRoughness/baseColorTexture", 0, "map_Kd"),
            Self::Opacity => facts("opacity", "", 0, "map_d"),
            Self::Metallic => facts("metallic", METALLIC_ROUGHNESS, 2, "map_Pm"),
            Self::Roughness => facts("roughness", METALLIC_ROUGHNESS, 1, "map_Pr"),
            Self::Normal => facts("normal", "/normalTexture", 0, "norm"),
            Self::Occlusion => facts("occlusion", "/occlusionTexture", 0, "map_ao"),
            Self::Emission => facts("emission", "/emissiveTexture", 0, "map_Ke"),
            Self::Specular => facts("specular", "/extensions/KHR_materials_specular/specularTexture", 3, ""),
            Self::SpecularColor => facts("specular-colour", "/extensions/KHR_materials_specular/specularColorTexture", 0, ""),
            Self::Transmission => facts("transmission", "/extensions/KHR_materials_transmission/transmissionTexture", 0, ""),
            Self::Thickness => facts("thickness", "/extensions/KHR_materials_volume/thicknessTexture", 1, ""),
            Self::Clearcoat => facts("clearcoat", "/extensions/KHR_materials_clearcoat/clearcoatTexture", 0, ""),
            Self::ClearcoatRoughness => facts("clearcoat-roughness", "/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", 1, ""),
            Self::ClearcoatNormal => facts("clearcoat-normal", "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture", 0, ""),
            Self::SheenColor => facts("sheen-colour", "/extensions/KHR_materials_sheen/sheenColorTexture", 0, ""),
            Self::SheenRoughness => facts("sheen-roughness", "/extensions/KHR_materials_sheen/sheenRoughnessTexture", 3, ""),
            Self::Iridescence => facts("iridescence", "/extensions/KHR_materials_iridescence/iridescenceTexture", 0, ""),
            Self::IridescenceThickness => facts("iridescence-thickness", "/extensions/KHR_materials_iridescence/iridescenceThicknessTexture", 1, ""),
        }
    }
}

impl Material {
    /// The map to draw with. It may be another slot's, as the colour map's alpha gives the opacity.
    pub fn map(&self, slot: MapSlot) -> Option<MapChannel<'_>> {
        let map = match slot {
            MapSlot::Opacity => return self.coverage_channel(),
            MapSlot::Emission => self.emission_map(),
            _ => self.own_map(slot),
        };
        let map = map.filter(|map| map.summary().is_some())?;
        let is_inverted = slot == MapSlot::Roughness && self.is_specular_glossiness();
        let channel = match map.gltf {
            _ if is_inverted => 3,
            Some(_) => slot.facts().channel,
            None => map.stated_channel(),
        };
        Some(MapChannel { map, channel, is_inverted })
    }

    /// The map that the slot itself has, even if its image is missing.
    pub fn own_map(&self, slot: MapSlot) -> Option<&TextureMap> {
        match slot {
            MapSlot::Color => self.color_map.as_ref(),
            MapSlot::Opacity => self.opacity_map.as_ref(),
            MapSlot::Normal => self.normal_map.as_ref(),
            _ => self.other_maps.iter().rfind(|map| self.is_in_slot(map, slot)),
        }
    }

    /// Whether the two slots are channels of one image, as glTF's metal and roughness are.
    pub(super) fn shares_a_map(&self, slot: MapSlot, other: MapSlot) -> bool {
        self.is_from_gltf() && self.slot_pointer(slot) == self.slot_pointer(other)
    }

    /// Whether the normal map holds heights, as MTL's `bump` may.
    pub fn has_height_map(&self) -> bool {
        let is_grey =
            |map: &TextureMap| map.gltf.is_none() && map.summary().is_some_and(|image| image.is_grey());
        self.normal_map.as_ref().is_some_and(is_grey)
    }

    /// The maps of all slots. One that serves two comes twice.
    pub fn drawn_maps(&self) -> impl Iterator<Item = &TextureMap> {
        MapSlot::ALL.iter().filter_map(|&slot| self.own_map(slot))
    }

    pub(super) fn is_in_slot(&self, map: &TextureMap, slot: MapSlot) -> bool {
        match &map.gltf {
            Some(gltf) => gltf.slot == self.slot_pointer(slot),
            None => !map.keyword.is_empty() && map.keyword.eq_ignore_ascii_case(slot.facts().keyword),
        }
    }

    pub(super) fn slot_pointer(&self, slot: MapSlot) -> &'static str {
        match slot {
            MapSlot::Color if self.is_specular_glossiness() => DIFFUSE,
            MapSlot::Roughness | MapSlot::SpecularColor if self.is_specular_glossiness() => {
                SPECULAR_GLOSSINESS_MAP
            }
            _ => slot.facts().pointer,
        }
    }

    /// The map that says where the surface is.
    pub fn coverage_channel(&self) -> Option<MapChannel<'_>> {
        if self.alpha_mode == AlphaMode::Opaque {
            return None;
        }
        let found = |map, channel| Some(MapChannel { map, channel, is_inverted: false });
        if let Some(map) = &self.opacity_map
            && let Some(image) = map.summary()
        {
            // Exporters name the colour image here for its alpha, even if that is solid throughout.
            let color_image = self.color_map.as_ref().and_then(TextureMap::summary);
            let is_color_image = color_image.is_some_and(|color| std::ptr::eq(color, image));
            if image.has_alpha() {
                return found(map, 3);
            } else if !is_color_image {
                return found(map, 0);
            }
        }
        let map = self.color_map.as_ref()?;
        let image = map.summary()?;
        // A glTF file means its alpha, even if that is zero throughout.
        found(map, 3).filter(|_| image.has_alpha() || (self.gltf.is_some() && !image.is_opaque()))
    }
}
