//! From faces that cross to a solid that a file can hold.
//!
//! The exact cut has points that no file can state. Rounding them makes faces cross again, and cutting
//! those makes more such points. So each round tidies up what is finer than a tolerance, looks for what
//! still meets, in double and in single precision, and treats just that again with twice the tolerance.
//!
//! The tolerance starts at two millionths of the mesh's size, and grows to about a thousandth. Solids that
//! meet only along an edge or in a point are parted by four millionths, since a file would give that edge
//! four faces.

use std::sync::Mutex;

use glam::DVec3;
use pluck_model::geometry::Aabb;
use pluck_model::hash::hash_number;
use pluck_model::sync::lock;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::arrange::Arrangement;
use super::cells::{Rule, keep_boundary};
use super::soup::Soup;
use super::{Boolean, GoesOn, NoSolid, pinch, tidy};
use crate::clash::contact::{self, Contact, Triangle};
use crate::crossing::{Numbered, are_apart, for_each_pair, meet_exactly, shared_corners};
use crate::faults::is_flat;

const ROUNDS: u32 = 10;
/// With this many faulty faces after a few rounds, further rounds only make more.
const HOPELESS: usize = 200;
/// Cutting more would take minutes and gigabytes.
const MOST_PAIRS: usize = 1_500_000;

/// How STL and glTF will round the points.
#[derive(Clone, Copy)]
struct Rounding {
    origin: DVec3,
    /// The most that lies between neighbouring values.
    step: f64,
}

impl Rounding {
    /// What is far from the origin has to be moved there before it is written in single precision.
    fn within(bounds: Aabb) -> Self {
        let farthest =
            |origin: DVec3| (bounds.min - origin).abs().max((bounds.max - origin).abs()).max_element();
        let origin =
            if farthest(DVec3::ZERO) < 16.0 * bounds.diagonal() { DVec3::ZERO } else { bounds.center() };
        Self { origin, step: farthest(origin).max(bounds.size().max_element()) * f64::from(f32::EPSILON) }
    }

    fn of(self, point: DVec3) -> DVec3 {
        (point - self.origin).as_vec3().as_dvec3() + self.origin
    }
}

/// Leaves the boundary of what `rule` calls inside: each edge has two faces, and no two faces meet elsewhere.
pub(super) fn settle(soup: &mut Soup, rule: Rule, goes_on: GoesOn) -> Result<(), NoSolid> {
    let rounding = Rounding::within(soup.focus);
    let (reach, mut tolerance) = (8.0 * rounding.step, 16.0 * rounding.step);
    let pairs = keep_near_fresh(soup, reach, goes_on)?;
    let homes = press_flush_faces(soup, &pairs, reach);
    if !homes.is_empty() {
        keep_near_fresh(soup, reach, goes_on)?;
    }
    let arrangement = Arrangement::of(soup, goes_on)?;
    keep_boundary(soup, arrangement, rule, reach)?;
    homes.into_iter().for_each(|(point, home)| soup.points[point as usize] = home);

    for round in 0..ROUNDS {
        if !goes_on(1.0 - 0.5 / (round + 1) as f32) {
            return Err(NoSolid::Cancelled);
        }
        tidy::tidy(soup, tolerance);
        // With some room between its faces, a solid can be moved and scaled before it is rounded.
        let wants_room = round < ROUNDS / 2;
        let mut is_faulty = keep_faulty_fresh(soup, rounding, wants_room, goes_on)?;
        if !is_faulty && pinch::part(soup, 2.0 * tolerance) {
            is_faulty = keep_faulty_fresh(soup, rounding, wants_room, goes_on)?;
        }
        if !is_faulty {
            return if soup.faces.is_empty() { Err(NoSolid::Empty) } else { Ok(()) };
        }
        if round >= 3 && soup.faces.iter().filter(|face| face.is_fresh).count() > HOPELESS {
            break;
        }
        shake(soup, rounding, if round == 0 { 0.0 } else { tolerance });
        keep_near_fresh(soup, reach, goes_on)?;
        let arrangement = Arrangement::of(soup, goes_on)?;
        keep_boundary(soup, arrangement, Rule::Of(Boolean::Union), tolerance / 2.0)
            .or(Err(NoSolid::Tangled))?;
        tolerance *= 2.0;
    }
    Err(NoSolid::Tangled)
}

