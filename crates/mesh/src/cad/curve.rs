//! Curves: their points, the parameter of a point, and the pieces between two parameters.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat2, DVec2, DVec3};

use super::spacing::{self, Breaks, Curves, Station};
use super::{Precision, SplineCurve, arc};

#[derive(Clone, Debug)]
pub struct Curve {
    pub form: Form,
    /// The parameters of its start and its end. It runs against its form if the second is less.
    pub span: [f64; 2],
}

#[derive(Clone, Debug)]
pub enum Form {
    Line {
        origin: DVec3,
        step: DVec3,
    },
    /// Its points are `centre + x * cos + y * sin`.
    Ellipse {
        centre: DVec3,
        x: DVec3,
        y: DVec3,
    },
    Spline(SplineCurve),
    Polyline(Polyline),
}

/// Points, each with its parameter. Those never fall.
#[derive(Clone, Debug, Default)]
pub struct Polyline {
    pub points: Vec<DVec3>,
    pub stops: Vec<f64>,
}

impl Polyline {
    /// Goes on along `points`, over which the parameter grows by `length`. A gap before them is bridged.
    pub fn extend(&mut self, points: &[DVec3], length: f64, precision: Precision) {
        let whole: f64 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let mut stop = self.stops.last().copied().unwrap_or(0.0);
        for (index, &point) in points.iter().enumerate() {
            if index > 0 && whole > 0.0 {
                stop += length.abs() * point.distance(points[index - 1]) / whole;
            }
            if self.points.last().is_none_or(|last| last.distance(point) > precision.gap) {
                self.points.push(point);
                self.stops.push(stop);
            }
        }
    }

    fn with_tangent(&self, parameter: f64) -> [DVec3; 2] {
        let next = self.stops.partition_point(|&stop| stop <= parameter).clamp(1, self.stops.len() - 1);
        let (from, to, length) =
            (self.points[next - 1], self.points[next], self.stops[next] - self.stops[next - 1]);
        if length > 0.0 {
            [from.lerp(to, (parameter - self.stops[next - 1]) / length), (to - from) / length]
        } else {
            [to, to - from]
        }
    }
}

impl Curve {
    pub fn line(origin: DVec3, step: DVec3) -> Self {
        Self { form: Form::Line { origin, step }, span: [0.0, 1.0] }
    }

    pub fn ellipse(centre: DVec3, x: DVec3, y: DVec3) -> Self {
        Self { form: Form::Ellipse { centre, x, y }, span: [0.0, TAU] }
    }

    pub fn spline(spline: SplineCurve) -> Self {
        Self { span: spline.knots.range(), form: Form::Spline(spline) }
    }

