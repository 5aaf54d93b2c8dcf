//! The window's state round the workspace, and how it follows what happens there.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use egui::ViewportCommand;
use pluck_core::camera::Camera;
use pluck_core::geometry::Aabb;
use pluck_render::GpuError;

use super::desktop::{Desktop, ForcedEnd, OpenedFiles};
use super::launch::Launch;
use super::notices::Notices;
use super::picture::PictureJob;
use crate::action::{Action, ActionContext, PictureRequest, Verb};
use crate::dialogs::{self, ArchiveDialog, Chooser, Dialog, Dialogs, DroppedImage};
use crate::input::Input;
use crate::panels::{ChecksPanel, Hierarchy, HistoryPanel, Inspector, ListPanel, MaterialsPanel};
use crate::settings::{Level, Settings};
use crate::step::MaterialScope;
use crate::text::sentence;
use crate::viewport::Viewport;
use crate::workspace::{
    Arrival, FileRequest, FileState, IMAGE_ENDINGS, Lane, Outcome, PANORAMA_ENDINGS, Purpose, Workspace,
    has_ending, is_project,
};

/// A job that ends within this time shows no dialog. Clicks and keys wait for it instead.
const BRIEF: Duration = Duration::from_millis(300);

pub struct Editor {
    pub workspace: Workspace,
    pub settings: Settings,
    pub input: Input,
    pub viewport: Viewport,
    pub hierarchy: Hierarchy,
    pub inspector: Inspector,
    pub materials: MaterialsPanel,
    pub history: HistoryPanel,
    pub list: ListPanel,
    pub checks: ChecksPanel,
    pub dialogs: Dialogs,
    pub notices: Notices,
    /// The last that was asked for. It may wait for a path.
    pub(super) picture_request: Option<PictureRequest>,
    pub picture: Option<PictureJob>,
    chooser: Chooser,
    /// Since when, in egui's time, the user has been waiting for a job.
    busy_since: Option<f64>,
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
        let mut workspace = launch.into_workspace(context, viewport.gpu());
        if let Some(path) = &settings.environment {
            workspace.load_environment(path.clone());
        }
        Self {
            workspace,
            materials: MaterialsPanel::new(viewport.gpu()),
            picture_request: None,
            picture: None,
            settings,
            input: Input::new(context),
            viewport,
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            history: HistoryPanel::default(),
            list: ListPanel::default(),
            checks: ChecksPanel::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            chooser: Chooser::new(desktop.dialogs),
            busy_since: None,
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
        self.workspace.jobs.is_busy(Lane::Foreground) && waited >= BRIEF.as_secs_f64()
    }

