//! Which objects run into each other: their surfaces cross, or they share some volume. Touching is no
//! clash, and nor is an overlap within the rounding of their coordinates.
//!
//! Only a closed mesh has an inside. Lines and points take no part.
//!
//! The rounding that is allowed for is at most 0.1% of the smaller object's size.

mod body;
pub(crate) mod contact;
mod depth;
mod pair;

use body::Body;
use glam::DVec3;
use pair::Pair;
use pluck_model::geometry::{Aabb, BoxTree};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use crate::measure::PlacedMesh;

/// What to look for.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// Objects that are nearer than this clash too.
    pub clearance: f64,
    /// Overlaps that are shallower than this are left out.
    pub tolerance: f64,
    /// The search ends at this many clashes, or after 100 pairs of overlapping boxes for each.
    pub limit: usize,
    /// The indices of two sets of meshes, which may have some in common. `None` stands for all.
    pub between: Option<[Vec<usize>; 2]>,
}

impl Default for Search {
    fn default() -> Self {
        Self { clearance: 0.0, tolerance: 0.0, limit: 100_000, between: None }
    }
}

/// What a search has found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clashes {
    /// In the order of the meshes.
    pub list: Vec<Clash>,
    /// Whether it ended at its limit, so that there may be more.
    pub is_capped: bool,
}

/// Two objects that clash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clash {
    /// Their indices. Between two sets, the first is from the first set.
    pub meshes: [usize; 2],
    /// How they clash.
    pub kind: ClashKind,
    /// A point where they clash, in the world.
    pub point: DVec3,
    /// The distance between them, which only [`ClashKind::Near`] has.
    pub gap: f64,
    /// How far they reach into each other. For two convex shapes, it is the least move that parts them.
    pub depth: f64,
}

/// The ways to clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClashKind {
    /// Their surfaces cross, or lie on each other round a volume that they share.
    Overlap,
    /// The first, or a loose part of it, is wholly inside the second.
    Inside,
    /// The second, or a loose part of it, is wholly inside the first.
    Contains,
    /// They touch, or are nearer than the clearance.
    Near,
}

/// A search that is cancelled returns what it has, as capped.
///
/// # Panics
/// If [`Search::between`] has an index that `meshes` lacks.
pub fn find(meshes: &[PlacedMesh], search: &Search, progress: &Progress) -> Clashes {
    const BATCH: usize = 256;
    let bodies: Vec<_> = meshes.par_iter().map(Body::new).collect();
    let [in_first, in_second] = [0, 1].map(|side| {
        let mut is_member = vec![search.between.is_none(); meshes.len()];
        search.between.iter().flat_map(|sets| &sets[side]).for_each(|&index| is_member[index] = true);
        for (is_member, placed) in is_member.iter_mut().zip(meshes) {
            *is_member &= placed.mesh.triangle_count() > 0;
        }
        is_member
    });
    let [firsts, seconds] =
        [&in_first, &in_second].map(|set| Vec::from_iter((0..meshes.len()).filter(|&index| set[index])));
    let tree = BoxTree::of(&seconds.iter().map(|&index| bodies[index].bounds).collect::<Vec<Aabb>>());

    let partners_of = |first: usize| {
        let (reach, mut partners) = (bodies[first].bounds.grown(search.clearance), Vec::new());
        tree.for_each_near(&reach, |place| {
            let second = seconds[place as usize];
            let comes_the_other_way = second <= first && in_first[second] && in_second[first];
            if !comes_the_other_way && reach.overlaps(&bodies[second].bounds) {
                partners.push([first, second]);
            }
            true
        });
        partners.sort_unstable();
        partners
    };
    let test = |&meshes: &[usize; 2]| {
        let pair = (!progress.is_cancelled()).then(|| Pair::new(meshes.map(|index| &bodies[index])))?;
        pair.clash(meshes, search.clearance)
            .filter(|clash| clash.kind == ClashKind::Near || clash.depth >= search.tolerance)
    };

    let (mut list, mut tested) = (Vec::new(), 0);
    let (mut rest, mut batch) = (&firsts[..], 1);
    while !rest.is_empty() {
        let some = rest.split_off(..batch.min(rest.len())).unwrap_or_default();
        let pairs: Vec<_> = some.par_iter().flat_map_iter(|&first| partners_of(first)).collect();
        for pairs in pairs.chunks(16 * BATCH) {
            list.par_extend(pairs.par_iter().filter_map(test));
            tested += pairs.len();
            let is_spent = tested > search.limit.saturating_mul(100).max(1_000_000);
            if is_spent || list.len() > search.limit || progress.is_cancelled() {
                list.truncate(search.limit);
                return Clashes { list, is_capped: true };
            }
        }
        // Where everything overlaps, a few objects have more pairs than are wanted.
        batch = if pairs.len() < 64 * BATCH { (batch * 2).min(8 * BATCH) } else { batch.div_ceil(2) };
        progress.advance_to(1.0 - rest.len() as f32 / firsts.len() as f32);
    }
    Clashes { list, is_capped: false }
}

/// The lines along which two surfaces cross or touch, up to some thousands. Where there are none, it
/// is the shortest line between them, if that is under `clearance`.
pub fn meeting_lines(meshes: &[PlacedMesh; 2], clearance: f64) -> Vec<[DVec3; 2]> {
    let bodies = meshes.each_ref().map(Body::new);
    let pair = Pair::new(bodies.each_ref());
    let lines = pair.meeting_lines();
    if lines.is_empty() { pair.nearest_points(clearance).into_iter().collect() } else { lines }
}
