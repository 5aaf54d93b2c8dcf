//! Autosave, and offering unsaved work back after a crash.
//!
//! Each window keeps its unsaved work in a folder of its own, and holds a lock on a file there. The
//! system drops the lock when the process dies, so a folder that can be locked is an orphan.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pluck_model::sync::lock;

use super::session::KnownFile;
use super::{FileState, Lane, Outcome, Workspace};
use crate::document::State;
use crate::format::{self, IncrementalProject, Progress};
use crate::model::{Model, Stamp};
use crate::text::file_name;

/// The path of the file that the work was done on, and the version of it.
const ORIGINAL: &str = "original.json";
const ORIGINAL_STAMP: &str = "stamp.json";
const LOCK: &str = "lock";
/// From a change to its autosave.
pub(super) const DELAY: Duration = Duration::from_secs(2);
const DELAY_AFTER_FAILURE: Duration = Duration::from_secs(30);

/// A folder with one window's unsaved work, locked by this process.
pub struct RecoveryOffer {
    folder: PathBuf,
    original: Option<PathBuf>,
    stamp: Option<Stamp>,
    pub age: Duration,
    lock: File,
}

impl RecoveryOffer {
    pub fn name(&self) -> String {
        self.original.as_deref().map_or("Untitled".into(), file_name)
    }

    pub(super) fn original(&self) -> Option<KnownFile> {
        self.original.clone().map(|path| KnownFile { path, stamp: self.stamp })
    }

    pub(super) fn read(&self, progress: &Progress) -> Result<Model, format::Error> {
        IncrementalProject::read(&self.folder, progress)
    }

    pub(super) fn discard(self) {
        _ = fs::remove_file(self.folder.join(IncrementalProject::BASE_FILE));
        drop(self.lock);
        _ = fs::remove_dir_all(&self.folder);
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK))?;
        lock.try_lock()?;
        let json = |name| fs::read(folder.join(name)).unwrap_or_default();
        let original = serde_json::from_slice(&json(ORIGINAL)).unwrap_or_default();
        let stamp = serde_json::from_slice(&json(ORIGINAL_STAMP)).unwrap_or_default();
        let ages = fs::read_dir(&folder)?
            .flatten()
            .filter_map(|file| file.metadata().ok()?.modified().ok()?.elapsed().ok());
        Ok(Self { age: ages.min().unwrap_or_default(), folder, original, stamp, lock })
    }
}

/// This window's folder. Only the jobs of the autosave lane touch it, and so one at a time.
struct OwnFolder {
    offer: RecoveryOffer,
    project: IncrementalProject,
}

type SharedFolder = Arc<Mutex<Option<OwnFolder>>>;

impl OwnFolder {
    fn of(offer: RecoveryOffer) -> Self {
        Self { project: IncrementalProject::new(&offer.folder), offer }
    }

    fn create(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        RecoveryOffer::claim(tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep())
            .map(Self::of)
    }

    /// The scene comes first: with an older stamp, Save asks needlessly, but overwrites nothing.
    fn write(&mut self, model: Model, file: Option<KnownFile>, progress: &Progress) -> anyhow::Result<()> {
        let (original, stamp) = file.map_or((None, None), |file| (Some(file.path), file.stamp));
        let write_json = |name, json: serde_json::Result<Vec<u8>>| {
            format::write_bytes(&json.unwrap_or_default(), &self.offer.folder.join(name))
        };
        // A folder counts as an offer once it has a scene, so by then it must have its name.
        if original != self.offer.original {
            write_json(ORIGINAL_STAMP, serde_json::to_vec(&None::<Stamp>))?;
            write_json(ORIGINAL, serde_json::to_vec(&original))?;
            self.offer.original = original;
            self.offer.stamp = None;
        }
        self.project.write(model, progress)?;
        if stamp != self.offer.stamp {
            format::write_bytes(&serde_json::to_vec(&stamp)?, &self.offer.folder.join(ORIGINAL_STAMP))?;
            self.offer.stamp = stamp;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Autosave {
    root: Option<PathBuf>,
    own: SharedFolder,
    /// Oldest first.
    orphans: Vec<RecoveryOffer>,
    /// Whether the folder may hold something.
    is_in_use: bool,
    /// The state that is on disk, or on its way there.
    written: Option<State>,
    due: Option<Instant>,
    is_failing: bool,
}

impl Autosave {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self { root: data_folder.map(|folder| folder.join("recovery")), ..Self::default() }
    }

    pub fn next_offer(&mut self) -> Option<RecoveryOffer> {
        self.orphans.pop()
    }

    pub fn postpone_offers(&mut self) {
        self.orphans.clear();
    }

    /// After a save, any work that is still unsaved belongs to the new file.
    pub fn note_new_original(&mut self) {
        self.written = None;
    }
}

impl Workspace {
    pub(super) fn look_for_orphans(&mut self) {
        let Some(root) = self.autosave.root.clone() else { return };
        let work = move |_: &Progress| {
            let folders = fs::read_dir(root)?.flatten().map(|entry| entry.path());
            let holds_work = |folder: &PathBuf| folder.join(IncrementalProject::BASE_FILE).is_file();
            let mut orphans: Vec<_> = folders.filter(holds_work).flat_map(RecoveryOffer::claim).collect();
            orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.age));
            Ok(orphans)
        };
        self.jobs.add(Lane::Autosave, "", work, |workspace, orphans| {
            workspace.autosave.orphans = orphans.unwrap_or_default()
        });
    }

