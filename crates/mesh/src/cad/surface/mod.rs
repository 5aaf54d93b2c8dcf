//! Surfaces: the point at two parameters, and where they close on themselves or shrink to a point.

mod lines;
mod locate;
mod recognise;

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pluck_model::lists::greatest_by;

use super::{Curve, Form, Polyline, Precision, SplineSurface};

#[derive(Clone, Debug)]
pub struct Surface {
    shape: Shape,
    /// How far it lies from its shape, along the normal.
    offset: f64,
    /// The ends of each parameter, as far as the surface states them.
    pub(super) ranges: [[f64; 2]; 2],
    /// After how much each parameter comes round again.
    pub(super) periods: [Option<f64>; 2],
    pub(super) poles: Vec<Pole>,
}

#[derive(Clone, Debug)]
enum Shape {
    /// u and v are lengths along the frame's X and Y.
    Plane { frame: DAffine3 },
    /// u is the curve's parameter, and v counts steps of `way`. `shadow` is the curve seen along that.
    Extruded { curve: Curve, shadow: Curve, way: DVec3 },
    /// u is the angle about the frame's Z, and v the parameter of a curve in its XZ plane.
    Revolved { curve: Curve, frame: DAffine3 },
    /// `seeds` are places on it, from which a search starts.
    Spline { spline: SplineSurface, seeds: OnceLock<Vec<(DVec2, DVec3)>> },
}

/// A line of places that are all one point, as a cone's tip is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pole {
    pub point: DVec3,
    /// The parameter that makes no difference there.
    pub along: usize,
    /// The value of the parameter that is not `along`.
    pub level: f64,
}

impl Surface {
    fn new(shape: Shape, ranges: [[f64; 2]; 2], periods: [Option<f64>; 2]) -> Self {
        Self { shape, offset: 0.0, ranges, periods, poles: Vec::new() }
    }

    /// The frame's axes are square to each other, and of unit length.
    pub fn plane(frame: DAffine3) -> Self {
        Self::new(Shape::Plane { frame }, [[0.0, 1.0]; 2], [None; 2])
    }

    pub fn extruded(curve: Curve, way: DVec3) -> Self {
        let axis = way.normalize();
        let [x, y, z] = DVec3::AXES.map(|column| column.reject_from_normalized(axis));
        let shadow = curve.clone().transformed(&DAffine3::from_mat3(DMat3::from_cols(x, y, z)));
        let (ranges, periods) = ([curve.span, [0.0, 1.0]], [curve.period(), None]);
        Self::new(Shape::Extruded { curve, shadow, way }, ranges, periods)
    }

    /// u starts where the curve lies.
    pub fn revolved(curve: Curve, origin: DVec3, axis: DVec3) -> Self {
        let outwards = [0.5, 0.2, 0.8].map(|share| (curve.at_share(share) - origin).reject_from(axis));
        let x = greatest_by(outwards, DVec3::length).unwrap_or_default();
        let z = axis.normalize();
        let x = x.normalize_or(z.any_orthonormal_vector());
        let frame = DAffine3::from_mat3_translation(DMat3::from_cols(x, z.cross(x), z), origin);
        Self::turned(in_one_plane(curve.transformed(&frame.inverse())), frame)
    }

