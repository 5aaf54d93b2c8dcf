//! Faces of one mesh that cross each other.

mod apart;
mod fans;
mod pairs;
mod slivers;
mod tree;

pub(crate) use apart::{are_apart, exact_input, meet_exactly, shared_corners};
pub(crate) use pairs::{Numbered, Triangles, for_each_pair};

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;
use pluck_model::asset::topology::Topology;
use pluck_model::asset::weld::rounding_in;
use pluck_model::asset::{Mesh, three_of};

use crate::clash::contact::{self, Contact, Triangle};

struct ProperFaces<'a> {
    mesh: &'a Mesh,
    topology: &'a Topology,
    /// For each triangle whether it takes part, or empty if all do.
    is_chosen: &'a [bool],
}

impl Triangles for ProperFaces<'_> {
    fn count(&self) -> u32 {
        self.mesh.triangle_count()
    }

    fn points(&self) -> &[DVec3] {
        &self.mesh.data().positions
    }

    #[inline]
    fn vertices(&self, triangle: u32) -> Option<[u32; 3]> {
        let Self { mesh, topology, is_chosen } = self;
        let is_copy = !topology.duplicates.is_empty() && !topology.is_proper[mesh.face_of(triangle)];
        (!is_copy && is_chosen.get(triangle as usize) != Some(&false))
            .then(|| three_of(&topology.vertex_of, mesh.primitive_indices(triangle)))
    }
}

/// The faces that pass through another by more than the file's rounding, or that lie on another and look
/// the same way, in order. Faces that only touch, and duplicates, are not among them.
pub(crate) fn crossing_faces(
    mesh: &Mesh,
    topology: &Topology,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Vec<u32> {
    crossing_among(mesh, topology, &[], goes_on)
}

/// The [`crossing_faces`] that cross in or near one of `boxes`, and maybe a few more.
#[cfg(feature = "meshopt")]
pub(crate) fn crossing_faces_near(mesh: &Mesh, boxes: &[pluck_model::geometry::Aabb]) -> Vec<u32> {
    let mut is_chosen = vec![false; mesh.triangle_count() as usize];
    for bounds in boxes {
        let visit = |triangles: std::ops::Range<u32>| {
            is_chosen[triangles.start as usize..triangles.end as usize].fill(true)
        };
        let frustum = pluck_model::geometry::Frustum::of_box(bounds);
        mesh.for_ranges_in(0..mesh.triangle_count(), &frustum, 1, visit);
    }
    crossing_among(mesh, &mesh.topology(), &is_chosen, &|| true)
}

fn crossing_among(
    mesh: &Mesh,
    topology: &Topology,
    is_chosen: &[bool],
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Vec<u32> {
    let tolerance = rounding_in(mesh) / 2.0;
    let crosses: Vec<_> = (0..mesh.data().face_count()).map(|_| AtomicBool::new(false)).collect();
    for_each_pair(&ProperFaces { mesh, topology, is_chosen }, mesh.bounds(), 0.0, goes_on, |one, other| {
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
