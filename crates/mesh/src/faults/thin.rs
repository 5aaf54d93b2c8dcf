//! Walls that are too thin to print.

use glam::{DAffine3, DVec3};
use pluck_model::asset::Mesh;
use pluck_model::geometry::{Ray, inverse_of, mean_of, normal_of};
use rayon::prelude::*;

/// The faces behind which, within `thickness` in the world, the solid ends at a face that looks about the
/// opposite way, in order. So the two sides of a blunt edge make no thin wall.
pub(super) fn thin_faces(mesh: &Mesh, world: &DAffine3, thickness: f64, is_flipped: &[bool]) -> Vec<u32> {
    let Some(local_from_world) = inverse_of(world) else { return Vec::new() };
    mesh.prepare_for_rays();
    let outward = |triangle: u32| {
        let corners = mesh.primitive_positions(triangle).map(|corner| world.transform_vector3(corner));
        let is_turned = is_flipped[mesh.face_of(triangle)] != (world.matrix3.determinant() < 0.0);
        normal_of(corners) * if is_turned { -1.0 } else { 1.0 }
    };
    let is_thin = |&triangle: &u32| {
        let (corners, normal) = (mesh.primitive_positions(triangle), outward(triangle));
        let (middle, direction) = (mean_of(&corners), local_from_world.transform_vector3(-normal));
        // A large triangle may be thin at one end only.
        let is_large =
            |corner: &&DVec3| world.transform_vector3(**corner - middle).length() > 2.0 * thickness;
        let near_corners = corners.iter().filter(is_large).map(|&corner| middle.lerp(corner, 0.7));
        std::iter::once(middle).chain(near_corners).any(|origin| {
            let (ray, mut nearest) = (Ray { origin, direction }, None);
            mesh.for_triangles_near(&ray, |other| {
                let (distance, _) = ray.meets_triangle(mesh.primitive_positions(other))?;
                let is_behind = other != triangle && distance > thickness * 1e-6;
                if is_behind && distance < nearest.map_or(thickness * (1.0 - 1e-6), |(known, _)| known) {
                    nearest = Some((distance, other));
                }
                is_behind.then_some(distance)
            });
            nearest.is_some_and(|(_, other)| outward(other).dot(normal) < -0.7)
        })
    };
    let thin = (0..mesh.triangle_count()).into_par_iter().filter(is_thin);
    let mut faces: Vec<_> = thin.map(|triangle| mesh.face_of(triangle) as u32).collect();
    faces.sort_unstable();
    faces.dedup();
    faces
}
