//! A scan against its model: how far each point is from the nearest surface, and what that says of each object.

mod grid;
mod shortlist;
mod verdict;

pub use verdict::{Reading, Verdict};

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DAffine3, DVec3};
use pluck_model::geometry::{Aabb, area_of};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use self::grid::Grid;
use self::shortlist::Shortlist;
use self::verdict::Sample;
use crate::measure::PlacedMesh;
use crate::surface::{Nearest, Surface, samples};

/// Points are shared out among the cores in runs of this many.
const RUN: usize = 1 << 14;
/// A scan that is a mesh stands in as about this many points.
const POINTS_OF_A_MESH: usize = 1_000_000;
/// About this many points settle the verdicts. An object gets its share of them, within this range.
const SAMPLES: u64 = 1_000_000;
const SAMPLES_OF_AN_OBJECT: [u64; 2] = [300, 12_000];
const NONE: u32 = u32::MAX;

/// The surfaces of a model near a scan.
pub struct Gauge<'a> {
    model: &'a [PlacedMesh],
    surface: Surface,
    faces: Vec<Face>,
    /// Points that are further from every surface belong to none.
    reach: f64,
    /// Where a point can be within that reach.
    bounds: Aabb,
}

/// Something about each of some points, in an order of its own.
struct Measured<'a, T> {
    positions: &'a [DVec3],
    world: DAffine3,
    order: Vec<u32>,
    results: Vec<T>,
}

/// What a point counts for.
#[derive(Clone, Copy, Default)]
struct Vote {
    /// [`NONE`] if it speaks for no face.
    face: u32,
    class: u8,
}

#[derive(Clone, Copy)]
struct Face {
    object: u32,
    area: f32,
    outward: glam::Vec3,
}

impl<'a> Gauge<'a> {
    pub fn new(model: &'a [PlacedMesh], scan: &[PlacedMesh], reach: f64) -> Self {
        let near = scan.iter().map(PlacedMesh::bounds).collect::<Aabb>().grown(reach);
        let faces_of = |(object, placed): (usize, &'a PlacedMesh)| {
            let count = if placed.bounds().overlaps(&near) { placed.mesh.triangle_count() } else { 0 };
            (0..count).filter_map(move |triangle| {
                let corners = placed.corners(triangle);
                let (area, outward) = (area_of(corners) as f32, placed.outward(triangle).as_vec3());
                let face = Face { object: object as u32, area, outward };
                (face.area > 0.0 && Aabb::of_points(corners).overlaps(&near)).then_some((corners, face))
            })
        };
        let (triangles, faces) = model.par_iter().enumerate().flat_map_iter(faces_of).unzip();
        let whole = model.iter().map(PlacedMesh::bounds).collect::<Aabb>().grown(reach);
        let bounds = Aabb { min: whole.min.max(near.min), max: whole.max.min(near.max) };
        Self { model, surface: Surface::new(triangles), faces, reach, bounds }
    }

    /// The share of a scan that is within `distance` of the model, by a sample.
    pub fn share_within(&self, scan: &[PlacedMesh], distance: f64) -> f64 {
        let points = samples(scan, 2000);
        let near = points.iter().filter(|&&point| self.surface.nearest(point, distance).is_some());
        near.count() as f64 / points.len().max(1) as f64
    }

    /// For each position of a scan, its distance: positive outside of the model, and NaN beyond the reach.
    /// `None` if the work was cancelled.
    pub fn distances(&self, scan: &PlacedMesh, progress: &Progress) -> Option<Vec<f32>> {
        let positions = &scan.mesh.data().positions;
        let distance =
            |point, found: Option<Nearest>| found.map_or(f32::NAN, |found| self.signed(point, found) as f32);
        let measured = self.measure(positions, scan.world, distance, |_| !progress.is_cancelled())?;
        let mut distances = vec![0.0; positions.len()];
        for (index, distance) in measured.order.into_iter().zip(measured.results) {
            distances[index as usize] = distance;
        }
        Some(distances)
    }

