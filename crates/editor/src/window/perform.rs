//! What each action does. Every edit is handed to the workspace as a step.

use glam::DVec3;
use pluck_core::building;
use pluck_core::camera::{Cut, CutShape, Side};
use pluck_core::document::{Combine, Select};
use pluck_core::format::printable;
use pluck_core::geometry::{Aabb, about};
use pluck_core::measurement::Reading;
use pluck_core::node_kind::NodeKind;
use pluck_core::ops::Solid;
use pluck_core::scene::NodeId;
use pluck_core::step::Step;
use pluck_core::steps::{
    Add, ClipEdit, Delete, EditClip, GoToView, KeepCopy, Paste, Rotate, SelectBy, SetUnit, Visibility,
};
use pluck_core::text::{counted, triple};
use pluck_core::workspace::{FileRequest, Lane, Purpose, Session, Transport};

use super::editor::Editor;
use super::{placing, sections};
use crate::action::{Action, ActionContext, PictureRequest, Tool, Verb};
use crate::dialogs::{
    ClipDialog, ColourByDialog, Dialog, DrawingDialog, PictureDialog, SaveViewDialog, source_ending,
};

impl Editor {
    pub fn perform(&mut self, actions: Vec<Action>) {
        for action in actions {
            // What was typed is meant for the selection as it is, and belongs in what is saved.
            if matches!(action, Action::Verb(_) | Action::File(_) | Action::Select(..) | Action::GoTo(_)) {
                self.finish_typing();
            }
            self.handle_action(action);
            self.handle_outcomes();
            self.context.request_repaint();
        }
    }

    pub(super) fn finish_typing(&mut self) {
        if let Some(action) = self.input.finish_typing() {
            self.handle_action(action);
        }
    }

