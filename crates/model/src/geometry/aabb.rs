use glam::{DAffine3, DVec3, Vec3};

use super::Ray;

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Aabb {
    /// The ends of each edge, among the [corners](Self::corners).
    pub const EDGES: [[usize; 2]; 12] =
        [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

    /// Holds nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box round `points`.
    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with_point)
    }

    /// The box that reaches `half_size` to each side of `center`.
    pub fn around(center: DVec3, half_size: DVec3) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    /// Whether the box holds no point at all. A flat box is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// This box, grown to hold `point`.
    #[inline]
    pub(crate) fn with_point(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// The smallest box round both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle, or the origin if the box is empty.
    #[inline]
    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) * 0.5 }
    }

    /// The length of each side, or zero if the box is empty.
    #[inline]
    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    /// The distance between opposite corners.
    pub fn diagonal(&self) -> f64 {
        self.size().length()
    }

    /// Whether `point` is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Whether all of `other` is in the box.
    #[inline]
    pub fn encloses(&self, other: &Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// This box with `margin` added on every side.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the two have a point in common.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The shortest distance between the two.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }

    /// A point's place along a curve that fills the box, which is similar for points that are close.
    pub fn z_order(&self, point: DVec3) -> u32 {
        let cell = ((point - self.min) / self.size().max_element() * 1023.0).as_uvec3();
        (0..10).fold(0, |code, bit| {
            code | ((cell.x >> bit & 1) | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1) << 2) << (3 * bit)
        })
    }

    /// How far `point` is from the box; zero inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length()
    }

    /// Whether `point` is close enough to serve as the origin of what the box holds.
    pub fn is_near(&self, point: DVec3) -> bool {
        self.distance_to(point) <= self.diagonal() * 0.25
    }

    /// The eight corners. Bits 0, 1 and 2 of the position choose the high side in X, Y and Z.
    #[inline]
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| {
            DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The smallest box round this one after `transform`. The identity changes no value.
    #[inline]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let mut moved = Self { min: transform.translation, max: transform.translation };
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (a, b) = (column * self.min[axis], column * self.max[axis]);
            moved.min += a.min(b);
            moved.max += a.max(b);
        }
        moved
    }

    /// The slab test: where the line of `ray` enters and leaves the box. Either may be negative.
    #[inline]
    pub fn ray_span(&self, ray: &Ray) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - ray.origin[axis], self.max[axis] - ray.origin[axis]);
            let step = ray.direction[axis];
            if step == 0.0 {
                if low > 0.0 || high < 0.0 {
                    return None;
                }
                continue;
            }
            let (first, last) = if step > 0.0 { (low, high) } else { (high, low) };
            enter = enter.max(first / step);
            leave = leave.min(last / step);
        }
        // The slack keeps a ray that grazes an edge from slipping through rounding.
        (enter <= leave + leave.abs() * 1e-12).then_some((enter, leave))
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}

/// The index of the longest side of the box round `points`.
#[inline]
pub fn longest_axis(points: impl Iterator<Item = Vec3>) -> usize {
    let [low, high] = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
    (high - low).max_position()
}
