//! Asks for a path by a text field, where the desktop has no file dialog.

use std::path::{Path, PathBuf};

use egui::Ui;
use pluck_core::text::file_name;
use pluck_core::workspace::{PathFacts, Purpose, Workspace};

use super::modal::{buttons, default_button};
use crate::theme;

pub struct PathField {
    text: String,
    is_new: bool,
    /// The user has confirmed, and it is not yet known what is at the path.
    is_confirmed: bool,
}

enum Verdict {
    Fine,
    Replaces,
    Fault(&'static str),
}

impl PathField {
    pub fn new(suggestion: &Path) -> Self {
        Self { text: suggestion.to_string_lossy().into_owned(), is_new: true, is_confirmed: false }
    }

    /// For a path that was chosen in a dialog. It is taken at once, unless it would replace a file.
    pub fn confirmed(path: &Path) -> Self {
        Self { is_confirmed: true, ..Self::new(path) }
    }

    /// Returns the path once it is chosen. `verb` is the word on the button.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        verb: &str,
        workspace: &mut Workspace,
    ) -> Option<PathBuf> {
        let id = egui::Id::unique("path");
        let is_new = std::mem::take(&mut self.is_new);
        if is_new {
            // Forgets where the caret was last time.
            egui::TextEdit::store_state(ui.ctx(), id, Default::default());
            workspace.forget_examined();
        }
        let field = egui::TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY).margin(6);
        let field = ui.add(field.hint_text(theme::hint("Path")));
        if is_new {
            field.request_focus();
        }
        self.is_confirmed &= !field.changed();
        let path = purpose.completed(typed_path(&self.text));
        let verdict = workspace.examine(&path).map(|facts| Verdict::of(facts, purpose));
        match verdict {
            Some(Verdict::Fault(fault)) => ui.weak(fault),
            Some(Verdict::Replaces) => ui
                .colored_label(theme::WARNING, format!("{} exists, and will be replaced.", file_name(&path))),
            Some(Verdict::Fine) | None => ui.weak(file_name(&path)),
        };

        let is_fault = matches!(verdict, Some(Verdict::Fault(_)));
        let replaces = matches!(verdict, Some(Verdict::Replaces));
        let is_pressed = buttons(ui, |ui| {
            let main = ui
                .add_enabled_ui(!is_fault, |ui| default_button(ui, if replaces { "Replace" } else { verb }));
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            main.inner
        });
        self.is_confirmed |= is_pressed;
        let verdict = verdict?;
        let was_confirmed = std::mem::take(&mut self.is_confirmed);
        match verdict {
            Verdict::Fine if was_confirmed => return Some(path),
            // A file is replaced only by someone who has seen the warning.
            Verdict::Replaces if is_pressed => return Some(path),
            _ if was_confirmed => field.request_focus(),
            _ => {}
        }
        None
    }
}

impl Verdict {
    fn of(facts: &PathFacts, purpose: Purpose) -> Self {
        match purpose {
            _ if purpose.is_folder() && facts.is_folder => Self::Fine,
            _ if purpose.is_folder() => Self::Fault("There is no such folder."),
            _ if purpose.ending().is_none() && facts.is_file => Self::Fine,
            _ if purpose.ending().is_none() => Self::Fault("This is not the path of a file yet."),
            _ if facts.is_folder => Self::Fault("That is a folder."),
            _ if !facts.is_in_a_folder => Self::Fault("There is no such folder."),
            _ if facts.is_file => Self::Replaces,
            _ => Self::Fine,
        }
    }
}

/// Takes a path as people paste it: perhaps in quotes, perhaps starting with `~`.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let path = path
        .strip_prefix("~")
        .ok()
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
        .unwrap_or(path.into());
    std::path::absolute(&path).unwrap_or(path)
}
