//! A scene with its selection and history, and the commands that change it.

mod command;
mod commands;
mod deferred;
mod face_edits;
mod fixes;
mod history;
mod remesh;
mod select;
mod selection;

pub use command::{Change, Command, ComponentChange, Field, Refusal};
pub use deferred::Computed;
pub use face_edits::FaceEdit;
pub use fixes::{MeshFix, Reshaped, TriangleBudget};
pub use history::State;
pub use remesh::{MeshOperation, Remeshed};
pub use select::Select;
pub use selection::{Combine, Selection};

use std::sync::Arc;

use history::{History, Stack, UndoStep};
use pluck_model::model::{Model, Problem};

use crate::scene::{Edit, NodeId, Scene};

/// What a user works on.
pub struct Document {
    scene: Scene,
    selection: Selection,
    problems: Arc<[SceneProblem]>,
    metres_per_unit: Option<f64>,
    state: State,
    history: History,
    /// The way back from the gesture in progress.
    gesture: Option<UndoStep>,
}

/// A problem in an imported file, tied to the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneProblem {
    /// The problem.
    pub problem: Problem,
    /// The node that it concerns, which may since have been deleted.
    pub node: Option<NodeId>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            scene: Scene::default(),
            selection: Selection::default(),
            problems: Arc::default(),
            metres_per_unit: None,
            state: State::fresh(),
            history: History::new(Self::HISTORY_BUDGET),
            gesture: None,
        }
    }
}

impl Document {
    /// The bytes of history that a new document keeps.
    pub(crate) const HISTORY_BUDGET: usize = 512 << 20;

    /// A document that holds `model`, with nothing selected and nothing to undo. Nodes that
    /// come from a scene or a project keep their ids.
    pub fn new(model: Model) -> Self {
        let mut document = Self { metres_per_unit: model.metres_per_unit, ..Self::default() };
        let ids = model.usable_ids();
        let plan = commands::import_as(&document, model, ids);
        document.scene.apply(plan.edits);
        document.problems = plan.problems.unwrap_or_default();
        document
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The selection.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// What was wrong in the files that the scene came from.
    pub fn problems(&self) -> &[SceneProblem] {
        &self.problems
    }

    /// The length of the scene's unit, if a file or the user has stated it.
    pub fn metres_per_unit(&self) -> Option<f64> {
        self.metres_per_unit
    }

    /// Remember this when saving: the document has unsaved work whenever it differs.
    pub fn state(&self) -> State {
        self.state
    }

    /// Carries out a command as one undo step. A refused command changes nothing, and one that has
    /// no effect leaves no step.
    pub fn execute(&mut self, command: Command) -> Result<(), Refusal> {
        self.commit();
        self.preview(command)?;
        self.commit();
        Ok(())
    }

    /// Shows a command as the current state of a gesture, in place of the one previewed before.
    /// End the gesture with [`Self::commit`] or [`Self::abort`].
    pub fn preview(&mut self, command: Command) -> Result<(), Refusal> {
        self.abort();
        let label = command.label();
        let metres_per_unit = commands::unit_after(self, &command)?;
        let mut plan = commands::plan(self, command)?;
        plan.edits.push(commands::fix_anchors(&self.scene, &plan.edits));
        plan.edits.retain(|edit: &Edit| !edit.is_empty());
        if !plan.edits.is_empty() || metres_per_unit != self.metres_per_unit {
            let after = plan.selection.map_or_else(|| self.selection.clone(), Selection::of);
            let problems = plan.problems.unwrap_or_else(|| self.problems.clone());
            let selections = [after, self.selection.clone()];
            let mut back = self.take(UndoStep {
                label,
                edits: plan.edits,
                selections,
                problems,
                metres_per_unit,
                state: State::fresh(),
            });
            // Whichever command takes a joint away, no skin is left naming it.
            let repairs = commands::freeze_broken(&self.scene);
            if !repairs.is_empty() {
                back.edits.splice(0..0, self.scene.apply(repairs));
            }
            self.gesture = Some(back);
        }
        Ok(())
    }

    /// Makes the previewed command an undo step.
    pub fn commit(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.history.record(step, &self.scene);
        }
    }

    /// Takes the previewed command back.
    pub fn abort(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.take(step);
        }
    }

    /// Undoes the last step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.travel(|history| (&mut history.undo, &mut history.redo))
    }

    /// Redoes the last step that was undone, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.travel(|history| (&mut history.redo, &mut history.undo))
    }

    /// The name of what [`Self::undo`] would undo.
    pub fn undo_label(&self) -> Option<&'static str> {
        self.history.undo.label()
    }

    /// The name of what [`Self::redo`] would redo.
    pub fn redo_label(&self) -> Option<&'static str> {
        self.history.redo.label()
    }

    /// How many steps can be undone.
    pub fn undo_count(&self) -> usize {
        self.history.undo.len()
    }

    /// Roughly how much memory the history holds.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Sets the size beyond which the oldest steps are dropped. It starts at 512 MB.
    pub fn set_history_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }

    /// Shows only the selection, or everything again. This is a way of looking, and no undo step.
    pub fn isolate(&mut self, on: bool) {
        let keep = on.then(|| self.selected_subtrees().into_iter().collect());
        self.scene.isolate(keep.as_ref());
    }

    fn travel(&mut self, stacks: fn(&mut History) -> (&mut Stack, &mut Stack)) -> bool {
        self.commit();
        let Some(step) = stacks(&mut self.history).0.pop() else { return false };
        let back = self.take(step);
        stacks(&mut self.history).1.push(back, &self.scene);
        true
    }

    /// Takes a step, and returns the step back.
    fn take(
        &mut self,
        UndoStep { label, edits, selections: [arrival, departure], problems, metres_per_unit, state }: UndoStep,
    ) -> UndoStep {
        self.selection = arrival.clone();
        UndoStep {
            label,
            edits: self.scene.apply(edits),
            selections: [departure, arrival],
            problems: std::mem::replace(&mut self.problems, problems),
            metres_per_unit: std::mem::replace(&mut self.metres_per_unit, metres_per_unit),
            state: std::mem::replace(&mut self.state, state),
        }
    }
}
