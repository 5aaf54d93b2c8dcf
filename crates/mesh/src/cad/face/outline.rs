//! From rims that may go round a surface to closed rings in its plane.
//!
//! Between two rims that go round, a seam is cut. It climbs from the top of the lower rim to a corner in sight,
//! and if that is a hole's, on from the top of that hole, until it reaches the upper rim.

use glam::DVec2;
use pluck_model::geometry::sides_of;
use pluck_model::lists::greatest_by;

use super::rims::Rim;
use super::{Corner, Maker, area_of, bounds_of};
use crate::cad::surface::{Pole, with};

pub(super) struct Outline {
    /// The outer one, and then the holes.
    pub rings: Vec<Vec<Corner>>,
    /// The ends of each piece of the seam, by their points. The outer ring runs along it both ways.
    pub seams: Vec<[u32; 2]>,
}

/// The directions of a band: once round it, and from its lower rim towards its upper.
#[derive(Clone, Copy)]
struct Band {
    round: DVec2,
    up: DVec2,
}

impl Band {
    fn turns(self, place: DVec2) -> f64 {
        place.dot(self.round) / self.round.length_squared()
    }

    fn height(self, corner: &Corner) -> f64 {
        corner.place.dot(self.up)
    }

    fn top_of(self, corners: &[Corner]) -> usize {
        greatest_by(0..corners.len(), |index| self.height(&corners[index])).unwrap_or(0)
    }

    /// The whole turns that bring `place` nearest to `near`.
    fn towards(self, place: DVec2, near: DVec2) -> DVec2 {
        self.round * self.turns(near - place).round()
    }
}

