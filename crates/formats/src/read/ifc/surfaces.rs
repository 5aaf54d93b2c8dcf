//! Surfaces, as faces lie on them and as shapes of their own.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3};
use pluck_mesh::cad::{Curve, Face, Facets, SplineSurface, Surface, weighted};
use pluck_model::asset::Smoothing;

use super::Shaper;
use super::curves::knots;
use super::file::{Entity, Result, number, reference};
use super::placement::{direction, frame, frame_at, point};

impl Shaper<'_> {
    pub(super) fn surface(&self, surface: &Entity) -> Result<Surface> {
        let DAffine3 { matrix3: axes, translation: origin } = frame_at(surface, "Position")?;
        let about_z = |curve: Curve| Surface::revolved(curve, origin, axes.z_axis);
        let circle =
            |centre: DVec3, radius: f64| Curve::ellipse(centre, axes.x_axis * radius, axes.z_axis * radius);
        Ok(match surface.class() {
            "IfcPlane" => Surface::plane(DAffine3::from_mat3_translation(axes, origin)),
            "IfcCylindricalSurface" => {
                about_z(Curve::line(origin + axes.x_axis * surface.positive("Radius")?, axes.z_axis))
            }
            "IfcSphericalSurface" => {
                let meridian = circle(origin, surface.positive("Radius")?);
                about_z(Curve { span: [-FRAC_PI_2, FRAC_PI_2], ..meridian })
            }
            "IfcToroidalSurface" => {
                let centre = origin + axes.x_axis * surface.positive("MajorRadius")?;
                about_z(circle(centre, surface.positive("MinorRadius")?))
            }
            "IfcSurfaceOfLinearExtrusion" => {
                let way = direction(surface, "ExtrudedDirection")?.unwrap_or(DVec3::Z);
                let depth = surface.optional_number("Depth").filter(|&depth| depth != 0.0).unwrap_or(1.0);
                Surface::extruded(self.swept_curve(surface)?, axes * way * depth)
            }
            "IfcSurfaceOfRevolution" => {
                let axis = frame(&surface.get("AxisPosition")?)?;
                let pivot = origin + axes * axis.translation;
                Surface::revolved(self.swept_curve(surface)?, pivot, axes * axis.z_axis)
            }
            _ if surface.is_a("IfcBSplineSurface") => self.spline_surface(surface)?,
            _ if surface.is_a("IfcBoundedSurface") => self.surface(&surface.get("BasisSurface")?)?,
            _ => return Err(surface.unsupported()),
        })
    }

    /// The surface of a face that has these points on its rim.
    pub(super) fn surface_through(&self, surface: &Entity, rim: &[DVec3]) -> Result<Surface> {
        let stated = self.surface(surface)?;
        let miss = |surface: &Surface| {
            rim.iter().step_by(rim.len() / 4 + 1).map(|&point| surface.distance_to(point)).fold(0.0, f64::max)
        };
        if !surface.is_a("IfcSurfaceOfLinearExtrusion") || miss(&stated) <= self.precision.chord {
            return Ok(stated);
        }
        // Some versions of Revit give the curve and the direction in the body's coordinates.
        let curve = self.swept_curve(surface)?.transformed(&frame_at(surface, "Position")?.inverse());
        let meant = Surface::extruded(curve, direction(surface, "ExtrudedDirection")?.unwrap_or(DVec3::Z));
        Ok(if miss(&meant) < miss(&stated) { meant } else { stated })
    }

    fn swept_curve(&self, surface: &Entity) -> Result<Curve> {
        let profile = surface.get("SweptCurve")?;
        let curve = match profile.optional("Curve")?.or(profile.optional("OuterCurve")?) {
            Some(curve) => self.curve(&curve)?,
            None => {
                let mut outline = self.profiles(&profile)?[0].placed(&DAffine3::IDENTITY);
                outline.push(outline[0]);
                Curve::polyline(self.through(&outline)).ok_or_else(|| profile.fault("has no length"))?
            }
        };
        Ok(curve.transformed(&frame_at(surface, "Position")?))
    }

    fn spline_surface(&self, surface: &Entity) -> Result<Surface> {
        let rows: Vec<Vec<u32>> =
            surface.rows("ControlPointsList", |row| row.iter().map(reference).collect())?;
        let weights: Vec<Vec<f64>> = surface.rows("WeightsData", |row| row.iter().map(number).collect())?;
        let width = rows.first().map_or(0, Vec::len);
        let mut points = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            if row.len() != width {
                return Err(surface.fault("has rows of control points that differ in length"));
            }
            let positions = row.iter().map(|&id| point(&surface.follow(id)?)).collect::<Result<Vec<_>>>()?;
            points.push(weighted(&positions, weights.get(index).map_or(&[], Vec::as_slice)));
        }
        let knots = [
            knots(surface, ["UDegree", "UKnots", "UMultiplicities"], rows.len())?,
            knots(surface, ["VDegree", "VKnots", "VMultiplicities"], width)?,
        ];
        Ok(Surface::spline(SplineSurface { knots, points }, self.precision))
    }

    /// A surface that has ends, as a shape of its own.
    pub(super) fn sheet(&self, item: &Entity) -> Result<Facets> {
        let mut body = Facets::default();
        if item.is_a("IfcCurveBoundedPlane") {
            let mut rings = Vec::new();
            for curve in [vec![item.get("OuterBoundary")?], item.list("InnerBoundaries")?].concat() {
                let first = body.add_points(self.path(&curve)?);
                rings.push((first..body.points.len() as u32).collect());
            }
            body.add_polygon(&rings, Smoothing::Off);
            return Ok(body.welded().transformed(&frame_at(&item.get("BasisSurface")?, "Position")?));
        }
        let surface = &self.surface(item)?;
        let face = Face {
            points: &[],
            surface,
            has_same_sense: true,
            is_sense_sure: false,
            precision: self.precision,
        };
        body.add_face(match item.class() {
            "IfcRectangularTrimmedSurface" => {
                let basis = item.get("BasisSurface")?;
                let is_round = |classes: &[&str]| {
                    if classes.contains(&basis.class()) { self.units.radians } else { 1.0 }
                };
                let u = is_round(&["IfcCylindricalSurface", "IfcSphericalSurface", "IfcToroidalSurface"]);
                let v = is_round(&["IfcSphericalSurface", "IfcToroidalSurface"]);
                let ranges = [
                    [item.number("U1")? * u, item.number("U2")? * u],
                    [item.number("V1")? * v, item.number("V2")? * v],
                ];
                face.mesh_between(ranges)
            }
            "IfcPlane" | "IfcCylindricalSurface" | "IfcCurveBoundedSurface" => return Err(item.unsupported()),
            _ => face.mesh(&[]),
        });
        Ok(body.welded())
    }
}