    /// A curve in a frame's XZ plane, turned about its Z. Where the curve crosses the axis, only what
    /// lies towards X counts.
    pub fn turned(mut curve: Curve, frame: DAffine3) -> Self {
        let (mut period, mut levels) = (curve.period(), Vec::new());
        match curve.form {
            Form::Line { origin, step } if step.x.abs() > step.z.abs() * 1e-9 => {
                levels.push(-origin.x / step.x)
            }
            Form::Line { .. } => {}
            Form::Ellipse { centre, x, y } => {
                let (reach, outermost) = (x.x.hypot(y.x), y.x.atan2(x.x));
                if centre.x < reach * (1.0 + 1e-9) {
                    let half = (-centre.x / reach).clamp(-1.0, 1.0).acos();
                    levels = vec![outermost - half, outermost + half];
                    let is_forward = curve.span[0] <= curve.span[1];
                    if (curve.span[1] - curve.span[0]).abs() > 2.0 * half - 1e-9 {
                        curve.span = if is_forward { [levels[0], levels[1]] } else { [levels[1], levels[0]] };
                    }
                    period = None;
                }
            }
            _ => {
                let radii = [0.2, 0.5, 0.8].map(|share| curve.at_share(share).x.abs());
                let widest = radii.into_iter().fold(0.0, f64::max);
                levels.extend(curve.span.into_iter().filter(|&end| curve.at(end).x.abs() <= widest * 1e-4));
            }
        }
        let on_axis = |level: f64| frame.transform_point3(DVec3::Z * curve.at(level).z);
        let pole = |level: f64| Pole { point: on_axis(level), along: 0, level };
        let (poles, ranges) = (levels.into_iter().map(pole).collect(), [[0.0, TAU], curve.span]);
        Self { poles, ..Self::new(Shape::Revolved { curve, frame }, ranges, [Some(TAU), period]) }
    }

    /// A torus round a frame's Z, or with no `major` radius a sphere.
    pub fn ring(frame: DAffine3, major: f64, minor: f64) -> Self {
        Self::turned(Curve::ellipse(DVec3::X * major, DVec3::X * minor, DVec3::Z * minor), frame)
    }

    pub fn spline(spline: SplineSurface, precision: Precision) -> Self {
        let ranges = spline.knots.each_ref().map(|knots| knots.range());
        let (mut periods, mut poles) = ([None; 2], Vec::new());
        for (across, along) in [(0, 1), (1, 0)] {
            let ([first, last], [from, to]) = (ranges[across], ranges[along]);
            let line = |level: f64| {
                let place = |share: f64| with(DVec2::splat(level), along, from + (to - from) * share);
                [0.0, 0.37, 0.71, 1.0].map(|share| spline.with_tangents(place(share))[0])
            };
            let apart = |one: [DVec3; 4], other: [DVec3; 4]| {
                (0..4).map(|index| one[index].distance(other[index])).fold(0.0, f64::max)
            };
            let [start, middle, end] = [first, first.midpoint(last), last].map(line);
            if apart(start, end) < apart(start, middle) * 1e-3 {
                periods[across] = Some(last - first);
            }
            let width = apart(middle, [middle[0]; 4]);
            for (side, level) in [(start, first), (end, last)] {
                if apart(side, [side[0]; 4]) <= (precision.gap * 4.0).clamp(width * 1e-4, width * 1e-2) {
                    poles.push(Pole { point: side[0], along, level });
                }
            }
        }
        Self { poles, ..Self::new(Shape::Spline { spline, seeds: OnceLock::new() }, ranges, periods) }
    }

    /// Moved along its normal.
    pub fn offset_by(mut self, distance: f64) -> Self {
        self.offset += distance * self.handedness();
        let middle = self.middle();
        let moved = |pole: &Pole| Pole { point: self.at(with(middle, 1 - pole.along, pole.level)), ..*pole };
        self.poles = self.poles.iter().map(moved).collect();
        self
    }

    /// What the part of a turned curve beyond the axis makes: a cone's other half, or the core of a torus
    /// that runs through itself.
    pub fn other_sheet(&self) -> Option<Self> {
        let Shape::Revolved { curve, frame } = &self.shape else { return None };
        let mut curve = curve.clone();
        if let Form::Ellipse { .. } = curve.form {
            curve.span = if self.handedness() > 0.0 { [0.0, TAU] } else { [TAU, 0.0] };
        }
        let half_turn = DAffine3::from_scale(DVec3::new(-1.0, -1.0, 1.0));
        (!self.poles.is_empty()).then(|| Self::turned(curve.transformed(&half_turn), *frame * half_turn))
    }

