//! The way of a step: its rules, its plan on this thread or another, its effect, and its line in the history.

use std::sync::Arc;

use super::history::Recording;
use super::{Ahead, FaceSelection, Lane, Outcome, Workspace};
use crate::document::{Combine, Document, Plan, Refusal};
use crate::format::Progress;
use crate::scene::NodeId;
use crate::step::{Effect, Needs, Operation, Pace, Step, Target, Update};

impl Workspace {
    /// `nodes` stand in for the selection.
    pub(super) fn start(&mut self, step: Step, nodes: Option<&[NodeId]>) {
        self.commit();
        self.settle_pose();
        let rules = step.rules();
        if let Err(error) = rules.check(&self.target(nodes, &Progress::default())) {
            return self.refuse(error);
        }
        let selected = if rules.needs == Needs::Nothing { 0 } else { self.session.selected().objects.len() };
        let copied =
            self.clipboard.as_ref().filter(|_| step.uses_the_copy()).map_or(0, |copy| copy.model.nodes.len());
        let is_large = self.are_many(selected + copied);
        let label = match rules.pace {
            Pace::Slow(label) => Some(label),
            Pace::SlowIfMany(label) if is_large => Some(label),
            Pace::SlowIfMany(_) | Pace::Quick => None,
        };
        let planned = step.clone();
        let job = label.map(|label| StepJob { label, is_large });
        self.carry_out(step, nodes, job, move |target| planned.plan(target));
    }

    /// Takes on what `plan` gives, under the name of `step`.
    pub(super) fn carry_out(
        &mut self,
        step: Step,
        nodes: Option<&[NodeId]>,
        job: Option<StepJob>,
        plan: impl FnOnce(&Target) -> anyhow::Result<Effect> + Send + 'static,
    ) {
        self.settle_pose();
        let recording = self.recording(&step, nodes);
        let Some(StepJob { label, is_large }) = job else {
            let effect = plan(&self.target(nodes, &Progress::default()));
            return self.take_effect(effect, step, recording);
        };
        // A step that is slow on any scene shows its progress, and can be cancelled, as soon as on a small one.
        let is_large_edit = is_large && !matches!(step.rules().pace, Pace::Slow(_));
        let session = &self.session;
        let (document, selected, faces) =
            (session.document.clone(), session.selected().clone(), session.faces.clone());
        let (viewpoint, revision) = (session.viewpoint, session.scene().revision());
        let (nodes, copy) =
            (nodes.map(<[_]>::to_vec), self.clipboard.as_ref().map(|copy| copy.model.clone()));
        let colour_by = session.colour_by.clone();
        let view_aspect = self.view_aspect;
        let work = move |progress: &Progress| {
            let (nodes, copy) = (nodes.as_deref().unwrap_or(document.selection().ids()), copy.as_deref());
            let mut effect = plan(&Target {
                document: &document,
                nodes,
                selected: &selected,
                faces: &faces,
                viewpoint,
                view_aspect,
                colour_by: colour_by.as_deref(),
                copy,
                progress,
            })?;
            effect.update = match effect.update {
                Some(Update::Edit(plan)) if is_large => {
                    Some(Update::Swap(Ahead::of(document, selected, |document| document.execute(Ok(plan)))?))
                }
                update => update,
            };
            Ok(effect)
        };
        self.jobs.add(Lane::Foreground, label, work, move |workspace, effect| match effect {
            Ok(_) if workspace.session.scene().revision() != revision => {
                // A step that goes by the selection might now take another than the user meant.
                if recording.uses_selection {
                    workspace.refuse(Refusal::Outdated)
                } else {
                    workspace.run(step)
                }
            }
            effect => workspace.take_effect(effect, step, recording),
        });
        self.jobs.mark_newest(is_large_edit);
    }

