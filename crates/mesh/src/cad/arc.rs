//! Arcs as polygons, of the same area if that is asked for.
//!
//! A polygon with its corners on a circle is too small: by 2.5% with 16 sides, and so is every volume
//! made from it. So an arc's ends can lie on the circle, and the corners between them a little outside.
//! A whole circle is four such arcs, so its width is exact too.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};
use pluck_model::geometry::circle_centre;

use super::spacing::MAX_STOPS;
use super::{Curve, Precision};

/// The angle of one side. It only ever halves, so that circles of about one size have the same sides.
pub(super) fn step(radius: f64, precision: Precision) -> f64 {
    let mut step = precision.turn;
    while radius * step * step / 8.0 > precision.chord && step > TAU / 1000.0 {
        step /= 2.0;
    }
    step
}

/// Rising angles, from `low` to `high`, at which an arc has its corners if they lie on it. Those between
/// the ends are whole steps from `phase`.
pub(super) fn angles([low, high]: [f64; 2], phase: f64, step: f64) -> Vec<f64> {
    let [first, last] = [low, high].map(|end| (end - phase) / step);
    // A corner near an end would make a sliver.
    let inner = ((first + 0.2).ceil() as i64..=(last - 0.2).floor() as i64).take(MAX_STOPS);
    [low].into_iter().chain(inner.map(|steps| phase + steps as f64 * step)).chain([high]).collect()
}

/// The angle in a circle's plane that points along one of the body's axes. Circles that have corners there
/// reach their true extent, and those on one axis have their corners in line.
pub(super) fn phase(x: DVec3, y: DVec3) -> f64 {
    if (x.length() - y.length()).abs() > x.length() * 1e-9 {
        return 0.0;
    }
    let flattest = (x.cross(y).normalize_or_zero().abs() * 1e4).round().min_position();
    y[flattest].atan2(x[flattest])
}

/// The corners, with both ends, of an arc of the unit circle that keeps its area. It runs either way, for at
/// most one turn.
pub(super) fn corners([from, to]: [f64; 2], radius: f64, precision: Precision) -> Vec<DVec2> {
    let sweep = (to - from).clamp(-TAU, TAU);
    let is_whole = sweep.abs() > TAU - 1e-9;
    let quarters = sweep.abs() / FRAC_PI_2;
    let pieces = if (quarters - quarters.round()).abs() < 1e-6 { quarters.round().max(1.0) } else { 1.0 };
    let sides = (sweep.abs() / pieces / step(radius, precision) - 1e-6).ceil().max(2.0);
    let angle = sweep / pieces / sides;
    // From the area of the sides' triangles: 2 * reach + (sides - 2) * reach² = sides * angle / sin(angle).
    let area = if angle == 0.0 { sides } else { sides * angle / angle.sin() };
    let reach = area / (1.0 + (1.0 + (sides - 2.0) * area).sqrt());
    let corner = |index: usize| {
        let direction = DVec2::from_angle(from + angle * index as f64);
        let direction = direction.map(|part| if part.abs() < 1e-14 { 0.0 } else { part });
        if index.is_multiple_of(sides as usize) { direction } else { direction * reach }
    };
    let count = (pieces * sides) as usize;
    (0..=count).map(|index| corner(if is_whole { index % count } else { index })).collect()
}

/// The arc from the first point through the second to the third, or the line if they are in a row.
pub fn arc_through([start, middle, end]: [DVec3; 3], precision: Precision) -> Vec<DVec3> {
    let (to_middle, to_end) = (middle - start, end - start);
    let normal = to_middle.cross(to_end);
    if normal.length() <= precision.gap * to_end.length() * 0.01 {
        return vec![start, middle, end];
    }
    let x = -circle_centre(to_middle, to_end);
    let y = normal.normalize().cross(x);
    let angle = (to_end + x).dot(y).atan2((to_end + x).dot(x)).rem_euclid(TAU);
    let mut points = Curve { span: [0.0, angle], ..Curve::ellipse(start - x, x, y) }.points(precision);
    points[0] = start;
    points.pop();
    points.push(end);
    points
}

/// A path with each corner rounded to its own radius, or to the largest that there is room for.
pub fn rounded(path: &[(DVec3, f64)], is_closed: bool, precision: Precision) -> Vec<DVec3> {
    let count = path.len();
    let neighbours = |index: usize| [(index + count - 1) % count, (index + 1) % count];
    let ways = |index: usize| neighbours(index).map(|other| path[other].0 - path[index].0);
    // How far from each corner its arc would begin.
    let setback = |index: usize| {
        let [back, on] = ways(index);
        let angle = back.angle_between(on);
        let is_corner = (is_closed || (1..count - 1).contains(&index)) && (1e-3..PI - 1e-3).contains(&angle);
        if is_corner { path[index].1.max(0.0) / (angle / 2.0).tan() } else { 0.0 }
    };
    let mut points = Vec::new();
    for (index, &(corner, _)) in path.iter().enumerate() {
        let wanted = setback(index);
        let room = |other: usize| path[other].0.distance(corner) / (wanted + setback(other));
        let setback = wanted * neighbours(index).map(room).into_iter().fold(1.0, f64::min);
        if setback <= precision.gap {
            points.push(corner);
            continue;
        }
        let [back, on] = ways(index).map(DVec3::normalize);
        let half = back.angle_between(on) / 2.0;
        let middle = corner + (back + on).normalize() * setback * (1.0 - half.sin()) / half.cos();
        points.extend(arc_through([corner + back * setback, middle, corner + on * setback], precision));
    }
    points.dedup_by(|next, kept| next.distance(*kept) <= precision.gap);
    points
}
