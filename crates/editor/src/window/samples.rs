//! Opening a job's sample.

use std::path::PathBuf;

use pluck_core::steps::CompareWith;
use pluck_core::workspace::FileRequest;

use super::editor::Editor;
use crate::action::Action;
use crate::job::Job;

impl Editor {
    pub(super) fn open_sample(&mut self, job: Job) {
        let no_folder = || std::io::Error::other("this system names no folder for a program's data");
        let folder = self.samples_folder.as_deref().ok_or_else(no_folder);
        match folder.and_then(|folder| job.write_sample(folder)) {
            Ok(files) => {
                self.workspace.request(FileRequest::Open(vec![files[0].clone()]));
                self.opening_sample = Some((job, files));
            }
            Err(error) => {
                self.perform(vec![Action::Notify(format!("The sample could not be written: {error}."))])
            }
        }
    }

    /// Does what makes a sample show its job at once.
    pub(super) fn start_sample(&mut self) {
        let Some((job, files)) = self.opening_sample.take() else { return };
        if !self.workspace.session.scene().sources().iter().any(|source| source.path() == files[0]) {
            return;
        }
        self.settings.job = Some(job);
        match job {
            Job::Building | Job::Machine => {}
            Job::Printing => {
                self.settings.open_panel("faults");
                let everything = self.workspace.session.scene().children(None).to_vec();
                self.workspace.select(everything, pluck_core::document::Combine::Replace);
            }
            Job::Level => {
                self.settings.open_panel("shelf");
                self.settings.shelf = self.settings.shelf.take().or(files[1].parent().map(PathBuf::from));
            }
            Job::Comparing => {
                self.workspace.run(CompareWith { path: files[1].clone(), is_newer: true, tolerance: None })
            }
        }
    }
}
