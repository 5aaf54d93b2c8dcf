//! The edges at which a surface doesn't close.
//!
//! Where a surface is closed and its faces agree, as many run along each edge one way as the other.
//! That is judged by position: seams, rounding and T-junctions leave no edge open.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{Mesh, MeshData, weld};
use crate::geometry::median;
use crate::hash::hash_number;

/// The vertices of an edge, the lower first.
pub type Edge = [u32; 2];

pub struct OpenEdges {
    /// For each position, the first that counts as the same vertex.
    pub vertex_of: Vec<u32>,
    /// How many more faces run along each edge upwards than downwards. None is zero.
    pub surplus: FxHashMap<Edge, i32>,
}

impl OpenEdges {
    pub fn of(mesh: &Mesh) -> Self {
        let mut edges = Self::with_junctions(mesh);
        if !edges.surplus.is_empty() {
            edges.surplus = split_at_junctions(mesh, &edges.surplus);
        }
        edges
    }

    /// The mesh's open edges, among which those at T-junctions count too.
    pub fn with_junctions(mesh: &Mesh) -> Self {
        let data = mesh.data();
        let mut vertex_of = weld::first_occurrences(&data.positions);
        let mut surplus = unmatched(data, &vertex_of);
        if !surplus.is_empty() {
            let (vertices, tolerance) = (vertices_of(surplus.keys()), tolerance_among(mesh, surplus.keys()));
            if weld::join_near(&data.positions, &mut vertex_of, &vertices, tolerance) {
                surplus = unmatched(data, &vertex_of);
            }
        }
        Self { vertex_of, surplus }
    }
}

/// Rounding, but well below the usual length of `edges`, so that a fine mesh keeps its detail.
pub fn tolerance_among<'a>(mesh: &Mesh, edges: impl Iterator<Item = &'a Edge>) -> f64 {
    let at = |vertex: u32| mesh.data().positions[vertex as usize];
    let usual = median(edges.map(|&[from, to]| at(from).distance(at(to)))).unwrap_or(0.0);
    weld::rounding_in(mesh).min(usual / 20.0)
}

/// The edges of one face in its own direction, less those of no length.
pub fn edges_of<'a>(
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
    let mut sums = vec![0_u64; vertex_of.len()];
    for [from, to] in edges() {
        sums[from as usize] = sums[from as usize].wrapping_add(hash_number(to));
        sums[to as usize] = sums[to as usize].wrapping_sub(hash_number(from));
    }
    let mut surplus = FxHashMap::default();
    for edge in edges().filter(|edge| edge.iter().all(|&end| sums[end as usize] != 0)) {
        count(&mut surplus, edge, 1);
    }
    surplus.retain(|_, faces| *faces != 0);
    surplus
}

/// The same edge, whichever way it runs.
#[inline]
pub fn undirected([from, to]: [u32; 2]) -> Edge {
    [from.min(to), from.max(to)]
}

/// Notes that this many faces run along an edge.
pub fn count(surplus: &mut FxHashMap<Edge, i32>, [from, to]: [u32; 2], faces: i32) {
    *surplus.entry(undirected([from, to])).or_default() += if from < to { faces } else { -faces };
}

pub fn vertices_of<'a>(edges: impl Iterator<Item = &'a Edge>) -> Vec<u32> {
    let mut vertices: Vec<_> = edges.flatten().copied().collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// Divides each edge at the ends of others that lie on it, so that a long one matches its short neighbours.
fn split_at_junctions(mesh: &Mesh, edges: &FxHashMap<Edge, i32>) -> FxHashMap<Edge, i32> {
    let Some(junctions) = Junctions::among(mesh, &Vec::from_iter(edges.keys().copied())) else {
        return edges.clone();
    };
    let mut pieces = FxHashMap::default();
    for (&edge, &faces) in edges {
        junctions.stops_along(edge).array_windows().for_each(|&piece| count(&mut pieces, piece, faces));
    }
    pieces.retain(|_, faces| *faces != 0);
    pieces
}

/// The ends of some edges, sorted so that those which lie on another edge can be found.
pub struct Junctions<'a> {
    positions: &'a [DVec3],
    /// Along X, Y and Z.
    sorted: [Vec<u32>; 3],
    tolerance: f64,
}

impl<'a> Junctions<'a> {
    /// `None` for so many that the mesh is a heap of loose faces, and the search would take long.
    pub fn among(mesh: &'a Mesh, edges: &[Edge]) -> Option<Self> {
        const MAX_EDGES: usize = 50_000;
        if edges.len() > MAX_EDGES {
            return None;
        }
        let (positions, vertices) = (&mesh.data().positions, vertices_of(edges.iter()));
        let sorted = [0, 1, 2].map(|axis| {
            let mut sorted = vertices.clone();
            sorted.sort_unstable_by(|&a, &b| {
                positions[a as usize][axis].total_cmp(&positions[b as usize][axis])
            });
            sorted
        });
        Some(Self { positions, sorted, tolerance: tolerance_among(mesh, edges.iter()) })
    }

    /// The edge's start, the vertices on it in order, and its end.
    pub fn stops_along(&self, [from, to]: [u32; 2]) -> Vec<u32> {
        let (at, tolerance) = (|vertex: u32| self.positions[vertex as usize], self.tolerance);
        let (start, way) = (at(from), at(to) - at(from));
        let (low, high) = (start.min(at(to)) - tolerance, start.max(at(to)) + tolerance);
        let in_range = |axis: usize| {
            let sorted = &self.sorted[axis];
            let first = sorted.partition_point(|&vertex| at(vertex)[axis] < low[axis]);
            &sorted[first..sorted.partition_point(|&vertex| at(vertex)[axis] <= high[axis])]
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
        stops
    }
}
