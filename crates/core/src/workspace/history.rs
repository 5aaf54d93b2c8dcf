//! What has been done, as a script that does it again.
//!
//! The document keeps what undo needs, and drops its oldest steps. This keeps a few lines of text
//! for each undo step, all the way back. A selection is written down only once an edit uses it.

use std::sync::Arc;

use super::FaceSelection;
use crate::document::Document;
use crate::query::describe;
use crate::scene::NodeId;
use crate::step::Operation;
use crate::steps::{KeepCopy, Pose};

pub struct History {
    /// What the first entry starts from, in words.
    pub start: String,
    entries: Vec<Entry>,
    /// How many entries are in effect. The rest can be redone.
    done: usize,
    /// What the next entry will start with.
    lead_in: LeadIn,
}

/// One undo step.
pub struct Entry {
    pub label: &'static str,
    /// Its step, or a comment that says why it has none.
    pub line: String,
    lead_in: LeadIn,
    afterwards: ScriptState,
    faces: FaceSelection,
}

/// The lines before an edit's own, which select and copy.
#[derive(Clone, Default)]
pub(super) struct LeadIn {
    /// Up to and including the last `copy`.
    copying: Vec<Arc<str>>,
    selecting: Vec<Arc<str>>,
    /// For an edit of faces, the line that selects them.
    pub faces: Option<Arc<str>>,
    /// The line that shows the moment of a clip at which the edit was made.
    pub pose: Option<Arc<str>>,
    state: ScriptState,
}

/// What a script that ran up to some line would hold, where that is known.
#[derive(Clone, Copy, Default)]
struct ScriptState {
    /// The revision of the document's selection that it has.
    selection: Option<u64>,
    /// The number of the copy that it has.
    clipboard: Option<u64>,
}

impl History {
    pub(super) fn new(start: String) -> Self {
        Self { start, entries: Vec::new(), done: 0, lead_in: LeadIn::default() }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn done(&self) -> usize {
        self.done
    }

    /// The steps that lead from the start to the scene as it is.
    pub fn script(&self) -> String {
        let mut script =
            format!("# {}. To repeat: pluck edit [FILE] -o OUT --script STEPS.txt\n", self.start);
        let (at_rest, mut pose) = (Pose(None).line(), &None);
        for Entry { lead_in, line, .. } in &self.entries[..self.done] {
            if std::mem::replace(&mut pose, &lead_in.pose) != pose {
                script.extend([pose.as_deref().unwrap_or(&at_rest), "\n"]);
            }
            let before = lead_in.copying.iter().chain(&lead_in.selecting).chain(&lead_in.faces);
            for line in before.map(|line| &**line).chain([&**line]) {
                script.extend([line, "\n"]);
            }
        }
        script
    }

    /// The lines that give a script the document's selection, or else `nodes`.
    pub(super) fn lead_in_selecting(&self, document: &Document, nodes: Option<&[NodeId]>) -> LeadIn {
        let (mut lead_in, selection) = (self.lead_in.clone(), document.selection());
        let wanted = Some(selection.revision()).filter(|_| nodes.is_none());
        let nodes = nodes.unwrap_or(selection.ids());
        if !nodes.is_empty() && (wanted.is_none() || lead_in.state.selection != wanted) {
            lead_in.selecting = vec![format!("select {}", describe(document.scene(), nodes)).into()];
            lead_in.state.selection = wanted;
        }
        lead_in
    }

    /// For a step that doesn't use the selection.
    pub(super) fn lead_in(&self) -> LeadIn {
        self.lead_in.clone()
    }

    /// A step has just made the document's selection. If a script can't repeat that step, the selection
    /// is written as paths once an edit uses it.
    pub(super) fn note_selection(&mut self, recording: Recording, document: &Document) {
        let Recording { mut lead_in, line: Ok(line), uses_selection, .. } = recording else { return };
        if !uses_selection {
            lead_in.selecting.clear();
        }
        lead_in.selecting.push(line.into());
        lead_in.state.selection = Some(document.selection().revision());
        self.lead_in = lead_in;
    }

    /// The selection that `before` gives has just been copied.
    pub(super) fn note_copy(&mut self, mut before: LeadIn, copy_number: u64) {
        before.copying.append(&mut before.selecting);
        before.copying.push(KeepCopy.line().into());
        before.state.clipboard = Some(copy_number);
        self.lead_in = before;
    }

    /// Whether `paste` in the script would add this copy.
    pub(super) fn has_copy(&self, copy_number: u64) -> bool {
        self.lead_in.state.clipboard == Some(copy_number)
    }

    /// Adds the undo step that the document has just made.
    pub(super) fn record(
        &mut self,
        Recording { mut lead_in, line, uses_selection, faces, .. }: Recording,
        document: &Document,
        selects: bool,
    ) {
        let label = document.undo_label().unwrap_or_default();
        if !uses_selection && !lead_in.selecting.is_empty() {
            lead_in.selecting = Vec::new();
            lead_in.state.selection = None;
        }
        let mut afterwards = lead_in.state;
        if selects {
            afterwards.selection = Some(document.selection().revision()).filter(|_| line.is_ok());
        }
        let line = line.unwrap_or_else(|cause| format!("# {label} has no step here, because {cause}."));
        self.entries.truncate(self.done);
        self.entries.push(Entry { label, line, lead_in, afterwards, faces });
        self.note_redo();
    }

    /// Returns the faces that the entry was an edit of.
    pub(super) fn note_undo(&mut self) -> FaceSelection {
        self.done -= 1;
        self.lead_in = LeadIn { faces: None, ..self.entries[self.done].lead_in.clone() };
        self.entries[self.done].faces.clone()
    }

    pub(super) fn note_redo(&mut self) {
        self.lead_in = LeadIn { state: self.entries[self.done].afterwards, ..LeadIn::default() };
        self.done += 1;
    }
}

/// How an edit will be written down, worked out before it changes the paths.
pub(super) struct Recording {
    pub lead_in: LeadIn,
    /// The step, or why a script can't repeat the edit.
    pub line: Result<String, &'static str>,
    pub uses_selection: bool,
    /// Whether a script that repeats the edit is left with the same selection, if the edit changes that.
    pub gives_its_selection: bool,
    /// For an edit of faces, those that an undo selects again.
    pub faces: FaceSelection,
}

impl Entry {
    pub fn has_step(&self) -> bool {
        !self.line.starts_with('#')
    }
}
