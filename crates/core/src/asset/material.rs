use std::sync::{Arc, LazyLock};

use glam::Vec2;

use super::{Image, Pixels};

/// How a surface looks. Colours are sRGB, from 0 to 1, as MTL files state them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// Maps that are kept for export and not drawn.
    pub other_maps: Vec<TextureMap>,
    /// Whole MTL lines that are kept for export and not drawn, such as `illum 2`.
    pub other_statements: Vec<String>,
}

/// What alpha does to a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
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
    pub(crate) fn with_finite_numbers(&self) -> Self {
        let (mut copy, usual) = (self.clone(), Self::named(""));
        let finite = |number: f32, usual: f32| if number.is_finite() { number } else { usual };
        copy.color = self.color.map(|part| finite(part, usual.color[0]));
        copy.specular = self.specular.map(|part| finite(part, 0.0));
        copy.emission = self.emission.map(|part| finite(part, 0.0));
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

    /// Whether it is mixed with what lies behind it.
    pub fn blends(&self) -> bool {
        self.opacity < 1.0
            || match self.alpha_mode {
                AlphaMode::Automatic => {
                    self.coverage_map().is_some_and(|(_, pixels, channel)| pixels.is_translucent(channel))
                }
                mode => mode == AlphaMode::Blend,
            }
    }

    /// The [coverage](Self::coverage) below which nothing is drawn or picked; `None` if it has no holes.
    pub fn cutoff(&self) -> Option<f32> {
        self.coverage_map()?;
        Some(match self.alpha_mode {
            AlphaMode::Cutout(cutoff) => cutoff,
            _ if self.blends() => 0.04,
            _ => 0.5,
        })
    }

    /// The map that says where the surface is, with the channel that says it.
    pub fn coverage_map(&self) -> Option<(&TextureMap, &Pixels, usize)> {
        let opacity = self.opacity_map.as_ref().and_then(|map| {
            let pixels = map.pixels()?;
            // Exporters name the colour image here for its alpha, even if that is solid throughout.
            let is_color = self
                .color_map
                .as_ref()
                .and_then(TextureMap::pixels)
                .is_some_and(|color| std::ptr::eq(color, pixels));
            if pixels.has_alpha() { Some((map, pixels, 3)) } else { (!is_color).then_some((map, pixels, 0)) }
        });
        let color = self.color_map.as_ref();
        let color = color.and_then(|map| Some((map, map.pixels().filter(|pixels| pixels.has_alpha())?, 3)));
        opacity.or(color).filter(|_| self.alpha_mode != AlphaMode::Opaque)
    }

    /// How much surface there is at `uv`, from the full-size image with bilinear filtering.
    pub fn coverage(&self, uv: Vec2) -> f32 {
        self.coverage_map().map_or(1.0, |(map, pixels, channel)| {
            pixels.sample(uv * map.scale + map.offset, map.clamp, channel)
        })
    }
}

/// An image and how it is laid on a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureMap {
    /// The MTL statement that names it, such as `map_Kd` or `bump`.
    pub keyword: String,
    /// The file name as the material states it.
    pub path: String,
    /// `None` if the file was not found.
    pub image: Option<Arc<Image>>,
    /// Multiplies texture coordinates.
    pub scale: Vec2,
    /// Is added after `scale`.
    pub offset: Vec2,
    /// Whether the edge texels stretch outwards, instead of the image repeating.
    pub clamp: bool,
    /// The strength of a normal or height map.
    pub strength: f32,
    /// MTL options that are kept for export and not drawn, such as `-mm 0 1`.
    pub other_options: String,
}

impl TextureMap {
    /// A map with the default options.
    pub fn new(keyword: impl Into<String>, path: impl Into<String>, image: Option<Arc<Image>>) -> Self {
        Self {
            keyword: keyword.into(),
            path: path.into(),
            image,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            clamp: false,
            strength: 1.0,
            other_options: String::new(),
        }
    }

    /// The decoded image, if it was found and is sound.
    pub fn pixels(&self) -> Option<&Pixels> {
        self.image.as_ref()?.pixels().ok()
    }
}
