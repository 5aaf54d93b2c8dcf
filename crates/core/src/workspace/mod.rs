//! The editor without a window: a scene, its view, its files and the jobs that work on them.
//!
//! The window and the subcommands are its clients. They hand in steps, requests and answers, call
//! [`Workspace::poll`], and show the [`Outcome`]s.

mod ahead;
mod analysis;
mod autosave;
mod checks;
mod clipboard;
mod editing;
mod faces;
mod files;
mod findings;
mod history;
mod import_summary;
mod jobs;
mod loading;
mod playback;
mod running;
mod searches;
mod selected;
mod session;
mod shown;
#[cfg(test)]
pub mod tests;
pub mod trial;
mod waiting;
mod watch;

pub(crate) use ahead::Ahead;
pub use analysis::ListRequest;
pub use autosave::RecoveryOffer;
pub(crate) use faces::spreading;
pub use faces::{FaceHoverRequest, FacePick, FaceSelection};
pub use files::{
    Answer, ArchiveChoice, Contents, ExportOptions, ExportPreview, FilePreview, FileRequest, FileState,
    IMAGE_ENDINGS, PANORAMA_ENDINGS, PathFacts, Purpose, Replacement, encode_png, has_ending, is_gltf,
    repeats_a_problem, save_png,
};
pub use findings::OtherVersion;
pub use history::History;
pub use import_summary::{ImportSummary, far_files, far_warning};
pub use jobs::{Lane, Wake};
pub use loading::{Reader, is_project, merge};
pub use playback::{Playback, Transport};
pub use selected::Selected;
pub use session::{Session, ground_height};

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use autosave::Autosave;
use clipboard::Clipboard;
use jobs::Jobs;
use watch::Watch;

use crate::camera::ViewMode;
use crate::component::FindingKind;
use crate::findings::Photographer;
use crate::format::Progress;
use crate::scene::NodeId;
use crate::steps::MaterialScope;

pub struct Workspace {
    pub session: Session,
    pub jobs: Jobs<Self>,
    /// The width of the client's view over its height, for steps that frame something.
    pub view_aspect: f64,
    host: Host,
    state: FileState,
    clipboard: Option<Clipboard>,
    autosave: Autosave,
    watch: Watch,
    /// What is known of the path that was last typed.
    examined: Option<PathFacts>,
    export_preview: Option<ExportPreview>,
    /// What the texture that is being chosen is for.
    texture_scope: MaterialScope,
    /// Makes the file for which a path is being chosen, if that is a list or a drawing, with its ending.
    contents: Option<(&'static str, Contents)>,
    /// Of the file that is being opened. Its job sets it.
    file_preview: files::PreviewSlot,
    outcomes: Vec<Outcome>,
}

/// What it returns comes back in [`Outcome::Opened`].
pub type PrepareToDraw = Arc<dyn Fn(&Session) -> Option<Box<dyn Any + Send>> + Send + Sync>;

/// What the workspace may use of the program round it. The default suits the command line.
pub struct Host {
    pub wake: Wake,
    /// A client that draws gets each opened scene ready on the thread that has read it.
    pub prepare_to_draw: Option<PrepareToDraw>,
    /// Where unsaved work is kept. Without it there is no autosave.
    pub data_folder: Option<PathBuf>,
    /// Draws the pictures of findings, for BCF. Without it they have none.
    pub photographer: Option<Photographer>,
    pub reader: Reader,
    /// Whether to notice when imported files change.
    pub watches_sources: bool,
    /// Whether someone can be asked which of an archive's models to open. If not, the likeliest is.
    pub offers_choices: bool,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            wake: Arc::new(|| {}),
            prepare_to_draw: None,
            data_folder: None,
            photographer: None,
            reader: Reader::default(),
            watches_sources: false,
            offers_choices: false,
        }
    }
}

/// Something that has happened, for the client to show or to follow.
pub enum Outcome {
    /// All went well.
    Notice(String),
    /// What a fix has done. The command line says it too.
    Summary(String),
    /// It was done, but perhaps not as was meant.
    Warning(String),
    /// A step was not carried out, and nothing has changed.
    Refused(String),
    Failed {
        title: &'static str,
        cause: String,
    },
    Report(Report),
    /// A search has ended with this summary, or a reload has changed something.
    Found(FindingKind, String),
    /// The session is a new one. It comes with what [`Host::prepare_to_draw`] has made of it.
    Opened(Option<Box<dyn Any + Send>>),
    Imported(ImportSummary),
    /// An archive holds several models, and nothing is opened until some are chosen.
    ChooseModels(ArchiveChoice),
    /// A step has selected nodes that the user did not point at.
    Selected,
    /// A step has added a measurement or a view.
    Annotated(NodeId),
    /// A step has changed the size or the axes of whole imports.
    Converted,
    Saved(PathBuf),
    /// A saved view has been gone to, and this is its mode.
    ViewMode(ViewMode),
    /// The client should light its view with this panorama.
    WantsEnvironment(PathBuf),
    /// The client should show this folder's models as pieces.
    WantsShelf(PathBuf),
    /// [`Session::held_piece`] is the one that was asked for.
    PieceTaken,
    /// What has come of [`Workspace::work_for_client`].
    ClientWork(anyhow::Result<Box<dyn Any + Send>>),
    /// The client should draw its view, and hand that to [`Workspace::save_picture`].
    WantsPicture(PathBuf),
    /// Clips have been brought over from another file, and this is the first.
    ClipsAdded(crate::asset::ClipId),
}

