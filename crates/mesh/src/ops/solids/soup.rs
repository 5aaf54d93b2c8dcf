//! Bare triangles that remember where they came from, and the way from a mesh to them and back.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::asset::Mesh;
use pluck_model::asset::open_edges::undirected;
use pluck_model::asset::three_of;
use pluck_model::asset::topology::{for_each_bucket, islands_of_faces};
use pluck_model::asset::union_find::UnionFind;
use pluck_model::asset::weld::first_occurrences;
use pluck_model::geometry::{Aabb, area_vector};
use pluck_model::lists::push_indexed;
use rustc_hash::FxHashMap;

use crate::crossing::Triangles;
use crate::faults::{SPECK_SHARE, bounds_of_islands};
use crate::ops::crop::is_flat_and_convex;
use crate::ops::edit::MeshEdit;
use crate::ops::seams::with_shared_positions;

#[derive(Clone)]
pub(super) struct Soup {
    /// The mesh's positions come first, and never move. Faces use the first of those that are equal.
    pub points: Vec<DVec3>,
    /// For each of the mesh's positions, the first that is equal.
    pub firsts: Vec<u32>,
    pub faces: Vec<Face>,
    /// The box round the mesh.
    pub bounds: Aabb,
    /// Where the result will be.
    pub focus: Aabb,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [u32; 3],
    /// The mesh's triangle whose material, texture and colours it has.
    pub source: u32,
    /// Whether it looks the other way than its source.
    pub is_turned: bool,
    /// Whether it is part of a boolean's second solid.
    pub is_second: bool,
    /// Whether it may touch others. All the rest are known to be sound among themselves.
    pub is_fresh: bool,
}

/// One of a face's edges, named by the corner at which it starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    higher_point: u32,
    /// Three times its face, plus 0, 1 or 2.
    pub corner: u32,
}

impl Side {
    pub fn face(self) -> usize {
        self.corner as usize / 3
    }
}

impl Face {
    pub fn new(corners: [u32; 3], source: u32) -> Self {
        Self { corners, source, is_turned: false, is_second: false, is_fresh: true }
    }

    pub fn turned(self) -> Self {
        let [a, b, c] = self.corners;
        Self { corners: [a, c, b], is_turned: !self.is_turned, ..self }
    }

    pub fn has_three_corners(&self) -> bool {
        let [a, b, c] = self.corners;
        a != b && b != c && c != a
    }

    /// A key that all faces on these corners share, and whether this one runs round them in that order.
    pub fn key(&self) -> ([u32; 3], bool) {
        let [a, b, c] = self.corners;
        let mut sorted = self.corners;
        sorted.sort_unstable();
        (sorted, u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2)
    }
}

impl Triangles for Soup {
    fn count(&self) -> u32 {
        self.faces.len() as u32
    }

    fn points(&self) -> &[DVec3] {
        &self.points
    }

    #[inline]
    fn vertices(&self, triangle: u32) -> Option<[u32; 3]> {
        Some(self.faces[triangle as usize].corners)
    }

    fn is_fresh(&self, triangle: u32) -> bool {
        self.faces[triangle as usize].is_fresh
    }
}

impl Soup {
    pub fn of(mesh: &Mesh) -> Self {
        let points = mesh.data().positions.clone();
        let firsts = first_occurrences(&points);
        let face = |source| Face::new(mesh.primitive_indices(source).map(|at| firsts[at as usize]), source);
        let faces = (0..mesh.triangle_count()).map(face).filter(Face::has_three_corners).collect();
        Self { points, firsts, faces, bounds: mesh.bounds(), focus: mesh.bounds() }
    }

    #[inline]
    pub fn positions(&self, face: &Face) -> [DVec3; 3] {
        three_of(&self.points, face.corners)
    }

    /// Twice as long as the face is large.
    pub fn area_vector(&self, face: &Face) -> DVec3 {
        area_vector(self.positions(face))
    }