    /// One for each object of the model. `class_of` is told the distance of each point, as
    /// [`Self::distances`] gives it, and returns its class. So many points of each are returned too.
    pub fn read<const CLASSES: usize>(
        &self,
        scan: &[PlacedMesh],
        tolerance: f64,
        class_of: impl Fn(f32) -> usize + Sync,
        progress: &Progress,
    ) -> Option<(Vec<Reading>, [usize; CLASSES])> {
        let (meshes, clouds): (Vec<_>, Vec<_>) =
            scan.iter().cloned().partition(|placed| placed.mesh.triangle_count() > 0);
        let spread = samples(&meshes, POINTS_OF_A_MESH);
        let of_clouds = clouds.iter().map(|cloud| (&cloud.mesh.data().positions, cloud.world));
        let lists: Vec<_> = of_clouds.chain([(&spread, DAffine3::IDENTITY)]).collect();
        let vote = |point: DVec3, found: Option<Nearest>| {
            let Some(found) = found else { return Vote { face: NONE, class: class_of(f32::NAN) as u8 } };
            // A point beside a face says nothing of where that is.
            let is_over = self.height(point, found).abs() >= 0.9 * found.distance - 1e-3 * tolerance;
            let class = class_of(self.signed(point, found) as f32) as u8;
            Vote { face: if is_over { found.triangle } else { NONE }, class }
        };
        let total = lists.iter().map(|(points, _)| points.len()).sum::<usize>();
        let done = AtomicUsize::new(0);
        let advance = |count| progress.advance_to(0.9 * done.fetch_add(count, Relaxed) as f32 / total as f32);
        let measured = lists.into_iter().map(|(points, world)| self.measure(points, world, vote, advance));
        let measured: Vec<_> = measured.collect::<Option<_>>()?;

        let (mut of_classes, mut of_objects) = ([0; CLASSES], vec![0; self.model.len()]);
        for vote in measured.iter().flat_map(|measured| &measured.results) {
            of_classes[usize::from(vote.class)] += 1;
            if let Some(face) = self.faces.get(vote.face as usize) {
                of_objects[face.object as usize] += 1;
            }
        }
        let mut samples = vec![Vec::new(); self.model.len()];
        let runs = measured.iter().flat_map(|measured| self.samples_of(measured, &of_objects));
        for (object, sample) in runs.flatten() {
            samples[object].push(sample);
        }
        let read = |(placed, samples): (&PlacedMesh, Vec<Sample>)| {
            Reading::of(placed, samples, tolerance, self.reach)
        };
        Some((self.model.par_iter().zip(samples).map(read).collect(), of_classes))
    }

    /// Runs of samples with their objects, which have so many votes each.
    fn samples_of(&self, measured: &Measured<Vote>, votes: &[u64]) -> Vec<Vec<(usize, Sample)>> {
        let (total, [fewest, most]) = (votes.iter().sum::<u64>().max(1), SAMPLES_OF_AN_OBJECT);
        let chance = |&count: &u64| ((count * SAMPLES / total).clamp(fewest, most) << 32) / count.max(1);
        let chances: Vec<_> = votes.iter().map(chance).collect();
        let sample = |(&index, vote): (&u32, &Vote)| {
            let &Face { object, outward, .. } = self.faces.get(vote.face as usize)?;
            let lot = u64::from(pluck_model::hash::hash_number(index) as u32);
            (lot < chances[object as usize]).then(|| {
                let point = measured.world.transform_point3(measured.positions[index as usize]);
                let nearest = self.surface.on_triangle(vote.face, point);
                let distance = self.signed(point, nearest);
                (object as usize, Sample { foot: nearest.point, outward, distance })
            })
        };
        let runs = measured.order.par_chunks(RUN).zip(measured.results.par_chunks(RUN));
        runs.map(|(indices, votes)| indices.iter().zip(votes).filter_map(sample).collect()).collect()
    }

