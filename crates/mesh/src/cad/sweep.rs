//! Bodies that a profile leaves as it moves: from section to section, round an axis, or along a path.

use glam::{DAffine3, DQuat, DVec3};
use pluck_model::asset::Smoothing;

use super::{Facets, Precision, Profile, arc};

/// The cosine of the largest turn that a curve's facets make.
const GENTLE_TURN: f64 = 0.85;

/// The body through `sections`, each of which has a place for every corner of the profile. If the last
/// is the first again, the body is a ring and has no caps.
pub fn loft(profile: &Profile, sections: &[Vec<DVec3>]) -> Facets {
    let mut body = Facets { points: sections.concat(), ..Facets::default() };
    let [first, .., last] = sections else { return Facets::default() };
    let (width, is_ring) = (first.len() as u32, sections.len() > 2 && first == last);
    let spine: Vec<_> =
        sections.iter().map(|section| section.iter().sum::<DVec3>() / f64::from(width)).collect();
    let lengthwise = curved_stretches(&spine[..spine.len() - usize::from(is_ring)], is_ring);
    let mut start = 0;
    for ring in &profile.rings {
        let count = ring.len() as u32;
        let outline: Vec<_> = ring.iter().map(|point| point.extend(0.0)).collect();
        for (side, across) in (0..).zip(curved_stretches(&outline, !profile.is_open())) {
            for (section, along) in (0..).zip(&lengthwise) {
                let [a, b] = [side, (side + 1) % count].map(|corner| section * width + start + corner);
                let smoothing = match (across, *along) {
                    (None, None) => Smoothing::Off,
                    // Neighbours that a crease parts differ in one of these numbers.
                    _ => Smoothing::Group(across.unwrap_or(side) ^ (along.unwrap_or(section) << 16)),
                };
                body.push([a, b, b + width], smoothing);
                body.push([a, b + width, a + width], smoothing);
            }
        }
        start += count;
    }
    let top = (sections.len() as u32 - 1) * width;
    for &[a, b, c] in profile.triangles.iter().filter(|_| !is_ring) {
        body.push([a, c, b], Smoothing::Off);
        body.push([a + top, b + top, c + top], Smoothing::Off);
    }
    if profile.is_open() { body.welded() } else { body.welded().turned_outward() }
}

/// For each side of a path that is part of a curve, the number of the curve's first side.
/// One gentle turn alone is a corner.
fn curved_stretches(path: &[DVec3], is_closed: bool) -> Vec<Option<u32>> {
    let sides = path.len().saturating_sub(usize::from(!is_closed));
    let way = |side: usize| (path[(side % sides + 1) % path.len()] - path[side % sides]).normalize_or_zero();
    let is_gentle = |corner: usize| {
        (is_closed || !corner.is_multiple_of(sides))
            && (GENTLE_TURN..1.0 - 1e-9).contains(&way(corner + sides - 1).dot(way(corner)))
    };
    let is_smooth =
        |corner: usize| is_gentle(corner) && (is_gentle(corner + 1) || is_gentle(corner + sides - 1));
    let first_corner = (0..sides).find(|&corner| !is_smooth(corner)).unwrap_or(0);
    let (mut stretches, mut first) = (vec![None; sides], first_corner);
    for side in (first_corner..first_corner + sides).map(|side| side % sides) {
        if !is_smooth(side) {
            first = side;
        }
        stretches[side] = (is_smooth(side) || is_smooth(side + 1)).then_some(first as u32);
    }
    stretches
}

