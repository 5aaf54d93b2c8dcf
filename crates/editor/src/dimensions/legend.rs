//! The legend of a colouring, on a picture.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Painter, Rect, vec2};
use pluck_core::camera::View;
use pluck_core::colouring::{Colouring, Entry};
use pluck_core::format::printable;
use pluck_core::scene::Scene;

use super::Ink;

const ROW: f32 = 19.0;
const MARGIN: f32 = 14.0;

pub(super) struct Legend {
    title: String,
    entries: Vec<(String, Color32)>,
}

/// Objects without a value are drawn as clay.
pub fn swatch_colour(entry: &Entry) -> Color32 {
    crate::theme::rgb(entry.colour.unwrap_or([214, 212, 208]))
}

impl Legend {
    /// With the entries that have an object in the view.
    pub(super) fn of(colouring: &Colouring, scene: &Scene, view: &View) -> Self {
        let frustum = view.frustum(view.rect());
        let is_in_view = |&id| {
            scene.contains(id) && scene.placement(id).visible && frustum.touches(&scene.placement(id).bounds)
        };
        let shown = colouring
            .entries
            .iter()
            .filter(|entry| entry.count.is_some() || entry.objects.iter().any(is_in_view));
        Self {
            title: colouring.title.clone(),
            entries: shown.map(|entry| (entry.label.clone(), swatch_colour(entry))).collect(),
        }
    }

    /// In points.
    pub(super) fn width(&self) -> f32 {
        let labels = self.entries.iter().map(|(label, _)| label).chain([&self.title]);
        labels.map(|label| label.chars().count()).max().unwrap_or(0).clamp(12, 56) as f32 * 7.0
            + 20.0
            + 2.0 * MARGIN
    }

    /// Along the picture's right side.
    pub(super) fn paint(&self, painter: &Painter, picture: Rect, ink: Ink) {
        let most = ((picture.height() - 40.0) / ROW) as usize;
        let shown = if self.entries.len() >= most { most.saturating_sub(2) } else { self.entries.len() };
        let mut rows = vec![(self.title.clone(), None)];
        rows.extend(self.entries[..shown].iter().map(|(label, colour)| (label.clone(), Some(*colour))));
        if shown < self.entries.len() {
            rows.push((format!("and {} more", self.entries.len() - shown), None));
        }
        for (index, (label, colour)) in rows.into_iter().enumerate() {
            let at = picture.right_top() + vec2(MARGIN - self.width(), MARGIN + index as f32 * ROW);
            let indent = if colour.is_some() { 20.0 } else { 0.0 };
            if let Some(colour) = colour {
                painter.rect_filled(Rect::from_min_size(at + vec2(0.0, 1.0), vec2(13.0, 13.0)), 2, colour);
            }
            let mut words =
                LayoutJob::simple_singleline(printable(&label).into(), FontId::proportional(13.0), ink.line);
            words.wrap = TextWrapping::truncate_at_width(self.width() - 2.0 * MARGIN - indent);
            painter.galley(at + vec2(indent, 0.0), painter.layout_job(words), ink.line);
        }
    }
}
