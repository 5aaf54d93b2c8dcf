//! What covers what, exactly, for someone who looks straight into the page.
//!
//! The triangles are sorted into a grid, nearest first. Once one fills a cell, nothing behind it is
//! listed there, so the storeys under a floor cost little. The grid is turned and stretched as the
//! triangles are, so that each of many long, parallel ones is in few cells.

use anyhow::{Result, ensure};
use glam::{DAffine2, DAffine3, DVec2, DVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Projection, is_room};
use crate::geometry::{Aabb, Frustum};
use crate::objects::Objects;
use crate::text::grouped;

const MAX_TRIANGLES: usize = 30_000_000;
/// The hub of a fan has more, of which few cover any one edge.
const MOST_CAPS_AT_A_CORNER: usize = 32;

pub(super) struct Cover {
    /// Those that lie at least partly beyond the cut, without rooms.
    pub objects: Objects,
    /// What the section leaves, in the page's space.
    pub within: Frustum,
    /// Anything nearer to a line or a face than this is on it.
    pub slack: f64,
    /// Anticlockwise, and sorted by their nearest corners.
    triangles: Vec<[DVec3; 3]>,
    /// To a space in which each cell is a unit square.
    grid_from_page: DAffine2,
    size: UVec2,
    cells: Vec<Vec<u32>>,
    /// The cut's triangles at each of their corners. The foot of a wall lies under the rim of its cut, so
    /// these cover most hidden edges. A fan of slivers crowds any grid, and is then never searched.
    caps_at: FxHashMap<[i64; 2], SmallVec<[u32; 4]>>,
}

impl Cover {
    /// `caps` are the cut's own triangles.
    pub(super) fn of(projection: &Projection, caps: &[[DVec2; 3]]) -> Result<Self> {
        let scene = projection.subject.scene;
        let kept = Frustum::new(projection.subject.cut.map(|cut| cut.planes()).unwrap_or_default());
        let nodes = scene.nodes().into_iter().filter(|&id| !is_room(scene, id));
        let objects =
            Objects::filtered(scene, nodes, |placement| placement.visible && kept.touches(&placement.bounds));
        let count: usize = objects.meshes.iter().map(|placed| placed.mesh.triangle_count() as usize).sum();
        ensure!(
            count <= MAX_TRIANGLES,
            "more than {} triangles lie beyond the cut, which is the limit; hide some, or leave out the lines beyond",
            grouped(MAX_TRIANGLES)
        );

        let within = kept.in_local(&projection.page_from_world.inverse());
        let to_page: Vec<DAffine3> =
            objects.meshes.iter().map(|placed| projection.page_from_world * placed.world).collect();
        let placed = objects.meshes.iter().zip(&to_page);
        let bounds: Aabb =
            placed.map(|(placed, to_page)| placed.mesh.bounds().transformed(to_page)).collect();
        let slack = if bounds.is_empty() { 1.0 } else { bounds.diagonal().max(1e-30) * 1e-6 };
        let of_objects = objects.meshes.par_iter().zip(&to_page).flat_map_iter(|(placed, to_page)| {
            let corners = |triangle| {
                placed.mesh.primitive_positions(triangle).map(|corner| to_page.transform_point3(corner))
            };
            let polygons = (0..placed.mesh.triangle_count())
                .map(corners)
                .filter(is_broadside)
                .map(|corners| within.clip(&corners));
            polygons.flat_map(|polygon| {
                (2..polygon.len()).map(move |last| [polygon[0], polygon[last - 1], polygon[last]])
            })
        });
        // A hair in front, so that an edge in the plane of the cut is not drawn over it.
        let cap_depth = -3.0 * slack;
        let caps = caps.par_iter().map(|corners| corners.map(|corner| corner.extend(cap_depth)));
        let anticlockwise =
            |[a, b, c]: [DVec3; 3]| if (b - a).cross(c - a).z > 0.0 { [a, b, c] } else { [a, c, b] };
        let mut triangles: Vec<_> = of_objects.chain(caps).filter(is_broadside).map(anticlockwise).collect();
        triangles.par_sort_unstable_by(|a, b| nearest(a).total_cmp(&nearest(b)));

        let (grid_from_page, size) = grid_for(&triangles, slack);
        let mut cover = Self {
            objects,
            within,
            slack,
            triangles,
            grid_from_page,
            size,
            cells: Vec::new(),
            caps_at: FxHashMap::default(),
        };
        cover.cells = cover.sorted_into_cells();
        for (number, corners) in (0..).zip(&cover.triangles).filter(|(_, corners)| corners[0].z == cap_depth)
        {
            for &corner in corners {
                cover.caps_at.entry(place_of(corner, slack)).or_default().push(number);
            }
        }
        Ok(cover)
    }

