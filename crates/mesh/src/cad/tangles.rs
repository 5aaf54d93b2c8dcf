//! Triangles for rings that cross, such that each of their sides still has exactly one.
//!
//! Two sides that cross swap their ends, and two triangles make up the difference. That shortens the rings, so it
//! comes to an end. Each region is then filled as often as the rings wind round it, and backwards if they do.

use glam::DVec2;
use pluck_model::hash::hash_number;
use rustc_hash::FxHashMap;
use spade::{Point2, Triangulation};

use super::polygon::{Delaunay, cross};

const MAX_ROUNDS: usize = 64;

pub(super) struct Filled {
    /// Corners are numbered through the rings, and then through the further points.
    pub triangles: Vec<[u32; 3]>,
    /// The rings' sides that crossed.
    pub crossing: Vec<[u32; 2]>,
}

pub(super) fn fill(rings: &[Vec<DVec2>], further: &[DVec2]) -> Filled {
    let mut points: Vec<_> = rings.iter().flatten().chain(further).copied().collect();
    let mut sides: Vec<[u32; 2]> = Vec::new();
    for ring in rings {
        let (first, count) = (sides.len() as u32, ring.len() as u32);
        sides.extend((0..count).map(|index| [first + index, first + (index + 1) % count]));
    }
    // After a shake, no two points are one and no three in a row.
    let reach = points.iter().map(|point| point.abs().max_element()).fold(1e-30, f64::max) * 1e-10;
    for (number, point) in (0_u64..).zip(&mut points) {
        let share = |axis: u64| hash_number(2 * number + axis) as f64 / u64::MAX as f64 + 0.01;
        *point += DVec2::new(share(0), share(1)) * reach;
    }

    let mut filled = Filled { triangles: Vec::new(), crossing: Vec::new() };
    for round in 0..MAX_ROUNDS {
        let pairs = crossing_pairs(&points, &sides);
        for &[one, other] in &pairs {
            let ([a, b], [c, d]) = (sides[one], sides[other]);
            if round == 0 {
                filled.crossing.extend([[a, b], [c, d]]);
            }
            let is_shorter = points[a as usize].distance(points[c as usize])
                < points[b as usize].distance(points[d as usize]);
            filled.triangles.extend(if is_shorter { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] });
            sides[one] = [a, d];
            sides[other] = [c, b];
        }
        if pairs.is_empty() {
            break;
        }
    }
    let fan = || sides.iter().map(|&[from, to]| [0, from, to]).collect();
    filled.triangles.extend(by_winding(&points, &sides).unwrap_or_else(fan));
    filled.triangles = without_opposites(filled.triangles);
    filled
}

/// No side is in two of the pairs.
fn crossing_pairs(points: &[DVec2], sides: &[[u32; 2]]) -> Vec<[usize; 2]> {
    let ends = |side: usize| sides[side].map(|end| points[end as usize]);
    let left = |side: usize| ends(side)[0].x.min(ends(side)[1].x);
    let mut order: Vec<_> = (0..sides.len()).collect();
    order.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    let (mut pairs, mut is_taken) = (Vec::new(), vec![false; sides.len()]);
    for (rank, &side) in order.iter().enumerate() {
        let right = ends(side)[0].x.max(ends(side)[1].x);
        let mut beside = order[rank + 1..].iter().copied().take_while(|&other| left(other) <= right);
        if !is_taken[side]
            && let Some(other) = beside.find(|&other| !is_taken[other] && cross(ends(side), ends(other)))
        {
            is_taken[other] = true;
            pairs.push([side, other]);
        }
    }
    pairs
}

/// `None` if the sides still cross.
fn by_winding(points: &[DVec2], sides: &[[u32; 2]]) -> Option<Vec<[u32; 3]>> {
    let mut flows = FxHashMap::<[usize; 2], i32>::default();
    for [from, to] in sides.iter().map(|side| side.map(|end| end as usize)) {
        *flows.entry([from, to]).or_default() += 1;
        *flows.entry([to, from]).or_default() -= 1;
    }
    let borders: Vec<_> = flows.iter().filter(|(_, flow)| **flow > 0).map(|(&side, _)| side).collect();
    let vertices = points.iter().map(|point| Point2::new(point.x, point.y)).collect();
    let (count, mut is_crossed) = (borders.len(), false);
    let mesh = Delaunay::try_bulk_load_cdt(vertices, borders, |_| is_crossed = true).ok()?;
    if is_crossed || mesh.num_vertices() != points.len() || mesh.num_constraints() != count {
        return None;
    }
    let (mut triangles, mut is_seen) = (Vec::new(), vec![false; mesh.num_all_faces()]);
    let mut pending: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), 0)).collect();
    while let Some((edge, winding_before)) = pending.pop() {
        let Some(face) = edge.face().as_inner().filter(|face| !is_seen[face.fix().index()]) else { continue };
        is_seen[face.fix().index()] = true;
        let winding: i32 =
            winding_before + flows.get(&edge.vertices().map(|end| end.fix().index())).unwrap_or(&0);
        let [a, b, c] = face.vertices().map(|vertex| vertex.fix().index() as u32);
        triangles.extend(wound([a, b, c], winding));
        pending.extend([(edge.next().rev(), winding), (edge.prev().rev(), winding)]);
    }
    Some(triangles)
}

/// A triangle and its own back add up to nothing.
fn without_opposites(triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    let mut counts = std::collections::BTreeMap::<[u32; 3], i32>::new();
    for mut corners in triangles {
        let least = (0..3).min_by_key(|&index| corners[index]).unwrap_or(0);
        corners.rotate_left(least);
        let [a, b, c] = corners;
        *counts.entry([a, b.min(c), b.max(c)]).or_default() += if b < c { 1 } else { -1 };
    }
    counts.into_iter().flat_map(|(corners, count)| wound(corners, count)).collect()
}

/// A triangle so many times, and backwards if that is negative.
fn wound([a, b, c]: [u32; 3], times: i32) -> impl Iterator<Item = [u32; 3]> {
    std::iter::repeat_n(if times > 0 { [a, b, c] } else { [a, c, b] }, times.unsigned_abs() as usize)
}
