//! UsdPreviewSurface materials, and display colours.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use openusd::sdf::{Path, Value};
use pluck_model::asset::{
    AlphaMode, Factor, Layout, MapSlot, Material, Phong, TextureMap, Wrap, linear_from_srgb, srgb_from_linear,
};
use rustc_hash::FxHashMap;

use super::prim_at::PrimAt;
use super::values;
use crate::images;
use crate::material::phong;
use crate::read::builder::ModelBuilder;
use crate::read::number::{brightness, unit_interval};

/// Connections that are followed through node graphs before giving up.
const LONGEST_CHAIN: usize = 32;
/// Stands for the number of a tile in the name of a texture.
const UDIM: &str = "<UDIM>";

/// A material, and what it needs of a mesh.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: Arc<Material>,
    pub uv_name: Option<String>,
    /// The primvar that gives its colour, with its prefix.
    pub color_name: Option<String>,
    /// Whether it has textures in UDIM tiles, and so is read once for each tile.
    pub is_tiled: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    surfaces: FxHashMap<(Path, Option<u32>), Option<Surface>>,
    by_color: FxHashMap<[u32; 4], Arc<Material>>,
}

impl Materials {
    /// `None` if the material has no preview surface. Without a `tile`, it has none of its tiled textures.
    pub(super) fn get(
        &mut self,
        material: &PrimAt,
        tile: Option<u32>,
        node: usize,
        builder: &mut ModelBuilder,
    ) -> Option<Surface> {
        let read = || {
            let outputs = ["outputs:surface", "outputs:mtlx:surface"].into_iter();
            let mut shaders = outputs.filter_map(|output| follow(material, output).shader());
            let Some(shader) = shaders.find(|shader| shader_id(shader).contains("UsdPreviewSurface")) else {
                let lack =
                    if material.kind().is_empty() { "doesn't exist" } else { "has no preview surface" };
                let message = format!("material {:.200} {lack}, so it is left out", material.name());
                builder.unsupported(Some(node), message);
                return None;
            };
            let reader = SurfaceReader { shader, node, builder, tile, uv_name: None, is_tiled: false };
            Some(reader.read(material.name()))
        };
        self.surfaces.entry((material.path().clone(), tile)).or_insert_with(read).clone()
    }

    /// For geometry without a material, which may have a colour.
    pub(super) fn of_color(&mut self, color: Option<&DVec3>, prim: &PrimAt) -> Arc<Material> {
        let Some(color) = color.map(|color| color.as_vec3().to_array().map(unit_interval)) else {
            return Material::plain();
        };
        let opacity =
            prim.number("primvars:displayOpacity").map_or(1.0, |opacity| unit_interval(opacity as f32));
        let key = [color[0], color[1], color[2], opacity].map(f32::to_bits);
        let terms = Phong { color, is_linear: true, ..Phong::default() };
        let make = || Arc::new(Material { opacity, ..phong::read("Display colour", terms, Vec::new()) });
        self.by_color.entry(key).or_insert_with(make).clone()
    }
}

/// Where an input gets its value.
enum Input {
    Unstated,
    Value(Value),
    Shader { shader: PrimAt, output: String },
}

impl Input {
    fn shader(self) -> Option<PrimAt> {
        if let Self::Shader { shader, .. } = self { Some(shader) } else { None }
    }

    fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    fn numbers<const N: usize>(self) -> Option<[f32; N]> {
        let numbers = values::numbers(&self.value()?)?;
        let first = numbers.first_chunk::<N>()?.map(|number| number as f32);
        first.iter().all(|number| number.is_finite()).then_some(first)
    }

    fn text(self) -> Option<String> {
        values::text(&self.value()?)
    }
}

/// Follows connections through the inputs and outputs of materials and node graphs.
fn follow(prim: &PrimAt, property: &str) -> Input {
    let (mut prim, mut property, mut input) = (prim.clone(), property.to_owned(), Input::Unstated);
    for _ in 0..LONGEST_CHAIN {
        input = prim.value(&property).map_or(input, Input::Value);
        let connections = prim.prim.attribute(property.as_str()).connections().unwrap_or_default();
        let Some((owner, name)) = connections.first().and_then(Path::split_property) else { break };
        prim = prim.at(owner);
        property = name.to_owned();
        if let Some(output) = property.strip_prefix("outputs:").filter(|_| prim.kind() == "Shader") {
            return Input::Shader { shader: prim, output: output.into() };
        }
    }
    input
}