    /// One at a time: the window's own dialogs come before the workspace's questions.
    pub fn show_dialogs(&mut self, actions: &mut Vec<Action>) {
        if self.dialogs.is_open() {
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

    /// A scene that has just come is framed once the viewport's shape is known.
    pub fn lay_out_viewport(&mut self, ui: &egui::Ui) {
        self.viewport.lay_out(ui);
        if std::mem::take(&mut self.workspace.session.needs_framing) {
            self.frame(self.workspace.session.scene().bounds());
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
        for delay in due.into_iter().chain(shows_progress.then_some(Duration::from_millis(100))) {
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

    /// Takes in opened and dropped files, and a return to the window.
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
        if dropped.is_empty() || self.has_dialog() {
        } else if dropped.iter().all(|path| has_ending(path, IMAGE_ENDINGS)) {
            dropped.into_iter().for_each(|image| self.use_dropped_image(image));
        } else {
            let replaces = self.workspace.session.scene().is_empty()
                || matches!(&dropped[..], [only] if is_project(only));
            let purpose = if replaces { Purpose::Open } else { Purpose::Import };
            self.perform(vec![Action::File(FileRequest::Use(purpose, dropped))]);
        }
    }

    fn use_dropped_image(&mut self, path: PathBuf) {
        let subject = if self.settings.materials_panel {
            self.materials.subject()
        } else {
            let has_materials = !self.workspace.session.selected().materials.is_empty();
            has_materials.then(|| (MaterialScope::default(), "the selection".into()))
        };
        match subject {
            Some((scope, words)) => {
                self.dialogs.open(Dialog::DroppedImage(DroppedImage::new(path, scope, words)))
            }
            None if has_ending(&path, PANORAMA_ENDINGS) => self.workspace.load_environment(path),
            None => self.notices.toast(
                "To use an image as a texture, first select an object or open the materials panel.".into(),
            ),
        }
    }

    pub(super) fn handle_outcomes(&mut self) {
        for outcome in self.workspace.take_outcomes() {
            self.handle_outcome(outcome);
            self.context.request_repaint();
        }
        self.follow_faces();
    }

    fn handle_outcome(&mut self, outcome: Outcome) {
        let session = &self.workspace.session;
        match outcome {
            Outcome::Notice(message)
            | Outcome::Summary(message)
            | Outcome::Warning(message)
            | Outcome::Refused(message) => self.notices.toast(message),
            Outcome::Failed { title, cause } => self.dialogs.open(Dialog::failure(title, cause)),
            Outcome::Report(report) => self.dialogs.open(Dialog::Report(report)),
            Outcome::Opened(renderer) => {
                session.path().into_iter().for_each(|path| self.settings.note_recent(path));
                self.viewport.start_afresh(renderer.map(|renderer| *renderer));
                (self.materials, self.picture) = (MaterialsPanel::new(self.viewport.gpu()), None);
                self.hierarchy = Hierarchy::opened_to_branches(session.scene());
                (self.notices, self.inspector, self.history, self.list, self.checks) = Default::default();
                self.settings.level = Level::Objects;
                self.chooser.note_new_scene();
            }
            Outcome::Imported(arrival) => self.show_import(arrival),
            Outcome::ChooseModels(choice) => self.dialogs.open(Dialog::Archive(ArchiveDialog::new(choice))),
            Outcome::Selected => {
                session.document().selection().active().into_iter().for_each(|id| self.hierarchy.reveal(id))
            }
            Outcome::Annotated(id) => self.hierarchy.reveal(id),
            Outcome::Converted => self.frame(session.scene().bounds()),
            Outcome::Saved(path) => self.settings.note_recent(&path),
            Outcome::ViewMode(mode) => self.settings.mode = mode,
            Outcome::WantsPicture(path) => self.start_picture(Some(path)),
            Outcome::Environment(environment, path) => {
                self.viewport.environment = Some(environment);
                // A path that is not Unicode can't be stored, and would take all other settings down with it.
                self.settings.environment = Some(path.to_string_lossy().into_owned().into());
            }
            Outcome::NoEnvironment(cause) => {
                self.settings.environment.take_if(|_| self.viewport.environment.is_none());
                self.dialogs.open(Dialog::failure("The panorama could not be loaded", cause));
            }
        }
    }

    fn show_import(&mut self, arrival: Arrival) {
        let session = &mut self.workspace.session;
        let (bounds, imported) = (session.scene().bounds(), session.selected().bounds);
        if arrival.into_empty_scene {
            self.hierarchy = Hierarchy::opened_to_branches(session.scene());
            session.viewpoint.camera = Camera::framing(bounds, session.viewpoint.up, self.viewport.aspect());
            return;
        }
        self.notices.imported(session, arrival);
        if arrival.way_near.is_some() {
            // Framed together, both would be too small to see.
            session.needs_framing = false;
            self.frame(imported);
        } else if !self.viewport.shows(session, &imported) {
            self.frame(bounds);
        }
    }

    pub(super) fn frame(&mut self, bounds: Aabb) {
        self.workspace.session.viewpoint.camera.frame(bounds, self.viewport.aspect());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // The device may have gone in the middle of a frame, before anyone could be told.
        self.note_lost_device();
    }
}
