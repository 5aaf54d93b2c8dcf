//! Triangles that span one rim, or one with others as holes in it.
//!
//! The rims are laid flat and get a constrained Delaunay triangulation. A ragged rim may cross
//! itself there, so it is tried again ever smoother. That only decides which vertices are joined:
//! they stay where they are.

use glam::{DVec2, DVec3};
use pluck_model::asset::{open_edges, polygon};
use rustc_hash::FxHashMap;

/// Caps to choose from, the best first, as indices into `points`. The rims follow each other there,
/// and have these lengths.
pub(super) fn attempts<'a>(
    points: &[DVec3],
    vertices: &'a [u32],
    lengths: &[usize],
    normal: DVec3,
) -> impl Iterator<Item = Vec<[u32; 3]>> + use<'a> {
    let mut edges = Vec::new();
    for &length in lengths {
        let start = edges.len();
        edges.extend((0..length).map(|step| [start + step, start + (step + 1) % length]));
    }
    let mut flat = flattened(points, normal);
    let passes: &[usize] = if lengths.len() == 1 { &[0, 1, 3, 12, 48, 200, 800] } else { &[0] };
    passes.iter().filter_map(move |&passes| {
        (0..passes).for_each(|_| smooth(&mut flat));
        let mut indices = Vec::new();
        polygon::triangulate_within(&flat, &edges, &mut indices);
        let triangles = indices.as_chunks().0.to_vec();
        spans_exactly(&triangles, &edges, vertices).then_some(triangles)
    })
}

/// Whether a point in the plane of a rim is inside it.
pub(super) fn is_within(rim: &[DVec3], normal: DVec3, point: DVec3) -> bool {
    let flat = flattened(&[&[point], rim].concat(), normal);
    let edges = flat[1..].iter().zip(flat[1..].iter().cycle().skip(1));
    let crossings = edges
        .filter(|(from, to)| (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(**to) > 0.0) == (to.y > 0.0));
    crossings.count() % 2 == 1
}

/// As seen from where `normal` points, with the first point at the origin.
fn flattened(points: &[DVec3], normal: DVec3) -> Vec<DVec2> {
    let normal = normal.normalize_or(DVec3::Z);
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    points
        .iter()
        .map(|&point| DVec2::new((point - points[0]).dot(across), (point - points[0]).dot(up)))
        .collect()
}

fn smooth(ring: &mut [DVec2]) {
    let (first, mut before) = (ring[0], ring[ring.len() - 1]);
    for index in 0..ring.len() {
        let (own, after) = (ring[index], ring.get(index + 1).copied().unwrap_or(first));
        ring[index] = (before + own * 2.0 + after) / 4.0;
        before = own;
    }
}

/// Whether the open edges of `triangles` are just those of the rims.
fn spans_exactly(triangles: &[[u32; 3]], rim_edges: &[[usize; 2]], vertices: &[u32]) -> bool {
    let mut surplus = FxHashMap::<[u32; 2], i32>::default();
    let mut count = |ends: [usize; 2], amount: i32| {
        open_edges::count(&mut surplus, ends.map(|end| vertices[end]), amount)
    };
    rim_edges.iter().for_each(|&edge| count(edge, -1));
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|index| index as usize)) {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| count(edge, 1));
    }
    surplus.values().all(|&amount| amount == 0)
}
