//! Bodies that are swept from a profile, and the primitives of CSG.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DVec2, DVec3};
use pluck_mesh::cad::{Curve, Facets, Profile, frames_along, loft, revolve, rounded};

use super::Shaper;
use super::file::{Entity, Result};
use super::placement::{direction, frame, frame_at, point};

impl Shaper<'_> {
    /// An `IfcSweptAreaSolid`: a body for each piece of its profile.
    pub(super) fn swept_area(&self, solid: &Entity) -> Result<Vec<Facets>> {
        let area = solid.get("SweptArea")?;
        let ends: Vec<[Profile; 2]> = match solid.optional("EndSweptArea")? {
            Some(end) => self.matching_profiles(solid, &[area, end])?.as_chunks().0.to_vec(),
            None => self.profiles(&area)?.into_iter().map(|piece| [piece.clone(), piece]).collect(),
        };
        let mut bodies = Vec::new();
        for [start, end] in &ends {
            let body = if solid.is_a("IfcExtrudedAreaSolid") {
                self.extruded(solid, start, end)?
            } else if solid.is_a("IfcRevolvedAreaSolid") {
                let angle = solid.number("Angle")?;
                // Many files state degrees, and declare radians or no unit.
                let angle = if angle.abs() * self.units.radians > TAU + 0.01 {
                    angle.to_radians()
                } else {
                    angle * self.units.radians
                };
                let angle = if angle.abs() > TAU - 1e-4 { TAU } else { angle };
                revolve(start, end, &frame(&solid.get("Axis")?)?, angle, self.precision)
            } else {
                self.along_directrix(solid, start)?
            };
            bodies.push(body.transformed(&frame_at(solid, "Position")?));
        }
        Ok(bodies)
    }

    pub(super) fn extruded(&self, owner: &Entity, start: &Profile, end: &Profile) -> Result<Facets> {
        let way = direction(owner, "ExtrudedDirection")?.unwrap_or(DVec3::Z) * owner.number("Depth")?;
        if way.z.abs() < self.precision.gap / 100.0 {
            return Err(owner.fault("has no depth"));
        }
        Ok(loft(start, &[start.placed(&DAffine3::IDENTITY), end.placed(&DAffine3::from_translation(way))]))
    }

    fn along_directrix(&self, solid: &Entity, profile: &Profile) -> Result<Facets> {
        let fixed = direction(solid, "FixedReference")?;
        let surface =
            solid.optional("ReferenceSurface")?.map(|surface| self.surface(&surface)).transpose()?;
        let reference = |point| fixed.or(surface.as_ref().map(|surface| surface.normal_near(point)));
        swept(solid, profile, &frames_along(&self.directrix(solid)?, reference, self.precision))
    }

    pub(super) fn swept_disk(&self, solid: &Entity) -> Result<Facets> {
        let radius = solid.positive("Radius")?;
        let rings =
            self.disc(DVec2::splat(radius), solid.optional_number("InnerRadius").unwrap_or(0.0) / radius);
        let profile =
            Profile::areas(&rings, self.precision).pop().ok_or_else(|| solid.fault("is too thin"))?;
        let mut path = self.directrix(solid)?;
        if let Some(fillet) = solid.optional_number("FilletRadius") {
            let is_closed = path.len() > 3 && path[0] == path[path.len() - 1];
            let corners: Vec<_> =
                path[usize::from(is_closed)..].iter().map(|&corner| (corner, fillet)).collect();
            path = rounded(&corners, is_closed, self.precision);
            if is_closed {
                path.push(path[0]);
            }
        }
        swept(solid, &profile, &frames_along(&path, |_| None, self.precision))
    }

    /// The path of a sweep, between its start and end parameters.
    fn directrix(&self, solid: &Entity) -> Result<Vec<DVec3>> {
        let directrix = solid.get("Directrix")?;
        let mut curve = self.curve(&directrix)?;
        let whole = curve.points(self.precision);
        let unit = self.parameter_unit(&curve);
        let stated =
            ["StartParam", "EndParam"].map(|name| solid.optional_number(name).map(|value| value * unit));
        let span = [stated[0].unwrap_or(curve.span[0]), stated[1].unwrap_or(curve.span[1])];
        if directrix.is_a("IfcConic") {
            return Ok(curve.between(span, true).points(self.precision));
        }
        if !directrix.is_a("IfcLine") {
            // Exporters count the whole of a curve from 0 to 1, to its length, or to its number of segments.
            let length = whole.array_windows().map(|[from, to]| from.distance(*to)).sum();
            let usual_ends = [1.0, length, directrix.ids("Segments").len() as f64];
            let means_all =
                span[0] == 0.0 && usual_ends.iter().any(|end| (span[1] - end).abs() <= end * 0.005);
            let is_within = curve.span[0] <= span[0] && span[0] < span[1].min(curve.span[1]);
            if means_all
                || !is_within
                || directrix.is_a("IfcTrimmedCurve")
                || directrix.is_a("IfcIndexedPolyCurve")
            {
                return Ok(whole);
            }
        }
        curve.span = if directrix.is_a("IfcLine") { span } else { [span[0], span[1].min(curve.span[1])] };
        Ok(curve.points(self.precision))
    }

    /// An `IfcSectionedSpine`, straight from each section to the next.
    pub(super) fn sectioned_spine(&self, spine: &Entity) -> Result<Facets> {
        let profiles = self.matching_profiles(spine, &spine.list("CrossSections")?)?;
        let positions = spine.list("CrossSectionPositions")?;
        let sections =
            profiles.iter().zip(&positions).map(|(profile, position)| Ok(profile.placed(&frame(position)?)));
        Ok(loft(&profiles[0], &sections.collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn primitive(&self, solid: &Entity) -> Result<Facets> {
        let size = |name: &str| solid.positive(name);
        let sides = |names: [&str; 3]| Ok(DVec3::new(size(names[0])?, size(names[1])?, size(names[2])?));
        // Turns half of the body's outline, whose Y is its axis.
        let turned = |outline: Vec<DVec3>| {
            let profile = Profile::areas(&[outline], self.precision)
                .pop()
                .ok_or_else(|| solid.fault("is too small"))?;
            let upright = DAffine3::from_rotation_x(FRAC_PI_2);
            Ok(revolve(&profile, &profile, &upright.inverse(), TAU, self.precision).transformed(&upright))
        };
        let body = match solid.class() {
            "IfcBlock" => block(sides(["XLength", "YLength", "ZLength"])?, false),
            "IfcRectangularPyramid" => block(sides(["XLength", "YLength", "Height"])?, true),
            "IfcBoundingBox" => {
                let corner = DAffine3::from_translation(point(&solid.get("Corner")?)?);
                block(sides(["XDim", "YDim", "ZDim"])?, false).transformed(&corner)
            }
            "IfcRightCircularCylinder" => {
                let (out, up) = (DVec3::X * size("Radius")?, DVec3::Y * size("Height")?);
                turned(vec![DVec3::ZERO, out, out + up, up])?
            }
            "IfcRightCircularCone" => {
                turned(vec![DVec3::ZERO, DVec3::X * size("BottomRadius")?, DVec3::Y * size("Height")?])?
            }
            "IfcSphere" => {
                let circle =
                    Curve::ellipse(DVec3::ZERO, DVec3::X * size("Radius")?, DVec3::Y * size("Radius")?);
                turned(Curve { span: [-FRAC_PI_2, FRAC_PI_2], ..circle }.points(self.precision))?
            }
            _ => return Err(solid.unsupported()),
        };
        Ok(body.transformed(&frame_at(solid, "Position")?))
    }
}

fn swept(solid: &Entity, profile: &Profile, frames: &[DAffine3]) -> Result<Facets> {
    let first = frames.first().ok_or_else(|| solid.fault("has a path of no length"))?;
    solid.spend(frames.len() * profile.placed(first).len() / 8)?;
    Ok(loft(profile, &Vec::from_iter(frames.iter().map(|frame| profile.placed(frame)))))
}

/// A box from the origin, or the pyramid on its base.
pub(super) fn block(size: DVec3, is_pointed: bool) -> Facets {
    let square = Profile::square();
    let bottom = square.placed(&DAffine3::from_scale(size));
    let top =
        bottom.iter().map(|&corner| if is_pointed { size / 2.0 } else { corner }.with_z(size.z)).collect();
    loft(&square, &[bottom, top])
}