/// Where very many faces nearly lie on each other, as in a whole building, [`settle`] may fail. Then all points
/// are first moved a little, each in its own way. Returns the result, and how far they have moved at most.
pub(super) fn settle_or_shake(
    start: impl Fn() -> Soup,
    rule: Rule,
    goes_on: GoesOn,
) -> Result<(Soup, f64), NoSolid> {
    for steps in [0.0, 256.0, 2048.0] {
        let mut soup = start();
        let rounding = Rounding::within(soup.focus);
        if steps > 0.0 {
            shake(&mut soup, rounding, steps * rounding.step);
        }
        match settle(&mut soup, rule, goes_on) {
            Err(NoSolid::Tangled) => {}
            result => return result.map(|()| (soup, 2.0 * steps * rounding.step)),
        }
    }
    Err(NoSolid::Tangled)
}

/// The pairs for which `holds` does, of which at least one is fresh, in order.
fn pairs_where(
    soup: &Soup,
    reach: f64,
    goes_on: GoesOn,
    holds: impl Fn(&[DVec3; 3], &[DVec3; 3]) -> bool + Sync,
) -> Result<Vec<[u32; 2]>, NoSolid> {
    let pairs = Mutex::new(Vec::new());
    let visit = |one: &Numbered, other: &Numbered| {
        if holds(&one.corners, &other.corners) {
            lock(&pairs).push([one.number.min(other.number), one.number.max(other.number)]);
        }
    };
    for_each_pair(soup, soup.bounds, reach, &|| goes_on(0.0) && lock(&pairs).len() <= MOST_PAIRS, visit);
    let mut pairs = std::mem::take(&mut *lock(&pairs));
    pairs.sort_unstable();
    match pairs.len() {
        _ if !goes_on(0.0) => Err(NoSolid::Cancelled),
        0..=MOST_PAIRS => Ok(pairs),
        _ => Err(NoSolid::Tangled),
    }
}

/// Afterwards just those faces are fresh that an arrangement has to cut or to sort. Returns the near pairs.
fn keep_near_fresh(soup: &mut Soup, reach: f64, goes_on: GoesOn) -> Result<Vec<[u32; 2]>, NoSolid> {
    tidy::close_over_flat_faces(soup);
    let pairs = pairs_where(soup, reach, goes_on, |one, other| !are_apart(one, other, reach))?;
    let mut crowded = Vec::new();
    soup.for_each_edge(|sides| {
        crowded.extend(sides.iter().filter(|_| sides.len() > 2).map(|side| side.face() as u32))
    });
    keep_fresh(soup, |corners| tidy::height_of(corners) < reach, &[pairs.as_flattened(), &crowded].concat());
    Ok(pairs)
}

/// Afterwards just those faces are fresh that meet another or have no area. Returns whether there are any.
fn keep_faulty_fresh(
    soup: &mut Soup,
    rounding: Rounding,
    wants_room: bool,
    goes_on: GoesOn,
) -> Result<bool, NoSolid> {
    let rounded = |corners: &[DVec3; 3]| corners.map(|corner| rounding.of(corner));
    let meet = |one: &[DVec3; 3], other: &[DVec3; 3]| {
        !are_apart(one, other, rounding.step / 64.0)
            && !is_flat(*one)
            && !is_flat(*other)
            && meet_exactly(one, other)
    };
    let pairs = pairs_where(soup, 2.0 * rounding.step, goes_on, |one, other| {
        if wants_room && !are_apart(one, other, 2.0 * rounding.step) {
            return true;
        }
        let [ours, theirs] = [one, other].map(rounded);
        // Points that only rounding makes one would pass for a corner that the faces share.
        meet(one, other)
            || shared_corners(one, other) != shared_corners(&ours, &theirs)
            || meet(&ours, &theirs)
    })?;
    keep_fresh(soup, |corners| is_flat(corners) || is_flat(rounded(&corners)), pairs.as_flattened());
    Ok(soup.faces.iter().any(|face| face.is_fresh))
}

