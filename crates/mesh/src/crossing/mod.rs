//! Faces of one mesh that cross each other.

mod apart;
mod pairs;

pub(crate) use apart::{are_apart, exact_input, meet_exactly, shared_corners};
pub(crate) use pairs::{Numbered, Triangles, for_each_pair};

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;
use pluck_model::asset::Mesh;
use pluck_model::asset::topology::Topology;
use pluck_model::asset::weld::rounding_in;

use crate::clash::contact::{self, Contact, Triangle};

struct ProperFaces<'a> {
    mesh: &'a Mesh,
    topology: &'a Topology,
}

impl Triangles for ProperFaces<'_> {
    fn count(&self) -> u32 {
        self.mesh.triangle_count()
    }

    #[inline]
    fn corners(&self, triangle: u32) -> Option<[DVec3; 3]> {
        let is_copy =
            !self.topology.duplicates.is_empty() && !self.topology.is_proper[self.mesh.face_of(triangle)];
        let position =
            |index: u32| self.mesh.data().positions[self.topology.vertex_of[index as usize] as usize];
        (!is_copy).then(|| self.mesh.primitive_indices(triangle).map(position))
    }
}

/// The faces that pass through another by more than the file's rounding, or that lie on another and look
/// the same way, in order. Faces that only touch, and duplicates, are not among them.
pub(crate) fn crossing_faces(
    mesh: &Mesh,
    topology: &Topology,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Vec<u32> {
    let tolerance = rounding_in(mesh) / 2.0;
    let crosses: Vec<_> = (0..mesh.data().face_count()).map(|_| AtomicBool::new(false)).collect();
    for_each_pair(&ProperFaces { mesh, topology }, mesh.bounds(), 0.0, goes_on, |one, other| {
        if !are_apart(&one.corners, &other.corners, 0.0) && cross(one.corners, other.corners, tolerance) {
            let faces = [one, other].map(|triangle| mesh.face_of(triangle.number));
            if faces[0] != faces[1] {
                faces.into_iter().for_each(|face| crosses[face].store(true, Relaxed));
            }
        }
    });
    (0..crosses.len() as u32).filter(|&face| crosses[face as usize].load(Relaxed)).collect()
}

fn cross(one: [DVec3; 3], other: [DVec3; 3], tolerance: f64) -> bool {
    let [one, other] = [one, other].map(Triangle::new);
    match contact::between(&one, &other, tolerance) {
        Some(Contact::Crossing(_)) => true,
        Some(Contact::Flat(_)) => one.normal.dot(other.normal) > 0.0,
        _ => false,
    }
}
