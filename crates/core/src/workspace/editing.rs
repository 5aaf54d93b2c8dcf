//! Carrying out steps, and writing them down in the history.

use std::sync::Arc;

use super::history::Recording;
use super::plan::{Plan, plan, up_axis_after};
use super::session::Gesture;
use super::{FaceSelection, Lane, Outcome, Workspace, materials};
use crate::asset::MaterialChange;
use crate::document::{Combine, Command, Refusal, Select};
use crate::query::Found;
use crate::scene::{NodeId, Scene};
use crate::step::{Annotation, MaterialEdit, MeshStep, Step};
use crate::text::{counted, grouped};
use crate::views::NamedView;

impl Workspace {
    /// Carries out a step, or starts the job that will. A refusal becomes an outcome.
    pub fn run(&mut self, step: Step) {
        if step.uses_the_copy() {
            self.fetch_shared_copy(move |workspace| workspace.run_with(&step, None));
        } else {
            self.run_with(&step, None);
        }
    }

    /// Carries out a step in place of the last one. If it is refused, that stays.
    pub fn amend(&mut self, step: Step) {
        let is_newest = self.session.last_step().is_some();
        let Some(last) = self.session.last_step.take().filter(|_| is_newest) else { return };
        let had_an_effect = last.before != last.after;
        if had_an_effect {
            self.undo();
        }
        self.run(step);
        if self.session.last_step.is_none() && !self.jobs.is_busy(Lane::Foreground) {
            if had_an_effect {
                self.redo();
            }
            self.session.last_step = Some(last);
        }
    }

    /// Renames, reparents, hides, shows, locks or unlocks `nodes`, and leaves the selection alone.
    pub fn run_on(&mut self, nodes: &[NodeId], step: Step) {
        if nodes == self.session.document.selection().ids() {
            self.run_with(&step, None);
        } else if nodes.iter().all(|&id| self.session.scene().contains(id)) {
            self.run_with(&step, Some(nodes));
        } else {
            self.refuse(Refusal::Gone);
        }
    }

    /// What a step would drop beside what it is for. The client should say so first.
    pub fn losses(&self, step: &Step) -> Vec<String> {
        let command = match step {
            Step::Delete => Command::Delete,
            Step::Ungroup => Command::Ungroup,
            Step::Join => Command::Join,
            Step::Remesh(operation) => return self.session.document.losses_of_remesh(*operation),
            Step::Mesh(MeshStep::Fix(fix)) => return self.session.document.losses_of_fix(*fix),
            _ => return Vec::new(),
        };
        self.session.document.losses(&command)
    }

    /// Shows a step as the current state of a drag, in place of the one shown before.
    pub fn preview(&mut self, step: Step) {
        self.session.document.abort();
        self.session.refresh();
        let undo_state = self.session.document.state();
        let recording = match self.session.gesture.take() {
            Some(gesture) => Recording { line: Ok(step.to_string()), ..gesture.recording },
            None => self.recording(&step, None),
        };
        // A drag may pass through a zero scale. Its next state will do.
        if let Ok(Plan::Execute(command)) =
            plan(&step, &self.session, self.session.document.selection().ids(), None)
        {
            _ = self.session.document.preview(command);
        }
        self.session.gesture = Some(Gesture { step, recording, undo_state });
        self.session.refresh();
    }

    /// Makes the previewed step an undo step.
    pub fn commit(&mut self) {
        let Some(Gesture { step, recording, undo_state }) = self.session.gesture.take() else { return };
        self.session.document.commit();
        if self.session.document.state() != undo_state {
            self.session.history.record(recording, &self.session.document, false);
            self.session.note_step(step, undo_state);
        }
    }

    /// Takes the previewed step back.
    pub fn abort(&mut self) {
        self.session.gesture = None;
        self.session.document.abort();
        self.session.refresh();
    }

    /// For what is picked by hand.
    pub fn select(&mut self, ids: Vec<NodeId>, how: Combine) {
        self.commit();
        self.session.document.select(ids, how);
        self.session.refresh();
    }

    pub fn isolate(&mut self, on: bool) {
        self.session.document.isolate(on);
        self.session.refresh();
    }

    /// Saves the memory of the undo steps, for a client that never goes back.
    pub fn keep_no_undo(&mut self) {
        self.session.document.set_history_budget(0);
    }

