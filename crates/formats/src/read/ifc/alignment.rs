//! The curves of roads and railways, and what is placed or swept along them. Their parameter is the
//! distance along the curve, as it is seen from above.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pluck_mesh::cad::{Curve, Facets, Form, Polyline, Profile, loft};
use pluck_model::sync::lock;

use super::Shaper;
use super::file::{Entity, Result};
use super::placement::{axes, direction, frame, frame_at};

/// A spiral's terms by their powers. Each adds `distance^power / term^(power + 1)` to the curvature.
const SPIRAL_TERMS: [&str; 8] = [
    "ConstantTerm",
    "LinearTerm",
    "QuadraticTerm",
    "CubicTerm",
    "QuarticTerm",
    "QuinticTerm",
    "SexticTerm",
    "SepticTerm",
];

impl Shaper<'_> {
    /// The points of an `IfcCurveSegment`: a piece of its parent curve, moved to start at its placement.
    pub(super) fn curve_segment(&self, segment: &Entity) -> Result<Vec<DVec3>> {
        let (start, length) = (segment.number("SegmentStart")?, segment.number("SegmentLength")?);
        let parent = segment.get("ParentCurve")?;
        let sides = match parent.class() {
            "IfcLine" | "IfcPolyline" => 1,
            _ => (length.abs() / (self.precision.chord * 1000.0)).clamp(16.0, 2000.0) as usize,
        };
        segment.spend(sides / 16)?;
        let step = length / sides as f64;
        let mut points = vec![DVec2::ZERO];
        if parent.is_a("IfcPolynomialCurve") {
            let [xs, ys] = [parent.numbers("CoefficientsX")?, parent.numbers("CoefficientsY")?];
            let value = |terms: &[f64], at: f64| terms.iter().rev().fold(0.0, |sum, term| sum * at + term);
            let at = |at: f64| DVec2::new(value(&xs, at), value(&ys, at));
            let velocity =
                |parameter: f64| (at(parameter + step * 1e-3) - at(parameter - step * 1e-3)) / (step * 2e-3);
            let (back, mut parameter) = (DVec2::from_angle(-(velocity(start) * step).to_angle()), start);
            for _ in (0..sides).filter(|_| length != 0.0) {
                parameter += step / velocity(parameter + step / 2.0).length();
                points.push(back.rotate(at(parameter) - at(start)));
            }
        } else {
            let heading = heading_of(&parent, length)?;
            let way = |along: f64| DVec2::from_angle(heading(start + step * along) - heading(start));
            for side in (0..sides).map(|side| side as f64) {
                // Simpson's rule.
                let mean = (way(side) + 4.0 * way(side + 0.5) + way(side + 1.0)) / 6.0;
                points.push(points[points.len() - 1] + mean * step.abs());
            }
        }
        let placement = frame_at(segment, "Placement")?;
        let points = points.into_iter().map(|point| placement.transform_point3(point.extend(0.0)));
        Ok(points
            .filter(|point| point.is_finite())
            .chain((length == 0.0).then_some(placement.translation))
            .collect())
    }

    /// Many elements stand along one long curve, so it is worked out once.
    fn alignment(&self, curve: &Entity) -> Result<Arc<Curve>> {
        if let Some(known) = lock(self.alignments).get(&curve.id) {
            return Ok(known.clone());
        }
        let mut shape = self.curve(curve)?;
        if !curve.is_a("IfcCompositeCurve") && !curve.is_a("IfcOffsetCurve") {
            shape = shape.by_length(self.precision);
        }
        Ok(lock(self.alignments).entry(curve.id).or_insert(Arc::new(shape)).clone())
    }

    /// The plan of its base curve, at the heights that its segments give for each distance.
    pub(super) fn gradient_curve(&self, curve: &Entity) -> Result<Polyline> {
        let mut heights = Polyline::default();
        for segment in curve.list("Segments")? {
            heights.extend(&self.curve_segment(&segment)?, 0.0, self.precision);
        }
        self.raised(curve, heights.points, |base, height| base.with_z(height))
    }

    /// Its base curve, raised as its cant raises the track's middle. The track's tilt is not applied.
    pub(super) fn curve_with_cant(&self, curve: &Entity) -> Result<Polyline> {
        let starts = curve
            .list("Segments")?
            .into_iter()
            .map(|segment| Ok(frame_at(&segment, "Placement")?.translation));
        self.raised(curve, starts.collect::<Result<_>>()?, |base, rise| base + DVec3::Z * rise)
    }

    /// `levels` have a distance as X and a height as Y.
    fn raised(
        &self,
        curve: &Entity,
        mut levels: Vec<DVec3>,
        raise: fn(DVec3, f64) -> DVec3,
    ) -> Result<Polyline> {
        let base = self.alignment(&curve.get("BaseCurve")?)?;
        levels.sort_by(|a, b| a.x.total_cmp(&b.x));
        let distances: Vec<_> = levels.iter().map(|level| level.x).collect();
        let levels = Curve::polyline(Polyline { points: levels, stops: distances.clone() });
        let levels = levels.ok_or_else(|| curve.fault("has no length"))?;
        let stops = self.stops_of(&base, &distances, base.span);
        Ok(Polyline {
            points: stops.iter().map(|&stop| raise(base.at(stop), levels.at(stop).y)).collect(),
            stops,
        })
    }

    /// The curve's own corners and `further` distances, in order, from one distance to another.
    fn stops_of(&self, curve: &Curve, further: &[f64], [from, to]: [f64; 2]) -> Vec<f64> {
        let own = if let Form::Polyline(line) = &curve.form { &line.stops[..] } else { &[] };
        let mut stops = [own, further, &[from, to]].concat();
        stops.retain(|stop| (from..=to).contains(stop));
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|next, kept| *next - *kept < self.precision.chord);
        stops
    }

    /// With X along the curve, Y to its left and level, and Z upward.
    fn frame_along(&self, curve: &Curve, distance: f64) -> DAffine3 {
        let reach = self.precision.chord;
        let x = (curve.at(distance + reach) - curve.at(distance - reach)).normalize_or(DVec3::X);
        let y = DVec3::Z.cross(x).normalize_or(DVec3::Y);
        DAffine3::from_mat3_translation(DMat3::from_cols(x, y, x.cross(y)), curve.at(distance))
    }

    pub(super) fn offset_along(&self, curve: &Entity) -> Result<Polyline> {
        let base = self.alignment(&curve.get("BasisCurve")?)?;
        let mut offsets = curve.list("OffsetValues")?.iter().map(station).collect::<Result<Vec<_>>>()?;
        offsets.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (&(_, first), &(_, last)) =
            offsets.first().zip(offsets.last()).ok_or_else(|| curve.fault("has no offsets"))?;
        let (stops, points): (Vec<_>, _) =
            [(f64::MIN, first)].into_iter().chain(offsets).chain([(f64::MAX, last)]).unzip();
        let all_stops = self.stops_of(&base, &stops, base.span);
        let offsets = Curve::polyline(Polyline { points, stops }).expect("it has both ends");
        let moved = |&stop: &f64| self.frame_along(&base, stop).transform_point3(offsets.at(stop));
        Ok(Polyline { points: all_stops.iter().map(moved).collect(), stops: all_stops })
    }

    pub(super) fn linear_placement(&self, placement: &Entity) -> Result<DAffine3> {
        // Where the exporter has worked it out, that is what its author saw.
        if let Some(position) = placement.optional("CartesianPosition")? {
            return frame(&position);
        }
        let relative = placement.get("RelativePlacement")?;
        let location = relative.get("Location")?;
        let (distance, offset) = station(&location)?;
        let along = self.frame_along(&*self.alignment(&location.get("BasisCurve")?)?, distance);
        let z = direction(&relative, "Axis")?.unwrap_or(DVec3::Z);
        let x = direction(&relative, "RefDirection")?.unwrap_or(along.x_axis);
        Ok(DAffine3::from_mat3_translation(axes(z, Some(x)), along.transform_point3(offset)))
    }

    /// An `IfcSectionedSolidHorizontal` or an `IfcSectionedSurface`: upright sections at stations, and
    /// blends of them wherever the curve bends between those.
    pub(super) fn sectioned_body(&self, body: &Entity) -> Result<Facets> {
        let curve = self.alignment(&body.get("Directrix")?)?;
        let profiles = self.matching_profiles(body, &body.list("CrossSections")?)?;
        let mut stations = Vec::new();
        for (position, profile) in body.list("CrossSectionPositions")?.iter().zip(&profiles) {
            let (distance, offset) = station(&position.get("Location")?)?;
            let upright =
                DAffine3::from_mat3_translation(DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X), offset);
            stations.push((distance, Profile::placed(profile, &upright)));
        }
        stations.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sections = Vec::new();
        for [(from, start), (to, end)] in stations.array_windows() {
            let stops = self.stops_of(&curve, &[], [*from, *to]);
            for stop in stops.into_iter().skip(usize::from(!sections.is_empty())) {
                body.spend(start.len() / 4)?;
                let along = self.frame_along(&curve, stop);
                let level =
                    DAffine3::from_mat3_translation(axes(DVec3::Z, Some(along.x_axis)), along.translation);
                let share = (stop - from) / (to - from).max(self.precision.gap);
                sections.push(
                    start.iter().zip(end).map(|(a, b)| level.transform_point3(a.lerp(*b, share))).collect(),
                );
            }
        }
        Ok(loft(&profiles[0], &sections))
    }
}

