//! What the desktop sends: files that are opened or dropped, and a return to the window.

use std::path::PathBuf;

use pluck_core::steps::MaterialScope;
use pluck_core::workspace::{FileRequest, IMAGE_ENDINGS, PANORAMA_ENDINGS, Purpose, has_ending, is_project};

use super::Editor;
use crate::action::Action;
use crate::dialogs::{Dialog, DroppedImage};
use crate::panels::MaterialsPanel;

impl Editor {
    pub fn read_desktop_events(&mut self) {
        if self.context.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.workspace.suspect_sources();
        }
        if !self.has_dialog() && !self.is_in_a_brief_job() {
            let opened = self.opened_files.take();
            if !opened.is_empty() {
                self.perform(vec![Action::File(FileRequest::Open(opened))]);
            }
        }
        let dropped = self.context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let dropped: Vec<_> = dropped.iter().map(|file| file.path().to_owned()).collect();
        if !dropped.is_empty() && !self.has_dialog() {
            self.use_dropped_files(dropped);
        }
    }

    fn use_dropped_files(&mut self, dropped: Vec<PathBuf>) {
        if dropped.iter().all(|path| has_ending(path, IMAGE_ENDINGS)) {
            for image in dropped {
                self.use_dropped_image(image);
            }
        } else {
            let replaces = self.workspace.session.scene().is_empty()
                || matches!(&dropped[..], [only] if is_project(only));
            let purpose = if replaces { Purpose::Open } else { Purpose::Import };
            self.perform(vec![Action::File(FileRequest::Use(purpose, dropped))]);
        }
    }

    fn use_dropped_image(&mut self, path: PathBuf) {
        let subject = if self.settings.shows("materials") {
            self.panels.get().and_then(MaterialsPanel::subject)
        } else {
            let has_materials = !self.workspace.session.selected().materials.is_empty();
            has_materials.then(|| (MaterialScope::default(), "the selection".into()))
        };
        match subject {
            Some((scope, words)) => {
                self.dialogs.open(Dialog::DroppedImage(DroppedImage::new(path, scope, words)))
            }
            None if has_ending(&path, PANORAMA_ENDINGS) => {
                super::outcomes::load_environment(&mut self.workspace, path)
            }
            None => self.notices.toast(
                "To use an image as a texture, first select an object or open the materials panel.".into(),
            ),
        }
    }
}
