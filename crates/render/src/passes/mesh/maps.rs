//! Writes the WGSL through which a shader reads a material's maps.
//!
//! Each slot gets `HAS_NAME_MAP`, `NAME_SLOT`, and `name_map(uvs)`, which gives white if there is no
//! such map and a number in `x` if the slot holds one.

use pluck_model::asset::MapSlot;

use crate::mirror::MapLayout;

pub(super) fn wgsl(layout: &MapLayout) -> String {
    let mut text = format!("const MAP_SLOTS = {};\n", MapSlot::ALL.len());
    for texture in 0..layout.texture_count {
        text += &format!("@group(2) @binding({}) var map_{texture}: texture_2d<f32>;\n", 2 * texture);
        text += &format!("@group(2) @binding({}) var sampler_{texture}: sampler;\n", 2 * texture + 1);
    }
    for (index, (&slot, source)) in MapSlot::ALL.iter().zip(layout.sources).enumerate() {
        let (mut texel, mut size) = ("vec4f(1.0)".to_owned(), "vec2f(1.0)".to_owned());
        if let Some(source) = source {
            let arguments = format!("map_{0}, sampler_{0}, uv", source.texture);
            // The largest level decides where there are holes, at any distance, as it does for a ray.
            texel = match slot {
                MapSlot::Opacity => format!("textureSampleLevel({arguments}, 0.0)"),
                _ => format!("textureSample({arguments})"),
            };
            if !slot.holds_colors() && !matches!(slot, MapSlot::Normal | MapSlot::ClearcoatNormal) {
                texel = format!("vec4f({texel}[{}])", source.channel);
            }
            size = format!("vec2f(textureDimensions(map_{}))", source.texture);
        }
        let name = slot.name().replace('-', "_");
        let capitals = name.to_uppercase();
        text += &format!(
            "const HAS_{capitals}_MAP = {};
const {capitals}_SLOT = {index};
fn {name}_size() -> vec2f {{ return {size}; }}
fn {name}_texel(uv: vec2f) -> vec4f {{ return {texel}; }}
fn {name}_map(uvs: vec4f) -> vec4f {{ return {name}_texel(map_uv(uvs, material.placements[{index}])); }}\n",
            source.is_some()
        );
    }
    text
}
