//! The checks panel: the faults of meshes, and the clashes between objects.

mod clashes;
mod faults;

use egui::{Align, Layout, Margin, Rect, RichText, Ui, vec2};

use super::cells::ROW_HEIGHT;
use super::{Panel, PanelInfo, Place};
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::Output;

pub(super) const FAULTS: PanelInfo = PanelInfo {
    name: "faults",
    label: "Check meshes",
    hint: "Holes, flipped faces and other faults",
    menu: "Mesh",
    keys: &["F4"],
    place: Place::Bottom { area: "checks", height: 200.0 },
    is_remembered: false,
    new: |_| Box::<faults::FaultsTab>::default(),
};

pub(super) const CLASHES: PanelInfo = PanelInfo {
    name: "clashes",
    label: "Find clashes",
    hint: "Objects that run into each other",
    menu: "Mesh",
    keys: &["Shift+F4"],
    place: Place::Bottom { area: "checks", height: 200.0 },
    is_remembered: false,
    new: |_| Box::<clashes::ClashesTab>::default(),
};

impl Panel for faults::FaultsTab {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        if !state.session.wants_faults() {
            out.actions.push(Action::WantFaults(true));
        }
        header(ui, FAULTS.name, out, |ui, out| faults::controls(ui, state, out.actions));
        footer(ui, self.summary(state));
        self.table(ui, state.session, out.actions);
    }

    fn while_closed(&mut self, state: &ActionContext, actions: &mut Vec<Action>) {
        if state.session.wants_faults() {
            actions.push(Action::WantFaults(false));
        }
    }
}

impl Panel for clashes::ClashesTab {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        self.was_open = true;
        header(ui, CLASHES.name, out, |ui, out| self.controls(ui, state, out));
        footer(ui, self.summary(state.session));
        clashes::show(ui, self, state.session, out.actions);
    }

    /// Leaving the clashes brings back what showing one had set aside.
    fn while_closed(&mut self, state: &ActionContext, actions: &mut Vec<Action>) {
        let has_isolated = state.session.focused_clash().is_some() && state.session.scene().is_isolating();
        if std::mem::take(&mut self.was_open) && has_isolated {
            actions.push(Verb::Isolate.into());
        }
    }
}

/// The tabs, and the controls of the one that is `open`.
fn header(ui: &mut Ui, open: &'static str, out: &mut Output, controls: impl FnOnce(&mut Ui, &mut Output)) {
    let row = |ui: &mut Ui| {
        for (name, title) in [(FAULTS.name, "Faults"), (CLASHES.name, "Clashes")] {
            if super::tabs::tab(ui, title, name == open).clicked() && name != open {
                out.actions.push(Verb::Panel(name).into());
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if theme::icon_button(ui, Icon::X, "Close the checks", false).clicked() {
                out.actions.push(Verb::Panel(open).into());
            }
            controls(ui, out);
        });
    };
    theme::panel(theme::PANEL, Margin { left: 6, right: 6, top: 5, bottom: 0 })
        .show(ui, |ui| ui.horizontal(row));
}

fn footer(ui: &mut Ui, summary: RichText) {
    egui::Panel::bottom("checks summary")
        .frame(theme::panel(theme::PANEL, Margin::symmetric(10, 3)))
        .show(ui, |ui| ui.add(egui::Label::new(summary.small()).truncate()));
    ui.spacing_mut().item_spacing.y = 0.0;
}

/// The place of the headings, with their background.
fn heading_row(ui: &mut Ui) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    ui.painter().rect_filled(rect, 0, theme::BAR);
    rect
}

/// Calls `show` with the number and the place of each row that is in view.
fn rows(ui: &mut Ui, count: usize, mut show: impl FnMut(&mut Ui, usize, Rect)) {
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, places| {
        for place in places {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
            show(ui, place, rect);
        }
    });
}

/// Divides a row from the left.
fn cells<const N: usize>(row: Rect, widths: [f32; N]) -> [Rect; N] {
    let mut left = row.left();
    widths.map(|width| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left, row.y_range())
    })
}
