//! Some of a mesh's faces and points, and the ways in which such a set spreads.

use glam::{DAffine3, DVec3};
use pluck_model::asset::topology::{Topology, islands_of_faces};
use pluck_model::asset::{ExactFace, Mesh, MeshData};
use pluck_model::geometry::Aabb;
use rustc_hash::FxHashMap;

/// Faces, by their places in the file, and points of a cloud, by the indices of their positions.
/// Methods that take a mesh panic unless the set [fits](Self::fits) it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FaceSet {
    faces: Vec<u32>,
    points: Vec<u32>,
}

/// A rule that makes one set of faces from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// To all faces that hang together with them.
    Parts,
    /// Across edges, to the faces that lean at most this many degrees from the one where it began.
    FlatRegions(f64),
    /// To the faces that share a vertex with them.
    Grow,
    /// To those of them that share no vertex with another face.
    Shrink,
    /// To all other faces and points.
    Invert,
}

impl FaceSet {
    /// Both may be in any order, and have repeats.
    pub fn new(mut faces: Vec<u32>, mut points: Vec<u32>) -> Self {
        for list in [&mut faces, &mut points] {
            // The stable sort merges sorted stretches, which makes unions quick.
            list.sort();
            list.dedup();
        }
        Self { faces, points }
    }

    /// In order.
    pub fn faces(&self) -> &[u32] {
        &self.faces
    }

    /// In order.
    pub fn points(&self) -> &[u32] {
        &self.points
    }

    /// Whether it has no face and no point.
    pub fn is_empty(&self) -> bool {
        self.faces.is_empty() && self.points.is_empty()
    }

    /// Whether `mesh` has all its faces, and the positions of its points.
    pub fn fits(&self, mesh: &Mesh) -> bool {
        let are_below = |list: &[u32], count: usize| list.last().is_none_or(|&last| (last as usize) < count);
        are_below(&self.faces, mesh.data().face_count())
            && are_below(&self.points, mesh.data().positions.len())
    }

    /// With the rest of each face of a CAD model that it has part of.
    pub fn with_whole_faces(&self, mesh: &Mesh) -> Self {
        let mut faces = Vec::new();
        for &face in &self.faces {
            if faces.last().is_none_or(|&last| last < face) {
                let alone = face as usize..face as usize + 1;
                let whole = mesh.exact_face(face as usize).map_or(alone, |whole| whole.polygons);
                faces.extend(whole.map(|polygon| polygon as u32));
            }
        }
        Self { faces, points: self.points.clone() }
    }

    /// The faces of a CAD model that it has part of.
    pub fn exact_faces(&self, mesh: &Mesh) -> Vec<ExactFace> {
        let mut found: Vec<ExactFace> = Vec::new();
        for &face in self.faces.iter().take_while(|_| mesh.is_exact()) {
            if found.last().is_none_or(|last| last.polygons.end <= face as usize) {
                found.extend(mesh.exact_face(face as usize));
            }
        }
        found
    }

    /// Whether it has all that `other` has.
    pub fn contains(&self, other: &Self) -> bool {
        let has =
            |ours: &[u32], theirs: &[u32]| theirs.iter().all(|member| ours.binary_search(member).is_ok());
        has(&self.faces, &other.faces) && has(&self.points, &other.points)
    }

    /// What either has.
    pub fn union(&self, other: &Self) -> Self {
        Self::new([&self.faces[..], &other.faces].concat(), [&self.points[..], &other.points].concat())
    }

    /// What `other` doesn't have.
    pub fn without(&self, other: &Self) -> Self {
        let without = |ours: &[u32], theirs: &[u32]| {
            let mut theirs = theirs.iter().peekable();
            let is_kept = |member: &u32| {
                while theirs.next_if(|&other| other < member).is_some() {}
                theirs.peek() != Some(&member)
            };
            ours.iter().copied().filter(is_kept).collect()
        };
        Self { faces: without(&self.faces, &other.faces), points: without(&self.points, &other.points) }
    }

