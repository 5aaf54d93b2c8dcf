//! The hierarchy as a flat list of the rows that are not folded away or filtered out.

use pluck_core::scene::{IdSet, NodeId, Revision, Scene};

#[derive(Clone, Copy)]
pub struct Row {
    pub id: NodeId,
    pub depth: u32,
    /// Whether its children show; `None` if it has none.
    pub is_open: Option<bool>,
    /// False for a row that a search keeps only as the ancestor of a match.
    pub matches: bool,
}

#[derive(Default)]
pub struct Rows {
    list: Vec<Row>,
    match_count: usize,
    open: IdSet,
    /// What `list` was made from; `None` after a fold has changed.
    made_from: Option<(Revision, String)>,
}

impl Rows {
    pub fn list(&self) -> &[Row] {
        &self.list
    }

    /// How many rows the search has found.
    pub fn match_count(&self) -> usize {
        self.match_count
    }

    pub fn position(&self, id: NodeId) -> Option<usize> {
        self.list.iter().position(|row| row.id == id)
    }

    pub fn set_open(&mut self, id: NodeId, open: bool) {
        let changed = if open { self.open.insert(id) } else { self.open.remove(id) };
        self.made_from.take_if(|_| changed);
    }

    /// Does nothing unless a name, the hierarchy, a fold or the search has changed.
    pub fn refresh(&mut self, scene: &Scene, search: &str) {
        let search = search.trim();
        if self
            .made_from
            .as_ref()
            .is_some_and(|(revision, old)| *revision == scene.outline_revision() && old == search)
        {
            return;
        }
        self.made_from = Some((scene.outline_revision(), search.to_owned()));
        self.list.clear();
        if search.is_empty() {
            scene.walk(|id, depth, _, has_children| {
                let is_open = has_children.then(|| self.open.contains(id));
                self.list.push(Row { id, depth, is_open, matches: true });
                is_open == Some(true)
            });
        } else {
            self.filter(scene, &search.to_lowercase());
        }
    }

    fn filter(&mut self, scene: &Scene, wanted: &str) {
        // The ancestors of the current node that no match has yet called for.
        let mut waiting: Vec<Row> = Vec::new();
        let mut lower = String::new();
        self.match_count = 0;
        scene.walk(|id, depth, name, has_children| {
            lower.clear();
            if name.is_ascii() {
                lower.push_str(name);
                lower.make_ascii_lowercase();
            } else {
                lower = name.to_lowercase();
            }
            while waiting.pop_if(|row| row.depth >= depth).is_some() {}
            let row =
                Row { id, depth, is_open: has_children.then_some(true), matches: lower.contains(wanted) };
            waiting.push(row);
            if row.matches {
                self.match_count += 1;
                self.list.append(&mut waiting);
            }
            has_children
        });
    }
}
