//! The flat shapes that are swept into bodies.

use glam::{DAffine3, DVec2, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::{Precision, polygon};

#[derive(Clone, Debug)]
pub struct Profile {
    /// An area's outline and holes, each with the area on its left; or the one path of an open profile.
    pub(super) rings: Vec<Vec<DVec2>>,
    /// What fills an area, with corners numbered through all rings. An open profile has none.
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Profile {
    /// A path, which sweeps a surface and no body.
    pub fn open(path: &[DVec3]) -> Self {
        Self { rings: vec![path.iter().map(|point| point.truncate()).collect()], triangles: Vec::new() }
    }

    /// From 0 to 1 along both axes.
    pub fn square() -> Self {
        let ring = vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        Self { rings: vec![ring], triangles: vec![[0, 1, 2], [0, 2, 3]] }
    }

    /// What lies within the first ring and outside the others. Rings that cross can leave several
    /// pieces, and a ring without area leaves none.
    pub fn areas(rings: &[Vec<DVec3>], precision: Precision) -> Vec<Self> {
        let mut rings: Vec<_> = rings.iter().map(|ring| tidied(ring, precision)).collect();
        if rings.first().is_none_or(|outline| outline.len() < 3) {
            return Vec::new();
        }
        rings.retain(|ring| ring.len() >= 3);
        for (index, ring) in rings.iter_mut().enumerate() {
            if (polygon::doubled_area(ring) > 0.0) != (index == 0) {
                ring.reverse();
            }
        }
        if let Some(profile) = Self::untangled(&rings) {
            return vec![profile];
        }
        let origin = rings[0][0];
        let paths: Vec<Vec<_>> =
            rings.iter().map(|ring| ring.iter().map(|point| (point - origin).to_array()).collect()).collect();
        let piece = |shape: Vec<Vec<[f64; 2]>>| {
            let placed =
                |ring: Vec<[f64; 2]>| ring.into_iter().map(|point| origin + DVec2::from(point)).collect();
            let rings: Vec<_> = shape.into_iter().map(placed).collect();
            Self { triangles: polygon::fill(&rings), rings }
        };
        let pieces = paths.simplify_shape(FillRule::Positive).into_iter().map(piece);
        pieces.filter(|piece| !piece.is_open()).collect()
    }

    /// `None` unless the rings bound the area as they are, with no corner on another's edge.
    fn untangled(rings: &[Vec<DVec2>]) -> Option<Self> {
        let (triangles, points) = (polygon::fill_exactly(rings, &[])?, rings.concat());
        let area = |corners: &[u32; 3]| polygon::doubled_area(&corners.map(|corner| points[corner as usize]));
        let filled: f64 = triangles.iter().map(area).sum();
        let bounded: f64 = rings.iter().map(|ring| polygon::doubled_area(ring)).sum();
        let is_whole = triangles.len() + 4 == points.len() + 2 * rings.len();
        (is_whole && (filled - bounded).abs() < filled * 1e-6)
            .then(|| Self { rings: rings.to_vec(), triangles })
    }

    pub fn is_open(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Moves it within its plane.
    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        for point in self.rings.iter_mut().flatten() {
            *point = transform.transform_point3(point.extend(0.0)).truncate();
        }
        self
    }

    /// The corners of all rings, with the profile's plane at `frame`'s X and Y.
    pub fn placed(&self, frame: &DAffine3) -> Vec<DVec3> {
        self.rings.iter().flatten().map(|point| frame.transform_point3(point.extend(0.0))).collect()
    }
}

/// Without repeated points, the closing one among them.
fn tidied(ring: &[DVec3], precision: Precision) -> Vec<DVec2> {
    let mut ring: Vec<_> = ring.iter().map(|point| point.truncate()).collect();
    ring.dedup_by(|next, kept| next.distance(*kept) <= precision.gap);
    while ring.len() > 1 && ring[0].distance(ring[ring.len() - 1]) <= precision.gap {
        ring.pop();
    }
    ring
}

/// A path in the XY plane, moved to its left with mitred corners.
pub fn offset(path: &[DVec3], distance: f64) -> Vec<DVec3> {
    let last = path.len() - 1;
    let is_closed = last > 1 && path[0] == path[last];
    let left_of = |side: usize| (path[side + 1] - path[side]).truncate().normalize_or_zero().perp();
    let moved = |(index, point): (usize, &DVec3)| {
        let before = left_of(index.checked_sub(1).unwrap_or(if is_closed { last - 1 } else { 0 }));
        let after = left_of(if is_closed { index % last } else { index.min(last - 1) });
        point + ((before + after) * distance / (1.0 + before.dot(after)).max(0.05)).extend(0.0)
    };
    path.iter().enumerate().map(moved).collect()
}