impl Maker<'_> {
    /// `None` if the rims bound no part of the surface.
    pub(super) fn outline(&mut self, rims: Vec<Rim>) -> Option<Outline> {
        let (mut round, mut closed): (Vec<_>, Vec<_>) =
            rims.into_iter().partition(|rim| rim.shift != DVec2::ZERO);
        closed.sort_by(|a, b| area_of(&b.corners).abs().total_cmp(&area_of(&a.corners).abs()));
        let has_only_holes = closed.first().is_none_or(|largest| {
            let is_backwards = area_of(&largest.corners) * self.sense() < 0.0;
            self.face.is_sense_sure && self.surface.is_closed() && is_backwards && !self.has_seam(largest)
        });
        let mut outline = match (round.pop(), round.pop(), &self.surface.poles[..]) {
            _ if !round.is_empty() => return None,
            (Some(one), Some(other), _) => self.band(one, other, &mut closed)?,
            (Some(only), None, _) => {
                let pole = self.pole_beside(&only)?;
                self.band(only, pole, &mut closed)?
            }
            _ if !has_only_holes => Outline { rings: vec![closed.remove(0).corners], seams: Vec::new() },
            _ if self.surface.is_endless() => return None,
            (_, _, &[south, north]) if let Some(period) = self.surface.periods[south.along] => {
                let up = with(DVec2::ZERO, 1 - south.along, north.level - south.level);
                let round = with(DVec2::ZERO, south.along, period);
                let round = round * round.perp_dot(up).signum() * self.sense();
                let (lower, upper) = (self.pole_as_rim(south, round), self.pole_as_rim(north, -round));
                self.band(lower, upper, &mut closed)?
            }
            _ => self.frame([self.range_clear_of(0, &closed)?, self.range_clear_of(1, &closed)?]),
        };
        for Rim { corners, .. } in closed {
            let hole = self.placed_within(&outline.rings[0], corners);
            outline.rings.push(hole);
        }
        Some(outline)
    }

    /// A rim that comes to a point twice, a whole turn apart, is round the face and not round a hole.
    fn has_seam(&self, rim: &Rim) -> bool {
        let [low, high] = bounds_of(&rim.corners);
        (0..2)
            .any(|axis| self.surface.periods[axis].is_some_and(|period| (high - low)[axis] > period * 0.999))
    }

    /// All of one parameter, starting where there is no hole.
    fn range_clear_of(&self, axis: usize, holes: &[Rim]) -> Option<[f64; 2]> {
        let Some(period) = self.surface.periods[axis].filter(|_| !holes.is_empty()) else {
            return Some(self.surface.ranges[axis]);
        };
        let spans: Vec<_> = holes.iter().map(|hole| bounds_of(&hole.corners).map(|end| end[axis])).collect();
        let room = |start: f64| {
            let beside = |&[low, high]: &[f64; 2]| {
                let past = (start - low).rem_euclid(period);
                (past - (high - low)).min(period - past)
            };
            spans.iter().map(beside).fold(f64::INFINITY, f64::min)
        };
        let start = greatest_by((0..64).map(|step| period * f64::from(step) / 64.0), room)?;
        (room(start) > 0.0).then_some([start, start + period])
    }

    /// The pole that closes a face whose only rim goes round the surface.
    fn pole_beside(&mut self, rim: &Rim) -> Option<Rim> {
        let (along, start) = (rim.shift.abs().max_position(), rim.corners[0].place);
        let to_left =
            |pole: &Pole| rim.shift.perp_dot(with(start, 1 - along, pole.level) - start) * self.sense();
        let poles = self.surface.poles.iter().filter(|pole| pole.along == along);
        let pole = *greatest_by(poles, to_left)?;
        Some(self.pole_as_rim(pole, -rim.shift))
    }

    fn pole_as_rim(&mut self, pole: Pole, shift: DVec2) -> Rim {
        let place = with(DVec2::ZERO, 1 - pole.along, pole.level);
        Rim { corners: vec![Corner { point: self.add_point(pole.point), place }], shift }
    }

    /// The ring round what lies between two rims. It takes in the holes that its seam passes through.
    fn band(&self, mut lower: Rim, mut upper: Rim, holes: &mut Vec<Rim>) -> Option<Outline> {
        let across = lower.shift.abs().min_position();
        if lower.shift[across] != 0.0 || upper.shift.abs() != lower.shift.abs() {
            return None;
        }
        let level = |rim: &Rim| {
            rim.corners.iter().map(|corner| corner.place[across]).sum::<f64>() / rim.corners.len() as f64
        };
        let to_left = lower.shift.perp()[across].signum() * self.sense();
        let mut way = (level(&upper) - level(&lower)).signum();
        if let Some(period) = self.surface.periods[across] {
            // On a ring, only the sense tells which way round the face lies.
            way = to_left;
            let base = level(&lower);
            for rim in holes.iter_mut().chain([&mut upper]) {
                let turns = 1.0 - ((level(rim) - base) * way / period - 1e-9).ceil();
                rim.corners.iter_mut().for_each(|corner| corner.place[across] += way * turns * period);
            }
        }
        if upper.shift == lower.shift {
            let wrong = if way == to_left { &mut upper } else { &mut lower };
            wrong.corners.reverse();
            wrong.shift = -wrong.shift;
        }
        let band = Band { round: lower.shift, up: with(DVec2::ZERO, across, way) };
        let handedness = band.round.perp_dot(band.up);
        for hole in holes.iter_mut().filter(|hole| area_of(&hole.corners) * handedness > 0.0) {
            hole.corners.reverse();
        }

        let mut ring = opened_at(&lower, band.top_of(&lower.corners));
        // The way back down, a turn earlier, from the bottom up.
        let (mut back, mut seams) = (Vec::new(), Vec::new());
        let mut foot = ring[ring.len() - 1];
        loop {
            let Sighting { hole, corner } = sight_from(foot, band, &upper, holes)?;
            let rim = hole.map_or(&upper, |hole| &holes[hole]);
            let mut corners = opened_at(rim, corner);
            let shift = match corners.len() {
                // A pole can be reached anywhere along it.
                2 if hole.is_none() => band.round * band.turns(foot.place - corners[0].place),
                _ => band.towards(corners[0].place, foot.place),
            };
            corners.iter_mut().for_each(|corner| corner.place += shift);
            seams.push([foot.point, corners[0].point]);
            let Some(hole) = hole else {
                ring.extend(corners);
                ring.extend(back.into_iter().rev());
                return Some(Outline { rings: vec![ring], seams });
            };
            let top = band.top_of(&corners[..corners.len() - 1]);
            ring.extend(&corners[..=top]);
            let earlier = |corner: &Corner| Corner { place: corner.place - band.round, ..*corner };
            back.extend(corners[top..].iter().rev().map(earlier));
            foot = corners[top];
            holes.swap_remove(hole);
        }
    }

    /// A further ring, moved by whole turns into the outer one, and running against that.
    fn placed_within(&self, outer: &[Corner], mut ring: Vec<Corner>) -> Vec<Corner> {
        let middle = |corners: &[Corner]| {
            let [low, high] = bounds_of(corners);
            low.midpoint(high)
        };
        let samples: Vec<_> =
            ring.iter().step_by(ring.len().div_ceil(3)).map(|corner| corner.place).collect();
        let is_within = |shift: DVec2| {
            samples.iter().filter(|&&place| holds(outer, place + shift)).count() * 2 > samples.len()
        };
        let mut shift = DVec2::ZERO;
        if self.surface.periods != [None; 2] {
            let nearest = self.surface.unwrapped(middle(&ring), middle(outer)) - middle(&ring);
            let periods = DVec2::from(self.surface.periods.map(Option::unwrap_or_default));
            let turns = [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
            let shifts = turns.map(|turns| nearest + periods * DVec2::from(turns));
            shift = shifts.into_iter().find(|&shift| is_within(shift)).unwrap_or(nearest);
        }
        if area_of(&ring) * area_of(outer) > 0.0 && is_within(shift) {
            ring.reverse();
        }
        ring.iter_mut().for_each(|corner| corner.place += shift);
        ring
    }
}

