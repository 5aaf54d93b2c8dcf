//! A body in the making.

use glam::{DAffine3, DVec2, DVec3, Vec2};
use pluck_model::asset::topology::Sheets;
use pluck_model::asset::{CornerIndices, Mesh, MeshData, Smoothing, weld};
use pluck_model::geometry::{Aabb, sides_of};
use pluck_model::lists::{greatest_by, push_indexed};
use rustc_hash::FxHashMap;

use super::{FaceMesh, Precision, polygon};
use crate::near_map::NearMap;
use crate::surface::signed_volume;

#[derive(Clone, Debug, Default)]
pub struct Facets {
    pub points: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    /// Empty, or the texture coordinates of each triangle.
    pub uvs: Vec<[Vec2; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [u32; 3],
    pub paint: Paint,
    pub smoothing: Smoothing,
}

/// Which look a triangle has. Only the reader knows what the numbers mean, and the default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Paint {
    pub id: u32,
    pub entry: u32,
}

impl Facets {
    /// Returns the number of the first.
    pub fn add_points(&mut self, points: impl IntoIterator<Item = DVec3>) -> u32 {
        let first = self.points.len() as u32;
        self.points.extend(points);
        first
    }

    pub fn push(&mut self, corners: [u32; 3], smoothing: Smoothing) {
        self.triangles.push(Triangle { corners, paint: Paint::default(), smoothing });
    }

    /// Adds a flat face. It looks the way that its largest ring runs round, and the others are holes.
    pub fn add_polygon(&mut self, rings: &[Vec<u32>], smoothing: Smoothing) {
        if let [ring] = rings
            && let [a, b, c] = ring[..]
        {
            return self.push([a, b, c], smoothing);
        }
        let normals = rings.iter().map(|ring| polygon::normal_of(&self.points, ring));
        let largest = greatest_by(normals, DVec3::length_squared);
        let (Some(&first), Some(largest)) = (rings.iter().flatten().next(), largest) else { return };
        // A face without area still joins the edges of its neighbours.
        let normal = largest.normalize_or(DVec3::Z);
        // Dropping a coordinate keeps points in a row that were in a row.
        let across = normal.abs().max_position();
        let flat = |&corner: &u32| {
            let point = self.points[corner as usize] - self.points[first as usize];
            DVec2::new(point[(across + 1) % 3] * normal[across].signum(), point[(across + 2) % 3])
        };
        let outlines: Vec<Vec<_>> = rings.iter().map(|ring| ring.iter().map(flat).collect()).collect();
        let corners = rings.concat();
        for triangle in polygon::fill(&outlines) {
            self.push(triangle.map(|corner| corners[corner as usize]), smoothing);
        }
    }

    /// Adds a face that was meshed on this body's points. It is smooth within itself.
    pub fn add_face(&mut self, mut face: FaceMesh) {
        let smoothing = Smoothing::Group(self.triangles.len() as u32 + 1);
        face.hand_points_to(&mut self.points);
        face.corners().for_each(|corners| self.push(corners, smoothing));
    }

