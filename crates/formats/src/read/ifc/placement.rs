//! Points, directions, and the placements of shapes and of elements.

use glam::{DAffine3, DMat3, DVec3};
use ifc_lite_core::Token;
use pluck_mesh::cad::offset;

use super::Shaper;
use super::file::{Entity, Result, members, number};
use crate::read::limits::MAX_NESTING;

/// Two or three numbers.
pub(super) fn vector(values: &[Token]) -> Option<DVec3> {
    match values {
        [x, y] => Some(DVec3::new(number(x)?, number(y)?, 0.0)),
        [x, y, z] => Some(DVec3::new(number(x)?, number(y)?, number(z)?)),
        _ => None,
    }
}

pub(super) fn point(point: &Entity) -> Result<DVec3> {
    vector(members(point.value("Coordinates"))).ok_or_else(|| point.fault("has no usable coordinates"))
}

/// The point in an attribute, or the origin.
pub(super) fn point_at(owner: &Entity, name: &str) -> Result<DVec3> {
    owner.optional(name)?.map_or(Ok(DVec3::ZERO), |stated| point(&stated))
}

pub(super) fn points(owner: &Entity, name: &str) -> Result<Vec<DVec3>> {
    owner.ids(name).into_iter().map(|id| point(&owner.follow(id)?)).collect()
}

/// A unit vector, or `None` if it is not stated or has no length.
pub(super) fn direction(owner: &Entity, name: &str) -> Result<Option<DVec3>> {
    Ok(owner.optional(name)?.and_then(|way| vector(members(way.value("DirectionRatios")))?.try_normalize()))
}

/// Axes with this Z, and with X as near to `x` as it can be.
pub(super) fn axes(z: DVec3, x: Option<DVec3>) -> DMat3 {
    let across =
        |towards: DVec3| Some(towards.reject_from_normalized(z)).filter(|across| across.length() > 1e-9);
    let x = x.and_then(across).or(across(DVec3::X)).unwrap_or(DVec3::Y).normalize();
    DMat3::from_cols(x, z.cross(x), z)
}

/// Any `IfcPlacement` with a plain point.
pub(super) fn frame(placement: &Entity) -> Result<DAffine3> {
    let turn = axes(direction(placement, "Axis")?.unwrap_or(DVec3::Z), direction(placement, "RefDirection")?);
    Ok(DAffine3::from_mat3_translation(turn, point_at(placement, "Location")?))
}

/// The placement in an attribute, or none.
pub(super) fn frame_at(owner: &Entity, name: &str) -> Result<DAffine3> {
    owner.optional(name)?.map_or(Ok(DAffine3::IDENTITY), |placement| frame(&placement))
}

/// An `IfcCartesianTransformationOperator`, which may scale and mirror.
pub(super) fn operator(operator: &Entity) -> Result<DAffine3> {
    let second = direction(operator, "Axis2")?;
    let first = direction(operator, "Axis1")?;
    let is_flat = operator.is_a("IfcCartesianTransformationOperator2D");
    let first = first.or(second.filter(|_| is_flat).map(|y| y.cross(DVec3::Z)));
    let mut turn = axes(direction(operator, "Axis3")?.unwrap_or(DVec3::Z), first);
    if second.is_some_and(|second| second.dot(turn.y_axis) < 0.0) {
        turn.y_axis = -turn.y_axis;
    }
    let scale = operator.optional_number("Scale").unwrap_or(1.0);
    let [y, z] = ["Scale2", "Scale3"].map(|name| operator.optional_number(name).unwrap_or(scale));
    let origin = point_at(operator, "LocalOrigin")?;
    Ok(DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(DVec3::new(scale, y, z)), origin))
}

/// The placement of a place such as a storey, which is on no grid or alignment.
pub(super) fn of_local_chain(place: &Entity) -> Option<DAffine3> {
    let chain = std::iter::successors(place.get("ObjectPlacement").ok(), |placement| {
        placement.get("PlacementRelTo").ok()
    });
    chain
        .map(|placement| frame_at(&placement, "RelativePlacement").unwrap_or_default())
        .reduce(|inner, outer| outer * inner)
}

impl Shaper<'_> {
    /// From an element's own coordinates to the project's.
    pub(super) fn placement_of(&self, product: &Entity) -> Result<DAffine3> {
        let (mut transform, mut next) = (DAffine3::IDENTITY, product.optional("ObjectPlacement")?);
        for _ in 0..MAX_NESTING {
            let Some(placement) = next else { return Ok(transform) };
            let mut parent = placement.id_at("PlacementRelTo");
            let step = match placement.class() {
                "IfcLocalPlacement" => frame_at(&placement, "RelativePlacement")?,
                "IfcLinearPlacement" => self.linear_placement(&placement)?,
                "IfcGridPlacement" => {
                    let crossing = placement.get("PlacementLocation")?;
                    let grid =
                        crossing.ids("IntersectingAxes").first().and_then(|axis| self.links.grids.get(axis));
                    parent = grid.copied().or(parent);
                    self.grid_placement(&placement, &crossing)?
                }
                _ => return Err(placement.unsupported()),
            };
            transform = step * transform;
            next = parent.map(|id| product.follow(id)).transpose()?;
        }
        Err(product.fault("is placed relative to itself"))
    }

    fn grid_placement(&self, placement: &Entity, crossing: &Entity) -> Result<DAffine3> {
        let origin = self.grid_crossing(crossing)?;
        let x = match placement.optional("PlacementRefDirection")? {
            Some(other) if other.is_a("IfcVirtualGridIntersection") => {
                Some(self.grid_crossing(&other)? - origin)
            }
            _ => direction(placement, "PlacementRefDirection")?,
        };
        Ok(DAffine3::from_mat3_translation(axes(DVec3::Z, x), origin))
    }

    /// Where two axes cross, or would if they went on.
    fn grid_crossing(&self, crossing: &Entity) -> Result<DVec3> {
        let offsets = crossing.numbers("OffsetDistances")?;
        let mut paths = Vec::new();
        for (index, axis) in crossing.list("IntersectingAxes")?.iter().enumerate() {
            let distance =
                offsets.get(index).unwrap_or(&0.0) * if axis.flag("SameSense") { 1.0 } else { -1.0 };
            paths.push(offset(&self.path(&axis.get("AxisCurve")?)?, distance));
        }
        let [one, other] = &paths[..] else { return Err(crossing.fault("has not two axes")) };
        crossing.spend(one.len() * other.len() / 64)?;
        let (mut nearest, mut least) = (None, f64::INFINITY);
        for [a, b] in one.array_windows() {
            for [c, d] in other.array_windows() {
                let (along, across, between) = ((b - a).truncate(), (d - c).truncate(), (c - a).truncate());
                let shares = [between.perp_dot(across), between.perp_dot(along)]
                    .map(|share| share / along.perp_dot(across));
                let beyond: f64 = shares.iter().map(|share| (share - share.clamp(0.0, 1.0)).abs()).sum();
                if beyond < least {
                    least = beyond;
                    nearest = Some(a.lerp(*b, shares[0]).with_z(offsets.get(2).copied().unwrap_or(0.0)));
                }
            }
        }
        nearest.ok_or_else(|| crossing.fault("has axes that don't cross"))
    }
}
