//! Words over the picture. The painter's clip rectangle is the viewport.

use egui::{Align2, Color32, Painter, vec2};
use pluck_core::format::printable;
use pluck_core::workspace::Session;

use crate::theme;

/// The hovered object's name, beside the pointer.
pub fn paint_name(painter: &Painter, prefix: &str, name: &str) {
    let Some(at) = painter.ctx().pointer_hover_pos() else { return };
    let name: String = printable(name).chars().take(120).collect();
    theme::paint_tag(painter, at + vec2(16.0, 20.0), Align2::LEFT_TOP, format!("{prefix}{name}"));
}

/// Says that the selection is isolated, or what dropping a file would do.
pub fn paint_modes(painter: &Painter, session: &Session) {
    let rect = painter.clip_rect();
    if session.scene().is_isolating() {
        let lift = if session.viewpoint.cut.is_some() { 66.0 } else { 12.0 };
        let at = rect.left_bottom() + vec2(12.0, -lift);
        theme::paint_tag(painter, at, Align2::LEFT_BOTTOM, "Isolated: press / to return".into());
    }
    if painter.ctx().input(|input| !input.raw.hovered_files.is_empty()) {
        let veil = Color32::from_black_alpha(90);
        painter.rect(rect.shrink(8.0), 8, veil, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        let words = if session.scene().is_empty() { "Drop to open" } else { "Drop to add to the scene" };
        theme::paint_tag(painter, rect.center(), Align2::CENTER_CENTER, words.into());
    }
}
