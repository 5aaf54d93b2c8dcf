//! What is wrong with a mesh as the surface of a solid.
//!
//! All is judged by position. Vertices count as one within the rounding that the file's digits show, and at
//! most 0.02% of the mesh's size.

mod specks;
mod thin;

pub(super) use specks::{SPECK_SHARE, bounds_of_islands, specks};

use glam::{DAffine3, DVec3};
use pluck_model::asset::open_edges::OpenEdges;
use pluck_model::asset::topology::{Border, Sheets, Topology};
use pluck_model::asset::union_find::UnionFind;
use pluck_model::asset::{Mesh, MeshData};
use pluck_model::geometry::Aabb;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::crossing::crossing_faces;

/// The faults of one mesh. Vertices that differ only by rounding count as one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults {
    /// In the order of their kinds.
    pub list: Vec<Fault>,
    /// Whether it has faces, and each edge has just two of them, duplicates apart.
    pub is_watertight: bool,
}

/// A hole, a speck, or faces or edges with one kind of fault that touch each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Its faces, in order, unless it is made of edges.
    pub faces: Vec<u32>,
    /// Its edges, as indices of positions.
    pub edges: Vec<[u32; 2]>,
    /// The box round it, in the mesh's own space.
    pub bounds: Aabb,
    /// Points to the side from which it is best seen. It may be zero.
    pub normal: DVec3,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FaultKind {
    /// A loop of edges that have only one face.
    Hole,
    /// Faces that must be turned to point out of their solid, or to agree with most of an open sheet.
    Flipped,
    /// Further faces on the same vertices, whichever way they look.
    Duplicate,
    /// Faces without area.
    Degenerate,
    /// Edges that have more than two faces.
    NonManifold,
    /// A part under a fiftieth of the size of the largest, which touches no larger one.
    Speck,
    /// Faces that pass through another, or lie on one that looks the same way.
    Crossing,
    /// Faces of walls that are thinner than was asked.
    Thin,
}

/// The least thickness of a wall, in the world.
#[derive(Clone, Copy)]
pub struct LeastWall {
    pub thickness: f64,
    /// Takes the mesh's space to the world.
    pub world: DAffine3,
}

impl Faults {
    /// Takes time in line with the number of corners. Thin walls are looked for too, if there is a `least` one.
    /// The list is incomplete once `goes_on` is false.
    pub fn of(mesh: &Mesh, least: Option<LeastWall>, goes_on: &(dyn Fn() -> bool + Sync)) -> Self {
        let (data, topology) = (mesh.data(), &*mesh.topology());
        let (sheets, crossing) =
            rayon::join(|| Sheets::of(mesh, topology), || crossing_faces(mesh, topology, goes_on));
        let finder = Finder { data, topology, sheets: &sheets };
        let wrong = sheets.wrong_faces(topology);

        let mut list = Vec::new();
        for Border { edges, .. } in Border::all(data, topology, &sheets) {
            list.push(finder.of_edges(FaultKind::Hole, edges.iter().map(|edge| [edge.from, edge.to])));
        }
        list.extend(finder.patches(FaultKind::Flipped, wrong.flipped));
        list.extend(finder.patches(FaultKind::Duplicate, wrong.duplicates));
        list.extend(finder.patches(FaultKind::Degenerate, degenerate_faces(data, topology)));
        let crowded: Vec<_> = topology.non_manifold_edges().collect();
        for corners in finder.touching(crowded, |corner| topology.edge(data, corner).into_iter()) {
            let edges = corners.into_iter().map(|corner| [corner, topology.next_corner(data, corner)]);
            list.push(finder.of_edges(FaultKind::NonManifold, edges));
        }
        let is_open = list.iter().any(|fault| matches!(fault.kind, FaultKind::Hole | FaultKind::NonManifold));
        if sheets.list.len() > 1 {
            for faces in specks(mesh, topology, None) {
                list.push(finder.of_faces(FaultKind::Speck, faces));
            }
        }
        list.extend(finder.patches(FaultKind::Crossing, crossing));
        if let Some(LeastWall { thickness, world }) = least.filter(|_| goes_on()) {
            let thin = thin::thin_faces(mesh, &world, thickness, &sheets.is_flipped);
            list.extend(finder.patches(FaultKind::Thin, thin));
        }
        Self { list, is_watertight: !is_open && !sheets.list.is_empty() }
    }

    /// The number of holes or specks, or of faces or edges with any other kind of fault.
    pub fn count(&self, kind: FaultKind) -> usize {
        let size = |fault: &Fault| match kind {
            FaultKind::Hole | FaultKind::Speck => 1,
            _ => fault.faces.len() + fault.edges.len(),
        };
        self.of_kind(kind).iter().map(size).sum()
    }

