//! Triangles for one face of a surface.
//!
//! The face's rims are given as points that its neighbours use too, and each of their sides gets exactly one
//! triangle, so the body closes. The rims are laid flat by the surface's parameters (`rims`), cut open where
//! they go round it (`outline`), and filled together with a grid of further points (`grid`, `fill`).

mod fill;
mod grid;
mod outline;
mod rims;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use pluck_model::geometry::Aabb;
use pluck_model::lists::greatest_by;

use self::outline::Outline;
use super::surface::corners_of;
use super::{Precision, Surface, polygon};
use crate::near_map::NearMap;

pub struct Face<'a> {
    /// The body's points. The face's own are numbered after them.
    pub points: &'a [DVec3],
    pub surface: &'a Surface,
    /// Whether the face looks the way that the surface does.
    pub has_same_sense: bool,
    /// Whether that can be relied on. On a closed surface it then tells on which side of a rim the face lies.
    pub is_sense_sure: bool,
    pub precision: Precision,
}

#[derive(Clone, Debug, Default)]
pub struct FaceMesh {
    /// The point of each vertex. A point on a seam or at a pole has several.
    pub vertices: Vec<u32>,
    /// One for each vertex, one for them all, or none.
    pub normals: Vec<Vec3>,
    /// By their vertices.
    pub triangles: Vec<[u32; 3]>,
    /// The number of the first of its own points.
    pub first_own: u32,
    pub own_points: Vec<DVec3>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Exact,
    /// These sides of the rims cross others or lie along them, so a few triangles there are folded over or have no area.
    Tangled(Vec<[u32; 2]>),
    /// The rims bound no part of the surface, and are spanned as if they were flat.
    Patched,
}

/// One of the points, at one of its places on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner {
    point: u32,
    place: DVec2,
}

/// A face while it is being meshed.
struct Maker<'a> {
    face: &'a Face<'a>,
    surface: &'a Surface,
    own_points: Vec<DVec3>,
}

impl Face<'_> {
    /// The face that has `rims` on its left, or without any the whole surface.
    pub fn mesh(&self, rims: &[Vec<u32>]) -> FaceMesh {
        let position = |&point: &u32| self.points[point as usize];
        let positions: Vec<_> = rims.iter().flatten().map(position).collect();
        // A sphere can have its poles anywhere, and needs no seam through them.
        let sphere = self.surface.sphere_clear_of(&positions);
        let rims = &if sphere.is_some() { rims::without_seams(rims) } else { rims.to_vec() };
        let mut maker =
            Maker { face: self, surface: sphere.as_ref().unwrap_or(self.surface), own_points: Vec::new() };
        let flat: Vec<_> = rims.iter().filter_map(|rim| maker.laid_flat(rim)).collect();

        let size = Aabb::of_points(positions.iter().copied()).diagonal();
        let is_near = |corner: &Corner| {
            maker.surface.at(corner.place).distance(position(&corner.point))
                < (size * 0.1).max(4.0 * self.precision.chord.min(size))
        };
        let is_on_it =
            flat.iter().all(|rim| rim.corners.iter().step_by(rim.corners.len() / 8 + 1).all(is_near));
        let outline = if is_on_it { maker.outline(flat) } else { None };
        outline.and_then(|outline| maker.fill(outline)).unwrap_or_else(|| {
            let patch = FaceMesh::flat(self.points, rims, self.precision);
            // A face that is narrower than the precision is as good flat.
            let is_narrow = |rim: &Vec<u32>| {
                polygon::normal_of(self.points, rim).length() < 2.0 * size * self.precision.chord
            };
            let is_as_good = !rims.is_empty() && rims.iter().all(is_narrow);
            if is_as_good { patch } else { FaceMesh { outcome: Outcome::Patched, ..patch } }
        })
    }

    /// All of the surface between two values of each parameter.
    pub fn mesh_between(&self, ranges: [[f64; 2]; 2]) -> FaceMesh {
        let mut maker = Maker { face: self, surface: self.surface, own_points: Vec::new() };
        let outline = maker.frame(ranges);
        maker.fill(outline).unwrap_or(FaceMesh { outcome: Outcome::Patched, ..FaceMesh::default() })
    }
}