/// The distance along, and the offset in the frame there, of an `IfcPointByDistanceExpression`.
fn station(point: &Entity) -> Result<(f64, DVec3)> {
    let offset = ["OffsetLongitudinal", "OffsetLateral", "OffsetVertical"]
        .map(|name| point.optional_number(name).unwrap_or(0.0));
    Ok((point.number("DistanceAlong")?, offset.into()))
}

/// The direction of a line, a circle or a spiral at each distance, as an angle.
fn heading_of(curve: &Entity, length: f64) -> Result<impl Fn(f64) -> f64 + use<>> {
    let mut terms = SPIRAL_TERMS.map(|name| curve.optional_number(name));
    match curve.class() {
        "IfcLine" | "IfcPolyline" => {}
        "IfcCircle" => terms[0] = Some(curve.positive("Radius")?),
        "IfcClothoid" => terms[1] = Some(curve.number("ClothoidConstant")?),
        _ if curve.is_a("IfcSpiral") => {}
        _ => return Err(curve.unsupported()),
    }
    let inverse =
        |name: &str| curve.optional_number(name).filter(|&term| term != 0.0).map_or(0.0, f64::recip);
    let (cosine, sine) = (inverse("CosineTerm"), inverse("SineTerm"));
    Ok(move |distance: f64| {
        let stated = terms.iter().zip(1..).filter_map(|(term, power)| Some(((*term)?, power)));
        let turn = |(term, power): (f64, i32)| {
            term.signum() * (distance / term.abs()).powi(power) / f64::from(power)
        };
        let of_powers: f64 = stated.filter(|&(term, _)| term != 0.0).map(turn).sum();
        let share = if length == 0.0 { 0.0 } else { distance / length };
        of_powers + cosine * length / PI * (PI * share).sin() - sine * length / TAU * (TAU * share).cos()
    })
}
