//! Curved surfaces: the point at two parameters, and the parameters of a point.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat2, DMat3, DVec2, DVec3};

use super::{Curve, Form, Precision, SplineSurface, arc, curve};

const MAX_SIDES: usize = 256;

#[derive(Clone, Debug)]
pub struct Surface {
    shape: Shape,
    /// The ends of each parameter, as far as the surface states them.
    pub(super) ranges: [[f64; 2]; 2],
    /// After how much each parameter comes round again.
    pub(super) periods: [Option<f64>; 2],
}

#[derive(Clone, Debug)]
enum Shape {
    /// u is the curve's parameter, and v counts steps of `way`. `shadow` is the curve seen along that.
    Extruded { curve: Curve, shadow: Curve, way: DVec3 },
    /// u is the angle about the frame's Z, and v the parameter of a curve in its XZ plane.
    Revolved { curve: Curve, frame: DAffine3, inverse: DAffine3 },
    /// `seeds` are places on it, from which a search starts.
    Spline { spline: SplineSurface, seeds: Vec<(DVec2, DVec3)> },
}

impl Surface {
    pub fn extruded(curve: Curve, way: DVec3) -> Self {
        let axis = way.normalize();
        let [x, y, z] = DVec3::AXES.map(|column| column.reject_from_normalized(axis));
        let shadow = curve.clone().transformed(&DAffine3::from_mat3(DMat3::from_cols(x, y, z)));
        let period = curve.cycle().map(|[first, last]| last - first);
        Self {
            ranges: [curve.span, [0.0, 1.0]],
            periods: [period, None],
            shape: Shape::Extruded { curve, shadow, way },
        }
    }

    /// `curve` lies in one plane with the axis.
    pub fn revolved(curve: Curve, origin: DVec3, axis: DVec3) -> Self {
        let [from, to] = curve.span;
        let outwards =
            [0.5, 0.2, 0.8].map(|share| (curve.at(from + (to - from) * share) - origin).reject_from(axis));
        let x = outwards.into_iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let z = axis.normalize();
        let x = x.normalize_or(z.any_orthonormal_vector());
        let frame = DAffine3::from_mat3_translation(DMat3::from_cols(x, z.cross(x), z), origin);
        let (inverse, period) = (frame.inverse(), curve.cycle().map(|[first, last]| last - first));
        Self {
            ranges: [[0.0, TAU], curve.span],
            periods: [Some(TAU), period],
            shape: Shape::Revolved { curve: curve.transformed(&inverse), frame, inverse },
        }
    }

    pub fn spline(spline: SplineSurface, precision: Precision) -> Self {
        let [us, vs] = spline.knots.each_ref().map(|knots| knots.seeds());
        let places = us.iter().flat_map(|&u| vs.iter().map(move |&v| DVec2::new(u, v)));
        let seeds: Vec<_> = places.map(|place| (place, spline.at(place))).collect();
        let ranges = spline.knots.each_ref().map(|knots| knots.range());
        let period = |axis: usize| {
            let [first, last] = ranges[axis];
            let mut rim = seeds.iter().filter(|(place, _)| place[axis] == first);
            let meets = |&(place, point): &(DVec2, DVec3)| {
                spline.at(with(place, axis, last)).distance(point) <= precision.gap
            };
            let middle = seeds[seeds.len() / 2];
            (rim.all(meets) && !meets(&middle)).then_some(last - first)
        };
        Self { ranges, periods: [period(0), period(1)], shape: Shape::Spline { spline, seeds } }
    }

    pub fn at(&self, place: DVec2) -> DVec3 {
        match &self.shape {
            Shape::Extruded { curve, way, .. } => curve.at(place.x) + way * place.y,
            Shape::Revolved { curve, frame, .. } => {
                let point = curve.at(place.y);
                frame.transform_point3(DVec2::from_angle(place.x).rotate(point.truncate()).extend(point.z))
            }
            Shape::Spline { spline, .. } => {
                let wrapped = |axis: usize| match (self.periods[axis], self.ranges[axis][0]) {
                    (Some(period), first) => first + (place[axis] - first).rem_euclid(period),
                    (None, _) => place[axis],
                };
                spline.at(DVec2::new(wrapped(0), wrapped(1)))
            }
        }
    }

    /// The parameters of a point that lies on the surface or near it.
    pub fn locate(&self, point: DVec3) -> DVec2 {
        match &self.shape {
            Shape::Extruded { curve, shadow, way } => {
                let u = shadow.locate(point.reject_from(*way));
                DVec2::new(u, (point - curve.at(u)).dot(*way) / way.length_squared())
            }
            Shape::Revolved { curve, inverse, .. } => {
                let point = inverse.transform_point3(point);
                let v = curve.locate(DVec3::new(point.truncate().length(), 0.0, point.z));
                DVec2::new(point.truncate().to_angle(), v)
            }
            Shape::Spline { seeds, .. } => {
                let mut starts: Vec<_> =
                    seeds.iter().map(|&(place, at)| (at.distance_squared(point), place)).collect();
                // Across a seam or a pole, the nearest seed may be on the wrong side.
                let tried = starts.len().min(4);
                starts.select_nth_unstable_by(tried - 1, |a, b| a.0.total_cmp(&b.0));
                let found = starts[..tried].iter().map(|&(_, place)| self.descend(place, point));
                found.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
            }
        }
    }