impl FaceMesh {
    /// Spans rims in the plane that suits the largest.
    pub fn flat(points: &[DVec3], rims: &[Vec<u32>], precision: Precision) -> Self {
        let rims = || rims.iter().filter(|rim| rim.len() > 2);
        let normals = rims().map(|rim| polygon::normal_of(points, rim));
        let Some(normal) = greatest_by(normals, DVec3::length_squared) else {
            return Self::default();
        };
        let z = normal.normalize_or(DVec3::Z);
        let x = z.any_orthonormal_vector();
        let origin = rims().flatten().next().map_or(DVec3::ZERO, |&point| points[point as usize]);
        let surface = &Surface::plane(DAffine3::from_cols(x, z.cross(x), z, origin));
        let face = &Face { points, surface, has_same_sense: true, is_sense_sure: false, precision };
        let mut maker = Maker { face, surface, own_points: Vec::new() };
        let flat = rims().filter_map(|rim| maker.laid_flat(rim)).collect();
        maker.outline(flat).and_then(|outline| maker.fill(outline)).unwrap_or_default()
    }

    pub fn flip(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
    }

    /// Drops the triangles that have a point twice.
    pub fn drop_collapsed(&mut self) {
        self.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize]);
            a != b && b != c && c != a
        });
    }

    /// Appends its own points to a body's, and numbers them so.
    pub fn hand_points_to(&mut self, points: &mut Vec<DVec3>) {
        let shift = points.len() as u32 - self.first_own;
        self.vertices.iter_mut().filter(|point| **point >= self.first_own).for_each(|point| *point += shift);
        points.extend(std::mem::take(&mut self.own_points));
    }

    /// The points of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [u32; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize]))
    }
}

impl Maker<'_> {
    /// 1 if an outline runs anticlockwise in the plane of the parameters, and otherwise -1.
    fn sense(&self) -> f64 {
        self.surface.handedness() * if self.face.has_same_sense { 1.0 } else { -1.0 }
    }

    fn add_point(&mut self, position: DVec3) -> u32 {
        self.own_points.push(position);
        (self.face.points.len() + self.own_points.len() - 1) as u32
    }

    fn add_corner(&mut self, place: DVec2) -> Corner {
        Corner { point: self.add_point(self.surface.at(place)), place }
    }

    /// An outline of new points, round a box of places.
    fn frame(&mut self, ranges: [[f64; 2]; 2]) -> Outline {
        let [one, other] = corners_of(ranges);
        let (low, high) = (one.min(other), one.max(other));
        let [us, vs] = [0, 1].map(|axis| self.surface.lines(axis, [low, high], self.face.precision));
        let mut places: Vec<_> = us.iter().map(|&u| DVec2::new(u, low.y)).collect();
        places.extend(vs.iter().map(|&v| DVec2::new(high.x, v)));
        places.extend(us.iter().rev().map(|&u| DVec2::new(u, high.y)));
        places.extend(vs.iter().rev().map(|&v| DVec2::new(low.x, v)));
        places.dedup();
        places.pop();
        if self.sense() < 0.0 {
            places.reverse();
        }
        // Seams and poles are the same points again.
        let (mut known, mut ring) = (NearMap::new(self.face.precision.gap), Vec::new());
        for place in places {
            let position = self.surface.at(place);
            let point = *known.get_or_insert_with(position, || self.add_point(position));
            ring.push(Corner { point, place });
        }
        Outline { rings: vec![ring], seams: Vec::new() }
    }
}

/// Twice the area, which is negative if the ring runs clockwise.
fn area_of(ring: &[Corner]) -> f64 {
    ring.array_windows()
        .map(|[one, next]| (one.place - ring[0].place).perp_dot(next.place - ring[0].place))
        .sum()
}

fn bounds_of<'a>(corners: impl IntoIterator<Item = &'a Corner>) -> [DVec2; 2] {
    let grown = |[low, high]: [DVec2; 2], corner: &Corner| [low.min(corner.place), high.max(corner.place)];
    corners.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], grown)
}
