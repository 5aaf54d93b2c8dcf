//! How the window follows what happens in the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pluck_core::camera::Camera;
use pluck_core::workspace::{ImportSummary, Outcome, Transport, Workspace};
use pluck_render::Environment;

use super::Editor;
use crate::dialogs::{ArchiveDialog, Dialog};
use crate::panels::{Hierarchy, OptionalPanels};
use crate::panorama::read_environment;
use crate::settings::Level;

impl Editor {
    pub(in crate::window) fn handle_outcomes(&mut self) {
        for outcome in self.workspace.take_outcomes() {
            self.handle_outcome(outcome);
            self.context.request_repaint();
        }
        self.follow_faces();
    }

    fn handle_outcome(&mut self, outcome: Outcome) {
        let session = &self.workspace.session;
        match outcome {
            Outcome::Notice(message)
            | Outcome::Summary(message)
            | Outcome::Warning(message)
            | Outcome::Refused(message) => self.notices.toast(message),
            Outcome::Failed { title, cause } => self.dialogs.open(Dialog::failure(title, cause)),
            Outcome::Report(report) => self.dialogs.open(Dialog::Report(report)),
            // The panel has the summary.
            Outcome::Found(kind, _) => self.open_findings(kind),
            Outcome::Opened(renderer) => {
                if let Some(path) = session.path() {
                    self.settings.note_recent(path);
                }
                self.viewport.start_afresh(renderer.and_then(|made| made.downcast().ok()).map(|made| *made));
                self.panels = OptionalPanels::new(self.viewport.gpu());
                self.picture = None;
                self.hierarchy = Hierarchy::opened_to_branches(session.scene());
                self.notices = Default::default();
                self.inspector = Default::default();
                self.settings.level = Level::Objects;
                self.chooser.note_new_scene();
                self.start_sample();
            }
            Outcome::Imported(summary) => self.show_import(summary),
            Outcome::ChooseModels(choice) => self.dialogs.open(Dialog::Archive(ArchiveDialog::new(choice))),
            Outcome::Selected => {
                if let Some(id) = session.document().selection().active() {
                    self.hierarchy.reveal(id);
                }
            }
            Outcome::Annotated(id) => self.hierarchy.reveal(id),
            Outcome::Converted => self.frame(session.scene().bounds()),
            Outcome::Saved(path) => self.settings.note_recent(&path),
            Outcome::ViewMode(mode) => self.settings.mode = mode,
            Outcome::ClipsAdded(clip) => {
                self.workspace.transport(Transport::Choose(Some(clip)));
                self.workspace.transport(Transport::Play(true));
            }
            Outcome::WantsPicture(path) => self.start_picture(Some(path)),
            Outcome::WantsEnvironment(path) => load_environment(&mut self.workspace, path),
            Outcome::WantsShelf(folder) => self.settings.shelf = Some(storable(&folder)),
            Outcome::PieceTaken => self.take_up_stamp(),
            Outcome::ClientWork(Ok(made)) => {
                let Ok(Panorama { environment, path }) = made.downcast().map(|made| *made) else { return };
                self.viewport.environment = Some(environment);
                self.settings.environment = Some(storable(&path));
            }
            Outcome::ClientWork(Err(error)) => {
                self.settings.environment.take_if(|_| self.viewport.environment.is_none());
                self.dialogs.open(Dialog::failure("The panorama could not be loaded", format!("{error:#}")));
            }
        }
    }

    fn show_import(&mut self, summary: ImportSummary) {
        let session = &mut self.workspace.session;
        let (bounds, imported) = (session.scene().bounds(), session.selected().bounds);
        if summary.into_empty_scene {
            self.hierarchy = Hierarchy::opened_to_branches(session.scene());
            session.viewpoint.camera = Camera::framing(bounds, session.viewpoint.up, self.viewport.aspect());
            return;
        }
        self.notices.imported(session, summary);
        if summary.offset_to_scene.is_some() {
            // Framed together, both would be too small to see.
            session.needs_framing = false;
            self.frame(imported);
        } else if !self.viewport.shows(session, &imported) {
            self.frame(bounds);
        }
    }
}

/// A path that is not Unicode can't be stored, and would take all other settings down with it.
fn storable(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

struct Panorama {
    environment: Arc<Environment>,
    path: PathBuf,
}

pub(super) fn load_environment(workspace: &mut Workspace, path: PathBuf) {
    workspace.work_for_client(|| Ok(Box::new(Panorama { environment: read_environment(&path)?, path })));
}
