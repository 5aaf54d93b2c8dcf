//! The question before an export, a picture or a document replaces a file that the scene came from.

use std::path::PathBuf;

use super::{FileState, Purpose, job_label};
use crate::format::Progress;
use crate::workspace::{Lane, Outcome, Workspace};

pub struct Replacement {
    pub(super) purpose: Purpose,
    pub path: PathBuf,
    pub losses: Vec<String>,
}

impl Workspace {
    pub(super) fn write_or_ask(&mut self, purpose: Purpose, path: PathBuf) {
        self.jobs.cancel(Lane::Preview);
        if !path.exists() {
            return self.write(purpose, path);
        }
        let (originals, target) = (self.session.originals(), path.clone());
        let export = match purpose {
            Purpose::Export(options) => Some(options.plan(&self.session)),
            _ => None,
        };
        let work = move |progress: &Progress| {
            Ok(originals.lost_by_replacing(&target, || match export {
                Some(export) => export.losses(&target, progress),
                None => vec!["it is a model, and nothing of that would be left".into()],
            }))
        };
        let label = job_label("Checking", &[&path]);
        self.in_foreground(label, "The file could not be written", work, move |workspace, losses| {
            if losses.is_empty() {
                return workspace.write(purpose, path);
            }
            workspace.state = FileState::AskingToReplaceSource(Replacement { purpose, path, losses });
        });
    }

    pub(super) fn write(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Export(options) => self.export(options, path),
            Purpose::Document(ending) => match self.contents.take_if(|(made_for, _)| *made_for == ending) {
                Some((_, contents)) => self.save_contents(contents, path),
                None => self.refuse("That dialog was left over, so nothing was written."),
            },
            _ => self.outcomes.push(Outcome::WantsPicture(path)),
        }
    }
}