fn shader_id(shader: &PrimAt) -> String {
    shader.text("info:id").unwrap_or_default()
}

struct SurfaceReader<'a, 'b> {
    shader: PrimAt,
    node: usize,
    builder: &'a mut ModelBuilder<'b>,
    tile: Option<u32>,
    uv_name: Option<String>,
    is_tiled: bool,
}

impl SurfaceReader<'_, '_> {
    fn input(&self, name: &str) -> Input {
        follow(&self.shader, &format!("inputs:{name}"))
    }

    /// An input's own value, or the factor that multiplies its map.
    fn factor<const N: usize>(&self, name: &str) -> Option<[f32; N]> {
        let Input::Shader { shader, output } = self.input(name) else { return self.input(name).numbers() };
        let range = Range::of(&shader, &output);
        Some(std::array::from_fn(|part| if range.is_a_factor() { range.scale[part] } else { 1.0 }))
    }

    /// The defaults are the specification's.
    fn read(mut self, name: &str) -> Surface {
        let texture_of = |input| self.input(input).shader().map(|shader| shader.path().clone());
        let has_opacity_texture = texture_of("opacity").is_some();
        // The colour map's own alpha needs no map of its own.
        let is_alpha_of_color = match self.input("opacity") {
            Input::Shader { shader, output } if texture_of("opacity") == texture_of("diffuseColor") => {
                output == "a" && Range::of(&shader, "a").is_a_factor()
            }
            _ => false,
        };
        let inputs = [
            (MapSlot::Color, "diffuseColor"),
            (MapSlot::Opacity, "opacity"),
            (MapSlot::Normal, "normal"),
            (MapSlot::Emission, "emissiveColor"),
            (MapSlot::Metallic, "metallic"),
            (MapSlot::Roughness, "roughness"),
            (MapSlot::Occlusion, "occlusion"),
        ];
        let inputs = inputs.into_iter().filter(|&(slot, _)| slot != MapSlot::Opacity || !is_alpha_of_color);
        let maps = inputs.filter_map(|(slot, input)| self.map(slot, input)).collect();
        let terms = Phong {
            color: self.factor("diffuseColor").unwrap_or([0.18; 3]).map(unit_interval),
            emission: self.factor("emissiveColor").unwrap_or_default().map(brightness),
            is_linear: true,
            ..Phong::default()
        };
        let mut material = phong::read(name, terms, maps);

        let number = |name| self.input(name).numbers().map(|[number]| number);
        let of_map = |slot, name| {
            let is_found = material.own_map(slot).is_some_and(|map| map.image.is_some());
            if is_found { self.factor(name).map(|[factor]| factor) } else { number(name) }
        };
        let has_coat = number("clearcoat") > Some(0.0);
        let factors = [
            (Factor::Metallic, of_map(MapSlot::Metallic, "metallic")),
            (Factor::Roughness, of_map(MapSlot::Roughness, "roughness").or(Some(0.5))),
            (Factor::Ior, number("ior")),
            (Factor::Clearcoat, number("clearcoat")),
            (Factor::ClearcoatRoughness, number("clearcoatRoughness").filter(|_| has_coat)),
        ];
        for (factor, value) in factors {
            if let Some(value) = value {
                material.set_factor(factor, value);
            }
        }
        material.opacity = self.factor("opacity").map_or(1.0, |[opacity]| unit_interval(opacity));
        material.alpha_mode = match number("opacityThreshold") {
            Some(threshold) if threshold > 0.0 => AlphaMode::Cutout(threshold.min(1.0)),
            _ if has_opacity_texture || material.opacity < 1.0 => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        let color_name = self.input("diffuseColor").shader().filter(is_primvar_reader).map(|reader| {
            let name = follow(&reader, "inputs:varname").text();
            format!("primvars:{}", name.as_deref().unwrap_or("displayColor"))
        });
        Surface { material: Arc::new(material), uv_name: self.uv_name, color_name, is_tiled: self.is_tiled }
    }

    fn map(&mut self, slot: MapSlot, input: &str) -> Option<TextureMap> {
        let Input::Shader { shader: texture, output } = self.input(input) else { return None };
        let Some(Value::AssetPath(file)) = follow(&texture, "inputs:file").value() else {
            if !is_primvar_reader(&texture) {
                self.builder
                    .unsupported(Some(self.node), "a material input that is no plain texture is left out");
            }
            return None;
        };
        let mut layout = self.layout(&texture);
        let (mut stated, source) = (file.authored_path.clone(), self.builder.source);
        let mut map = if stated.contains(UDIM) {
            self.is_tiled = true;
            stated = stated.replace(UDIM, &self.tile?.to_string());
            layout.wraps = [Wrap::Repeat; 2];
            let layers = texture.prim.prim_stack().unwrap_or_default();
            let named_in = layers.last().map_or(source.path, |(layer, _)| layer.as_ref());
            self.builder.map(slot, &stated, named_in, self.node)
        } else {
            self.builder.map(slot, file.resolved_path().unwrap_or(&stated), source.path, self.node)
        };
        map.path = stated;
        map.layout = layout;
        if !slot.holds_colors() {
            map.channel = channel_of(&output).filter(|&channel| channel > 0 || slot == MapSlot::Opacity);
        }
        Range::of(&texture, &output).apply_to(&mut map);
        Some(map)
    }

    fn layout(&mut self, texture: &PrimAt) -> Layout {
        let wrap = |axis| match follow(texture, axis).text().as_deref() {
            Some("clamp" | "black") => Wrap::Clamp,
            Some("mirror") => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let mut coordinates = follow(texture, "inputs:st").shader();
        let transform = coordinates.take_if(|shader| shader_id(shader).contains("UsdTransform2d"));
        let stated = |input| transform.as_ref().map_or(Input::Unstated, |transform| follow(transform, input));
        let coordinates = coordinates.or_else(|| stated("inputs:in").shader());
        let uv_name = coordinates.and_then(|reader| follow(&reader, "inputs:varname").text());
        if self.uv_name.is_some() && uv_name.is_some() && self.uv_name != uv_name {
            self.builder.unsupported(Some(self.node), "only one set of texture coordinates is kept");
        }
        self.uv_name = self.uv_name.take().or(uv_name);
        Layout {
            scale: stated("inputs:scale").numbers().map_or(Vec2::ONE, Vec2::from),
            rotation: stated("inputs:rotation").numbers().map_or(0.0, |[degrees]| degrees.to_radians()),
            offset: stated("inputs:translation").numbers().map_or(Vec2::ZERO, Vec2::from),
            wraps: ["inputs:wrapS", "inputs:wrapT"].map(wrap),
            ..Layout::default()
        }
    }
}

fn is_primvar_reader(shader: &PrimAt) -> bool {
    shader_id(shader).contains("PrimvarReader")
}

fn channel_of(output: &str) -> Option<usize> {
    ["r", "g", "b", "a"].iter().position(|&name| name == output)
}

/// What a texture's output is multiplied by, and what is then added.
struct Range {
    scale: Vec3,
    bias: Vec3,
}

impl Range {
    fn of(texture: &PrimAt, output: &str) -> Self {
        let stated = |name, usual: f32| {
            let all = follow(texture, name).numbers::<4>().map_or(Vec4::splat(usual), Vec4::from);
            channel_of(output).map_or(all.truncate(), |channel| Vec3::splat(all[channel]))
        };
        Self { scale: stated("inputs:scale", 1.0), bias: stated("inputs:bias", 0.0) }
    }

    fn is_a_factor(&self) -> bool {
        self.bias == Vec3::ZERO
    }

    /// Works into the image what none of a material's factors can say.
    fn apply_to(&self, map: &mut TextureMap) {
        let Self { scale, bias } = *self;
        let is_normal_map = map.slot == Some(MapSlot::Normal);
        // Many files leave out the range of a normal map, and others scale it to change its strength.
        let is_upright = scale.cmpgt(Vec3::ZERO).all();
        let Some(image) = map.image.as_ref().filter(|_| !(self.is_a_factor() || is_normal_map && is_upright))
        else {
            return;
        };
        let (holds_colors, channel) = (map.slot.is_some_and(MapSlot::holds_colors), map.channel);
        let change = |texel: Vec4| match channel {
            _ if is_normal_map => {
                ((texel.truncate() * scale + bias).normalize_or(Vec3::Z) * 0.5 + 0.5).extend(1.0)
            }
            _ if holds_colors => {
                (texel.truncate().map(linear_from_srgb) * scale + bias).map(srgb_from_linear).extend(texel.w)
            }
            channel => (texel[channel.unwrap_or(0)] * scale + bias).extend(1.0),
        };
        if let Some(changed) = images::recolored(image, change) {
            map.image = Some(changed);
            map.channel = channel.map(|_| 0);
        }
    }
}
