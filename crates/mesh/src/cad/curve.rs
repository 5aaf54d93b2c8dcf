//! Curves: their points, the parameter of a point, and the pieces between two parameters.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat2, DVec2, DVec3};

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

    fn at(&self, parameter: f64) -> DVec3 {
        let next = self.stops.partition_point(|&stop| stop <= parameter).clamp(1, self.stops.len() - 1);
        let share = (parameter - self.stops[next - 1]) / (self.stops[next] - self.stops[next - 1]);
        self.points[next - 1].lerp(self.points[next], if share.is_finite() { share } else { 1.0 })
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
        (start.distance(end) < start.distance(other) * 1e-6).then_some(range)
    }

    pub fn at(&self, parameter: f64) -> DVec3 {
        let wrapped = |[first, last]: [f64; 2]| match self.cycle() {
            Some(_) if !(first..=last).contains(&parameter) => {
                first + (parameter - first).rem_euclid(last - first)
            }
            _ => parameter,
        };
        match &self.form {
            Form::Line { origin, step } => origin + step * parameter,
            Form::Ellipse { centre, x, y } => centre + x * parameter.cos() + y * parameter.sin(),
            Form::Spline(spline) => {
                let range = spline.knots.range();
                spline.at(if (range[0]..=range[1]).contains(&parameter) { parameter } else { wrapped(range) })
            }
            Form::Polyline(line) => line.at(wrapped([line.stops[0], line.stops[line.stops.len() - 1]])),
        }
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
                let ([first, last], mut at) = (spline.knots.range(), nearest_stop(&points, &seeds, point));
                for _ in 0..8 {
                    let [before, after] =
                        [-1e-6, 1e-6].map(|way| (at + way * (last - first)).clamp(first, last));
                    let tangent = (spline.at(after) - spline.at(before)) / (after - before);
                    let next = (at + (point - spline.at(at)).dot(tangent) / tangent.length_squared())
                        .clamp(first, last);
                    if spline.at(next).distance(point) < spline.at(at).distance(point) {
                        at = next;
                    }
                }
                at
            }
        }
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
        let span = match (is_at(from, start) && is_at(to, end), is_at(from, end) && is_at(to, start)) {
            (true, true) if !is_forward => [end, start],
            (true, _) => [start, end],
            (false, true) => [end, start],
            (false, false) => {
                let stops = [self.locate(from), self.locate(to)];
                return self.between(stops, is_forward);
            }
        };
        Self { span, ..self }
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
        match &self.form {
            Form::Ellipse { centre, x, y } => {
                let corners = arc::corners(self.span, x.length().max(y.length()), precision);
                corners.into_iter().map(|corner| centre + x * corner.x + y * corner.y).collect()
            }
            Form::Line { .. } => self.span.map(|end| self.at(end)).to_vec(),
            Form::Polyline(line) => {
                self.within_span(&line.stops).into_iter().map(|stop| self.at(stop)).collect()
            }
            Form::Spline(spline) => {
                let mut stops = vec![self.span[0]];
                for &piece in self.within_span(&spline.knots.breaks()).array_windows() {
                    divide(piece, &|at| self.at(at), precision, &mut stops);
                }
                stops.into_iter().map(|stop| self.at(stop)).collect()
            }
        }
    }

    /// The span's ends and the stops between them, in the curve's direction.
    fn within_span(&self, stops: &[f64]) -> Vec<f64> {
        let [from, to] = self.span;
        let (low, high) = (from.min(to), from.max(to));
        let period = self.cycle().map(|[first, last]| last - first);
        let in_turn = |stop: f64| period.map_or(stop, |period| low + (stop - low).rem_euclid(period));
        let margin = (high - low) * 1e-7;
        let mut within: Vec<_> = stops.iter().map(|&stop| in_turn(stop)).collect();
        within.retain(|&stop| low + margin < stop && stop < high - margin);
        within.extend([low, high]);
        within.sort_by(f64::total_cmp);
        within.dedup_by(|next, kept| *next - *kept < margin);
        if to < from {
            within.reverse();
        }
        within
    }
}

/// Adds parameters after `from`, up to `to`, between which the curve is as good as straight.
pub(super) fn divide(span: [f64; 2], at: &impl Fn(f64) -> DVec3, precision: Precision, stops: &mut Vec<f64>) {
    const MAX_HALVINGS: u32 = 8;
    let mut pending = vec![(span, 0)];
    while let Some(([from, to], halvings)) = pending.pop() {
        let (start, chord) = (at(from), at(to) - at(from));
        let bulge = |share: f64| {
            (at(from + (to - from) * share) - start)
                .reject_from_normalized(chord.normalize_or_zero())
                .length()
        };
        // A bulge of a fortieth is a turn of 11 degrees.
        let allowed = (chord.length() / 40.0).clamp(precision.gap, precision.chord);
        if halvings < MAX_HALVINGS && [0.5, 0.25, 0.75].into_iter().any(|share| bulge(share) > allowed) {
            let middle = from.midpoint(to);
            pending.extend([([middle, to], halvings + 1), ([from, middle], halvings + 1)]);
        } else {
            stops.push(to);
        }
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
