//! The surfaces that faces lie on.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use pluck_mesh::cad::{Curve, SplineSurface, Surface, weighted};
use pluck_model::asset::ExactSurface;

use super::curves::{direction, frame, is_a_spline, knots, point, vector};
use super::entity::{Entity, Result};
use super::shaper::Shaper;

pub(super) struct Stated {
    pub surface: Surface,
    pub exact: ExactSurface,
    /// From the file's parameters to the surface's: angles are in radians there.
    pub scales: DVec2,
    /// The part of it that a trim leaves.
    pub ranges: Option<[[f64; 2]; 2]>,
    /// Whether a trim turns it over.
    pub is_reversed: bool,
}

impl Shaper<'_> {
    /// `rim` has some points of the face that lies on it. They choose where the file leaves a choice.
    pub(super) fn surface(&self, entity: &Entity, rim: &[DVec3]) -> Result<Stated> {
        self.spend(entity, 1)?;
        let (angle, mut exact) = (self.units.radians, ExactSurface::Freeform);
        let (surface, scales) = match entity.class() {
            "PLANE" => {
                exact = ExactSurface::Plane;
                (Surface::plane(frame(&entity.get(1)?)?), [1.0, 1.0])
            }
            "CYLINDRICAL_SURFACE" => {
                let (frame, radius) = (frame(&entity.get(1)?)?, entity.positive(2)?);
                exact = ExactSurface::Cylinder { origin: frame.translation, axis: frame.z_axis, radius };
                (Surface::turned(Curve::line(DVec3::X * radius, DVec3::Z), frame), [angle, 1.0])
            }
            "CONICAL_SURFACE" => {
                let (frame, radius, stated) = (frame(&entity.get(1)?)?, entity.number(2)?, entity.number(3)?);
                let cone = |slope: f64| {
                    Surface::turned(Curve::line(DVec3::X * radius, DVec3::new(slope.tan(), 0.0, 1.0)), frame)
                };
                // Files state degrees and hold radians, and the other way round.
                let slopes = [stated * angle, if angle == 1.0 { stated.to_radians() } else { stated }];
                let mut slopes = slopes.into_iter().filter(|slope| slope.abs() < FRAC_PI_2 && *slope != 0.0);
                let fits = |&slope: &f64| miss(&on_its_sheet(cone(slope), rim), rim) <= self.precision.chord;
                let slope = slopes.clone().find(fits).or(slopes.next()).ok_or_else(|| entity.lacks(3))?;
                exact = ExactSurface::Cone {
                    tip: frame.transform_point3(DVec3::Z * -radius / slope.tan()),
                    axis: frame.z_axis,
                    slope: slope.abs(),
                };
                (on_its_sheet(cone(slope), rim), [angle, 1.0])
            }
            "SPHERICAL_SURFACE" => {
                let (frame, radius) = (frame(&entity.get(1)?)?, entity.positive(2)?);
                exact = ExactSurface::Sphere { centre: frame.translation, radius };
                (Surface::ring(frame, 0.0, radius), [angle, angle])
            }
            "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
                let (frame, stated, tube_radius) =
                    (frame(&entity.get(1)?)?, entity.number(2)?, entity.positive(3)?);
                // A negative radius, or the flag, means the core of a torus that runs through itself.
                let is_core = stated.abs() < tube_radius && (stated < 0.0 || !entity.flag(4));
                let radius = if is_core { -stated.abs() } else { stated.abs() };
                exact = ExactSurface::Torus {
                    centre: frame.translation,
                    axis: frame.z_axis,
                    radius,
                    tube_radius,
                };
                (on_its_sheet(Surface::ring(frame, radius, tube_radius), rim), [angle, angle])
            }
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                let way = vector(&entity.get(2)?)?;
                (Surface::extruded(self.curve(&entity.get(1)?, None)?, way), [self.unit_along(entity), 1.0])
            }
            "SURFACE_OF_REVOLUTION" => {
                let axis = entity.get(2)?;
                let (origin, way) = (point(&axis.get(1)?)?, direction(&axis, 2)?.unwrap_or(DVec3::Z));
                (
                    on_its_sheet(Surface::revolved(self.curve(&entity.get(1)?, None)?, origin, way), rim),
                    [angle, self.unit_along(entity)],
                )
            }
            "OFFSET_SURFACE" => {
                let basis = self.surface(&entity.get(1)?, &[])?;
                let distance = entity.number(2)? * if basis.is_reversed { -1.0 } else { 1.0 };
                return Ok(Stated { surface: basis.surface.offset_by(distance), exact, ..basis });
            }
            "RECTANGULAR_TRIMMED_SURFACE" => {
                let basis = self.surface(&entity.get(1)?, rim)?;
                let range = |axis: usize| {
                    let ends = [entity.number(2 + 2 * axis)?, entity.number(3 + 2 * axis)?]
                        .map(|end| end * basis.scales[axis]);
                    Ok(basis.surface.range_between(axis, ends, entity.flag(6 + axis)))
                };
                let ranges = Some([range(0)?, range(1)?]);
                return Ok(Stated {
                    ranges,
                    is_reversed: basis.is_reversed ^ entity.flag(6) ^ entity.flag(7),
                    ..basis
                });
            }
            "CURVE_BOUNDED_SURFACE" => return self.surface(&entity.get(1)?, rim),
            _ if entity.has_class(is_a_spline) => (self.spline_surface(entity)?, [1.0, 1.0]),
            _ => return Err(entity.unsupported()),
        };
        if exact == ExactSurface::Freeform {
            exact = surface.recognised(self.precision);
        }
        Ok(Stated { surface, exact, scales: scales.into(), ranges: None, is_reversed: false })
    }

    /// That of the parameter of a swept surface's curve.
    fn unit_along(&self, swept: &Entity) -> f64 {
        if swept.get(1).is_ok_and(|curve| ["CIRCLE", "ELLIPSE"].contains(&curve.class())) {
            self.units.radians
        } else {
            1.0
        }
    }

    fn spline_surface(&self, entity: &Entity) -> Result<Surface> {
        let (spline, stated) =
            (entity.part("B_SPLINE_SURFACE", 1), entity.part("B_SPLINE_SURFACE_WITH_KNOTS", 8));
        let mut weights = entity.part("RATIONAL_B_SPLINE_SURFACE", usize::MAX).value(0).members();
        let mut points = Vec::new();
        for row in spline.value(2).members() {
            let weights = weights.next().and_then(|row| row.numbers()).unwrap_or_default();
            points.push(weighted(&self.points(entity, row)?, &weights));
        }
        let width = points.first().map_or(0, Vec::len);
        if points.iter().any(|row| row.len() != width) {
            return Err(entity.fault("has rows of control points that differ in length"));
        }
        let along = |axis: usize, count: usize| {
            knots(entity, spline.value(axis), [stated.value(axis), stated.value(2 + axis)], count)
        };
        let knots = [along(0, points.len())?, along(1, width)?];
        Ok(Surface::spline(SplineSurface { knots, points }, self.precision))
    }
}

/// Of the two sheets that a curve makes where it crosses its axis, the one that the points lie on.
fn on_its_sheet(surface: Surface, rim: &[DVec3]) -> Surface {
    // An ellipse about its own middle makes one sheet twice, looking both ways. A face starts at the curve.
    let starts_on = |sheet: &Surface| rim.iter().any(|&point| sheet.locate(point).x.abs() < 1e-6);
    let is_twin =
        |other: &Surface| !surface.is_endless() && miss(other, rim) <= miss(&surface, rim) * 2.0 + 1e-9;
    match surface.other_sheet() {
        Some(other) if is_twin(&other) && starts_on(&other) && !starts_on(&surface) => other,
        Some(other) if miss(&other, rim) < miss(&surface, rim) * 0.1 => other,
        _ => surface,
    }
}

fn miss(surface: &Surface, points: &[DVec3]) -> f64 {
    points.iter().map(|&point| surface.distance_to(point)).fold(0.0, f64::max)
}
