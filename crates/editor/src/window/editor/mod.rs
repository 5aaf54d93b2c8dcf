//! The window's state round the workspace, and which dialog it shows.

mod desktop_events;
mod outcomes;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use egui::ViewportCommand;
use pluck_core::geometry::Aabb;
use pluck_core::text::sentence;
use pluck_core::workspace::{FileState, Lane, Workspace};
use pluck_render::GpuError;

use super::desktop::{Desktop, ForcedEnd, OpenedFiles};
use super::launch::Launch;
use super::notices::Notices;
use super::picture::PictureJob;
use crate::action::{Action, ActionContext, PictureRequest, Verb};
use crate::dialogs::{self, Chooser, Dialogs};
use crate::input::Input;
use crate::panels::{Hierarchy, Inspector, OptionalPanels};
use crate::settings::Settings;
use crate::viewport::Viewport;

/// A job that ends within this time shows no dialog. Clicks and keys wait for it instead.
const BRIEF: Duration = Duration::from_millis(300);
/// A large edit may take this long before it shows a dialog, which would drop the keys typed after it.
const BRIEF_FOR_AN_EDIT: Duration = Duration::from_secs(5);
/// Each frame that shows a job's progress takes 30 ms of a software adapter's cores from that job.
const BETWEEN_PROGRESS: Duration = Duration::from_millis(300);
/// In seconds. After a longer frame, as when the window was hidden, a clip goes on from where it was.
const LONGEST_FRAME: f64 = 1.0;

pub struct Editor {
    pub workspace: Workspace,
    pub settings: Settings,
    pub input: Input,
    pub viewport: Viewport,
    pub hierarchy: Hierarchy,
    pub inspector: Inspector,
    pub panels: OptionalPanels,
    pub dialogs: Dialogs,
    pub notices: Notices,
    /// The last that was asked for. It may wait for a path.
    pub(super) picture_request: Option<PictureRequest>,
    pub picture: Option<PictureJob>,
    /// Whether the section is there only for the finding that is being looked at.
    pub(super) finding_has_cut: bool,
    chooser: Chooser,
    pub(super) samples_folder: Option<std::path::PathBuf>,
    /// The job whose sample is being opened, and the sample's files.
    pub(super) opening_sample: Option<(crate::job::Job, Vec<std::path::PathBuf>)>,
    /// Since when, in egui's time, the user has been waiting for a job.
    busy_since: Option<f64>,
    /// When, in egui's time, the clip that plays was last moved on.
    played_at: Option<f64>,
    forced_end: Arc<OnceLock<ForcedEnd>>,
    /// If an adapter failed: which one was taken instead. It is shown once nothing would clear it away.
    pub(super) adapter_report: Option<String>,
    pub opened_files: OpenedFiles,
    pub lacks_drops: bool,
    pub(super) context: egui::Context,
}

impl Editor {
    pub fn new(
        context: &egui::Context,
        graphics: &egui_wgpu::RenderState,
        settings: Settings,
        desktop: Desktop,
        launch: Launch,
    ) -> Self {
        let viewport = Viewport::new(graphics);
        let samples_folder = launch.samples_folder.clone();
        let mut workspace = launch.into_workspace(context, viewport.gpu());
        if let Some(path) = &settings.environment {
            outcomes::load_environment(&mut workspace, path.clone());
        }
        Self {
            workspace,
            panels: OptionalPanels::new(viewport.gpu()),
            picture_request: None,
            picture: None,
            finding_has_cut: false,
            samples_folder,
            opening_sample: None,
            settings,
            input: Input::new(context),
            viewport,
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            chooser: Chooser::new(desktop.dialogs),
            busy_since: None,
            played_at: None,
            forced_end: desktop.forced_end,
            adapter_report: None,
            opened_files: desktop.opened_files,
            lacks_drops: desktop.lacks_drops,
            context: context.clone(),
        }
    }

    pub fn title(&self) -> String {
        let session = &self.workspace.session;
        let mark = if session.has_unsaved_work() { "*" } else { "" };
        if session.path().is_none() && mark.is_empty() {
            "Pluck".into()
        } else {
            format!("{}{mark} - Pluck", session.name())
        }
    }

    /// What is being written, for the status bar.
    pub fn activity(&self) -> Option<String> {
        let job = self.workspace.jobs.first(Lane::Write)?;
        Some(format!("{}… {:.0}%", job.label, job.progress.fraction() * 100.0))
    }

    pub fn has_dialog(&self) -> bool {
        self.dialogs.is_open()
            || self.picture.is_some()
            || !matches!(self.workspace.state(), FileState::Idle)
            || self.is_in_a_long_job()
    }

    pub fn is_in_a_brief_job(&self) -> bool {
        self.workspace.jobs.is_busy(Lane::Foreground) && !self.has_dialog()
    }

