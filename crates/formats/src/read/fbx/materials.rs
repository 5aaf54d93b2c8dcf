//! Materials, from ufbx's common view of the many shading models, and their textures.
//!
//! Colours are linear in PBR materials and in Blender's, and otherwise sRGB. Textures that are switched off
//! are left out.

use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{Factor, Image, Layout, MapSlot, Material, Phong, TextureMap, Wrap};
use rustc_hash::FxHashMap;
use ufbx::{MaterialMap, ShaderType};

use crate::material::phong;
use crate::read::builder::ModelBuilder;
use crate::read::number::{brightness, unit_interval};

pub(super) struct Materials {
    /// By the element's id.
    made: FxHashMap<u32, Arc<Material>>,
    /// By the index of the file, which several textures may name and only one embeds.
    embedded: FxHashMap<u32, Arc<Image>>,
}

impl Materials {
    pub(super) fn new(scene: &ufbx::Scene) -> Self {
        let mut embedded = FxHashMap::default();
        for texture in scene.textures.iter().filter(|texture| !texture.content.is_empty()) {
            let name = stated_path(texture).rsplit(['/', '\\']).next().unwrap_or_default();
            embedded
                .entry(file_key(texture))
                .or_insert_with(|| Arc::new(Image::new(name, texture.content.to_vec())));
        }
        Self { made: FxHashMap::default(), embedded }
    }

    pub(super) fn get(
        &mut self,
        stated: &ufbx::Material,
        node: usize,
        builder: &mut ModelBuilder,
    ) -> Arc<Material> {
        if let Some(known) = self.made.get(&stated.element.element_id) {
            return known.clone();
        }
        let material = Arc::new(self.read(stated, node, builder));
        self.made.insert(stated.element.element_id, material.clone());
        material
    }

    fn read(&self, stated: &ufbx::Material, node: usize, builder: &mut ModelBuilder) -> Material {
        let (pbr, classic) = (&stated.pbr, &stated.fbx);
        let is_pbr = stated.features.pbr.enabled;
        // A physical material that has switched a map off still names it in the classic terms.
        let mut map = |slot: Option<MapSlot>, choices: &[&MaterialMap]| {
            let choice = choices.iter().find(|choice| choice.texture.is_some())?;
            let texture = choice.texture.as_deref().filter(|_| choice.texture_enabled)?;
            self.map(slot, texture, node, builder)
        };
        let normals = Some(MapSlot::Normal);
        let opacities = [&pbr.opacity, &classic.transparency_factor, &classic.transparency_color];
        let maps = [
            map(Some(MapSlot::Color), &[&pbr.base_color, &classic.diffuse_color]),
            map(Some(MapSlot::Opacity), &opacities),
            map(normals, &[&pbr.normal_map, &classic.normal_map])
                .or_else(|| map(normals, &[&classic.bump]).map(phong::as_bump)),
            map(Some(MapSlot::Emission), &[&pbr.emission_color, &classic.emission_color]),
            map(None, &[&classic.specular_color, &classic.specular_factor]).map(phong::as_highlights),
            map(Some(MapSlot::Occlusion), &[&pbr.ambient_occlusion]),
            if is_pbr { map(Some(MapSlot::Metallic), &[&pbr.metalness]) } else { None },
            if is_pbr { map(Some(MapSlot::Roughness), &[&pbr.roughness]) } else { None },
        ];
        let maps: Vec<_> = maps.into_iter().flatten().collect();
        let stated_textures = stated.textures.iter().filter_map(|link| link.texture.file_textures.first());
        let is_kept = |texture: &ufbx::Texture| maps.iter().any(|map| map.path == stated_path(texture));
        if let Some(lost) = stated_textures.into_iter().find(|texture| !is_kept(texture)) {
            let message =
                format!("{:.200} is switched off, or is a kind of map that is not kept", stated_path(lost));
            builder.unsupported(Some(node), message);
        }

        let is_textured = maps.iter().any(|map| map.slot == Some(MapSlot::Color) && map.image.is_some());
        let strength = number(&pbr.emission_factor).unwrap_or(1.0);
        let highlight = number(&classic.specular_factor).unwrap_or(1.0);
        let base_color = color(&pbr.base_color).unwrap_or([0.8; 3]);
        let specular = color(&classic.specular_color).unwrap_or_default();
        let terms = Phong {
            color: if is_textured { [1.0; 3] } else { base_color.map(unit_interval) },
            emission: color(&pbr.emission_color).unwrap_or_default().map(|part| brightness(part * strength)),
            is_linear: is_pbr,
            specular: specular.map(|part| unit_interval(part * highlight)),
            shininess: number(&classic.specular_exponent).unwrap_or(0.0).clamp(0.0, 1000.0),
            statements: Vec::new(),
        };
        let mut material =
            Material { opacity: opacity(stated), ..phong::read(&*stated.element.name, terms, maps) };
        if is_pbr {
            phong::let_emission_map_show(&mut material);
            set_factors(&mut material, stated);
        } else {
            phong::follow_habits(&mut material);
        }
        material
    }

