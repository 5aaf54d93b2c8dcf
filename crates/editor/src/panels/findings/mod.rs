//! The findings panel: a tab for all findings, and one for each search.

mod details;
mod faults;
mod histogram;
mod searches;
mod table;

use egui::{Margin, Rect, RichText, Ui, vec2};
use pluck_core::component::FindingKind;
use pluck_core::findings::{self, List};
use pluck_core::format::printable;
use pluck_core::text::counted;
use pluck_core::workspace::FileRequest;

use self::details::Details;
use self::searches::Search;
use self::table::Table;
use super::cells::ROW_HEIGHT;
use super::{Panel, PanelInfo, Place};
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self};
use crate::widgets::{Output, at_right_end, left_by, plain_field};

const PLACE: Place = Place::Bottom { area: "findings", height: 290.0 };

pub(super) const ALL: PanelInfo = PanelInfo {
    name: "findings",
    label: "Findings panel",
    hint: "Changes, deviations, clashes, faults and your own remarks",
    menu: "View",
    keys: &["Shift+F8"],
    place: PLACE,
    is_remembered: false,
    new: |_| Box::new(ListTab::new(None)),
};

pub(super) const CHANGES: PanelInfo = PanelInfo {
    name: "changes",
    label: "Changes",
    hint: "What has changed since another version",
    keys: &[],
    new: |_| Box::new(ListTab::new(Some(FindingKind::Change))),
    ..ALL
};

pub(super) const DEVIATIONS: PanelInfo = PanelInfo {
    name: "deviations",
    label: "Check a scan",
    hint: "Which objects a scan shows to be off",
    menu: "Mesh",
    keys: &[],
    new: |_| Box::new(ListTab::new(Some(FindingKind::Deviation))),
    ..ALL
};

pub(super) const CLASHES: PanelInfo = PanelInfo {
    name: "clashes",
    label: "Find clashes",
    hint: "Objects that run into each other",
    menu: "Mesh",
    keys: &["Shift+F4"],
    new: |_| Box::new(ListTab::new(Some(FindingKind::Clash))),
    ..ALL
};

pub(super) const FAULTS: PanelInfo = PanelInfo {
    name: "faults",
    label: "Check meshes",
    hint: "Holes, flipped faces and other faults",
    menu: "Mesh",
    keys: &["F4"],
    new: |_| Box::<faults::FaultsTab>::default(),
    ..ALL
};

/// The name of the panel that lists the findings of a kind.
pub fn tab_of(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Change => CHANGES.name,
        FindingKind::Deviation => DEVIATIONS.name,
        FindingKind::Clash => CLASHES.name,
        FindingKind::Fault | FindingKind::Remark => ALL.name,
    }
}

impl Panel for faults::FaultsTab {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        if !state.session.wants_faults() {
            out.actions.push(Action::WantFaults(true));
        }
        header(ui, FAULTS.name, out, |ui, out| faults::controls(ui, state, out));
        footer(ui, self.summary(state));
        theme::panel(theme::PANEL, Margin::symmetric(10, 5))
            .show(ui, |ui| ui.horizontal_wrapped(|ui| faults::fixes(ui, state, out.actions)));
        self.table(ui, state.session, out.actions);
    }

    fn while_closed(&mut self, state: &ActionContext, actions: &mut Vec<Action>) {
        if state.session.wants_faults() {
            actions.push(Action::WantFaults(false));
        }
    }
}

#[derive(Default)]
struct ListTab {
    /// `None` for all.
    kind: Option<FindingKind>,
    was_open: bool,
    search: Search,
    table: Table,
    details: Details,
}

impl ListTab {
    fn new(kind: Option<FindingKind>) -> Self {
        Self { kind, ..Self::default() }
    }