    pub fn positions(&self, triangle: &Triangle) -> [DVec3; 3] {
        triangle.corners.map(|corner| self.points[corner as usize])
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.points.iter().copied())
    }

    /// Gives a paint to the triangles from `first` on that have none.
    pub fn paint_from(&mut self, first: usize, paint: Paint) {
        for triangle in self.triangles[first..].iter_mut().filter(|triangle| triangle.paint.id == 0) {
            triangle.paint = paint;
        }
    }

    /// A mirrored body still looks outward.
    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        if transform.matrix3.determinant() < 0.0 {
            self.flip();
        }
        self
    }

    pub fn flip(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.corners.swap(1, 2));
        self.uvs.iter_mut().for_each(|uvs| uvs.swap(1, 2));
    }

    /// Negative if it looks inward.
    pub fn volume(&self) -> f64 {
        signed_volume(self.triangles.iter().map(|triangle| self.positions(triangle)), self.bounds().center())
    }

    /// For a body that is meant to be closed.
    pub fn turned_outward(mut self) -> Self {
        if self.volume() < 0.0 {
            self.flip();
        }
        self
    }

    /// With equal points made one, and without the triangles that collapse by it or the points that
    /// none uses.
    pub fn welded(self) -> Self {
        let firsts = weld::first_occurrences(&self.points);
        let (mut welded, mut numbers) = (Self::default(), vec![None; self.points.len()]);
        for (index, triangle) in self.triangles.iter().enumerate() {
            let [a, b, c] = triangle.corners.map(|corner| firsts[corner as usize] as usize);
            if a != b && b != c && c != a {
                let corners = [a, b, c]
                    .map(|old| *numbers[old].get_or_insert_with(|| welded.add_points([self.points[old]])));
                welded.triangles.push(Triangle { corners, ..*triangle });
                welded.uvs.extend(self.uvs.get(index));
            }
        }
        welded
    }

    /// [Welded](Self::welded), for faces that a file gives one by one. If they don't close as they are, points
    /// within the precision become one too, repeated faces go, and the rest are turned to agree.
    pub fn sewn(self, precision: Precision) -> Self {
        let mut body = self.welded();
        if body.is_closed() {
            return body;
        }
        let mut kept = NearMap::new(precision.gap);
        for point in &mut body.points {
            *point = *kept.get_or_insert_with(*point, || *point);
        }
        let mut body = body.welded();
        let mut data = MeshData { positions: body.points.clone(), ..MeshData::default() };
        body.triangles.iter().for_each(|triangle| data.push_face(&triangle.corners, 0, Smoothing::Off));
        let Ok(mesh) = Mesh::new(data) else { return body };
        let topology = mesh.topology();
        let mut wrong = Sheets::of(&mesh, &topology).wrong_faces(&topology);
        for face in wrong.flipped {
            body.triangles[face as usize].corners.swap(1, 2);
            if let Some(uvs) = body.uvs.get_mut(face as usize) {
                uvs.swap(1, 2);
            }
        }
        // Welding drops a triangle whose corners are one.
        for face in wrong.duplicates.drain(..) {
            body.triangles[face as usize].corners = [0; 3];
        }
        body.welded()
    }

    /// Whether as many triangles run along each edge one way as the other.
    fn is_closed(&self) -> bool {
        polygon::flow(self.triangles.iter().flat_map(|triangle| sides_of(&triangle.corners))) == 0
    }

    /// Adds another body beside this one.
    pub fn append(&mut self, other: &Self) {
        if !(self.uvs.is_empty() && other.uvs.is_empty()) {
            self.uvs.resize(self.triangles.len(), Default::default());
            self.uvs.extend(&other.uvs);
            self.uvs.resize(self.triangles.len() + other.triangles.len(), Default::default());
        }
        let first = self.add_points(other.points.iter().copied());
        let moved = |own: &Triangle| Triangle { corners: own.corners.map(|corner| corner + first), ..*own };
        self.triangles.extend(other.triangles.iter().map(moved));
    }

    /// The mesh, and the paint of each of its material slots.
    pub fn into_mesh(self) -> (MeshData, Vec<Paint>) {
        let mut data = MeshData { positions: self.points, ..MeshData::default() };
        // Faces of one look are brought together, in the order in which the looks first come.
        let (mut paints, mut slots, mut looks) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        let mut order = Vec::with_capacity(self.triangles.len());
        for (index, &Triangle { paint, smoothing, .. }) in self.triangles.iter().enumerate() {
            let slot = *slots.entry(paint).or_insert_with(|| push_indexed(&mut paints, paint));
            let count = looks.len() as u32;
            order.push((slot, *looks.entry(smoothing).or_insert(count + 1), index));
        }
        order.sort_unstable();
        for (slot, group, index) in order {
            let Triangle { corners, smoothing, .. } = self.triangles[index];
            let is_grouped = matches!(smoothing, Smoothing::Group(_));
            data.push_face(&corners, slot, if is_grouped { Smoothing::Group(group) } else { smoothing });
            data.uvs.extend(self.uvs.get(index).into_iter().flatten());
        }
        if !data.uvs.is_empty() {
            data.corner_uvs = CornerIndices::Own((0..data.uvs.len() as u32).collect());
        }
        (data, paints)
    }
}