    fn map(
        &self,
        slot: Option<MapSlot>,
        texture: &ufbx::Texture,
        node: usize,
        builder: &mut ModelBuilder,
    ) -> Option<TextureMap> {
        if texture.file_textures.len() != 1 {
            let message = "of a layered or procedural texture, at most the first image is kept";
            builder.unsupported(Some(node), message);
        }
        let file = texture.file_textures.first()?;
        let mut map = match (self.embedded.get(&file_key(file)), stated_path(file)) {
            (Some(image), path) => TextureMap::new(slot, path, Some(image.clone())),
            (None, "") => return None,
            (None, path) => builder.map(slot, path, builder.source.path, node),
        };
        builder.will_draw(&map, node);
        let matrix = &file.uv_transform;
        let scale = Vec2::new(matrix.scale.x as f32, matrix.scale.y as f32);
        let offset = Vec2::new(matrix.translation.x as f32, matrix.translation.y as f32);
        if file.has_uv_transform && scale.is_finite() && offset.is_finite() {
            map.layout = Layout { scale, offset, ..map.layout };
        }
        if matrix.rotation.z.abs() > 1e-6 {
            builder.unsupported(Some(node), "the rotation of a texture is not kept");
        }
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        map.layout.wraps = [file.wrap_u, file.wrap_v].map(wrap);
        Some(map)
    }
}

/// The set of texture coordinates that the node's first colour map names.
pub(super) fn uv_set(node: &ufbx::Node, mesh: &ufbx::Mesh) -> usize {
    let texture = node.materials.iter().find_map(|material| material.pbr.base_color.texture.as_deref());
    texture.and_then(|texture| mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set)).unwrap_or(0)
}

fn set_factors(material: &mut Material, stated: &ufbx::Material) {
    let (pbr, features) = (&stated.pbr, &stated.features);
    let has_map = |map: &MaterialMap| map.texture.is_some() && map.texture_enabled;
    let factors = [
        (Factor::Metallic, &pbr.metalness, features.metalness.enabled && !has_map(&pbr.metalness)),
        (Factor::Roughness, &pbr.roughness, !has_map(&pbr.roughness)),
        (Factor::Clearcoat, &pbr.coat_factor, features.coat.enabled),
        (Factor::Transmission, &pbr.transmission_factor, features.transmission.enabled),
    ];
    for (factor, map, is_used) in factors {
        if let Some(value) = number(map).filter(|_| is_used) {
            material.set_factor(factor, value);
        }
    }
}

/// Maya states transparency by a colour with a factor of 1, and 3ds Max by the factor. Unity and
/// others write a factor of 1 for solid surfaces. Only `Opacity`, if it is there, means one thing.
fn opacity(stated: &ufbx::Material) -> f32 {
    let own = stated.element.props.props.iter().find(|property| property.name == "Opacity");
    let is_classic =
        matches!(stated.shader_type, ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::Unknown);
    let by_transparency = || {
        let tint = color(&stated.fbx.transparency_color).map_or(1.0, |color| color.iter().sum::<f32>() / 3.0);
        1.0 - number(&stated.fbx.transparency_factor).unwrap_or(0.0) * tint
    };
    let of_pbr = number(&stated.pbr.opacity).filter(|_| !is_classic);
    let opacity = of_pbr.or(own.map(|property| property.value_vec4.x as f32)).unwrap_or_else(by_transparency);
    if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
}

fn number(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|number| map.has_value && number.is_finite())
}

fn color(map: &MaterialMap) -> Option<[f32; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then_some(if map.value_components == 1 {
        [x as f32; 3]
    } else {
        [x as f32, y as f32, z as f32]
    })
}

fn stated_path(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

/// A texture without a file name is told by its own id, counted from the other end.
fn file_key(texture: &ufbx::Texture) -> u32 {
    if texture.has_file { texture.file_index } else { u32::MAX - texture.element.element_id }
}
