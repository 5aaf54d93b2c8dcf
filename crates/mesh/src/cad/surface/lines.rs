//! The lines that divide part of a surface into cells that are as good as flat.

use glam::DVec2;

use super::{Shape, Surface, with};
use crate::cad::spacing::{Breaks, Curves, Station};
use crate::cad::{Form, Precision, arc};

impl Surface {
    /// Rising values of one parameter, from one side of a box of places to the other.
    pub(in crate::cad) fn lines(
        &self,
        axis: usize,
        [low, high]: [DVec2; 2],
        precision: Precision,
    ) -> Vec<f64> {
        let (from, to) = (low[axis], high[axis]);
        let round = |radius: f64, phase: f64| {
            let step = arc::step(radius + self.offset.abs(), precision);
            arc::angles([from, to], if precision.keeps_areas { from } else { phase }, step)
        };
        let (breaks, count) = match (&self.shape, axis) {
            (Shape::Plane { .. }, _) | (Shape::Extruded { .. }, 1) => return vec![from, to],
            (Shape::Revolved { curve, frame }, 0) => {
                let radii =
                    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| curve.at(low.lerp(high, share).y).x.abs());
                return round(radii.into_iter().fold(0.0, f64::max), arc::phase(frame.x_axis, frame.y_axis));
            }
            (Shape::Extruded { curve, .. } | Shape::Revolved { curve, .. }, _) => match curve.form {
                Form::Line { .. } => return vec![from, to],
                Form::Ellipse { x, y, .. } => return round(x.length().max(y.length()), arc::phase(x, y)),
                _ => (curve.breaks(), 1),
            },
            (Shape::Spline { spline, .. }, _) => {
                let knots = &spline.knots[axis];
                let across = [spline.points[0].len(), spline.points.len()][axis];
                let breaks =
                    Breaks { all: knots.breaks(), joints: knots.joints(), period: self.periods[axis] };
                (breaks, across.clamp(3, 7))
            }
        };
        let station = &|line: usize, at: f64| {
            let share = if count == 1 { 0.5 } else { 0.04 + 0.92 * line as f64 / (count - 1) as f64 };
            let place = with(low.lerp(high, share), axis, at);
            let [point, u, v] = self.with_tangents(place);
            let tangents = [u, v].map(|way| way.normalize_or_zero());
            let normal = u.cross(v).normalize_or_zero();
            let mut poles = self.poles.iter().filter(|pole| pole.along != axis);
            let is_at_pole = poles.any(|pole| (pole.level - at).abs() < (to - from) * 1e-6);
            let is_sure = !is_at_pole && tangents[0].cross(tangents[1]).length() > 1e-2;
            let point = point + normal * self.offset;
            Station { point, tangent: tangents[axis], normal: normal * f64::from(is_sure) }
        };
        Curves { count, station, breaks }.stops([from, to], precision)
    }
}