/// A corner of a hole, or of the upper rim.
struct Sighting {
    hole: Option<usize>,
    corner: usize,
}

/// The corner above `foot` that the steepest clear line reaches.
fn sight_from(foot: Corner, band: Band, upper: &Rim, holes: &[Rim]) -> Option<Sighting> {
    // In turns and heights from the foot.
    let from_foot =
        |place: DVec2| DVec2::new(band.turns(place - foot.place), (place - foot.place).dot(band.up));
    let rims = || holes.iter().enumerate().map(|(index, hole)| (Some(index), hole)).chain([(None, upper)]);
    let mut sides = Vec::new();
    for (hole, rim) in rims().filter(|(_, rim)| rim.corners.len() > 1) {
        for (corner, [from, to]) in opened_at(rim, 0).array_windows().enumerate() {
            let shift = band.towards(from.place, foot.place);
            let ends = [from, to].map(|end| from_foot(end.place + shift));
            if from.point == foot.point && ends[0].x.abs() < 1e-6 && ends[0].y.abs() < 1e-6 {
                return Some(Sighting { hole, corner });
            }
            sides.push((Sighting { hole, corner }, ends));
        }
    }
    let is_overhead = |[from, to]: [DVec2; 2]| {
        (from.x <= 0.0) != (to.x <= 0.0) && from.lerp(to, from.x / (from.x - to.x)).y > 0.0
    };
    let overhead = sides.iter().map(|&(_, ends)| ends).filter(|&ends| is_overhead(ends));
    let Some(ceiling) = overhead.map(|[from, to]| from.y.max(to.y)).min_by(f64::total_cmp) else {
        return Some(Sighting { hole: None, corner: 0 }).filter(|_| upper.corners.len() == 1);
    };
    let end_of = |side: usize| sides[side].1[0];
    let is_in_reach = |&side: &usize| end_of(side).y > 0.0 && end_of(side).y <= ceiling * (1.0 + 1e-6);
    let mut order: Vec<_> = (0..sides.len()).filter(is_in_reach).collect();
    order.sort_by(|&a, &b| end_of(a).x.abs().total_cmp(&end_of(b).x.abs()));
    let is_clear = |&side: &usize| {
        let line = [DVec2::ZERO, end_of(side) * (1.0 - 1e-9)];
        sides.iter().all(|(_, ends)| !crate::cad::polygon::cross(line, *ends))
    };
    let side = order.iter().copied().take(64).find(is_clear).or(order.first().copied())?;
    Some(sides.swap_remove(side).0)
}

/// A rim from one of its corners to the same one again.
fn opened_at(rim: &Rim, first: usize) -> Vec<Corner> {
    let later =
        rim.corners[..=first].iter().map(|corner| Corner { place: corner.place + rim.shift, ..*corner });
    rim.corners[first..].iter().copied().chain(later).collect()
}

fn holds(ring: &[Corner], place: DVec2) -> bool {
    let passes_on_right = |&[from, to]: &[DVec2; 2]| {
        (from.y <= 0.0) != (to.y <= 0.0) && from.lerp(to, from.y / (from.y - to.y)).x > 0.0
    };
    sides_of(ring).map(|side| side.map(|end| end.place - place)).filter(passes_on_right).count() % 2 == 1
}
