//! Parts a closed surface where it touches itself along an edge or in a point.
//!
//! A file such as STL knows vertices only by their places, so the sides have to be moved a hair apart.

use std::f64::consts::TAU;

use glam::DVec3;
use pluck_model::asset::union_find::UnionFind;
use rustc_hash::FxHashMap;

use super::soup::{Side, Soup};
use super::tidy::height_of;

/// What touches, by where it is in the soup.
pub(super) struct Pinches {
    /// The sides on each edge that has more than two.
    pub edges: Vec<Vec<Side>>,
    /// The corners at points that have several fans of faces, each with a number for its fan.
    pub corners: Vec<(usize, u32)>,
}

impl Pinches {
    pub fn of(soup: &Soup) -> Self {
        let (mut edges, mut fans) = (Vec::new(), UnionFind::new(soup.faces.len() * 3));
        let next = |side: Side| side.corner - side.corner % 3 + (side.corner + 1) % 3;
        soup.for_each_edge(|sides| match *sides {
            [one, other] if soup.corners_from(one)[0] != soup.corners_from(other)[0] => {
                fans.union(one.corner, next(other));
                fans.union(next(one), other.corner);
            }
            _ => edges.push(sides.to_vec()),
        });
        let points = || soup.faces.iter().flat_map(|face| face.corners).enumerate();
        let mut fan_counts = vec![0_u32; soup.points.len()];
        for (corner, point) in points() {
            fan_counts[point as usize] += u32::from(fans.find(corner as u32) as usize == corner);
        }
        let pinched = points().filter(|&(_, point)| fan_counts[point as usize] > 1);
        Self { edges, corners: pinched.map(|(corner, _)| (corner, fans.find(corner as u32))).collect() }
    }
}

/// Moves by up to `distance`. Returns whether there was any pinch: the faces round it are then fresh.
pub(super) fn part(soup: &mut Soup, distance: f64) -> bool {
    let mut pinches = Pinches::of(soup);
    let is_any = !pinches.edges.is_empty() || !pinches.corners.is_empty();
    if !pinches.edges.is_empty() {
        let mut stops = FxHashMap::default();
        pinches.edges.into_iter().for_each(|sides| part_edge(soup, sides, distance, &mut stops));
        soup.split_sides(|corner, _| stops.get(&corner).copied());
        pinches = Pinches::of(soup);
    }
    part_points(soup, &pinches.corners, distance);
    is_any
}

/// Each wedge of solid gets a point of its own in the middle of the edge, a little within the wedge.
fn part_edge(soup: &mut Soup, sides: Vec<Side>, distance: f64, stops: &mut FxHashMap<u32, u32>) {
    let [start, end, _] = soup.corners_from(sides[0]);
    let [from, to] = [start, end].map(|point| soup.points[point as usize]);
    let (across, up) = (to - from).normalize_or(DVec3::Z).any_orthonormal_pair();
    let angle_of = |side: Side| {
        let offset = soup.points[soup.corners_from(side)[2] as usize] - from;
        offset.dot(up).atan2(offset.dot(across))
    };
    let mut fan: Vec<_> = sides.into_iter().map(|side| (angle_of(side), side)).collect();
    fan.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Going round, a wedge of solid starts at a face that runs against the edge.
    let first = fan.iter().position(|&(_, side)| soup.corners_from(side)[0] == end).unwrap_or(0);
    fan.rotate_left(first);
    for &[(angle, one), (next_angle, other)] in fan.as_chunks().0 {
        let middle = angle + (next_angle - angle).rem_euclid(TAU) / 2.0;
        let room = [one, other].map(|side| height_of(soup.positions(&soup.faces[side.face()])) / 4.0);
        let inward = (across * middle.cos() + up * middle.sin()) * distance.min(room[0]).min(room[1]);
        let stop = soup.add_point(from.midpoint(to) + inward);
        stops.extend([(one.corner, stop), (other.corner, stop)]);
    }
}

/// Each fan gets a point of its own, drawn a little towards its faces.
fn part_points(soup: &mut Soup, corners: &[(usize, u32)], distance: f64) {
    struct Pull {
        place: DVec3,
        way: DVec3,
        distance: f64,
    }
    let mut pulls = FxHashMap::default();
    for &(corner, fan) in corners {
        let positions = soup.positions(&soup.faces[corner / 3]);
        let place = positions[corner % 3];
        let [one, other] = [1, 2].map(|step| positions[(corner + step) % 3] - place);
        let pull = pulls.entry(fan).or_insert(Pull { place, way: DVec3::ZERO, distance });
        pull.way += (one.normalize_or_zero() + other.normalize_or_zero()) * one.angle_between(other).max(0.0);
        pull.distance = pull.distance.min(one.length() / 4.0);
    }
    let point_for = |(fan, pull): (u32, Pull)| {
        (fan, soup.add_point(pull.place + pull.way.normalize_or_zero() * pull.distance))
    };
    let points: FxHashMap<_, _> = pulls.into_iter().map(point_for).collect();
    for &(corner, fan) in corners {
        let face = &mut soup.faces[corner / 3];
        face.corners[corner % 3] = points[&fan];
        face.is_fresh = true;
    }
}
