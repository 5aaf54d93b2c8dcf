//! The move and turn that put something, which is roughly in place, on a target.
//!
//! Points of the one are drawn to the planes of the other (iterative closest points). Far ones count
//! less, and ever less as the fit closes in, so that what the target lacks has no say. Since a wall has
//! two faces, that can end on the wrong one. So the result is then slid along the directions that its
//! faces look in, and settled again wherever more of it fits.

mod solve;
mod target;

use glam::{DAffine3, DQuat, DVec3};
use pluck_model::geometry::{Aabb, about, mean_of, median};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use self::solve::Equations;
use self::target::{Contact, Target};
use crate::measure::PlacedMesh;
use crate::surface::samples;

/// So many points make the final fit.
const POINTS: usize = 20_000;
/// So many points take part in the search for where to start the final fit.
const FEW_POINTS: usize = 1200;
/// How far it looks, as a share of the smaller one's size.
const REACH: f64 = 0.1;
/// Places that are tried each way along a direction.
const SLIDES: i32 = 50;

pub struct Fit {
    pub motion: DAffine3,
    /// The root mean square distance of the points that fit.
    pub residual: f64,
    /// The share of the points that fit.
    pub share: f64,
    /// How many of the six ways to move and turn nothing holds, as on a single plane. It stays as it was in those.
    pub free_ways: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NoFit {
    /// Hardly any of it is near the target.
    TooFar,
    Cancelled,
}

pub fn fit(moving: &[PlacedMesh], fixed: &[PlacedMesh], progress: &Progress) -> Result<Fit, NoFit> {
    let is_cloud = |meshes: &[PlacedMesh]| meshes.iter().all(|placed| placed.mesh.triangle_count() == 0);
    // Every scanned point is on something, whereas much of a model is out of the scanner's sight.
    if is_cloud(fixed) && !is_cloud(moving) {
        return fit(fixed, moving, progress).map(|fit| Fit { motion: fit.motion.inverse(), ..fit });
    }
    let mut points = samples(moving, POINTS);
    let own_size = Aabb::of_points(points.iter().copied()).diagonal();
    let fixed_bounds: Aabb = fixed.iter().map(PlacedMesh::bounds).collect();
    let reach = REACH * own_size.min(fixed_bounds.diagonal());
    let near = fixed_bounds.grown(reach);
    if points.iter().filter(|&&point| near.contains(point)).count() < POINTS / 4 {
        points = samples(moving, 20 * POINTS);
    }
    points.retain(|&point| near.contains(point));
    let target = Target::of(fixed, &Aabb::of_points(points.iter().copied()).grown(2.0 * reach));
    let few: Vec<_> = points.iter().copied().step_by(points.len().div_ceil(FEW_POINTS).max(1)).collect();
    let search = Search { target: &target, points: &few, reach, progress };

    let mut best = search.settle(DAffine3::IDENTITY, reach / 3.0)?;
    for round in 0..4 {
        progress.advance_to(0.2 + 0.15 * round as f32);
        let Some(start) = search.better_start(&best) else { break };
        best = search.settle(start, reach / SLIDES as f64)?;
    }
    let last = Search { points: &points, ..search };
    let Settled { motion, width, free_ways } = last.settle(best.motion, best.width)?;
    let near = last.contacts(&motion, 3.0 * width);
    let residual =
        (near.iter().map(|contact| contact.distance.powi(2)).sum::<f64>() / near.len() as f64).sqrt();
    Ok(Fit { motion, residual, share: near.len() as f64 / points.len() as f64, free_ways })
}

#[derive(Clone, Copy)]
struct Search<'a> {
    target: &'a Target,
    points: &'a [DVec3],
    reach: f64,
    progress: &'a Progress,
}

struct Settled {
    motion: DAffine3,
    /// Points much further off than this have had no say.
    width: f64,
    free_ways: usize,
}

