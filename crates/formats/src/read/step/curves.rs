//! Points, frames and curves.

use glam::{DAffine3, DMat3, DVec3};
use pluck_mesh::cad::{Curve, Form, Knots, Polyline, Precision, SplineCurve, weighted};

use super::entity::{Entity, Result, Value};
use super::precision::precision_of;
use super::shaper::Shaper;

pub(super) fn point(point: &Entity) -> Result<DVec3> {
    let coordinates =
        if point.class().is_empty() { point.part("CARTESIAN_POINT", 1).value(0) } else { point.value(1) };
    coordinates.vector().ok_or_else(|| point.fault("has no usable coordinates"))
}

/// `None` if it is not stated, or has no length.
pub(super) fn direction(owner: &Entity, place: usize) -> Result<Option<DVec3>> {
    Ok(owner.optional(place)?.and_then(|direction| direction.value(1).vector()?.try_normalize()))
}

pub(super) fn vector(vector: &Entity) -> Result<DVec3> {
    let length = vector.number(2)?;
    Ok(direction(vector, 1)?.ok_or_else(|| vector.lacks(1))? * if length == 0.0 { 1.0 } else { length })
}

/// A placement with one axis or two, or a transformation.
pub(super) fn frame(placement: &Entity) -> Result<DAffine3> {
    if placement.class() == "CARTESIAN_TRANSFORMATION_OPERATOR_3D" {
        // It inherits two names and a description, which some programs write as one name.
        let first = (1..4)
            .find(|&place| {
                !placement.value(place).0.starts_with(b"'") && placement.value(place + 3).id().is_none()
            })
            .unwrap_or(3);
        let mut axes = axes_of(direction(placement, first + 4)?, direction(placement, first)?);
        if direction(placement, first + 1)?.is_some_and(|y| y.dot(axes.y_axis) < 0.0) {
            axes.y_axis = -axes.y_axis;
        }
        return Ok(DAffine3::from_mat3_translation(
            axes * placement.positive(first + 3).unwrap_or(1.0),
            point(&placement.get(first + 2)?)?,
        ));
    }
    let axes = match placement.class() {
        "AXIS2_PLACEMENT_2D" => axes_of(None, direction(placement, 2)?),
        _ => axes_of(direction(placement, 2)?, direction(placement, 3)?),
    };
    Ok(DAffine3::from_mat3_translation(axes, point(&placement.get(1)?)?))
}

fn axes_of(z: Option<DVec3>, x: Option<DVec3>) -> DMat3 {
    let z = z.unwrap_or(DVec3::Z);
    let across = x.into_iter().chain([DVec3::X, DVec3::Y]).map(|x| x.reject_from_normalized(z));
    let x = across.into_iter().find(|x| x.length() > 1e-9).map_or(DVec3::Y, DVec3::normalize);
    DMat3::from_cols(x, z.cross(x), z)
}

/// What a spline of this kind states, or implies by its class. `stated` are the counts and the knots.
pub(super) fn knots(spline: &Entity, degree: Value, stated: [Value; 2], points: usize) -> Result<Knots> {
    let degree = (degree.number().unwrap_or(0.0) as usize).min(points);
    let is_a = |start: &str| spline.has_class(|class| class.starts_with(start.as_bytes()));
    let knots = match stated.map(Value::numbers) {
        _ if is_a("UNIFORM_") => Knots::even(degree, [1, 1], points),
        _ if is_a("QUASI_UNIFORM_") => Knots::even(degree, [degree + 1, 1], points),
        _ if is_a("BEZIER_") => Knots::even(degree, [degree + 1, degree], points),
        [Some(counts), Some(distinct)] => Knots::new(degree, &distinct, &counts, points),
        _ => None,
    };
    knots.ok_or_else(|| spline.fault("has knots that don't suit its control points"))
}

