//! The search field, which takes a query.

use egui::{Id, Key, Label, Margin, RichText, TextEdit, Ui};
use pluck_core::document::Combine;
use pluck_core::format::printable;
use pluck_core::query::{Query, TERMS};
use pluck_core::steps::SelectFound;
use pluck_core::syntax::SyntaxError;
use pluck_core::text::counted;

use super::Rows;
use crate::action::{Action, ActionContext};
use crate::theme::{self, Icon};
use crate::widgets::{left_by, select_all};

#[derive(Default)]
pub struct Search {
    pub wants_focus: bool,
    text: String,
    /// While there is one, the rows stay as the last good query left them.
    error: Option<SyntaxError>,
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, state: &ActionContext, rows: &mut Rows, actions: &mut Vec<Action>) {
        let id = Id::unique("search");
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui.ctx(), id, &self.text);
        }
        let title =
            egui::Sides::new().height(14.0).show(ui, |ui| ui.label(theme::caption("Hierarchy")), help_icon).0;
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .hint_text(theme::hint("Search…"))
            .prefix(theme::icon(Icon::Search).size(13.0).color(theme::WEAK));
        let field =
            ui.add(field.desired_width(f32::INFINITY).margin(Margin::symmetric(6, 4))).labelled_by(title.id);
        let (is_entered, is_escaped) = (left_by(&field, Key::Enter), left_by(&field, Key::Escape));
        if field.changed() {
            self.parse(rows);
        }
        if self.text.trim().is_empty() {
            return;
        }

        if let Some(found) =
            rows.query().filter(|query| query.compares_shapes()).and_then(|query| state.found(query, actions))
        {
            rows.set_found(found);
        }
        rows.refresh(state.session.document());
        if is_entered && self.error.is_none() {
            actions.extend(select(rows));
        }
        let summary = |ui: &mut Ui| {
            let words = match &self.error {
                Some(error) => {
                    RichText::new(printable(self.text.get(error.span.clone()).unwrap_or_default()))
                        .color(theme::ERROR)
                }
                None => RichText::new(summary(rows)).weak(),
            };
            ui.add(Label::new(words.small()).truncate())
        };
        let is_cleared =
            egui::Sides::new().shrink_left().show(ui, summary, |ui| ui.small_button("Clear").clicked()).1;
        if let Some(error) = &self.error {
            ui.add(Label::new(RichText::new(&error.message).small().weak()).wrap());
        }
        if is_cleared || is_escaped {
            self.text.clear();
            self.parse(rows);
        }
    }

    fn parse(&mut self, rows: &mut Rows) {
        // A quoted name finds things while it is still being typed.
        let close_quote = |error| format!("{}\"", self.text).parse().map_err(|_| error);
        let parsed = (!self.text.trim().is_empty()).then(|| self.text.parse::<Query>().or_else(close_quote));
        self.error = parsed.transpose().map(|query| rows.set_query(query)).err();
    }
}

/// What the query finds; where that is nothing, the groups that it names.
fn select(rows: &Rows) -> Option<Action> {
    if let Some(found) = rows.found().filter(|found| found.nodes.is_empty()) {
        return Some(Action::Select(found.groups.clone(), Combine::Replace));
    }
    Some(Action::run(SelectFound(rows.query()?.clone())))
}

fn summary(rows: &Rows) -> String {
    let Some(found) = rows.found() else { return "Comparing shapes…".into() };
    match (found.nodes.len(), found.groups.len()) {
        (0, 0) => "No match".into(),
        (0, groups) => format!("{} found. Enter selects.", counted(groups, "group")),
        (nodes, _) => format!("{} found. Enter selects.", pluck_core::text::grouped(nodes)),
    }
}

fn help_icon(ui: &mut Ui) {
    let icon = ui.label(theme::icon(Icon::CircleQuestionMark).size(13.0).color(theme::WEAK));
    icon.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, "Search syntax"));
    if !icon.hovered() {
        return;
    }
    icon.show_tooltip_ui(|ui| {
        ui.label("The search finds the objects for which all terms hold:");
        egui::Grid::new("terms").spacing([14.0, 3.0]).min_row_height(16.0).show(ui, |ui| {
            for term in TERMS {
                ui.label(RichText::new(term.example).monospace().color(theme::ACCENT));
                ui.weak(term.finds);
                ui.end_row();
            }
        });
    });
}