    fn handle_action(&mut self, action: Action) {
        let workspace = &mut self.workspace;
        match action {
            Action::Verb(verb) => self.handle_verb(verb),
            Action::File(request) => workspace.request(request),
            Action::Answer(answer) => workspace.answer(answer),
            Action::CancelJob => workspace.jobs.cancel(Lane::Foreground),
            Action::Run(step) => self.run_or_confirm(step),
            Action::RunAnyway(step) => workspace.run(step),
            Action::Amend(step) => workspace.amend(step),
            Action::LeastWall(thickness) => workspace.set_least_wall(thickness),
            Action::KeepLastStep => workspace.session.keep_last_step(),
            Action::PreviewExport(options) => workspace.preview_export(options),
            Action::Export(options) => {
                self.settings.export_endings.insert(source_ending(&workspace.session), options.ending.into());
                workspace.request(FileRequest::Choose(Purpose::Export(options)));
            }
            Action::RunOn(nodes, step) => workspace.run_on(&nodes, step),
            Action::Preview(step) => workspace.preview(step),
            Action::Commit => workspace.commit(),
            Action::Abort => workspace.abort(),
            Action::GoTo(done) => workspace.go_to(done),
            Action::Select(ids, how) => workspace.select(ids, how),
            Action::PickFaces(pick) => workspace.pick_faces(pick),
            Action::HoverFaces(request) => workspace.hover_faces(request),
            Action::LookAt { bounds, from } => self.look_at(bounds, from),
            Action::OpenSample(job) => self.open_sample(job),
            Action::Explode(amount) => workspace.explode(Some(amount)),
            Action::Transport(request) => workspace.transport(request),
            Action::WantSearch(query) => workspace.session.want_search(query),
            Action::WantFaults(is_wanted) => workspace.want_faults(is_wanted),
            Action::ShowFinding { id, isolates } => self.show_finding(id, isolates),
            Action::LeaveFinding => self.leave_finding(),
            Action::EditFinding(step) => self.edit_finding(step),
            Action::SendFindings { ending, lists } => self.send_findings(ending, lists),
            Action::ColourByFindings(name) => workspace.session.colour_by = name.map(String::from),
            Action::SetOtherShare(share) => self.wipe_to(share),
            Action::SetAuthor(name) => self.settings.author = name,
            Action::SetPointSize(size) => self.settings.point_size = size,
            Action::SetFlatDegrees(degrees) => self.settings.flat_degrees = degrees.clamp(0.0, 60.0),
            Action::SetBrushRadius(radius) => self.settings.brush_radius = radius.clamp(1.0, 200.0),
            Action::Reveal(id) => self.hierarchy.reveal(id),
            Action::Frame(mut ids) => {
                let scene = workspace.session.scene();
                ids.retain(|&id| scene.contains(id));
                if matches!(ids[..], [only] if workspace.session.kind_of(only) == NodeKind::View) {
                    workspace.run_on(&ids, GoToView(None));
                } else if let Some(findings) =
                    ids.first().and_then(|&id| scene.component::<pluck_core::component::Findings>(id))
                {
                    self.open_findings(findings.kind);
                } else {
                    // A dimension shows only with its own section.
                    if let Some(Reading { plane: Some(plane), points, .. }) =
                        ids.first().and_then(|&id| workspace.session.readings().get(id))
                    {
                        let cut = Cut::filled(CutShape::plane(points[0], plane.normal));
                        workspace.session.viewpoint.cut = Some(cut);
                    }
                    self.frame_nodes(&ids);
                }
            }
            Action::StartWalking(camera) => {
                workspace.session.viewpoint.camera = camera;
                workspace.session.viewpoint.cut = None;
                self.viewport.set_tool(Tool::Walking);
            }
            Action::SetCamera(camera) => workspace.session.viewpoint.camera = camera,
            Action::SetCut(cut) => workspace.session.viewpoint.cut = Some(cut),
            Action::SetSnapping(snapping) => self.settings.snapping = snapping,
            Action::WantList(request) => workspace.session.want_list(request),
            Action::LeaveTool => _ = self.viewport.leave_tool(),
            Action::SetPickRadius(radius) => self.settings.pick_radius = radius,
            Action::SetExposure(stops) => self.settings.exposure = stops,
            Action::SetLightTurn(degrees) => self.settings.light_turn = degrees,
            Action::SetSunHeight(degrees) => self.settings.sun_height = Some(degrees),
            Action::SetSurroundings(share) => self.settings.surroundings = share,
            Action::TakePiece(path) => workspace.take_piece(&path),
            Action::NudgeOn(way) => self.nudge_on(way),
            Action::TakePicture(request) => self.request_picture(request),
            Action::CopyText { text, notice } => {
                self.context.copy_text(text);
                self.notices.toast(notice);
            }
            Action::Notify(message) => self.notices.toast(message),
        }
    }

    /// Taking back a far import would leave the camera where nothing is.
    fn undo(&mut self) {
        let is_far = |session: &Session| {
            let bounds = session.scene().bounds();
            !bounds.is_empty()
                && session.viewpoint.camera.target.distance(bounds.center()) > 100.0 * bounds.diagonal()
        };
        let was_far = is_far(&self.workspace.session);
        self.workspace.undo();
        if !was_far && is_far(&self.workspace.session) {
            self.frame(self.workspace.session.scene().bounds());
        }
    }

    fn handle_verb(&mut self, verb: Verb) {
        // While points are being clicked, these keys take the last one back.
        if matches!(verb, Verb::Step("delete") | Verb::Undo) && self.viewport.take_back_point() {
            return;
        }
        if verb == Verb::Step("delete") && self.viewport.tool() == Tool::Stamp {
            if let Some(piece) = self.viewport.piece_under_stamp(&self.workspace.session) {
                self.workspace.select(vec![piece], Combine::Replace);
                self.run_or_confirm(Delete);
            }
            return;
        }
        let state = ActionContext::new(&self.workspace, &self.settings, self.viewport.tool());
        if !state.allows(verb) || self.handle_on_faces(verb) {
            return;
        }
        let state = ActionContext::new(&self.workspace, &self.settings, self.viewport.tool());
        let up = state.session.viewpoint.up;
        match verb {
            Verb::Step(text) => self.run_item(text, state.step_for(text)),
            Verb::Nudge(way) => self.workspace.run(placing::nudge(way, &state)),
            Verb::Turn(degrees) if state.tool == Tool::Stamp => self.viewport.turn_stamp(degrees),
            Verb::Turn(degrees) => {
                let about = state.turning_about(state.settings.snapping.is_on);
                self.workspace.run(Rotate { axis: up.unit(), degrees, about })
            }
            Verb::LinearArray => self.workspace.run(placing::side_by_side(state.session)),
            _ => self.handle_other_verb(verb),
        }
    }