impl Shaper<'_> {
    /// `ends` are those of the piece that is wanted, if they are known.
    pub(super) fn curve(&self, curve: &Entity, ends: Option<[DVec3; 2]>) -> Result<Curve> {
        self.spend(curve, 1)?;
        let conic = |width: f64, height: f64| {
            let frame = frame(&curve.get(1)?)?;
            Ok(Curve::ellipse(frame.translation, frame.x_axis * width, frame.y_axis * height))
        };
        match curve.class() {
            "LINE" => Ok(Curve::line(point(&curve.get(1)?)?, vector(&curve.get(2)?)?)),
            "CIRCLE" => conic(curve.positive(2)?, curve.positive(2)?),
            "ELLIPSE" => conic(curve.positive(2)?, curve.positive(3)?),
            "PARABOLA" | "HYPERBOLA" => open_conic(curve, ends, None),
            "POLYLINE" => {
                let points = self.points(curve, curve.value(1))?;
                let stops = (0..points.len()).map(|stop| stop as f64).collect();
                Curve::polyline(Polyline { points, stops }).ok_or_else(|| curve.lacks(1))
            }
            // An edge's own ends say more than a trim does.
            "TRIMMED_CURVE" if ends.is_some() => {
                let basis = self.curve(&curve.get(1)?, ends)?;
                Ok(if curve.flag(4) { basis } else { reversed(basis) })
            }
            "TRIMMED_CURVE" => self.trimmed(curve),
            "COMPOSITE_CURVE" | "COMPOSITE_CURVE_ON_SURFACE" | "BOUNDARY_CURVE" | "OUTER_BOUNDARY_CURVE" => {
                self.composite(curve)
            }
            "PCURVE" | "BOUNDED_PCURVE" => self.on_surface(curve),
            "CURVE_REPLICA" => Ok(self.curve(&curve.get(1)?, None)?.transformed(&frame(&curve.get(2)?)?)),
            "OFFSET_CURVE_3D" => {
                let (basis, distance) = (self.curve(&curve.get(1)?, ends)?, curve.number(2)?);
                let up = direction(curve, 4)?.ok_or_else(|| curve.lacks(4))?;
                let beside = |at: f64| {
                    basis.at(at)
                        + up.cross(basis.at(at + 1e-7) - basis.at(at - 1e-7)).normalize_or_zero() * distance
                };
                traced(basis.span, beside).ok_or_else(|| curve.lacks(1))
            }
            "SEAM_CURVE" | "INTERSECTION_CURVE" | "BOUNDED_SURFACE_CURVE" => self.curve(&curve.get(1)?, ends),
            _ if curve.is_a("SURFACE_CURVE") => self.curve(&curve.part("SURFACE_CURVE", 1).get(0)?, ends),
            _ if curve.has_class(is_a_spline) => {
                let (spline, stated) =
                    (curve.part("B_SPLINE_CURVE", 1), curve.part("B_SPLINE_CURVE_WITH_KNOTS", 6));
                let positions = self.points(curve, spline.value(1))?;
                let knots =
                    knots(curve, spline.value(0), [stated.value(0), stated.value(1)], positions.len())?;
                let weights = curve.part("RATIONAL_B_SPLINE_CURVE", usize::MAX).numbers(0)?;
                Ok(Curve::spline(SplineCurve { knots, points: weighted(&positions, &weights) }))
            }
            _ => Err(curve.unsupported()),
        }
    }

    /// The points that a list names.
    pub(super) fn points(&self, owner: &Entity, list: Value) -> Result<Vec<DVec3>> {
        let named =
            |value: Value| point(&owner.follow(value.id().ok_or_else(|| owner.fault("lacks a point"))?)?);
        let points: Vec<_> = list.members().map(named).collect::<Result<_>>()?;
        self.spend(owner, points.len())?;
        Ok(points)
    }

    fn trimmed(&self, curve: &Entity) -> Result<Curve> {
        let basis = curve.get(1)?;
        let as_point = |place: usize| curve.each(place).find_map(|trim| point(&trim).ok());
        let as_number = |place: usize| {
            curve.value(place).members().find_map(Value::number).ok_or_else(|| curve.lacks(place))
        };
        let ends = as_point(2).zip(as_point(3)).map(<[DVec3; 2]>::from);
        if ["PARABOLA", "HYPERBOLA"].contains(&basis.class()) {
            return open_conic(&basis, ends, as_number(2).ok().zip(as_number(3).ok()).map(<[f64; 2]>::from));
        }
        let whole = self.curve(&basis, None)?;
        let unit = if matches!(whole.form, Form::Ellipse { .. }) { self.units.radians } else { 1.0 };
        let stops = match ends {
            Some(ends) => ends.map(|end| whole.locate(end)),
            None => [as_number(2)? * unit, as_number(3)? * unit],
        };
        Ok(whole.between(stops, curve.flag(4)))
    }

    fn composite(&self, curve: &Entity) -> Result<Curve> {
        let mut line = Polyline::default();
        for segment in curve.each(1) {
            let piece = self.curve(&segment.get(2)?, None)?;
            let piece = if segment.flag(1) { piece } else { reversed(piece) };
            let size =
                piece.at(piece.span[0]).distance(piece.at(piece.span[0].midpoint(piece.span[1]))) * 2.0;
            let precision = Precision {
                gap: self.precision.gap.max(size * 1e-6),
                ..precision_of(self.fineness, size * 4.0)
            };
            let points = piece.points(precision);
            self.spend(curve, points.len())?;
            line.extend(&points, 1.0, precision);
        }
        Curve::polyline(line).ok_or_else(|| curve.fault("has no length"))
    }

    /// A curve that is given by a surface's parameters.
    fn on_surface(&self, curve: &Entity) -> Result<Curve> {
        let (surface, definition) = (self.surface(&curve.get(1)?, &[])?, curve.get(2)?);
        let flat = self.curve(&definition.each(1).next().ok_or_else(|| definition.lacks(1))?, None)?;
        traced(flat.span, |at| surface.surface.at(flat.at(at).truncate() * surface.scales))
            .ok_or_else(|| curve.lacks(2))
    }
}

