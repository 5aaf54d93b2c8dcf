//! Choosing what the view is coloured by.

use egui::Ui;
use pluck_core::list::headings;
use pluck_core::steps::ColourBy;
use pluck_core::workspace::Session;

use crate::action::Action;
use crate::widgets::name_list;

/// What is most often wanted comes first, as far as the scene has it.
const FIRST: [&str; 7] = ["class", "storey", "material", "Type", "LongName", "volume", "area"];

pub struct ColourByDialog {
    names: Vec<String>,
    filter: String,
}

impl ColourByDialog {
    pub fn new(session: &Session) -> Self {
        let mut names = headings(session.document());
        names.sort_by_key(|name| FIRST.iter().position(|first| first == name).unwrap_or(FIRST.len()));
        Self { names, filter: String::new() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let is_chosen = |name: &str| session.colour_by.as_deref() == Some(name);
        if let Some(name) = name_list(ui, &self.names, &mut self.filter, is_chosen) {
            actions.push(Action::run(ColourBy((!is_chosen(name)).then(|| name.to_owned()))));
            ui.close();
        }
    }
}
