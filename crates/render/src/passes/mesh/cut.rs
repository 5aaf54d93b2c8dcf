//! Draws the fills and the lines of a section.
//!
//! They are geometry that the CPU has cut, and no stencil trick. So they hold for any number of
//! objects at once, and the picture, the picks and an exported drawing all agree.

use std::ops::Range;

use pluck_scene::scene::NodeId;

use super::Purpose;
use super::pipelines::{color_targets, depth_stencil};
use crate::mirror::{CutLine, FillVertex};
use crate::passes::pipeline::{COMMON, IN_FRONT, PipelineSpec, buffer_of, constants, depth_test};
use crate::stage::Stage;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    /// `None` for the lines.
    fill: Option<Purpose>,
    is_on_dark: bool,
}

/// For the shaded scene.
pub(crate) fn paint_fills(pass: &mut wgpu::RenderPass, stage: &Stage, is_on_dark: bool) {
    draw_fills(pass, stage, Variant { fill: Some(Purpose::Solid), is_on_dark }, 0..usize::MAX);
}

/// For a pick or a silhouette: the fill of one object, or with `None` all of them.
pub(crate) fn label_fills(
    pass: &mut wgpu::RenderPass,
    stage: &Stage,
    purpose: Purpose,
    object: Option<NodeId>,
) {
    let Some(cut) = stage.cut else { return };
    let vertices = object.map_or(Some(0..usize::MAX), |object| cut.fill_of.get(&object).cloned());
    draw_fills(pass, stage, Variant { fill: Some(purpose), is_on_dark: false }, vertices.unwrap_or(0..0));
}

/// Over the finished scene.
pub(crate) fn draw_lines(pass: &mut wgpu::RenderPass, stage: &Stage, is_on_dark: bool) {
    for chunk in stage.cut.iter().flat_map(|cut| &cut.lines) {
        let Some(pipeline) = pipeline(stage, Variant { fill: None, is_on_dark }) else { return };
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, chunk.buffer.slice(..));
        pass.draw(0..4, 0..chunk.elements.len() as u32);
    }
}

fn draw_fills(pass: &mut wgpu::RenderPass, stage: &Stage, variant: Variant, vertices: Range<usize>) {
    for chunk in stage.cut.iter().flat_map(|cut| &cut.fills) {
        let Range { start, end } = chunk.elements;
        let [first, last] =
            [vertices.start, vertices.end].map(|index| (index.clamp(start, end) - start) as u32);
        if first < last
            && let Some(pipeline) = pipeline(stage, variant)
        {
            pass.set_pipeline(&pipeline);
            pass.set_vertex_buffer(0, chunk.buffer.slice(..));
            pass.draw(first..last, 0..1);
        }
    }
}

fn pipeline(stage @ &Stage { gpu, layouts, .. }: &Stage, variant: Variant) -> Option<wgpu::RenderPipeline> {
    const LINE: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32];
    const FILL: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Float32];
    let common = |entry_points| PipelineSpec {
        constants: constants(&[("ON_DARK", variant.is_on_dark)]),
        ..PipelineSpec::new(gpu, &[COMMON, include_str!("cut.wgsl")], entry_points)
            .binding(&[Some(&layouts.view)])
    };
    stage.pipeline(("section", variant), || match variant.fill {
        None => PipelineSpec {
            vertices: vec![buffer_of::<CutLine>(wgpu::VertexStepMode::Instance, &LINE)],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            depth_stencil: Some(depth_test(gpu, IN_FRONT, false)),
            ..common(("line_vertex", "line_fragment"))
        },
        Some(purpose) => PipelineSpec {
            vertices: vec![buffer_of::<FillVertex>(wgpu::VertexStepMode::Vertex, &FILL)],
            cull_mode: Some(wgpu::Face::Back),
            targets: color_targets(purpose),
            depth_stencil: depth_stencil(gpu, purpose),
            samples: if purpose.has_samples() { gpu.samples() } else { 1 },
            ..common(match purpose {
                Purpose::StencilPick | Purpose::Ids => ("fill_vertex", "id_fragment"),
                Purpose::Silhouette => ("fill_vertex", "silhouette_fragment"),
                _ => ("fill_vertex", "fill_fragment"),
            })
        },
    })
}
