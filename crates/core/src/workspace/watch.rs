//! Notices when a file that the scene was imported from, or one of its textures, changes on disk.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Lane, Wake, Workspace};
use crate::model::{SideFile, Source, Stamp};
use crate::scene::{Revision, Scene};
use crate::step::Step;
use crate::steps::Reload;

/// An exporter writes for a while, so the offer waits until it has been quiet for this long.
pub(super) const QUIET: Duration = Duration::from_millis(500);

/// What a reload reads again.
#[derive(Clone, PartialEq)]
pub(super) enum Followed {
    Source(Arc<Source>),
    /// The file of a texture that the user has chosen or located.
    Image(SideFile),
}

impl Followed {
    pub fn all_of(scene: &Scene) -> Vec<Self> {
        let mut all: Vec<_> = scene.sources().into_iter().map(Self::Source).collect();
        let (images, mut seen) = (scene.chosen_images(), HashSet::new());
        let files = images.iter().filter_map(|image| image.file());
        all.extend(files.filter(|file| seen.insert((&file.path, file.stamp))).cloned().map(Self::Image));
        all
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Source(source) => source.path(),
            Self::Image(file) => &file.path,
        }
    }

    fn side_files(&self) -> &[SideFile] {
        if let Self::Source(source) = self { &source.file.side_files } else { &[] }
    }

    /// Its own file, and those that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.side_files().iter().map(|file| &*file.path).chain([self.path()])
    }

    /// The version now on disk, if it is worth reloading.
    pub fn change(&self) -> Option<Stamp> {
        match self {
            Self::Source(source) => source.change(),
            Self::Image(file) => file.change(),
        }
    }

    /// The file to tell the user of: a texture or a library, if the model itself is as it was.
    pub fn changed_file(&self) -> &Path {
        let is_as_it_was =
            matches!(self, Self::Source(source) if Stamp::of(source.path()) == source.file.stamp);
        let side_file = self.side_files().iter().find(|file| is_as_it_was && file.change().is_some());
        side_file.map_or(self.path(), |file| &file.path)
    }
}

#[derive(Default)]
pub(super) struct Watch {
    followed: Vec<Followed>,
    listed_at: Option<Revision>,
    watcher: Option<RecommendedWatcher>,
    /// Set by any thread when a file may have changed.
    is_suspect: Arc<AtomicBool>,
    check_at: Option<Instant>,
    offered: Vec<Change>,
    dismissed: Vec<Change>,
}

/// A version of a file other than the one that was read.
#[derive(PartialEq)]
struct Change {
    of: Followed,
    file: PathBuf,
    stamp: Stamp,
}

impl Watch {
    /// The versions that are on offer are not offered again.
    pub fn dismiss(&mut self) {
        self.dismissed.append(&mut self.offered);
        self.is_suspect.store(true, Ordering::Relaxed);
    }

    pub fn dismiss_offers_for(&mut self, read: &[Followed]) {
        self.dismissed.extend(self.offered.extract_if(.., |change| read.contains(&change.of)));
        self.is_suspect.store(true, Ordering::Relaxed);
    }
}

impl Workspace {
    /// The distinct files whose changes are on offer.
    pub fn changed_files(&self) -> Vec<&Path> {
        let mut seen = HashSet::new();
        self.watch.offered.iter().map(|change| &*change.file).filter(|&file| seen.insert(file)).collect()
    }

    /// The step that takes the offer; without one, the step that looks at every file.
    pub fn reload_step(&self) -> Step {
        match self.changed_files()[..] {
            [only] => Reload(only.file_name().map(|name| name.to_string_lossy().into_owned())).into(),
            _ => Reload(None).into(),
        }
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
        let outline = self.session.scene().outline_revision();
        if self.watch.listed_at.replace(outline) != Some(outline) {
            self.list_sources();
        }
        if self.watch.is_suspect.swap(false, Ordering::Relaxed) && !self.watch.followed.is_empty() {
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
        let followed = self.watch.followed.clone();
        let work = move |_: &_| {
            let changed =
                |of: Followed| Some(Change { stamp: of.change()?, file: of.changed_file().into(), of });
            Ok(followed.into_iter().filter_map(changed).collect::<Vec<_>>())
        };
        self.jobs.add(Lane::Watch, "", work, |workspace, changes| {
            let watch = &mut workspace.watch;
            let changes = changes.into_iter().flatten().filter(|change| watch.followed.contains(&change.of));
            let (dismissed, mut news): (Vec<_>, Vec<_>) =
                changes.partition(|change| watch.dismissed.contains(change));
            // Only a step that names one file leaves alone those that the user has ignored.
            if let Some(first) =
                news.first().map(|change| change.file.clone()).filter(|_| !dismissed.is_empty())
            {
                news.retain(|change| change.file == first);
            }
            watch.offered = news;
        });
    }

    fn list_sources(&mut self) {
        let (watch, followed) = (&mut self.watch, Followed::all_of(self.session.document.scene()));
        if followed.len() == watch.followed.len() && watch.followed.iter().all(|one| followed.contains(one)) {
            return;
        }
        watch.offered.retain(|change| followed.contains(&change.of));
        // Undoing a reload must not bring its offer back, so a dismissal lasts as long as its path is in use.
        watch.dismissed.retain(|change| followed.iter().any(|one| one.path() == change.of.path()));
        let paths = followed.iter().flat_map(Followed::files).map(Path::to_owned).collect();
        watch.followed = followed;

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
