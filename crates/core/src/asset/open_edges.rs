//! The edges at which a surface doesn't close.
//!
//! Where a surface is closed and its faces agree, as many run along each edge one way as the other.
//! That is judged by position: seams, rounding and T-junctions leave no edge open.

use glam::DVec3;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Mesh, MeshData, weld};

/// The vertices of an edge, the lower first.
pub(super) type Edge = [u32; 2];

pub(super) struct OpenEdges {
    /// For each position, the first that counts as the same vertex.
    pub vertex_of: Vec<u32>,
    /// How many more faces run along each edge upwards than downwards. None is zero.
    pub surplus: FxHashMap<Edge, i32>,
}

impl OpenEdges {
    pub fn of(mesh: &Mesh) -> Self {
        let data = mesh.data();
        let mut vertex_of = weld::first_twins(&data.positions);
        let mut surplus = unmatched(data, &vertex_of);
        let tolerance = weld::rounding_in(&mesh.bounds());
        if !surplus.is_empty() {
            let twins = weld::near_twins(&data.positions, &vertices_of(&surplus), tolerance);
            if !twins.is_empty() {
                vertex_of.iter_mut().for_each(|vertex| *vertex = *twins.get(vertex).unwrap_or(vertex));
                surplus = unmatched(data, &vertex_of);
            }
            surplus = split_at_junctions(&data.positions, &surplus, tolerance);
        }
        Self { vertex_of, surplus }
    }
}

/// The edges of one face in its own direction, less those of no length.
pub(super) fn edges_of<'a>(
    data: &'a MeshData,
    vertex_of: &'a [u32],
    face: usize,
) -> impl Iterator<Item = [u32; 2]> + 'a {
    let corners = &data.corners[data.face(face)];
    let next = corners[1..].iter().chain(&corners[..1]);
    let edges = corners.iter().zip(next).map(|(&from, &to)| [from, to].map(|end| vertex_of[end as usize]));
    edges.filter(|[from, to]| from != to)
}

/// A table of all edges would be several times the mesh. Sums at the vertices find the few that matter.
fn unmatched(data: &MeshData, vertex_of: &[u32]) -> FxHashMap<Edge, i32> {
    let edges = || (0..data.face_count()).flat_map(|face| edges_of(data, vertex_of, face));
    let scrambled = |vertex: u32| xxh3_64(&vertex.to_le_bytes());
    let mut sums = vec![0_u64; vertex_of.len()];
    for [from, to] in edges() {
        sums[from as usize] = sums[from as usize].wrapping_add(scrambled(to));
        sums[to as usize] = sums[to as usize].wrapping_sub(scrambled(from));
    }
    let mut surplus = FxHashMap::default();
    for edge in edges().filter(|edge| edge.iter().all(|&end| sums[end as usize] != 0)) {
        count(&mut surplus, edge, 1);
    }
    surplus.retain(|_, faces| *faces != 0);
    surplus
}

fn count(surplus: &mut FxHashMap<Edge, i32>, [from, to]: [u32; 2], faces: i32) {
    *surplus.entry([from.min(to), from.max(to)]).or_default() += if from < to { faces } else { -faces };
}

fn vertices_of(edges: &FxHashMap<Edge, i32>) -> Vec<u32> {
    let mut vertices: Vec<_> = edges.keys().flatten().copied().collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// Divides each edge at the ends of others that lie on it, so that a long one matches its short neighbours.
fn split_at_junctions(
    positions: &[DVec3],
    edges: &FxHashMap<Edge, i32>,
    tolerance: f64,
) -> FxHashMap<Edge, i32> {
    /// Beyond this many, the mesh is a heap of loose faces, and the search would take long.
    const MAX_EDGES: usize = 50_000;
    if edges.len() > MAX_EDGES {
        return edges.clone();
    }
    let (vertices, at) = (vertices_of(edges), |vertex: u32| positions[vertex as usize]);
    let sorted = [0, 1, 2].map(|axis| {
        let mut sorted = vertices.clone();
        sorted.sort_unstable_by(|&a, &b| at(a)[axis].total_cmp(&at(b)[axis]));
        sorted
    });
    let mut pieces = FxHashMap::default();
    for (&[from, to], &faces) in edges {
        let (start, way) = (at(from), at(to) - at(from));
        let (low, high) = (start.min(at(to)) - tolerance, start.max(at(to)) + tolerance);
        let in_range = |axis: usize| {
            let first = sorted[axis].partition_point(|&vertex| at(vertex)[axis] < low[axis]);
            &sorted[axis][first..sorted[axis].partition_point(|&vertex| at(vertex)[axis] <= high[axis])]
        };
        let share_at = |vertex: u32| (at(vertex) - start).dot(way) / way.length_squared();
        let mut stops = vec![from];
        for &vertex in (0..3).map(in_range).min_by_key(|near| near.len()).unwrap_or_default() {
            let share = share_at(vertex);
            let is_between = vertex != to && share > 0.0 && share < 1.0;
            if is_between && at(vertex).distance(start + way * share) <= tolerance {
                stops.push(vertex);
            }
        }
        stops.sort_by(|&a, &b| share_at(a).total_cmp(&share_at(b)));
        stops.push(to);
        stops.array_windows().for_each(|&piece| count(&mut pieces, piece, faces));
    }
    pieces.retain(|_, faces| *faces != 0);
    pieces
}
