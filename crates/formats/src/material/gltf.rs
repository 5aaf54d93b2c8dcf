//! A material in glTF's JSON.

use glam::Vec2;
use pluck_model::asset::{
    AlphaMode, Channel, Color, ColorFactor, Factor, GltfMap, Layout, MapSlot, Material, Moment, Owner,
    Remainder, TextureMap, Workflow, Wrap,
};
use pluck_model::json;
use serde_json::{Value, json};

const SPECULAR_GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";
const GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor";
const UNLIT: &str = "/extensions/KHR_materials_unlit";
const TRANSFORM: &str = "/extensions/KHR_texture_transform";
const WRAPS: [(Wrap, u64); 3] = [(Wrap::Repeat, 10497), (Wrap::Clamp, 33071), (Wrap::Mirror, 33648)];
const NEAREST: u64 = 9728;

#[rustfmt::skip]
const FACTORS: [(Factor, &str); 15] = [
    (Factor::Metallic, "/pbrMetallicRoughness/metallicFactor"),
    (Factor::Roughness, "/pbrMetallicRoughness/roughnessFactor"),
    (Factor::EmissionStrength, "/extensions/KHR_materials_emissive_strength/emissiveStrength"),
    (Factor::Specular, "/extensions/KHR_materials_specular/specularFactor"),
    (Factor::Ior, "/extensions/KHR_materials_ior/ior"),
    (Factor::Transmission, "/extensions/KHR_materials_transmission/transmissionFactor"),
    (Factor::Thickness, "/extensions/KHR_materials_volume/thicknessFactor"),
    (Factor::AttenuationDistance, "/extensions/KHR_materials_volume/attenuationDistance"),
    (Factor::Clearcoat, "/extensions/KHR_materials_clearcoat/clearcoatFactor"),
    (Factor::ClearcoatRoughness, "/extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor"),
    (Factor::SheenRoughness, "/extensions/KHR_materials_sheen/sheenRoughnessFactor"),
    (Factor::Iridescence, "/extensions/KHR_materials_iridescence/iridescenceFactor"),
    (Factor::IridescenceIor, "/extensions/KHR_materials_iridescence/iridescenceIor"),
    (Factor::IridescenceThinnest, "/extensions/KHR_materials_iridescence/iridescenceThicknessMinimum"),
    (Factor::IridescenceThickest, "/extensions/KHR_materials_iridescence/iridescenceThicknessMaximum"),
];

const FURTHER_COLORS: [ColorFactor; 3] =
    [ColorFactor::Specular, ColorFactor::Sheen, ColorFactor::Attenuation];

#[rustfmt::skip]
fn color_pointer(which: ColorFactor, workflow: Workflow) -> &'static str {
    match (which, workflow) {
        (ColorFactor::Base, Workflow::SpecularGlossiness) => "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor",
        (ColorFactor::Specular, Workflow::SpecularGlossiness) => "/extensions/KHR_materials_pbrSpecularGlossiness/specularFactor",
        (ColorFactor::Base, _) => "/pbrMetallicRoughness/baseColorFactor",
        (ColorFactor::Emission, _) => "/emissiveFactor",
        (ColorFactor::Specular, _) => "/extensions/KHR_materials_specular/specularColorFactor",
        (ColorFactor::Sheen, _) => "/extensions/KHR_materials_sheen/sheenColorFactor",
        (ColorFactor::Attenuation, _) => "/extensions/KHR_materials_volume/attenuationColor",
    }
}

