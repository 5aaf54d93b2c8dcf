//! The choice among the models in an archive.

use egui::{Checkbox, ScrollArea, TextWrapMode, Ui};
use pluck_core::format::printable;
use pluck_core::text::{counted, file_name};
use pluck_core::workspace::{ArchiveChoice, FileRequest, Purpose};

use super::modal::confirm;
use crate::action::Action;

pub struct ArchiveDialog {
    choice: ArchiveChoice,
    /// For each model.
    is_chosen: Vec<bool>,
}

impl ArchiveDialog {
    pub fn new(choice: ArchiveChoice) -> Self {
        Self { is_chosen: (0..choice.models.len()).map(|index| index == 0).collect(), choice }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let ArchiveChoice { purpose, archive, models, .. } = &self.choice;
        ui.horizontal(|ui| {
            ui.label(format!("{:.40} holds {}.", file_name(archive), counted(models.len(), "model")));
            for (label, state) in [("All", true), ("None", false)] {
                if ui.small_button(label).clicked() {
                    self.is_chosen.fill(state);
                }
            }
        });
        let row_height = ui.spacing().interact_size.y;
        let list = ScrollArea::vertical().max_height(300.0).auto_shrink([false, true]);
        list.show_rows(ui, row_height, models.len(), |ui, rows| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            for row in rows {
                let name = models[row].strip_prefix(archive).unwrap_or(&models[row]).to_string_lossy();
                ui.add(Checkbox::new(&mut self.is_chosen[row], printable(&name)));
            }
        });
        if confirm(ui, if *purpose == Purpose::Import { "Import" } else { "Open" }) {
            let chosen = models.iter().zip(&self.is_chosen).filter(|&(_, &is_chosen)| is_chosen);
            let chosen: Vec<_> = chosen.map(|(model, _)| model.clone()).collect();
            actions.push(Action::File(FileRequest::Use(*purpose, self.choice.paths_with(&chosen))));
        }
    }
}