    /// The same sphere, with its poles away from the points. `None` for any other surface.
    pub(super) fn sphere_clear_of(&self, points: &[DVec3]) -> Option<Self> {
        let Shape::Revolved { curve: Curve { form: Form::Ellipse { centre, x, y }, .. }, frame } = self.shape
        else {
            return None;
        };
        let radius = x.length();
        if centre.x.abs().max((y.length() - radius).abs()) > radius * 1e-9 || self.offset != 0.0 {
            return None;
        }
        let middle = frame.transform_point3(centre);
        let nearness = |axis: DVec3| {
            points.iter().map(|point| (point - middle).dot(axis).abs() / radius).fold(0.0, f64::max)
        };
        let ways = [
            [0, 0, 1],
            [1, 0, 0],
            [0, 1, 0],
            [1, 1, 0],
            [1, -1, 0],
            [1, 0, 1],
            [1, 0, -1],
            [0, 1, 1],
            [0, 1, -1],
            [1, 1, 1],
            [1, -1, 1],
            [1, 1, -1],
            [1, -1, -1],
        ];
        let mut axes =
            ways.into_iter().map(|way| frame.matrix3 * glam::IVec3::from(way).as_dvec3().normalize());
        let least = |one: &DVec3, other: &DVec3| nearness(*one).total_cmp(&nearness(*other));
        let z = axes.clone().find(|&axis| nearness(axis) < 0.8).or_else(|| axes.by_ref().min_by(least))?;
        let across = frame.x_axis.reject_from_normalized(z).try_normalize();
        let x_axis = across.filter(|_| frame.x_axis.dot(z).abs() < 0.9).unwrap_or(frame.y_axis);
        let mut sphere = Self::ring(DAffine3::from_cols(x_axis, z.cross(x_axis), z, middle), 0.0, radius);
        if x.cross(y).y * self.handedness() > 0.0 {
            sphere.ranges[1].reverse();
        }
        Some(sphere)
    }

    pub fn is_plane(&self) -> bool {
        matches!(self.shape, Shape::Plane { .. })
    }

    /// Whether it has no rim of its own, as a sphere and a torus haven't.
    pub(super) fn is_closed(&self) -> bool {
        match self.periods {
            [Some(_), Some(_)] => true,
            [None, None] => false,
            _ => self.poles.len() == 2,
        }
    }

    /// Whether it goes on without end.
    pub fn is_endless(&self) -> bool {
        match &self.shape {
            Shape::Plane { .. } | Shape::Extruded { .. } => true,
            Shape::Revolved { curve, .. } => matches!(curve.form, Form::Line { .. }),
            Shape::Spline { .. } => false,
        }
    }

    /// The values of one parameter from one to another. If it comes round again, there are two ways between them.
    pub fn range_between(&self, axis: usize, [from, to]: [f64; 2], is_forward: bool) -> [f64; 2] {
        match self.periods[axis] {
            Some(period) if (to > from) != is_forward || to == from => {
                [from, if is_forward { to + period } else { to - period }]
            }
            _ => [from, to],
        }
    }

    pub fn at(&self, place: DVec2) -> DVec3 {
        let point = self.with_tangents(place)[0];
        if self.offset == 0.0 { point } else { point + self.normal_at(place) * self.offset }
    }

    /// The shape's point, and its tangents along u and v.
    fn with_tangents(&self, place: DVec2) -> [DVec3; 3] {
        match &self.shape {
            Shape::Plane { frame } => [frame.transform_point3(place.extend(0.0)), frame.x_axis, frame.y_axis],
            Shape::Extruded { curve, way, .. } => {
                let [point, tangent] = curve.with_tangent(place.x);
                [point + way * place.y, tangent, *way]
            }
            Shape::Revolved { curve, frame } => {
                let ([point, tangent], (sin, cos)) = (curve.with_tangent(place.y), place.x.sin_cos());
                let out = frame.x_axis * cos + frame.y_axis * sin;
                let round = frame.y_axis * cos - frame.x_axis * sin;
                let placed = frame.translation + out * point.x + frame.z_axis * point.z;
                [placed, round * point.x, out * tangent.x + frame.z_axis * tangent.z]
            }
            Shape::Spline { spline, .. } => {
                let wrapped = |axis: usize| match (self.periods[axis], self.ranges[axis]) {
                    (Some(period), [first, last]) if !(first..=last).contains(&place[axis]) => {
                        first + (place[axis] - first).rem_euclid(period)
                    }
                    _ => place[axis],
                };
                spline.with_tangents(DVec2::new(wrapped(0), wrapped(1)))
            }
        }
    }