    /// The signed volume of the cone from the middle of the mesh to a face.
    pub fn volume_under(&self, face: &Face) -> f64 {
        (self.points[face.corners[0] as usize] - self.bounds.center()).dot(self.area_vector(face)) / 6.0
    }

    /// The points of faces that hang together are one set.
    fn pieces(&self) -> UnionFind {
        let mut pieces = UnionFind::new(self.points.len());
        for &Face { corners: [a, b, c], .. } in &self.faces {
            pieces.union(a, b);
            pieces.union(a, c);
        }
        pieces
    }

    /// Drops each tiny piece that was cut off a large part of `mesh`, where that folded through itself.
    pub fn drop_crumbs(&mut self, mesh: &Mesh) {
        let mut pieces = self.pieces();
        let mut bounds = FxHashMap::<u32, Aabb>::default();
        for face in &self.faces {
            let piece = bounds.entry(pieces.find(face.corners[0])).or_insert(Aabb::EMPTY);
            *piece = piece.union(Aabb::of_points(self.positions(face)));
        }
        let limit = bounds.values().map(Aabb::diagonal).fold(0.0, f64::max) * SPECK_SHARE;
        bounds.retain(|_, piece| piece.diagonal() <= limit);
        if bounds.is_empty() {
            return;
        }
        let part_of = islands_of_faces(mesh.data(), &mesh.topology());
        let parts = bounds_of_islands(mesh.data(), &part_of);
        for face in &self.faces {
            if parts[part_of[mesh.face_of(face.source)] as usize].diagonal() <= limit {
                bounds.remove(&pieces.find(face.corners[0]));
            }
        }
        self.faces.retain(|face| !bounds.contains_key(&pieces.find(face.corners[0])));
    }

    /// How many sets of faces hang together and look outward.
    pub fn piece_count(&self) -> usize {
        let (mut pieces, mut volumes) = (self.pieces(), vec![0.0; self.points.len()]);
        for face in &self.faces {
            volumes[pieces.find(face.corners[0]) as usize] += self.volume_under(face);
        }
        volumes.into_iter().filter(|&volume| volume > 0.0).count()
    }

    pub fn add_point(&mut self, point: DVec3) -> u32 {
        push_indexed(&mut self.points, point)
    }

    /// The ends of a side in its face's order, and the face's third corner.
    pub fn corners_from(&self, side: Side) -> [u32; 3] {
        [0, 1, 2].map(|step| self.faces[side.face()].corners[(side.corner as usize + step) % 3])
    }

    /// For each point, whether a fresh face has it.
    pub fn fresh_points(&self) -> Vec<bool> {
        let mut is_fresh = vec![false; self.points.len()];
        let corners = self.faces.iter().filter(|face| face.is_fresh).flat_map(|face| face.corners);
        corners.for_each(|corner| is_fresh[corner as usize] = true);
        is_fresh
    }

    /// Calls `visit` with the sides that meet at each edge.
    pub fn for_each_edge(&self, mut visit: impl FnMut(&[Side])) {
        let keyed = (0..self.faces.len() * 3).map(|corner| {
            let corners = &self.faces[corner / 3].corners;
            let [lower, higher_point] = undirected([corners[corner % 3], corners[(corner + 1) % 3]]);
            (lower, Side { higher_point, corner: corner as u32 })
        });
        for_each_bucket(self.points.len(), keyed, |sides| {
            sides.sort_unstable();
            sides.chunk_by(|a, b| a.higher_point == b.higher_point).for_each(&mut visit);
        });
    }

    /// Gives each corner the point that `new_point` names. Faces that change are fresh, or gone.
    pub fn renumber(&mut self, new_point: impl Fn(usize, u32) -> u32) {
        for (number, face) in self.faces.iter_mut().enumerate() {
            let corners = [0, 1, 2].map(|step| new_point(number * 3 + step, face.corners[step]));
            face.is_fresh |= corners != face.corners;
            face.corners = corners;
        }
        self.faces.retain(Face::has_three_corners);
    }

