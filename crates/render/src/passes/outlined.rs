//! Finds the pixels of some objects from the slots that the scene's pass has left, at a cost that
//! doesn't depend on their geometry. That shows only what is solid and in front.

use std::sync::OnceLock;

use glam::UVec2;
use pluck_scene::scene::NodeId;
use wgpu::BindingResource::TextureView;

use super::pipeline::{COMMON, PipelineSpec, SCREEN};
use super::screen::scene_texture;
use crate::layouts;
use crate::mirror::Mirror;
use crate::stage::Stage;
use crate::targets::{ID, Target, Targets};

/// Drawing more primitives than this again, only for their outline, would make hovering slow.
pub(crate) const MOST_REDRAWN: usize = 200_000;
const WORDS_PER_ROW: usize = 256;

/// Some objects that get an outline. It holds for one layout of the mirror.
pub(crate) struct Outlined {
    /// Of all the objects but for the points of clouds. Counting stops once it is past [`MOST_REDRAWN`].
    pub primitives: usize,
    bits: OnceLock<wgpu::TextureView>,
}

impl Outlined {
    pub fn new(mirror: &Mirror, nodes: &[NodeId]) -> Self {
        let mut primitives = 0;
        for slot in nodes.iter().flat_map(|&node| mirror.slot_of(node)) {
            let mesh = &mirror.object(slot).mesh;
            primitives +=
                if mesh.is_cloud() { mesh.triangle_count() } else { mesh.primitive_count() } as usize;
            if primitives > MOST_REDRAWN {
                break;
            }
        }
        Self { primitives, bits: OnceLock::new() }
    }

    fn bits(&self, &Stage { gpu, mirror, .. }: &Stage, nodes: &[NodeId]) -> &wgpu::TextureView {
        self.bits.get_or_init(|| {
            let mut words = vec![0_u32; (mirror.slot_count() / 32 + 1).next_multiple_of(WORDS_PER_ROW)];
            for slot in nodes.iter().flat_map(|&node| mirror.slot_of(node)) {
                words[slot as usize / 32] |= 1 << (slot % 32);
            }
            let size = UVec2::new(WORDS_PER_ROW as u32, (words.len() / WORDS_PER_ROW) as u32);
            let texture = gpu.data_texture("outlined slots", size, ID, 1);
            gpu.write_rows(&texture, 0, 0, &words);
            texture.create_view(&Default::default())
        })
    }

    /// Marks the pixels of `nodes` as seen, in a pass over the outline's mask.
    pub fn mark(&self, pass: &mut wgpu::RenderPass, stage: &Stage, targets: &Targets, nodes: &[NodeId]) {
        let gpu = stage.gpu;
        let spec = || {
            let sources = [COMMON, SCREEN, scene_texture(gpu), include_str!("outlined.wgsl")];
            let types = [layouts::texture(false, gpu.samples() > 1), layouts::INTEGERS];
            PipelineSpec::new(gpu, &sources, ("cover_screen", "outlined_fragment"))
                .binding(&[None, Some(&layouts::layout(gpu, "outlined", &types))])
        };
        let Some(pipeline) = stage.pipeline("outlined", spec) else { return };
        let inputs = [TextureView(&targets.get(Target::Slots)), TextureView(self.bits(stage, nodes))];
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(1, &gpu.bind("outlined", &pipeline.get_bind_group_layout(1), inputs), &[]);
        pass.draw(0..3, 0..1);
    }
}
