//! Filling a face's outline with triangles that follow its surface.

use glam::{DVec2, DVec3};
use pluck_model::geometry::sides_of;
use pluck_model::lists::greatest_by;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::outline::Outline;
use super::{Corner, FaceMesh, Maker, Outcome, area_of, bounds_of};
use crate::cad::{polygon, tangles};

/// How often points are added where triangles stray from the surface.
const MAX_REFINEMENTS: usize = 4;

impl Maker<'_> {
    /// `None` if the outline has no area.
    pub(super) fn fill(&mut self, outline: Outline) -> Option<FaceMesh> {
        let bounds = bounds_of(outline.rings.iter().flatten());
        let grid = Grid::over(self.surface, bounds, self.face.precision)?;
        let mut rings: Vec<_> =
            outline.rings.iter().map(|ring| self.divided(ring, &outline.seams, &grid)).collect();
        // The rims' own direction decides, since the neighbours agree with that.
        let is_anticlockwise = rings.iter().map(|ring| area_of(ring)).sum::<f64>() >= 0.0;
        if !is_anticlockwise {
            rings.iter_mut().for_each(|ring| ring.reverse());
        }
        let flat = in_cells(&rings, &grid);
        let (mut corners, mut cells, mut nodes) = (rings.concat(), flat.concat(), grid.nodes_within(&flat));
        let (on_rims, middle) = (corners.len(), bounds[0].midpoint(bounds[1]));
        let rims: Vec<_> = flat.iter().map(|ring| leaning(ring)).collect();
        // Each vertex's point on the surface, and the normal there.
        let mut stations: Vec<[DVec3; 2]> = Vec::new();
        let (mut triangles, mut outcome) = (Vec::new(), Outcome::Exact);
        for round in 0..=MAX_REFINEMENTS {
            cells.append(&mut nodes);
            let further = &leaning(&cells[on_rims..]);
            let exact = polygon::fill_exactly(&rims, further);
            let exact = exact.filter(|triangles| has_each_side_once(&rings, &corners, triangles));
            triangles = exact.unwrap_or_else(|| {
                let filled = tangles::fill(&rims, further);
                let crossing = filled.crossing.iter().map(|side| side.map(|end| corners[end as usize].point));
                outcome = Outcome::Tangled(crossing.collect());
                filled.triangles
            });
            if self.surface.is_plane() {
                if outcome == Outcome::Exact
                    && let Some(sides) = sides_of_slivers(&triangles, &cells, &corners)
                {
                    outcome = Outcome::Tangled(sides);
                }
                stations.push(self.surface.point_and_normal(middle, middle));
                break;
            }
            for (vertex, &cell) in cells.iter().enumerate().skip(stations.len()) {
                let place = corners.get(vertex).map_or_else(|| grid.to_place(cell), |corner| corner.place);
                stations.push(self.surface.point_and_normal(place, middle));
                if vertex >= on_rims {
                    corners.push(Corner { point: self.add_point(stations[vertex][0]), place });
                }
            }
            if round < MAX_REFINEMENTS && outcome == Outcome::Exact {
                nodes = self.stray_middles(&triangles, &cells, &stations, &grid);
            }
            if nodes.is_empty() {
                break;
            }
        }
        let mut mesh = FaceMesh {
            vertices: corners.iter().map(|corner| corner.point).collect(),
            normals: stations.iter().map(|[_, normal]| normal.as_vec3()).collect(),
            triangles,
            first_own: self.face.points.len() as u32,
            own_points: std::mem::take(&mut self.own_points),
            outcome,
        };
        mesh.drop_collapsed();
        if !is_anticlockwise {
            mesh.flip();
        }
        Some(mesh)
    }

    /// The ring with a corner for each cell along its poles and its seam.
    fn divided(&mut self, ring: &[Corner], seams: &[[u32; 2]], grid: &Grid) -> Vec<Corner> {
        let (mut divided, mut made) =
            (Vec::with_capacity(ring.len()), FxHashMap::<[u32; 2], Vec<Corner>>::default());
        for [from, to] in sides_of(ring) {
            divided.push(from);
            let between = || {
                let [start, end] = [from, to].map(|end| grid.to_cells(end.place));
                let sides = ((end - start).abs().max_element() - 0.01).ceil() as usize;
                (1..sides).map(move |side| grid.to_place(start.lerp(end, side as f64 / sides as f64)))
            };
            if from.point == to.point {
                divided.extend(between().map(|place| Corner { place, ..from }));
            } else if let Some(there) = made.get(&[to.point, from.point]) {
                let shift = to.place - there[0].place;
                let shifted = |corner: &Corner| Corner { place: corner.place + shift, ..*corner };
                divided.extend(there[1..].iter().rev().map(shifted));
            } else if seams.contains(&[from.point, to.point]) {
                let start = divided.len() - 1;
                divided.extend(between().map(|place| self.add_corner(place)));
                made.insert([from.point, to.point], divided[start..].to_vec());
            }
        }
        divided
    }

    /// The middles, in cells, of the inner sides that lie too far from the surface.
    fn stray_middles(
        &self,
        triangles: &[[u32; 3]],
        cells: &[DVec2],
        stations: &[[DVec3; 2]],
        grid: &Grid,
    ) -> Vec<DVec2> {
        let precision = self.face.precision;
        let mut strays = Vec::new();
        for [from, to] in triangles.iter().flat_map(|triangle| sides_of(triangle)) {
            let [start, first_normal] = stations[from as usize];
            let [end, last_normal] = stations[to as usize];
            let (length, bend) = (start.distance(end), first_normal.distance(last_normal));
            let is_within_a_cell = (cells[from as usize] - cells[to as usize]).abs().max_element() < 1.1;
            if length <= precision.gap * 50.0 || (is_within_a_cell && length * bend < 16.0 * precision.chord)
            {
                continue;
            }
            let middle = cells[from as usize].midpoint(cells[to as usize]);
            let place = grid.to_place(middle);
            let [point, normal] = self.surface.point_and_normal(place, place);
            let bulge = (point - start.midpoint(end)).dot(normal).abs();
            if bulge > 2.5 * precision.chord
                || (bulge > length * precision.turn * 0.4 && bend > 3.0 * precision.turn)
            {
                strays.push([from.min(to), from.max(to)]);
            }
        }
        // A side that two triangles have is no rim's.
        strays.sort_unstable();
        let inner = strays.array_windows().filter(|[one, next]| one == next);
        inner.map(|&[[from, to], _]| cells[from as usize].midpoint(cells[to as usize])).collect()
    }
}

