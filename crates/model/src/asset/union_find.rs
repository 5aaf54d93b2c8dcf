//! Disjoint sets of a mesh's positions.

pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each position starts in a set of its own.
    pub fn new(count: usize) -> Self {
        Self::with_parents((0..count as u32).collect())
    }

    /// A position that is its own parent stands for its set.
    pub fn with_parents(parents: Vec<u32>) -> Self {
        Self { parents }
    }

    /// The position that stands for the set of `position`.
    #[inline]
    pub fn find(&mut self, mut position: u32) -> u32 {
        loop {
            let parent = self.parents[position as usize];
            if parent == position {
                return position;
            }
            self.parents[position as usize] = self.parents[parent as usize];
            position = self.parents[position as usize];
        }
    }

    #[inline]
    pub fn union(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
