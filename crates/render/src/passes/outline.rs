//! The silhouette outline.
//!
//! The objects are drawn into the stencil buffer alone, which then says where they are and where
//! they are seen. Not every backend can read a stencil, so two stencil-tested triangles copy it to
//! a mask. The outline is every pixel outside the mask and within a fixed distance of it, which
//! gives an even width whatever the shape, and follows the holes in cut-outs.

use glam::Vec4;
use pluck_model::camera::{PixelRect, View};

use super::pipeline::{PipelineSpec, SCREEN, shader, stencil_test};
use crate::Gpu;
use crate::color::rgba;
use crate::layouts::Layouts;
use crate::targets::scissor;

#[derive(Clone, Copy)]
pub(crate) struct OutlineStyle {
    pub color: [u8; 3],
    pub opacity: f32,
    /// In points.
    pub width: f64,
}

pub(crate) struct OutlinePass {
    mark: wgpu::RenderPipeline,
    outline: wgpu::RenderPipeline,
}

impl OutlinePass {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let module = shader(gpu, "outline", &[SCREEN, include_str!("outline.wgsl")]);
        let mark = PipelineSpec {
            depth_stencil: Some(stencil_test(gpu, wgpu::CompareFunction::Less)),
            ..PipelineSpec::new(gpu, "stencil to mask", &module, ("cover_with_number", "mark_fragment"))
        };
        let outline = PipelineSpec {
            layouts: &[None, Some(&layouts.source), Some(&layouts.uniform)],
            ..PipelineSpec::new(gpu, "outline", &module, ("cover_screen", "outline_fragment"))
        };
        Self { mark: mark.build(gpu), outline: outline.build(gpu) }
    }

    /// Copies the stencil of a pass in which a silhouette was just drawn to its colour target.
    pub fn mark(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.mark);
        for level in 0..2 {
            pass.set_stencil_reference(level);
            pass.draw(0..3, level..level + 1);
        }
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        [mask, style]: [&wgpu::BindGroup; 2],
        area: PixelRect,
        whole: PixelRect,
    ) {
        pass.set_pipeline(&self.outline);
        pass.set_bind_group(1, mask, &[]);
        pass.set_bind_group(2, style, &[]);
        scissor(pass, area);
        pass.draw(0..3, 0..1);
        scissor(pass, whole);
    }
}

impl OutlineStyle {
    pub fn uniform(&self, view: &View) -> [Vec4; 2] {
        [rgba(self.color, self.opacity), Vec4::new((self.width * view.scale_factor()) as f32, 0.0, 0.0, 0.0)]
    }
}