    /// The faults of one kind.
    pub fn of_kind(&self, kind: FaultKind) -> &[Fault] {
        let start = self.list.partition_point(|fault| fault.kind < kind);
        &self.list[start..self.list.partition_point(|fault| fault.kind <= kind)]
    }
}

/// Why a printer could not take a mesh for a solid, such as `has holes`. It stops at the first reason.
pub fn why_no_solid(mesh: &Mesh, goes_on: &(dyn Fn() -> bool + Sync)) -> Option<&'static str> {
    let surplus = OpenEdges::of(mesh).surplus;
    if surplus.values().any(|faces| faces % 2 != 0) {
        return Some("has holes");
    }
    let topology = mesh.topology();
    if !surplus.is_empty() {
        Some("has flipped faces")
    } else if !topology.duplicates.is_empty() || topology.has_non_manifold_edges() {
        Some("has edges with more than two faces")
    } else {
        (!crossing_faces(mesh, &topology, goes_on).is_empty()).then_some("has faces that cross")
    }
}

/// The faces that have shrunk to a line or a point, in order. Duplicates are left out.
pub(super) fn degenerate_faces(data: &MeshData, topology: &Topology) -> Vec<u32> {
    let is_duplicate = |face: u32| topology.duplicates.binary_search_by_key(&face, |copy| copy.face).is_ok();
    let has_no_area = |face: usize| {
        let corners = data.face(face);
        let at = |corner: usize| data.corner_position(corner);
        (corners.start + 2..corners.end)
            .all(|corner| is_flat([at(corners.start), at(corner - 1), at(corner)]))
    };
    let is_degenerate = |&face: &u32| {
        if topology.is_proper[face as usize] { has_no_area(face as usize) } else { !is_duplicate(face) }
    };
    (0..data.face_count() as u32).into_par_iter().with_min_len(1 << 16).filter(is_degenerate).collect()
}

/// Whether a triangle's corners are in a line.
#[inline]
pub(super) fn is_flat([a, b, c]: [DVec3; 3]) -> bool {
    let longest_squared = a.distance_squared(b).max(a.distance_squared(c)).max(b.distance_squared(c));
    (b - a).cross(c - a).length_squared() <= longest_squared * longest_squared * 1e-16
}

struct Finder<'a> {
    data: &'a MeshData,
    topology: &'a Topology,
    sheets: &'a Sheets,
}

impl Finder<'_> {
    fn patches(&self, kind: FaultKind, mut faces: Vec<u32>) -> impl Iterator<Item = Fault> {
        faces.sort_unstable();
        let vertices =
            |face: u32| self.data.face(face as usize).map(|corner| self.topology.vertex(self.data, corner));
        self.touching(faces, vertices).into_iter().map(move |faces| self.of_faces(kind, faces))
    }

    /// Sorts `items` into groups that hang together by their vertices.
    fn touching<T: Copy, I: Iterator<Item = u32>>(
        &self,
        items: Vec<T>,
        vertices: impl Fn(T) -> I,
    ) -> Vec<Vec<T>> {
        if items.is_empty() {
            return Vec::new();
        }
        let first = |item: T| vertices(item).next().unwrap_or(0);
        let mut islands = UnionFind::new(self.topology.vertex_of.len());
        for &item in &items {
            vertices(item).for_each(|vertex| islands.union(first(item), vertex));
        }
        let (mut groups, mut numbers) = (Vec::<Vec<T>>::new(), FxHashMap::default());
        for item in items {
            let number = *numbers.entry(islands.find(first(item))).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(item);
        }
        groups
    }

    fn outward(&self, face: usize) -> DVec3 {
        self.data.face_normal(self.data.face(face)) * if self.sheets.is_flipped[face] { -1.0 } else { 1.0 }
    }

    fn of_faces(&self, kind: FaultKind, faces: Vec<u32>) -> Fault {
        Fault {
            kind,
            bounds: faces.iter().map(|&face| self.data.face_bounds(face as usize)).collect(),
            normal: self.outward(faces[0] as usize).normalize_or_zero(),
            faces,
            edges: Vec::new(),
        }
    }

    /// Each edge is given by two corners.
    fn of_edges(&self, kind: FaultKind, edges: impl Iterator<Item = [usize; 2]> + Clone) -> Fault {
        let ends = edges.clone().map(|edge| edge.map(|corner| self.data.corner_position(corner)));
        let bounds = Aabb::of_points(ends.clone().flatten());
        let normal: DVec3 = match kind {
            FaultKind::Hole => ends.map(|[from, to]| (to - bounds.min).cross(from - bounds.min)).sum(),
            _ => edges.clone().map(|[corner, _]| self.outward(self.topology.face_of(corner))).sum(),
        };
        let edges = edges.map(|edge| edge.map(|corner| self.data.corners[corner])).collect();
        Fault { kind, faces: Vec::new(), edges, bounds, normal: normal.normalize_or_zero() }
    }
}