    /// The unit vector square to the tangents along u and v, in that order. Where they give none, as at a pole,
    /// it is that of a place just beside.
    pub(super) fn normal_at(&self, place: DVec2) -> DVec3 {
        self.point_and_normal(place, self.middle())[1]
    }

    /// Where the normal must be taken from beside the place, that is on the side of `towards`.
    pub(super) fn point_and_normal(&self, place: DVec2, towards: DVec2) -> [DVec3; 2] {
        let [point, u, v] = self.with_tangents(place);
        let is_at_pole = self.poles.iter().any(|pole| place[1 - pole.along] == pole.level);
        let mut normal = u.cross(v);
        if is_at_pole || normal.length_squared() <= u.length_squared() * v.length_squared() * 1e-6 {
            // A spline's control points are rarely exact enough for a shorter step.
            let step = if matches!(self.shape, Shape::Spline { .. }) { 0.01 } else { 1e-9 };
            let [_, u, v] = self.with_tangents(place.lerp(towards, step));
            normal = u.cross(v);
        }
        let normal = normal.normalize_or_zero();
        [point + normal * self.offset, normal]
    }

    fn middle(&self) -> DVec2 {
        DVec2::from(self.ranges.map(|[from, to]| from.midpoint(to)))
    }

    /// The unit normal near a point.
    pub fn normal_near(&self, point: DVec3) -> DVec3 {
        self.normal_at(self.locate(point)) * self.handedness()
    }

    /// -1 if the surface's own direction is against one of the parameters.
    pub(super) fn handedness(&self) -> f64 {
        self.ranges.map(|[from, to]| (to - from).signum()).iter().product()
    }

    /// How far a point lies from it.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.at(self.locate(point)).distance(point)
    }

    /// The same place, by the parameters that are nearest to `near`.
    pub(super) fn unwrapped(&self, place: DVec2, near: DVec2) -> DVec2 {
        let turns = |axis: usize| {
            self.periods[axis].map_or(0.0, |period| ((near - place)[axis] / period).round() * period)
        };
        place + DVec2::new(turns(0), turns(1))
    }
}

/// A curve in the XZ plane that makes the same surface about Z.
fn in_one_plane(curve: Curve) -> Curve {
    const SIDES: usize = 1024;
    let [from, to] = curve.span;
    let stop = |index: usize| match curve.form {
        // A skew line has no ends, and makes a hyperbola that bends most at its waist.
        Form::Line { origin, step } if step.truncate().length() > 0.0 => {
            let (origin, step) = (origin.truncate(), step.truncate());
            let spread = (12.0 * (index as f64 / SIDES as f64 - 0.5)).sinh();
            (origin.perp_dot(step).abs() * spread - origin.dot(step)) / step.length_squared()
        }
        _ => from.min(to) + (to - from).abs() * index as f64 / SIDES as f64,
    };
    let size = curve.at(from).distance(curve.at(from + (to - from) / PI));
    let is_in_it = |point: DVec3| point.y.abs() <= point.x.abs() * 1e-4 + size * 1e-4;
    if (0..=SIDES).step_by(SIDES / 4).all(|index| is_in_it(curve.at(stop(index)))) {
        return curve;
    }
    let stops: Vec<_> = (0..=SIDES).map(stop).collect();
    let turned_in = |point: DVec3| DVec3::new(point.truncate().length(), 0.0, point.z);
    let points = stops.iter().map(|&stop| turned_in(curve.at(stop))).collect();
    Curve { form: Form::Polyline(Polyline { points, stops }), span: curve.span }
}

/// `place` with one parameter changed.
pub(super) fn with(mut place: DVec2, axis: usize, value: f64) -> DVec2 {
    place[axis] = value;
    place
}

/// The places at which the ranges of u and v start, and at which they end.
pub(super) fn corners_of([u, v]: [[f64; 2]; 2]) -> [DVec2; 2] {
    [DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1])]
}
