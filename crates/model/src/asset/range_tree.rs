//! Boxes round runs of consecutive primitives, and round runs of those runs.
//!
//! Nothing is reordered, so it is built in one quick pass, and its answers are ranges that a GPU
//! can draw as they stand. Files list neighbouring faces together, which keeps the boxes small.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::Mesh;
use crate::geometry::{Aabb, Containment};

const FAN_OUT: u32 = 8;

#[derive(Debug)]
pub(super) struct RangeTree {
    /// The finest level first; the last has one box.
    levels: Vec<Vec<Aabb>>,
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
        Self { levels: std::iter::successors(Some(finest), coarser).collect() }
    }

    /// Calls `visit`, in order, with the runs within `wanted` whose boxes pass `test`. Runs of `grain`
    /// primitives or fewer are not divided.
    pub fn visit(
        &self,
        wanted: Range<u32>,
        grain: u32,
        test: impl Fn(&Aabb) -> Containment,
        mut visit: impl FnMut(Range<u32>),
    ) {
        let mut pending: SmallVec<[_; 64]> = smallvec![(self.levels.len() - 1, 0)];
        while let Some((level, index)) = pending.pop() {
            let width = u64::from(Self::LEAF) * u64::from(FAN_OUT).pow(level as u32);
            let [start, end] = [index, index + 1]
                .map(|i| (i as u64 * width).clamp(wanted.start.into(), wanted.end.into()) as u32);
            match self.levels[level].get(index).filter(|_| start < end).map(&test) {
                None | Some(Containment::Outside) => {}
                Some(Containment::Partial) if level > 0 && width > u64::from(grain) => {
                    let children = index * FAN_OUT as usize..(index + 1) * FAN_OUT as usize;
                    pending.extend(children.rev().map(|child| (level - 1, child)));
                }
                Some(_) => visit(start..end),
            }
        }
    }
}