    pub fn undo(&mut self) {
        self.commit();
        self.go_to(self.session.history.done().saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.commit();
        self.go_to(self.session.history.done() + 1);
    }

    /// Undoes or redoes until this many of the history's entries are in effect, as far as it can.
    pub fn go_to(&mut self, done: usize) {
        self.commit();
        let session = &mut self.session;
        while session.history.done() > done && session.document.undo() {
            session.faces = session.history.note_undo();
        }
        while session.history.done() < done && session.document.redo() {
            session.history.note_redo();
        }
        session.refresh();
    }

    fn run_with(&mut self, step: &Step, nodes: Option<&[NodeId]>) {
        self.commit();
        let subjects = nodes.unwrap_or(self.session.document.selection().ids());
        let clipboard = self.clipboard.as_ref().map(|clipboard| &clipboard.model);
        match plan(step, &self.session, subjects, clipboard) {
            Err(error) => self.refuse(error),
            Ok(Plan::Execute(command)) => {
                let (new_up, before) = (up_axis_after(step, &self.session), self.session.document.state());
                if self.execute(command, self.recording(step, nodes)) {
                    new_up.into_iter().for_each(|up| self.session.set_up_axis(up));
                    self.session.note_step(step.clone(), before);
                }
            }
            Ok(Plan::Compute { label, work }) => {
                let recording = self.recording(step, nodes);
                let finish = |workspace: &mut Self, result: anyhow::Result<Command>| match result {
                    Ok(command) => _ = workspace.execute(command, recording),
                    Err(error) => workspace.refuse(error),
                };
                self.jobs.add(Lane::Foreground, label, |_| work(), finish);
            }
            Ok(Plan::OnMeshes(work)) => self.start_mesh_work(work, step.clone()),
            Ok(Plan::Select(found)) => self.select_found(found, step),
            Ok(Plan::SelectBy(rule)) => self.select_by(rule),
            Ok(Plan::Copy) => self.copy(),
            Ok(Plan::GoToView(view)) => self.go_to_view(view, self.recording(step, nodes)),
            Ok(Plan::Import(paths)) => self.import(paths),
            Ok(Plan::Reload(name)) => self.reload_changed(name),
            Ok(Plan::LocateTextures(folder)) => self.locate_textures(folder),
        }
    }

    pub(super) fn refuse(&mut self, cause: impl std::fmt::Display) {
        self.outcomes.push(Outcome::Refused(cause.to_string()));
    }

    /// Call before the step is carried out.
    pub(super) fn recording(&self, step: &Step, nodes: Option<&[NodeId]>) -> Recording {
        let (document, history) = (&self.session.document, &self.session.history);
        let uses_selection = step.acts_on_selection();
        let mut lead_in =
            if uses_selection { history.lead_in_selecting(document, nodes) } else { history.lead_in() };
        let mut faces = FaceSelection::default();
        if let Step::Mesh(MeshStep::Faces(_)) = step {
            faces = self.session.faces.clone();
            lead_in.faces = Some(faces.step(&self.session.selected().objects).to_string().into());
        }
        let line = self.why_a_script_cannot_repeat(step).map_or_else(|| Ok(step.to_string()), Err);
        Recording { lead_in, line, uses_selection, faces }
    }

    fn why_a_script_cannot_repeat(&self, step: &Step) -> Option<&'static str> {
        let scene = self.session.scene();
        let is_set_aside = |&id: &NodeId| !scene.placement(id).visible && !scene.placement(id).flags.hidden;
        let isolation = "it left out what Isolate had set aside";
        let odd_path = "its path is not valid Unicode";
        match step {
            _ if step.uses_the_copy()
                && !self
                    .clipboard
                    .as_ref()
                    .is_some_and(|copy| self.session.history.has_copy(copy.number)) =>
            {
                Some("the copy was made in another scene, or before an undo")
            }
            Step::Drop(_) | Step::Annotate(Annotation::SaveView(..)) if scene.is_isolating() => {
                Some(isolation)
            }
            Step::Join
                if scene.is_isolating() && self.session.selected().objects.iter().any(is_set_aside) =>
            {
                Some(isolation)
            }
            Step::Import(paths) if paths.iter().any(|path| path.to_str().is_none()) => Some(odd_path),
            Step::EditMaterial(MaterialEdit::Texture(_, Some(file)), _) if file.to_str().is_none() => {
                Some(odd_path)
            }
            Step::LocateTextures(folder) if folder.to_str().is_none() => Some(odd_path),
            _ => None,
        }
    }

