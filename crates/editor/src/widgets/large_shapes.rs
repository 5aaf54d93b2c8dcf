//! The shapes that cover most of the window, drawn with shaders of their own.
//!
//! egui's one shader can filter, dither and blend. On a software adapter it takes longer over these
//! shapes than a draft of the scene does.

use std::sync::OnceLock;

use egui::{Color32, PaintCallbackInfo, Rect, Shape};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};

struct Pipelines {
    picture: wgpu::RenderPipeline,
    fill: wgpu::RenderPipeline,
    nearest: wgpu::Sampler,
    linear: wgpu::Sampler,
}

struct Picture {
    texture: wgpu::TextureView,
    is_stretched: bool,
    bindings: OnceLock<wgpu::BindGroup>,
}

struct Fill {
    color: Color32,
    radius: f32,
}

/// Without this, the shapes are not drawn.
pub fn install(RenderState { device, target_format, renderer, .. }: &RenderState) {
    let module = device.create_shader_module(wgpu::include_wgsl!("large_shapes.wgsl"));
    let constants = [("IS_LINEAR", f64::from(target_format.is_srgb()))];
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let pipeline = |fragment, blend| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: options.clone(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..(*target_format).into() })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    };
    let sampler = |filter| {
        device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        })
    };
    renderer.write().callback_resources.insert(Pipelines {
        picture: pipeline("picture_fragment", None),
        fill: pipeline("fill_fragment", Some(wgpu::BlendState::ALPHA_BLENDING)),
        nearest: sampler(wgpu::FilterMode::Nearest),
        linear: sampler(wgpu::FilterMode::Linear),
    });
}

/// The texture is gamma-encoded, and is taken to be opaque.
pub fn picture(rect: Rect, texture: wgpu::TextureView, is_stretched: bool) -> Shape {
    Callback::new_paint_callback(rect, Picture { texture, is_stretched, bindings: OnceLock::new() }).into()
}

/// An opaque rectangle with round corners.
pub fn fill(rect: Rect, radius: f32, color: Color32) -> Shape {
    Callback::new_paint_callback(rect, Fill { color, radius }).into()
}

impl CallbackTrait for Picture {
    fn prepare(
        &self,
        device: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(pipelines) = resources.get::<Pipelines>() {
            let sampler = if self.is_stretched { &pipelines.linear } else { &pipelines.nearest };
            let entries = [
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&self.texture),
                },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
            ];
            let layout = &pipelines.picture.get_bind_group_layout(0);
            let descriptor = wgpu::BindGroupDescriptor { label: Some("picture"), layout, entries: &entries };
            self.bindings.get_or_init(|| device.create_bind_group(&descriptor));
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some((pipelines, bindings)) = resources.get::<Pipelines>().zip(self.bindings.get()) {
            pass.set_pipeline(&pipelines.picture);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

impl CallbackTrait for Fill {
    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(pipelines) = resources.get::<Pipelines>() {
            let radius = (self.radius * info.pixels_per_point).min(100.0) as u8;
            let style = u32::from_le_bytes([self.color.r(), self.color.g(), self.color.b(), radius]);
            pass.set_pipeline(&pipelines.fill);
            pass.draw(0..3, style..style + 1);
        }
    }
}