    /// Divides the sides for which `stop` names a point. It is given the side's corner, and its ends.
    pub fn split_sides(&mut self, stop: impl Fn(u32, [u32; 2]) -> Option<u32>) {
        for number in 0..self.faces.len() {
            let (corners, first_new) = (self.faces[number].corners, self.faces.len());
            for step in 0..3 {
                let ends @ [from, to] = [corners[step], corners[(step + 1) % 3]];
                let Some(middle) = stop((number * 3 + step) as u32, ends) else { continue };
                let with_side = |piece: usize| {
                    let own = self.faces[piece].corners;
                    let start = (0..3).find(|&at| own[at] == from && own[(at + 1) % 3] == to)?;
                    Some((piece, own[(start + 2) % 3]))
                };
                let mut pieces = std::iter::once(number).chain(first_new..self.faces.len());
                if let Some((piece, apex)) = pieces.find_map(with_side) {
                    let half = |corners| Face { corners, is_fresh: true, ..self.faces[piece] };
                    let halves = [half([from, middle, apex]), half([middle, to, apex])];
                    self.faces[piece] = halves[0];
                    self.faces.push(halves[1]);
                }
            }
        }
        self.faces.retain(Face::has_three_corners);
    }

    /// `mesh` with these faces in place of those for which `is_replaced` holds. A flat, convex polygon
    /// stays whole if all of its triangles are here. It is `mesh` itself if nothing has changed.
    pub fn into_mesh(self, mesh: &Arc<Mesh>, is_replaced: impl Fn(usize) -> bool) -> Option<Arc<Mesh>> {
        let data = mesh.data();
        let is_whole = |face: &Face| self.positions(face) == mesh.primitive_positions(face.source);
        let mut missing = vec![0_i32; data.face_count()];
        (0..mesh.triangle_count()).for_each(|triangle| missing[mesh.face_of(triangle)] += 1);
        for face in self.faces.iter().filter(|face| is_whole(face)) {
            missing[mesh.face_of(face.source)] -= 1;
        }
        let replaced = || (0..data.face_count()).filter(|&face| is_replaced(face));
        if replaced().all(|face| missing[face] == 0) && self.faces.iter().all(is_whole) {
            return Some(mesh.clone());
        }

        let (mut edit, mut stays) = (MeshEdit::new(mesh), vec![true; data.face_count()]);
        let is_bent = |face: usize| data.face(face).len() > 3 && !is_flat_and_convex(data, face);
        for face in replaced().filter(|&face| missing[face] != 0 || is_bent(face)) {
            stays[face] = false;
            edit.drop_face(face);
        }
        let mut new: Vec<_> =
            self.faces.iter().filter(|face| !stays[mesh.face_of(face.source)] || !is_whole(face)).collect();
        new.sort_by_key(|face| face.source);
        let (mut vertex_of, mut new_vertices) = (self.firsts.clone(), FxHashMap::default());
        for face in new {
            let source = mesh.triangle_corners(face.source).map(|corner| edit.corner(corner as usize));
            let as_its_source = if face.is_turned { face.turned() } else { *face };
            let corners = self.positions(&as_its_source).map(|point| edit.corner_within(source, point));
            vertex_of.extend(vertex_of.len() as u32..edit.data.positions.len() as u32);
            for (corner, point) in corners.iter().zip(as_its_source.corners) {
                let is_old = (point as usize) < self.firsts.len();
                vertex_of[corner.position as usize] =
                    if is_old { point } else { *new_vertices.entry(point).or_insert(corner.position) };
            }
            edit.add_face(&corners, *data.run_of(mesh.face_of(face.source)));
            if face.is_turned {
                edit.flip(edit.data.face_count() - 1);
            }
        }
        vertex_of.extend(vertex_of.len() as u32..edit.data.positions.len() as u32);
        with_shared_positions(edit, &vertex_of)
    }
}