/// Where a material refers to the texture of a slot. Opacity is the alpha of the colour's.
#[rustfmt::skip]
pub fn map_pointer(slot: MapSlot, workflow: Workflow) -> &'static str {
    use MapSlot::*;
    let is_glossy = workflow == Workflow::SpecularGlossiness;
    match slot {
        Color | Opacity if is_glossy => "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
        Roughness | SpecularColor if is_glossy => "/extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture",
        Color | Opacity => "/pbrMetallicRoughness/baseColorTexture",
        Metallic | Roughness => "/pbrMetallicRoughness/metallicRoughnessTexture",
        Normal => "/normalTexture",
        Occlusion => "/occlusionTexture",
        Emission => "/emissiveTexture",
        Specular => "/extensions/KHR_materials_specular/specularTexture",
        SpecularColor => "/extensions/KHR_materials_specular/specularColorTexture",
        Transmission => "/extensions/KHR_materials_transmission/transmissionTexture",
        Thickness => "/extensions/KHR_materials_volume/thicknessTexture",
        Clearcoat => "/extensions/KHR_materials_clearcoat/clearcoatTexture",
        ClearcoatRoughness => "/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture",
        ClearcoatNormal => "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
        SheenColor => "/extensions/KHR_materials_sheen/sheenColorTexture",
        SheenRoughness => "/extensions/KHR_materials_sheen/sheenRoughnessTexture",
        Iridescence => "/extensions/KHR_materials_iridescence/iridescenceTexture",
        IridescenceThickness => "/extensions/KHR_materials_iridescence/iridescenceThicknessTexture",
    }
}

/// What a glTF file stated of a material; null for one from elsewhere.
pub fn stated(material: &Material) -> &Value {
    if let Remainder::Gltf(json) = &material.remainder { json } else { &Value::Null }
}

fn at<'a>(json: &'a Value, pointer: &str) -> &'a Value {
    json.pointer(pointer).unwrap_or(&Value::Null)
}

/// A material without its maps. `json` has no name and no references to textures.
pub fn read(name: String, json: Value) -> Material {
    let mut material = Material { is_double_sided: false, ..Material::named(name) };
    if at(&json, SPECULAR_GLOSSINESS).is_object() {
        material.workflow = Workflow::SpecularGlossiness;
        read_factors(&mut material, &json);
        material.factors[Factor::Roughness] = 1.0 - json::number(at(&json, GLOSSINESS)).unwrap_or(1.0);
        material.factors[Factor::Metallic] = 0.0;
        material.factors[Factor::Ior] = 0.0;
    } else {
        material.workflow = Workflow::MetalRoughness;
        material.factors[Factor::Metallic] = 1.0;
        read_factors(&mut material, &json);
    }
    let [red, green, blue, alpha] = base_color(&json, material.workflow);
    material.color = Color::Linear([red, green, blue]);
    material.emission = Color::Linear(json::numbers(&json["emissiveFactor"]).unwrap_or_default());
    material.alpha_mode = AlphaMode::Opaque;
    if json["alphaMode"] == "BLEND" {
        material.alpha_mode = AlphaMode::Blend;
        material.opacity = alpha.clamp(0.0, 1.0);
    } else if json["alphaMode"] == "MASK" {
        material.alpha_mode = AlphaMode::Cutout(json::number(&json["alphaCutoff"]).unwrap_or(0.5).max(0.0));
        material.cutout_alpha = alpha.clamp(0.0, 1.0);
    }
    Material { remainder: Remainder::Gltf(json), ..material }
}

fn base_color(json: &Value, workflow: Workflow) -> [f32; 4] {
    json::numbers(at(json, color_pointer(ColorFactor::Base, workflow))).unwrap_or([1.0; 4])
}

/// Takes all that `json` states but for the colour, the emission and alpha.
pub fn read_factors(material: &mut Material, json: &Value) {
    for (factor, pointer) in FACTORS {
        if let Some(value) = json::number(at(json, pointer)) {
            material.factors[factor] = value;
        }
    }
    for which in FURTHER_COLORS {
        if let Some(color) = json::numbers(at(json, color_pointer(which, material.workflow))) {
            *material.color_mut(which) = Color::Linear(color);
        }
    }
    material.is_double_sided = json["doubleSided"].as_bool().unwrap_or(material.is_double_sided);
    material.is_unlit |= at(json, UNLIT).is_object();
}

