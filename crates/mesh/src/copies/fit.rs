//! The turns that put one cloud on another.
//!
//! Two anchors of the first cloud fix a frame. Each pair of the second's points that could be those
//! anchors gives a turn, which is tried on all points and then refined by least squares. So a
//! symmetric shape, which has no one frame of its own, needs no special case.

use glam::{DMat3, DQuat, DVec3};
use pluck_model::geometry::PointGrid;

use super::cloud::{Cloud, second_moments, trace};

/// A turn from two rounded anchors can put other points this many tolerances off.
const ROUGH: f64 = 6.0;
/// A search gives up after looking at this many points. Only a fine ball comes near it.
const MOST_WORK: usize = 40_000_000;

pub(super) struct Fit {
    pub rotation: DMat3,
    /// For each point of the first cloud, the second's.
    pub partners: Vec<u32>,
}

/// Whether the clouds, which have equally many points, lie on each other as they are.
pub(super) fn is_in_place(one: &Cloud, other: &Cloud) -> bool {
    let mut search = Search::new(one, other);
    one.centroid.distance(other.centroid) <= search.tolerance && search.unturned().is_some()
}

/// The first fit that `accept` takes. The clouds have equally many points.
pub(super) fn any(one: &Cloud, other: &Cloud, mut accept: impl FnMut(&Fit) -> bool) -> Option<Fit> {
    let mut search = Search::new(one, other);
    if let Some(fit) = search.unturned().filter(&mut accept) {
        return Some(fit);
    }
    let ([ours, theirs], tolerance) = ([one, other].map(ByRadius::of), search.tolerance);
    if ours.0.iter().zip(&theirs.0).any(|(a, b)| (a.radius - b.radius).abs() > tolerance) {
        return None;
    }

    let first = ours.rarest(tolerance, |point| one.points[point].length());
    let axis = one.points[first].normalize_or_zero();
    let second = ours.rarest(tolerance, |point| one.points[point].cross(axis).length());
    let anchors = frame(one.points[first], one.points[second]);
    let apart = one.points[first].distance(one.points[second]);
    // Most copies list their vertices in the same order, and then the first try fits.
    let like = |anchor: usize| {
        let near = theirs.near(one.points[anchor].length(), tolerance).iter().map(|entry| entry.point);
        near.clone().filter(move |&point| point == anchor).chain(near.filter(move |&point| point != anchor))
    };
    for their_first in like(first).map(|point| other.points[point]) {
        for their_second in like(second).map(|point| other.points[point]) {
            search.work += 1;
            if search.work > MOST_WORK {
                return None;
            }
            if (their_first.distance(their_second) - apart).abs() <= 2.0 * tolerance
                && let Some(fit) =
                    search.refined(frame(their_first, their_second) * anchors.transpose()).filter(&mut accept)
            {
                return Some(fit);
            }
        }
    }
    None
}

fn frame(first: DVec3, second: DVec3) -> DMat3 {
    let x = first.normalize_or(DVec3::X);
    let across = second.reject_from_normalized(x);
    let y =
        if across.length() > first.length() * 1e-9 { across.normalize() } else { x.any_orthonormal_vector() };
    DMat3::from_cols(x, y, x.cross(y))
}

struct Search<'a> {
    ours: &'a [DVec3],
    theirs: &'a [DVec3],
    grid: PointGrid,
    tolerance: f64,
    work: usize,
}

impl<'a> Search<'a> {
    fn new(one: &'a Cloud, other: &'a Cloud) -> Self {
        let tolerance = one.tolerance.max(other.tolerance);
        let grid = PointGrid::of(&other.points, ROUGH * tolerance);
        Self { ours: &one.points, theirs: &other.points, grid, tolerance, work: 0 }
    }

    fn unturned(&mut self) -> Option<Fit> {
        self.nearest(DMat3::IDENTITY).filter(|fit| self.is_exact(fit))
    }

    fn refined(&mut self, rotation: DMat3) -> Option<Fit> {
        let rough = self.nearest(rotation)?;
        let turned: Vec<_> = self.ours.iter().map(|&point| rotation * point).collect();
        let pairs = turned.iter().zip(&rough.partners);
        let torque: DVec3 = pairs.map(|(point, &partner)| point.cross(self.theirs[partner as usize])).sum();
        // A little is added, since points in a line have no inertia about it.
        let moments = second_moments(&turned);
        let inertia = DMat3::IDENTITY * (trace(&moments) * (1.0 + 1e-12)) - moments;
        let rotation = DMat3::from_quat(DQuat::from_scaled_axis(inertia.inverse() * torque)) * rotation;
        let fit = Fit { rotation, ..rough };
        // Of two points that are close together, the rough turn may have taken the wrong one.
        if self.is_exact(&fit) { Some(fit) } else { self.nearest(rotation).filter(|fit| self.is_exact(fit)) }
    }

    fn nearest(&mut self, rotation: DMat3) -> Option<Fit> {
        let partners = self.ours.iter().map(|&point| {
            self.work += 1;
            self.grid.nearest(rotation * point).map(|partner| partner as u32)
        });
        Some(Fit { rotation, partners: partners.collect::<Option<_>>()? })
    }

    fn is_exact(&self, fit: &Fit) -> bool {
        let mut is_taken = vec![false; self.theirs.len()];
        self.ours.iter().zip(&fit.partners).all(|(&point, &partner)| {
            let is_near = (fit.rotation * point).distance(self.theirs[partner as usize]) <= self.tolerance;
            is_near && !std::mem::replace(&mut is_taken[partner as usize], true)
        })
    }
}

/// A cloud's points, from the centroid outwards.
struct ByRadius(Vec<Entry>);

struct Entry {
    radius: f64,
    point: usize,
}

impl ByRadius {
    fn of(cloud: &Cloud) -> Self {
        let mut entries: Vec<_> =
            cloud.points.iter().zip(0..).map(|(at, point)| Entry { radius: at.length(), point }).collect();
        entries.sort_unstable_by(|a, b| a.radius.total_cmp(&b.radius));
        Self(entries)
    }

    fn near(&self, radius: f64, tolerance: f64) -> &[Entry] {
        let start = self.0.partition_point(|entry| entry.radius < radius - tolerance);
        &self.0[start..self.0.partition_point(|entry| entry.radius <= radius + tolerance)]
    }

    /// Of the points that have much `leverage`, the one whose radius the fewest others share.
    fn rarest(&self, tolerance: f64, leverage: impl Fn(usize) -> f64) -> usize {
        let most = self.0.iter().map(|entry| leverage(entry.point)).fold(0.0, f64::max);
        let strong = self.0.iter().rev().filter(|entry| leverage(entry.point) >= 0.7 * most);
        let rarest = strong.take(2000).min_by_key(|entry| self.near(entry.radius, tolerance).len());
        rarest.map_or(0, |entry| entry.point)
    }
}