    /// Runs the step of a menu item, with what the window adds to a few of them.
    fn run_item(&mut self, text: &str, step: Step) {
        if text == "show all" {
            self.workspace.isolate(false);
        }
        self.run_or_confirm(step);
        // What can't be seen or clicked must not be what the next edit takes.
        if matches!(text, "hide" | "lock") {
            self.workspace.select(Vec::new(), Combine::Replace);
        }
    }

    fn handle_other_verb(&mut self, verb: Verb) {
        let workspace = &mut self.workspace;
        let (session, up) = (&workspace.session, workspace.session.viewpoint.up);
        match verb {
            Verb::Step(_) | Verb::Nudge(_) | Verb::Turn(_) | Verb::LinearArray => {}
            Verb::New => workspace.request(FileRequest::Open(Vec::new())),
            Verb::Open => workspace.request(FileRequest::Choose(Purpose::Open)),
            Verb::Import => workspace.request(FileRequest::Choose(Purpose::Import)),
            Verb::Compare => workspace.request(FileRequest::Choose(Purpose::Compare)),
            Verb::Save => workspace.request(FileRequest::Save),
            Verb::SaveAs => workspace.request(FileRequest::Choose(Purpose::Save)),
            Verb::SavePicture => self
                .dialogs
                .open(Dialog::Picture(PictureDialog::new(&self.settings, self.viewport_view().size()))),
            Verb::CopyPicture => self
                .request_picture(PictureRequest { to_clipboard: true, ..PictureRequest::of(&self.settings) }),
            Verb::LocateTextures => workspace.request(FileRequest::Choose(Purpose::Textures)),
            Verb::TrustFolder => workspace.request(FileRequest::Choose(Purpose::Trust)),
            Verb::Reload => workspace.run(workspace.reload_step()),
            Verb::Quit => workspace.request(FileRequest::Quit),
            Verb::Export | Verb::ExportSelection => {
                self.dialogs.open_export(session, &self.settings, verb == Verb::ExportSelection)
            }
            Verb::ExportAgain => self.export_again(),
            Verb::ConvertUnits => self.dialogs.open_conversion(session, self.notices.import_guess()),
            Verb::SceneUnit(unit) => workspace.run(SetUnit(unit)),
            Verb::Lengths(system) => self.settings.lengths = system,
            Verb::Palette => self.dialogs.open(Dialog::Palette(Default::default())),
            Verb::Shortcuts => self.dialogs.open(Dialog::Shortcuts),
            Verb::About => self.dialogs.open(Dialog::About(self.viewport.gpu().name().to_owned())),

            Verb::Undo => self.undo(),
            Verb::Redo => workspace.redo(),
            Verb::Cut | Verb::Copy => {
                workspace.run(KeepCopy);
                // The desktop passes Ctrl+V on only while its own clipboard holds something.
                self.copy_names();
                if verb == Verb::Cut {
                    self.run_or_confirm(Delete);
                }
            }
            Verb::Paste => workspace.run(Paste),
            Verb::CopyNames => {
                let count = self.copy_names();
                self.notices.toast(format!("Copied {}", counted(count, "name")));
            }
            Verb::CopyPoint => self.copy_point(),
            Verb::CopyScript => self.copy_script(),
            Verb::Rename => self.hierarchy.begin_rename(session.document()),
            Verb::Search => self.hierarchy.focus_search(),
            // Escape ends what a tool has begun first.
            Verb::SelectNone if self.viewport.cancel() => {}
            Verb::SelectNone => workspace.select(Vec::new(), Combine::Replace),
            Verb::SelectAll => workspace.run(SelectBy(Select::All)),
            Verb::Fineness(fineness) => workspace.request(FileRequest::Fineness(fineness)),
            Verb::Job(job) => self.settings.job = job,
            Verb::Explode if session.explosion().is_some() => workspace.explode(None),
            Verb::Explode => {
                let was_in_view = self.viewport.shows(session, &session.scene().bounds());
                workspace.explode(Some(1.0));
                let apart = workspace.session.scene().bounds();
                if was_in_view && !self.viewport.shows(&workspace.session, &apart) {
                    self.frame(apart);
                }
                if !self.viewport.tool().only_selects() {
                    self.set_tool(Tool::Box);
                }
            }
            Verb::Level(level) => self.set_level(level),

            Verb::Play => workspace.transport(Transport::Play(!session.playback().is_playing())),
            Verb::Loop => workspace.transport(Transport::Loop(!session.playback().loops)),
            Verb::StepFrames(frames) => workspace.transport(Transport::Step(frames)),
            Verb::ImportClips => workspace.request(FileRequest::Choose(Purpose::Clips)),
            Verb::EditClip => {
                if let Some(dialog) = ClipDialog::new(session.playback()) {
                    self.dialogs.open(Dialog::Clip(dialog));
                }
            }
            Verb::DeleteClip => {
                if let Some(clip) = session.playback().reference() {
                    workspace.run(EditClip { clip, edit: ClipEdit::Delete });
                }
            }

            Verb::Crop => self.cut_at_the_section(false),
            Verb::Halve => self.cut_at_the_section(true),
            Verb::Add(solid) => self.add(solid),
            Verb::AddCamera => self.add_camera(),
            Verb::Measure(kind) => {
                self.settings.measurement = kind;
                self.viewport.set_tool(Tool::Measure);
            }
            Verb::AssignMaterial => {
                self.settings.panels.remove("materials");
                self.inspector.offer_materials();
            }
            Verb::Isolate => workspace.isolate(!workspace.session.scene().is_isolating()),

            Verb::Tool(Tool::Stamp) => self.take_up_stamp(),
            Verb::Tool(tool) => self.set_tool(tool),
            Verb::Method(method) => self.settings.method = method,
            Verb::Panel(name) => self.settings.toggle_panel(name),
            Verb::Switch(switch) => self.settings.flip(switch),
            Verb::Mode(mode) => self.settings.mode = mode,
            Verb::LoadEnvironment => workspace.request(FileRequest::Choose(Purpose::Environment)),
            Verb::StudioLight => {
                workspace.jobs.cancel(Lane::Client);
                self.settings.environment = None;
                self.viewport.environment = None;
                self.settings.sun_height = None;
            }
            Verb::Overlay(overlay) => self.settings.overlays.toggle(overlay),
            Verb::FrameSelection if !session.document().selection().is_empty() => {
                self.frame_nodes(&self.workspace.session.document().selected_tops())
            }
            Verb::FrameSelection | Verb::FrameAll => {
                self.frame(self.workspace.session.scene().framed_bounds())
            }
            Verb::LookFrom(side) => {
                // The front of a building is its own, however it stands on the map.
                let turn = building::turn(session.scene(), up);
                let camera = &mut workspace.session.viewpoint.camera;
                camera.look_from(side, up);
                *camera = camera.transformed(&about(camera.target, turn));
            }
            Verb::Orthographic => {
                let camera = &mut workspace.session.viewpoint.camera;
                camera.set_orthographic(!camera.is_orthographic());
            }
            Verb::Up(chosen) if chosen == up => {}
            Verb::Up(up) => {
                workspace.session.set_up_axis(up);
                workspace.session.viewpoint.camera.look_from(Side::Corner, up);
            }
            Verb::Section => sections::toggle_plane(&mut workspace.session),
            Verb::SectionBox => sections::fit_box(&mut workspace.session),
            Verb::FillSection => sections::toggle_fill(&mut workspace.session),
            Verb::LookAtSection => sections::face(&mut workspace.session, self.viewport.aspect()),
            Verb::ExportSection => self.dialogs.open(Dialog::Drawing(DrawingDialog::new(session))),
            Verb::ColourBy => self.dialogs.open(Dialog::ColourBy(ColourByDialog::new(session))),
            Verb::Rooms => workspace.run(Visibility::Rooms(!building::shows_rooms(session.scene()))),
            Verb::SaveView => self.dialogs.open(Dialog::SaveView(SaveViewDialog::new(session))),
        }
    }

