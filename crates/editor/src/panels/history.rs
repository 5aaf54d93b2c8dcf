//! The history panel: every step so far. A click goes back, or forward, to that point.

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Color32, FontId, Sense, Ui, vec2};
use pluck_core::workspace::History;

use crate::action::{Action, ActionContext, Verb};
use crate::panels::{Panel, PanelInfo, Place};
use crate::theme::{self};
use crate::widgets::{Output, at_right_end, scroll_to_row};

const ROW_HEIGHT: f32 = 22.0;

pub(super) const PANEL: PanelInfo = PanelInfo {
    name: "history",
    label: "History panel",
    hint: "Go back to any step",
    menu: "Edit",
    keys: &["F9"],
    place: Place::UnderInspector,
    is_remembered: true,
    new: |_| Box::<HistoryPanel>::default(),
};

#[derive(Default)]
pub struct HistoryPanel {
    /// The row that was current when the panel was last shown.
    followed: Option<usize>,
}

impl Panel for HistoryPanel {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let actions = &mut *out.actions;
        ui.horizontal(|ui| {
            ui.add_space(6.0);
            ui.label(theme::caption("History"));
            at_right_end(ui, |ui| {
                super::close_button(ui, "Close the history", "history", actions);
                state.button(ui, egui::Button::new("Copy as script"), Verb::CopyScript, actions);
            });
        });

        let history = state.session.history();
        // The document drops its oldest undo steps when they take too much memory.
        let earliest = history.done() - state.session.document().undo_count();
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = egui::ScrollArea::vertical().auto_shrink(false).animated(false);
        list.show_rows(ui, ROW_HEIGHT, history.entries().len() + 1, |ui, rows| {
            if self.followed.replace(history.done()) != Some(history.done()) {
                scroll_to_row(ui, history.done(), rows.start, ROW_HEIGHT);
            }
            for row in rows {
                if show_row(ui, history, row, row >= earliest) {
                    actions.push(Action::GoTo(row));
                }
            }
        });
    }
}

/// Row 0 is the start, and each further one an entry. Returns whether it was clicked.
fn show_row(ui: &mut Ui, history: &History, row: usize, is_reachable: bool) -> bool {
    let entry = row.checked_sub(1).map(|index| &history.entries()[index]);
    let (label, detail) =
        entry.map_or((history.start.as_str(), ""), |entry| (entry.label, entry.line.as_str()));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let is_current = row == history.done();
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::ListItem, is_reachable, is_current, format!("{row}. {label}"))
    });
    if is_current || (is_reachable && response.hovered()) {
        let fill = if is_current { theme::SELECTED } else { theme::CONTROL };
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), 4, fill);
    }

    let (color, detail_color) = match entry {
        _ if row > history.done() || !is_reachable => (theme::FAINT, theme::FAINT),
        Some(entry) if !entry.has_step() => (theme::TEXT, theme::WARNING),
        _ => (if is_current { Color32::WHITE } else { theme::TEXT }, theme::WEAK),
    };
    // A bare `delete` beside "Delete" would say nothing.
    let detail = if detail.eq_ignore_ascii_case(label) { "" } else { detail };
    let shown = if entry.is_some_and(|entry| !entry.has_step()) { "no step" } else { detail };
    let format = |font, color| TextFormat { valign: Align::Center, ..TextFormat::simple(font, color) };
    let mut job = LayoutJob::single_section(label.into(), format(FontId::proportional(13.5), color));
    job.append(&format!("{shown:.200}"), 8.0, format(FontId::monospace(11.0), detail_color));
    job.wrap = TextWrapping::truncate_at_width(rect.width() - 12.0);
    let galley = ui.painter().layout_job(job);
    let tooltip = match is_reachable {
        false => Some("Too long ago to go back to. It is still in the script.".into()),
        true => (galley.elided || shown != detail)
            .then(|| format!("{:.600}", if entry.is_some() { detail } else { label })),
    };
    ui.painter().galley(rect.left_center() + vec2(6.0, -galley.size().y / 2.0), galley, color);
    let response = match tooltip {
        Some(text) => response.on_hover_text(text),
        None => response,
    };
    is_reachable && response.clicked()
}
