//! Finds walls that are stated twice, once for each side, as SketchUp's "two-sided faces" are.
//!
//! Such faces lie in one plane, so only leaving out those seen from behind shows the right material.
//! Comparing every face would slow all files down. But the area vectors and volumes of a surface
//! and its back cancel, however each is triangulated, and then a few samples can confirm it.

use glam::DVec3;

use super::{Mesh, Part, Primitive};
use crate::geometry::{Ray, area_vector};

const SAMPLES: usize = 8;
/// Parts are paired with each other only in meshes that have at most this many.
const MAX_PAIRED_PARTS: usize = 32;
const TOLERANCE: f64 = 1e-6;

/// Sums over faces, which turning the faces over negates.
#[derive(Clone, Copy, Default)]
struct Moments {
    area_vector: DVec3,
    volume: f64,
    /// An upper bound on the length of the area vector. It is not negated.
    area: f64,
}

impl Moments {
    fn of(mesh: &Mesh, part: &Part) -> Self {
        let (mut sums, centre) = (Self::default(), mesh.bounds().center());
        for triangle in part.range.clone() {
            let corners = mesh.primitive_positions(triangle);
            let normal = area_vector(corners);
            sums = sums.plus(Self {
                area_vector: normal,
                volume: normal.dot(corners[0] - centre),
                area: normal.abs().element_sum(),
            });
        }
        sums
    }

    fn plus(self, other: Self) -> Self {
        Self {
            area_vector: self.area_vector + other.area_vector,
            volume: self.volume + other.volume,
            area: self.area + other.area,
        }
    }

    fn cancel(self, size: f64) -> bool {
        self.area_vector.length() < TOLERANCE * self.area && self.volume.abs() < TOLERANCE * self.area * size
    }
}

/// The material slots all of whose faces have backs, in order.
pub(super) fn slots_with_backs(mesh: &Mesh) -> Box<[u32]> {
    let parts = &mesh.parts()[..mesh.parts().partition_point(|part| part.primitive == Primitive::Triangle)];
    let moments: Vec<_> = parts.iter().map(|part| Moments::of(mesh, part)).collect();
    let size = mesh.bounds().diagonal();
    let whole = moments.iter().copied().fold(Moments::default(), Moments::plus);
    if whole.cancel(size) && samples_have_backs(mesh, 0..mesh.triangle_count()) {
        return parts.iter().map(|part| part.material).collect();
    }
    if parts.len() > MAX_PAIRED_PARTS {
        return Box::default();
    }
    let has_partner = |own: usize| {
        (0..parts.len()).any(|other| other != own && moments[own].plus(moments[other]).cancel(size))
    };
    let backed = (0..parts.len())
        .filter(|&own| has_partner(own) && samples_have_backs(mesh, parts[own].range.clone()));
    backed.map(|own| parts[own].material).collect()
}

fn samples_have_backs(mesh: &Mesh, triangles: std::ops::Range<u32>) -> bool {
    let stride = triangles.len().div_ceil(SAMPLES).max(1);
    triangles.step_by(stride).all(|triangle| has_back(mesh, triangle))
}

fn has_back(mesh: &Mesh, triangle: u32) -> bool {
    let [a, b, c] = mesh.primitive_positions(triangle);
    let Some(normal) = (b - a).cross(c - a).try_normalize() else { return true };
    let reach = TOLERANCE * mesh.bounds().diagonal();
    // Off centre, so that it is not on the other diagonal of a quad.
    let ray = Ray { origin: a * 0.23 + b * 0.31 + c * 0.46 + normal * reach, direction: -normal };
    mesh.triangles().any(|corners| {
        area_vector(corners).dot(normal) < 0.0
            && ray.meets_triangle(corners).is_some_and(|(distance, _)| (0.0..2.0 * reach).contains(&distance))
    })
}