    fn is_in_a_long_job(&self) -> bool {
        let waited = self.busy_since.map_or(0.0, |since| self.context.input(|input| input.time) - since);
        let Some(job) = self.workspace.jobs.first(Lane::Foreground) else { return false };
        waited >= if job.is_large_edit { BRIEF_FOR_AN_EDIT } else { BRIEF }.as_secs_f64()
    }

    /// One at a time: the window's own dialogs come before the workspace's questions.
    pub fn show_dialogs(&mut self, actions: &mut Vec<Action>) {
        if self.dialogs.is_open() {
            self.advance_preview();
            let state = ActionContext::new(&self.workspace, &self.settings, self.viewport.tool());
            return self.dialogs.show(&self.context, &state, actions);
        }
        if let Some(job) = self.picture.take() {
            return self.advance_picture(job);
        }
        self.chooser.show(&self.context, &mut self.workspace, actions);
        dialogs::prompts::show(&self.context, &self.workspace, actions);
        if let (FileState::Idle, Some(job)) =
            (self.workspace.state(), self.workspace.jobs.first(Lane::Foreground))
            && self.is_in_a_long_job()
            && dialogs::prompts::progress(&self.context, &job.label, job.progress.fraction())
        {
            actions.push(Action::CancelJob);
        }
    }

    /// Time stands still while a click waits for its answer, which is then about the pose that was seen.
    pub fn advance_playback(&mut self) {
        let now = self.context.input(|input| input.time);
        let is_playing = self.workspace.session.playback().is_playing();
        let goes_on = is_playing && !self.viewport.owes_a_selection() && !self.has_dialog();
        let before = std::mem::replace(&mut self.played_at, goes_on.then_some(now)).filter(|_| goes_on);
        // The other tools take points or drags, which must be of the parts where they belong.
        if !self.viewport.tool().only_selects() && self.workspace.session.explosion().is_some() {
            self.workspace.explode(None);
        }
        self.workspace.advance_playback(before.map_or(0.0, |before| (now - before).min(LONGEST_FRAME)));
        if goes_on {
            self.context.request_repaint();
        }
    }

    /// A scene that has just come is framed once the viewport's shape is known.
    pub fn lay_out_viewport(&mut self, ui: &egui::Ui) {
        self.viewport.lay_out(ui);
        self.workspace.view_aspect = self.viewport.aspect();
        if std::mem::take(&mut self.workspace.session.needs_framing) {
            self.frame(self.workspace.session.scene().framed_bounds());
        }
    }

    /// Takes in what other threads, the system and the GPU have to report.
    pub fn poll(&mut self) {
        self.note_lost_device();
        for problem in self.viewport.renderer().take_problems() {
            self.notices.toast(sentence(&problem.to_string()));
            self.context.request_repaint();
        }
        if self.forced_end.get().is_some() {
            self.finish_typing();
            self.workspace.shut_down();
            return self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        if self.context.input(|input| input.viewport().close_requested()) {
            self.ask_before_closing();
        }

        let due = self.workspace.poll(Instant::now());
        self.handle_outcomes();
        let jobs = &self.workspace.jobs;
        if let Some(report) = self.adapter_report.take_if(|_| !jobs.is_busy(Lane::Foreground)) {
            self.notices.toast(sentence(&report));
        }
        let now = self.context.input(|input| input.time);
        self.busy_since = jobs.is_busy(Lane::Foreground).then(|| self.busy_since.unwrap_or(now));
        let shows_progress =
            [Lane::Foreground, Lane::Write, Lane::Check].into_iter().any(|lane| jobs.is_busy(lane));
        for delay in due.into_iter().chain(shows_progress.then_some(BETWEEN_PROGRESS)) {
            self.context.request_repaint_after(delay);
        }
        if matches!(self.workspace.state(), FileState::Closed) {
            self.context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ask_before_closing(&mut self) {
        if !matches!(self.workspace.state(), FileState::Closed) {
            self.dialogs = Dialogs::default();
            self.perform(vec![Verb::Quit.into()]);
        }
        if !matches!(self.workspace.state(), FileState::Closed) {
            // The question can't be seen in a window that was closed from the task bar.
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)] {
                self.context.send_viewport_cmd(command);
            }
        }
    }

    fn note_lost_device(&self) {
        if let Some(cause @ GpuError::Lost(_)) = self.viewport.gpu().failure() {
            let path = self.workspace.session.path().map(Into::into);
            self.forced_end.get_or_init(|| ForcedEnd::DeviceLost { cause: cause.clone(), path });
        }
    }

    pub(super) fn frame(&mut self, bounds: Aabb) {
        self.workspace.session.viewpoint.camera.frame(bounds, self.viewport.aspect());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // egui panics if the device goes in the middle of a frame, and wgpu may tell of that only when polled.
        if std::thread::panicking() {
            _ = self.viewport.gpu().finish();
        }
        self.note_lost_device();
    }
}
