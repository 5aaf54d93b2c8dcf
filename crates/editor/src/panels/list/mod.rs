//! The list panel: the selection, or what a query finds, as a table.

mod choices;
mod grid;

use std::sync::Arc;

use choices::Choices;
use egui::{Margin, RichText, Ui};
use grid::{Click, Grid};
use pluck_core::document::Combine;
use pluck_core::list::{Hidden, Table};
use pluck_core::query::Query;
use pluck_core::scene::{NodeId, Revision};
use pluck_core::text::{counted, grouped};
use pluck_core::workspace::{FileRequest, ListRequest, Session};

use crate::action::{Action, ActionContext};
use crate::panels::{Panel, PanelInfo, Place};
use crate::theme::{self};
use crate::widgets::{Output, at_right_end, plain_field};

pub(super) const PANEL: PanelInfo = PanelInfo {
    name: "list",
    label: "List panel",
    hint: "Sizes, areas, volumes and properties as a table",
    menu: "View",
    keys: &["F6"],
    place: Place::Bottom { area: "list", height: 260.0 },
    is_remembered: true,
    new: |_| Box::<ListPanel>::default(),
};

#[derive(Default)]
pub struct ListPanel {
    query: String,
    choices: Choices,
    /// What the listed nodes were taken from.
    source: Option<Listed>,
    nodes: Arc<Vec<NodeId>>,
    /// The selection that a click on a row has made. It must not become what is listed.
    own_selection: OwnSelection,
    grid: Option<Grid>,
    /// The row at which a Shift range starts, by its place on the screen.
    anchor: usize,
}

#[derive(PartialEq)]
enum Listed {
    Query(Query, Revision),
    Selection(u64),
    Scene(Revision),
}

#[derive(Default, PartialEq)]
enum OwnSelection {
    #[default]
    None,
    Coming,
    Is(u64),
}

impl Panel for ListPanel {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let actions = &mut *out.actions;
        let session = state.session;
        let query =
            Some(self.query.trim()).filter(|text| !text.is_empty()).map(str::parse::<Query>).transpose();
        if let Ok(query) = &query {
            self.follow(state, query.clone(), actions);
        }
        let hidden = match &self.source {
            Some(Listed::Query(query, _)) => Hidden::found_by(query),
            Some(Listed::Selection(_)) => Hidden::All,
            _ => Hidden::None,
        };
        let layout = self.choices.layout(session.viewpoint.up);
        let request = ListRequest { nodes: self.nodes.clone(), layout, hidden };
        if session.wanted_list() != Some(&request) {
            actions.push(Action::WantList(Some(request)));
        }
        if let Some(Ok(table)) = session.list()
            && !self.grid.as_ref().is_some_and(|grid| grid.shows(table))
        {
            self.grid = Some(Grid::new(table.clone(), self.grid.take()));
        }

        let bar = theme::panel(theme::PANEL, Margin { left: 10, right: 6, top: 5, bottom: 0 });
        bar.show(ui, |ui| ui.horizontal(|ui| self.controls(ui, actions)));
        let summary = match (&query, session.list()) {
            (Err(error), _) => RichText::new(pluck_core::text::sentence(&error.message)).color(theme::ERROR),
            (_, Some(Err(error))) => RichText::new(error).color(theme::ERROR),
            (_, Some(Ok(table))) => RichText::new(self.summary(table, session)).weak(),
            _ => RichText::new("Measuring…").weak(),
        };
        super::cells::footer(ui, "list totals", summary);
        match &mut self.grid {
            Some(grid) if !matches!(session.list(), Some(Err(_))) => {
                if let Some(click) = grid.show(ui, session) {
                    self.select(click, actions);
                }
            }
            _ => _ = ui.allocate_space(ui.available_size()),
        }
    }

    fn while_closed(&mut self, state: &ActionContext, actions: &mut Vec<Action>) {
        if state.session.wanted_list().is_some() {
            *self = Self::default();
            actions.push(Action::WantList(None));
        }
    }
}

impl ListPanel {
    fn controls(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.label(theme::caption("List"));
        at_right_end(ui, |ui| {
            super::close_button(ui, "Close the list", "list", actions);
            if ui.add_enabled(self.grid.is_some(), egui::Button::new("Save CSV…")).clicked() {
                actions.extend(
                    self.grid.as_ref().map(|grid| Action::File(FileRequest::ChooseFor("csv", grid.csv()))),
                );
            }
            if let Some(grid) = &self.grid {
                self.choices.show(ui, grid.table());
            }
            let hint = "The selection, or a query such as class:IfcWindow";
            if plain_field(ui, "List query", &mut self.query, hint, f32::INFINITY).changed() {
                ui.ctx().request_repaint();
            }
        });
    }

    /// With no query it lists the selection, and with none of that either, everything.
    fn follow(&mut self, state: &ActionContext, query: Option<Query>, actions: &mut Vec<Action>) {
        let session = state.session;
        let (scene, selection) = (session.scene(), session.document().selection());
        if self.own_selection == OwnSelection::Coming {
            self.own_selection = OwnSelection::Is(selection.revision());
        }
        let is_own = self.own_selection == OwnSelection::Is(selection.revision());
        let source = match (query, &self.source) {
            _ if session.is_previewing() => return,
            (Some(query), _) => Listed::Query(query.clone(), query.revision_in(scene)),
            (None, Some(Listed::Selection(_))) if is_own => return,
            _ if is_own || session.selected().objects.is_empty() => Listed::Scene(scene.outline_revision()),
            _ => Listed::Selection(selection.revision()),
        };
        if self.source.as_ref() != Some(&source) {
            self.nodes = match &source {
                Listed::Query(query, _) if query.compares_shapes() => {
                    let Some(found) = state.found(query, actions) else { return };
                    Arc::new(found.nodes.clone())
                }
                Listed::Query(query, _) => Arc::new(query.find(session.document()).nodes),
                Listed::Selection(_) => session.selected().counted.clone(),
                Listed::Scene(_) => Arc::new(scene.objects()),
            };
            self.source = Some(source);
        }
    }

    fn summary(&self, table: &Table, session: &Session) -> String {
        let (total, lengths) = (table.total, session.lengths());
        let whence = match self.source {
            Some(Listed::Query(..)) => "found",
            Some(Listed::Selection(_)) => "from the selection",
            _ => "in the scene",
        };
        let mut parts = vec![
            format!("{} {whence}", counted(total.objects, "object")),
            format!("Whole surface {}", lengths.area(total.area)),
        ];
        parts.extend(total.known_volume().map(|volume| format!("Volume {}", lengths.volume(volume))));
        if total.without_volume > 0 {
            parts.push(format!("{} open, of no volume", grouped(total.without_volume)));
        }
        if table.hidden_left_out > 0 {
            parts.push(format!("{} hidden, not counted", grouped(table.hidden_left_out)));
        }
        parts.join("   ·   ")
    }

    fn select(&mut self, Click { place, modifiers, is_double }: Click, actions: &mut Vec<Action>) {
        let Some(grid) = &self.grid else { return };
        if !modifiers.shift {
            self.anchor = place;
        }
        let nodes = grid.nodes_at(self.anchor.min(place)..=self.anchor.max(place));
        actions.extend(nodes.last().copied().map(Action::Reveal));
        if is_double {
            actions.push(Action::Frame(nodes.clone()));
        }
        actions
            .push(Action::Select(nodes, if modifiers.command { Combine::Toggle } else { Combine::Replace }));
        self.own_selection = OwnSelection::Coming;
    }
}