/// The longest side of each triangle that has no area, as where two arcs touch and their first sides lie in line.
fn sides_of_slivers(triangles: &[[u32; 3]], cells: &[DVec2], corners: &[Corner]) -> Option<Vec<[u32; 2]>> {
    let length = |side: [u32; 2]| cells[side[0] as usize].distance_squared(cells[side[1] as usize]);
    let sliver = |triangle: &[u32; 3]| {
        let longest = greatest_by(sides_of(triangle), length)?;
        let area = polygon::doubled_area(&triangle.map(|vertex| cells[vertex as usize]));
        (area.abs() < length(longest) * 1e-7).then(|| longest.map(|end| corners[end as usize].point))
    };
    Some(Vec::from_iter(triangles.iter().filter_map(sliver))).filter(|sides| !sides.is_empty())
}

/// Sheared a little. Four points on one circle, as those of a cell or a hole are, need slow exact arithmetic.
fn leaning(points: &[DVec2]) -> Vec<DVec2> {
    points.iter().map(|point| DVec2::new(point.x + point.y / 128.0, point.y)).collect()
}

/// The rings in cells. A point that a rim comes to twice, as at a slit, is at exactly one place.
fn in_cells(rings: &[Vec<Corner>], grid: &Grid) -> Vec<Vec<DVec2>> {
    let mut known = FxHashMap::with_capacity_and_hasher(rings.iter().map(Vec::len).sum(), Default::default());
    let mut cells_of = |corner: &Corner| {
        let cells = grid.to_cells(corner.place);
        let first: DVec2 = *known.entry(corner.point).or_insert(cells);
        if first.abs_diff_eq(cells, 1e-3) { first } else { cells }
    };
    rings.iter().map(|ring| ring.iter().map(&mut cells_of).collect()).collect()
}

/// Whether the triangles' own rim is the rings, side for side.
fn has_each_side_once(rings: &[Vec<Corner>], corners: &[Corner], triangles: &[[u32; 3]]) -> bool {
    let point_of =
        |vertex: u32| corners.get(vertex as usize).map_or(u32::MAX - vertex, |corner| corner.point);
    let of_rings = rings.iter().flat_map(|ring| sides_of(ring)).map(|side| side.map(|end| end.point));
    let of_triangles = triangles.iter().flat_map(|triangle| sides_of(triangle));
    polygon::flow(of_rings) == polygon::flow(of_triangles.map(|side| side.map(point_of)))
}
