//! The loose parts of a mesh, such as the houses of a town that was exported in one piece.
//!
//! Collapses would make the small ones vanish. So a part that loses much of its area is taken out of
//! its level altogether, and is drawn as a box.

use std::ops::Range;

use glam::Vec3;
use pluck_model::asset::union_find::UnionFind;
use pluck_model::asset::{Mesh, ShadedMesh};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collapse::position_of;
use super::spatial::bounds_of;
use super::stand_ins::{error_of_a_box, fill_of_a_box};
use crate::mirror::pack::Triangle;

const LEAST_AREA_KEPT: f32 = 0.6;

/// From the centre of the mesh's bounds.
#[derive(Clone, Copy)]
pub(super) struct PartBox {
    pub center: Vec3,
    pub half_size: Vec3,
    /// In the mesh's units.
    pub error: f32,
    pub material_slot: u32,
    /// Of one of its vertices, in sRGB.
    pub color: Option<[u8; 3]>,
}

struct Part {
    corners: [Vec3; 2],
    area: f32,
    /// The first and the last of its triangles' places.
    places: [u32; 2],
    sample: Triangle,
}

pub(super) struct LooseParts<'a> {
    mesh: &'a Mesh,
    shaded: &'a ShadedMesh,
    /// For each vertex. Both lists are empty for a mesh that is all of a piece.
    part_of: Vec<u32>,
    parts: Vec<Part>,
}

impl<'a> LooseParts<'a> {
    /// `welded` gives each vertex the first at its position. A triangle's place is its index in `triangles`.
    pub fn of(
        mesh: &'a Mesh,
        shaded: &'a ShadedMesh,
        welded: &[u32],
        triangles: impl Iterator<Item = Triangle> + Clone,
    ) -> Self {
        let mut sets = UnionFind::with_parents(welded.to_vec());
        for Triangle { vertices: [a, b, c], .. } in triangles.clone() {
            sets.union(a, b);
            sets.union(a, c);
        }
        let mut found = Self { mesh, shaded, part_of: Vec::new(), parts: Vec::new() };
        let mut roots = triangles.clone().map(|triangle| sets.find(triangle.vertices[0]));
        if roots.next().is_none_or(|first| roots.all(|root| root == first)) {
            return found;
        }

        let mut numbers = FxHashMap::default();
        found.part_of = vec![0; welded.len()];
        for (triangle, place) in triangles.zip(0..) {
            let (area, corners) = (found.area_of(&triangle), found.corners_of(&triangle));
            let number = *numbers.entry(sets.find(triangle.vertices[0])).or_insert_with(|| {
                let (corners, places) = ([corners[0]; 2], [place; 2]);
                found.parts.push(Part { corners, area: 0.0, places, sample: triangle });
                found.parts.len() as u32 - 1
            });
            triangle.vertices.into_iter().for_each(|vertex| found.part_of[vertex as usize] = number);
            let part = &mut found.parts[number as usize];
            part.corners = bounds_of(corners.into_iter().chain(part.corners));
            part.area += area;
            part.places[1] = place;
        }
        found
    }

    /// Takes out of `after` the parts of `before` that have suffered, if all their triangles are at `places`.
    pub fn take_shrunken(
        &self,
        before: &[Triangle],
        after: &mut Vec<Triangle>,
        places: &Range<u32>,
    ) -> Vec<PartBox> {
        if self.parts.is_empty() {
            return Vec::new();
        }
        let number_of = |triangle: &Triangle| self.part_of[triangle.vertices[0] as usize];
        let mut areas: FxHashMap<_, _> = before.iter().map(|triangle| (number_of(triangle), 0.0)).collect();
        for triangle in after.iter() {
            *areas.entry(number_of(triangle)).or_default() += self.area_of(triangle);
        }
        areas.retain(|&number, area| {
            let part = &self.parts[number as usize];
            *area < part.area * LEAST_AREA_KEPT && part.places.iter().all(|place| places.contains(place))
        });
        let shrunken: FxHashSet<_> = areas.into_keys().collect();
        after.retain(|triangle| !shrunken.contains(&number_of(triangle)));
        shrunken.into_iter().map(|number| self.box_of(&self.parts[number as usize])).collect()
    }

    fn box_of(&self, &Part { corners: [low, high], area, sample, .. }: &Part) -> PartBox {
        let (size, fill) = (high - low, fill_of_a_box((high - low).as_dvec3(), area.into()));
        let position = self.shaded.vertices[sample.vertices[0] as usize].position;
        PartBox {
            center: low.midpoint(high),
            half_size: size.max(Vec3::splat(size.length() * 1e-3)) * fill / 2.0,
            error: error_of_a_box(size.length() / 2.0, fill),
            material_slot: sample.material,
            color: super::colors::of_vertex(self.mesh, position as usize),
        }
    }

    fn corners_of(&self, triangle: &Triangle) -> [Vec3; 3] {
        triangle.vertices.map(|vertex| position_of(self.mesh, self.shaded, vertex))
    }

    fn area_of(&self, triangle: &Triangle) -> f32 {
        let [a, b, c] = self.corners_of(triangle);
        (b - a).cross(c - a).length() / 2.0
    }
}
