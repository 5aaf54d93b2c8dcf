//! Which faces meet along which edges, judged by position: seams and rounding part no faces.
//!
//! An edge of a face is named by the corner at which it starts. All such edges between the same two
//! vertices form a ring, so any number of faces can meet there.

mod borders;
mod cut_loops;
mod islands;
mod salient;
mod sheets;

pub use borders::{Border, BorderEdge};
pub use islands::islands_of_faces;
pub use sheets::Sheets;

use std::sync::Arc;

use super::open_edges::{OpenEdges, edges_of, undirected};
use super::{Mesh, MeshData};
use crate::hash::hash_number;

const NONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Topology {
    /// For each position, the one that stands for its vertex.
    pub vertex_of: Vec<u32>,
    /// In the order of their faces. They have no edges here, and nor have the collapsed faces.
    pub duplicates: Vec<Duplicate>,
    /// Whether each face is the first with its vertices, and has three or more of those.
    pub is_proper: Vec<bool>,
    /// For each corner, the next in its edge's ring.
    next_on_edge: Vec<u32>,
    /// For each corner, its face. Empty if all are triangles.
    faces: Vec<u32>,
}

/// A face with the same vertices as an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Duplicate {
    pub face: u32,
    pub original: u32,
    pub is_reversed: bool,
}

/// How many faces an edge has.
#[derive(Clone, Copy, PartialEq)]
pub enum EdgeKind {
    /// It has no length, or its face is not proper.
    Unused,
    Open,
    /// With the other face's corner.
    Shared(usize),
    NonManifold,
}

impl Mesh {
    /// Takes time in line with the number of corners. A large mesh keeps the result.
    pub fn topology(&self) -> Arc<Topology> {
        const WORTH_KEEPING: usize = 2000;
        let make = || Arc::new(Topology::of(self));
        if self.data().face_count() < WORTH_KEEPING {
            make()
        } else {
            self.topology.get_or_init(make).clone()
        }
    }
}

impl Topology {
    fn of(mesh: &Mesh) -> Self {
        let data = mesh.data();
        let mut faces = Vec::new();
        for (&end, face) in data.face_ends.iter().zip(0..) {
            faces.resize(end as usize, face);
        }
        let vertex_of = OpenEdges::with_junctions(mesh).vertex_of;
        let has_three_edges = |face| edges_of(data, &vertex_of, face).nth(2).is_some();
        let is_proper = (0..data.face_count()).map(has_three_edges).collect();
        let mut topology = Self { vertex_of, is_proper, faces, ..Self::default() };
        topology.link_edges(data);
        topology.find_duplicates(data);
        if !topology.duplicates.is_empty() {
            topology.link_edges(data);
        }
        topology
    }

    #[inline]
    pub fn face_of(&self, corner: usize) -> usize {
        if self.faces.is_empty() { corner / 3 } else { self.faces[corner] as usize }
    }

    #[inline]
    pub fn vertex(&self, data: &MeshData, corner: usize) -> u32 {
        self.vertex_of[data.corners[corner] as usize]
    }

    /// The corner at which the edge of `corner` ends.
    #[inline]
    pub fn next_corner(&self, data: &MeshData, corner: usize) -> usize {
        let face = data.face(self.face_of(corner));
        if corner + 1 == face.end { face.start } else { corner + 1 }
    }

    /// The vertices of an edge, in its face's direction.
    #[inline]
    pub fn edge(&self, data: &MeshData, corner: usize) -> [u32; 2] {
        [self.vertex(data, corner), self.vertex(data, self.next_corner(data, corner))]
    }

    #[inline]
    pub fn edge_kind(&self, corner: usize) -> EdgeKind {
        match self.next_on_edge[corner] {
            NONE => EdgeKind::Unused,
            next if next as usize == corner => EdgeKind::Open,
            next if self.next_on_edge[next as usize] as usize == corner => EdgeKind::Shared(next as usize),
            _ => EdgeKind::NonManifold,
        }
    }

    /// The corners of the other faces on an edge.
    pub fn others_on_edge(&self, corner: usize) -> impl Iterator<Item = usize> {
        let next = move |&at: &usize| {
            let next = self.next_on_edge[at];
            (next != NONE && next as usize != corner).then_some(next as usize)
        };
        std::iter::successors(next(&corner), next)
    }

