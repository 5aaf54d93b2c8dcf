//! Profiles: those that curves bound, and the steel sections that a few numbers describe.

use glam::{DAffine3, DVec2, DVec3};
use pluck_mesh::cad::{Curve, Profile, offset, rounded};

use super::Shaper;
use super::file::{Entity, Result};
use super::placement::{frame_at, operator, point_at};

/// A corner's X and Y, and the radius that rounds it.
type Corner = [f64; 3];

impl Shaper<'_> {
    /// At least one. A composite profile has several, and so may one whose curves cross.
    pub(super) fn profiles(&self, profile: &Entity) -> Result<Vec<Profile>> {
        let moved = |pieces: Vec<Profile>, by: DAffine3| {
            pieces.into_iter().map(|piece| piece.transformed(&by)).collect()
        };
        let rings = match profile.class() {
            "IfcCompositeProfileDef" => {
                let mut pieces = Vec::new();
                for part in profile.list("Profiles")? {
                    pieces.extend(self.profiles(&part)?);
                }
                return if pieces.is_empty() { Err(profile.fault("has no parts")) } else { Ok(pieces) };
            }
            "IfcDerivedProfileDef" => {
                let parent = self.profiles(&profile.get("ParentProfile")?)?;
                return Ok(moved(parent, operator(&profile.get("Operator")?)?));
            }
            "IfcMirroredProfileDef" => {
                let mirror = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
                return Ok(moved(self.profiles(&profile.get("ParentProfile")?)?, mirror));
            }
            "IfcArbitraryOpenProfileDef" => {
                return Ok(vec![Profile::open(&self.path(&profile.get("Curve")?)?)]);
            }
            "IfcOpenCrossProfileDef" => return Ok(vec![Profile::open(&self.cross_profile(profile)?)]),
            "IfcCenterLineProfileDef" => self.band(profile)?,
            "IfcArbitraryClosedProfileDef" | "IfcArbitraryProfileDefWithVoids" => {
                let curves = [vec![profile.get("OuterCurve")?], profile.list("InnerCurves")?].concat();
                curves.iter().map(|curve| self.path(curve)).collect::<Result<_>>()?
            }
            _ => self.parametric_rings(profile)?,
        };
        let pieces = Profile::areas(&rings, self.precision);
        if pieces.is_empty() {
            return Err(profile.fault("has no area"));
        }
        Ok(moved(pieces, frame_at(profile, "Position")?))
    }

    /// One piece for each, and all with as many corners, so that a body can blend them.
    pub(super) fn matching_profiles(&self, body: &Entity, profiles: &[Entity]) -> Result<Vec<Profile>> {
        // Circles of any size then have as many sides.
        let coarse = self.with_fixed_sides();
        let mut pieces = Vec::new();
        for profile in profiles {
            pieces.extend(coarse.profiles(profile)?);
        }
        let corners = |profile: &Profile| profile.placed(&DAffine3::IDENTITY).len();
        let is_matched =
            pieces.len() == profiles.len() && pieces.array_windows().all(|[a, b]| corners(a) == corners(b));
        if is_matched && !pieces.is_empty() {
            Ok(pieces)
        } else {
            Err(body.fault("has sections that don't match"))
        }
    }

    fn band(&self, profile: &Entity) -> Result<Vec<Vec<DVec3>>> {
        let (path, half) = (self.path(&profile.get("Curve")?)?, profile.positive("Thickness")? / 2.0);
        let (left, right) = (offset(&path, half), offset(&path, -half));
        if path[0] != path[path.len() - 1] {
            return Ok(vec![right.into_iter().chain(left.into_iter().rev()).collect()]);
        }
        let length = |ring: &[DVec3]| ring.array_windows().map(|[from, to]| from.distance(*to)).sum::<f64>();
        Ok(if length(&left) > length(&right) { vec![left, right] } else { vec![right, left] })
    }

    fn cross_profile(&self, profile: &Entity) -> Result<Vec<DVec3>> {
        let mut path = vec![point_at(profile, "OffsetPoint")?];
        for (width, slope) in profile.numbers("Widths")?.into_iter().zip(profile.numbers("Slopes")?) {
            let way = DVec2::from_angle(slope * self.units.radians);
            let length = if profile.flag("HorizontalWidths") { width / way.x.abs().max(1e-6) } else { width };
            path.push(path[path.len() - 1] + (way * length).extend(0.0));
        }
        Ok(path)
    }

    /// A circle, and the one of a hole within it that has the same sides.
    pub(super) fn disc(&self, radii: DVec2, inner_share: f64) -> Vec<Vec<DVec3>> {
        let outline =
            Curve::ellipse(DVec3::ZERO, DVec3::X * radii.x, DVec3::Y * radii.y).points(self.precision);
        let hole = outline.iter().map(|point| point * inner_share.clamp(0.0, 1.0)).collect();
        vec![outline, hole]
    }

    /// Each is centred on its bounding box.
    fn parametric_rings(&self, profile: &Entity) -> Result<Vec<Vec<DVec3>>> {
        let size = |name: &str| profile.positive(name);
        let half = |name: &str| Ok(size(name)? / 2.0);
        let or_zero = |name: &str| profile.optional_number(name).unwrap_or(0.0);
        let slope = |name: &str| (or_zero(name) * self.units.radians).tan();
        let rectangle = |x: f64, y: f64, radius: f64| {
            vec![[-x, -y, radius], [x, -y, radius], [x, y, radius], [-x, y, radius]]
        };
        let rings: Vec<Vec<Corner>> = match profile.class() {
            "IfcCircleProfileDef" => return Ok(self.disc(DVec2::splat(size("Radius")?), 0.0)),
            "IfcEllipseProfileDef" => {
                return Ok(self.disc(DVec2::new(size("SemiAxis1")?, size("SemiAxis2")?), 0.0));
            }
            "IfcCircleHollowProfileDef" => {
                let radius = size("Radius")?;
                return Ok(self.disc(DVec2::splat(radius), 1.0 - size("WallThickness")? / radius));
            }
            "IfcRectangleProfileDef" | "IfcRoundedRectangleProfileDef" => {
                vec![rectangle(half("XDim")?, half("YDim")?, or_zero("RoundingRadius"))]
            }
            "IfcRectangleHollowProfileDef" => {
                let (x, y, wall) = (half("XDim")?, half("YDim")?, size("WallThickness")?);
                let hole = rectangle((x - wall).max(0.0), (y - wall).max(0.0), or_zero("InnerFilletRadius"));
                vec![rectangle(x, y, or_zero("OuterFilletRadius")), hole]
            }
            "IfcTrapeziumProfileDef" => {
                let (bottom, top, y) = (size("BottomXDim")?, size("TopXDim")?, half("YDim")?);
                let shift = profile.number("TopXOffset")?;
                let left = -(shift.min(0.0) + bottom.max(shift + top)) / 2.0;
                vec![vec![
                    [left, -y, 0.0],
                    [left + bottom, -y, 0.0],
                    [left + shift + top, y, 0.0],
                    [left + shift, y, 0.0],
                ]]
            }
            "IfcIShapeProfileDef" | "IfcAsymmetricIShapeProfileDef" => {
                let (y, web) = (half("OverallDepth")?, half("WebThickness")?);
                // From the outer face inward, with Y counted from that face.
                let flange = |side: &str| {
                    let stated = |name: &str, for_both: &str| {
                        let own = profile.optional_number(&format!("{side}Flange{name}"));
                        own.or(profile.optional_number(for_both))
                    };
                    let width = stated("Width", "OverallWidth");
                    let thickness = stated("Thickness", "FlangeThickness")
                        .or(profile.optional_number("BottomFlangeThickness"));
                    let (Some(width), Some(thickness)) = (width, thickness) else {
                        return Err(profile.fault("has no usable flange"));
                    };
                    let angle = stated("Slope", "FlangeSlope").unwrap_or(0.0) * self.units.radians;
                    let rise = (width / 2.0 - web) / 2.0 * angle.tan();
                    let edge = stated("EdgeRadius", "FlangeEdgeRadius").unwrap_or(0.0);
                    let fillet = stated("FilletRadius", "FilletRadius").unwrap_or(0.0);
                    let tip = [width / 2.0, thickness - rise, edge];
                    Ok([[width / 2.0, 0.0, 0.0], tip, [web, thickness + rise, fillet]])
                };
                let bottom = flange("Bottom")?.map(|[x, inward, radius]| [x, inward - y, radius]);
                let top = flange("Top")?.map(|[x, inward, radius]| [x, y - inward, radius]);
                vec![with_mirror_image(bottom.into_iter().chain(top.into_iter().rev()).collect(), 0)]
            }
            "IfcTShapeProfileDef" => {
                let (x, y, web, flange) =
                    (half("FlangeWidth")?, half("Depth")?, half("WebThickness")?, size("FlangeThickness")?);
                let (rise, lean) = (x / 2.0 * slope("FlangeSlope"), y * slope("WebSlope"));
                let root = web + (y - flange) * slope("WebSlope");
                let right = vec![
                    [web - lean, -y, or_zero("WebEdgeRadius")],
                    [root, y - flange - (x / 2.0 - root) * slope("FlangeSlope"), or_zero("FilletRadius")],
                    [x, y - flange + rise, or_zero("FlangeEdgeRadius")],
                    [x, y, 0.0],
                ];
                vec![with_mirror_image(right, 0)]
            }
            "IfcUShapeProfileDef" => {
                let (x, y, web, flange) =
                    (half("FlangeWidth")?, half("Depth")?, size("WebThickness")?, size("FlangeThickness")?);
                let tip = [x, flange - y - x * slope("FlangeSlope"), or_zero("EdgeRadius")];
                let root = [web - x, flange - y + (x - web) * slope("FlangeSlope"), or_zero("FilletRadius")];
                vec![with_mirror_image(vec![[-x, -y, 0.0], [x, -y, 0.0], tip, root], 1)]
            }
            "IfcCShapeProfileDef" => {
                let (x, y, wall, girth) =
                    (half("Width")?, half("Depth")?, size("WallThickness")?, size("Girth")?);
                let inner = or_zero("InternalFilletRadius");
                let outer = if inner > 0.0 { inner + wall } else { 0.0 };
                let outside = [[-x, -y, outer], [x, -y, outer], [x, girth - y, 0.0]];
                let inside =
                    [[x - wall, girth - y, 0.0], [x - wall, wall - y, inner], [wall - x, wall - y, inner]];
                vec![with_mirror_image([outside, inside].concat(), 1)]
            }
            "IfcLShapeProfileDef" => {
                let (y, leg, edge) = (half("Depth")?, size("Thickness")?, or_zero("EdgeRadius"));
                let (x, slope) = (half("Width").unwrap_or(y), slope("LegSlope"));
                // Each leg has its stated thickness halfway along.
                let root_x = (leg - x - slope * (leg - y)) / (1.0 - slope * slope);
                let root = [root_x, leg - y - slope * root_x, or_zero("FilletRadius")];
                let tips = [[x, leg - y - slope * x, edge], [leg - x - slope * y, y, edge]];
                vec![vec![[-x, -y, 0.0], [x, -y, 0.0], tips[0], root, tips[1], [-x, y, 0.0]]]
            }
            "IfcZShapeProfileDef" => {
                let (y, web, flange) = (half("Depth")?, half("WebThickness")?, size("FlangeThickness")?);
                let x = size("FlangeWidth")? - web;
                let lower = [
                    [-web, -y, 0.0],
                    [x, -y, 0.0],
                    [x, flange - y, or_zero("EdgeRadius")],
                    [web, flange - y, or_zero("FilletRadius")],
                ];
                vec![[lower, lower.map(|[x, y, radius]| [-x, -y, radius])].concat()]
            }
            _ => return Err(profile.unsupported()),
        };
        let drawn = |ring: Vec<Corner>| {
            let path: Vec<_> =
                ring.into_iter().map(|[x, y, radius]| (DVec3::new(x, y, 0.0), radius)).collect();
            rounded(&path, true, self.precision)
        };
        Ok(rings.into_iter().map(drawn).collect())
    }
}

/// Half of an outline, and then the way back with one coordinate negated.
fn with_mirror_image(mut half: Vec<Corner>, axis: usize) -> Vec<Corner> {
    for index in (0..half.len()).rev() {
        let mut corner = half[index];
        corner[axis] = -corner[axis];
        half.push(corner);
    }
    half
}
