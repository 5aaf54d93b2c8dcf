use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Ui, vec2};
use glam::{DVec2, DVec3, IVec2};
use pluck_core::camera::{Camera, View};
use pluck_core::geometry::Aabb;
use pluck_core::workspace::Session;

/// Where the viewport is in the window, and the one mapping from egui's points to its pixels.
#[derive(Clone, Copy)]
pub struct Screen {
    pub rect: Rect,
    scale: f32,
}

impl Default for Screen {
    fn default() -> Self {
        Self { rect: Rect::from_min_size(Pos2::ZERO, vec2(4.0, 3.0)), scale: 1.0 }
    }
}

impl Screen {
    /// Whole pixels, so that the picture is never resampled.
    pub(super) fn new(ui: &Ui, max_side: u32) -> Self {
        let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
        Self { rect, scale: ui.pixels_per_point().min(max_side as f32 / rect.size().max_elem()) }
    }

    pub fn view(&self, session: &Session, camera: Camera) -> View {
        session
            .with_point_size(self.view_of(session.scene().bounds(), camera).with_cut(session.viewpoint.cut))
    }

    pub(super) fn view_of(&self, bounds: Aabb, camera: Camera) -> View {
        let size = self.position(self.rect.max).round().as_uvec2();
        View::new(camera.clear_of(bounds), size, bounds).with_scale_factor(self.scale.into())
    }

    pub(super) fn position(&self, at: Pos2) -> DVec2 {
        let offset = (at - self.rect.min) * self.scale;
        DVec2::new(offset.x.into(), offset.y.into())
    }

    pub(super) fn pixel(&self, at: Pos2) -> IVec2 {
        // A mouse reports the corner of a pixel, which rounding in points may put just outside it.
        (self.position(at) + 0.01).floor().as_ivec2()
    }

    pub fn place(&self, view: &View, point: DVec3) -> Option<Pos2> {
        view.project(point).map(|at| self.rect.min + vec2(at.x as f32, at.y as f32) / self.scale)
    }
}
