//! A scan against its model: how far each point is from the nearest surface, and what that says of each object.

mod verdict;

pub use verdict::{Reading, Verdict};

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DAffine3, DVec3};
use pluck_model::geometry::Aabb;
use pluck_model::progress::Progress;
use rayon::prelude::*;

use self::verdict::Sample;
use crate::measure::PlacedMesh;
use crate::surface::{Nearest, Surface, area_of, samples};

/// Points are shared out among the cores in runs of this many.
const RUN: usize = 1 << 14;
/// A scan that is a mesh stands in as about this many points.
const POINTS_OF_A_MESH: usize = 1_000_000;
/// About this many points of an object settle its verdict.
const MOST_SAMPLES: usize = 30_000;
const NONE: u32 = u32::MAX;

/// The surfaces of a model near a scan.
pub struct Gauge<'a> {
    model: &'a [PlacedMesh],
    surface: Surface,
    faces: Vec<Face>,
    /// Points that are further from every surface belong to none.
    reach: f64,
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
                let face = Face {
                    object: object as u32,
                    area: area_of(corners) as f32,
                    outward: placed.outward(triangle).as_vec3(),
                };
                (face.area > 0.0 && Aabb::of_points(corners).overlaps(&near)).then_some((corners, face))
            })
        };
        let (triangles, faces) = model.par_iter().enumerate().flat_map_iter(faces_of).unzip();
        Self { model, surface: Surface::new(triangles), faces, reach }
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
        let mut distances = vec![f32::NAN; positions.len()];
        distances.par_chunks_mut(RUN).zip(positions.par_chunks(RUN)).try_for_each(
            |(distances, positions)| {
                for (distance, found) in distances.iter_mut().zip(self.measure(positions, scan.world)) {
                    *distance = found.map_or(f32::NAN, |(point, nearest)| self.signed(point, nearest) as f32);
                }
                (!progress.is_cancelled()).then_some(())
            },
        )?;
        Some(distances)
    }

    /// One for each object of the model. `count` is told the distance of each point, as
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
        let lists = clouds
            .iter()
            .map(|cloud| (&cloud.mesh.data().positions, cloud.world))
            .chain([(&spread, DAffine3::IDENTITY)]);
        let runs: Vec<_> =
            lists.flat_map(|(points, world)| points.chunks(RUN).map(move |run| (run, world))).collect();
        let done = AtomicUsize::new(0);
        let measure_run = |&(run, world): &(&[DVec3], DAffine3)| {
            let mut counts = [0; CLASSES];
            let face_of = |found: Option<(DVec3, Nearest)>| {
                let distance = found.map_or(f64::NAN, |(point, nearest)| self.signed(point, nearest));
                counts[class_of(distance as f32)] += 1;
                // A point beside a face says nothing of where that is.
                found
                    .filter(|&(point, nearest)| {
                        self.height(point, nearest).abs() >= 0.9 * nearest.distance - 1e-3 * tolerance
                    })
                    .map_or(NONE, |(_, nearest)| nearest.triangle)
            };
            let faces: Vec<_> = self.measure(run, world).map(face_of).collect();
            progress
                .advance_to(0.9 * done.fetch_add(1, Relaxed) as f32 / runs.len() as f32)
                .then_some((faces, counts))
        };
        let measured: Vec<_> = runs.par_iter().map(measure_run).collect::<Option<_>>()?;
        let counts = std::array::from_fn(|class| measured.iter().map(|(_, counts)| counts[class]).sum());

        let faces: Vec<_> = measured.into_iter().map(|(faces, _)| faces).collect();
        let samples = self.samples_of_objects(&runs, &faces);
        let read = |(placed, samples): (&PlacedMesh, Vec<Sample>)| {
            Reading::of(placed, samples, tolerance, self.reach)
        };
        Some((self.model.par_iter().zip(samples).map(read).collect(), counts))
    }

    /// `faces` has the face of each point of `runs`.
    fn samples_of_objects(&self, runs: &[(&[DVec3], DAffine3)], faces: &[Vec<u32>]) -> Vec<Vec<Sample>> {
        let mut counts = vec![0_usize; self.model.len()];
        for &face in faces.iter().flatten().filter(|&&face| face != NONE) {
            counts[self.faces[face as usize].object as usize] += 1;
        }
        let mut samples = vec![Vec::new(); self.model.len()];
        let points = runs.iter().flat_map(|(run, world)| run.iter().map(move |position| (position, world)));
        for (((&position, world), &face), number) in points.zip(faces.iter().flatten()).zip(0_u64..) {
            let Some(&Face { object, outward, .. }) = self.faces.get(face as usize) else { continue };
            let count = counts[object as usize];
            if count <= MOST_SAMPLES
                || (pluck_model::hash::hash_number(number) as usize % count) < MOST_SAMPLES
            {
                let point = world.transform_point3(position);
                let nearest = self.surface.on_triangle(face, point);
                samples[object as usize].push(Sample {
                    foot: nearest.point,
                    outward,
                    distance: self.signed(point, nearest),
                });
            }
        }
        samples
    }

    /// Each point in the world, with the nearest point of the model.
    fn measure(
        &self,
        positions: &[DVec3],
        world: DAffine3,
    ) -> impl Iterator<Item = Option<(DVec3, Nearest)>> {
        let (mut last, tie) = (None, self.reach * 1e-6);
        positions.iter().map(move |&position| {
            let point = world.transform_point3(position);
            // Scanners write neighbours in turn, so the last point's face limits the search well.
            let hint = last
                .map(|face| self.surface.on_triangle(face, point))
                .filter(|hint| hint.distance <= self.reach);
            let mut best = hint;
            self.surface.for_each_within(
                point,
                hint.map_or(self.reach, |hint| hint.distance + tie),
                |found| {
                    if best.is_none_or(|best| {
                        found.distance < best.distance - tie || self.wins_tie(point, found, best)
                    }) {
                        best = Some(found);
                    }
                    best.map_or(self.reach, |best| best.distance + tie)
                },
            );
            last = best.map(|best| best.triangle);
            Some((point, best?))
        })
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
