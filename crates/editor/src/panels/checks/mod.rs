//! The checks panel: the faults of meshes, and the clashes between objects.

mod clashes;
mod faults;

use egui::{Align, Layout, Margin, Rect, RichText, Ui, vec2};

use super::cells::ROW_HEIGHT;
use crate::action::{ActionContext, Verb};
use crate::settings::ChecksTab;
use crate::theme::{self, Icon};
use crate::widgets::Output;

#[derive(Default)]
pub struct ChecksPanel {
    faults: faults::FaultsTab,
    clashes: clashes::ClashesTab,
}

impl ChecksPanel {
    pub fn show(&mut self, ui: &mut Ui, state: &ActionContext, tab: ChecksTab, out: &mut Output) {
        let bar = theme::panel(theme::PANEL, Margin { left: 6, right: 6, top: 5, bottom: 0 });
        let controls = |ui: &mut Ui| {
            for (other, name) in [(ChecksTab::Faults, "Faults"), (ChecksTab::Clashes, "Clashes")] {
                if super::tabs::tab(ui, name, other == tab).clicked() && other != tab {
                    out.actions.push(Verb::Checks(other).into());
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if theme::icon_button(ui, Icon::X, "Close the checks", false).clicked() {
                    out.actions.push(Verb::Checks(tab).into());
                }
                match tab {
                    ChecksTab::Faults => faults::controls(ui, state, out.actions),
                    ChecksTab::Clashes => self.clashes.controls(ui, state, out),
                }
            });
        };
        bar.show(ui, |ui| ui.horizontal(controls));
        let summary = match tab {
            ChecksTab::Faults => self.faults.summary(state),
            ChecksTab::Clashes => self.clashes.summary(state.session),
        };
        egui::Panel::bottom("checks summary")
            .frame(theme::panel(theme::PANEL, Margin::symmetric(10, 3)))
            .show(ui, |ui| ui.add(egui::Label::new(RichText::small(summary)).truncate()));
        ui.spacing_mut().item_spacing.y = 0.0;
        match tab {
            ChecksTab::Faults => self.faults.show(ui, state.session, out.actions),
            ChecksTab::Clashes => clashes::show(ui, &self.clashes, state.session, out.actions),
        }
    }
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
