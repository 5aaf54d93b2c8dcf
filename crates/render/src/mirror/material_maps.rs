//! Which textures a material binds. Maps that are channels of one image share a binding.

use std::sync::Arc;

use pluck_model::asset::{MapSlot, Material, Wrap};
use rustc_hash::FxHashMap;
use wgpu::BindingResource::{Sampler, TextureView};

use super::material_uniform::{Features, MAP_SLOTS};
use super::mipmaps::Encoding;
use super::textures::{self, TextureKey, Textures};
use crate::Gpu;
use crate::layouts::{Layouts, MAX_MATERIAL_TEXTURES};

/// What a shader must know of a material's maps.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct MapLayout {
    /// In the order of [`MapSlot::ALL`].
    pub sources: [Option<MapSource>; MAP_SLOTS],
    pub texture_count: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MapSource {
    pub texture: u8,
    pub channel: u8,
}

impl MapLayout {
    pub fn has(&self, slot: MapSlot) -> bool {
        self.texture_count > 0 && self.source_of(slot).is_some()
    }

    fn source_of(&self, slot: MapSlot) -> Option<MapSource> {
        self.sources[MapSlot::ALL.iter().position(|&other| other == slot)?]
    }

    /// The same bindings, of which only these slots are read.
    pub fn only(mut self, slots: &[MapSlot]) -> Self {
        // This is asked for every draw, and most materials have no maps.
        if self.texture_count == 0 {
            return self;
        }
        for (slot, source) in MapSlot::ALL.iter().zip(&mut self.sources) {
            source.take_if(|_| !slots.contains(slot));
        }
        if self.sources == [None; MAP_SLOTS] { Self::default() } else { self }
    }
}

#[derive(Default)]
pub(crate) struct MaterialMaps {
    pub layout: MapLayout,
    /// `None` for a material without maps.
    pub bind_group: Option<wgpu::BindGroup>,
    /// The set of texture coordinates that the maps use beside the first, or 0.
    pub further_uv_set: u32,
    /// The set along which a normal map needs tangents.
    pub tangent_uv_set: Option<u32>,
    bindings: Vec<Binding>,
    bound: Vec<wgpu::TextureView>,
}

struct Binding {
    texture: TextureKey,
    sampler: SamplerKey,
    /// Shows until the texture has come.
    placeholder: [u8; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SamplerKey {
    wraps: [Wrap; 2],
    is_nearest: bool,
}

/// What the bind groups of all materials share.
#[derive(Default)]
pub(super) struct SharedBindings {
    samplers: FxHashMap<SamplerKey, wgpu::Sampler>,
    placeholders: FxHashMap<[u8; 4], wgpu::TextureView>,
}

impl MaterialMaps {
    /// Past the number of textures that a shader can bind, the last slots are left out.
    pub(super) fn of(material: &Material, features: Features, textures: &mut Textures) -> Self {
        let mut maps = Self::default();
        for (index, &slot) in MapSlot::ALL.iter().enumerate().filter(|&(_, &slot)| features.uses(slot)) {
            let Some(found) = material.map(slot) else { continue };
            let Some(image) = &found.map.image else { continue };
            // Alpha is linear in either encoding.
            let is_alpha = found.channel == 3;
            let encoding = if slot.holds_colors() || is_alpha { Encoding::Srgb } else { Encoding::Linear };
            let sampler =
                SamplerKey { wraps: found.map.layout.wraps, is_nearest: found.map.layout.is_nearest };
            let serves = |binding: &Binding| {
                binding.texture.image_address == Arc::as_ptr(image).addr()
                    && binding.sampler == sampler
                    && (binding.texture.encoding == encoding || is_alpha)
            };
            let texture = maps.bindings.iter().position(serves).unwrap_or(maps.bindings.len());
            if texture == MAX_MATERIAL_TEXTURES {
                continue;
            }
            let is_normal_map = matches!(slot, MapSlot::Normal | MapSlot::ClearcoatNormal);
            if texture == maps.bindings.len() {
                let placeholder = match slot {
                    _ if is_normal_map => [128, 128, 255, 255],
                    MapSlot::Color => [128, 128, 128, 255],
                    MapSlot::Emission => [0, 0, 0, 255],
                    // Rough, and no metal.
                    MapSlot::Metallic => [0, 255, 0, 255],
                    _ => [255; 4],
                };
                maps.bindings.push(Binding { texture: textures.want(image, encoding), sampler, placeholder });
            }
            maps.layout.sources[index] =
                Some(MapSource { texture: texture as u8, channel: found.channel as u8 });
            if maps.further_uv_set == 0 {
                maps.further_uv_set = found.map.uv_set();
            }
            if is_normal_map && !features.height_map {
                maps.tangent_uv_set.get_or_insert(found.map.uv_set());
            }
        }
        maps.layout.texture_count = maps.bindings.len() as u8;
        maps
    }

    pub(super) fn texture_of(&self, slot: MapSlot) -> Option<TextureKey> {
        Some(self.bindings[usize::from(self.layout.source_of(slot)?.texture)].texture)
    }

    pub(super) fn textures(&self) -> impl Iterator<Item = TextureKey> {
        self.bindings.iter().map(|binding| binding.texture)
    }

    /// Makes the bind group again if its textures have changed.
    pub(super) fn bind(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        textures: &Textures,
        shared: &mut SharedBindings,
    ) {
        let mut view = |binding: &Binding| match textures.get(binding.texture) {
            Some(view) => view.clone(),
            None => shared.placeholder(gpu, binding.placeholder),
        };
        let views: Vec<_> = self.bindings.iter().map(&mut view).collect();
        if views == self.bound {
            return;
        }
        let samplers: Vec<_> =
            self.bindings.iter().map(|binding| shared.sampler(gpu, binding.sampler)).collect();
        let resources =
            views.iter().zip(&samplers).flat_map(|(view, sampler)| [TextureView(view), Sampler(sampler)]);
        self.bind_group = Some(gpu.bind("maps", &layouts.maps[views.len()], resources));
        self.bound = views;
    }
}

impl SharedBindings {
    fn placeholder(&mut self, gpu: &Gpu, color: [u8; 4]) -> wgpu::TextureView {
        self.placeholders.entry(color).or_insert_with(|| textures::of_one_color(gpu, color)).clone()
    }

    fn sampler(&mut self, gpu: &Gpu, key: SamplerKey) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = key.wraps.map(|wrap| match wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            _ => wgpu::AddressMode::Repeat,
        });
        let descriptor = wgpu::SamplerDescriptor {
            label: Some("material map"),
            address_mode_u,
            address_mode_v,
            mag_filter: if key.is_nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if !gpu.filters_anisotropically || key.is_nearest { 1 } else { 8 },
            ..Default::default()
        };
        self.samplers.entry(key).or_insert_with(|| gpu.device.create_sampler(&descriptor)).clone()
    }
}
