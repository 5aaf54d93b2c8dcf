//! Draws the fills and the lines of a section.
//!
//! They are geometry that the CPU has cut, and no stencil trick. So they hold for any number of
//! objects at once, and the picture, the picks and an exported drawing all agree.

use std::ops::Range;

use pluck_scene::scene::NodeId;
use rustc_hash::FxHashMap;

use super::Purpose;
use super::pipelines::{color_targets, depth_stencil};
use crate::mirror::{CutLine, FillVertex};
use crate::passes::pipeline::{COMMON, IN_FRONT, PipelineSpec, depth_test, shader};
use crate::stage::Stage;

#[derive(Default)]
pub(crate) struct CutPass {
    module: Option<wgpu::ShaderModule>,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    /// `None` for the lines.
    fill: Option<Purpose>,
    is_on_dark: bool,
}

impl CutPass {
    /// For the shaded scene.
    pub fn paint_fills(&mut self, pass: &mut wgpu::RenderPass, stage: &Stage, is_on_dark: bool) {
        self.draw_fills(pass, stage, Variant { fill: Some(Purpose::Solid), is_on_dark }, 0..usize::MAX);
    }

    /// For a pick or a silhouette: the fill of one object, or with `None` all of them.
    pub fn label_fills(
        &mut self,
        pass: &mut wgpu::RenderPass,
        stage: &Stage,
        purpose: Purpose,
        object: Option<NodeId>,
    ) {
        let Some(cut) = stage.cut else { return };
        let vertices = object.map_or(Some(0..usize::MAX), |object| cut.fill_of.get(&object).cloned());
        self.draw_fills(
            pass,
            stage,
            Variant { fill: Some(purpose), is_on_dark: false },
            vertices.unwrap_or(0..0),
        );
    }

    /// Over the finished scene.
    pub fn draw_lines(&mut self, pass: &mut wgpu::RenderPass, stage: &Stage, is_on_dark: bool) {
        for chunk in stage.cut.iter().flat_map(|cut| &cut.lines) {
            pass.set_pipeline(self.pipeline(stage, Variant { fill: None, is_on_dark }));
            pass.set_vertex_buffer(0, chunk.buffer.slice(..));
            pass.draw(0..4, 0..chunk.elements.len() as u32);
        }
    }

    fn draw_fills(
        &mut self,
        pass: &mut wgpu::RenderPass,
        stage: &Stage,
        variant: Variant,
        vertices: Range<usize>,
    ) {
        for chunk in stage.cut.iter().flat_map(|cut| &cut.fills) {
            let Range { start, end } = chunk.elements;
            let [first, last] =
                [vertices.start, vertices.end].map(|index| (index.clamp(start, end) - start) as u32);
            if first < last {
                pass.set_pipeline(self.pipeline(stage, variant));
                pass.set_vertex_buffer(0, chunk.buffer.slice(..));
                pass.draw(first..last, 0..1);
            }
        }
    }

    fn pipeline(&mut self, &Stage { gpu, layouts, .. }: &Stage, variant: Variant) -> &wgpu::RenderPipeline {
        let module =
            &*self.module.get_or_insert_with(|| shader(gpu, "section", &[COMMON, include_str!("cut.wgsl")]));
        self.pipelines.entry(variant).or_insert_with(|| {
            let common = |entry_points| PipelineSpec::new(gpu, "section", module, entry_points);
            let spec = match variant.fill {
                None => PipelineSpec {
                    vertices: vec![wgpu::VertexBufferLayout {
                        array_stride: size_of::<CutLine>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &const { wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32] },
                    }],
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    depth_stencil: Some(depth_test(gpu, IN_FRONT, false)),
                    ..common(("line_vertex", "line_fragment"))
                },
                Some(purpose) => PipelineSpec {
                    vertices: vec![wgpu::VertexBufferLayout {
                        array_stride: size_of::<FillVertex>() as u64,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &const { wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Float32] },
                    }],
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
            };
            let constants = [("ON_DARK", f64::from(variant.is_on_dark))];
            PipelineSpec { constants: &constants, layouts: &[Some(&layouts.view)], ..spec }.build(gpu)
        })
    }
}
