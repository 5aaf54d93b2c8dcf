//! The parameters of a point that lies on a surface or near it.

use glam::{DMat2, DVec2, DVec3};

use super::{Shape, Surface};
use crate::cad::{Curve, Form};

impl Surface {
    pub fn locate(&self, point: DVec3) -> DVec2 {
        let Shape::Spline { spline, seeds } = &self.shape else { return self.locate_from(None, point) };
        let seeds = seeds.get_or_init(|| {
            // At most 48 each way. They lie off the sides, since a search can stick at a pole or a seam.
            let most = if spline.points.len().min(spline.points[0].len()) > 12 { 48 } else { 512 };
            let [us, vs] = spline.knots.each_ref().map(|knots| {
                let stops = knots.seeds();
                let middles = stops.array_windows().map(|[from, to]| from.midpoint(*to));
                middles.step_by(stops.len().div_ceil(most)).collect::<Vec<_>>()
            });
            let places = us.iter().flat_map(|&u| vs.iter().map(move |&v| DVec2::new(u, v)));
            places.map(|place| (place, spline.with_tangents(place)[0])).collect()
        });
        let mut starts: Vec<_> =
            seeds.iter().map(|&(place, at)| (at.distance_squared(point), place)).collect();
        // Where the surface comes near itself, the nearest seed may be on the wrong part.
        let tried = starts.len().min(12);
        starts.select_nth_unstable_by(tried - 1, |a, b| a.0.total_cmp(&b.0));
        starts[..tried].sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut best, mut least) = (starts[0].1, f64::INFINITY);
        for &(_, start) in &starts[..tried] {
            let place = self.descend(start, point);
            let miss = self.at(place).distance_squared(point);
            if miss < least {
                best = place;
                least = miss;
            }
            if least < starts[tried - 1].0 * 1e-6 {
                break;
            }
        }
        best
    }

    /// [`Self::locate`] for the next point of a curve, which is quicker and stays on one side of a seam.
    /// A place that misses by more than `allowed` is sought afresh.
    pub(in crate::cad) fn locate_next(&self, before: DVec2, point: DVec3, allowed: f64) -> DVec2 {
        let near = self.locate_from(Some(before), point);
        let is_searched = match &self.shape {
            Shape::Plane { .. } => false,
            Shape::Extruded { curve, .. } | Shape::Revolved { curve, .. } => {
                matches!(curve.form, Form::Spline(_))
            }
            Shape::Spline { .. } => true,
        };
        let miss = if is_searched { self.at(near).distance(point) } else { 0.0 };
        let afresh = (miss > allowed).then(|| self.locate(point));
        let better = afresh.filter(|&place| self.at(place).distance(point) < miss * 0.5);
        self.unwrapped(better.unwrap_or(near), before)
    }

    fn locate_from(&self, start: Option<DVec2>, point: DVec3) -> DVec2 {
        let on = |curve: &Curve, axis: usize, point: DVec3| match start {
            Some(start) => curve.descend(start[axis], point),
            None => curve.locate(point),
        };
        match &self.shape {
            Shape::Plane { frame } => (frame.matrix3.transpose() * (point - frame.translation)).truncate(),
            Shape::Extruded { curve, shadow, way } => {
                let u = on(shadow, 0, point.reject_from(*way));
                DVec2::new(u, (point - curve.at(u)).dot(*way) / way.length_squared())
            }
            Shape::Revolved { curve, frame } => {
                let point = frame.matrix3.transpose() * (point - frame.translation);
                let mut v = on(curve, 1, DVec3::new(point.truncate().length(), 0.0, point.z));
                // Past a pole there is no more surface.
                if let (Form::Line { step, .. }, [pole]) = (&curve.form, &self.poles[..])
                    && (v - pole.level) * step.x < 0.0
                {
                    v = pole.level;
                }
                if let (Form::Ellipse { .. }, [one, other]) = (&curve.form, &self.poles[..]) {
                    let turn = std::f64::consts::TAU;
                    v += ((one.level.midpoint(other.level) - v) / turn).round() * turn;
                    v = v.max(one.level).min(other.level);
                }
                DVec2::new(point.truncate().to_angle(), v)
            }
            Shape::Spline { .. } => self.descend(start.unwrap_or_default(), point),
        }
    }

    /// Newton's method, in steps that are cut until they help.
    fn descend(&self, mut place: DVec2, point: DVec3) -> DVec2 {
        let [mut on, mut u, mut v] = self.with_tangents(place);
        let spans = DVec2::from(self.ranges.map(|[from, to]| to - from));
        for _ in 0..30 {
            let pull = DVec2::new((point - on).dot(u), (point - on).dot(v));
            // Damped, since at a pole one tangent has no length.
            let damping =
                ((u * spans.x).length_squared() + (v * spans.y).length_squared()) * 1e-14 / (spans * spans);
            let lengths = DVec2::new(u.length_squared(), v.length_squared()) + damping;
            let mut step =
                DMat2::from_cols_array(&[lengths.x, u.dot(v), u.dot(v), lengths.y]).inverse() * pull;
            // At a side of the surface, it slides along that.
            let blocked = self.clamped(place + step).cmpeq(place) & (place + step).cmpne(place);
            if blocked.any() {
                step = pull / lengths;
            }
            let step = step.clamp(-spans / 3.0, spans / 3.0);
            if !step.is_finite() || ((self.clamped(place + step) - place) / spans).length() < 1e-8 {
                break;
            }
            let tries = [1.0, 0.4, 0.1, 0.01].into_iter().map(|share| self.clamped(place + step * share));
            let mut tries = tries.map(|next| (next, self.with_tangents(next)));
            match tries.find(|(_, [next, ..])| next.distance_squared(point) < on.distance_squared(point)) {
                Some(better) => (place, [on, u, v]) = better,
                None => break,
            }
        }
        place
    }

    fn clamped(&self, place: DVec2) -> DVec2 {
        let within = |axis: usize| match (self.periods[axis], self.ranges[axis]) {
            (None, [first, last]) => place[axis].clamp(first, last),
            (Some(_), _) => place[axis],
        };
        DVec2::new(within(0), within(1))
    }
}
