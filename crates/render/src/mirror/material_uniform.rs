//! A material's numbers, and which parts of the shader it needs.

use glam::{Vec3, Vec4};
use pluck_model::asset::{Color, ColorFactor, Factor, MapSlot, Material, TextureMap};

pub(crate) const MAP_SLOTS: usize = MapSlot::ALL.len();

/// What a shader must do for a material. Each combination has a pipeline of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub unlit: bool,
    pub glossy: bool,
    pub height_map: bool,
    pub clearcoat: bool,
    pub sheen: bool,
    pub iridescence: bool,
    pub transmission: bool,
    pub volume: bool,
}

impl Features {
    pub fn of(material: &Material) -> Self {
        if material.is_unlit {
            return Self { unlit: true, ..Self::default() };
        }
        let has = |factor| material.factor(factor) > 0.0;
        let layers = Self {
            height_map: material.has_height_map(),
            clearcoat: has(Factor::Clearcoat),
            sheen: material.sheen_color != Color::BLACK,
            iridescence: has(Factor::Iridescence),
            transmission: has(Factor::Transmission),
            volume: has(Factor::Transmission) && has(Factor::Thickness),
            ..Self::default()
        };
        let is_matte = !has(Factor::Metallic)
            && [Factor::Roughness, Factor::Specular, Factor::Ior].map(|factor| material.factor(factor))
                == [1.0, 1.0, 1.5]
            && material.specular_color == Color::WHITE
            && [MapSlot::Roughness, MapSlot::Specular, MapSlot::SpecularColor]
                .iter()
                .all(|&slot| material.map(slot).is_none());
        let has_layers = layers.clearcoat || layers.sheen || layers.iridescence || layers.transmission;
        Self { glossy: has_layers || !is_matte, ..layers }
    }

    /// Whether these features read the slot's map.
    pub fn uses(self, slot: MapSlot) -> bool {
        match slot {
            MapSlot::Color | MapSlot::Opacity => true,
            MapSlot::Metallic | MapSlot::Roughness | MapSlot::Specular | MapSlot::SpecularColor => {
                self.glossy
            }
            MapSlot::Transmission => self.transmission,
            MapSlot::Thickness => self.volume,
            MapSlot::Clearcoat | MapSlot::ClearcoatRoughness | MapSlot::ClearcoatNormal => self.clearcoat,
            MapSlot::SheenColor | MapSlot::SheenRoughness => self.sheen,
            MapSlot::Iridescence | MapSlot::IridescenceThickness => self.iridescence,
            _ => !self.unlit,
        }
    }
}

/// `passes/mesh/geometry.wgsl` has the matching struct. Its size is a multiple of 256, so that any
/// device can bind one from the middle of a buffer.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct MaterialUniform {
    color: Vec3,
    opacity: f32,
    emission: Vec3,
    cutoff: f32,
    specular_color: Vec3,
    specular: f32,
    sheen_color: Vec3,
    sheen_roughness: f32,
    absorption: Vec3,
    thickness: f32,
    metallic: f32,
    roughness_low: f32,
    roughness_high: f32,
    ior: f32,
    transmission: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_strength: f32,
    iridescence: f32,
    iridescence_ior: f32,
    iridescence_thinnest: f32,
    iridescence_thickest: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    is_plain: f32,
    uses_vertex_alpha: f32,
    placements: [MapPlacement; MAP_SLOTS],
    padding: [Vec4; 3],
}

const _: () = assert!(size_of::<MaterialUniform>().is_multiple_of(256));

/// From a vertex's texture coordinates to a place in an image, whose top row is first.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct MapPlacement {
    across: Vec4,
    down: Vec4,
}

impl MapPlacement {
    fn of(map: &TextureMap) -> Self {
        let transform = map.layout.image_from_mesh();
        let (rows, offset) = (transform.matrix2.transpose(), transform.translation);
        Self {
            across: rows.x_axis.extend(offset.x).extend((map.uv_set() > 0).into()),
            down: (-rows.y_axis).extend(1.0 - offset.y).extend(0.0),
        }
    }
}

impl MaterialUniform {
    pub fn of(material: &Material) -> Self {
        let (factor, color) =
            (|factor| material.factor(factor), |color| Vec3::from(material.color_of(color).linear()));
        let roughness = factor(Factor::Roughness);
        let is_glossiness = material.map(MapSlot::Roughness).is_some_and(|found| found.is_inverted);
        let distance = factor(Factor::AttenuationDistance);
        let absorption =
            |left: f32| if distance > 0.0 { -left.clamp(1e-6, 1.0).ln() / distance } else { 0.0 };
        let placement =
            |index: usize| material.map(MapSlot::ALL[index]).map(|found| MapPlacement::of(found.map));
        Self {
            color: color(ColorFactor::Base).min(Vec3::ONE),
            // Glass takes clicks, so it is never drawn too clear to see.
            opacity: material.opacity.clamp(0.12, 1.0),
            emission: material.glow().into(),
            cutoff: material.cutoff_with(true).unwrap_or(0.0),
            specular_color: color(ColorFactor::Specular),
            specular: factor(Factor::Specular),
            sheen_color: color(ColorFactor::Sheen).min(Vec3::ONE),
            sheen_roughness: factor(Factor::SheenRoughness),
            absorption: color(ColorFactor::Attenuation).map(absorption),
            thickness: factor(Factor::Thickness),
            metallic: factor(Factor::Metallic),
            roughness_low: is_glossiness.into(),
            roughness_high: roughness,
            ior: factor(Factor::Ior),
            transmission: factor(Factor::Transmission),
            clearcoat: factor(Factor::Clearcoat),
            clearcoat_roughness: factor(Factor::ClearcoatRoughness),
            clearcoat_normal_strength: material
                .own_map(MapSlot::ClearcoatNormal)
                .map_or(1.0, |map| map.strength),
            iridescence: factor(Factor::Iridescence),
            iridescence_ior: factor(Factor::IridescenceIor).max(1.0),
            iridescence_thinnest: factor(Factor::IridescenceThinnest),
            iridescence_thickest: factor(Factor::IridescenceThickest),
            normal_strength: factor(Factor::NormalStrength),
            occlusion_strength: factor(Factor::OcclusionStrength),
            is_plain: material.name.is_empty().into(),
            uses_vertex_alpha: material.uses_vertex_alpha().into(),
            placements: std::array::from_fn(|index| placement(index).unwrap_or_default()),
            padding: [Vec4::ZERO; 3],
        }
    }
}