    fn take_effect(&mut self, effect: anyhow::Result<Effect>, step: Step, recording: Recording) {
        let Effect { update, follow_ups } = match effect {
            Ok(effect) => effect,
            Err(error) => return self.refuse(error),
        };
        let before = self.session.document.state();
        let is_edit = matches!(update, Some(Update::Edit(_) | Update::Swap(_)));
        let result = match update {
            Some(Update::Edit(plan)) => self.execute(plan, recording),
            Some(Update::Swap(ahead)) => self.edit(recording, |workspace| workspace.swap_in(*ahead)),
            Some(Update::Select(nodes)) => {
                self.select(nodes, Combine::Replace);
                self.session.history.note_selection(recording, &self.session.document);
                Ok(())
            }
            None => Ok(()),
        };
        if let Err(refusal) = result {
            return self.refuse(refusal);
        }
        for follow_up in follow_ups {
            follow_up(self);
        }
        if is_edit {
            self.session.note_step(step, before);
        }
    }

    pub(super) fn execute(&mut self, plan: Plan, recording: Recording) -> Result<(), Refusal> {
        self.edit(recording, |workspace| workspace.session.document.execute(Ok(plan)))
    }

    /// Every undo step but a drag's is made here, by `change`.
    fn edit(
        &mut self,
        recording: Recording,
        change: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let marks = |document: &Document| {
            (document.state(), document.selection().revision(), document.scene().outline_revision())
        };
        let ((state, selection, outline), revision) =
            (marks(&self.session.document), self.session.scene().revision());
        change(self)?;
        let document = &self.session.document;
        let selects = document.selection().revision() != selection && recording.gives_its_selection;
        if selects {
            self.outcomes.push(Outcome::Selected);
        }
        if document.state() != state {
            self.session.history.record(recording, document, selects);
        }
        if document.scene().outline_revision() != outline {
            let changed = document.scene().changes_since(revision).unwrap_or_default().to_vec();
            self.prepare_for_picking(changed);
        }
        self.session.refresh();
        Ok(())
    }

    pub(super) fn target<'a>(&'a self, nodes: Option<&'a [NodeId]>, progress: &'a Progress) -> Target<'a> {
        let session = &self.session;
        Target {
            document: &session.document,
            nodes: nodes.unwrap_or(session.document.selection().ids()),
            selected: session.selected(),
            faces: &session.faces,
            viewpoint: session.viewpoint,
            view_aspect: self.view_aspect,
            colour_by: session.colour_by.as_deref(),
            copy: self.clipboard.as_ref().map(|clipboard| &*clipboard.model),
            progress,
        }
    }

    /// Call before the step is carried out.
    pub(super) fn recording(&self, step: &Step, nodes: Option<&[NodeId]>) -> Recording {
        let (document, history, needs) = (&self.session.document, &self.session.history, step.rules().needs);
        let uses_selection = needs != Needs::Nothing;
        let mut lead_in =
            if uses_selection { history.lead_in_selecting(document, nodes) } else { history.lead_in() };
        let mut faces = FaceSelection::default();
        if needs == Needs::Faces {
            faces = self.session.faces.clone();
            lead_in.faces = Some(faces.step(&self.session.selected().objects).line().into());
        }
        let has_copy = self.clipboard.as_ref().is_some_and(|copy| history.has_copy(copy.number));
        let obstacle = if step.uses_the_copy() && !has_copy {
            Some("the copy was made in another scene, or before an undo")
        } else {
            step.obstacle(&self.target(nodes, &Progress::default()))
        };
        let playback = &self.session.playback;
        lead_in.pose = document.scene().moment().map(|_| playback.line(document.scene()).into());
        let line = obstacle.map_or_else(|| Ok(step.line()), Err);
        Recording { lead_in, line, uses_selection, gives_its_selection: true, faces }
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
}

pub(super) struct StepJob {
    pub label: &'static str,
    /// Whether the job should make the edit too, and not only plan it.
    pub is_large: bool,
}
