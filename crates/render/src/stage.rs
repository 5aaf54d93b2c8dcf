//! What every pass is given.

use std::sync::atomic::AtomicBool;

use glam::IVec2;
use pluck_model::camera::{PixelRect, View};
use pluck_model::geometry::{Aabb, Frustum};
use pluck_scene::scene::Scene;

use crate::Gpu;
use crate::layouts::Layouts;
use crate::mirror::{CutBuffers, Lod, Mirror, Page, Style};

/// A scene and a view, on the GPU and ready for passes.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub scene: &'a Scene,
    pub view: &'a View,
    /// The part of the view that the targets show: all of it, but for a tile.
    pub area: PixelRect,
    pub mirror: &'a Mirror,
    pub lod: &'a Lod,
    pub cut: Option<&'a CutBuffers>,
    pub view_bindings: &'a wgpu::BindGroup,
    /// Is set when a pipeline is not ready. With `None`, the stage waits for it.
    pub lacks_pipeline: Option<&'a AtomicBool>,
}

impl Stage<'_> {
    /// `None` if the device has refused it.
    pub fn page(&self, style: &Style) -> Option<&Page> {
        if style.is_simplified {
            self.lod.page(style.page)
        } else {
            self.mirror.pages[style.page as usize].as_ref()
        }
    }

    pub fn frustum(&self) -> Frustum {
        culling_frustum(self.scene, self.view, self.area)
    }

    /// The pixels of the target that things within `bounds` can touch, outlines included.
    pub fn area_of(&self, bounds: Aabb) -> Option<PixelRect> {
        let margin = IVec2::splat((8.0 * self.view.scale_factor()).ceil() as i32);
        let corners: Option<Vec<_>> =
            bounds.corners().into_iter().map(|corner| self.view.project(corner)).collect();
        let in_view = corners.map_or(self.area, |corners| {
            let pixels = corners.iter().map(|corner| corner.as_ivec2());
            let (min, max) =
                pixels.fold((IVec2::MAX, IVec2::MIN), |(min, max), pixel| (min.min(pixel), max.max(pixel)));
            PixelRect { min: min.saturating_sub(margin), max: max.saturating_add(margin) }
        });
        let PixelRect { min, max } = in_view.intersection(&self.area)?;
        Some(PixelRect { min: min - self.area.min, max: max - self.area.min })
    }
}

/// Holds all that can show in `crop`. A dot or a line reaches beyond where its vertices project.
pub(crate) fn culling_frustum(scene: &Scene, view: &View, crop: PixelRect) -> Frustum {
    let widest = if scene.totals().strokes > 0 { view.widest_dot() } else { 0.0 };
    let margin = (widest * view.scale_factor() / 2.0).ceil() as i32;
    view.frustum(PixelRect { min: crop.min - margin, max: crop.max + margin })
}
