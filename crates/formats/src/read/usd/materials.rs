//! UsdPreviewSurface materials, and display colours.

use std::sync::Arc;

use glam::Vec2;
use openusd::sdf::{Path, Value};
use pluck_model::asset::{AlphaMode, Factor, MapSlot, Material, MaterialChange, TextureMap, Wrap};
use rustc_hash::FxHashMap;

use super::values::{self, PrimAt};
use crate::read::builder::{ModelBuilder, set_colors};
use crate::read::number::unit_interval;

/// Connections that are followed through node graphs before giving up.
const LONGEST_CHAIN: usize = 32;

/// A material, and what it needs of a mesh.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: Arc<Material>,
    pub uv_name: Option<String>,
    pub reads_display_color: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    surfaces: FxHashMap<Path, Option<Surface>>,
    by_color: FxHashMap<[u32; 4], Arc<Material>>,
}

impl Materials {
    /// `None` if the material has no preview surface.
    pub(super) fn get(
        &mut self,
        material: &PrimAt,
        node: usize,
        builder: &mut ModelBuilder,
    ) -> Option<Surface> {
        let read = || {
            let outputs = ["outputs:surface", "outputs:mtlx:surface"].into_iter();
            let mut shaders = outputs.filter_map(|output| follow(material, output).shader());
            let Some(shader) = shaders.find(|shader| shader_id(shader).contains("UsdPreviewSurface")) else {
                let lack =
                    if material.kind().is_empty() { "doesn't exist" } else { "has no preview surface" };
                builder.unsupported(
                    Some(node),
                    format!("material {:.200} {lack}, so it is left out", material.name()),
                );
                return None;
            };
            Some(SurfaceReader { shader, node, builder, uv_name: None }.read(material.name()))
        };
        self.surfaces.entry(material.prim.path().clone()).or_insert_with(read).clone()
    }

    /// For geometry without a material. `colored` is the prim whose colour it has, if any.
    pub(super) fn of_display_color(&mut self, colored: Option<&PrimAt>, prim: &PrimAt) -> Arc<Material> {
        let stated = colored.map(|colored| colored.numbers("primvars:displayColor")).unwrap_or_default();
        let Some(color) = stated.first_chunk().map(|color: &[f64; 3]| color.map(|part| part as f32)) else {
            return Material::plain();
        };
        let opacity =
            prim.number("primvars:displayOpacity").map_or(1.0, |opacity| unit_interval(opacity as f32));
        let key = [color[0], color[1], color[2], opacity].map(f32::to_bits);
        let make = || {
            let mut material = Material { opacity, ..Material::named("Display colour") };
            set_colors(&mut material, color, [0.0; 3], true);
            Arc::new(material)
        };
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
        (prim, property) = (prim.at(owner), name.to_owned());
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
    uv_name: Option<String>,
}

impl SurfaceReader<'_, '_> {
    fn input(&self, name: &str) -> Input {
        follow(&self.shader, &format!("inputs:{name}"))
    }

    /// An input's own value, or the scale of its texture.
    fn color(&self, name: &str, usual: f32) -> [f32; 3] {
        match self.input(name) {
            Input::Shader { shader, .. } => follow(&shader, "inputs:scale").numbers().unwrap_or([1.0; 3]),
            input => input.numbers().unwrap_or([usual; 3]),
        }
    }

