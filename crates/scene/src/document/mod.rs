//! A scene with its selection and history, and the plans that change it.

mod history;
mod plans;
mod refusal;
mod select;
mod selection;

pub use history::State;
pub use plans::{
    Change, FaceEdit, Field, MeshFix, MeshOperation, NodeBetween, Plan, Planned, Reshaped, TriangleBudget,
};
pub use refusal::Refusal;
pub use select::Select;
pub use selection::{Combine, Selection};

use std::sync::Arc;

use history::{History, Stack, UndoStep};
use pluck_model::model::{Model, Problem};

use crate::scene::{NodeId, Scene, Showing};

/// What a user works on.
///
/// A clone shares the scene and the undo steps, so it is cheap, and a job can read it. Editing a
/// document whose scene is shared first copies that scene, in time that grows with its nodes.
#[derive(Clone)]
pub struct Document {
    scene: Arc<Scene>,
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
    pub problem: Problem,
    /// The node that it concerns, which may since have been deleted.
    pub node: Option<NodeId>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            scene: Arc::default(),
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
        let plan = document.plan_nodes("", model, ids);
        Arc::make_mut(&mut document.scene).apply(plan.edits);
        document.problems = plan.problems.unwrap_or_default();
        document
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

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

    /// Carries out a plan as one undo step, or hands back its refusal. A plan that has no effect leaves
    /// no step, and one that was made before the last edit is refused.
    pub fn execute(&mut self, planned: Planned) -> Result<(), Refusal> {
        self.preview(planned?)?;
        self.commit();
        Ok(())
    }

    /// Shows a plan as the state of a gesture. End that with [`Self::commit`], or take it back with
    /// [`Self::abort`] before planning the next state.
    pub fn preview(&mut self, plan: Plan) -> Result<(), Refusal> {
        let Plan { label, revision, mut edits, selection, problems, metres_per_unit } = plan;
        if revision != self.scene.revision() {
            return Err(Refusal::Outdated);
        }
        self.commit();
        edits.push(plans::fix_anchors(&self.scene, &edits));
        edits.retain(|edit| !edit.is_empty());
        if edits.is_empty() && metres_per_unit == self.metres_per_unit {
            return Ok(());
        }
        let selections =
            [selection.map_or_else(|| self.selection.clone(), Selection::of), self.selection.clone()];
        let problems = problems.unwrap_or_else(|| self.problems.clone());
        let step = UndoStep { label, edits, selections, problems, metres_per_unit, state: State::fresh() };
        let mut back = self.take(step);
        // Whichever plan takes a joint away, no skin is left naming it.
        let repairs = plans::freeze_broken(&self.scene);
        if !repairs.is_empty() {
            back.edits.splice(0..0, Arc::make_mut(&mut self.scene).apply(repairs));
        }
        self.gesture = Some(back);
        Ok(())
    }

    /// Makes the previewed plan an undo step.
    pub fn commit(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.history.record(step, &self.scene);
        }
    }

    /// Takes the previewed plan back.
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

    /// How many nodes [`Self::undo`] would make or remove, which is what takes its time.
    pub fn undo_size(&self) -> usize {
        self.history.undo.nodes_of_newest(&self.scene)
    }

    /// How many nodes [`Self::redo`] would make or remove.
    pub fn redo_size(&self) -> usize {
        self.history.redo.nodes_of_newest(&self.scene)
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
        Arc::make_mut(&mut self.scene).isolate(keep.as_ref());
    }

    /// Shows a moment of a clip, or with `None` the scene as it is saved. This is no undo step.
    pub fn show(&mut self, showing: Option<Showing>) {
        Arc::make_mut(&mut self.scene).show(showing);
    }

    /// Pulls the parts apart by this [amount](Scene::explosion), until the scene next changes. This is no undo step.
    pub fn explode(&mut self, amount: f64) {
        if amount != self.scene.explosion() {
            self.scene.explode(amount);
        }
    }

    /// A cheap copy with the parts where they belong.
    pub fn assembled(&self) -> Self {
        Self { scene: self.scene.shared_assembled(), ..self.clone() }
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
            edits: Arc::make_mut(&mut self.scene).apply(edits),
            selections: [departure, arrival],
            problems: std::mem::replace(&mut self.problems, problems),
            metres_per_unit: std::mem::replace(&mut self.metres_per_unit, metres_per_unit),
            state: std::mem::replace(&mut self.state, state),
        }
    }
}
