//! The numbers and colours of glTF's material model, for a material from any format.

use super::color::linear_from_srgb;
use super::{MapSlot, Material, srgb_from_linear};
use crate::json;

pub(super) const GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor";

/// A number that describes a surface. A map multiplies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    /// From 0 for paint or wood to 1 for bare metal.
    Metallic,
    /// From 0 for a mirror to 1 for chalk.
    Roughness,
    /// How far the normal map tilts the surface.
    NormalStrength,
    /// How far the occlusion map darkens it.
    OcclusionStrength,
    /// Multiplies the light that it gives off.
    EmissionStrength,
    /// How strongly a non-metal reflects.
    Specular,
    /// The index of refraction. At 0 all light is reflected.
    Ior,
    /// The share of the light that passes through.
    Transmission,
    /// Of the body behind the surface, in the mesh's units; 0 for a thin wall.
    Thickness,
    /// In the body, white light takes on the attenuation colour after this far; 0 for never.
    AttenuationDistance,
    /// The strength of a clear layer on top.
    Clearcoat,
    /// That layer's roughness.
    ClearcoatRoughness,
    /// How widely the fibres of a cloth scatter.
    SheenRoughness,
    /// The strength of a thin film's colours.
    Iridescence,
    /// The film's index of refraction.
    IridescenceIor,
    /// The film's thickness in nanometres where its map is black.
    IridescenceThinnest,
    /// The same where its map is white, or if it has none.
    IridescenceThickest,
}

pub(super) struct FactorFacts {
    name: &'static str,
    /// Where glTF has it. Empty for one that belongs to a map.
    pub pointer: &'static str,
    pub default: f32,
    max: f32,
    /// Its MTL statement, or empty.
    pub keyword: &'static str,
}

impl Factor {
    /// Every factor.
    pub const ALL: &[Self] = &[
        Self::Metallic,
        Self::Roughness,
        Self::NormalStrength,
        Self::OcclusionStrength,
        Self::EmissionStrength,
        Self::Specular,
        Self::Ior,
        Self::Transmission,
        Self::Thickness,
        Self::AttenuationDistance,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::SheenRoughness,
        Self::Iridescence,
        Self::IridescenceIor,
        Self::IridescenceThinnest,
        Self::IridescenceThickest,
    ];

    /// In lower case, with hyphens.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The values that an edit may give it.
    pub fn range(self) -> std::ops::RangeInclusive<f32> {
        f32::from(matches!(self, Self::Ior | Self::IridescenceIor))..=self.facts().max
    }

    /// The map that takes its place in an MTL file.
    pub(super) fn replaced_by(self) -> Option<MapSlot> {
        match self {
            Self::Metallic => Some(MapSlot::Metallic),
            Self::Roughness => Some(MapSlot::Roughness),
            _ => None,
        }
    }

