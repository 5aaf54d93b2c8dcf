//! The few faces that can be nearest to any of some neighbouring points.

use glam::{DVec3, Vec3, Vec4};
use pluck_model::geometry::{Aabb, normal_of};

use crate::surface::Surface;

/// Fewer points don't repay the list, and with more faces the tree is quicker.
const FEWEST_POINTS: usize = 6;
const MOST_FACES: usize = 600;

#[derive(Default)]
pub(super) struct Shortlist {
    centre: DVec3,
    /// What single precision may be out by.
    slack: f64,
    faces: Vec<u32>,
    fences: Vec<Fences>,
    /// For the last point: the square of a distance that each face is at least away.
    least_squares: Vec<Vec4>,
}

/// Four faces side by side. Each has its own plane, and one through each edge that looks outward.
struct Fences([Planes; 4]);

#[derive(Clone, Copy)]
struct Planes {
    normals: [Vec4; 3],
    offsets: Vec4,
}

impl Shortlist {
    /// Returns false if the points are better looked up one by one.
    pub fn fill(&mut self, surface: &Surface, points: &[DVec3], reach: f64) -> bool {
        if points.len() < FEWEST_POINTS {
            return false;
        }
        let bounds = Aabb::of_points(points.iter().copied());
        let (radius, most) = (bounds.diagonal() * 0.5001, MOST_FACES.min(8 * points.len()));
        self.centre = bounds.center();
        self.slack = (radius + reach) * 1e-5;
        self.faces.clear();
        self.fences.clear();
        let Some(nearest) = surface.nearest(self.centre, reach + radius) else { return true };
        let range = (nearest.distance + radius).min(reach) + radius + self.slack;
        surface.for_each_within(self.centre, range, |found| {
            self.faces.push(found.triangle);
            if self.faces.len() > most { f64::NAN } else { range }
        });
        if self.faces.len() > most {
            return false;
        }
        let corners = |face: u32| surface.triangles[face as usize].map(|corner| corner - self.centre);
        self.fences
            .extend(self.faces.chunks(4).map(|faces| Fences::of(faces.iter().map(|&face| corners(face)))));
        true
    }

    /// The face that is most likely nearest to `point`. [`Self::for_each_within`] is then about that point.
    #[inline]
    pub fn likeliest(&mut self, point: DVec3) -> Option<u32> {
        let from_centre = (point - self.centre).as_vec3();
        self.least_squares.clear();
        self.least_squares.extend(self.fences.iter().map(|fences| fences.least_squares(from_centre)));
        let least = Vec4::splat(self.least_squares.iter().copied().reduce(Vec4::min)?.min_element());
        self.least_squares.iter().enumerate().find_map(|(group, squares)| {
            let lanes = squares.cmple(least).bitmask();
            (lanes != 0).then(|| self.faces[4 * group + lanes.trailing_zeros() as usize])
        })
    }

    /// Offers each face that may be within `reach`.
    #[inline]
    pub fn for_each_within(&self, reach: f64, mut visit: impl FnMut(u32)) {
        let limit = Vec4::splat((reach + self.slack).powi(2) as f32);
        for (group, squares) in self.least_squares.iter().enumerate() {
            let mut lanes = squares.cmple(limit).bitmask();
            while lanes != 0 {
                visit(self.faces[4 * group + lanes.trailing_zeros() as usize]);
                lanes &= lanes - 1;
            }
        }
    }
}

impl Fences {
    /// A place without a face is infinitely far from everything.
    fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let mut planes = [Planes { normals: [Vec4::ZERO; 3], offsets: Vec4::INFINITY }; 4];
        for (lane, corners @ [a, b, c]) in triangles.enumerate() {
            let normal = normal_of(corners);
            let beside = |from: DVec3, to: DVec3| (from, (to - from).cross(normal).normalize_or_zero());
            let fences = [(a, normal), beside(a, b), beside(b, c), beside(c, a)];
            for (planes, (point, normal)) in planes.iter_mut().zip(fences) {
                (0..3).for_each(|axis| planes.normals[axis][lane] = normal[axis] as f32);
                planes.offsets[lane] = -point.dot(normal) as f32;
            }
        }
        Self(planes)
    }

    #[inline]
    fn least_squares(&self, point: Vec3) -> Vec4 {
        let distances = |Planes { normals: [x, y, z], offsets }: &Planes| {
            *x * point.x + *y * point.y + *z * point.z + *offsets
        };
        let [own, first, second, third] = &self.0;
        let height = distances(own);
        let beside = distances(first).max(distances(second)).max(distances(third)).max(Vec4::ZERO);
        height * height + beside * beside
    }
}
