//! The silhouette outline.
//!
//! The objects are drawn into the stencil buffer alone, which then says where they are and where
//! they are seen. Not every backend can read a stencil, so two stencil-tested triangles copy it to
//! a mask. The outline is every pixel outside the mask and within a fixed distance of it, which
//! gives an even width whatever the shape, and follows the holes in cut-outs.

use glam::Vec4;
use pluck_model::camera::PixelRect;

use super::pipeline::{PipelineSpec, SCREEN, stencil_test};
use crate::color::rgba;
use crate::stage::Stage;
use crate::targets::{Target, Targets, scissor};

#[derive(Clone, Copy)]
pub(crate) struct OutlineStyle {
    pub color: [u8; 3],
    pub opacity: f32,
    /// In points.
    pub width: f64,
    /// Whether the line also runs round what stands in front of the objects.
    pub rounds_covers: bool,
}

const SOURCES: &[&str] = &[SCREEN, include_str!("outline.wgsl")];

/// Copies the stencil of a pass in which a silhouette was just drawn to its colour target.
pub(crate) fn mark(pass: &mut wgpu::RenderPass, stage: &Stage) {
    let spec = || PipelineSpec {
        depth_stencil: Some(stencil_test(stage.gpu, wgpu::CompareFunction::Less)),
        ..PipelineSpec::new(stage.gpu, SOURCES, ("cover_with_number", "mark_fragment"))
    };
    let Some(pipeline) = stage.pipeline("stencil to mask", spec) else { return };
    pass.set_pipeline(&pipeline);
    for level in 0..2 {
        pass.set_stencil_reference(level);
        pass.draw(0..3, level..level + 1);
    }
}

/// Draws round the mask, within `area`.
pub(crate) fn draw(
    pass: &mut wgpu::RenderPass,
    stage: &Stage,
    targets: &Targets,
    style: OutlineStyle,
    area: PixelRect,
) {
    let &Stage { gpu, layouts, view, .. } = stage;
    let groups = [None, Some(&layouts.source), Some(&layouts.uniform)];
    let spec = || PipelineSpec::new(gpu, SOURCES, ("cover_screen", "outline_fragment")).binding(&groups);
    let Some(pipeline) = stage.pipeline("outline", spec) else { return };
    let width = (style.width * view.scale_factor()) as f32;
    let sizes = Vec4::new(width, stage.mirror.shows_a_cloud().into(), style.rounds_covers.into(), 0.0);
    let uniform = [rgba(style.color, style.opacity), sizes];
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(1, &layouts.bind_source(gpu, &targets.get(Target::Mask)), &[]);
    pass.set_bind_group(2, &layouts.bind_uniform(gpu, "outline", &uniform), &[]);
    scissor(pass, area);
    pass.draw(0..3, 0..1);
    scissor(pass, targets.whole());
}