    #[rustfmt::skip]
    pub(super) fn facts(self) -> FactorFacts {
        const LARGE: f32 = 1e9;
        let facts = |name, pointer, default, max, keyword| FactorFacts { name, pointer, default, max, keyword };
        match self {
            Self::Metallic => facts("metallic", "/pbrMetallicRoughness/metallicFactor", 1.0, 1.0, "Pm"),
            Self::Roughness => facts("roughness", "/pbrMetallicRoughness/roughnessFactor", 1.0, 1.0, "Pr"),
            Self::NormalStrength => facts("normal-strength", "", 1.0, 100.0, ""),
            Self::OcclusionStrength => facts("occlusion-strength", "", 1.0, 1.0, ""),
            Self::EmissionStrength => facts("emission-strength", "/extensions/KHR_materials_emissive_strength/emissiveStrength", 1.0, LARGE, ""),
            Self::Specular => facts("specular", "/extensions/KHR_materials_specular/specularFactor", 1.0, 1.0, ""),
            // MTL's `Ni` is left out, since exporters fill it with 0 or 1 and mean nothing by that.
            Self::Ior => facts("ior", "/extensions/KHR_materials_ior/ior", 1.5, 10.0, ""),
            Self::Transmission => facts("transmission", "/extensions/KHR_materials_transmission/transmissionFactor", 0.0, 1.0, ""),
            Self::Thickness => facts("thickness", "/extensions/KHR_materials_volume/thicknessFactor", 0.0, LARGE, ""),
            Self::AttenuationDistance => facts("attenuation-distance", "/extensions/KHR_materials_volume/attenuationDistance", 0.0, LARGE, ""),
            Self::Clearcoat => facts("clearcoat", "/extensions/KHR_materials_clearcoat/clearcoatFactor", 0.0, 1.0, "Pc"),
            Self::ClearcoatRoughness => facts("clearcoat-roughness", "/extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", 0.0, 1.0, "Pcr"),
            Self::SheenRoughness => facts("sheen-roughness", "/extensions/KHR_materials_sheen/sheenRoughnessFactor", 0.0, 1.0, ""),
            Self::Iridescence => facts("iridescence", "/extensions/KHR_materials_iridescence/iridescenceFactor", 0.0, 1.0, ""),
            Self::IridescenceIor => facts("iridescence-ior", "/extensions/KHR_materials_iridescence/iridescenceIor", 1.3, 10.0, ""),
            Self::IridescenceThinnest => facts("iridescence-thinnest", "/extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", 100.0, 1e4, ""),
            Self::IridescenceThickest => facts("iridescence-thickest", "/extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", 400.0, 1e4, ""),
        }
    }
}

/// A colour that describes a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorFactor {
    /// [`Material::color`].
    Base,
    /// [`Material::emission`].
    Emission,
    /// Tints what a non-metal reflects.
    Specular,
    /// Of the fibres of a cloth; black for none.
    Sheen,
    /// See [`Factor::AttenuationDistance`].
    Attenuation,
}

impl Material {
    /// The value to draw with.
    pub fn factor(&self, factor: Factor) -> f32 {
        let facts = factor.facts();
        let value = match factor {
            Factor::NormalStrength => return self.normal_map.as_ref().map_or(1.0, |map| map.strength),
            Factor::OcclusionStrength => {
                let stated = self.own_map(MapSlot::Occlusion).and_then(|map| map.gltf.as_ref());
                stated.and_then(|stated| json::number(stated.reference.get("strength")?))
            }
            Factor::Metallic | Factor::Ior if self.is_specular_glossiness() => Some(0.0),
            Factor::Roughness if self.is_specular_glossiness() => {
                Some(1.0 - json::number(self.stated(GLOSSINESS)).unwrap_or(1.0))
            }
            _ if self.is_from_gltf() => json::number(self.stated(facts.pointer)),
            _ => json::number(self.described(facts.pointer)).or_else(|| self.factor_in_mtl(factor)),
        };
        value.unwrap_or(facts.default).clamp(0.0, facts.max)
    }

    /// Whether a change of the factor would be kept.
    pub fn has_factor(&self, factor: Factor) -> bool {
        match factor {
            Factor::NormalStrength => self.normal_map.is_some(),
            Factor::OcclusionStrength => {
                self.own_map(MapSlot::Occlusion).is_some_and(|map| map.gltf.is_some())
            }
            Factor::Metallic | Factor::Ior | Factor::Specular => !self.is_specular_glossiness(),
            _ => true,
        }
    }

    /// The colour to draw with, in linear light.
    pub fn linear_color(&self, color: ColorFactor) -> [f32; 3] {
        let described = || json::numbers(self.described(self.color_pointer(color)));
        let value = match color {
            ColorFactor::Base => self.linear_tint(),
            ColorFactor::Emission if self.glow() == self.emission => self.linear_colors().emission,
            ColorFactor::Emission => self.glow().map(linear_from_srgb),
            ColorFactor::Sheen => described()
                .unwrap_or_else(|| self.statement("Ps").map_or([0.0; 3], |sheen| [sheen[0].min(1.0); 3])),
            ColorFactor::Specular | ColorFactor::Attenuation => described().unwrap_or([1.0; 3]),
        };
        value.map(|part| if part.is_finite() { part.max(0.0) } else { 0.0 })
    }