    /// The area of its faces after `transform`.
    pub fn area(&self, mesh: &Mesh, transform: &DAffine3) -> f64 {
        let triangles = self.faces.iter().flat_map(|&face| mesh.face_triangles(face as usize));
        let doubled = triangles.map(|corners| {
            let [a, b, c] = corners.map(|corner| mesh.data().corner_position(corner as usize));
            (transform.matrix3 * (b - a)).cross(transform.matrix3 * (c - a)).length()
        });
        doubled.fold(0.0, |sum, area| sum + area / 2.0)
    }

    /// The box round it after `transform`.
    pub fn bounds(&self, mesh: &Mesh, transform: &DAffine3) -> Aabb {
        let data = mesh.data();
        let corners = self.faces.iter().flat_map(|&face| &data.corners[data.face(face as usize)]);
        let positions = corners.chain(&self.points).map(|&position| data.positions[position as usize]);
        Aabb::of_points(positions.map(|position| transform.transform_point3(position)))
    }

    /// Takes time in line with the whole mesh. Only [`Spread::Invert`] changes the points.
    pub fn spread(&self, mesh: &Mesh, how: Spread) -> Self {
        let data = mesh.data();
        let all_faces = 0..data.face_count() as u32;
        if how == Spread::Invert {
            let points = data.points.iter().flat_map(|set| set.positions.iter().copied());
            return Self::new(all_faces.collect(), points.collect()).without(self);
        }
        if self.faces.is_empty() {
            return self.clone();
        }
        let topology = mesh.topology();
        let faces = match how {
            Spread::FlatRegions(degrees) => flat_regions(data, &topology, &self.faces, degrees),
            Spread::Grow => touching(data, &topology, &self.faces),
            Spread::Shrink => {
                let others = touching(data, &topology, &self.spread(mesh, Spread::Invert).faces);
                return self.without(&Self { faces: others, points: Vec::new() });
            }
            _ => {
                let island_of = islands_of_faces(data, &topology);
                let mut is_chosen = vec![false; island_of.len()];
                self.faces.iter().for_each(|&face| is_chosen[island_of[face as usize] as usize] = true);
                all_faces.filter(|&face| is_chosen[island_of[face as usize] as usize]).collect()
            }
        };
        Self { faces, points: self.points.clone() }
    }
}

fn touching(data: &MeshData, topology: &Topology, faces: &[u32]) -> Vec<u32> {
    let vertices = |face: u32| data.face(face as usize).map(|corner| topology.vertex(data, corner) as usize);
    let mut is_touched = vec![false; topology.vertex_of.len()];
    faces.iter().flat_map(|&face| vertices(face)).for_each(|vertex| is_touched[vertex] = true);
    (0..data.face_count() as u32).filter(|&face| vertices(face).any(|vertex| is_touched[vertex])).collect()
}

/// A face's back, or any other duplicate, goes with it.
fn flat_regions(data: &MeshData, topology: &Topology, seeds: &[u32], degrees: f64) -> Vec<u32> {
    let originals: FxHashMap<_, _> =
        topology.duplicates.iter().map(|copy| (copy.face, copy.original)).collect();
    let original = |face: u32| *originals.get(&face).unwrap_or(&face) as usize;
    let normal_of = |face: usize| data.face_normal(data.face(face)).normalize_or_zero();
    let least_cosine = degrees.to_radians().cos() - 1e-9;

    let (mut is_taken, mut pending) = (vec![false; data.face_count()], Vec::new());
    for seed in seeds.iter().map(|&seed| original(seed)) {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let normal = normal_of(seed);
        if normal != DVec3::ZERO {
            pending.push(seed);
        }
        while let Some(face) = pending.pop() {
            for other in data.face(face).flat_map(|corner| topology.others_on_edge(corner)) {
                let neighbour = topology.face_of(other);
                if !is_taken[neighbour] && normal_of(neighbour).dot(normal).abs() >= least_cosine {
                    is_taken[neighbour] = true;
                    pending.push(neighbour);
                }
            }
        }
    }
    (0..data.face_count() as u32).filter(|&face| is_taken[original(face)]).collect()
}
