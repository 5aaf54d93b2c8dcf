//! The surface at which a distance passes through zero, from its values on a grid.
//!
//! Each cube is six tetrahedra, in each of which the surface is one or two triangles. So it is closed and
//! never crosses itself.

use glam::{DVec3, UVec3};
use pluck_model::geometry::{Aabb, Ray};
use pluck_model::lists::push_indexed;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::soup::Soup;
use super::{GoesOn, NoSolid};

/// A corner of a cube is three bits, one for each axis.
const TETRAHEDRA: [[u32; 4]; 6] =
    [[0, 1, 3, 7], [0, 1, 5, 7], [0, 2, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7], [0, 4, 6, 7]];

pub(super) struct Grid {
    min: DVec3,
    pub cell: f64,
    /// How many points it has along each axis.
    counts: UVec3,
}

#[derive(Default)]
pub(super) struct Level {
    pub points: Vec<DVec3>,
    /// They look towards the negative values.
    pub triangles: Vec<[u32; 3]>,
}

impl Grid {
    /// It reaches over two cells past `bounds`, by odd amounts, so that no row runs along a flat face.
    pub fn round(bounds: Aabb, cell: f64) -> Self {
        let min = bounds.min - DVec3::new(2.327_461, 2.419_873, 2.577_215) * cell;
        Self { min, cell, counts: ((bounds.max - min) / cell).as_uvec3() + 4 }
    }

    fn point(&self, place: UVec3) -> DVec3 {
        self.min + place.as_dvec3() * self.cell
    }

    /// For each row along X, the places at which it passes through the faces of `soup`.
    pub fn crossings(&self, soup: &Soup) -> Vec<Vec<f64>> {
        let mut rows = vec![Vec::new(); (self.counts.y * self.counts.z) as usize];
        for corners in soup.faces.iter().map(|face| soup.positions(face)) {
            let bounds = Aabb::of_points(corners);
            let [low, high] =
                [bounds.min, bounds.max].map(|corner| ((corner - self.min) / self.cell).ceil().as_uvec3());
            for (y, z) in (low.y..high.y).flat_map(|y| (low.z..high.z).map(move |z| (y, z))) {
                let ray = Ray { origin: self.point(UVec3::new(0, y, z)), direction: DVec3::X };
                let row = &mut rows[(z * self.counts.y + y) as usize];
                row.extend(ray.meets_triangle(corners).map(|(distance, _)| self.min.x + distance));
            }
        }
        rows
    }

    /// `value` is given the row and the point. It must change no faster than the point moves.
    pub fn level(
        &self,
        value: impl Fn(usize, DVec3) -> f64 + Sync,
        goes_on: GoesOn,
    ) -> Result<Level, NoSolid> {
        let UVec3 { x: width, y: height, z: depth } = self.counts;
        let mut values = vec![0.0_f32; self.counts.element_product() as usize];
        values.par_chunks_mut(width as usize).enumerate().try_for_each(|(row, values)| {
            let mut last = 0.0_f64;
            for (x, entry) in values.iter_mut().enumerate() {
                // Far from the surface only the sign counts.
                last = if last.abs() > 3.0 * self.cell {
                    last - self.cell.copysign(last)
                } else {
                    value(row, self.point(UVec3::new(x as u32, row as u32 % height, row as u32 / height)))
                };
                *entry = (last / self.cell) as f32;
            }
            goes_on(row as f32 / (height * depth) as f32).then_some(()).ok_or(NoSolid::Cancelled)
        })?;

        let at = |place: UVec3| values[((place.z * height + place.y) * width + place.x) as usize];
        let (mut level, mut known) = (Level::default(), FxHashMap::default());
        let rows = (0..depth - 1).flat_map(|z| (0..height - 1).map(move |y| (y, z)));
        for cube in rows.flat_map(|(y, z)| (0..width - 1).map(move |x| UVec3::new(x, y, z))) {
            let corner = |bits: u32| cube + UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
            if (1..8).all(|bits| (at(corner(bits)) > 0.0) == (at(cube) > 0.0)) {
                continue;
            }
            for mut corners in TETRAHEDRA.map(|tetrahedron| tetrahedron.map(corner)) {
                corners.sort_by_key(|&corner| at(corner) <= 0.0);
                let mut on_edge = |[inner, outer]: [usize; 2]| {
                    let ends @ [from, to] = [corners[inner], corners[outer]];
                    *known.entry(ends).or_insert_with(|| {
                        // Clear of the ends, or triangles would shrink to nothing there.
                        let share = (at(from) / (at(from) - at(to))).clamp(0.02, 0.98);
                        push_indexed(&mut level.points, self.point(from).lerp(self.point(to), share.into()))
                    })
                };
                let ring: &[[usize; 2]] = match corners.iter().filter(|&&corner| at(corner) > 0.0).count() {
                    1 => &[[0, 1], [0, 2], [0, 3]],
                    2 => &[[0, 2], [0, 3], [1, 3], [1, 2]],
                    3 => &[[0, 3], [1, 3], [2, 3]],
                    _ => continue,
                };
                let mut ring: SmallVec<[u32; 4]> = ring.iter().copied().map(&mut on_edge).collect();
                let [a, b, c, d] = corners.map(|corner| corner.as_dvec3());
                if (b - a).cross(c - a).dot(d - a) < 0.0 {
                    ring.reverse();
                }
                level.triangles.extend((2..ring.len()).map(|last| [ring[0], ring[last - 1], ring[last]]));
            }
        }
        Ok(level)
    }
}

impl Level {
    /// With fewer triangles, that are about `error` off at most. They may cross.
    #[cfg(feature = "meshopt")]
    pub fn simplified(&self, error: f64) -> Vec<[u32; 3]> {
        let offsets = self.points.iter().map(|&point| (point - self.points[0]).as_vec3().to_array());
        let (indices, options) = (self.triangles.as_flattened(), meshopt::SimplifyOptions::ErrorAbsolute);
        let indices =
            meshopt::simplify_decoder(indices, &Vec::from_iter(offsets), 0, error as f32, options, None);
        indices.as_chunks().0.to_vec()
    }

    #[cfg(not(feature = "meshopt"))]
    pub fn simplified(&self, _error: f64) -> Vec<[u32; 3]> {
        self.triangles.clone()
    }
}
