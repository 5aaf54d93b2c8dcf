//! The search for clashes, and its list. A click on a row shows that pair.

use egui::{Button, Margin, Rect, RichText, Role, Sense, Ui, WidgetInfo};
use pluck_core::checks::{ClashRequest, kind_word};
use pluck_core::format::printable;
use pluck_core::quantity;
use pluck_core::query::Query;
use pluck_core::text::{sentence, triple};
use pluck_core::workspace::{FileRequest, Session};

use super::{cells, heading_row, rows};
use crate::action::{Action, ActionContext};
use crate::panels::cells::{paint_row, paint_text};
use crate::theme;
use crate::widgets::Output;

#[derive(Default)]
pub(super) struct ClashesTab {
    pub was_open: bool,
    queries: [String; 2],
    clearance: String,
    /// Whether a pair is shown among all else, which in a building mostly covers it.
    shows_all: bool,
}

impl ClashesTab {
    /// From right to left.
    pub fn controls(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let session = state.session;
        let report = session.clashes().filter(|report| !report.clashes.list.is_empty());
        if ui.add_enabled(report.is_some(), Button::new("Save CSV…")).clicked() {
            let save =
                report.map(|report| FileRequest::ChooseFor("csv", Box::new(report.csv(session.scene()))));
            out.actions.extend(save.map(Action::File));
        }
        if ui.checkbox(&mut self.shows_all, "Show the rest").changed() {
            out.actions.extend(session.focused_clash().map(|(index, _)| self.show_clash(index)));
        }
        ui.separator();
        let mut starts =
            ui.add_enabled(self.request(session).is_ok(), theme::primary_button("Find")).clicked();

        let width = ((ui.available_width() - 280.0) / 2.0).clamp(80.0, 240.0);
        let (none, [first, second]) = (format!("0{}", session.lengths().suffix()), &mut self.queries);
        let fields = [
            ("Clearance", "Clearance", &mut self.clearance, none.as_str(), 60.0),
            ("and", "Second query", second, "everything", width),
            ("Between", "First query", first, "everything, or a query", width),
        ];
        for (caption, label, text, hint, width) in fields {
            let field = egui::TextEdit::singleline(text).hint_text(RichText::new(hint).color(theme::FAINT));
            let field = ui.add(field.margin(Margin::symmetric(6, 3)).desired_width(width));
            ui.weak(caption);
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(format!("{label} of clashes")));
            starts |= field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        }
        out.actions.extend(starts.then(|| self.request(session).ok()).flatten().map(Action::FindClashes));
    }

    pub fn summary(&self, session: &Session) -> RichText {
        match (self.request(session), session.clashes()) {
            (Err(cause), _) => RichText::new(sentence(&printable(&cause))).color(theme::ERROR),
            (_, Some(report)) if report.clashes.is_capped => RichText::new(report.summary()).color(theme::WARNING),
            (_, Some(report)) => RichText::new(report.summary()).weak(),
            _ => RichText::new("Objects clash if they cross or share some volume. With a clearance, also if they touch or are nearer than that.").weak(),
        }
    }

    pub fn show_clash(&self, index: usize) -> Action {
        Action::ShowClash { index, isolates: !self.shows_all }
    }

    fn request(&self, session: &Session) -> Result<ClashRequest, String> {
        let query = |text: &str| {
            (!text.trim().is_empty())
                .then(|| text.parse::<Query>().map_err(|error| error.message))
                .transpose()
        };
        let (lengths, typed) = (session.lengths(), self.clearance.trim());
        let clearance = if typed.is_empty() {
            0.0
        } else {
            quantity::number(typed, lengths.suffix().trim())? / lengths.factor
        };
        if clearance < 0.0 {
            return Err("a clearance can't be below 0".into());
        }
        Ok(ClashRequest {
            sides: [query(&self.queries[0])?, query(&self.queries[1])?],
            clearance,
            limit: None,
        })
    }
}

pub(super) fn show(ui: &mut Ui, tab: &ClashesTab, session: &Session, actions: &mut Vec<Action>) {
    for (cell, heading) in
        columns(heading_row(ui)).into_iter().zip(["First", "How", "Second", "Gap", "Where"])
    {
        paint_text(ui, cell, heading.into(), theme::WEAK, false);
    }
    let (scene, report) = (session.scene(), session.clashes());
    rows(ui, report.map_or(0, |report| report.clashes.list.len()), |ui, place, rect| {
        let Some(report) = report else { return };
        let clash = &report.clashes.list[place];
        let [first, second] = report.ids_of(clash).map(|id| {
            if scene.contains(id) { printable(&scene.name(id)).into_owned() } else { "(deleted)".into() }
        });
        let (row, is_focus) = (
            ui.interact(rect, ui.scope_id().with(place), Sense::CLICK),
            session.focused_clash().is_some_and(|(index, _)| index == place),
        );
        row.widget_info(|| {
            WidgetInfo::selected(Role::Row, true, is_focus, format!("Clash of {first} and {second}"))
        });
        paint_row(ui, rect, place, is_focus, row.hovered());
        if row.clicked() {
            actions.push(tab.show_clash(place));
        }

        let is_current = report.is_current(clash, scene);
        let gap = if clash.gap > 0.0 { session.lengths().length(clash.gap) } else { String::new() };
        let place = if is_current { triple(clash.point, ", ") } else { "Changed since the search".into() };
        for (column, (cell, text)) in
            columns(rect).into_iter().zip([first, kind_word(clash).into(), second, gap, place]).enumerate()
        {
            let colour = if matches!(column, 1 | 4) { theme::WEAK } else { theme::TEXT };
            paint_text(ui, cell, text, if is_current { colour } else { theme::FAINT }, false);
        }
    });
}

fn columns(row: Rect) -> [Rect; 5] {
    let name = ((row.width() - 440.0) / 2.0).clamp(100.0, 320.0);
    cells(row, [name, 84.0, name, 96.0, 260.0])
}
