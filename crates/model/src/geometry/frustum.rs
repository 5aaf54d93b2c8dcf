use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use super::Aabb;

/// A plane, with an inside towards which `normal` points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Points inwards. It need not have length one.
    pub normal: DVec3,
    /// The value of [`Plane::side`] at the origin.
    pub offset: f64,
}

impl Plane {
    /// The plane through `point`.
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: -normal.dot(point) }
    }

    /// The six planes that have a box inside them.
    pub fn sides_of(Aabb { min, max }: Aabb) -> impl Iterator<Item = Self> {
        DVec3::AXES.into_iter().flat_map(move |axis| [Self::through(min, axis), Self::through(max, -axis)])
    }

    /// The nearest point of the plane.
    pub fn project(&self, point: DVec3) -> DVec3 {
        point - self.normal * self.side(point) / self.normal.length_squared()
    }

    /// Positive inside, negative outside.
    #[inline]
    pub fn side(&self, point: DVec3) -> f64 {
        self.normal.dot(point) + self.offset
    }

    /// The same plane in an object's own space.
    pub fn in_local(&self, world_from_local: &DAffine3) -> Self {
        Self {
            normal: world_from_local.matrix3.transpose() * self.normal,
            offset: self.side(world_from_local.translation),
        }
    }
}

/// How a box lies relative to a [`Frustum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Containment {
    /// No part of it is inside.
    Outside,
    /// Part of it may be inside.
    Partial,
    /// All of it is inside.
    Inside,
}

/// A convex volume: what is inside all of its planes.
#[derive(Clone, Debug, PartialEq)]
pub struct Frustum {
    planes: SmallVec<[Plane; 6]>,
}

impl Frustum {
    pub fn cut_by(mut self, plane: Plane) -> Self {
        self.planes.push(plane);
        self
    }

    /// The volume inside all of `planes`.
    pub fn new(planes: impl IntoIterator<Item = Plane>) -> Self {
        Self { planes: planes.into_iter().collect() }
    }

    pub fn of_box(bounds: &Aabb) -> Self {
        Self::new(Plane::sides_of(*bounds))
    }

    /// The same volume in an object's own space.
    pub fn in_local(&self, world_from_local: &DAffine3) -> Self {
        Self::new(self.planes.iter().map(|plane| plane.in_local(world_from_local)))
    }

    /// Tests a box, erring towards [`Containment::Partial`].
    #[inline]
    pub fn classify(&self, bounds: &Aabb) -> Containment {
        if bounds.is_empty() {
            return Containment::Outside;
        }
        let (center, half) = ((bounds.min + bounds.max) * 0.5, (bounds.max - bounds.min) * 0.5);
        let mut result = Containment::Inside;
        for plane in &self.planes {
            let (side, reach) = (plane.side(center), plane.normal.abs().dot(half));
            if side < -reach {
                return Containment::Outside;
            }
            if side < reach {
                result = Containment::Partial;
            }
        }
        result
    }

    /// Whether part of the box may be inside.
    #[inline]
    pub fn touches(&self, bounds: &Aabb) -> bool {
        self.classify(bounds) != Containment::Outside
    }

    /// The part of a point, a segment or a convex polygon that is inside; empty if there is none.
    pub fn clip(&self, corners: &[DVec3]) -> SmallVec<[DVec3; 10]> {
        let mut kept = SmallVec::from_slice(corners);
        for plane in &self.planes {
            if kept.iter().all(|&corner| plane.side(corner) >= 0.0) {
                continue;
            }
            let before = std::mem::take(&mut kept);
            for (i, &from) in before.iter().enumerate() {
                let to = before[(i + 1) % before.len()];
                let (from_side, to_side) = (plane.side(from), plane.side(to));
                if from_side >= 0.0 {
                    kept.push(from);
                }
                let returns_along_a_segment = before.len() == 2 && i == 1;
                if (from_side >= 0.0) != (to_side >= 0.0) && !returns_along_a_segment {
                    kept.push(from.lerp(to, from_side / (from_side - to_side)));
                }
            }
        }
        kept
    }
}
