//! Draws every object's number straight to an integer target. A large region would take hundreds
//! of stencil batches, and takes one pass this way.

use glam::IVec2;
use pluck_model::camera::PixelRect;
use pluck_scene::pick::Region;
use pluck_scene::scene::NodeId;
use wgpu::LoadOp;

use super::shift_viewport;
use crate::Pending;
use crate::passes::mesh::{Purpose, Recorder, cut};
use crate::picture::Effort;
use crate::recording::Recording;
use crate::stage::{Stage, culling_frustum};
use crate::targets::{self, CLEAR, attachment, begin_pass, color_attachment};

/// The object that shows at each pixel of a rectangle.
#[derive(Clone, Debug)]
pub struct IdImage {
    rect: PixelRect,
    /// Row by row. Slot 0 is nothing.
    slots: Vec<u32>,
    /// The node in slot `i + 1`.
    nodes: Vec<NodeId>,
}

impl IdImage {
    /// The object at a pixel of the view, locked or not. Outside the rectangle there is none.
    pub fn at(&self, pixel: IVec2) -> Option<NodeId> {
        let offset = self.rect.contains(pixel).then(|| (pixel - self.rect.min).as_uvec2())?;
        let slot = self.slots.get(offset.y as usize * self.rect.size().x as usize + offset.x as usize)?;
        self.nodes.get((*slot as usize).wrapping_sub(1)).copied()
    }

    /// The objects that have a pixel in `region`, locked or not, in id order.
    pub fn objects_in(&self, region: &Region) -> Vec<NodeId> {
        let mut seen = vec![false; self.nodes.len() + 1];
        for (pixel, &slot) in self.rect.pixels().zip(&self.slots) {
            if let Some(seen @ false) = seen.get_mut(slot as usize) {
                *seen = region.contains(pixel);
            }
        }
        let mut objects: Vec<_> =
            self.nodes.iter().zip(&seen[1..]).filter(|(_, seen)| **seen).map(|(&node, _)| node).collect();
        objects.sort_unstable();
        objects
    }
}

pub(crate) fn render_ids(stage: &Stage, rect: PixelRect) -> Pending<IdImage> {
    let Stage { gpu, scene, view, mirror, view_bindings, .. } = *stage;
    let Some(rect) = rect.intersection(&view.rect()) else {
        return Pending::ready(gpu, IdImage { rect: view.rect(), slots: Vec::new(), nodes: Vec::new() });
    };
    let ids = attachment(gpu, "ids", rect.size(), targets::ID);
    let depth = attachment(gpu, "id depth", rect.size(), gpu.depth_format);
    let mut recording = Recording::new(stage, Effort::Whole);
    recording.draw(&mirror.draws(Some(&culling_frustum(scene, view, rect))), |encoder, portion| {
        let colors = [color_attachment(&ids, portion.load(CLEAR))];
        let mut pass = begin_pass(encoder, "ids", colors, Some((&depth, portion.load(LoadOp::Clear(0.0)))));
        shift_viewport(&mut pass, view, rect);
        pass.set_bind_group(0, view_bindings, &[]);
        Recorder::new(stage, Purpose::Ids).draw(&mut pass, portion.draws);
        if portion.is_last {
            cut::label_fills(&mut pass, stage, Purpose::Ids, None);
        }
    });
    let nodes = mirror.objects().map(|(_, object)| object.node).collect();
    Pending::of_texture(gpu, recording.into_last_encoder(), ids.texture(), move |bytes| IdImage {
        rect,
        slots: bytemuck::pod_collect_to_vec(&bytes),
        nodes,
    })
}