    /// The defaults are the specification's.
    fn read(mut self, name: &str) -> Surface {
        let mut material = Material::named(name);
        material.color_map = self.map("map_Kd", "diffuseColor");
        let texture_of = |input| self.input(input).shader().map(|shader| shader.prim.path().clone());
        let has_opacity_texture = texture_of("opacity").is_some();
        let is_alpha = matches!(self.input("opacity"), Input::Shader { output, .. } if output == "a");
        // The colour map's own alpha needs no map of its own.
        if !(is_alpha && texture_of("opacity") == texture_of("diffuseColor")) {
            material.opacity_map = self.map("map_d", "opacity");
        }
        material.normal_map = self.map("norm", "normal");
        let others = [
            ("map_Ke", "emissiveColor"),
            ("map_Pm", "metallic"),
            ("map_Pr", "roughness"),
            ("map_ao", "occlusion"),
        ];
        for (keyword, input) in others {
            material.other_maps.extend(self.map(keyword, input));
        }
        set_colors(&mut material, self.color("diffuseColor", 0.18), self.color("emissiveColor", 0.0), true);

        let number = |name| self.input(name).numbers().map(|[number]| number);
        material.opacity = number("opacity").map_or(1.0, unit_interval);
        material.alpha_mode = match number("opacityThreshold") {
            Some(threshold) if threshold > 0.0 => AlphaMode::Cutout(threshold.min(1.0)),
            _ if has_opacity_texture || material.opacity < 1.0 => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        let has_roughness_map = material.other_map("map_Pr").is_some_and(|map| map.image.is_some());
        let factors = [
            (Factor::Metallic, number("metallic")),
            (Factor::Roughness, number("roughness").or((!has_roughness_map).then_some(0.5))),
            (Factor::Ior, number("ior")),
            (Factor::Clearcoat, number("clearcoat")),
            (
                Factor::ClearcoatRoughness,
                number("clearcoatRoughness").filter(|_| number("clearcoat") > Some(0.0)),
            ),
        ];
        for (factor, value) in factors {
            value.into_iter().for_each(|value| material.change(&MaterialChange::Factor(factor, value)));
        }
        let reads_display_color =
            self.input("diffuseColor").shader().is_some_and(|shader| is_primvar_reader(&shader));
        Surface { material: Arc::new(material), uv_name: self.uv_name, reads_display_color }
    }

    fn map(&mut self, keyword: &str, input: &str) -> Option<TextureMap> {
        let Input::Shader { shader: texture, output } = self.input(input) else { return None };
        let Some(Value::AssetPath(file)) = follow(&texture, "inputs:file").value() else {
            if !is_primvar_reader(&texture) {
                self.builder
                    .unsupported(Some(self.node), "a material input that is no plain texture is left out");
            }
            return None;
        };
        let (stated, source) = (file.authored_path.as_str(), self.builder.source);
        let mut map =
            self.builder.map(keyword, file.resolved_path().unwrap_or(stated), source.path, self.node);
        map.path = stated.into();
        if ["g", "b", "a"].contains(&&*output) && keyword != "map_d" {
            map.other_options = format!("-imfchan {}", output.replace('a', "m"));
        }
        let wraps =
            ["inputs:wrapS", "inputs:wrapT"].map(|axis| match follow(&texture, axis).text().as_deref() {
                Some("clamp" | "black") => Wrap::Clamp,
                Some("mirror") => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        let mut coordinates = follow(&texture, "inputs:st").shader();
        let transform = coordinates.take_if(|shader| shader_id(shader).contains("UsdTransform2d"));
        let stated = |input| transform.as_ref().map_or(Input::Unstated, |transform| follow(transform, input));
        let scale = stated("inputs:scale").numbers().map_or(Vec2::ONE, Vec2::from);
        let offset = stated("inputs:translation").numbers().map_or(Vec2::ZERO, Vec2::from);
        let radians = stated("inputs:rotation").numbers().map_or(0.0, |[degrees]| degrees.to_radians());
        match keyword {
            "map_Kd" => map.place(MapSlot::Color, scale, radians, offset, wraps),
            "norm" => map.place(MapSlot::Normal, scale, radians, offset, wraps),
            "map_Ke" => map.place(MapSlot::Emission, scale, radians, offset, wraps),
            // These name their own channels, which glTF's terms have no room for.
            _ => {
                (map.scale, map.offset, map.clamp) = (scale, offset, wraps == [Wrap::Clamp; 2]);
                if radians != 0.0 {
                    self.builder.unsupported(
                        Some(self.node),
                        format!("the rotation of a texture for {input} is not kept"),
                    );
                }
            }
        }
        let coordinates = coordinates.or_else(|| stated("inputs:in").shader());
        let uv_name = coordinates.and_then(|reader| follow(&reader, "inputs:varname").text());
        if self.uv_name.is_some() && uv_name.is_some() && self.uv_name != uv_name {
            self.builder.unsupported(Some(self.node), "only one set of texture coordinates is kept");
        }
        self.uv_name = self.uv_name.take().or(uv_name);
        Some(map)
    }
}

fn is_primvar_reader(shader: &PrimAt) -> bool {
    shader_id(shader).contains("PrimvarReader")
}
