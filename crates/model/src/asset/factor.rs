//! The numbers and colours of a material, each by a name of its own.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Color, MapSlot, Material, Workflow};

/// A number that describes a surface. A map multiplies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    /// The thickness of the body behind the surface, in the mesh's units; 0 for a thin wall.
    Thickness,
    /// In the body, white light takes on the attenuation colour after this far; 0 for never.
    AttenuationDistance,
    /// The strength of a clear layer on top.
    Clearcoat,
    /// The roughness of the clear layer on top.
    ClearcoatRoughness,
    /// How widely the fibres of a cloth scatter.
    SheenRoughness,
    /// The strength of a thin film's colours.
    Iridescence,
    /// The film's index of refraction.
    IridescenceIor,
    /// The film's thickness in nanometres where its map is black.
    IridescenceThinnest,
    /// The film's thickness in nanometres where its map is white, or if it has none.
    IridescenceThickest,
}

struct FactorFacts {
    name: &'static str,
    usual: f32,
    max: f32,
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

    /// What a material has that says nothing of it.
    pub fn usual_value(self) -> f32 {
        self.facts().usual
    }

    /// The slot whose map holds it, as its strength.
    fn map_slot(self) -> Option<MapSlot> {
        match self {
            Self::NormalStrength => Some(MapSlot::Normal),
            Self::OcclusionStrength => Some(MapSlot::Occlusion),
            _ => None,
        }
    }

    fn facts(self) -> FactorFacts {
        const LARGE: f32 = 1e9;
        let facts = |name, usual, max| FactorFacts { name, usual, max };
        match self {
            Self::Metallic => facts("metallic", 0.0, 1.0),
            Self::Roughness => facts("roughness", 1.0, 1.0),
            Self::NormalStrength => facts("normal-strength", 1.0, 100.0),
            Self::OcclusionStrength => facts("occlusion-strength", 1.0, 1.0),
            Self::EmissionStrength => facts("emission-strength", 1.0, LARGE),
            Self::Specular => facts("specular", 1.0, 1.0),
            Self::Ior => facts("ior", 1.5, 10.0),
            Self::Transmission => facts("transmission", 0.0, 1.0),
            Self::Thickness => facts("thickness", 0.0, LARGE),
            Self::AttenuationDistance => facts("attenuation-distance", 0.0, LARGE),
            Self::Clearcoat => facts("clearcoat", 0.0, 1.0),
            Self::ClearcoatRoughness => facts("clearcoat-roughness", 0.0, 1.0),
            Self::SheenRoughness => facts("sheen-roughness", 0.0, 1.0),
            Self::Iridescence => facts("iridescence", 0.0, 1.0),
            Self::IridescenceIor => facts("iridescence-ior", 1.3, 10.0),
            Self::IridescenceThinnest => facts("iridescence-thinnest", 100.0, 1e4),
            Self::IridescenceThickest => facts("iridescence-thickest", 400.0, 1e4),
        }
    }
}

/// A value for each [`Factor`], but for the strengths that maps hold. Only unusual ones are saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Factor, f32>", into = "BTreeMap<Factor, f32>")]
pub struct Factors([f32; Factor::ALL.len()]);

impl Default for Factors {
    fn default() -> Self {
        Self(std::array::from_fn(|index| Factor::ALL[index].usual_value()))
    }
}

impl Index<Factor> for Factors {
    type Output = f32;

    fn index(&self, factor: Factor) -> &f32 {
        &self.0[factor as usize]
    }
}

impl IndexMut<Factor> for Factors {
    fn index_mut(&mut self, factor: Factor) -> &mut f32 {
        &mut self.0[factor as usize]
    }
}

impl From<BTreeMap<Factor, f32>> for Factors {
    fn from(stated: BTreeMap<Factor, f32>) -> Self {
        let mut factors = Self::default();
        stated.into_iter().for_each(|(factor, value)| factors[factor] = value);
        factors
    }
}

impl From<Factors> for BTreeMap<Factor, f32> {
    fn from(factors: Factors) -> Self {
        let all = Factor::ALL.iter().map(|&factor| (factor, factors[factor]));
        all.filter(|&(factor, value)| value != factor.usual_value()).collect()
    }
}

/// One of a material's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorFactor {
    Base,
    Emission,
    Specular,
    Sheen,
    Attenuation,
}

impl ColorFactor {
    pub const ALL: [Self; 5] = [Self::Base, Self::Emission, Self::Specular, Self::Sheen, Self::Attenuation];
}

impl Material {
    pub fn factor(&self, factor: Factor) -> f32 {
        match factor.map_slot() {
            Some(slot) => self.own_map(slot).map_or(1.0, |map| map.strength),
            None => self.factors[factor].clamp(0.0, factor.facts().max),
        }
    }

    /// Whether a change of the factor would be kept.
    pub fn has_factor(&self, factor: Factor) -> bool {
        match factor {
            Factor::Metallic | Factor::Ior | Factor::Specular => {
                self.workflow != Workflow::SpecularGlossiness
            }
            _ => factor.map_slot().is_none_or(|slot| self.own_map(slot).is_some()),
        }
    }

    /// Brings the value into the factor's [range](Factor::range).
    pub fn set_factor(&mut self, factor: Factor, value: f32) {
        if value.is_nan() || !self.has_factor(factor) {
            return;
        }
        let value = value.clamp(*factor.range().start(), *factor.range().end());
        match factor.map_slot().and_then(|slot| self.own_map_mut(slot)) {
            Some(map) => map.strength = value,
            None => self.factors[factor] = value,
        }
    }

    pub fn color_of(&self, which: ColorFactor) -> Color {
        match which {
            ColorFactor::Base => self.color,
            ColorFactor::Emission => self.emission,
            ColorFactor::Specular => self.specular_color,
            ColorFactor::Sheen => self.sheen_color,
            ColorFactor::Attenuation => self.attenuation_color,
        }
    }

    pub fn color_mut(&mut self, which: ColorFactor) -> &mut Color {
        match which {
            ColorFactor::Base => &mut self.color,
            ColorFactor::Emission => &mut self.emission,
            ColorFactor::Specular => &mut self.specular_color,
            ColorFactor::Sheen => &mut self.sheen_color,
            ColorFactor::Attenuation => &mut self.attenuation_color,
        }
    }
}
