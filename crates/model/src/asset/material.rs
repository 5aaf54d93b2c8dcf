use std::sync::{Arc, LazyLock};

use glam::Vec2;
use serde_json::Value;

use super::color::linear_as_stated;
use super::{Channel, LinearColors, Pixels, TextureMap};
use crate::json;

/// The JSON pointer to the older workflow's colours, which take the place of the base colour.
pub const SPECULAR_GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";

pub(super) const UNLIT: &str = "/extensions/KHR_materials_unlit";

/// How a surface looks. Colours are sRGB, from 0 to 1, as MTL files state them.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Empty for geometry that names no material.
    pub name: String,
    /// The diffuse colour. It tints `color_map`.
    pub color: [f32; 3],
    /// From 0 (clear) to 1 (solid).
    pub opacity: f32,
    /// The colour of highlights.
    pub specular: [f32; 3],
    /// The Phong exponent of highlights.
    pub shininess: f32,
    /// Light that it gives off.
    pub emission: [f32; 3],
    /// What the alpha of the maps means.
    pub alpha_mode: AlphaMode,
    /// The diffuse texture.
    pub color_map: Option<TextureMap>,
    /// Its alpha if it has any, else its red channel, says where the surface is.
    pub opacity_map: Option<TextureMap>,
    /// A tangent-space normal map or, if the image [is grey](Pixels::is_grey), a height map.
    pub normal_map: Option<TextureMap>,
    /// All further maps. [`Self::map`] finds those that are drawn.
    pub other_maps: Vec<TextureMap>,
    /// All further MTL lines, such as `illum 2`. [`Self::factor`] reads those that are drawn.
    pub other_statements: Vec<String>,
    pub linear: Option<LinearColors>,
    pub gltf: Option<Box<GltfMaterial>>,
    /// What a material that is not from glTF has been given and MTL has no words for, as glTF's JSON.
    pub added: Value,
}

/// All that a glTF file said of a material. Where a field of [`Material`] has been changed since,
/// the field counts.
#[derive(Clone, Debug, PartialEq)]
pub struct GltfMaterial {
    /// Without its name, and without its textures, which are the material's maps. Null for a
    /// primitive that has variants but names no material of its own.
    pub json: Value,
    /// Keyframes of its factors.
    pub channels: Vec<Channel>,
    /// What its faces use in its place. Being here, they follow the faces through every edit.
    pub variants: Vec<Variant>,
}

/// A choice of `KHR_materials_variants`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub material: Arc<Material>,
}

/// What alpha does to a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Decided from the opacity and the images, since OBJ has no way to say.
    #[default]
    Automatic,
    /// The alpha of the maps is ignored.
    Opaque,
    /// There is no surface where the maps' alpha is below this value.
    Cutout(f32),
    /// Alpha mixes the surface with what is behind it.
    Blend,
}

