//! Curves of every kind.

use glam::DVec3;
use ifc_lite_core::Token;
use pluck_mesh::cad::{Curve, Form, Knots, Polyline, SplineCurve, arc_through, offset, weighted};

use super::Shaper;
use super::file::{Entity, Result, indices, members, number, reference};
use super::placement::{direction, frame_at, point, points, vector};

impl Shaper<'_> {
    /// A curve's points, from its start to its end.
    pub(super) fn path(&self, curve: &Entity) -> Result<Vec<DVec3>> {
        let path = self.curve(curve)?.points(self.precision);
        curve.spend(path.len() / 16)?;
        Ok(path)
    }

    pub(super) fn curve(&self, curve: &Entity) -> Result<Curve> {
        let ellipse = |x: f64, y: f64| {
            frame_at(curve, "Position")
                .map(|frame| Curve::ellipse(frame.translation, frame.x_axis * x, frame.y_axis * y))
        };
        let line = match curve.class() {
            "IfcLine" => {
                let step = curve.get("Dir")?;
                let way = direction(&step, "Orientation")?.ok_or_else(|| step.fault("has no direction"))?;
                let start = point(&curve.get("Pnt")?)?;
                return Ok(Curve::line(start, way * step.positive("Magnitude").unwrap_or(1.0)));
            }
            "IfcCircle" => return ellipse(curve.positive("Radius")?, curve.positive("Radius")?),
            "IfcEllipse" => return ellipse(curve.positive("SemiAxis1")?, curve.positive("SemiAxis2")?),
            "IfcTrimmedCurve" => return self.trimmed_curve(curve),
            "IfcPolyline" => self.through(&points(curve, "Points")?),
            "IfcIndexedPolyCurve" => self.indexed_curve(curve)?,
            "IfcGradientCurve" => self.gradient_curve(curve)?,
            "IfcSegmentedReferenceCurve" => self.curve_with_cant(curve)?,
            "IfcOffsetCurveByDistances" => self.offset_along(curve)?,
            "IfcOffsetCurve2D" => {
                self.through(&offset(&self.path(&curve.get("BasisCurve")?)?, curve.number("Distance")?))
            }
            "IfcPcurve" => {
                let surface = self.surface(&curve.get("BasisSurface")?)?;
                let places = self.path(&curve.get("ReferenceCurve")?)?;
                self.through(&Vec::from_iter(places.iter().map(|place| surface.at(place.truncate()))))
            }
            _ if curve.is_a("IfcSurfaceCurve") => return self.curve(&curve.get("Curve3D")?),
            _ if curve.is_a("IfcBSplineCurve") => return spline(curve),
            _ if curve.is_a("IfcCompositeCurve") => self.composite_curve(curve)?,
            _ => return Err(curve.unsupported()),
        };
        Curve::polyline(line).ok_or_else(|| curve.fault("has no length"))
    }

    /// The line through `points`, with a parameter that counts them.
    pub(super) fn through(&self, points: &[DVec3]) -> Polyline {
        let mut line = Polyline::default();
        points.array_windows::<2>().for_each(|side| line.extend(side, 1.0, self.precision));
        line
    }

    /// How much of a curve's own parameter one unit in the file is. That of an ellipse is an angle.
    pub(super) fn parameter_unit(&self, curve: &Curve) -> f64 {
        if matches!(curve.form, Form::Ellipse { .. }) { self.units.radians } else { 1.0 }
    }

    fn trimmed_curve(&self, trimmed: &Entity) -> Result<Curve> {
        let mut basis = self.curve(&trimmed.get("BasisCurve")?)?;
        let stated = |name: &str| members(trimmed.value(name)).iter().find_map(number);
        // A polyline's parameter counts its points. One beyond the last is a length.
        if matches!(basis.form, Form::Polyline(_))
            && ["Trim1", "Trim2"].into_iter().filter_map(stated).any(|at| at > basis.span[1] + 0.01)
        {
            basis = basis.by_length(self.precision);
        }
        // Many files state degrees, and declare radians or no unit.
        let is_past_a_turn =
            ["Trim1", "Trim2"].into_iter().filter_map(stated).any(|angle| angle.abs() > 13.0);
        let unit = match basis.form {
            Form::Ellipse { .. } if is_past_a_turn && self.units.radians == 1.0 => 1.0_f64.to_radians(),
            _ => self.parameter_unit(&basis),
        };
        let end = |name: &str| match (members(trimmed.value(name)).iter().find_map(reference), stated(name)) {
            // A point can't be in the wrong unit, so it is trusted before a parameter.
            (Some(id), _) => Ok(basis.locate(point(&trimmed.follow(id)?)?)),
            (None, Some(parameter)) => Ok(parameter * unit),
            (None, None) => Err(trimmed.lacks(name)),
        };
        let ends = [end("Trim1")?, end("Trim2")?];
        Ok(basis.between(ends, trimmed.flag("SenseAgreement")))
    }

    fn indexed_curve(&self, curve: &Entity) -> Result<Polyline> {
        let points = curve.get("Points")?.rows("CoordList", vector)?;
        let segments = members(curve.value("Segments"));
        let mut line = if segments.is_empty() { self.through(&points) } else { Polyline::default() };
        for segment in segments {
            let named = indices(members(segment), points.len())
                .ok_or_else(|| curve.fault("names a missing point"))?;
            let named: Vec<_> = named.into_iter().map(|index| points[index as usize]).collect();
            match (segment, &named[..]) {
                (Token::TypedValue(kind, _), &[a, b, c]) if kind.eq_ignore_ascii_case(b"IfcArcIndex") => {
                    let arc = arc_through([a, b, c], self.precision);
                    curve.spend(arc.len() / 16)?;
                    line.extend(&arc, 1.0, self.precision);
                }
                _ => named.array_windows::<2>().for_each(|side| line.extend(side, 1.0, self.precision)),
            }
        }
        Ok(line)
    }

    /// Its parameter adds up those of its segments.
    fn composite_curve(&self, curve: &Entity) -> Result<Polyline> {
        let mut pieces = Vec::new();
        for segment in curve.list("Segments")? {
            if segment.is_a("IfcCurveSegment") {
                pieces.push((self.curve_segment(&segment)?, segment.number("SegmentLength")?));
                continue;
            }
            let parent = segment.get("ParentCurve")?;
            let shape = match self.curve(&parent) {
                // A segment of no length bridges nothing.
                Err(fault) if fault.entity == parent.id && parent.is_a("IfcPolyline") => continue,
                shape => shape?,
            };
            let mut points = shape.points(self.precision);
            segment.spend(points.len() / 16)?;
            if !segment.flag("SameSense") {
                points.reverse();
            }
            let own_length = (shape.span[1] - shape.span[0]) / self.parameter_unit(&shape);
            pieces.push((points, segment.optional_number("ParamLength").unwrap_or(own_length)));
        }
        let mut line = Polyline::default();
        for index in 0..pieces.len() {
            // Exporters get the sense wrong, so a segment is turned if its other end clearly fits better.
            let to_next = |end: DVec3| {
                pieces
                    .get(1)
                    .map_or(0.0, |(next, _)| end.distance(next[0]).min(end.distance(next[next.len() - 1])))
            };
            let (points, length) = &pieces[index];
            let (first, last) = (points[0], points[points.len() - 1]);
            let (gap, gap_if_turned) = match line.points.last() {
                Some(end) => (end.distance(first), end.distance(last)),
                None => (to_next(last), to_next(first)),
            };
            let mut points = points.clone();
            if gap > self.precision.chord && gap_if_turned < gap / 10.0 {
                points.reverse();
            }
            line.extend(&points, *length, self.precision);
        }
        Ok(line)
    }
}

fn spline(curve: &Entity) -> Result<Curve> {
    let (positions, weights) = (points(curve, "ControlPointsList")?, curve.numbers("WeightsData")?);
    let knots = knots(curve, ["Degree", "Knots", "KnotMultiplicities"], positions.len())?;
    Ok(Curve::spline(SplineCurve { knots, points: weighted(&positions, &weights) }))
}

/// From the attributes with these names. Without knots it is a Bézier spline.
pub(super) fn knots(spline: &Entity, [degree, knots, counts]: [&str; 3], points: usize) -> Result<Knots> {
    let degree = (spline.positive(degree)? as usize).min(points);
    let (distinct, counts) = (spline.numbers(knots)?, spline.numbers(counts)?);
    let made = if distinct.is_empty() {
        Knots::even(degree, [degree + 1, degree], points)
    } else {
        Knots::new(degree, &distinct, &counts, points)
    };
    made.ok_or_else(|| spline.fault("has knots that don't suit its control points"))
}
