//! Large edits without a stall: a job edits its own copy of the document, which is then swapped in.
//!
//! The window draws the old scene until then, and still sees each edit whole.

use super::{Lane, Selected, Workspace};
use crate::document::{Document, Refusal};
use crate::scene::Revision;

/// Fewer nodes than this are made or removed within a frame.
pub(super) const MANY: usize = 10_000;

/// A document that is one edit further than the session's.
pub(crate) struct Ahead {
    document: Document,
    selected: Selected,
    /// The revisions of the scene and the selection that it started from.
    start: (Revision, u64),
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Back,
    Forward,
}

impl Ahead {
    /// `document` and `selected` are clones of the session's.
    pub(super) fn of(
        mut document: Document,
        mut selected: Selected,
        edit: impl FnOnce(&mut Document) -> Result<(), Refusal>,
    ) -> Result<Box<Self>, Refusal> {
        let start = revisions(&document);
        edit(&mut document)?;
        selected.refresh(&document);
        Ok(Box::new(Self { document, selected, start }))
    }
}

fn revisions(document: &Document) -> (Revision, u64) {
    (document.scene().revision(), document.selection().revision())
}

impl Workspace {
    /// Whether an edit of this many nodes is worth the copy of the scene. Without a window, none is.
    pub(super) fn are_many(&self, nodes: usize) -> bool {
        self.host.prepare_to_draw.is_some() && nodes >= MANY
    }

    pub(super) fn swap_in(&mut self, ahead: Ahead) -> Result<(), Refusal> {
        if ahead.start != revisions(&self.session.document) {
            return Err(Refusal::Outdated);
        }
        let old = std::mem::replace(&mut self.session.document, ahead.document);
        self.session.selected = ahead.selected;
        self.jobs.add_chore(Lane::Spare, move || drop(old));
        Ok(())
    }

    /// Undoes or redoes one step, of which there is one.
    pub(super) fn travel_later(&mut self, direction: Direction) {
        let (document, selected) = (self.session.document.clone(), self.session.selected.clone());
        let label = match direction {
            Direction::Back => "Undoing",
            Direction::Forward => "Redoing",
        };
        let travel = move |document: &mut Document| {
            match direction {
                Direction::Back => document.undo(),
                Direction::Forward => document.redo(),
            };
            Ok(())
        };
        let work = move |_: &_| Ok(Ahead::of(document, selected, travel)?);
        self.jobs.add(Lane::Foreground, label, work, move |workspace, ahead| {
            let is_swapped = match ahead {
                Ok(ahead) => workspace.swap_in(*ahead).is_ok(),
                Err(error) => return workspace.refuse(error),
            };
            let session = &mut workspace.session;
            match direction {
                Direction::Back if is_swapped => session.faces = session.history.note_undo(),
                Direction::Forward if is_swapped => session.history.note_redo(),
                // Another undo or redo has come in between, so this one goes on from there.
                Direction::Back => workspace.undo(),
                Direction::Forward => workspace.redo(),
            }
            workspace.session.refresh();
        });
        self.jobs.mark_newest(true);
    }
}