    fn sorted_into_cells(&self) -> Vec<Vec<u32>> {
        let mut cells = vec![Vec::new(); self.size.element_product() as usize];
        // How deep each cell can be seen into.
        let mut floors = vec![f64::INFINITY; cells.len()];
        let page_from_grid = self.grid_from_page.inverse();
        for (number, corners) in (0..).zip(&self.triangles) {
            let (near, far) = (nearest(corners), corners[0].z.max(corners[1].z).max(corners[2].z));
            self.for_cells_of(corners, |index, low| {
                if near < floors[index] {
                    cells[index].push(number);
                    let cell = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
                        .map(|corner| page_from_grid.transform_point2(low + corner));
                    if sides_of(corners)
                        .iter()
                        .all(|&(start, inward)| cell.iter().all(|point| (point - start).dot(inward) >= 0.0))
                    {
                        floors[index] = floors[index].min(far);
                    }
                }
                true
            });
        }
        cells
    }

    /// Offers each cell that a convex polygon or a segment touches, with its lowest corner, until `visit` returns false.
    fn for_cells_of<const N: usize>(
        &self,
        corners: &[DVec3; N],
        mut visit: impl FnMut(usize, DVec2) -> bool,
    ) {
        let corners = corners.map(|corner| self.grid_from_page.transform_point2(corner.truncate()));
        let slack = self.grid_from_page.matrix2.abs() * DVec2::splat(self.slack);
        let place = |value: f64, axis: usize| (value as u32).min(self.size[axis] - 1);
        let heights = corners.map(|corner| corner.y);
        let lowest = heights.into_iter().fold(f64::INFINITY, f64::min);
        let highest = heights.into_iter().fold(f64::NEG_INFINITY, f64::max);
        for row in place(lowest - slack.y, 1)..=place(highest + slack.y, 1) {
            let (low, high) = (f64::from(row) - slack.y, f64::from(row + 1) + slack.y);
            let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if from.y.max(to.y) >= low && from.y.min(to.y) <= high {
                    let at =
                        |y: f64| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
                    let xs = if from.y == to.y { [from.x, to.x] } else { [at(low), at(high)] };
                    left = left.min(xs[0].min(xs[1]));
                    right = right.max(xs[0].max(xs[1]));
                }
            }
            for column in (place(left - slack.x, 0)..=place(right + slack.x, 0)).filter(|_| left <= right) {
                if !visit((row * self.size.x + column) as usize, UVec2::new(column, row).as_dvec2()) {
                    return;
                }
            }
        }
    }

    /// Whether a point of the page's space is in sight. One in the cut, or on the surface, is.
    pub(super) fn shows(&self, point: DVec3) -> bool {
        let point = point - DVec3::Z * 200.0 * self.slack;
        !self.seen_of([point, point]).is_empty()
    }

    /// The stretches of a segment that nothing covers, as shares of its length.
    pub(super) fn seen_of(&self, ends: [DVec3; 2]) -> Vec<[f64; 2]> {
        let (mut seen, farthest) = (vec![[0.0, 1.0]], ends[0].z.max(ends[1].z) - self.slack);
        let mut is_left_after = |numbers: &[u32]| {
            let triangles = numbers.iter().map(|&number| &self.triangles[number as usize]);
            for corners in triangles.take_while(|corners| nearest(corners) < farthest) {
                let Some([from, to]) = self.covered_by(corners, ends) else { continue };
                for index in (0..seen.len()).rev() {
                    let [start, end] = seen[index];
                    if from < end && to > start {
                        seen.splice(
                            index..=index,
                            [[start, from], [to, end]].into_iter().filter(|[start, end]| start < end),
                        );
                    }
                }
                if seen.is_empty() {
                    return false;
                }
            }
            true
        };
        let mut caps = ends.iter().filter_map(|&end| self.caps_at.get(&place_of(end, self.slack)));
        if caps.all(|numbers| numbers.len() > MOST_CAPS_AT_A_CORNER || is_left_after(numbers)) {
            self.for_cells_of(&ends, |cell, _| is_left_after(&self.cells[cell]));
        }
        seen
    }

    /// The stretch of a segment that lies within a triangle, or on its rim, and behind it.
    fn covered_by(&self, corners @ &[a, b, c]: &[DVec3; 3], ends: [DVec3; 2]) -> Option<[f64; 2]> {
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        // Keeps the stretch where a value that runs evenly from one end to the other is above zero.
        let mut keep = |[start, end]: [f64; 2]| {
            match (start > 0.0, end > 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => to = to.min(start / (start - end)),
                (false, true) => from = from.max(start / (start - end)),
            }
            Some(())
        };
        let normal = (b - a).cross(c - a);
        keep(ends.map(|end| (end - a).dot(normal) - self.slack * normal.length()))?;
        for (start, inward) in sides_of(corners) {
            keep(ends.map(|end| (end.truncate() - start).dot(inward) + self.slack * inward.length()))?;
        }
        // The margins of a sharp corner meet far beyond it.
        let Aabb { min, max } = Aabb::of_points(*corners).grown(self.slack);
        for axis in 0..2 {
            keep(ends.map(|end| end[axis] - min[axis]))?;
            keep(ends.map(|end| max[axis] - end[axis]))?;
        }
        (from < to).then_some([from, to])
    }
}