impl Material {
    /// A solid grey material without maps.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: [0.8; 3],
            opacity: 1.0,
            specular: [0.0; 3],
            shininess: 0.0,
            emission: [0.0; 3],
            alpha_mode: AlphaMode::Automatic,
            color_map: None,
            opacity_map: None,
            normal_map: None,
            other_maps: Vec::new(),
            other_statements: Vec::new(),
            linear: None,
            gltf: None,
            added: Value::Null,
        }
    }

    /// The one material of all geometry that names none.
    pub fn plain() -> Arc<Self> {
        static PLAIN: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new(Material::named("")));
        PLAIN.clone()
    }

    /// Every map, drawn or not.
    pub fn maps(&self) -> impl Iterator<Item = &TextureMap> {
        [&self.color_map, &self.opacity_map, &self.normal_map].into_iter().flatten().chain(&self.other_maps)
    }

    /// Every map, drawn or not.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut TextureMap> {
        [&mut self.color_map, &mut self.opacity_map, &mut self.normal_map]
            .into_iter()
            .flatten()
            .chain(&mut self.other_maps)
    }

    /// A copy in which infinities and NaNs, which JSON can't hold, have their default values.
    pub fn with_finite_numbers(&self) -> Self {
        let (mut copy, usual) = (self.clone(), Self::named(""));
        let finite = |number: f32, usual: f32| if number.is_finite() { number } else { usual };
        copy.color = self.color.map(|part| finite(part, usual.color[0]));
        copy.specular = self.specular.map(|part| finite(part, 0.0));
        copy.emission = self.emission.map(|part| finite(part, 0.0));
        copy.linear = self
            .linear
            .filter(|linear| linear.color.iter().chain(&linear.emission).all(|part| part.is_finite()));
        copy.opacity = finite(self.opacity, usual.opacity);
        copy.shininess = finite(self.shininess, usual.shininess);
        if let AlphaMode::Cutout(cutoff) = &mut copy.alpha_mode {
            *cutoff = finite(*cutoff, 0.5);
        }
        for map in copy.maps_mut() {
            map.scale = map.scale.map(|part| finite(part, 1.0));
            map.offset = map.offset.map(|part| finite(part, 0.0));
            map.strength = finite(map.strength, 1.0);
        }
        copy
    }

    /// The colour to draw with. Beside a texture, OBJ exporters write black or their default grey
    /// and mean "the texture alone", so there a grey darkens only a little, and black not at all.
    pub fn tint(&self) -> [f32; 3] {
        let textured = self.color_map.as_ref().is_some_and(|map| map.image.is_some());
        let [red, green, blue] = self.color;
        if !textured || self.alpha_mode != AlphaMode::Automatic || red != green || green != blue {
            return self.color;
        }
        [if red > 0.0 { red.powf(0.25) } else { 1.0 }; 3]
    }

    /// [`Self::tint`] in linear light.
    pub fn linear_tint(&self) -> [f32; 3] {
        linear_as_stated(self.tint(), self.linear.map(|linear| linear.color))
    }

    /// [`Self::color`] and [`Self::emission`] in linear light.
    pub fn linear_colors(&self) -> LinearColors {
        LinearColors {
            color: linear_as_stated(self.color, self.linear.map(|linear| linear.color)),
            emission: linear_as_stated(self.emission, self.linear.map(|linear| linear.emission)),
        }
    }

    /// The map that multiplies [`Self::glow`]. In an MTL file without one, the colour map glows.
    pub fn emission_map(&self) -> Option<&TextureMap> {
        let glows_by_color = self.gltf.is_none() && self.emission != [0.0; 3];
        self.other_map("map_Ke")
            .or(self.color_map.as_ref().filter(|map| glows_by_color && map.image.is_some()))
    }

    /// The light to draw with. Beside an emission map, OBJ exporters write black and mean "the map
    /// alone". Without its image the whole surface would glow, so then none does.
    pub fn glow(&self) -> [f32; 3] {
        match self.other_map("map_Ke") {
            Some(map) if map.image.is_none() => [0.0; 3],
            Some(_) if self.gltf.is_none() && self.emission == [0.0; 3] => [1.0; 3],
            _ => self.emission,
        }
    }

    /// The last of the other maps with this MTL keyword.
    pub fn other_map(&self, keyword: &str) -> Option<&TextureMap> {
        self.other_maps.iter().rfind(|map| map.keyword.eq_ignore_ascii_case(keyword))
    }

    /// The numbers of the last MTL statement with this keyword.
    pub fn statement(&self, keyword: &str) -> Option<Vec<f32>> {
        let mut lines = self.other_statements.iter().rev().filter_map(|line| line.split_once(' '));
        let (_, values) = lines.find(|(stated, _)| stated.eq_ignore_ascii_case(keyword))?;
        let numbers = values
            .split_whitespace()
            .map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
        Some(numbers.collect()).filter(|numbers: &Vec<f32>| !numbers.is_empty())
    }

    /// What a glTF file stated at a JSON pointer; null if nothing.
    pub fn stated(&self, pointer: &str) -> &Value {
        self.gltf.as_ref().and_then(|gltf| gltf.json.pointer(pointer)).unwrap_or(&Value::Null)
    }

    pub fn is_from_gltf(&self) -> bool {
        self.stated("").is_object()
    }

    /// What was stated at a JSON pointer or, if the material is not from glTF, added there.
    pub(super) fn described(&self, pointer: &str) -> &Value {
        if self.is_from_gltf() {
            self.stated(pointer)
        } else {
            self.added.pointer(pointer).unwrap_or(&Value::Null)
        }
    }

    pub fn variants(&self) -> &[Variant] {
        self.gltf.as_ref().map_or(&[], |gltf| &gltf.variants)
    }

    /// Whether it is a glTF material of the older workflow, which has no metal.
    pub fn is_specular_glossiness(&self) -> bool {
        self.stated(SPECULAR_GLOSSINESS).is_object()
    }

    /// Whether faces show from behind too. Only glTF can say that they don't.
    pub fn is_double_sided(&self) -> bool {
        self.described("/doubleSided").as_bool().unwrap_or(!self.is_from_gltf())
    }

    /// Whether its colour is shown as it is, whatever the light.
    pub fn is_unlit(&self) -> bool {
        self.described(UNLIT).is_object()
    }

    /// The JSON pointer to its colour and alpha.
    pub fn base_color_pointer(&self) -> String {
        if self.is_specular_glossiness() {
            return format!("{SPECULAR_GLOSSINESS}/diffuseFactor");
        }
        "/pbrMetallicRoughness/baseColorFactor".into()
    }

    /// The alpha of a glTF material's colour. Only in one that blends is it the opacity.
    pub fn stated_alpha(&self) -> f32 {
        let color =
            self.gltf.as_ref().and_then(|_| json::numbers::<4>(self.stated(&self.base_color_pointer())));
        color.map_or(1.0, |[.., alpha]| alpha.clamp(0.0, 1.0))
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

    /// The same on a mesh that may have [vertex alpha](super::Mesh::has_vertex_alpha).
    pub fn cutoff_with(&self, has_vertex_alpha: bool) -> Option<f32> {
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque => return None,
            AlphaMode::Cutout(cutoff) => (cutoff / self.stated_alpha().max(1e-6)).min(2.0),
            _ if self.blends() => 0.04,
            _ => 0.5,
        };
        let varies = self.coverage_channel().is_some() || (has_vertex_alpha && self.uses_vertex_alpha());
        (varies || cutoff > 1.0).then_some(cutoff)
    }

    /// The map that says where the surface is, with the channel that says it. Mind the cost of
    /// [`Image::pixels`](super::Image::pixels), which [`Self::map`] doesn't have.
    pub fn coverage_map(&self) -> Option<(&TextureMap, &Pixels, usize)> {
        let found = self.coverage_channel()?;
        Some((found.map, found.map.pixels()?, found.channel))
    }

    /// How much surface there is at `uv`, from the full-size image.
    pub fn coverage(&self, uv: Vec2) -> f32 {
        self.coverage_channel().map_or(1.0, |found| found.map.sample(uv, found.channel))
    }
}
