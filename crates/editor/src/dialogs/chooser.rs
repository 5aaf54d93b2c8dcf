//! Asks for a path while the workspace waits for one: by the system's dialog, or by a field.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use pluck_core::workspace::{Answer, FileRequest, FileState, Lane, Purpose, Session, Workspace, has_ending};

use super::modal::{buttons, modal};
use super::path_field::PathField;
use super::system::{DialogAnswer, DialogRequest, SystemDialogs};
use crate::action::Action;

pub struct Chooser {
    system: Option<SystemDialogs>,
    /// Those that have not answered. Nothing can close them from here, and some desktops let them
    /// slip behind the window, so their answers count even after the question was cancelled.
    open_dialogs: Vec<OpenDialog>,
    /// What is being asked for now, with the field if no dialog serves.
    asking: Option<Asking>,
    last_folder: Option<PathBuf>,
}

struct OpenDialog {
    purpose: Purpose,
    answer: Receiver<DialogAnswer>,
    /// Whether the scene that it was opened for has been replaced.
    is_stale: bool,
}

struct Asking {
    purpose: Purpose,
    field: Option<PathField>,
}

impl Chooser {
    pub fn new(system: Option<SystemDialogs>) -> Self {
        Self { system, open_dialogs: Vec::new(), asking: None, last_folder: None }
    }

    pub fn note_new_scene(&mut self) {
        for dialog in &mut self.open_dialogs {
            dialog.is_stale =
                dialog.purpose.ending().is_some() || matches!(dialog.purpose, Purpose::Texture(_));
        }
    }

    pub fn show(&mut self, context: &egui::Context, workspace: &mut Workspace, actions: &mut Vec<Action>) {
        let purpose = match workspace.state() {
            FileState::ChoosingPath { purpose, .. } => Some(*purpose),
            _ => None,
        };
        self.asking.take_if(|asking| Some(asking.purpose) != purpose);
        if let Some(purpose) = purpose.filter(|_| self.asking.is_none()) {
            self.ask(purpose, &workspace.session);
        }
        self.take_answer(workspace, actions);

        let Some(Asking { purpose, field }) = &mut self.asking else { return };
        let (mut chosen, mut wants_field) = (None, false);
        let is_closed = modal(context, title(*purpose), 520.0, |ui| match field {
            Some(field) => {
                if self.system.is_none() {
                    ui.weak("No file dialog can be shown on this desktop, so type or paste a path. On Linux, installing xdg-desktop-portal or zenity brings one.");
                }
                chosen = field.show(ui, *purpose, verb(*purpose), workspace);
            }
            None => {
                ui.weak("Choose in the file dialog. If you can't see it, look behind this window.");
                buttons(ui, |ui| {
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                    wants_field = ui.button("Type a path").clicked();
                });
            }
        });
        if wants_field {
            self.use_field(&workspace.session);
        } else if let Some(path) = chosen {
            self.answer(vec![path], actions);
        } else if is_closed {
            self.answer(Vec::new(), actions);
        }
    }

    fn ask(&mut self, purpose: Purpose, session: &Session) {
        self.asking = Some(Asking { purpose, field: None });
        let Some(system) = &self.system else { return self.use_field(session) };
        if !self.open_dialogs.iter().any(|dialog| dialog.purpose == purpose && !dialog.is_stale) {
            let answer = system(self.request(purpose, session));
            self.open_dialogs.push(OpenDialog { purpose, answer, is_stale: false });
        }
    }

    fn use_field(&mut self, session: &Session) {
        let Some(Asking { purpose, .. }) = self.asking else { return };
        let DialogRequest { folder, name, .. } = self.request(purpose, session);
        self.asking = Some(Asking { purpose, field: Some(PathField::new(&folder.join(name))) });
    }

    fn answer(&mut self, paths: Vec<PathBuf>, actions: &mut Vec<Action>) {
        self.asking = None;
        self.last_folder =
            paths.first().and_then(|path| path.parent()).map(Path::to_owned).or(self.last_folder.take());
        actions.push(Action::Answer(if paths.is_empty() { Answer::Cancel } else { Answer::Paths(paths) }));
    }

