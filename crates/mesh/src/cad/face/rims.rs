//! Laying a face's rims flat, by the parameters of its surface.

use glam::DVec2;
use pluck_model::geometry::sides_of;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Corner, Maker};
use crate::cad::surface::with;

pub(super) struct Rim {
    pub corners: Vec<Corner>,
    /// How far from its start it ends, if it goes round the surface.
    pub shift: DVec2,
}

impl Maker<'_> {
    /// `None` if it is no more than a point.
    pub(super) fn laid_flat(&self, rim: &[u32]) -> Option<Rim> {
        let (surface, precision, count) = (self.surface, self.face.precision, rim.len());
        let position = |index: usize| self.face.points[rim[index % count] as usize];
        let pole_at = |index: usize| {
            surface.poles.iter().find(|pole| {
                let [before, after] =
                    [count - 1, 1].map(|step| position(index + step).distance(position(index)));
                pole.point.distance(position(index)) <= (precision.gap * 4.0).max(before.min(after) * 0.02)
            })
        };
        let start = (0..count).find(|&index| pole_at(index).is_none()).filter(|_| count > 1)?;
        let first = surface.locate(position(start));
        let allowed = (surface.at(first).distance(position(start)) * 4.0).max(precision.gap * 20.0);

        let mut corners = vec![Corner { point: rim[start], place: first }];
        let (mut pole_before, mut last_pole) = (None, None);
        for index in start + 1..=start + count {
            let (point, before) = (rim[index % count], corners[corners.len() - 1]);
            if let Some(pole) = pole_at(index) {
                let level = with(before.place, 1 - pole.along, pole.level);
                corners.push(Corner { point, place: surface.unwrapped(level, before.place) });
                pole_before = pole_before.or(Some((pole, before.place)));
                continue;
            }
            let Some((pole, came_from)) = pole_before.take() else {
                let place = surface.locate_next(before.place, position(index), allowed);
                corners.push(Corner { point, place });
                continue;
            };
            // A pole is a line of places. The rim runs along it from where it came to where it goes on.
            let axis = pole.along;
            let mut place = surface.unwrapped(surface.locate(position(index)), before.place);
            if let Some(period) = surface.periods[axis] {
                let way = (before.place - came_from).perp()[axis].signum() * self.sense();
                let ahead =
                    ((place - before.place)[axis] * way - period * 1e-4).rem_euclid(period) + period * 1e-4;
                place[axis] = before.place[axis] + way * ahead;
                last_pole = Some((corners.len(), axis));
            }
            corners.push(Corner { place: with(before.place, axis, place[axis]), ..before });
            corners.push(Corner { point, place });
        }
        let mut shift = surface.unwrapped(DVec2::ZERO, corners.pop()?.place - first);
        if let Some((after, axis)) = last_pole {
            corners[after..].iter_mut().for_each(|corner| corner.place[axis] -= shift[axis]);
            shift[axis] = 0.0;
        }
        corners.iter().all(|corner| corner.place.is_finite()).then_some(Rim { corners, shift })
    }
}

/// The rims without the sides that they run along both ways.
pub(super) fn without_seams(rims: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let sides: Vec<_> = rims.iter().flat_map(|rim| sides_of(rim)).collect();
    let all: FxHashSet<_> = sides.iter().copied().collect();
    let is_seam = |&[from, to]: &[u32; 2]| all.contains(&[to, from]);
    if !sides.iter().any(is_seam) {
        return rims.to_vec();
    }
    let mut onward = FxHashMap::<u32, Vec<u32>>::default();
    for &[from, to] in sides.iter().filter(|side| !is_seam(side)) {
        onward.entry(from).or_default().push(to);
    }
    let mut rims = Vec::new();
    for &[start, _] in &sides {
        let (mut rim, mut point) = (Vec::new(), start);
        while let Some(next) = onward.get_mut(&point).and_then(Vec::pop) {
            rim.push(point);
            point = next;
        }
        if !rim.is_empty() {
            rims.push(rim);
        }
    }
    rims
}
