//! The bind group layouts that the mirror and the passes share.

use glam::UVec2;
use wgpu::{BindingType, SamplerBindingType, ShaderStages};

use crate::Gpu;
use crate::targets::{HDR, attachment};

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
    /// Stands in for a texture that a shader declares and doesn't read.
    pub blank: wgpu::TextureView,
}

pub(crate) const UNIFORM: BindingType = uniform(false);
pub(crate) const INTEGERS: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub(crate) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let (image, texels) = (texture(true, false), texture(false, false));
        let shadow_map = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let lighting = [
            UNIFORM,
            image,
            SAMPLER,
            image,
            shadow_map,
            BindingType::Sampler(SamplerBindingType::Comparison),
        ];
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
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("source"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            blank: attachment(gpu, "blank", UVec2::ONE, HDR),
        }
    }

    pub fn bind_view(&self, gpu: &Gpu, globals: &wgpu::Buffer, table: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind("view", &self.view, [globals.as_entire_binding(), wgpu::BindingResource::TextureView(table)])
    }

    pub fn bind_source(&self, gpu: &Gpu, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind("source", &self.source, [wgpu::BindingResource::TextureView(texture)])
    }

    pub fn bind_integers(&self, gpu: &Gpu, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind("integers", &self.integers, [wgpu::BindingResource::TextureView(texture)])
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
    let entries = types.iter().zip(0..).map(|(&ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    let entries: Vec<_> = entries.collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub(crate) fn texture(filterable: bool, multisampled: bool) -> BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}
