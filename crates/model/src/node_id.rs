use serde::{Deserialize, Serialize};

/// The identity of a node in one scene. It is never reused, and survives undo, redo and saving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The unseen parent of the top-level nodes.
    pub const ROOT: Self = Self(0);
    pub const FIRST: Self = Self(1);

    /// This id and all that follow it.
    pub fn onwards(self) -> impl Iterator<Item = Self> {
        (self.0..).map(Self)
    }

    /// A small number, unique in the scene, for indexing tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of nodes, one bit each.
#[derive(Clone, Debug, Default)]
pub struct IdSet {
    words: Vec<u64>,
}

impl IdSet {
    /// Whether `id` is in the set.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.words.get(id.index() / 64).is_some_and(|word| word >> (id.0 % 64) & 1 == 1)
    }

    /// Adds `id`, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, id: NodeId) -> bool {
        let new = !self.contains(id);
        if self.words.len() <= id.index() / 64 {
            self.words.resize(id.index() / 64 + 1, 0);
        }
        self.words[id.index() / 64] |= 1 << (id.0 % 64);
        new
    }

    /// Takes `id` out, and says whether it was in.
    pub fn remove(&mut self, id: NodeId) -> bool {
        let present = self.contains(id);
        if present {
            self.words[id.index() / 64] &= !(1 << (id.0 % 64));
        }
        present
    }
}

impl FromIterator<NodeId> for IdSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(ids: I) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}
