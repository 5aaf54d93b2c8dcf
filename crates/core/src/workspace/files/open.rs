//! Replacing the session by one that is read on another thread.

use std::any::Any;
use std::path::PathBuf;

use super::{Departure, PreviewSlot, absolute, job_label};
use crate::document::Combine;
use crate::format::Progress;
use crate::model::Stamp;
use crate::workspace::import_summary::offset_to_scene;
use crate::workspace::session::KnownFile;
use crate::workspace::{ImportSummary, Lane, Outcome, RecoveryOffer, Session, Workspace, is_project, merge};

pub struct Loaded {
    session: Session,
    prepared: Option<Box<dyn Any + Send>>,
    recovered_from: Option<RecoveryOffer>,
    is_merged: bool,
    warnings: Vec<String>,
}

impl Workspace {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.file_preview = PreviewSlot::default();
        let (preview, wake) = (self.file_preview.clone(), self.host.wake.clone());
        let (has_window, reader) = (self.host.prepare_to_draw.is_some(), self.host.reader.clone());
        self.load(job_label("Opening", &paths), move |progress| {
            // Save must not write several merged files over the first of them.
            let path = paths.first().filter(|first| paths.len() == 1 || !is_project(first));
            // The stamp is taken first, so that a change during the read is not saved over unasked.
            let file = path.map(|path| KnownFile { path: absolute(path), stamp: Stamp::of(path) });
            let read = || reader.read_each(&paths, true, progress).map(merge);
            let bytes = paths.iter().flat_map(|path| path.metadata()).map(|file| file.len()).sum();
            let merged =
                if has_window { preview.while_reading(bytes, progress, &wake, read) } else { read() }?;
            if has_window && !progress.is_cancelled() {
                preview.after_reading(&merged.model, &wake);
            }
            let (warnings, session) = (merged.warnings, Session::new(merged.model, file));
            Ok(Loaded { session, prepared: None, recovered_from: None, is_merged: paths.len() > 1, warnings })
        });
    }

    pub(super) fn recover(&mut self, offer: RecoveryOffer) {
        self.load(format!("Recovering {}", offer.name()), move |progress| {
            let mut session = Session::new(offer.read(progress)?, offer.original());
            session.saved = None;
            session.history.start =
                format!("Recovered {}, with earlier edits that have no steps", offer.name());
            let recovered_from = Some(offer);
            Ok(Loaded { session, prepared: None, recovered_from, is_merged: false, warnings: Vec::new() })
        });
    }

    fn load(
        &mut self,
        label: String,
        read: impl FnOnce(&Progress) -> anyhow::Result<Loaded> + Send + 'static,
    ) {
        let (prepare, given_up) = (self.host.prepare_to_draw.clone(), self.session.document.state());
        let work = move |progress: &Progress| {
            let mut loaded = read(progress)?;
            loaded.prepared = prepare.and_then(|prepare| prepare(&loaded.session));
            Ok(loaded)
        };
        self.in_foreground(label, "The file could not be opened", work, move |workspace, loaded| {
            if workspace.session.document.state() == given_up && !workspace.jobs.is_busy(Lane::Write) {
                workspace.replace_session(loaded)
            } else {
                workspace.leave(Departure::Replace(Box::new(loaded)))
            }
        });
    }

    pub(super) fn replace_session(
        &mut self,
        Loaded { session, prepared, recovered_from, is_merged, warnings }: Loaded,
    ) {
        // Whatever else was asked for was meant for the old scene.
        self.jobs.cancel(Lane::Foreground);
        let old = std::mem::replace(&mut self.session, session);
        self.jobs.add_chore(Lane::Spare, move || drop(old));
        self.prepare_for_picking(self.session.scene().nodes());
        if let Some(offer) = recovered_from {
            self.adopt_autosave(offer);
        }
        self.outcomes.push(Outcome::Opened(prepared));
        self.outcomes.extend(warnings.into_iter().map(Outcome::Warning));
        if is_merged && self.host.offers_choices {
            self.point_out_far_files();
        }
    }

    /// Treats the files that lie far from the first as an import.
    fn point_out_far_files(&mut self) {
        let (far, near) = self.session.far_roots();
        if far.is_empty() {
            return;
        }
        self.select(far, Combine::Replace);
        let offset_to_scene =
            offset_to_scene(self.session.selected().bounds, near, self.session.viewpoint.up);
        self.outcomes.push(Outcome::Imported(ImportSummary { offset_to_scene, ..Default::default() }));
    }
}