    /// The colour to show in an editor, in sRGB.
    pub fn srgb_color(&self, color: ColorFactor) -> [f32; 3] {
        match color {
            ColorFactor::Base => self.color,
            _ => self.linear_color(color).map(srgb_from_linear),
        }
    }

    /// For the colours that have no field.
    pub(super) fn color_pointer(&self, color: ColorFactor) -> &'static str {
        match color {
            ColorFactor::Specular if self.is_specular_glossiness() => {
                "/extensions/KHR_materials_pbrSpecularGlossiness/specularFactor"
            }
            ColorFactor::Specular => "/extensions/KHR_materials_specular/specularColorFactor",
            ColorFactor::Sheen => "/extensions/KHR_materials_sheen/sheenColorFactor",
            ColorFactor::Attenuation => "/extensions/KHR_materials_volume/attenuationColor",
            ColorFactor::Base | ColorFactor::Emission => "",
        }
    }

    /// The JSON of all that a material from another format has beyond colour, metal and roughness.
    pub fn extensions_as_gltf(&self) -> serde_json::Value {
        let mut json = serde_json::json!({});
        if let Some(added) = self.added.get("extensions").filter(|added| added.is_object()) {
            json["extensions"] = added.clone();
        }
        let sheen = self.linear_color(ColorFactor::Sheen);
        if sheen != [0.0; 3] {
            *json::member_mut(&mut json, self.color_pointer(ColorFactor::Sheen)) = sheen.as_slice().into();
        }
        let has_coat = self.factor(Factor::Clearcoat) > 0.0;
        let from_statements = [
            (Factor::Clearcoat, has_coat),
            (Factor::ClearcoatRoughness, has_coat),
            (Factor::SheenRoughness, sheen != [0.0; 3]),
        ];
        for (factor, _) in from_statements.into_iter().filter(|&(_, is_used)| is_used) {
            *json::member_mut(&mut json, factor.facts().pointer) = self.factor(factor).into();
        }
        json["extensions"].take()
    }

    fn factor_in_mtl(&self, factor: Factor) -> Option<f32> {
        if factor.replaced_by().is_some_and(|slot| self.map(slot).is_some()) {
            return Some(1.0);
        }
        let keyword = factor.facts().keyword;
        let stated = (!keyword.is_empty()).then(|| self.statement(keyword)).flatten();
        stated.map(|numbers| numbers[0]).or_else(|| match factor {
            Factor::Metallic => Some(0.0),
            Factor::Roughness => Some(self.roughness_of_highlights()),
            Factor::SheenRoughness => Some(0.5),
            _ => None,
        })
    }

    fn roughness_of_highlights(&self) -> f32 {
        let shininess = self.shininess.max(0.0);
        match self.linear {
            _ if self.specular == [0.0; 3] => 1.0,
            // The reverse of what Blender does when it writes an MTL file.
            Some(_) => 1.0 - (shininess / 1000.0).min(1.0).sqrt(),
            // The microfacet width that gives a Phong lobe's size, and glTF's roughness is its root.
            None => (2.0 / (shininess + 2.0)).powf(0.25),
        }
    }

    /// Makes the highlights, which older readers of MTL go by, suit the roughness.
    pub fn match_highlights_to_roughness(&mut self) {
        let roughness = self.factor(Factor::Roughness);
        self.specular = [0.5 * (1.0 - roughness); 3];
        // The Phong exponent whose lobe is as wide as that of the microfacets.
        self.shininess = (2.0 / roughness.powi(4) - 2.0).min(1000.0);
    }
}