pub struct Report {
    pub title: String,
    pub summary: String,
    pub lists: Vec<ReportList>,
}

pub struct ReportList {
    pub heading: &'static str,
    pub lines: Vec<String>,
    /// Whether the command line should print them too.
    pub needs_attention: bool,
}

impl Workspace {
    pub fn new(host: Host) -> Self {
        let mut workspace = Self {
            session: Session::default(),
            jobs: Jobs::new(host.wake.clone()),
            view_aspect: 4.0 / 3.0,
            state: FileState::Idle,
            clipboard: None,
            autosave: Autosave::new(host.data_folder.as_deref()),
            watch: Watch::default(),
            examined: None,
            export_preview: None,
            texture_scope: MaterialScope::default(),
            contents: None,
            file_preview: Default::default(),
            outcomes: Vec::new(),
            host,
        };
        workspace.look_for_orphans();
        workspace
    }

    /// Takes in finished jobs and starts those that are due. Returns how soon to call it again, if
    /// that is before the host is next woken.
    pub fn poll(&mut self, now: Instant) -> Option<Duration> {
        let revision = self.session.scene().revision();
        for lane in Lane::ALL {
            while self.may_finish(lane) && self.finish_job(lane, Duration::ZERO) {}
        }
        if !self.jobs.is_busy(Lane::Foreground) && self.file_preview.latest().is_some() {
            self.file_preview = Default::default();
        }
        self.advance_state();
        // The frame that takes in a large edit has enough to do.
        let is_busy = self.session.scene().revision() != revision
            && self.are_many(self.session.selected().objects.len());
        if !is_busy {
            self.analyse();
        }
        let due = [self.autosave_when_due(now), self.check_sources_when_due(now), is_busy.then_some(now)];
        due.into_iter().flatten().min().map(|due| due.saturating_duration_since(now))
    }

    /// Takes in the lane's first job if its work ends within `timeout`, and says whether it did.
    pub fn finish_job(&mut self, lane: Lane, timeout: Duration) -> bool {
        self.jobs.take_finished(lane, timeout).map(|finish| finish(self)).is_some()
    }

    /// What to show in place of the scene, while a huge file is being opened.
    pub fn file_preview(&self) -> Option<Arc<FilePreview>> {
        self.file_preview.latest().filter(|_| self.jobs.is_busy(Lane::Foreground))
    }

    /// Runs work of the client's own in the background. Opening a scene doesn't cancel it.
    pub fn work_for_client(
        &mut self,
        work: impl FnOnce() -> anyhow::Result<Box<dyn Any + Send>> + Send + 'static,
    ) {
        self.jobs.add(
            Lane::Client,
            "",
            |_| work(),
            |workspace, done| workspace.report(Outcome::ClientWork(done)),
        );
    }

    /// Starts work that the user waits for. If it fails, that is reported under the title `failure`.
    fn in_foreground<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        failure: &'static str,
        work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.jobs.add(Lane::Foreground, label, work, move |workspace, result| match result {
            Ok(value) => then(workspace, value),
            Err(error) => workspace.fail(failure, &error),
        });
    }

    pub fn reader(&self) -> &Reader {
        &self.host.reader
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.outcomes)
    }

    /// A result must not land in the middle of a drag, or raise a question over another.
    fn may_finish(&self, lane: Lane) -> bool {
        let is_occupied = self.session.is_previewing() || self.state.is_question();
        !(is_occupied && matches!(lane, Lane::Foreground | Lane::Write))
    }

    pub fn report(&mut self, outcome: Outcome) {
        self.outcomes.push(outcome);
    }

    fn refuse(&mut self, cause: impl std::fmt::Display) {
        self.report(Outcome::Refused(cause.to_string()));
    }

    fn fail(&mut self, title: &'static str, error: &anyhow::Error) {
        self.outcomes.push(Outcome::Failed { title, cause: format!("{error:#}") });
    }
}

impl Drop for Workspace {
    /// However the program ends, be it by a panic, work that the user did not give up is kept.
    fn drop(&mut self) {
        self.shut_down();
    }
}