    /// Asks first if the step must drop something.
    pub(super) fn run_or_confirm(&mut self, step: impl Into<Step>) {
        let step = step.into();
        match self.workspace.losses(&step) {
            losses if losses.is_empty() => self.workspace.run(step),
            losses => self.dialogs.open(Dialog::Losses { step, losses }),
        }
    }

    /// Frames `nodes` with all that they contain. Without geometry, it frames their surroundings.
    fn frame_nodes(&mut self, nodes: &[NodeId]) {
        let scene = self.workspace.session.scene();
        let mut bounds = scene.bounds_of(&scene.subtrees(nodes));
        let readings =
            scene.subtrees(nodes).into_iter().filter_map(|id| self.workspace.session.readings().get(id));
        bounds = bounds.union(Aabb::of_points(readings.flat_map(|reading| reading.points.iter().copied())));
        if bounds.is_empty() {
            let margin = Some(scene.bounds().diagonal() / 8.0).filter(|&margin| margin > 0.0).unwrap_or(1.0);
            let places = nodes.iter().map(|&id| scene.placement(id).world.translation);
            bounds = Aabb::of_points(places.flat_map(|place| [place - margin, place + margin]));
        }
        self.frame(bounds);
    }

    /// A measurement has its reading beside its name.
    fn copy_names(&self) -> usize {
        let session = &self.workspace.session;
        let line = |&id: &NodeId| {
            let reading =
                session.readings().get(id).map(|reading| format!("\t{}", reading.text(session.lengths())));
            format!("{}{}", printable(&session.scene().name(id)), reading.unwrap_or_default())
        };
        let lines: Vec<_> = session.document().selection().ids().iter().map(line).collect();
        self.context.copy_text(lines.join("\n"));
        lines.len()
    }

