//! What a step has come to, for the workspace to take on.

use crate::document::Plan;
use crate::pick::ObjectFaces;
use crate::scene::{NodeId, Revision};
use crate::workspace::{Ahead, Outcome, Workspace};

type FollowUp = Box<dyn FnOnce(&mut Workspace) + Send>;

/// The default changes nothing in the document.
#[derive(Default)]
pub struct Effect {
    pub(crate) update: Option<Update>,
    pub(crate) follow_ups: Vec<FollowUp>,
}

pub(crate) enum Update {
    Edit(Plan),
    /// An edit that a job has already made, on its own copy of the document.
    Swap(Box<Ahead>),
    Select(Vec<NodeId>),
}

impl Effect {
    pub fn edit(plan: Plan) -> Self {
        Self { update: Some(Update::Edit(plan)), ..Self::default() }
    }

    pub fn select(nodes: Vec<NodeId>) -> Self {
        Self { update: Some(Update::Select(nodes)), ..Self::default() }
    }

    /// Adds something to do on the workspace's thread afterwards, unless the step is refused.
    pub fn then(mut self, follow_up: impl FnOnce(&mut Workspace) + Send + 'static) -> Self {
        self.follow_ups.push(Box::new(follow_up));
        self
    }

    pub fn report(self, outcome: Outcome) -> Self {
        self.then(|workspace| workspace.report(outcome))
    }

    /// Selects these faces afterwards. They are of selected objects.
    pub(crate) fn select_faces(self, faces: Vec<ObjectFaces>) -> Self {
        self.then(|workspace| workspace.session.set_faces(faces))
    }

    /// Tells the client of the measurement or the view that the edit adds to the scene at `revision`.
    pub(crate) fn revealing_annotation(self, revision: Revision) -> Self {
        self.then(move |workspace| {
            if let Some(&[.., newest]) = workspace.session.scene().changes_since(revision) {
                workspace.report(Outcome::Annotated(newest));
            }
        })
    }
}