impl Search<'_> {
    fn contacts(&self, motion: &DAffine3, reach: f64) -> Vec<Contact> {
        let contact = |&point: &DVec3| self.target.contact(motion.transform_point3(point), reach);
        self.points.par_iter().filter_map(contact).collect()
    }

    fn settle(&self, mut motion: DAffine3, mut width: f64) -> Result<Settled, NoFit> {
        let mut free_ways = 0;
        for _ in 0..80 {
            let contacts =
                self.contacts(&motion, (4.0 * width).max(self.target.spacing * 3.0).min(self.reach));
            if self.progress.is_cancelled() {
                return Err(NoFit::Cancelled);
            }
            if contacts.len() < (self.points.len() / 50).max(3) {
                return Err(NoFit::TooFar);
            }
            let around = Aabb::of_points(contacts.iter().map(|contact| contact.point));
            let (centre, size) = (around.center(), around.diagonal().max(self.reach) / 2.0);
            let mut equations = Equations::default();
            for Contact { point, normal, distance, .. } in &contacts {
                let weight = (1.0 + (distance / width).powi(2)).powi(-2);
                equations.add([((point - centre) / size).cross(*normal), *normal], -distance, weight);
            }
            let ([turn, step], free) = equations.solve();
            free_ways = free;
            let turned = about(centre, glam::DMat3::from_quat(DQuat::from_scaled_axis(turn / size)));
            motion = DAffine3::from_translation(step) * turned * motion;

            let usual = median(contacts.iter().map(|contact| contact.distance.abs())).unwrap_or(0.0);
            // Three standard deviations of the noise.
            let noise = (4.5 * usual).max(self.reach * 1e-7);
            let change = turn.length() + step.length();
            if width <= noise * 1.01 && change < width * 1e-3 {
                break;
            }
            if change < width * 0.2 {
                width = (width * 0.6).max(noise).min(width);
            }
        }
        Ok(Settled { motion, width, free_ways })
    }

    /// A place along the directions of its faces at which clearly more of it fits.
    fn better_start(&self, settled: &Settled) -> Option<DAffine3> {
        let step = self.reach / f64::from(SLIDES);
        let mut normals: Vec<_> =
            self.contacts(&settled.motion, self.reach).iter().map(|contact| contact.normal).collect();
        let mut starts = Vec::new();
        for _ in 0..4 {
            let along =
                |direction: DVec3| normals.iter().filter(|normal| normal.dot(direction).abs() > 0.95).count();
            let some = normals.iter().step_by(normals.len() / 32 + 1).copied();
            let Some(direction) = some.max_by_key(|&normal| along(normal)) else { break };
            normals.retain(|normal| normal.dot(direction).abs() < 0.9);
            starts.extend((-SLIDES..=SLIDES).map(|steps| {
                DAffine3::from_translation(direction * step * f64::from(steps)) * settled.motion
            }));
        }
        let score = |motion: &DAffine3| self.score(motion, step.max(settled.width.min(3.0 * step)));
        let (best, start) =
            starts.into_par_iter().map(|start| (score(&start), start)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (best > score(&settled.motion) * 1.03).then_some(start)
    }

    /// How many points fit. A room is scanned from within and a thing from without, so a tie goes to the
    /// place at which the faces agree on that.
    fn score(&self, motion: &DAffine3, width: f64) -> f64 {
        let centre = motion.transform_point3(mean_of(self.points));
        let reach = width.max(self.target.spacing * 3.0);
        let moved = self.points.iter().map(|&point| motion.transform_point3(point));
        let contacts = moved.filter_map(|point| self.target.contact(point, reach));
        let (mut count, mut facing) = (0.0, 0.0);
        for contact in contacts.filter(|contact| contact.distance.abs() <= width) {
            count += 1.0;
            facing += contact.outward.dot(centre - contact.point).clamp(-1e-9, 1e-9) * 1e9;
        }
        count + 0.25 * f64::abs(facing)
    }
}
