//! Boxes round runs of consecutive primitives, and round runs of those runs.
//!
//! Nothing is reordered, so it is built in one quick pass, and its answers are ranges that a GPU
//! can draw as they stand. Files list neighbouring faces together, which keeps the boxes small.

use std::ops::Range;

use rayon::prelude::*;

use crate::asset::Mesh;
use crate::geometry::{Aabb, Containment};

const FAN_OUT: u32 = 8;

#[derive(Debug)]
pub(crate) struct RangeTree {
    /// The finest level first; the last has one box.
    levels: Vec<Vec<Aabb>>,
    len: u32,
}

impl RangeTree {
    /// The number of primitives in the shortest run.
    pub const LEAF: u32 = 32;

    pub fn new(mesh: &Mesh) -> Self {
        let len = mesh.primitive_count();
        let leaf = |leaf: u32| {
            let run = leaf * Self::LEAF..(leaf * Self::LEAF).saturating_add(Self::LEAF).min(len);
            Aabb::of_points(run.flat_map(|primitive| mesh.primitive_positions(primitive)))
        };
        let leaves = 0..len.div_ceil(Self::LEAF);
        // This runs inside a `OnceLock`. A pool thread that waited for others could steal a job
        // that needs the same lock, so only other threads share the work out.
        let finest: Vec<_> = if leaves.len() > 2048 && rayon::current_thread_index().is_none() {
            leaves.into_par_iter().map(leaf).collect()
        } else {
            leaves.map(leaf).collect()
        };
        let coarser = |level: &Vec<Aabb>| {
            (level.len() > 1)
                .then(|| level.chunks(FAN_OUT as usize).map(|run| run.iter().copied().collect()).collect())
        };
        Self { levels: std::iter::successors(Some(finest), coarser).collect(), len }
    }

    /// Calls `visit`, in order, with the runs whose boxes pass `test`. Runs of `grain` primitives
    /// or fewer are not divided.
    pub fn visit(
        &self,
        grain: u32,
        test: &mut impl FnMut(&Aabb) -> Containment,
        visit: &mut impl FnMut(Range<u32>),
    ) {
        self.descend(self.levels.len() - 1, 0, grain, test, visit);
    }

    fn descend(
        &self,
        level: usize,
        index: usize,
        grain: u32,
        test: &mut impl FnMut(&Aabb) -> Containment,
        visit: &mut impl FnMut(Range<u32>),
    ) {
        let Some(bounds) = self.levels[level].get(index) else { return };
        let width = u64::from(Self::LEAF) * u64::from(FAN_OUT).pow(level as u32);
        match test(bounds) {
            Containment::Outside => {}
            Containment::Partial if level > 0 && width > u64::from(grain) => {
                let first = index * FAN_OUT as usize;
                (first..first + FAN_OUT as usize)
                    .for_each(|child| self.descend(level - 1, child, grain, test, visit));
            }
            _ => {
                let start = index as u64 * width;
                visit(start as u32..(start + width).min(u64::from(self.len)) as u32);
            }
        }
    }
}