    /// Recovered work keeps the folder that it came from, so it is on disk at every moment.
    pub(super) fn adopt_autosave(&mut self, offer: RecoveryOffer) {
        self.replace_autosave_folder(Some(offer));
        self.autosave.written = Some(self.session.document.state());
    }

    /// Returns when it will next be due.
    pub(super) fn autosave_when_due(&mut self, now: Instant) -> Option<Instant> {
        self.autosave.root.as_ref()?;
        if self.session.is_previewing() || self.jobs.is_busy(Lane::Autosave) {
            return None;
        }
        if !self.session.has_unsaved_work() {
            if self.autosave.is_in_use {
                self.replace_autosave_folder(None);
            }
            self.autosave.due = None;
        } else if self.autosave.written != Some(self.session.document.state()) {
            let delay = if self.autosave.is_failing { DELAY_AFTER_FAILURE } else { DELAY };
            if *self.autosave.due.get_or_insert(now + delay) <= now {
                self.start_autosave();
            }
        } else {
            self.autosave.due = None;
        }
        self.autosave.due
    }

    /// Autosaves without the usual delay, if there is anything new.
    pub fn start_autosave(&mut self) {
        let (session, autosave) = (&self.session, &mut self.autosave);
        let is_new = session.has_unsaved_work() && autosave.written != Some(session.document.state());
        let Some(root) = autosave.root.clone().filter(|_| is_new) else { return };
        autosave.due = None;
        autosave.written = Some(session.document.state());
        autosave.is_in_use = true;
        let (own, model, file) = (autosave.own.clone(), session.snapshot(), session.file.clone());
        let work = move |progress: &Progress| {
            let mut own = lock(&own);
            // Something may have cleared the data folder away.
            own.take_if(|own| !own.offer.folder.is_dir());
            match &mut *own {
                Some(own) => own.write(model, file, progress),
                None => own.insert(OwnFolder::create(&root)?).write(model, file, progress),
            }
        };
        self.jobs.add(Lane::Autosave, "Autosaving", work, |workspace, result| {
            let was_failing = std::mem::replace(&mut workspace.autosave.is_failing, result.is_err());
            let Err(error) = result else { return };
            workspace.autosave.written = None;
            if !was_failing {
                let cause = format!("{error:#}. Pluck will keep trying; until then, save often.");
                workspace.outcomes.push(Outcome::Failed { title: "Autosave is not working", cause });
            }
        });
    }

    /// Blocks until all that is being written is on disk, with any work that was not given up.
    pub fn shut_down(&mut self) {
        let was_given_up = matches!(self.state, FileState::Closed);
        self.abort();
        self.jobs.cancel(Lane::Foreground);
        while self.finish_job(Lane::Write, Duration::MAX) {}
        while self.finish_job(Lane::Autosave, Duration::MAX) {}
        if !was_given_up && self.session.has_unsaved_work() {
            self.autosave.is_failing = false;
            self.start_autosave();
        } else if self.autosave.is_in_use {
            self.replace_autosave_folder(None);
        }
        while self.finish_job(Lane::Autosave, Duration::MAX) {}
        // Nobody is left to show these.
        for outcome in self.take_outcomes() {
            if let Outcome::Failed { title, cause } = outcome {
                eprintln!("pluck: {title}: {}", format::printable(&cause));
            }
        }
    }

    fn replace_autosave_folder(&mut self, offer: Option<RecoveryOffer>) {
        let autosave = &mut self.autosave;
        autosave.is_in_use = offer.is_some();
        autosave.written = None;
        autosave.due = None;
        let own = autosave.own.clone();
        self.jobs.add_chore(Lane::Autosave, move || {
            let mut own = lock(&own);
            if let Some(old) = std::mem::replace(&mut *own, offer.map(OwnFolder::of)) {
                old.offer.discard();
            }
        });
    }
}