pub(super) fn is_a_spline(class: &[u8]) -> bool {
    [&b"B_SPLINE_"[..], b"BEZIER_", b"UNIFORM_", b"QUASI_UNIFORM_"]
        .iter()
        .any(|start| class.starts_with(start))
}

fn reversed(curve: Curve) -> Curve {
    Curve { span: [curve.span[1], curve.span[0]], ..curve }
}

/// A polyline for a curve that has no form here.
fn traced([from, to]: [f64; 2], at: impl Fn(f64) -> DVec3) -> Option<Curve> {
    let stops: Vec<_> = (0..=64).map(|stop| f64::from(stop) / 64.0).collect();
    Curve::polyline(Polyline {
        points: stops.iter().map(|share| at(from + (to - from) * share)).collect(),
        stops,
    })
}

/// Part of a parabola or a hyperbola, between two points or else two parameters, as a rational spline.
fn open_conic(curve: &Entity, ends: Option<[DVec3; 2]>, stops: Option<[f64; 2]>) -> Result<Curve> {
    let (frame, width, is_parabola) = (frame(&curve.get(1)?)?, curve.number(2)?, curve.class() == "PARABOLA");
    let height = if is_parabola { 2.0 * width } else { curve.positive(3)? };
    let stop_of = |end: DVec3| {
        let across = (end - frame.translation).dot(frame.y_axis) / height;
        if is_parabola { across } else { across.asinh() }
    };
    let [from, to] = ends.map(|ends| ends.map(stop_of)).or(stops).unwrap_or([-3.0, 3.0]);
    let (middle, weight) = (from.midpoint(to), if is_parabola { 1.0 } else { ((to - from) / 2.0).cosh() });
    let flat = match is_parabola {
        true => [[from * from, from], [from * to, middle], [to * to, to]],
        false => [
            [from.cosh(), from.sinh()],
            [middle.cosh() / weight, middle.sinh() / weight],
            [to.cosh(), to.sinh()],
        ],
    };
    let positions = flat.map(|[x, y]| frame.transform_point3(DVec3::new(x * width, y * height, 0.0)));
    let knots = Knots::even(2, [3, 2], 3).filter(|_| positions.iter().all(|position| position.is_finite()));
    Ok(Curve::spline(SplineCurve {
        knots: knots.ok_or_else(|| curve.lacks(2))?,
        points: weighted(&positions, &[1.0, weight, 1.0]),
    }))
}