    /// Newton's method, in steps that are halved until they help. Returns the distance that is left, and the place.
    fn descend(&self, mut place: DVec2, point: DVec3) -> (f64, DVec2) {
        let mut miss = point - self.at(place);
        for _ in 0..20 {
            let [u, v] = self.tangents(place);
            // Damped, since at a pole one tangent has no length.
            let damping = (u.length_squared() + v.length_squared()) * 1e-12;
            let products =
                DMat2::from_cols_array(&[u.dot(u) + damping, u.dot(v), u.dot(v), v.dot(v) + damping]);
            let step = products.inverse() * DVec2::new(miss.dot(u), miss.dot(v));
            let tries = [1.0, 0.5, 0.1].into_iter().map(|share| self.clamped(place + step * share));
            let mut tries = tries.map(|next| (next, point - self.at(next)));
            match tries.find(|(_, left)| left.length() < miss.length() * 0.999) {
                Some(better) => (place, miss) = better,
                None => break,
            }
        }
        (miss.length(), place)
    }

    fn clamped(&self, place: DVec2) -> DVec2 {
        let is_bounded =
            |axis: usize| self.periods[axis].is_none() && matches!(self.shape, Shape::Spline { .. });
        let within = |axis: usize| {
            if is_bounded(axis) {
                place[axis].clamp(self.ranges[axis][0], self.ranges[axis][1])
            } else {
                place[axis]
            }
        };
        DVec2::new(within(0), within(1))
    }

    fn tangents(&self, place: DVec2) -> [DVec3; 2] {
        [0, 1].map(|axis| {
            let step = DVec2::AXES[axis] * (self.ranges[axis][1] - self.ranges[axis][0]).abs() * 1e-6;
            let (before, after) = (self.clamped(place - step), self.clamped(place + step));
            (self.at(after) - self.at(before)) / (after - before)[axis]
        })
    }

    /// The unit normal near a point, or zero at a pole.
    pub fn normal_near(&self, point: DVec3) -> DVec3 {
        let [u, v] = self.tangents(self.locate(point));
        (u.cross(v) * self.handedness()).normalize_or_zero()
    }

    /// -1 if the surface's own direction is against one of the parameters.
    pub(super) fn handedness(&self) -> f64 {
        self.ranges.map(|[from, to]| (to - from).signum()).iter().product()
    }

    /// The parameter that makes no difference at this place, as the angle doesn't at a cone's tip.
    pub(super) fn idle_axis(&self, place: DVec2, precision: Precision) -> Option<usize> {
        let point = self.at(place);
        let axes = match self.shape {
            Shape::Extruded { .. } => 0,
            Shape::Revolved { .. } => 1,
            Shape::Spline { .. } => 2,
        };
        (0..axes).find(|&axis| {
            let [from, to] = self.ranges[axis];
            let others = [0.1, 0.45, 0.8].map(|share| with(place, axis, from + (to - from) * share));
            others.into_iter().all(|other| self.at(other).distance(point) <= precision.gap * 4.0)
        })
    }

    /// How far a point lies from it.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.at(self.locate(point)).distance(point)
    }

    /// Into how many columns and rows a box of places is divided, so that each cell is as good as flat.
    pub(super) fn grid(&self, [low, high]: [DVec2; 2], precision: Precision) -> [usize; 2] {
        let mut sides = [0, 1].map(|axis| self.sides(axis, [low, high], precision));
        // A twisted surface may be straight along both parameters.
        while let Shape::Spline { .. } = self.shape {
            let cell = (high - low) / DVec2::new(sides[0] as f64, sides[1] as f64);
            let start = low.midpoint(high) - cell / 2.0;
            let [a, b, c, d] =
                [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|step| self.at(start + step * cell));
            let twist = (a + c - b - d).dot((c - a).cross(d - b).normalize_or_zero()).abs() / 4.0;
            let longer = usize::from(a.distance(d) > a.distance(b));
            if twist > precision.chord && sides[longer] < MAX_SIDES / 2 {
                sides[longer] *= 2;
            } else {
                break;
            }
        }
        sides
    }

    /// How many straight pieces follow the surface across a box of places, along one parameter.
    pub(super) fn sides(&self, axis: usize, [low, high]: [DVec2; 2], precision: Precision) -> usize {
        let lines = [0.5, 0.02, 0.98].map(|share| low.lerp(high, share));
        let (from, to) = (low[axis], high[axis]);
        let sides = match (&self.shape, axis) {
            (Shape::Extruded { .. }, 1) => 1.0,
            (Shape::Revolved { curve, .. }, 0) => {
                let radius = lines.map(|line| curve.at(line.y).x.abs()).into_iter().fold(0.0, f64::max);
                (to - from) / arc::step(radius, precision)
            }
            (Shape::Extruded { curve, .. } | Shape::Revolved { curve, .. }, _)
                if let Form::Ellipse { x, y, .. } = curve.form =>
            {
                (to - from) / arc::step(x.length().max(y.length()), precision)
            }
            _ => {
                let count = |line: DVec2| {
                    let mut stops = Vec::new();
                    curve::divide([from, to], &|at| self.at(with(line, axis, at)), precision, &mut stops);
                    stops.len() as f64
                };
                lines.map(count).into_iter().fold(1.0, f64::max)
            }
        };
        ((sides - 1e-3).ceil() as usize).clamp(1, MAX_SIDES)
    }
}

/// `place` with one parameter changed.
pub(super) fn with(mut place: DVec2, axis: usize, value: f64) -> DVec2 {
    place[axis] = value;
    place
}
