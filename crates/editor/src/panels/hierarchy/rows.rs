//! The hierarchy as a flat list of the rows that are not folded away or filtered out.

use std::sync::Arc;

use pluck_core::document::Document;
use pluck_core::query::{Found, Query};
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
    query: Option<Query>,
    /// `None` until a job has answered a query that compares shapes.
    found: Option<Arc<Found>>,
    open: IdSet,
    /// The revision that `list` was made from; `None` after a fold or the query has changed.
    made_at: Option<Revision>,
    /// By node index, how many objects a node holds, and the revision at which they were counted.
    object_counts: Vec<u32>,
    counted_at: Revision,
}

impl Rows {
    pub fn list(&self) -> &[Row] {
        &self.list
    }

    pub fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }

    /// What the query has found.
    pub fn found(&self) -> Option<&Found> {
        self.found.as_deref()
    }

    /// Takes a job's answer to a query that compares shapes.
    pub fn set_found(&mut self, found: &Arc<Found>) {
        if !self.found.as_ref().is_some_and(|own| Arc::ptr_eq(own, found)) {
            self.found = Some(found.clone());
            self.made_at = None;
        }
    }

    pub fn object_count(&self, id: NodeId) -> u32 {
        self.object_counts[id.index()]
    }

    pub fn set_query(&mut self, query: Option<Query>) {
        if query != self.query {
            self.query = query;
            self.found = None;
            self.made_at = None;
        }
    }

    pub fn position(&self, id: NodeId) -> Option<usize> {
        self.list.iter().position(|row| row.id == id)
    }

    pub fn set_open(&mut self, id: NodeId, open: bool) {
        let changed = if open { self.open.insert(id) } else { self.open.remove(id) };
        self.made_at.take_if(|_| changed);
    }

    /// Does nothing unless a fold, the query or what it looks at has changed.
    pub fn refresh(&mut self, document: &Document) {
        let scene = document.scene();
        if std::mem::replace(&mut self.counted_at, scene.outline_revision()) != scene.outline_revision() {
            self.count_objects(scene);
        }
        let own_query = self.query.as_ref().filter(|query| !query.compares_shapes());
        let revision = own_query.map_or(scene.outline_revision(), |query| query.revision_in(scene));
        if self.made_at.replace(revision) == Some(revision) {
            return;
        }
        self.list.clear();
        if let Some(query) = own_query {
            self.found = Some(Arc::new(query.find(document)));
        }
        if self.query.is_some() {
            return self.list_found(scene);
        }
        scene.walk(|id, depth, _, has_children| {
            let is_open = has_children.then(|| self.open.contains(id));
            self.list.push(Row { id, depth, is_open, matches: true });
            is_open == Some(true)
        });
    }

    fn list_found(&mut self, scene: &Scene) {
        let Some(found) = &self.found else { return };
        let matches: IdSet = found.nodes.iter().chain(&found.groups).copied().collect();
        // The ancestors of the current node that no match has yet called for.
        let mut waiting: Vec<Row> = Vec::new();
        scene.walk(|id, depth, _, has_children| {
            while waiting.pop_if(|row| row.depth >= depth).is_some() {}
            let row = Row { id, depth, is_open: has_children.then_some(true), matches: matches.contains(id) };
            if row.matches {
                self.list.append(&mut waiting);
                self.list.push(row);
            } else if has_children {
                waiting.push(row);
            }
            true
        });
    }

    fn count_objects(&mut self, scene: &Scene) {
        let counts = &mut self.object_counts;
        counts.clear();
        // The groups round the current node, each with how many objects had been seen before its own.
        let (mut groups, mut seen) = (Vec::<(NodeId, u32)>::new(), 0);
        scene.walk_nodes(|node| {
            counts.resize(counts.len().max(node.id.index() + 1), 0);
            for (group, before) in groups.drain(node.depth as usize..) {
                counts[group.index()] = seen - before;
            }
            seen += u32::from(node.shape.is_some());
            if node.has_children {
                groups.push((node.id, seen));
            }
            true
        });
        for (group, before) in groups {
            counts[group.index()] = seen - before;
        }
    }
}
