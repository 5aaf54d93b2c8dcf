//! Dragging rows to reorder or reparent them.

use egui::{Rect, Ui};
use pluck_core::query::describe;
use pluck_core::scene::{NodeId, Scene};
use pluck_core::steps::Reparent;

use super::row;
use super::rows::Row;
use crate::action::Action;
use crate::theme;

/// Where dragged rows would go. The default is the end of the top level.
#[derive(Clone, Copy, Default)]
pub struct DropTarget {
    parent: Option<NodeId>,
    /// The child in front of which they go.
    before: Option<NodeId>,
}

/// The middle of a row means into it, and its edges mean beside it. Paints the mark for it.
pub fn drop_target(ui: &Ui, scene: &Scene, row: Row, rect: Rect, pointer_y: f32) -> DropTarget {
    let share = (pointer_y - rect.top()) / rect.height();
    let mark = |y: f32, depth: u32| {
        ui.painter().hline(row::indent(rect, depth) + 14.0..=rect.right() - 8.0, y, (2.0, theme::ACCENT))
    };
    let parent = scene.parent(row.id);
    if share < 0.28 {
        mark(rect.top(), row.depth);
        DropTarget { parent, before: Some(row.id) }
    } else if share < 0.72 {
        let frame = rect.shrink2(egui::vec2(4.0, 0.5));
        ui.painter().rect_stroke(frame, 4, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
        DropTarget { parent: Some(row.id), before: None }
    } else if row.is_open == Some(true) {
        mark(rect.bottom(), row.depth + 1);
        DropTarget { parent: Some(row.id), before: scene.children(Some(row.id)).first().copied() }
    } else {
        mark(rect.bottom(), row.depth);
        let before = scene.children(parent).iter().copied().skip_while(|&id| id != row.id).nth(1);
        DropTarget { parent, before }
    }
}

impl DropTarget {
    pub fn action(self, scene: &Scene, nodes: Vec<NodeId>) -> Option<Action> {
        // Letting go where the drag began is a change of mind, and no mistake to report.
        if self.parent.as_slice() == nodes {
            return None;
        }
        let query = |id| describe(scene, &[id]).parse().expect("a description is a query");
        let step = Reparent { parent: self.parent.map(query), before: self.before.map(query) };
        Some(Action::RunOn(nodes, step.into()))
    }
}

/// Scrolls while the pointer is near the top or the bottom of the list.
pub fn scroll_at_edges(ui: &Ui, pointer_y: f32) {
    let calm = ui.clip_rect().shrink(row::HEIGHT);
    let beyond = pointer_y.clamp(calm.top(), calm.bottom().max(calm.top())) - pointer_y;
    if beyond != 0.0 {
        let delta = egui::vec2(0.0, beyond.clamp(-60.0, 60.0) / 2.0);
        ui.scroll_with_delta_animation(delta, egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}
