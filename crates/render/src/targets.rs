//! The textures that passes draw into.

use glam::UVec2;
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::Gpu;

/// Gamma-encoded, which is what egui and PNG files both take as it is.
pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const ID: TextureFormat = TextureFormat::R32Uint;

pub(crate) struct Targets {
    pub size: UVec2,
    /// The shaded scene, kept so that overlays can change without it being drawn again.
    pub shaded: TextureView,
    pub output: TextureView,
    depth: TextureView,
    /// What every pass draws into before it is resolved, when multisampling.
    samples: Option<TextureView>,
    spares: [std::cell::OnceCell<TextureView>; 3],
}

/// Textures that only some frames need, and that are made on first use.
#[derive(Clone, Copy)]
pub(crate) enum Spare {
    Mask,
    /// The shaded scene with the selection on it.
    Selected,
    Unfiltered,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let samples = gpu.samples();
        Self {
            size,
            shaded: attachment(gpu, "shaded scene", size, COLOR, 1),
            output: attachment(gpu, "picture", size, COLOR, 1),
            depth: attachment(gpu, "depth and stencil", size, gpu.depth_format, samples),
            samples: (samples > 1).then(|| attachment(gpu, "colour samples", size, COLOR, samples)),
            spares: Default::default(),
        }
    }

    pub fn spare(&self, gpu: &Gpu, spare: Spare) -> &TextureView {
        self.spares[spare as usize].get_or_init(|| attachment(gpu, "overlay scratch", self.size, COLOR, 1))
    }

    /// The depth and a colour target for a scene whose samples are read before they are resolved.
    pub fn unresolved_pass<'a>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        clear: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        begin_pass(
            encoder,
            "scene",
            (self.unresolved(gpu), None, LoadOp::Clear(clear)),
            Some((&self.depth, LoadOp::Clear(0.0))),
        )
    }

    pub fn unresolved(&self, gpu: &Gpu) -> &TextureView {
        self.samples.as_ref().unwrap_or_else(|| self.spare(gpu, Spare::Unfiltered))
    }

    /// A pass that clears `color` and the stencil, and has the scene's depth.
    pub fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        color: &TextureView,
        clear: wgpu::Color,
        depth: LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        let (view, resolve_target) =
            self.samples.as_ref().map_or((color, None), |samples| (samples, Some(color)));
        begin_pass(encoder, label, (view, resolve_target, LoadOp::Clear(clear)), Some((&self.depth, depth)))
    }
}

pub(crate) fn attachment(
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    format: TextureFormat,
    samples: u32,
) -> TextureView {
    let reading = match (format.is_depth_stencil_format(), samples) {
        (true, _) => TextureUsages::empty(),
        (false, 1) => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        (false, _) => TextureUsages::TEXTURE_BINDING,
    };
    let descriptor = wgpu::TextureDescriptor {
        sample_count: samples,
        ..texture_descriptor(label, size, format, TextureUsages::RENDER_ATTACHMENT | reading)
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

pub(crate) fn texture_descriptor(
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Begins a pass. The stencil, if there is one, starts at zero.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    (view, resolve_target, load): (&TextureView, Option<&TextureView>, LoadOp<wgpu::Color>),
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations { load, store },
        })],
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: Some(wgpu::Operations { load: LoadOp::Clear(0), store }),
        }),
        ..Default::default()
    })
}
