use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::scene::{IdSet, NodeId};

/// The selected nodes, one of which is active. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Selection(Arc<Members>);

#[derive(Debug, Default)]
struct Members {
    /// The last is the active one.
    order: Vec<NodeId>,
    set: IdSet,
    revision: u64,
}

/// How some nodes combine with those that are selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// They become the selection.
    Replace,
    /// They join it.
    Add,
    /// They leave it.
    Subtract,
    /// Each joins it if it was out, and leaves it if it was in.
    Toggle,
}

impl Selection {
    /// The nodes, in the order in which they were selected.
    pub fn ids(&self) -> &[NodeId] {
        &self.0.order
    }

    /// The node that was selected last.
    pub fn active(&self) -> Option<NodeId> {
        self.0.order.last().copied()
    }

    /// Whether the node itself is selected.
    pub fn contains(&self, id: NodeId) -> bool {
        self.0.set.contains(id)
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.0.order.is_empty()
    }

    /// Two selections with the same revision have the same nodes, so it can key a cache.
    pub fn revision(&self) -> u64 {
        self.0.revision
    }

    pub(super) fn set(&self) -> &IdSet {
        &self.0.set
    }

    pub(super) fn of(mut order: Vec<NodeId>) -> Self {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let mut set = IdSet::default();
        order.retain(|&id| set.insert(id));
        Self(Arc::new(Members { order, set, revision: REVISIONS.fetch_add(1, Ordering::Relaxed) }))
    }

    pub(super) fn combined(&self, ids: Vec<NodeId>, how: Combine) -> Self {
        if how == Combine::Replace {
            return Self::of(ids);
        }
        let named: IdSet = ids.iter().copied().collect();
        let others = self.ids().iter().copied().filter(|&id| !named.contains(id));
        let joins = |&id: &NodeId| how == Combine::Add || (how == Combine::Toggle && !self.contains(id));
        Self::of(others.chain(ids.into_iter().filter(joins)).collect())
    }
}
