use std::sync::atomic::{AtomicU64, Ordering};

use super::NodeId;

/// A moment in the life of one scene. No two scenes share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    scene: u64,
    edits: u64,
    logged: u64,
}

/// The objects that recent edits touched, for whoever keeps a copy of the scene.
#[derive(Clone)]
pub(super) struct Journal {
    now: Revision,
    recent: Vec<NodeId>,
}

impl Journal {
    pub fn new() -> Self {
        static SCENES: AtomicU64 = AtomicU64::new(1);
        Self {
            now: Revision { scene: SCENES.fetch_add(1, Ordering::Relaxed), edits: 0, logged: 0 },
            recent: Vec::new(),
        }
    }

    pub fn now(&self) -> Revision {
        self.now
    }

    /// Forgets old entries once reading them would cost more than starting afresh.
    pub fn record(&mut self, touched: impl ExactSizeIterator<Item = NodeId>, node_count: usize) {
        let keep = 4 * node_count + 1024;
        if self.recent.len() > 2 * keep {
            self.recent.drain(..self.recent.len() - keep);
        }
        self.now.edits += 1;
        self.now.logged += touched.len() as u64;
        self.recent.extend(touched);
    }

    pub fn since(&self, then: Revision) -> Option<&[NodeId]> {
        let missed = self.now.logged.checked_sub(then.logged).filter(|_| then.scene == self.now.scene)?;
        self.recent.get(self.recent.len().checked_sub(missed as usize)?..)
    }
}
