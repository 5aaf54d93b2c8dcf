//! Where to put the corners along a free curve, or the lines across a surface.
//!
//! The curve is probed finely, and each small piece is given a cost by how much it bends. The stops share
//! the total evenly, so they are few and their spacing changes gently. A side that still strays is split.

use glam::DVec3;

use super::Precision;

/// No curve or row is divided further.
pub(super) const MAX_STOPS: usize = 8192;

/// A curve at one parameter. The directions have unit length, or none.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub point: DVec3,
    pub tangent: DVec3,
    /// The normal of the surface that the curve lies on.
    pub normal: DVec3,
}

/// The parameters at which a form changes its formula.
#[derive(Default)]
pub(super) struct Breaks {
    pub all: Vec<f64>,
    /// The breaks at which the form may have a corner.
    pub joints: Vec<f64>,
    /// After how much they come round again.
    pub period: Option<f64>,
}

/// Curves with one parameter, which are all to be divided alike.
pub(super) struct Curves<'a> {
    pub count: usize,
    pub station: &'a dyn Fn(usize, f64) -> Station,
    pub breaks: Breaks,
}

impl Curves<'_> {
    /// Rising parameters from `low` to `high`, between which all of the curves are as good as straight.
    pub fn stops(&self, [low, high]: [f64; 2], precision: Precision) -> Vec<f64> {
        // A free curve can't keep its area, so it makes up for that with smaller turns.
        let turn = if precision.keeps_areas { precision.turn / 2.0 } else { precision.turn };
        let precision = Precision { turn, ..precision };
        let hair = (high - low) * 1e-9;
        let is_corner = |&joint: &f64| {
            (0..self.count).any(|curve| {
                let [before, after] = [-hair, hair].map(|side| (self.station)(curve, joint + side));
                before.tangent.distance(after.tangent) > turn / 2.0
            })
        };
        let mut ends = within(&self.breaks.joints, self.breaks.period, [low, high]);
        ends.retain(|joint| *joint == low || *joint == high || is_corner(joint));
        let breaks = within(&self.breaks.all, self.breaks.period, [low, high]);

        let mut stops = vec![low];
        for &[from, to] in ends.array_windows() {
            let inner =
                &breaks[breaks.partition_point(|&at| at <= from)..breaks.partition_point(|&at| at < to)];
            // Enough probes to show how a spline bends.
            let pieces = [&[from + hair], inner, &[to - hair]].concat();
            self.divide(&subdivided(&pieces, 12), precision, &mut stops);
            stops.push(to);
        }
        stops.dedup_by(|next, kept| *next - *kept <= hair * 4.0);
        stops.truncate(stops.len().max(2) - 1);
        stops.push(high);
        stops
    }

    /// Adds the stops between the first probe and the last.
    fn divide(&self, probes: &[f64], precision: Precision, stops: &mut Vec<f64>) {
        let stations_of = |curve: usize| probes.iter().map(|&at| (self.station)(curve, at)).collect();
        let stations: Vec<Vec<_>> = (0..self.count).map(stations_of).collect();
        let mut totals = vec![0.0];
        for piece in 1..probes.len() {
            let costs = stations.iter().map(|curve| cost(curve[piece - 1], curve[piece], precision));
            totals.push(totals[piece - 1] + costs.fold(0.0, f64::max));
        }
        let total = totals[totals.len() - 1];
        let sides = ((total - 0.05).ceil() as usize).clamp(1, MAX_STOPS);
        let stop_of = |side: usize| {
            let wanted = total * side as f64 / sides as f64;
            let next = totals.partition_point(|&sum| sum < wanted).clamp(1, probes.len() - 1);
            let share = (wanted - totals[next - 1]) / (totals[next] - totals[next - 1]);
            probes[next - 1] + (probes[next] - probes[next - 1]) * share
        };
        let mut pending: Vec<_> =
            [probes[probes.len() - 1]].into_iter().chain((1..sides).rev().map(stop_of)).collect();
        let mut from = probes[0];
        while let Some(&to) = pending.last() {
            match self.worst_stray(probes, &stations, [from, to], precision) {
                Some(probe) if stops.len() < MAX_STOPS => pending.push(probe),
                _ => {
                    stops.push(to);
                    pending.pop();
                    from = to;
                }
            }
        }
        stops.pop();
    }

    /// The probe that is farthest from the side between two stops, if it is too far.
    fn worst_stray(
        &self,
        probes: &[f64],
        stations: &[Vec<Station>],
        [from, to]: [f64; 2],
        precision: Precision,
    ) -> Option<f64> {
        let between = probes.partition_point(|&at| at <= from)..probes.partition_point(|&at| at < to);
        let (mut worst, mut farthest) = (None, precision.chord * 1.25);
        for (curve, stations) in stations.iter().enumerate().filter(|_| between.len() > 1) {
            let [start, end] = [from, to].map(|at| (self.station)(curve, at).point);
            let way = (end - start).normalize_or_zero();
            for probe in between.clone() {
                let distance = (stations[probe].point - start).reject_from_normalized(way).length();
                if distance > farthest {
                    worst = Some(probes[probe]);
                    farthest = distance;
                }
            }
        }
        worst
    }
}

/// How many sides a small piece is worth.
fn cost(from: Station, to: Station, precision: Precision) -> f64 {
    let (way, length) = (to.point - from.point).normalize_and_length();
    // Between unit vectors, the distance is near enough the angle.
    let angle = |one: DVec3, other: DVec3| {
        if one == DVec3::ZERO || other == DVec3::ZERO { 0.0 } else { one.distance(other) }
    };
    let bend = (angle(from.tangent, way) + angle(way, to.tangent)).max(angle(from.normal, to.normal));
    // A ripple that is far smaller than the chord is not worth following.
    let shortest = (precision.chord / 2.0).min(precision.gap * 50.0);
    let for_turning = (bend / precision.turn).min(length / shortest);
    for_turning.max((length * bend / (8.0 * precision.chord)).sqrt()).max(0.0)
}

/// The ends of the pieces, and even steps within them: about `count` in all, and at least two for each.
pub(super) fn subdivided(pieces: &[f64], count: usize) -> Vec<f64> {
    let parts = count.div_ceil(pieces.len() - 1).max(2);
    let within =
        |&[from, to]: &[f64; 2]| (0..parts).map(move |part| from + (to - from) * part as f64 / parts as f64);
    pieces.array_windows().flat_map(within).chain([pieces[pieces.len() - 1]]).collect()
}

/// `low`, those of the rising `values` that lie between, and `high`. With a period they repeat.
pub(super) fn within(values: &[f64], period: Option<f64>, [low, high]: [f64; 2]) -> Vec<f64> {
    let mut shifts = vec![0.0];
    if let (Some(period), Some(first)) = (period, values.first()) {
        let [from, to] = [low, high].map(|end| ((end - first) / period).floor() as i64);
        shifts = (from..=to).take(256).map(|turn| turn as f64 * period).collect();
    }
    let margin = (high - low) * 1e-7;
    let mut within = vec![low];
    for shift in shifts {
        let first = values.partition_point(|value| value + shift <= low + margin);
        let shifted = values[first..].iter().map(|value| value + shift);
        within.extend(shifted.take_while(|&value| value < high - margin));
    }
    within.dedup_by(|next, kept| *next - *kept < margin);
    within.push(high);
    within
}