/// Writes those of the values that [`read_factors`] takes in which `after` differs from `before`.
pub fn write_factors(json: &mut Value, before: &Material, after: &Material) {
    let changed = FACTORS.into_iter().filter(|&(factor, _)| before.factor(factor) != after.factor(factor));
    for (factor, pointer) in changed {
        let value = after.factor(factor);
        match factor {
            Factor::Roughness if after.workflow == Workflow::SpecularGlossiness => {
                *json::member_mut(json, GLOSSINESS) = (1.0 - value).into()
            }
            // glTF has no number for "never".
            Factor::AttenuationDistance if value == 0.0 => remove(json, pointer),
            _ => *json::member_mut(json, pointer) = value.into(),
        }
    }
    for which in FURTHER_COLORS.into_iter().filter(|&which| before.color_of(which) != after.color_of(which)) {
        *json::member_mut(json, color_pointer(which, after.workflow)) = json!(after.color_of(which).linear());
    }
    if before.is_double_sided != after.is_double_sided {
        *json::member_mut(json, "/doubleSided") = after.is_double_sided.into();
    }
    match (before.is_unlit, after.is_unlit) {
        (false, true) => *json::member_mut(json, UNLIT) = json!({}),
        (true, false) => remove(json, UNLIT),
        _ => {}
    }
}

fn remove(json: &mut Value, pointer: &str) {
    if let Some((parent, key)) = pointer.rsplit_once('/')
        && let Some(members) = json.pointer_mut(parent).and_then(Value::as_object_mut)
    {
        members.remove(key);
    }
}

/// All of a material but its name and its maps.
pub fn write(material: &Material) -> Value {
    let mut json = match stated(material) {
        Value::Null => json!({
            "doubleSided": true,
            "pbrMetallicRoughness": { "baseColorFactor": [1.0, 1.0, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 1.0 },
        }),
        stated => stated.clone(),
    };
    let before = read(String::new(), json.clone());
    write_factors(&mut json, &before, material);
    if json["extensions"].as_object().is_some_and(|extensions| extensions.is_empty()) {
        remove(&mut json, "/extensions");
    }

    // A map without its image is left out, and the whole surface must not glow for that.
    let lacks_image = material.own_map(MapSlot::Emission).is_some_and(|map| map.image.is_none());
    let emission = if lacks_image && stated(material).is_null() { Color::BLACK } else { material.emission };
    if emission != before.emission {
        json["emissiveFactor"] = json!(emission.linear().map(|part| part.min(1.0)));
    }
    let stated_alpha = base_color(&json, material.workflow)[3];
    let (mode, cutoff, alpha) = match material.alpha_mode {
        _ if material.blends() => ("BLEND", None, material.opacity.clamp(0.0, 1.0)),
        AlphaMode::Cutout(cutoff) => ("MASK", Some(cutoff), material.cutout_alpha),
        _ => material.cutoff().map_or(("OPAQUE", None, stated_alpha), |cutoff| ("MASK", Some(cutoff), 1.0)),
    };
    if material.color != before.color || alpha != stated_alpha {
        let [red, green, blue] = material.color.linear().map(|part| part.min(1.0));
        *json::member_mut(&mut json, color_pointer(ColorFactor::Base, material.workflow)) =
            json!([red, green, blue, alpha]);
    }
    let is_new_mode = mode != json["alphaMode"].as_str().unwrap_or("OPAQUE");
    if is_new_mode {
        json["alphaMode"] = mode.into();
        remove(&mut json, "/alphaCutoff");
    }
    if let Some(cutoff) =
        cutoff.filter(|&cutoff| is_new_mode || AlphaMode::Cutout(cutoff) != before.alpha_mode)
    {
        json["alphaCutoff"] = cutoff.max(0.0).into();
    }
    json
}

/// The workflow in which glTF states a material, since it has none with separate maps.
pub fn workflow_of(material: &Material) -> Workflow {
    if material.workflow == Workflow::SeparateMaps { Workflow::MetalRoughness } else { material.workflow }
}

/// Adds a map that has only its path and its images yet, to the slots that `stated` serves.
pub fn add_map(material: &mut Material, mut map: TextureMap, stated: GltfMap) {
    map.layout = layout(&stated);
    let is_at = |slot: MapSlot, workflow| map_pointer(slot, workflow) == stated.slot;
    let slots = MapSlot::ALL.iter().copied().filter(|&slot| slot != MapSlot::Metallic);
    // The older workflow falls back on the other's colour texture.
    let fallback = is_at(MapSlot::Color, Workflow::MetalRoughness) && material.color_map().is_none();
    map.slot =
        slots.into_iter().find(|&slot| is_at(slot, material.workflow)).or(fallback.then_some(MapSlot::Color));
    map.strength = stated.reference.get(strength_key(&map)).and_then(json::number).unwrap_or(1.0);

    map.remainder.gltf = Some(Box::new(stated));
    if map.slot != Some(MapSlot::Roughness) {
        return material.insert_map(map);
    }
    for &(slot, channel) in workflow_of(material).packed_slots() {
        material.insert_map(TextureMap { slot: Some(slot), channel: Some(channel), ..map.clone() });
    }
}

fn strength_key(map: &TextureMap) -> &'static str {
    if map.slot == Some(MapSlot::Occlusion) { "strength" } else { "scale" }
}