    /// `None` with fewer than two points.
    pub fn polyline(line: Polyline) -> Option<Self> {
        let &[first, .., last] = &line.stops[..] else { return None };
        Some(Self { span: [first, last], form: Form::Polyline(line) })
    }

    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        let place = |point: &mut DVec3| *point = transform.transform_point3(*point);
        let turn = |vector: &mut DVec3| *vector = transform.transform_vector3(*vector);
        match &mut self.form {
            Form::Line { origin, step } => {
                place(origin);
                turn(step);
            }
            Form::Ellipse { centre, x, y } => {
                place(centre);
                turn(x);
                turn(y);
            }
            Form::Spline(spline) => {
                let matrix = glam::DMat4::from(*transform);
                spline.points.iter_mut().for_each(|point| *point = matrix * *point);
            }
            Form::Polyline(line) => line.points.iter_mut().for_each(place),
        }
        self
    }

    /// The parameters of the whole form, if it ends where it began.
    pub(super) fn cycle(&self) -> Option<[f64; 2]> {
        let (range, [start, other, end]) = match &self.form {
            Form::Line { .. } => return None,
            Form::Ellipse { .. } => return Some([0.0, TAU]),
            Form::Spline(spline) => {
                let [first, last] = spline.knots.range();
                ([first, last], [first, first.midpoint(last), last].map(|at| spline.at(at)))
            }
            Form::Polyline(Polyline { points, stops }) => {
                let last = stops.len() - 1;
                ([stops[0], stops[last]], [0, last / 2, last].map(|index| points[index]))
            }
        };
        (start.distance(end) < start.distance(other) * 1e-4).then_some(range)
    }

    pub fn at(&self, parameter: f64) -> DVec3 {
        self.with_tangent(parameter)[0]
    }

    /// The point at a share of the span, from 0 to 1.
    pub fn at_share(&self, share: f64) -> DVec3 {
        let [from, to] = self.span;
        self.at(from + (to - from) * share)
    }

    /// The point, and how it moves with the parameter.
    pub(super) fn with_tangent(&self, parameter: f64) -> [DVec3; 2] {
        let wrapped = |[first, last]: [f64; 2]| {
            let goes_round = !(first..=last).contains(&parameter) && self.cycle().is_some();
            if goes_round { first + (parameter - first).rem_euclid(last - first) } else { parameter }
        };
        match &self.form {
            Form::Line { origin, step } => [origin + step * parameter, *step],
            Form::Ellipse { centre, x, y } => {
                let (sin, cos) = parameter.sin_cos();
                [centre + x * cos + y * sin, y * cos - x * sin]
            }
            Form::Spline(spline) => spline.with_tangent(wrapped(spline.knots.range())),
            Form::Polyline(line) => {
                line.with_tangent(wrapped([line.stops[0], line.stops[line.stops.len() - 1]]))
            }
        }
    }

    pub(super) fn period(&self) -> Option<f64> {
        self.cycle().map(|[first, last]| last - first)
    }

    pub(super) fn breaks(&self) -> Breaks {
        let (all, joints) = match &self.form {
            Form::Line { .. } | Form::Ellipse { .. } => return Breaks::default(),
            Form::Spline(spline) => (spline.knots.breaks(), spline.knots.joints()),
            Form::Polyline(line) => (line.stops.clone(), line.stops.clone()),
        };
        Breaks { all, joints, period: self.period() }
    }

    /// The parameter of the form's point that is nearest to `point`, be it within the span or not.
    pub fn locate(&self, point: DVec3) -> f64 {
        match &self.form {
            Form::Line { origin, step } => (point - origin).dot(*step) / step.length_squared(),
            Form::Ellipse { centre, x, y } => {
                let products = DMat2::from_cols_array(&[x.dot(*x), x.dot(*y), x.dot(*y), y.dot(*y)]);
                let along = DVec2::new((point - centre).dot(*x), (point - centre).dot(*y));
                if products.determinant().is_normal() { (products.inverse() * along).to_angle() } else { 0.0 }
            }
            Form::Polyline(line) => nearest_stop(&line.points, &line.stops, point),
            Form::Spline(spline) => {
                let seeds = spline.knots.seeds();
                let points: Vec<_> = seeds.iter().map(|&seed| spline.at(seed)).collect();
                self.descend(nearest_stop(&points, &seeds, point), point)
            }
        }
    }

    /// Newton's method on a spline, from `start`, in steps that are cut until they help.
    pub(super) fn descend(&self, start: f64, point: DVec3) -> f64 {
        let Form::Spline(spline) = &self.form else { return self.locate(point) };
        let [first, last] = spline.knots.range();
        let allowed = |at: f64| {
            if (first..=last).contains(&at) || self.cycle().is_some() { at } else { at.clamp(first, last) }
        };
        let (mut at, [mut on, mut tangent]) = (start, self.with_tangent(start));
        for _ in 0..20 {
            let step = (point - on).dot(tangent) / tangent.length_squared();
            if !step.is_finite() || step.abs() < (last - first) * 1e-12 {
                break;
            }
            let tries = [1.0, 0.3, 0.05].into_iter().map(|share| allowed(at + step * share));
            let mut tries = tries.map(|next| (next, self.with_tangent(next)));
            match tries.find(|(_, [next, _])| next.distance_squared(point) < on.distance_squared(point)) {
                Some(better) => (at, [on, tangent]) = better,
                None => break,
            }
        }
        at
    }

    /// The piece between two parameters. Only a closed curve has two ways between them, and there
    /// equal parameters mean all of it.
    pub fn between(self, [from, to]: [f64; 2], is_forward: bool) -> Self {
        let Some([first, last]) = self.cycle() else { return Self { span: [from, to], ..self } };
        let way = if is_forward == (self.span[0] <= self.span[1]) { 1.0 } else { -1.0 };
        let length = ((to - from) * way).rem_euclid(last - first);
        let length = if length < (last - first) * 1e-9 { last - first } else { length };
        Self { span: [from, from + length * way], ..self }
    }

    /// The piece from one point on it to another.
    pub fn joining(self, [from, to]: [DVec3; 2], is_forward: bool, precision: Precision) -> Self {
        let [start, end] = self.span;
        let is_at = |point: DVec3, parameter: f64| self.at(parameter).distance(point) <= precision.gap * 4.0;
        // If it already has just those ends, they say more than the sense does.
        let runs_with_it = match (is_at(from, start) && is_at(to, end), is_at(from, end) && is_at(to, start))
        {
            (true, false) => true,
            (false, true) => false,
            (true, true) => is_forward,
            (false, false) if from == to && self.cycle().is_none() => is_forward,
            (false, false) => {
                let stops = [self.locate(from), self.locate(to)];
                return self.between(stops, is_forward);
            }
        };
        Self { span: if runs_with_it { [start, end] } else { [end, start] }, ..self }
    }

    /// As a polyline whose parameter is the distance along it.
    pub fn by_length(self, precision: Precision) -> Self {
        let mut line = Polyline::default();
        for side @ [from, to] in self.points(precision).array_windows() {
            line.extend(side, from.distance(*to), precision);
        }
        Self::polyline(line).unwrap_or(self)
    }

    /// Its points from start to end, at least two.
    pub fn points(&self, precision: Precision) -> Vec<DVec3> {
        let [from, to] = self.span;
        let rising = [from.min(to), from.max(to)];
        let mut stops = match &self.form {
            &Form::Ellipse { x, y, .. } if !precision.keeps_areas => {
                arc::angles(rising, arc::phase(x, y), arc::step(x.length().max(y.length()), precision))
            }
            Form::Ellipse { centre, x, y } => {
                let corners = arc::corners(self.span, x.length().max(y.length()), precision);
                return corners.into_iter().map(|corner| centre + x * corner.x + y * corner.y).collect();
            }
            Form::Line { .. } => rising.to_vec(),
            Form::Polyline(line) => spacing::within(&line.stops, self.period(), rising),
            Form::Spline(_) => {
                let station = &|_, at: f64| {
                    let [point, tangent] = self.with_tangent(at);
                    Station { point, tangent: tangent.normalize_or_zero(), normal: DVec3::ZERO }
                };
                Curves { count: 1, station, breaks: self.breaks() }.stops(rising, precision)
            }
        };
        if to < from {
            stops.reverse();
        }
        stops.into_iter().map(|stop| self.at(stop)).collect()
    }
}

fn nearest_stop(points: &[DVec3], stops: &[f64], point: DVec3) -> f64 {
    let (mut nearest, mut least) = (stops[0], f64::INFINITY);
    for (&[start, end], &[from, to]) in points.array_windows().zip(stops.array_windows()) {
        let share = ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        let distance = start.lerp(end, share).distance(point);
        if distance < least {
            least = distance;
            nearest = from + (to - from) * share;
        }
    }
    nearest
}
