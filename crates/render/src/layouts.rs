//! The bind group layouts that the mirror and the passes share.

use glam::UVec2;
use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use crate::Gpu;
use crate::targets::{DEPTH, HDR, attachment};

/// With the six that other groups bind, this makes the sixteen textures that every device allows.
pub(crate) const MAX_MATERIAL_TEXTURES: usize = 10;

pub(crate) struct Layouts {
    /// Group 0 of most pipelines: the globals and the object table.
    pub view: wgpu::BindGroupLayout,
    /// One material's part of a buffer.
    pub material: wgpu::BindGroupLayout,
    /// By the number of a material's textures, each with its sampler.
    pub maps: Vec<wgpu::BindGroupLayout>,
    pub lighting: wgpu::BindGroupLayout,
    pub glass_lighting: wgpu::BindGroupLayout,
    pub uniform: wgpu::BindGroupLayout,
    /// A texture to read texel by texel.
    pub source: wgpu::BindGroupLayout,
    /// For one texture of integers.
    pub integers: wgpu::BindGroupLayout,
    /// Linear, and clamped.
    pub sampler: wgpu::Sampler,
    pub environment_sampler: wgpu::Sampler,
    pub shadow_sampler: wgpu::Sampler,
    /// Stands in for a texture that a shader declares and doesn't read.
    pub blank: wgpu::TextureView,
    /// Stands in for the shadow map.
    pub no_shadows: wgpu::TextureView,
}

pub(crate) const UNIFORM: BindingType = uniform(false);
pub(crate) const INTEGERS: BindingType = texture_of(TextureSampleType::Uint, false);
pub(crate) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let (image, texels) = (texture(true, false), texture(false, false));
        let shadow_map = texture_of(TextureSampleType::Depth, false);
        let comparison = BindingType::Sampler(SamplerBindingType::Comparison);
        let lighting = [UNIFORM, image, SAMPLER, image, shadow_map, comparison];
        let linear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let mipmapped = wgpu::SamplerDescriptor { mipmap_filter: wgpu::MipmapFilterMode::Linear, ..linear };
        let repeating = wgpu::SamplerDescriptor { address_mode_u: wgpu::AddressMode::Repeat, ..mipmapped };
        let comparing =
            wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..linear };
        let layout = |label, types: &[BindingType]| layout(gpu, label, types);
        Self {
            view: layout("view", &[UNIFORM, texels]),
            material: layout("material", &[uniform(true)]),
            maps: (0..=MAX_MATERIAL_TEXTURES)
                .map(|count| layout("maps", &[image, SAMPLER].repeat(count)))
                .collect(),
            lighting: layout("lighting", &lighting),
            glass_lighting: layout("glass lighting", &[&lighting[..], &[INTEGERS, texels, UNIFORM]].concat()),
            uniform: layout("uniform", &[UNIFORM]),
            source: layout("source", &[texels]),
            integers: layout("integers", &[INTEGERS]),
            sampler: gpu.device.create_sampler(&mipmapped),
            environment_sampler: gpu.device.create_sampler(&repeating),
            shadow_sampler: gpu.device.create_sampler(&comparing),
            blank: attachment(gpu, "blank", UVec2::ONE, HDR),
            no_shadows: attachment(gpu, "no shadows", UVec2::ONE, DEPTH),
        }
    }

    pub fn bind_view(&self, gpu: &Gpu, globals: &wgpu::Buffer, table: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind("view", &self.view, [globals.as_entire_binding(), wgpu::BindingResource::TextureView(table)])
    }

    pub fn bind_source(&self, gpu: &Gpu, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind("source", &self.source, [wgpu::BindingResource::TextureView(texture)])
    }

    pub fn bind_uniform(&self, gpu: &Gpu, label: &str, value: &impl bytemuck::NoUninit) -> wgpu::BindGroup {
        gpu.bind(label, &self.uniform, [gpu.uniform(label, value).as_entire_binding()])
    }
}

const fn uniform(has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset, min_binding_size: None }
}

pub(crate) fn layout(gpu: &Gpu, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = ShaderStages::VERTEX_FRAGMENT;
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &types.iter().zip(0..).map(entry).collect::<Vec<_>>();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
}

pub(crate) fn texture(filterable: bool, multisampled: bool) -> BindingType {
    texture_of(TextureSampleType::Float { filterable }, multisampled)
}

const fn texture_of(sample_type: TextureSampleType, multisampled: bool) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}