    /// Returns whether the command was accepted.
    pub(super) fn execute(&mut self, command: Command, recording: Recording) -> bool {
        let document = &mut self.session.document;
        let (state, selection, revision) =
            (document.state(), document.selection().revision(), document.scene().revision());
        let is_remesh = matches!(command, Command::Remesh(_));
        let is_conversion = matches!(command, Command::ConvertNodes(..) | Command::ConvertScene(..));
        // What a reload leaves selected depends on a selection that the script may not have.
        let keeps_selection = matches!(command, Command::Reload(..));
        let annotates = matches!(command, Command::AddMeasurement(..) | Command::SaveView(..));
        let outline = document.scene().outline_revision();
        let sets_texture = matches!(&command, Command::EditMaterials(_, change) | Command::EditSharedMaterials(_, change)
            if matches!(change, MaterialChange::Map(_, Some(_))));
        let material_count = |scene: &Scene| scene.materials_of(&scene.nodes()).len();
        let before_merging =
            matches!(command, Command::MergeMaterials).then(|| material_count(document.scene()));
        if let Err(refusal) = document.execute(command) {
            self.refuse(refusal);
            return false;
        }
        let selects = document.selection().revision() != selection && !keeps_selection;
        if selects && is_remesh {
            self.outcomes.push(Outcome::Notice(format!(
                "Split into {}",
                counted(document.selection().ids().len(), "part")
            )));
        }
        if let Some(before) = before_merging {
            let now = counted(material_count(document.scene()), "material");
            self.outcomes.push(Outcome::Notice(format!("Merged {} into {now}", grouped(before))));
        }
        if sets_texture {
            let changed = document.scene().changes_since(revision).unwrap_or_default();
            self.outcomes.extend(materials::lack_of_uvs(document.scene(), changed).map(Outcome::Warning));
        }
        let newest = document.scene().changes_since(revision).and_then(|changed| changed.last());
        self.outcomes.extend(newest.filter(|_| annotates).map(|&id| Outcome::Annotated(id)));
        self.outcomes.extend(selects.then_some(Outcome::Selected));
        self.outcomes.extend(is_conversion.then_some(Outcome::Converted));
        if document.state() != state {
            self.session.history.record(recording, document, selects);
        }
        if document.scene().outline_revision() != outline {
            let changed = document.scene().changes_since(revision).unwrap_or_default().to_vec();
            self.prepare_for_picking(changed);
        }
        self.session.refresh();
        true
    }

    /// Builds the meshes' search trees in the background, so that the first pick doesn't have to.
    pub(super) fn prepare_for_picking(&mut self, nodes: Vec<NodeId>) {
        if self.host.prepare_to_draw.is_none() || nodes.is_empty() {
            return;
        }
        let mut meshes = Vec::new();
        self.session.scene().for_objects(nodes, |_, shape, _| meshes.push(Arc::downgrade(&shape.mesh)));
        let prepare =
            move || meshes.iter().filter_map(std::sync::Weak::upgrade).for_each(|mesh| mesh.prepare());
        self.jobs.add_chore(Lane::Spare, prepare);
    }

    fn select_found(&mut self, Found { nodes, misses, .. }: Found, step: &Step) {
        const LISTED: usize = 5;
        if !misses.is_empty() {
            let more = misses
                .get(LISTED + 1..)
                .map(|_| format!(" and {} more", misses.len() - LISTED))
                .unwrap_or_default();
            let listed = misses[..misses.len().min(LISTED)].join(", ");
            self.outcomes.push(Outcome::Warning(format!("Nothing was found for {listed}{more}.")));
        }
        self.select(nodes, Combine::Replace);
        let history = &mut self.session.history;
        history.note_selection(history.lead_in(), step, &self.session.document);
        self.outcomes.push(Outcome::Selected);
    }

    fn select_by(&mut self, mut rule: Select) {
        let session = &mut self.session;
        if rule == Select::Invert && session.document.selection().is_empty() {
            rule = Select::All;
        }
        let is_structural = matches!(rule, Select::Parent | Select::Children);
        // A script knows nothing of isolation, so under it the result is written as paths.
        let is_repeatable = is_structural || (rule != Select::None && !session.scene().is_isolating());
        let before = is_repeatable.then(|| match rule {
            Select::All => session.history.lead_in(),
            _ => session.history.lead_in_selecting(&session.document, None),
        });
        session.document.select_by(rule);
        if let Some(before) = before {
            session.history.note_selection(before, &Step::SelectBy(rule), &session.document);
        }
        session.refresh();
        self.outcomes.extend(is_structural.then_some(Outcome::Selected));
    }

    fn go_to_view(&mut self, NamedView { camera, cut, mode, hidden }: NamedView, recording: Recording) {
        if let Some(hidden) = hidden {
            if self.session.scene().is_isolating() {
                self.isolate(false);
            }
            self.execute(Command::HideOnly(hidden), recording);
        }
        (self.session.viewpoint.camera, self.session.needs_framing) = (camera, false);
        self.session.viewpoint.cut = cut;
        self.outcomes.extend(mode.map(Outcome::ViewMode));
    }
}