    fn copy_point(&mut self) {
        let Some(point @ DVec3 { x, y, z }) = self.viewport.last_point() else {
            return self.notices.toast("Point at a surface first.".into());
        };
        self.context.copy_text(format!("{x},{y},{z}"));
        self.notices.toast(format!("Copied {}", triple(point, ", ")));
    }

    fn copy_script(&mut self) {
        let history = self.workspace.session.history();
        let missing = history.entries()[..history.done()].iter().filter(|entry| !entry.has_step()).count();
        let mut notice = format!("Copied a script of {} for pluck edit", counted(history.done(), "edit"));
        if missing > 0 {
            notice += &format!(". It has no step for {}", counted(missing, "edit"));
        }
        self.context.copy_text(history.script());
        self.notices.toast(notice);
    }

    /// A new solid stands on the surface in the middle of the view, at a round size that suits the zoom.
    fn add(&mut self, solid: Solid) {
        let session = &self.workspace.session;
        let (camera, up) = (session.viewpoint.camera, session.viewpoint.up);
        let foot = self.viewport.middle_point(session).unwrap_or(camera.target);
        let size = 10_f64.powf((camera.height_at(camera.eye.distance(foot)) / 10.0).log10().round());
        let lift = if solid == Solid::Plane { size / 1000.0 } else { size / 2.0 };
        self.workspace.run(Add { solid, at: foot + up.unit() * lift, size, up: Some(up) });
    }
}
