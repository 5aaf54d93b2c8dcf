//! The menus that choose a list's columns, and what it is totalled by.

use egui::{Popup, PopupCloseBehavior, Ui};
use pluck_core::camera::UpAxis;
use pluck_core::format::printable;
use pluck_core::list::{Choice, Layout, Table};

use crate::widgets::name_list;

/// What lists are most often totalled by.
const FIRST: [&str; 4] = ["class", "material", "storey", "Type"];

#[derive(Default)]
pub struct Choices {
    columns: Choice,
    totals: Vec<String>,
    lists_objects: bool,
    filter: String,
}

impl Choices {
    pub fn layout(&self, up: UpAxis) -> Layout {
        Layout {
            columns: self.columns.clone(),
            totals: self.totals.clone(),
            lists_objects: self.lists_objects,
            is_brief: true,
            up,
        }
    }

    /// From right to left.
    pub fn show(&mut self, ui: &mut Ui, table: &Table) {
        self.menu(ui, "Columns".into(), "Columns", |choices, ui| choices.column_menu(ui, table));
        let totals = self.totals.iter().map(|name| printable(name)).collect::<Vec<_>>().join(", ");
        let title = if totals.is_empty() { "Totals".into() } else { format!("Totals by {totals:.40}") };
        self.menu(ui, title, "Totals", |choices, ui| choices.totals_menu(ui, table));
    }

    fn menu(&mut self, ui: &mut Ui, title: String, name: &str, content: impl FnOnce(&mut Self, &mut Ui)) {
        let button = ui.button(title);
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
        if button.clicked() {
            self.filter.clear();
        }
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(320.0);
            content(self, ui);
        });
    }

    fn column_menu(&mut self, ui: &mut Ui, table: &Table) {
        let mut shown = match &self.columns {
            Choice::Named(names) => names.clone(),
            _ => table.columns.iter().skip(self.totals.len()).map(|column| column.heading.clone()).collect(),
        };
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.columns, Choice::Usual, "Those that suit");
            ui.selectable_value(&mut self.columns, Choice::All, "All");
            ui.selectable_value(&mut self.columns, Choice::Named(vec!["name".into()]), "Only the name");
        });
        if let Some(name) =
            name_list(ui, &table.available, &mut self.filter, |name| shown.iter().any(|other| other == name))
        {
            toggle(&mut shown, name);
            self.columns = Choice::Named(shown);
        }
    }

    fn totals_menu(&mut self, ui: &mut Ui, table: &Table) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.lists_objects, "Keep a row for each object");
            if ui.add_enabled(!self.totals.is_empty(), egui::Button::new("No totals")).clicked() {
                self.totals.clear();
            }
        });
        let mut names = table.available.clone();
        names.sort_by_key(|name| FIRST.iter().position(|first| first == name).unwrap_or(FIRST.len()));
        if let Some(name) =
            name_list(ui, &names, &mut self.filter, |name| self.totals.iter().any(|other| other == name))
        {
            toggle(&mut self.totals, name);
        }
    }
}

fn toggle(names: &mut Vec<String>, name: &str) {
    match names.iter().position(|other| other == name) {
        Some(index) => _ = names.remove(index),
        None => names.push(name.to_owned()),
    }
}