pub fn layout(stated: &GltfMap) -> Layout {
    let reference = Value::from(stated.reference.clone());
    let transform = at(&reference, TRANSFORM);
    let scale = json::numbers(&transform["scale"]).map_or(Vec2::ONE, Vec2::from);
    let rotation = json::number(&transform["rotation"]).unwrap_or(0.0);
    let offset = json::numbers(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from);
    let uv_set = transform.get("texCoord").or(reference.get("texCoord")).and_then(json::index);
    let number = |key| stated.sampler.get(key).and_then(Value::as_u64);
    let wrap = |key| {
        WRAPS.into_iter().find(|&(_, code)| Some(code) == number(key)).map_or(Wrap::Repeat, |(wrap, _)| wrap)
    };
    Layout {
        uv_set: uv_set.unwrap_or(0).try_into().unwrap_or(u8::MAX),
        scale,
        rotation,
        offset: flipped_offset(scale, -rotation, offset),
        wraps: [wrap("wrapS"), wrap("wrapT")],
        is_nearest: number("magFilter") == Some(NEAREST),
    }
}

/// The offset that gives the same transform when rows are counted from the other edge, as glTF's are.
fn flipped_offset(scale: Vec2, angle: f32, offset: Vec2) -> Vec2 {
    let far_edge = Vec2::from_angle(angle).rotate(Vec2::new(0.0, scale.y));
    Vec2::new(offset.x + far_edge.x, 1.0 - far_edge.y - offset.y)
}

