//! Notices when a file that the scene was imported from changes on disk.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::files::name_of;
use super::{Lane, Wake, Workspace};
use crate::document::State;
use crate::model::{Source, Stamp};
use crate::step::Step;

/// An exporter writes for a while, so the offer waits until it has been quiet for this long.
pub(super) const QUIET: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Watch {
    sources: Vec<Arc<Source>>,
    listed_at: Option<State>,
    watcher: Option<RecommendedWatcher>,
    /// Set by any thread when a source may have changed.
    is_suspect: Arc<AtomicBool>,
    check_at: Option<Instant>,
    offered: Option<Change>,
    dismissed: Vec<Change>,
}

/// A version of a source's file other than the one that was read.
#[derive(PartialEq)]
struct Change {
    source: Arc<Source>,
    stamp: Stamp,
}

impl Watch {
    /// This version of the file is not offered again.
    pub fn dismiss(&mut self) {
        self.dismissed.extend(self.offered.take());
        self.is_suspect.store(true, Ordering::Relaxed);
    }

    pub fn dismiss_offer_for(&mut self, source: &Arc<Source>) {
        if self.offered.as_ref().is_some_and(|change| change.source == *source) {
            self.dismiss();
        }
    }
}

impl Workspace {
    /// The imported file whose change is on offer.
    pub fn changed_source(&self) -> Option<&Path> {
        self.watch.offered.as_ref().map(|change| change.source.path())
    }

    /// The step that takes the offer; without one, the step that looks at every source.
    pub fn reload_step(&self) -> Step {
        Step::Reload(self.watch.offered.as_ref().map(|change| name_of(&change.source)))
    }

    /// Network drives send no events, so coming back to the window should count as one.
    pub fn suspect_sources(&self) {
        self.watch.is_suspect.store(true, Ordering::Relaxed);
    }

    /// Returns when it will next be due.
    pub(super) fn check_sources_when_due(&mut self, now: Instant) -> Option<Instant> {
        if !self.host.watches_sources || self.session.is_previewing() {
            return None;
        }
        let state = Some(self.session.document.state());
        if std::mem::replace(&mut self.watch.listed_at, state) != state {
            self.list_sources();
        }
        if self.watch.is_suspect.swap(false, Ordering::Relaxed) && !self.watch.sources.is_empty() {
            self.watch.check_at = Some(now + QUIET);
        }
        // What is being written may be going over a source. The end of either job wakes the host.
        if self.jobs.is_busy(Lane::Write) || self.jobs.is_busy(Lane::Watch) {
            return None;
        }
        if self.watch.check_at.take_if(|due| *due <= now).is_some() {
            self.check_sources();
        }
        self.watch.check_at
    }

    fn check_sources(&mut self) {
        let sources = self.watch.sources.clone();
        let work = move |_: &_| {
            let changed = |source: Arc<Source>| Some(Change { stamp: source.change()?, source });
            Ok(sources.into_iter().filter_map(changed).collect::<Vec<_>>())
        };
        self.jobs.add(Lane::Watch, "", work, |workspace, changes| {
            let watch = &mut workspace.watch;
            let is_news =
                |change: &Change| watch.sources.contains(&change.source) && !watch.dismissed.contains(change);
            watch.offered = changes.into_iter().flatten().find(is_news);
        });
    }

    fn list_sources(&mut self) {
        let (watch, sources) = (&mut self.watch, self.session.document.scene().sources());
        if sources.len() == watch.sources.len() && watch.sources.iter().all(|source| sources.contains(source))
        {
            return;
        }
        watch.offered.take_if(|change| !sources.contains(&change.source));
        // Undoing a reload must not bring its offer back, so a dismissal lasts as long as its path is in use.
        watch.dismissed.retain(|change| sources.iter().any(|source| source.path() == change.source.path()));
        let files = sources.iter().flat_map(|source| source.side_files().chain([source.path()]));
        let paths = files.map(Path::to_owned).collect();
        watch.sources = sources;

        let (is_suspect, wake, old) =
            (watch.is_suspect.clone(), self.host.wake.clone(), watch.watcher.take());
        let work = move |_: &_| {
            drop(old);
            watch_folders(paths, is_suspect, wake)
        };
        self.jobs.add(Lane::Watch, "", work, |workspace, watcher| {
            workspace.watch.watcher = watcher.ok();
            workspace.suspect_sources();
        });
    }
}

/// Folders are watched, because many programs save by replacing the file.
fn watch_folders(
    paths: Vec<PathBuf>,
    is_suspect: Arc<AtomicBool>,
    wake: Wake,
) -> anyhow::Result<RecommendedWatcher> {
    // An archive is watched for its entries.
    let paths: Vec<_> =
        paths.iter().map(|path| path.ancestors().find(|path| path.is_file()).unwrap_or(path)).collect();
    let names: HashSet<_> = paths.iter().filter_map(|path| path.file_name()).map(OsStr::to_owned).collect();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_source = |path: &PathBuf| path.file_name().is_some_and(|name| names.contains(name));
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(is_source)) {
            is_suspect.store(true, Ordering::Relaxed);
            wake();
        }
    })?;
    for folder in paths.iter().filter_map(|path| path.parent()).collect::<HashSet<_>>() {
        _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    Ok(watcher)
}
