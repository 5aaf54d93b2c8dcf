//! How one row looks, and which part of it was clicked.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use pluck_core::format::printable;
use pluck_core::text::{counted, grouped};
use pluck_core::workspace::Session;

use super::rows::Row;
use crate::theme::{self, Icon};
use crate::widgets::{Fitted, large_shapes};

pub const HEIGHT: f32 = 22.0;
const INDENT: f32 = 10.0;
const ICON: f32 = 18.0;

pub struct Shown {
    pub body: Response,
    pub name_rect: Rect,
    pub fold_clicked: bool,
    pub eye_clicked: bool,
    pub lock_clicked: bool,
}

/// Deep rows stop moving right, so that there is always room for a name.
pub fn indent(rect: Rect, depth: u32) -> f32 {
    rect.left() + 4.0 + (depth as f32 * INDENT).min(rect.width() - 140.0).max(0.0)
}

/// `object_count` is how many objects the row holds.
pub fn show(ui: &Ui, rect: Rect, row: Row, session: &Session, object_count: u32, is_lit: bool) -> Shown {
    let (scene, selection, painter) = (session.scene(), session.document().selection(), ui.painter());
    let (name, own, placement) = (scene.name(row.id), scene.flags(row.id), scene.placement(row.id));
    let id = ui.scope_id().with(row.id);
    let body = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
    let is_selected = selection.contains(row.id);
    body.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &name));

    let is_hovered = body.contains_pointer() && ui.ctx().dragged_id().is_none_or(|dragged| dragged == id);
    let fill = match (is_selected, selection.active() == Some(row.id)) {
        (_, true) => theme::ACTIVE,
        (true, _) => theme::SELECTED,
        _ => theme::PANEL,
    };
    let fill = if is_hovered || is_lit { fill.lerp_to_gamma(Color32::WHITE, 0.1) } else { fill };
    if fill != theme::PANEL {
        painter.add(large_shapes::fill(rect.with_max_y(rect.max.y - 1.0).shrink2(vec2(4.0, 0.0)), 4.0, fill));
    }

    let cell = |left: f32| Rect::from_min_size(pos2(left, rect.top()), vec2(ICON, HEIGHT));
    let glyph = |cell: Rect, icon: Icon, color| theme::paint_icon(painter, cell.center(), icon, 13.0, color);
    // Only the row under the pointer, or a screen reader, needs its buttons as widgets of their own.
    let has_widgets = is_hovered || ui.ctx().accesskit_node_builder(id, |_| ()).is_some();
    let clicked_at = body.interact_pointer_pos().filter(|_| body.clicked());
    let button = |cell: Rect, icon: Icon, color: Color32, verb: &str| {
        let widget = has_widgets.then(|| {
            let response = ui.interact(cell, id.with(cell.left() as i32), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}")));
            response.on_hover_text(verb)
        });
        match if widget.as_ref().is_some_and(Response::hovered) { Color32::WHITE } else { color } {
            Color32::TRANSPARENT => {}
            color => glyph(cell, icon, color),
        }
        widget.is_some_and(|widget| widget.clicked()) || clicked_at.is_some_and(|at| cell.contains(at))
    };
    let left = indent(rect, row.depth);
    let fold_clicked = row.is_open.is_some_and(|is_open| {
        let (icon, verb) =
            if is_open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
        button(cell(left), icon, theme::WEAK, verb)
    });
    // An eye or a lock is bright where it is set, and dim where it is inherited or not set.
    let lock = match (own.locked, placement.flags.locked) {
        (true, _) => (Icon::Lock, theme::TEXT, "Unlock"),
        (_, true) => (Icon::Lock, theme::FAINT, "Lock"),
        _ => (Icon::LockOpen, if is_hovered { theme::WEAK } else { Color32::TRANSPARENT }, "Lock"),
    };
    let eye = match (own.hidden, placement.flags.hidden) {
        (true, _) => (Icon::EyeOff, theme::TEXT, "Show"),
        (_, true) => (Icon::EyeOff, theme::FAINT, "Hide"),
        _ => (Icon::Eye, if is_hovered || is_selected { theme::WEAK } else { theme::FAINT }, "Hide"),
    };
    let (lock_cell, eye_cell) = (cell(rect.right() - 2.0 * ICON - 14.0), cell(rect.right() - ICON - 12.0));
    let lock_clicked = button(lock_cell, lock.0, lock.1, lock.2);
    let eye_clicked = button(eye_cell, eye.0, eye.1, eye.2);

    let kind = theme::icon_of(session.kind_of(row.id));
    let color = match (placement.visible, row.matches) {
        (false, _) if is_selected => theme::WEAK,
        (false, _) => theme::FAINT,
        (_, false) => theme::WEAK,
        _ if is_selected => Color32::WHITE,
        _ => theme::TEXT,
    };
    glyph(cell(left + ICON - 2.0), kind, if is_selected { theme::ACCENT } else { color.gamma_multiply(0.7) });
    let name_rect = Rect::from_x_y_ranges(left + 2.0 * ICON + 1.0..=lock_cell.left(), rect.y_range());
    let note = if row.is_open.is_some() && object_count > 0 {
        Some((grouped(object_count as usize), counted(object_count as usize, "object")))
    } else {
        let text = session.readings().get(row.id).map(|reading| reading.text(session.lengths()));
        text.map(|text| (text.clone(), text))
    };
    let count_width = note.map_or(0.0, |(shown, spoken)| {
        ui.ctx().accesskit_node_builder(id, |node| node.set_description(spoken));
        let color = if is_selected { theme::TEXT } else { theme::WEAK.gamma_multiply(0.85) };
        painter
            .text(name_rect.right_center(), Align2::RIGHT_CENTER, shown, FontId::proportional(11.5), color)
            .width()
            + 6.0
    });
    let (font, width) = (FontId::proportional(13.5), name_rect.width() - count_width);
    let Fitted { galley, is_shortened } = Fitted::new(painter, &printable(&name), font, color, width);
    let body = if is_shortened { body.on_hover_text(printable(&name)) } else { body };
    painter.galley(pos2(name_rect.left(), rect.center().y - galley.size().y / 2.0), galley, color);
    Shown { body, name_rect, fold_clicked, eye_clicked, lock_clicked }
}
