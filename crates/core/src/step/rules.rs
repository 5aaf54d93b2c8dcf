//! What a step must say of itself. Its needs and its locks have no default, so none skips a lock by saying nothing.

use std::path::Path;

use anyhow::ensure;

use super::Target;
use crate::document::{Document, Refusal};
use crate::scene::NodeId;

pub(crate) const NO_FACES: &str = "Select some faces first.";
/// The obstacle of a step that goes by what is in view. A script knows nothing of isolation.
pub(crate) const ISOLATION: &str = "it left out what Isolate had set aside";

/// The obstacle of a step whose path can't be written as text.
pub(crate) fn odd_path(path: &Path) -> Option<&'static str> {
    path.to_str().is_none().then_some("its path is not valid Unicode")
}

pub struct Rules {
    pub needs: Needs,
    pub locks: Locks,
    /// Says what the step would drop beside what it is for. The window asks first, and a script warns.
    pub losses: Option<fn(&Document) -> Vec<String>>,
    pub pace: Pace,
}

/// What a step works on. Unless that is nothing, the history writes down the selection before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The selection, which may be empty.
    AnySelection,
    Selection,
    /// A selection that holds an object.
    Objects,
    Faces,
}

/// Which locks refuse a step. A locked node moves only along with a parent, and nothing reshapes or
/// removes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locks {
    /// None does, since the step moves, reshapes and removes nothing.
    Allowed,
    /// That of a selected node, be it its own or a parent's.
    Selected,
    /// That of any object in the selection.
    Objects,
    /// Only the plan knows which nodes it touches, so it refuses by itself.
    RefusedByPlan,
}

/// Where a step is planned. The text is what the window shows while it waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// On the spot.
    Quick,
    /// By a job.
    Slow(&'static str),
    /// By a job if there is a window, and the step has many nodes to work on.
    SlowIfMany(&'static str),
}

impl Rules {
    /// For a step that is quick, and drops nothing.
    pub fn new(needs: Needs, locks: Locks) -> Self {
        Self { needs, locks, losses: None, pace: Pace::Quick }
    }

    pub fn losses(self, losses: fn(&Document) -> Vec<String>) -> Self {
        Self { losses: Some(losses), ..self }
    }

    pub fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    pub fn check(&self, target: &Target) -> anyhow::Result<()> {
        let (needs, objects) = (self.needs, &target.selected.objects);
        ensure!(
            !target.nodes.is_empty() || matches!(needs, Needs::Nothing | Needs::AnySelection),
            Refusal::NothingSelected
        );
        ensure!(
            !objects.is_empty() || !matches!(needs, Needs::Objects | Needs::Faces),
            "The selection holds no object."
        );
        ensure!(!target.faces.is_empty() || needs != Needs::Faces, NO_FACES);
        let is_locked = |&id: &NodeId| target.scene().placement(id).flags.locked;
        let is_refused = match self.locks {
            Locks::Allowed | Locks::RefusedByPlan => false,
            Locks::Selected => target.selected.is_locked,
            Locks::Objects => objects.iter().any(is_locked),
        };
        ensure!(!is_refused, Refusal::Locked);
        Ok(())
    }
}