/// A map's reference, sampler and further members, with whatever its file did not state already.
pub fn write_map(map: &TextureMap) -> GltfMap {
    let mut stated = map.remainder.gltf.as_deref().cloned().unwrap_or_default();
    let (before, Layout { uv_set, scale, rotation, offset, wraps, is_nearest }) =
        (layout(&stated), map.layout);
    if wraps != before.wraps || map.remainder.gltf.is_none() {
        for (key, wrap) in ["wrapS", "wrapT"].into_iter().zip(wraps) {
            stated.sampler.extend(
                WRAPS.into_iter().find(|&(own, _)| own == wrap).map(|(_, code)| (key.into(), code.into())),
            );
        }
    }
    if is_nearest && !before.is_nearest {
        stated.sampler.insert("magFilter".into(), NEAREST.into());
    }
    let mut reference = Value::from(std::mem::take(&mut stated.reference));
    if uv_set != before.uv_set {
        reference["texCoord"] = uv_set.into();
    }
    if (scale, rotation, offset) != (before.scale, before.rotation, before.offset) {
        let transform = json::member_mut(&mut reference, TRANSFORM);
        *json::member_mut(transform, "/scale") = json!(scale);
        transform["offset"] = json!(flipped_offset(scale, rotation, offset));
        if rotation != before.rotation {
            transform["rotation"] = rotation.into();
        }
    }
    let has_strength =
        matches!(map.slot, Some(MapSlot::Normal | MapSlot::ClearcoatNormal | MapSlot::Occlusion));
    if has_strength && json::number(&reference[strength_key(map)]).unwrap_or(1.0) != map.strength {
        reference[strength_key(map)] = map.strength.into();
    }
    GltfMap { reference: json::without(&reference, &[]), ..stated }
}

/// The material as its keyframes have it at `moment`.
pub fn material_at(material: &Material, moment: Moment) -> Material {
    let mut shown = material.clone();
    for (channel, value) in Channel::values_at(&material.channels, moment) {
        let (pointer, numbers) = (format!("/{}", channel.property), json::of_numbers(&value));
        let [first, red, green, blue, alpha] =
            [0, 0, 1, 2, 3].map(|part| value.get(part).map_or(1.0, |&own| own as f32));
        let is_color = |&which: &ColorFactor| color_pointer(which, material.workflow) == pointer;
        if let Some(which) = ColorFactor::ALL.into_iter().find(is_color) {
            *shown.color_mut(which) = Color::Linear([red, green, blue].map(|part| part.max(0.0)));
            match shown.alpha_mode {
                _ if which != ColorFactor::Base => {}
                AlphaMode::Blend => shown.opacity = alpha.clamp(0.0, 1.0),
                AlphaMode::Cutout(_) => shown.cutout_alpha = alpha.clamp(0.0, 1.0),
                AlphaMode::Opaque | AlphaMode::Automatic => {}
            }
        } else if let Some(&(factor, _)) = FACTORS.iter().find(|&&(_, own)| own == pointer) {
            shown.factors[factor] = first;
        } else if pointer == GLOSSINESS {
            shown.factors[Factor::Roughness] = 1.0 - first;
        } else if let ("/alphaCutoff", AlphaMode::Cutout(cutoff)) = (&*pointer, &mut shown.alpha_mode) {
            *cutoff = first.max(0.0);
        } else {
            shown.maps.iter_mut().for_each(|map| set_in_map(map, &pointer, &numbers));
        }
    }
    shown
}

/// Sets a map's strength or a part of its transform, if `pointer` leads into that map.
fn set_in_map(map: &mut TextureMap, pointer: &str, value: &Value) {
    let Some(within) = map.remainder.gltf.as_ref().and_then(|own| pointer.strip_prefix(&*own.slot)) else {
        return;
    };
    let mut stated = write_map(map);
    let mut reference = Value::from(std::mem::take(&mut stated.reference));
    *json::member_mut(&mut reference, within) = value.clone();
    map.strength = json::number(&reference[strength_key(map)]).unwrap_or(map.strength);
    stated.reference = json::without(&reference, &[]);
    map.layout = layout(&stated);
    map.remainder.gltf = Some(Box::new(stated));
}

/// One of a file's nodes, cameras, lights, meshes or materials.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub owner: Owner,
    pub index: usize,
}

/// The JSON pointer to a file's list of the things that can have an animated property.
pub fn list_of(owner: Owner) -> &'static str {
    match owner {
        Owner::Node => "/nodes/",
        Owner::Camera => "/cameras/",
        Owner::Light => "/extensions/KHR_lights_punctual/lights/",
        Owner::Mesh => "/meshes/",
        Owner::Material => "/materials/",
    }
}
