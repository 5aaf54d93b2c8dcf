//! Materials, from ufbx's common view of the many shading models, and their textures.

use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{Factor, Image, Material, MaterialChange, TextureMap};
use rustc_hash::FxHashMap;
use ufbx::{MaterialMap, ShaderType};

use crate::read::builder::{ModelBuilder, set_colors};
use crate::read::number::unit_interval;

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
        let (pbr, phong) = (&stated.pbr, &stated.fbx);
        let is_pbr = stated.features.pbr.enabled;
        let mut material = Material::named(&*stated.element.name);
        let mut map = |keyword, choices: &[&MaterialMap]| {
            let texture = choices.iter().find_map(|choice| choice.texture.as_deref())?;
            self.map(keyword, texture, node, builder)
        };
        material.color_map = map("map_Kd", &[&pbr.base_color, &phong.diffuse_color]);
        material.opacity_map =
            map("map_d", &[&pbr.opacity, &phong.transparency_factor, &phong.transparency_color]);
        material.normal_map =
            map("norm", &[&pbr.normal_map, &phong.normal_map]).or_else(|| map("bump", &[&phong.bump]));
        material.other_maps.extend(map("map_Ke", &[&pbr.emission_color, &phong.emission_color]));
        material.other_maps.extend(map("map_Ks", &[&phong.specular_color, &phong.specular_factor]));
        material.other_maps.extend(map("map_ao", &[&pbr.ambient_occlusion]));
        if is_pbr {
            material.other_maps.extend(map("map_Pm", &[&pbr.metalness]));
            material.other_maps.extend(map("map_Pr", &[&pbr.roughness]));
        }
        let stated_textures = stated.textures.iter().filter_map(|link| link.texture.file_textures.first());
        let is_kept = |texture: &ufbx::Texture| material.maps().any(|map| map.path == stated_path(texture));
        if let Some(lost) = stated_textures.into_iter().find(|texture| !is_kept(texture)) {
            builder.unsupported(
                Some(node),
                format!("{:.200} is a kind of map that is not kept", stated_path(lost)),
            );
        }

        let is_textured = material.color_map.as_ref().is_some_and(|map| map.image.is_some());
        let base = if is_textured { [1.0; 3] } else { color(&pbr.base_color).unwrap_or([0.8; 3]) };
        let strength = number(&pbr.emission_factor).unwrap_or(1.0);
        let emission = color(&pbr.emission_color).unwrap_or_default().map(|part| part * strength);
        set_colors(&mut material, base, emission, is_pbr);
        material.opacity = opacity(stated);
        let highlight = number(&phong.specular_factor).unwrap_or(1.0);
        material.specular =
            color(&phong.specular_color).unwrap_or_default().map(|part| unit_interval(part * highlight));
        material.shininess = number(&phong.specular_exponent).unwrap_or(0.0).clamp(0.0, 1000.0);
        if is_pbr {
            set_factors(&mut material, stated);
        }
        material
    }

    fn map(
        &self,
        keyword: &str,
        texture: &ufbx::Texture,
        node: usize,
        builder: &mut ModelBuilder,
    ) -> Option<TextureMap> {
        if texture.file_textures.len() != 1 {
            builder.unsupported(
                Some(node),
                "of a layered or procedural texture, at most the first image is kept",
            );
        }
        let file = texture.file_textures.first()?;
        let mut map = match (self.embedded.get(&file_key(file)), stated_path(file)) {
            (Some(image), path) => TextureMap::new(keyword, path, Some(image.clone())),
            (None, "") => return None,
            (None, path) => builder.map(keyword, path, builder.source.path, node),
        };
        builder.will_draw(&map, node);
        let matrix = &file.uv_transform;
        let scale = Vec2::new(matrix.scale.x as f32, matrix.scale.y as f32);
        let offset = Vec2::new(matrix.translation.x as f32, matrix.translation.y as f32);
        if file.has_uv_transform && scale.is_finite() && offset.is_finite() {
            (map.scale, map.offset) = (scale, offset);
        }
        if matrix.rotation.z.abs() > 1e-6 {
            builder.unsupported(Some(node), "the rotation of a texture is not kept");
        }
        map.clamp = file.wrap_u == ufbx::WrapMode::Clamp && file.wrap_v == ufbx::WrapMode::Clamp;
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
    let factors = [
        (Factor::Metallic, &pbr.metalness, features.metalness.enabled && pbr.metalness.texture.is_none()),
        (Factor::Roughness, &pbr.roughness, pbr.roughness.texture.is_none()),
        (Factor::Clearcoat, &pbr.coat_factor, features.coat.enabled),
        (Factor::Transmission, &pbr.transmission_factor, features.transmission.enabled),
    ];
    for (factor, map, is_used) in factors {
        if let Some(value) = number(map).filter(|_| is_used) {
            material.change(&MaterialChange::Factor(factor, value));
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