    /// `judge` gets each point in the world, with the nearest point of the model. `advance` is told of
    /// each run of points, and returns false to cancel.
    fn measure<'p, T: Clone + Default + Send>(
        &self,
        positions: &'p [DVec3],
        world: DAffine3,
        judge: impl Fn(DVec3, Option<Nearest>) -> T + Sync,
        advance: impl Fn(usize) -> bool + Sync,
    ) -> Option<Measured<'p, T>> {
        let area = self.faces.iter().map(|face| f64::from(face.area)).sum();
        let grid = Grid::new(self.bounds, area, positions.len().max(1));
        let (order, mut results) = (grid.order(positions, world), vec![T::default(); positions.len()]);
        let measure_run = |(indices, results): (&[u32], &mut [T])| {
            let mut points: Vec<_> = indices.iter().map(|&index| positions[index as usize]).collect();
            points.iter_mut().for_each(|point| *point = world.transform_point3(*point));
            let (mut shortlist, mut last, mut start) = (Shortlist::default(), None, 0);
            while let Some(&first) = points.get(start) {
                let cell = grid.cell_of(first);
                let end = start + points[start..].partition_point(|&point| grid.cell_of(point) == cell);
                let has_list = shortlist.fill(&self.surface, &points[start..end], self.reach);
                for (&point, result) in points[start..end].iter().zip(&mut results[start..]) {
                    let found = if has_list {
                        self.nearest_of(point, &mut shortlist)
                    } else {
                        self.nearest(point, last)
                    };
                    last = found.map(|found| found.triangle);
                    *result = judge(point, found);
                }
                start = end;
            }
            advance(indices.len()).then_some(())
        };
        order.par_chunks(RUN).zip(results.par_chunks_mut(RUN)).try_for_each(measure_run)?;
        Some(Measured { positions, world, order, results })
    }

    #[inline]
    fn nearest_of(&self, point: DVec3, shortlist: &mut Shortlist) -> Option<Nearest> {
        let first = self.surface.on_triangle(shortlist.likeliest(point)?, point);
        let mut best = first;
        shortlist.for_each_within(first.distance.min(self.reach) + self.tie(), |face| {
            if face != first.triangle {
                best = self.nearer(point, self.surface.on_triangle(face, point), best);
            }
        });
        Some(best).filter(|best| best.distance <= self.reach)
    }

    /// `hint` is the face of a neighbour, which limits the search well.
    fn nearest(&self, point: DVec3, hint: Option<u32>) -> Option<Nearest> {
        let mut best =
            hint.map(|face| self.surface.on_triangle(face, point)).filter(|hint| hint.distance <= self.reach);
        let reach = |best: Option<Nearest>| best.map_or(self.reach, |best| best.distance + self.tie());
        self.surface.for_each_within(point, reach(best), |found| {
            best = Some(best.map_or(found, |best| self.nearer(point, found, best)));
            reach(best)
        });
        best
    }

    /// Faces whose distances differ by less are equally near.
    fn tie(&self) -> f64 {
        self.reach * 1e-6
    }

    fn nearer(&self, point: DVec3, one: Nearest, other: Nearest) -> Nearest {
        let lead = other.distance - one.distance;
        if lead > self.tie() || (lead >= -self.tie() && self.wins_tie(point, one, other)) {
            one
        } else {
            other
        }
    }

    /// At an edge, the face that the point is more squarely over tells on which side it is. Where two faces
    /// lie on each other, as a floor and the foot of a column do, it is the larger that was seen.
    fn wins_tie(&self, point: DVec3, one: Nearest, other: Nearest) -> bool {
        let lead = self.height(point, one).abs() - self.height(point, other).abs();
        let area = |nearest: Nearest| self.faces[nearest.triangle as usize].area;
        if lead.abs() > 1e-3 * one.distance { lead > 0.0 } else { area(one) > area(other) }
    }

    fn height(&self, point: DVec3, nearest: Nearest) -> f64 {
        (point - nearest.point).dot(self.faces[nearest.triangle as usize].outward.as_dvec3())
    }

    fn signed(&self, point: DVec3, nearest: Nearest) -> f64 {
        nearest.distance.copysign(self.height(point, nearest))
    }
}

#[cfg(test)]
mod tests {
    use pluck_model::geometry::distance_to_triangle;

    use super::*;
    use crate::ops::Solid;

    #[test]
    fn distances_are_those_to_the_nearest_of_all_triangles() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut vector = || DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0));
        let far = DVec3::splat(1e5);
        let model = [Solid::Cube, Solid::Cylinder, Solid::Cube].map(|solid| PlacedMesh {
            mesh: solid.mesh(pluck_model::camera::UpAxis::Y).into(),
            world: DAffine3::from_translation(far + vector())
                * DAffine3::from_axis_angle(vector().normalize(), 1.0),
        });
        let positions: Vec<_> =
            samples(&model, 20_000).into_iter().map(|point| point + vector() * vector() * 0.2).collect();
        let gauge = Gauge::new(&model, &model, 0.1);
        let measured = gauge.measure(
            &positions,
            DAffine3::IDENTITY,
            |_, found| found.map(|found| found.distance),
            |_| true,
        );
        let Measured { order, results, .. } = measured.unwrap();
        assert!(results.contains(&None));
        for (index, found) in order.into_iter().zip(results).step_by(7) {
            let distances = gauge
                .surface
                .triangles
                .iter()
                .map(|&corners| distance_to_triangle(positions[index as usize], corners));
            let least = distances.fold(f64::INFINITY, f64::min);
            assert!(
                found.map_or(least > 0.1 - 1e-6, |found| (found - least).abs() < 1e-6),
                "{found:?} is not {least}"
            );
        }
    }
}
