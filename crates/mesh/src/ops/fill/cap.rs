//! Triangles that span one rim, or one with others as holes in it.
//!
//! The rims are laid flat and get a constrained Delaunay triangulation. A ragged rim may cross
//! itself there, so it is tried again ever smoother. That only decides which vertices are joined:
//! they stay where they are.

use glam::{DMat3, DVec2, DVec3};
use pluck_model::asset::{open_edges, polygon};
use pluck_model::geometry::sides_of;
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
        spanning(&flat, &edges, vertices)
    })
}

/// The cap of one rim without `inner` points, and with them: they are numbered after the rim's. `None` if
/// there are none, or if the rim crosses itself when it is laid flat.
pub(super) fn with_inner_points(rim: &[DVec3], inner: &[DVec3], normal: DVec3) -> Option<[Vec<[u32; 3]>; 2]> {
    let flat = flattened(&[rim, inner].concat(), normal);
    let vertices = Vec::from_iter(0..(rim.len() + inner.len()) as u32);
    let edges: Vec<_> = (0..rim.len()).map(|from| [from, (from + 1) % rim.len()]).collect();
    let cap = |points: &[DVec2]| spanning(points, &edges, &vertices);
    if inner.is_empty() { None } else { Some([cap(&flat[..rim.len()])?, cap(&flat)?]) }
}

/// Whether a point in the plane of a rim is inside it.
pub(super) fn is_within(rim: &[DVec3], normal: DVec3, point: DVec3) -> bool {
    let flat = flattened(&[&[point], rim].concat(), normal);
    is_within_flat(&flat[1..], DVec2::ZERO)
}

pub(super) fn is_within_flat(rim: &[DVec2], point: DVec2) -> bool {
    let edges = sides_of(rim).map(|[from, to]| (from - point, to - point));
    let crossings = edges
        .filter(|(from, to)| (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(*to) > 0.0) == (to.y > 0.0));
    crossings.count() % 2 == 1
}

/// Coordinates whose Z is a normal.
pub(super) struct Frame {
    origin: DVec3,
    axes: DMat3,
}

impl Frame {
    pub fn new(origin: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize_or(DVec3::Z);
        let across = normal.any_orthonormal_vector();
        Self { origin, axes: DMat3::from_cols(across, normal.cross(across), normal) }
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.origin)
    }

    pub fn world(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }
}

/// As seen from where `normal` points, with the first point at the origin.
fn flattened(points: &[DVec3], normal: DVec3) -> Vec<DVec2> {
    let frame = Frame::new(points[0], normal);
    points.iter().map(|&point| frame.local(point).truncate()).collect()
}

fn smooth(ring: &mut [DVec2]) {
    let (first, mut before) = (ring[0], ring[ring.len() - 1]);
    for index in 0..ring.len() {
        let (own, after) = (ring[index], ring.get(index + 1).copied().unwrap_or(first));
        ring[index] = (before + own * 2.0 + after) / 4.0;
        before = own;
    }
}

/// The triangles within some rims, if their open edges are just those of the rims.
fn spanning(points: &[DVec2], rim_edges: &[[usize; 2]], vertices: &[u32]) -> Option<Vec<[u32; 3]>> {
    let mut indices = Vec::new();
    polygon::triangulate_within(points, rim_edges, &mut indices);
    let triangles = indices.as_chunks::<3>().0;
    let mut surplus = FxHashMap::<[u32; 2], i32>::default();
    let mut count = |ends: [usize; 2], amount: i32| {
        open_edges::count(&mut surplus, ends.map(|end| vertices[end]), amount)
    };
    rim_edges.iter().for_each(|&edge| count(edge, -1));
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|index| index as usize)) {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| count(edge, 1));
    }
    surplus.values().all(|&amount| amount == 0).then(|| triangles.to_vec())
}