fn keep_fresh(soup: &mut Soup, stays_fresh: impl Fn([DVec3; 3]) -> bool + Sync, others: &[u32]) {
    let points = &soup.points;
    soup.faces.par_iter_mut().with_min_len(4096).filter(|face| face.is_fresh).for_each(|face| {
        face.is_fresh = stays_fresh(face.corners.map(|corner| points[corner as usize]));
    });
    others.iter().for_each(|&face| soup.faces[face as usize].is_fresh = true);
}

/// Of two faces that lie on each other but for rounding, the later one is pressed just past the other. Or a
/// cutter could leave a skin, and a union a crack. Returns the moved points, with where they belong.
fn press_flush_faces(soup: &mut Soup, pairs: &[[u32; 2]], reach: f64) -> FxHashMap<u32, DVec3> {
    let push_for = |&pair: &[u32; 2]| {
        let [one, other] = pair.map(|face| Triangle::new(soup.positions(&soup.faces[face as usize])));
        let is_parallel = one.normal.dot(other.normal).abs() > 0.999;
        let Contact::Flat(_) = is_parallel.then(|| contact::between(&one, &other, reach))?? else {
            return None;
        };
        let gap = |of: &Triangle, base: &Triangle| {
            of.corners.iter().map(|&corner| base.height_of(corner).abs()).fold(0.0, f64::max)
        };
        let gap = gap(&one, &other).min(gap(&other, &one)).min(reach);
        (gap > 0.0).then_some((pair[1], other.normal, gap * 1.01 + reach / 512.0))
    };
    let mut homes = FxHashMap::default();
    for (face, normal, push) in pairs.par_iter().filter_map(push_for).collect::<Vec<_>>() {
        for corner in soup.faces[face as usize].corners {
            let point = &mut soup.points[corner as usize];
            let home = *homes.entry(corner).or_insert(*point);
            *point += normal * (push - (*point - home).dot(normal)).max(0.0);
        }
    }
    if !homes.is_empty() {
        soup.faces
            .iter_mut()
            .for_each(|face| face.is_fresh |= face.corners.iter().any(|at| homes.contains_key(at)));
    }
    homes
}

/// Moves the points of fresh faces outward, each by one to two times `distance`, and rounds them. Faces that
/// nearly lie on each other then clearly overlap.
fn shake(soup: &mut Soup, rounding: Rounding, distance: f64) {
    let is_fresh = soup.fresh_points();
    let mut normals = FxHashMap::<u32, DVec3>::default();
    for face in &soup.faces {
        for step in (0..3).filter(|&step| is_fresh[face.corners[step] as usize]) {
            let [place, next, last] =
                [0, 1, 2].map(|ahead| soup.points[face.corners[(step + ahead) % 3] as usize]);
            let angle = (next - place).angle_between(last - place).max(0.0);
            *normals.entry(face.corners[step]).or_default() +=
                soup.area_vector(face).normalize_or_zero() * angle;
        }
    }
    let mut moved = FxHashMap::default();
    for (point, normal) in normals {
        let share = 1.0 + hash_number(point) as f64 / u64::MAX as f64;
        let place = rounding.of(soup.points[point as usize] + normal.normalize_or_zero() * distance * share);
        moved.insert(point, soup.add_point(place));
    }
    soup.renumber(|_, point| if is_fresh[point as usize] { moved[&point] } else { point });
    // An arrangement knows points by their places.
    tidy::join_near_points(soup, 0.0);
}