    /// Takes in one dialog's answer. A late one waits until the workspace has nothing else to ask.
    fn take_answer(&mut self, workspace: &Workspace, actions: &mut Vec<Action>) {
        let is_idle =
            matches!(workspace.state(), FileState::Idle) && !workspace.jobs.is_busy(Lane::Foreground);
        let asked = self.asking.as_ref().map(|asking| asking.purpose);
        let is_awaited = |dialog: &OpenDialog| asked == Some(dialog.purpose) && !dialog.is_stale;
        let answered = self
            .open_dialogs
            .iter()
            .enumerate()
            .filter(|(_, dialog)| is_idle || is_awaited(dialog))
            .find_map(|(index, dialog)| match dialog.answer.try_recv() {
                Ok(answer) => Some((index, answer)),
                Err(TryRecvError::Disconnected) => Some((index, DialogAnswer::Unavailable)),
                Err(TryRecvError::Empty) => None,
            });
        let Some((index, answer)) = answered else { return };
        let dialog = self.open_dialogs.remove(index);
        let DialogAnswer::Paths(paths) = answer else {
            self.system = None;
            return self.use_field(&workspace.session);
        };

        let purpose = dialog.purpose;
        let completed: Vec<_> = paths.iter().map(|path| purpose.completed(path.clone())).collect();
        let is_typing = self.asking.as_ref().is_some_and(|asking| asking.field.is_some());
        if paths.is_empty() && (is_typing || !is_awaited(&dialog)) {
            return;
        }
        if dialog.is_stale {
            actions.push(Action::Notify(
                "That dialog was for the scene before this one, so nothing was done.".into(),
            ));
        } else if completed != paths {
            // The dialog can't have asked about replacing a file whose ending we added.
            self.asking = Some(Asking { purpose, field: Some(PathField::confirmed(&completed[0])) });
            if !is_awaited(&dialog) {
                actions.push(Action::File(FileRequest::Choose(purpose)));
            }
        } else if is_awaited(&dialog) {
            self.answer(paths, actions);
        } else {
            actions.push(Action::File(FileRequest::Use(purpose, paths)));
        }
    }

    fn request(&self, purpose: Purpose, session: &Session) -> DialogRequest {
        let own = session.path().and_then(|path| outermost_archive(path).parent()).map(Path::to_owned);
        let last = self.last_folder.clone();
        // What is written belongs beside the scene, and not beside the last import.
        let folder = if purpose.ending().is_some() { own.or(last) } else { last.or(own) };
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let stem =
            session.path().and_then(Path::file_stem).map_or("Untitled".into(), |stem| stem.to_string_lossy());
        let names_a_source = |ending: &str| session.originals().have_one_named(&format!("{stem}.{ending}"));
        // No output is suggested under the name of a file that the scene came from.
        let suffix = match purpose {
            Purpose::Export(options) if options.selection_only => "-selection",
            Purpose::Export(options) if names_a_source(options.ending) => "-export",
            Purpose::Picture(ending) if names_a_source(ending) => "-picture",
            Purpose::SaveCopy => "-copy",
            _ => "",
        };
        let name = purpose.ending().map(|ending| format!("{stem}{suffix}.{ending}")).unwrap_or_default();
        DialogRequest { purpose, title: title(purpose), folder, name }
    }
}

fn title(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Open => "Open a file",
        Purpose::Import => "Import a file",
        Purpose::Compare => "Compare with another version",
        Purpose::Textures => "Locate the texture folder",
        Purpose::Trust => "Trust a folder",
        Purpose::Shelf => "Choose a folder of pieces",
        Purpose::Texture(_) => "Choose a texture",
        Purpose::Environment => "Choose an .hdr or .exr panorama",
        Purpose::Save => "Save the project",
        Purpose::SaveCopy => "Save a copy",
        Purpose::Export(_) => "Export to a file",
        Purpose::Clips => "Add clips from files",
        Purpose::Picture(_) => "Save a picture",
        Purpose::Document("csv") => "Save the list",
        Purpose::Document(_) => "Save the drawing",
    }
}

/// The word on the button.
fn verb(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Open => "Open",
        Purpose::Import | Purpose::Clips => "Import",
        Purpose::Compare => "Compare",
        Purpose::Textures => "Search",
        Purpose::Trust => "Trust",
        Purpose::Shelf => "Choose",
        Purpose::Texture(_) | Purpose::Environment => "Load",
        Purpose::Save | Purpose::SaveCopy | Purpose::Picture(_) | Purpose::Document(_) => "Save",
        Purpose::Export(_) => "Export",
    }
}

/// The zip archive that a path leads into, or else the path.
fn outermost_archive(path: &Path) -> &Path {
    path.ancestors().filter(|path| has_ending(path, &["zip"])).last().unwrap_or(path)
}
