//! Materials.
//!
//! Each value has one typed field, so a reader's guesses are made once and never touch an edit. The
//! remainder, which only its own format's writer reads, lets what is not edited be exported as it was stated.

use std::sync::{Arc, LazyLock};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Channel, Color, ColorFactor, Factor, Factors, Layout, MapSlot, Remainder, TextureMap, Variant};
use crate::json::is_default;

/// How a surface looks, by glTF's model of metal and roughness, whichever format it came from.
///
/// Each value means what it says: a reader has applied its format's conventions already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Material {
    /// Empty for geometry that names no material.
    pub name: String,
    pub color: Color,
    /// From 0 (clear) to 1 (solid).
    pub opacity: f32,
    pub alpha_mode: AlphaMode,
    /// Multiplies the coverage before a cutout is decided.
    pub cutout_alpha: f32,
    /// The light that it gives off, before [`Factor::EmissionStrength`].
    pub emission: Color,
    /// Tints what a non-metal reflects.
    pub specular_color: Color,
    /// The colour of the fibres of a cloth; black for none.
    pub sheen_color: Color,
    /// See [`Factor::AttenuationDistance`].
    pub attenuation_color: Color,
    #[serde(skip_serializing_if = "is_default")]
    pub factors: Factors,
    /// Whether faces show from behind too.
    pub is_double_sided: bool,
    /// Whether its colour is shown as it is, whatever the light.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unlit: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub workflow: Workflow,
    /// At most one for each slot, and those that are only kept for export.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Vec<TextureMap>,
    /// Keyframes of its values.
    #[serde(skip_serializing_if = "is_default")]
    pub channels: Vec<Channel>,
    /// What its faces use in its place. Being here, they follow the faces through every edit.
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Vec<Variant>,
    #[serde(skip_serializing_if = "is_default")]
    pub remainder: Remainder,
}

/// What alpha does to a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AlphaMode {
    /// Decided from the opacity and the images, since most formats have no way to say.
    #[default]
    Automatic,
    /// The alpha of the maps is ignored.
    Opaque,
    /// There is no surface where the maps' alpha is below this value.
    Cutout(f32),
    /// Alpha mixes the surface with what is behind it.
    Blend,
}

/// Which of a material's maps share an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Workflow {
    #[default]
    SeparateMaps,
    /// Roughness is the green of an image, and metal its blue.
    MetalRoughness,
    /// There is no metal, and the alpha of the specular colour's image is the glossiness.
    SpecularGlossiness,
}

/// A solid, matte grey without a name.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Color::Srgb([0.8; 3]),
            opacity: 1.0,
            alpha_mode: AlphaMode::Automatic,
            cutout_alpha: 1.0,
            emission: Color::BLACK,
            specular_color: Color::WHITE,
            sheen_color: Color::BLACK,
            attenuation_color: Color::WHITE,
            factors: Factors::default(),
            is_double_sided: true,
            is_unlit: false,
            workflow: Workflow::SeparateMaps,
            maps: Vec::new(),
            channels: Vec::new(),
            variants: Vec::new(),
            remainder: Remainder::None,
        }
    }
}

impl Material {
    /// A solid grey material without maps.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The one material of all geometry that names none.
    pub fn plain() -> Arc<Self> {
        static PLAIN: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        PLAIN.clone()
    }

    /// A copy in which infinities and NaNs, which JSON can't hold, have their default values.
    pub fn with_finite_numbers(&self) -> Self {
        fn repair<'a>(numbers: impl IntoIterator<Item = &'a mut f32>, usual: f32) {
            numbers.into_iter().filter(|number| !number.is_finite()).for_each(|number| *number = usual);
        }
        let mut copy = self.clone();
        for which in ColorFactor::ALL {
            let (Color::Srgb(parts) | Color::Linear(parts)) = copy.color_mut(which);
            repair(parts, Self::plain().color_of(which).srgb()[0]);
        }
        for &factor in Factor::ALL {
            repair([&mut copy.factors[factor]], factor.usual_value());
        }
        repair([&mut copy.opacity, &mut copy.cutout_alpha], 1.0);
        if let AlphaMode::Cutout(cutoff) = &mut copy.alpha_mode {
            repair([cutoff], 0.5);
        }
        if let Remainder::Phong(phong) = &mut copy.remainder {
            repair(phong.color.iter_mut().chain(&mut phong.emission).chain(&mut phong.specular), 0.0);
            repair([&mut phong.shininess], 0.0);
        }
        for TextureMap { layout: Layout { scale, rotation, offset, .. }, strength, .. } in &mut copy.maps {
            repair([&mut scale.x, &mut scale.y, strength], 1.0);
            repair([&mut offset.x, &mut offset.y, rotation], 0.0);
        }
        copy
    }

    /// The light that it gives off. Without the image of its emission map the whole surface would
    /// glow, so then none does.
    pub fn glow(&self) -> [f32; 3] {
        if self.own_map(MapSlot::Emission).is_some_and(|map| map.image.is_none()) {
            return [0.0; 3];
        }
        self.emission.linear().map(|part| part * self.factor(Factor::EmissionStrength))
    }

    /// Whether the alpha of vertex colours multiplies the coverage. Scanners put anything there, so
    /// it does only where a material asks for it.
    pub fn uses_vertex_alpha(&self) -> bool {
        matches!(self.alpha_mode, AlphaMode::Cutout(_) | AlphaMode::Blend)
    }

    /// Whether it is mixed with what lies behind it.
    pub fn blends(&self) -> bool {
        self.opacity < 1.0
            || match self.alpha_mode {
                AlphaMode::Automatic => self.coverage_channel().is_some_and(|found| {
                    found.map.summary().is_some_and(|image| image.is_translucent(found.channel))
                }),
                mode => mode == AlphaMode::Blend,
            }
    }

    /// The [coverage](Self::coverage) below which nothing is drawn or picked; `None` if it has no holes.
    pub fn cutoff(&self) -> Option<f32> {
        self.cutoff_with(false)
    }

    /// The cutoff on a mesh that may have [vertex alpha](super::Mesh::has_vertex_alpha).
    pub fn cutoff_with(&self, has_vertex_alpha: bool) -> Option<f32> {
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque => return None,
            AlphaMode::Cutout(cutoff) => (cutoff / self.cutout_alpha.max(1e-6)).min(2.0),
            _ if self.blends() => 0.04,
            _ => 0.5,
        };
        let varies = self.coverage_channel().is_some() || (has_vertex_alpha && self.uses_vertex_alpha());
        (varies || cutoff > 1.0).then_some(cutoff)
    }

    /// How much surface there is at `uv`, from the full-size image.
    pub fn coverage(&self, uv: Vec2) -> f32 {
        self.coverage_channel().map_or(1.0, |found| found.map.sample(uv, found.channel))
    }
}
