//! The copy that `paste` adds, and passing it between windows.
//!
//! The system's clipboard takes only text and pictures here. So each copy is also written as a project
//! into the data folder, after a small file that names it. A paste takes whichever copy is newest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::ensure;

use super::{Lane, Outcome, Workspace};
use crate::format::{self, Progress, Replace};
use crate::model::Model;

const NEWEST: &str = "newest";
/// How long the other window may take to write its copy.
const TIMEOUT: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Clipboard {
    pub model: Arc<Model>,
    /// When it was made, in nanoseconds, which also tells it from other copies.
    pub number: u64,
}

impl Workspace {
    /// Where windows share copies, there may be one that this has not seen.
    pub fn can_paste(&self) -> bool {
        self.clipboard.is_some() || self.shared_folder().is_some()
    }

    pub(crate) fn copy(&mut self) {
        let copy = self.session.scene().copy(self.session.document.selection().ids());
        let model = Arc::new(self.session.with_convention(copy));
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
        let number = now.max(self.clipboard.as_ref().map_or(0, |clipboard| clipboard.number + 1));
        if let Some(folder) = self.shared_folder() {
            let model = model.clone();
            let work = move |progress: &Progress| share(&model, number, &folder, progress);
            self.jobs.add(Lane::Clipboard, "", work, |workspace, result| {
                if let Err(error) = result {
                    let warning = format!("The copy can be pasted only in this window: {error:#}");
                    workspace.report(Outcome::Warning(warning));
                }
            });
        }
        self.clipboard = Some(Clipboard { model, number });
        let (document, history) = (&self.session.document, &mut self.session.history);
        history.note_copy(history.lead_in_selecting(document, None), number);
    }

    /// Takes over another window's copy if that is newer than this one's, and goes on.
    pub(super) fn fetch_shared_copy(&mut self, then: impl FnOnce(&mut Self) + Send + 'static) {
        let Some(folder) = self.shared_folder() else { return then(self) };
        let own = self.clipboard.as_ref().map(|clipboard| clipboard.number);
        let work = move |progress: &Progress| fetch(own, &folder, progress);
        let failure = "The other window's copy could not be read";
        self.in_foreground("Pasting", failure, work, |workspace, newer| {
            workspace.clipboard = newer.or(workspace.clipboard.take());
            then(workspace);
        });
    }

    fn shared_folder(&self) -> Option<PathBuf> {
        Some(self.host.data_folder.as_ref()?.join("clipboard"))
    }
}

fn project_of(number: u64, folder: &Path) -> PathBuf {
    folder.join(format!("{number}.pluck"))
}

fn newest_in(folder: &Path) -> Option<u64> {
    std::fs::read_to_string(folder.join(NEWEST)).ok()?.parse().ok()
}

fn share(model: &Model, number: u64, folder: &Path, progress: &Progress) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)?;
    format::write_bytes(number.to_string().as_bytes(), &folder.join(NEWEST))?;
    for path in std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        if super::is_project(&path) {
            _ = std::fs::remove_file(path);
        }
    }
    let saved = format::save_project(model, &project_of(number, folder), Replace::Anything, progress);
    saved.inspect_err(|_| _ = std::fs::remove_file(folder.join(NEWEST)))?;
    Ok(())
}

fn fetch(own: Option<u64>, folder: &Path, progress: &Progress) -> anyhow::Result<Option<Clipboard>> {
    let mut waited = Duration::ZERO;
    while let Some(number) =
        newest_in(folder).filter(|&number| Some(number) > own && !progress.is_cancelled())
    {
        let path = project_of(number, folder);
        if path.is_file() {
            return Ok(Some(Clipboard { model: format::read(&path, progress)?.into(), number }));
        }
        ensure!(waited < TIMEOUT, "that window has not finished writing it. Copy it again.");
        std::thread::sleep(PAUSE);
        waited += PAUSE;
    }
    Ok(None)
}