    pub fn proper_faces(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.is_proper.len()).filter(|&face| self.is_proper[face])
    }

    pub fn has_open_edges(&self) -> bool {
        self.open_edges().next().is_some()
    }

    pub fn has_non_manifold_edges(&self) -> bool {
        self.non_manifold_edges().next().is_some()
    }

    pub fn open_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.next_on_edge.len()).filter(|&corner| self.next_on_edge[corner] as usize == corner)
    }

    /// One corner for each edge that has more than two faces.
    pub fn non_manifold_edges(&self) -> impl Iterator<Item = usize> {
        // A ring ascends, so just one of its corners leads back.
        let last_ones =
            (0..self.next_on_edge.len()).filter(|&corner| (self.next_on_edge[corner] as usize) < corner);
        last_ones.filter(|&corner| self.edge_kind(corner) == EdgeKind::NonManifold)
    }

    /// A duplicate lies along each of a face's edges, so none is open, and there is no second neighbour.
    fn may_have_a_duplicate(&self, data: &MeshData, face: u32) -> bool {
        let mut neighbour = None;
        self.is_proper[face as usize]
            && data.face(face as usize).all(|corner| match self.edge_kind(corner) {
                EdgeKind::Open => false,
                EdgeKind::Shared(other) => {
                    *neighbour.get_or_insert(self.face_of(other)) == self.face_of(other)
                }
                EdgeKind::Unused | EdgeKind::NonManifold => true,
            })
    }

    fn find_duplicates(&mut self, data: &MeshData) {
        let edges = |face: u32| edges_of(data, &self.vertex_of, face as usize);
        let digest = |[from, to]: [u32; 2]| hash_number(u64::from(from) << 32 | u64::from(to));
        let directed = |face: u32| edges(face).map(digest).fold(0, u64::wrapping_add);

        let suspects = (0..data.face_count() as u32).filter(|&face| self.may_have_a_duplicate(data, face));
        let suspects: Vec<_> = suspects.collect();
        let lowest_vertex = |face: u32| edges(face).map(|[from, _]| from).min().unwrap_or(0);
        let keyed = suspects.iter().map(|&face| (lowest_vertex(face), face));
        let (mut duplicates, mut digests) = (Vec::new(), Vec::new());
        for_each_bucket(self.vertex_of.len(), keyed, |faces| {
            if faces.len() < 2 {
                return;
            }
            let either_way = |face: u32| edges(face).map(undirected).map(digest).fold(0, u64::wrapping_add);
            digests.clear();
            digests.extend(faces.iter().map(|&face| (either_way(face), face)));
            digests.sort_unstable();
            for same in digests.chunk_by(|a, b| a.0 == b.0) {
                let original = same[0].1;
                for &(_, face) in &same[1..] {
                    let is_reversed = directed(face) != directed(original);
                    duplicates.push(Duplicate { face, original, is_reversed });
                }
            }
        });
        duplicates.sort_unstable_by_key(|duplicate| duplicate.face);
        duplicates.iter().for_each(|duplicate| self.is_proper[duplicate.face as usize] = false);
        self.duplicates = duplicates;
    }

    fn link_edges(&mut self, data: &MeshData) {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        struct Use {
            higher_vertex: u32,
            corner: u32,
        }
        let corners = self.proper_faces().flat_map(|face| data.face(face));
        let keyed = corners.filter_map(|corner| {
            let [lower, higher_vertex] = undirected(self.edge(data, corner));
            (lower != higher_vertex).then_some((lower, Use { higher_vertex, corner: corner as u32 }))
        });
        let mut next_on_edge = vec![NONE; data.corners.len()];
        for_each_bucket(self.vertex_of.len(), keyed, |uses| {
            uses.sort_unstable();
            for ring in uses.chunk_by(|a, b| a.higher_vertex == b.higher_vertex) {
                ring.array_windows().for_each(|[one, next]| next_on_edge[one.corner as usize] = next.corner);
                next_on_edge[ring[ring.len() - 1].corner as usize] = ring[0].corner;
            }
        });
        self.next_on_edge = next_on_edge;
    }
}

/// Calls `visit` with the values of each key below `keys`. A counting sort, so nothing is hashed.
pub fn for_each_bucket<T: Copy + Default>(
    keys: usize,
    keyed: impl Iterator<Item = (u32, T)> + Clone,
    mut visit: impl FnMut(&mut [T]),
) {
    let mut ends = vec![0_u32; keys + 1];
    keyed.clone().for_each(|(key, _)| ends[key as usize + 1] += 1);
    (1..=keys).for_each(|key| ends[key] += ends[key - 1]);
    let mut values = vec![T::default(); ends[keys] as usize];
    keyed.for_each(|(key, value)| {
        values[ends[key as usize] as usize] = value;
        ends[key as usize] += 1;
    });
    let mut start = 0;
    for &end in &ends[..keys] {
        visit(&mut values[start..end as usize]);
        start = end as usize;
    }
}