/// A grid with a cell for about every four triangles, and its columns and rows.
fn grid_for(triangles: &[[DVec3; 3]], slack: f64) -> (DAffine2, UVec2) {
    let sides = || triangles.iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]).map(DVec3::truncate);
    // Squaring doubles a side's angle, so that opposite ways add up.
    let turn = DAffine2::from_angle(-sides().map(|side| side.rotate(side)).sum::<DVec2>().to_angle() / 2.0);
    let shape = sides().map(|side| turn.transform_vector2(side).abs()).sum::<DVec2>() + slack;
    let turned =
        triangles.iter().flatten().map(|corner| turn.transform_point2(corner.truncate()).extend(0.0));
    let bounds = Aabb::of_points(turned);
    if bounds.is_empty() {
        return (DAffine2::IDENTITY, UVec2::ONE);
    }
    let (extent, count) = (bounds.size().truncate() + slack, (triangles.len() as f64 / 4.0).clamp(1.0, 4e6));
    let columns = (count * (extent.x / shape.x) / (extent.y / shape.y)).sqrt().clamp(1.0, count).round();
    let size = DVec2::new(columns, (count / columns).ceil());
    let to_corner = DAffine2::from_translation(-bounds.min.truncate());
    (DAffine2::from_scale(size / extent) * to_corner * turn, size.as_uvec2())
}

/// Whether it has an area on the page, and is not seen edge-on.
fn is_broadside(&[a, b, c]: &[DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    normal.z.abs() > normal.length() * 1e-5
}

fn place_of(point: DVec3, slack: f64) -> [i64; 2] {
    [point.x, point.y].map(|part| (part / slack).round() as i64)
}

fn nearest([a, b, c]: &[DVec3; 3]) -> f64 {
    a.z.min(b.z).min(c.z)
}

/// The start of each side, and a vector from it into the triangle.
fn sides_of(&[a, b, c]: &[DVec3; 3]) -> [(DVec2, DVec2); 3] {
    [[a, b], [b, c], [c, a]].map(|[from, to]| (from.truncate(), (to - from).truncate().perp()))
}
