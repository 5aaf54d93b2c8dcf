use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{SceneProblem, Selection};
use crate::scene::{Edit, Scene};

/// Names one state of a document's content. Undo and redo return to earlier names, which are less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State(u64);

impl State {
    pub(super) fn fresh() -> Self {
        static STATES: AtomicU64 = AtomicU64::new(0);
        Self(STATES.fetch_add(1, Ordering::Relaxed))
    }
}

/// The way from one state to its neighbour.
#[derive(Clone)]
pub(super) struct UndoStep {
    pub label: &'static str,
    pub edits: Vec<Edit>,
    /// The selection on arrival, and the one to come back to.
    pub selections: [Selection; 2],
    pub problems: Arc<[SceneProblem]>,
    pub metres_per_unit: Option<f64>,
    pub state: State,
}

/// Steps to undo and redo, within a budget of bytes.
#[derive(Clone)]
pub(super) struct History {
    pub undo: Stack,
    pub redo: Stack,
    pub budget: usize,
}

#[derive(Clone, Default)]
pub(super) struct Stack {
    steps: VecDeque<(Arc<UndoStep>, usize)>,
    bytes: usize,
}

impl History {
    pub fn new(budget: usize) -> Self {
        Self { undo: Stack::default(), redo: Stack::default(), budget }
    }

    /// The newest step is kept whatever it weighs, so that the last thing done can be undone.
    pub fn record(&mut self, step: UndoStep, scene: &Scene) {
        self.redo = Stack::default();
        self.undo.push(step, scene);
        while self.undo.bytes > self.budget && self.undo.steps.len() > 1 {
            self.undo.bytes -= self.undo.steps.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn bytes(&self) -> usize {
        self.undo.bytes + self.redo.bytes
    }
}

impl Stack {
    pub fn push(&mut self, step: UndoStep, scene: &Scene) {
        let selected: usize = step.selections.iter().map(|selection| size_of_val(selection.ids())).sum();
        let bytes = size_of::<UndoStep>()
            + selected
            + step.edits.iter().map(|edit| edit.byte_size(scene)).sum::<usize>();
        self.bytes += bytes;
        self.steps.push_back((Arc::new(step), bytes));
    }

    pub fn pop(&mut self) -> Option<UndoStep> {
        let (step, bytes) = self.steps.pop_back()?;
        self.bytes -= bytes;
        Some(Arc::unwrap_or_clone(step))
    }

    pub fn nodes_of_newest(&self, scene: &Scene) -> usize {
        let edits = self.steps.back().into_iter().flat_map(|(step, _)| &step.edits);
        let count = |edit: &Edit| match edit {
            Edit::Spawn(records) => records.len(),
            // An earlier edit of the step may make some of them.
            Edit::Despawn(tops) => {
                scene.subtrees(&Vec::from_iter(tops.iter().copied().filter(|&id| scene.contains(id)))).len()
            }
            _ => 0,
        };
        edits.map(count).sum()
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn label(&self) -> Option<&'static str> {
        self.steps.back().map(|(step, _)| step.label)
    }
}
