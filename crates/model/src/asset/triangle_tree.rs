//! A bounding volume hierarchy over a mesh's triangles.
//!
//! Building one takes some 250 bytes for each box. So a large mesh has one box for each few neighbours.

use glam::Vec3;

use super::Mesh;
use crate::geometry::{Aabb, BoxTree, Ray, longest_axis};

const MOST_SINGLE_TRIANGLES: u32 = 100_000;
const TRIANGLES_PER_BOX: usize = 16;

#[derive(Debug)]
pub(super) struct TriangleTree {
    boxes: BoxTree,
    /// [`TRIANGLES_PER_BOX`] for each box. It is empty if each triangle has its own.
    members: Vec<u32>,
}

struct Placed {
    place: Vec3,
    triangle: u32,
}

impl TriangleTree {
    pub fn new(mesh: &Mesh) -> Self {
        let triangles = 0..mesh.triangle_count();
        if triangles.end <= MOST_SINGLE_TRIANGLES {
            let boxes = triangles.map(|triangle| bounds_of(mesh, triangle));
            return Self { boxes: BoxTree::new(mesh.bounds(), boxes), members: Vec::new() };
        }
        let (center, size) = (mesh.bounds().center(), mesh.bounds().diagonal().max(1e-100));
        let place = |triangle| ((bounds_of(mesh, triangle).center() - center) / size).as_vec3();
        let mut placed: Vec<_> =
            triangles.map(|triangle| Placed { place: place(triangle), triangle }).collect();
        sort_in_space(&mut placed);
        let members: Vec<_> = placed.iter().map(|placed| placed.triangle).collect();
        drop(placed);
        let round = |group: &[u32]| group.iter().map(|&triangle| bounds_of(mesh, triangle)).collect();
        Self { boxes: BoxTree::new(mesh.bounds(), members.chunks(TRIANGLES_PER_BOX).map(round)), members }
    }

    /// Offers the triangles near `ray` to `test`, which returns the distance of a hit.
    pub fn walk(&self, ray: &Ray, mut test: impl FnMut(u32) -> Option<f64>) {
        if self.members.is_empty() {
            return self.boxes.walk(ray, test);
        }
        self.boxes.walk(ray, |group| self.members_of(group).filter_map(&mut test).min_by(f64::total_cmp));
    }

    /// Offers the triangles near `bounds` to `visit`, until that returns false.
    pub fn for_each_near(&self, mesh: &Mesh, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) {
        if self.members.is_empty() {
            return self.boxes.for_each_near(bounds, visit);
        }
        let reach = bounds.grown(mesh.bounds().diagonal() * 4e-6);
        let is_near = |&triangle: &u32| bounds_of(mesh, triangle).overlaps(&reach);
        self.boxes.for_each_near(bounds, |group| self.members_of(group).filter(is_near).all(&mut visit));
    }

    fn members_of(&self, group: u32) -> impl Iterator<Item = u32> {
        self.members[group as usize * TRIANGLES_PER_BOX..].iter().take(TRIANGLES_PER_BOX).copied()
    }
}

fn bounds_of(mesh: &Mesh, triangle: u32) -> Aabb {
    Aabb::of_points(mesh.primitive_positions(triangle))
}

/// Recursive median splits along the longest axis, each at a whole number of boxes.
fn sort_in_space(placed: &mut [Placed]) {
    if placed.len() <= TRIANGLES_PER_BOX {
        return;
    }
    let axis = longest_axis(placed.iter().step_by(placed.len() / 64 + 1).map(|placed| placed.place));
    let half = (placed.len() / 2).next_multiple_of(TRIANGLES_PER_BOX);
    placed.select_nth_unstable_by(half, |a, b| a.place[axis].total_cmp(&b.place[axis]));
    let (lower, upper) = placed.split_at_mut(half);
    sort_in_space(lower);
    sort_in_space(upper);
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::asset::{MeshData, Smoothing};

    #[test]
    fn grouped_triangles_are_found_as_by_brute_force() {
        let (mut rng, mut data) = (fastrand::Rng::with_seed(1), MeshData::default());
        let mut vector = move || DVec3::new(rng.f64(), rng.f64(), rng.f64());
        for first in (0..3 * (MOST_SINGLE_TRIANGLES + 7)).step_by(3) {
            let place = vector() * 40.0 + 1e6;
            data.positions.extend([place, place + vector(), place + vector()]);
            data.push_face(&[first, first + 1, first + 2], 0, Smoothing::Off);
        }
        let mesh = Mesh::new(data).unwrap();
        let (tree, all, mut hits) = (TriangleTree::new(&mesh), 0..mesh.triangle_count(), 0);
        for _ in 0..8 {
            let ray = Ray { origin: vector() * 40.0 + 1e6, direction: vector() - 0.5 };
            let distance = |triangle| {
                ray.meets_triangle(mesh.primitive_positions(triangle)).map(|hit| hit.0).filter(|&at| at > 0.0)
            };
            let mut found = Vec::new();
            tree.walk(&ray, |triangle| distance(triangle).inspect(|&at| found.push(at)));
            hits += found.len();
            assert_eq!(found.into_iter().reduce(f64::min), all.clone().flat_map(distance).reduce(f64::min));

            let (near, mut offered) = (Aabb::around(ray.origin, DVec3::ONE), Vec::new());
            tree.for_each_near(&mesh, &near, |triangle| {
                offered.push(triangle);
                true
            });
            let touching: Vec<_> =
                all.clone().filter(|&triangle| bounds_of(&mesh, triangle).overlaps(&near)).collect();
            assert!(
                touching.iter().all(|triangle| offered.contains(triangle))
                    && offered.len() <= touching.len() + 2
            );
        }
        assert!(hits > 0);
    }
}
