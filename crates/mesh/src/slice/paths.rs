//! Joining loose segments end to end.

use glam::DVec3;
use pluck_model::hash::hash_point;
use pluck_model::lists::greatest_by;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) type Segment = [DVec3; 2];

/// Closed rings, without their first point repeated. Gaps from rounding and T-junctions are bridged.
pub(super) fn rings(segments: Vec<Segment>, tolerance: f64) -> Vec<Vec<DVec3>> {
    let is_closed = |path: &Vec<DVec3>| path.first() == path.last();
    let (mut rings, mut loose): (Vec<_>, Vec<_>) = chains(&segments, false).into_iter().partition(is_closed);
    rings.iter_mut().for_each(|ring| _ = ring.pop());
    while let Some(mut ring) = loose.pop() {
        loop {
            let end = ring[ring.len() - 1];
            let gaps = loose.iter().map(|path| path[0].distance(end)).enumerate();
            match gaps.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((next, gap)) if gap < ring[0].distance(end) => ring.extend(loose.swap_remove(next)),
                _ => break,
            }
        }
        rings.push(ring);
    }
    rings.into_iter().map(|ring| straightened_ring(ring, tolerance)).collect()
}

/// Polylines. A segment that a face and its back both give is kept once.
pub(super) fn lines(mut segments: Vec<Segment>, tolerance: f64) -> Vec<Vec<DVec3>> {
    let mut seen = FxHashSet::default();
    segments.retain(|&[from, to]| seen.insert(hash_point(from) ^ hash_point(to)));
    let straighten = |mut line: Vec<DVec3>| {
        if line.first() != line.last() {
            return straightened(&line, tolerance);
        }
        line.pop();
        let mut ring = straightened_ring(line, tolerance);
        ring.push(ring[0]);
        ring
    };
    chains(&segments, true).into_iter().map(straighten).collect()
}

fn chains(segments: &[Segment], may_turn_round: bool) -> Vec<Vec<DVec3>> {
    let mut at_point = FxHashMap::<u128, SmallVec<[u32; 2]>>::default();
    for (segment, index) in segments.iter().zip(0..) {
        segment.iter().for_each(|&end| at_point.entry(hash_point(end)).or_default().push(index));
    }
    let mut is_used = vec![false; segments.len()];
    // `joined_end` is the end of a segment by which it would join the path.
    let follow = |path: &mut Vec<DVec3>, joined_end: usize, is_used: &mut [bool]| {
        loop {
            let last = path[path.len() - 1];
            let fits =
                |&index: &usize| !is_used[index] && (may_turn_round || segments[index][joined_end] == last);
            let Some(next) = at_point[&hash_point(last)].iter().map(|&index| index as usize).find(fits)
            else {
                return;
            };
            is_used[next] = true;
            path.push(segments[next][usize::from(segments[next][0] == last)]);
        }
    };
    let mut paths = Vec::new();
    for (index, &[from, to]) in segments.iter().enumerate() {
        if !std::mem::replace(&mut is_used[index], true) {
            let mut path = vec![to, from];
            follow(&mut path, 1, &mut is_used);
            path.reverse();
            follow(&mut path, 0, &mut is_used);
            paths.push(path);
        }
    }
    paths
}

/// Without the points that the diagonals of flat faces leave along straight stretches.
fn straightened(path: &[DVec3], tolerance: f64) -> Vec<DVec3> {
    let mut kept = vec![path[0]];
    for &[point, next] in path[1..].array_windows() {
        let (last, way) = (kept[kept.len() - 1], next - kept[kept.len() - 1]);
        let share = ((point - last).dot(way) / way.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        if point.distance(last + way * share) > tolerance {
            kept.push(point);
        }
    }
    kept.push(path[path.len() - 1]);
    kept
}

fn straightened_ring(mut ring: Vec<DVec3>, tolerance: f64) -> Vec<DVec3> {
    // The point that is furthest from any other is a corner, and so a safe place to start.
    let corner = greatest_by(0..ring.len(), |index| ring[index].distance_squared(ring[0])).unwrap_or(0);
    ring.rotate_left(corner);
    ring.push(ring[0]);
    let mut ring = straightened(&ring, tolerance);
    ring.pop();
    ring
}