    /// From right to left.
    fn controls(&mut self, ui: &mut Ui, state: &ActionContext, lists: &[List], out: &mut Output) {
        let count = self.table.count_to_send();
        ui.add_enabled_ui(count > 0, |ui| {
            ui.menu_button(format!("Send {}…", counted(count, "finding")), |ui| {
                theme::space_as_menu(ui);
                for (ending, label) in [("bcf", "As BCF issues…"), ("html", "As a web page…")] {
                    if ui.button(label).clicked() {
                        out.actions.push(Action::SendFindings { ending, lists: self.table.to_send(lists) });
                    }
                }
                if ui.button("As a table (CSV)…").clicked() {
                    let lists = self.table.to_send(lists);
                    let csv = Box::new(move || findings::csv(&lists));
                    out.actions.push(Action::File(FileRequest::ChooseFor("csv", csv)));
                }
            })
            .response
            .on_hover_text("All that are listed, or those picked with Ctrl+click");
        });
        self.table.controls(ui, state.session, out.actions);
    }

    fn summary(&self, state: &ActionContext, lists: &[List]) -> RichText {
        if let Some(cause) = self.search.problem(self.kind, state.session) {
            return RichText::new(printable(&cause)).color(theme::ERROR);
        }
        match (self.kind, lists.first()) {
            (Some(_), Some(list)) => {
                let parts = [list.findings.summary.clone(), findings::ages(&list.findings)];
                RichText::new(printable(parts.join("   ·   ").trim_end_matches([' ', '·'])))
                    .color(theme::TEXT)
            }
            (kind, _) => RichText::new(searches::hint(kind)).weak(),
        }
    }
}

impl Panel for ListTab {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        self.was_open = true;
        let session = state.session;
        let mut lists = match self.kind {
            Some(kind) => Vec::from_iter(session.findings_of(kind).cloned()),
            None => session.findings().to_vec(),
        };
        // The answer to the last question must not pass for the answer to one that can't be asked.
        lists.retain(|_| self.search.problem(self.kind, session).is_none());
        self.table.follow(&lists, self.kind);
        header(ui, self.kind.map_or(ALL.name, tab_of), out, |ui, out| self.controls(ui, state, &lists, out));
        footer(ui, self.summary(state, &lists));
        let side = egui::Panel::right("finding").frame(theme::panel(theme::PANEL, Margin::symmetric(10, 6)));
        let widest = (ui.available_width() * 0.4).clamp(240.0, 600.0);
        side.default_size(340.0)
            .size_range(240.0..=widest)
            .show(ui, |ui| self.details.show(ui, state, &lists, out));
        theme::panel(theme::PANEL, Margin::symmetric(10, 5)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                self.search.controls(ui, self.kind, state, lists.first(), out.actions)
            });
        });
        self.table.show(ui, &lists, session, out.actions);
    }

    fn while_closed(&mut self, _: &ActionContext, actions: &mut Vec<Action>) {
        if std::mem::take(&mut self.was_open) {
            actions.push(Action::LeaveFinding);
        }
    }
}

/// The tabs, and the controls of the one that is `open`.
fn header(ui: &mut Ui, open: &'static str, out: &mut Output, controls: impl FnOnce(&mut Ui, &mut Output)) {
    let row = |ui: &mut Ui| {
        for (panel, title) in [
            (ALL, "All findings"),
            (CHANGES, "Changes"),
            (DEVIATIONS, "Scan"),
            (CLASHES, "Clashes"),
            (FAULTS, "Faults"),
        ] {
            if super::tabs::tab(ui, title, panel.name == open).clicked() && panel.name != open {
                out.actions.push(Verb::Panel(panel.name).into());
            }
        }
        at_right_end(ui, |ui| {
            super::close_button(ui, "Close the findings", open, out.actions);
            controls(ui, out);
        });
    };
    theme::panel(theme::PANEL, Margin { left: 6, right: 6, top: 5, bottom: 0 })
        .show(ui, |ui| ui.horizontal(row));
}

/// A field whose text belongs to the panel. Returns whether Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> bool {
    left_by(&plain_field(ui, label, text, hint, width), egui::Key::Enter)
}

fn footer(ui: &mut Ui, summary: RichText) {
    super::cells::footer(ui, "findings summary", summary);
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
