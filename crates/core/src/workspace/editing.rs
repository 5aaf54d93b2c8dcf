//! Handing in steps, drags and selections, and going back and forth in the history.

use super::ahead::Direction;
use super::history::Recording;
use super::session::Gesture;
use super::{Lane, Workspace};
use crate::document::{Combine, Refusal};
use crate::format::Progress;
use crate::scene::NodeId;
use crate::step::{Effect, Pace, Step, Update};

impl Workspace {
    /// Carries out a step, or starts the job that will. A refusal becomes an outcome.
    pub fn run(&mut self, step: impl Into<Step>) {
        let step = step.into();
        if step.uses_the_copy() {
            self.fetch_shared_copy(move |workspace| workspace.start(step, None));
        } else {
            self.start(step, None);
        }
    }

    /// Carries out a step in place of the last one. If it is refused, that stays.
    pub fn amend(&mut self, step: Step) {
        let is_newest = self.session.last_step().is_some();
        let Some(last) = self.session.last_step.take().filter(|_| is_newest) else { return };
        let had_an_effect = last.before != last.after;
        if had_an_effect {
            self.go_to(self.session.history.done() - 1);
        }
        self.run(step);
        if self.session.last_step.is_none() && !self.jobs.is_busy(Lane::Foreground) {
            if had_an_effect {
                self.go_to(self.session.history.done() + 1);
            }
            self.session.last_step = Some(last);
        }
    }

    /// Renames, reparents, hides, shows, locks or unlocks `nodes`, and leaves the selection alone.
    pub fn run_on(&mut self, nodes: &[NodeId], step: impl Into<Step>) {
        if nodes == self.session.document.selection().ids() {
            self.start(step.into(), None);
        } else if nodes.iter().all(|&id| self.session.scene().contains(id)) {
            self.start(step.into(), Some(nodes));
        } else {
            self.refuse(Refusal::Gone);
        }
    }

    /// What a step would drop beside what it is for. The client should say so first.
    pub fn losses(&self, step: &Step) -> Vec<String> {
        step.rules().losses.map(|losses| losses(&self.session.document)).unwrap_or_default()
    }

    /// Shows a step as the current state of a drag, in place of the one shown before.
    pub fn preview(&mut self, step: Step) {
        self.settle_pose();
        self.session.document.abort();
        self.session.refresh();
        let undo_state = self.session.document.state();
        let recording = match self.session.gesture.take() {
            Some(gesture) => Recording { line: Ok(step.to_string()), ..gesture.recording },
            None => self.recording(&step, None),
        };
        // A drag may pass through a zero scale. Its next state will do.
        let (rules, progress) = (step.rules(), Progress::default());
        let target = self.target(None, &progress);
        if !matches!(rules.pace, Pace::Slow(_))
            && rules.check(&target).is_ok()
            && let Ok(Effect { update: Some(Update::Edit(plan)), .. }) = step.plan(&target)
        {
            _ = self.session.document.preview(plan);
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

    /// A large edit is undone by a job, if there is a window.
    pub fn undo(&mut self) {
        self.commit();
        if self.are_many(self.session.document.undo_size()) {
            return self.travel_later(Direction::Back);
        }
        self.go_to(self.session.history.done().saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.commit();
        if self.are_many(self.session.document.redo_size()) {
            return self.travel_later(Direction::Forward);
        }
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
}