/// Turns a profile in the XY plane about the Z axis of `axis`, and changes it into `end` on the way.
pub fn revolve(
    profile: &Profile,
    end: &Profile,
    axis: &DAffine3,
    angle: f64,
    precision: Precision,
) -> Facets {
    let on_axis =
        |point: DVec3| if point.truncate().length() <= precision.gap { DVec3::Z * point.z } else { point };
    let [start, end] = [profile, end]
        .map(|profile| Vec::from_iter(profile.placed(&axis.inverse()).into_iter().map(on_axis)));
    let radius = start.iter().chain(&end).map(|point| point.truncate().length()).fold(0.0, f64::max);
    let turns = arc::corners([0.0, angle], radius, precision);
    let section = |(index, turn): (usize, &glam::DVec2)| {
        let share = index as f64 / (turns.len() - 1) as f64;
        let points = start.iter().zip(&end).map(|(from, to)| from + (to - from) * share);
        points.map(|point| axis.transform_point3(turn.rotate(point.truncate()).extend(point.z))).collect()
    };
    loft(profile, &turns.iter().enumerate().map(section).collect::<Vec<_>>())
}

/// Where a profile stands at each point of a path, with Z along it. At a corner it halves the angle and
/// is stretched, so that the body keeps its thickness. Its X leans towards what `reference` gives for
/// a point, or else twists as little as it can.
pub fn frames_along(
    path: &[DVec3],
    reference: impl Fn(DVec3) -> Option<DVec3>,
    precision: Precision,
) -> Vec<DAffine3> {
    let mut path = path.to_vec();
    path.dedup_by(|next, kept| next.distance(*kept) <= precision.gap);
    let ways: Vec<_> = path.array_windows().map(|[from, to]| (to - from).normalize()).collect();
    let (Some(&first), Some(&last)) = (ways.first(), ways.last()) else { return Vec::new() };
    let is_closed = ways.len() > 2 && path[0].distance(path[ways.len()]) <= precision.gap;
    let (mut x, mut frames) = (first.any_orthonormal_vector(), Vec::<DAffine3>::new());
    for (index, &point) in path.iter().enumerate() {
        let (before, after) = match index {
            _ if is_closed && index.is_multiple_of(ways.len()) => (last, first),
            0 => [tangent_at_start(path.iter().copied()); 2].into(),
            _ if index == ways.len() => [-tangent_at_start(path.iter().rev().copied()); 2].into(),
            _ => (ways[index - 1], ways[index]),
        };
        let z = (before + after).normalize_or(before);
        let carried = DQuat::from_rotation_arc(ways[index.saturating_sub(1)], z) * x;
        let leaning = reference(point).map(|towards| towards.reject_from_normalized(z));
        x = leaning.filter(|leaning| leaning.length() > 1e-6).unwrap_or(carried).normalize();
        let (bend, stretch) = ((after - before).normalize_or_zero(), z.dot(before).max(0.2).recip() - 1.0);
        let stretched = |axis: DVec3| axis + bend * bend.dot(axis) * stretch;
        frames.push(DAffine3::from_cols(stretched(x), stretched(z.cross(x)), z, point));
        x = DQuat::from_rotation_arc(z, ways[index.min(ways.len() - 1)]) * x;
    }
    if is_closed {
        frames[ways.len()] = frames[0];
    }
    frames
}

/// If the path starts with the even sides of an arc, the arc's tangent. Otherwise the first side's direction.
fn tangent_at_start(path: impl Iterator<Item = DVec3>) -> DVec3 {
    let points: Vec<_> = path.take(5).collect();
    let sides: Vec<_> = points.array_windows().map(|[from, to]| to - from).collect();
    let is_even = |[one, next]: &[DVec3; 2]| {
        one.normalize().dot(next.normalize()) > GENTLE_TURN
            && (one.length() / next.length() - 1.0).abs() < 0.05
    };
    if sides.len() < 4 || !sides.array_windows().all(is_even) {
        return sides[0].normalize();
    }
    // The first side is askew, since an arc's end lies further in than its other corners.
    let [second, third] = [sides[1], sides[2]].map(DVec3::normalize);
    let (axis, angle) = DQuat::from_rotation_arc(third, second).to_axis_angle();
    DQuat::from_axis_angle(axis, angle * 1.5) * second
}
