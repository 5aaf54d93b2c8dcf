//! Dragging rows to reorder or reparent them.

use egui::{Rect, Ui};
use pluck_core::document::Command;
use pluck_core::scene::{NodeId, Scene};

use super::row;
use super::rows::Row;
use crate::theme;

/// Where dragged rows would go: a parent, and the child in front of which.
pub type Landing = (Option<NodeId>, Option<NodeId>);

/// The middle of a row means into it, and its edges mean beside it. Paints the mark for it.
pub fn landing(ui: &Ui, scene: &Scene, row: Row, rect: Rect, pointer_y: f32) -> Landing {
    let share = (pointer_y - rect.top()) / rect.height();
    let mark = |y: f32, depth: u32| {
        ui.painter().hline(row::indent(rect, depth) + 14.0..=rect.right() - 8.0, y, (2.0, theme::ACCENT))
    };
    let parent = scene.parent(row.id);
    if share < 0.28 {
        mark(rect.top(), row.depth);
        (parent, Some(row.id))
    } else if share < 0.72 {
        ui.painter().rect_stroke(
            rect.shrink2(egui::vec2(4.0, 0.5)),
            4,
            (1.5, theme::ACCENT),
            egui::StrokeKind::Inside,
        );
        (Some(row.id), None)
    } else if row.is_open == Some(true) {
        mark(rect.bottom(), row.depth + 1);
        (Some(row.id), scene.children(Some(row.id)).first().copied())
    } else {
        mark(rect.bottom(), row.depth);
        (parent, scene.children(parent).iter().copied().skip_while(|&id| id != row.id).nth(1))
    }
}

pub fn command(nodes: Vec<NodeId>, (parent, before): Landing) -> Option<Command> {
    // Letting go where the drag began is a change of mind, and no mistake to report.
    (parent.as_slice() != nodes).then_some(Command::Reparent { nodes, parent, before })
}

/// Scrolls while the pointer is near the top or the bottom of the list.
pub fn scroll_at_edges(ui: &Ui, pointer_y: f32) {
    let calm = ui.clip_rect().shrink(row::HEIGHT);
    let beyond = pointer_y.clamp(calm.top(), calm.bottom().max(calm.top())) - pointer_y;
    if beyond != 0.0 {
        ui.scroll_with_delta_animation(
            egui::vec2(0.0, beyond.clamp(-60.0, 60.0) / 2.0),
            egui::style::ScrollAnimation::none(),
        );
        ui.ctx().request_repaint();
    }
}
