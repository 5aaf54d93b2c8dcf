//! Triangles for a face of a curved surface.
//!
//! The face's rims are given as points that its neighbours use too, so the body closes. They are laid
//! flat by the surface's parameters, cut open where they go round it, and filled together with a grid
//! of further points.

use glam::{DVec2, DVec3};
use pluck_model::asset::Smoothing;
use pluck_model::geometry::{Aabb, PointGrid};
use rustc_hash::FxHashSet;

use super::surface::with;
use super::{Facets, Precision, Surface, polygon};

pub struct FaceMaker<'a> {
    pub body: &'a mut Facets,
    pub surface: &'a Surface,
    /// Whether the face looks the way that the surface does.
    pub has_same_sense: bool,
    pub precision: Precision,
}

/// One of the body's points, at one of its places on the surface.
#[derive(Clone, Copy)]
struct Corner {
    point: u32,
    place: DVec2,
}

/// A rim laid flat.
struct Rim {
    corners: Vec<Corner>,
    /// How far from its start it ends, if it goes round the surface.
    shift: DVec2,
}

impl FaceMaker<'_> {
    /// Adds the face that has `rims` on its left, or without any the whole surface. Returns false, and
    /// spans the rims as if they were flat, if they bound no part of the surface.
    pub fn span(mut self, rims: &[Vec<u32>]) -> bool {
        let smoothing = Smoothing::Group(self.body.triangles.len() as u32 + 1);
        let flat: Vec<_> = rims.iter().filter_map(|rim| self.laid_flat(rim)).collect();
        if flat.is_empty() {
            self.add_patch(self.surface.ranges, smoothing);
            return true;
        }
        let is_near = |&point: &u32| {
            self.surface.distance_to(self.body.points[point as usize]) < 20.0 * self.precision.chord
        };
        let is_on_it = rims.iter().all(|rim| rim.iter().step_by(rim.len() / 4 + 1).all(is_near));
        if is_on_it && self.rings_of(flat).and_then(|rings| self.fill(&rings, smoothing)).is_some() {
            return true;
        }
        self.body.add_polygon(rims, smoothing);
        // A face that is narrower than the precision is as good flat.
        let length = |rim: &[u32]| {
            Aabb::of_points(rim.iter().map(|&point| self.body.points[point as usize])).diagonal()
        };
        rims.iter().all(|rim| self.body.normal_of(rim).length() < 2.0 * length(rim) * self.precision.chord)
    }

    /// Adds all of the surface between the ends of both parameters.
    pub fn add_patch(&mut self, ranges: [[f64; 2]; 2], smoothing: Smoothing) {
        let [one, other] = [0, 1].map(|end| DVec2::new(ranges[0][end], ranges[1][end]));
        let (low, high) = (one.min(other), one.max(other));
        let sides = self.surface.grid([low, high], self.precision);
        let [us, vs]: [Vec<_>; 2] = [0, 1].map(|axis| {
            (0..=sides[axis]).map(|side| low.lerp(high, side as f64 / sides[axis] as f64)[axis]).collect()
        });
        let mut known = PointGrid::new(self.precision.gap);
        let (first, mut numbers) = (self.body.points.len(), Vec::new());
        for point in
            us.iter().flat_map(|&u| vs.iter().map(move |&v| DVec2::new(u, v))).map(|at| self.surface.at(at))
        {
            // Seams and poles are the same points again.
            numbers.push(known.nearest(point).map(|index| (first + index) as u32).unwrap_or_else(|| {
                known.push(point);
                self.body.add_points([point])
            }));
        }
        for cell in (0..numbers.len() - vs.len()).filter(|cell| (cell + 1) % vs.len() != 0) {
            let [a, b, c, d] = [0, vs.len(), vs.len() + 1, 1].map(|step| numbers[cell + step]);
            for [a, b, c] in [[a, b, c], [a, c, d]] {
                self.body.push(if self.sense() > 0.0 { [a, b, c] } else { [a, c, b] }, smoothing);
            }
        }
    }

    /// 1 if an outline runs anticlockwise in the plane of the parameters, and otherwise -1.
    fn sense(&self) -> f64 {
        self.surface.handedness() * if self.has_same_sense { 1.0 } else { -1.0 }
    }

    /// The same place on the surface, by the parameters that are nearest to `near`.
    fn unwrapped(&self, place: DVec2, near: DVec2) -> DVec2 {
        let turns = |axis: usize| {
            self.surface.periods[axis].map_or(0.0, |period| ((near - place)[axis] / period).round() * period)
        };
        place + DVec2::new(turns(0), turns(1))
    }

    /// `None` if it is no more than a point.
    fn laid_flat(&self, rim: &[u32]) -> Option<Rim> {
        let located = |&point: &u32| {
            let place = self.surface.locate(self.body.points[point as usize]);
            (Corner { point, place }, self.surface.idle_axis(place, self.precision))
        };
        let mut stops: Vec<_> = rim.iter().map(located).collect();
        let start = stops.iter().position(|(_, idle)| idle.is_none()).filter(|_| rim.len() > 1)?;
        stops.rotate_left(start);
        stops.push(stops[0]);
        let (mut corners, mut last_pole) = (vec![stops[0].0], None);
        for &[(corner, idle), (next, _)] in stops[1..].array_windows().chain([&[stops[0]; 2]]) {
            let before = corners[corners.len() - 1].place;
            let place = self.unwrapped(corner.place, before);
            let Some(axis) = idle else {
                corners.push(Corner { place, ..corner });
                continue;
            };
            // A pole is a line of places. The rim runs along it from where it came to where it goes on.
            let mut along = next.place[axis] - before[axis];
            if let Some(period) = self.surface.periods[axis] {
                let way = (place - before).perp()[axis].signum() * self.sense();
                along = way
                    * (period - (period - along * way + period * 1e-6).rem_euclid(period) + period * 1e-6);
                last_pole = Some((corners.len() + 1, axis));
            }
            let ends = [before[axis], before[axis] + along];
            corners.extend(ends.map(|end| Corner { place: with(place, axis, end), ..corner }));
        }
        let mut shift = corners.pop()?.place - corners[0].place;
        if let Some((first, axis)) = last_pole {
            corners[first..].iter_mut().for_each(|corner| corner.place[axis] -= shift[axis]);
            shift[axis] = 0.0;
        }
        Some(Rim { corners, shift: self.unwrapped(DVec2::ZERO, shift) })
    }

    /// The outline, and then the holes within it.
    fn rings_of(&mut self, rims: Vec<Rim>) -> Option<Vec<Vec<Corner>>> {
        let (round, closed): (Vec<_>, Vec<_>) = rims.into_iter().partition(|rim| rim.shift != DVec2::ZERO);
        let mut rings: Vec<_> = closed.into_iter().map(|rim| rim.corners).collect();
        rings.sort_by(|a, b| area_of(b).abs().total_cmp(&area_of(a).abs()));
        match &round[..] {
            [] => {}
            [rim] => rings.insert(0, self.band(rim, &self.pole_beside(rim)?, &rings)),
            [rim, other] => rings.insert(0, self.band(rim, other, &rings)),
            _ => return None,
        }
        let middle = middle_of(&rings[0]);
        for hole in &mut rings[1..] {
            let shift = self.unwrapped(middle_of(hole), middle) - middle_of(hole);
            hole.iter_mut().for_each(|corner| corner.place += shift);
        }
        Some(rings)
    }

    /// The pole that closes a face whose only rim goes round the surface, as a rim that runs back.
    fn pole_beside(&self, rim: &Rim) -> Option<Rim> {
        let (across, start) = (rim.shift.abs().min_position(), rim.corners[0].place);
        let ends = self.surface.ranges[across].map(|end| with(start, across, end));
        let poles = ends.into_iter().filter(|&end| self.surface.idle_axis(end, self.precision).is_some());
        let to_left = |end: &DVec2| rim.shift.perp_dot(end - start) * self.sense();
        let place = poles.max_by(|a, b| to_left(a).total_cmp(&to_left(b)))?;
        Some(Rim { corners: vec![Corner { point: u32::MAX, place }], shift: -rim.shift })
    }

    /// The outline of what lies between two rims that go round the surface, cut open clear of the holes.
    fn band(&mut self, rim: &Rim, other: &Rim, holes: &[Vec<Corner>]) -> Vec<Corner> {
        let (along, across) = (rim.shift.abs().max_position(), rim.shift.abs().min_position());
        let gap = |a: DVec2, b: DVec2| (self.unwrapped(a, b) - b)[along].abs();
        let spans: Vec<_> = holes.iter().map(|hole| bounds_of(hole)).collect();
        let is_clear = |corner: &Corner| {
            spans.iter().all(|&[low, high]| gap(corner.place, low.midpoint(high)) > (high - low)[along] * 0.6)
        };
        let mut outline = opened_at(rim, rim.corners.iter().position(is_clear).unwrap_or(0));
        let (start, end) = (outline[0], outline[outline.len() - 1]);
        let distance = |&index: &usize| gap(other.corners[index].place, end.place);
        let nearest = (0..other.corners.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut back = opened_at(other, nearest.unwrap_or(0));
        if other.shift.dot(rim.shift) > 0.0 {
            back.reverse();
        }
        let mut first = self.unwrapped(back[0].place, end.place);
        if back[0].point == u32::MAX {
            first = with(back[0].place, along, end.place[along]);
            let pole = self.body.add_points([self.surface.at(first)]);
            back.iter_mut().for_each(|corner| corner.point = pole);
        } else if let Some(period) = self.surface.periods[across] {
            // On a ring, only the sense tells which way round the face lies.
            let way = rim.shift.perp()[across].signum() * self.sense();
            let is_ring = self
                .surface
                .idle_axis(with(first, across, self.surface.ranges[across][0]), self.precision)
                .is_none();
            if is_ring && (first - end.place)[across] * way <= period * 1e-9 {
                first[across] += way * period;
            }
        }
        let shift = first - back[0].place;
        back.iter_mut().for_each(|corner| corner.place += shift);

        let sides =
            self.surface.sides(across, [start.place.min(first), end.place.max(first)], self.precision);
        let mut seam = Vec::new();
        for place in (1..sides).map(|side| end.place.lerp(first, side as f64 / sides as f64)) {
            seam.push(Corner { point: self.body.add_points([self.surface.at(place)]), place });
        }
        outline.extend(seam.iter().chain(&back));
        outline.extend(seam.iter().rev().map(|corner| Corner { place: corner.place - rim.shift, ..*corner }));
        outline
    }

    fn fill(&mut self, rings: &[Vec<Corner>], smoothing: Smoothing) -> Option<()> {
        let [low, high] = bounds_of(&rings[0]);
        let [us, vs] = self.surface.grid([low, high], self.precision);
        // In cells of the grid, well-shaped triangles are those that follow the surface well.
        let cell = (high - low) / DVec2::new(us as f64, vs as f64);
        let in_cells = |corner: &Corner| (corner.place - low) / cell;
        let outlines: Vec<Vec<_>> = rings.iter().map(|ring| ring.iter().map(in_cells).collect()).collect();
        let mut crowded = FxHashSet::default();
        for ring in &outlines {
            for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let steps = (from.distance(*to) * 4.0).ceil().min(4096.0) as u32 + 1;
                crowded.extend(
                    (0..steps)
                        .map(|step| from.lerp(*to, f64::from(step) / f64::from(steps)).round().as_ivec2()),
                );
            }
        }
        let nodes = (1..us as i32).flat_map(|u| (1..vs as i32).map(move |v| glam::ivec2(u, v)));
        let grid: Vec<_> = nodes.filter(|node| !crowded.contains(node)).map(|node| node.as_dvec2()).collect();
        let triangles = polygon::fill_exactly(&outlines, &grid).filter(|triangles| !triangles.is_empty())?;

        let inner: Vec<DVec3> = grid.iter().map(|node| self.surface.at(low + node * cell)).collect();
        let first = self.body.add_points(inner);
        let points: Vec<_> = rings
            .iter()
            .flatten()
            .map(|corner| corner.point)
            .chain(first..first + grid.len() as u32)
            .collect();
        // The rim's own direction decides, since the neighbours agree with that.
        let is_anticlockwise = area_of(&rings[0]) > 0.0;
        for [a, b, c] in triangles.into_iter().map(|corners| corners.map(|corner| points[corner as usize])) {
            self.body.push(if is_anticlockwise { [a, b, c] } else { [a, c, b] }, smoothing);
        }
        Some(())
    }
}

/// A rim that goes round the surface, from one of its corners to the same one a turn later.
fn opened_at(rim: &Rim, first: usize) -> Vec<Corner> {
    let later =
        rim.corners[..=first].iter().map(|corner| Corner { place: corner.place + rim.shift, ..*corner });
    rim.corners[first..].iter().copied().chain(later).collect()
}

fn area_of(ring: &[Corner]) -> f64 {
    polygon::doubled_area(&Vec::from_iter(ring.iter().map(|corner| corner.place)))
}

fn bounds_of(ring: &[Corner]) -> [DVec2; 2] {
    let places = || ring.iter().map(|corner| corner.place);
    [places().fold(DVec2::INFINITY, DVec2::min), places().fold(DVec2::NEG_INFINITY, DVec2::max)]
}

fn middle_of(ring: &[Corner]) -> DVec2 {
    let [low, high] = bounds_of(ring);
    low.midpoint(high)
}
