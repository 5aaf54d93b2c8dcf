//! Stencil picking for any number of objects.
//!
//! A stencil holds 255 values, so the candidates are drawn in batches of that many, each replacing
//! the stencil with its own value where it is nearest so far. Between batches the stencil is cleared
//! and the depth is kept. After each batch, one triangle for each value, tested `Equal`, writes the
//! candidate's number to an integer target: OpenGL can neither copy nor sample a stencil.
//!
//! The octree gives the objects near the pixel, and each mesh's range tree trims them to the runs of
//! primitives near it. The target is read back once, and the CPU then finds the point on the named object.

use glam::{IVec2, UVec2};
use pluck_model::camera::PixelRect;
use pluck_scene::scene::{IdSet, NodeId};
use wgpu::LoadOp;

use super::shift_viewport;
use crate::mirror::Draw;
use crate::passes::mesh::{Purpose, Recorder, cut};
use crate::passes::pipeline::{PipelineSpec, SCREEN, stencil_test};
use crate::picture::Effort;
use crate::recording::Recording;
use crate::stage::{Stage, culling_frustum};
use crate::targets::{self, CLEAR, attachment, begin_pass, color_attachment};
use crate::{Gpu, Pending};

const BATCH: usize = 255;

/// The answer of a stencil pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Picked {
    /// The object that shows at the pixel, locked or not.
    pub object: Option<NodeId>,
    /// How many pieces of objects were drawn to find it.
    pub candidates: usize,
}

pub(crate) struct StencilPass {
    numbers: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl StencilPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            numbers: attachment(gpu, "pick numbers", UVec2::ONE, targets::ID),
            depth: attachment(gpu, "pick depth and stencil", UVec2::ONE, gpu.depth_format),
        }
    }

    pub fn pick(&self, stage: &Stage, pixel: IVec2) -> Pending<Picked> {
        let Stage { gpu, scene, view, mirror, view_bindings, .. } = *stage;
        let crop = PixelRect::around(pixel, 0);
        let mut near = Vec::new();
        let candidates = crop.intersection(&view.rect()).map_or_else(Vec::new, |crop| {
            let frustum = culling_frustum(scene, view, crop);
            scene.octree().for_each_in(&frustum, |node, _| near.push(node));
            let mut candidates = mirror.candidates(&near, &frustum);
            if let Some(cut) = stage.cut {
                // A fill may be all there is of an object near the pixel.
                let drawn: IdSet = candidates.iter().map(|&(node, _)| node).collect();
                near.retain(|&node| !drawn.contains(node) && cut.fill_of.contains_key(&node));
                candidates.extend(near.iter().map(|&node| (node, Vec::new())));
            }
            candidates
        });
        if candidates.is_empty() {
            return Pending::ready(gpu, Picked::default());
        }

        let sources = [SCREEN, include_str!("stencil.wgsl")];
        let number = stage.pipeline("stencil to number", || PipelineSpec {
            targets: vec![targets::ID.into()],
            depth_stencil: Some(stencil_test(gpu, wgpu::CompareFunction::Equal)),
            samples: 1,
            ..PipelineSpec::new(gpu, &sources, ("cover_with_number", "number_fragment"))
        });
        let mut recording = Recording::new(stage, Effort::Whole);
        for (batch, earlier) in candidates.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let (numbers, depth) =
                if earlier == 0 { (CLEAR, LoadOp::Clear(0.0)) } else { (LoadOp::Load, LoadOp::Load) };
            recording.spend(batch.iter().flat_map(|(_, draws)| draws).map(Draw::cost).sum());
            let colors = [color_attachment(&self.numbers, numbers)];
            let mut pass =
                begin_pass(&mut recording.encoder, "stencil batch", colors, Some((&self.depth, depth)));
            shift_viewport(&mut pass, view, crop);
            pass.set_bind_group(0, view_bindings, &[]);
            let mut recorder = Recorder::new(stage, Purpose::StencilPick);
            for ((_, draws), value) in batch.iter().zip(1..) {
                pass.set_stencil_reference(value);
                recorder.draw(&mut pass, draws);
            }
            for (&(node, _), value) in batch.iter().zip(1..).filter(|_| stage.cut.is_some()) {
                pass.set_stencil_reference(value);
                cut::label_fills(&mut pass, stage, Purpose::StencilPick, Some(node));
            }
            pass.set_viewport(0.0, 0.0, 1.0, 1.0, 0.0, 1.0);
            let Some(number) = &number else { continue };
            pass.set_pipeline(number);
            for value in 1..=batch.len() as u32 {
                pass.set_stencil_reference(value);
                pass.draw(0..3, earlier + value..earlier + value + 1);
            }
        }
        let nodes: Vec<_> = candidates.into_iter().map(|(node, _)| node).collect();
        if !stage.is_complete() {
            return Pending::ready(gpu, Picked::default());
        }
        Pending::of_texture(gpu, recording.into_last_encoder(), self.numbers.texture(), move |bytes| {
            let number = bytemuck::pod_read_unaligned::<u32>(&bytes) as usize;
            Picked { object: nodes.get(number.wrapping_sub(1)).copied(), candidates: nodes.len() }
        })
    }
}
