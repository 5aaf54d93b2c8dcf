//! Where the project stands on the map.
//!
//! The conversion's scale changes no size, so that quantities stay true.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pluck_model::geometry::Aabb;

use super::file::{Entity, File};
use super::links::from_each;
use super::placement::{direction, frame_at};
use super::properties::Description;
use super::units::Units;

/// A map conversion, as the file states it.
pub(super) struct MapConversion {
    /// Eastings, northings and height, in the map's unit.
    origin: DVec3,
    /// The project's X axis on the map.
    x_axis: DVec2,
    scale: f64,
    map_unit: Option<f64>,
    /// The place in the project, in its unit, that the conversion is for.
    anchor: DAffine3,
    system: Option<String>,
}

impl MapConversion {
    /// A site's latitude and longitude place nothing.
    pub(super) fn of(file: &File, units: &Units) -> Option<Self> {
        let stated = from_each(file, "IfcCoordinateOperation", |operation| Self::stated(operation, units));
        let agreed = || from_each(file, "IfcPropertySet", Self::in_properties).into_iter().next();
        stated.into_iter().next().or_else(agreed)
    }

    fn stated(operation: &Entity, units: &Units) -> Option<Self> {
        let target = operation.get("TargetCRS").ok().filter(|target| !target.is_a("IfcGeographicCRS"));
        let number = |name: &str| operation.optional_number(name);
        let mut conversion = match operation.class() {
            "IfcRigidOperation" => {
                target.as_ref()?;
                Self::from_numbers(|name| match name {
                    "Eastings" => number("FirstCoordinate"),
                    "Northings" => number("SecondCoordinate"),
                    "OrthogonalHeight" => number("Height"),
                    _ => None,
                })?
            }
            _ => Self::from_numbers(number)?,
        };
        let context = operation.get("SourceCRS").ok();
        conversion.anchor =
            context.and_then(|context| frame_at(&context, "WorldCoordinateSystem").ok()).unwrap_or_default();
        conversion.map_unit = target.as_ref().and_then(|target| units.metres_in(target.id_at("MapUnit")?));
        conversion.system = target.and_then(|target| target.text("Name"));
        Some(conversion)
    }

    /// IFC 2x3 has no entity for it, and by agreement a property set.
    fn in_properties(set: &Entity) -> Option<Self> {
        set.text("Name").filter(|name| name.eq_ignore_ascii_case("ePSet_MapConversion"))?;
        let named = |name: &str| {
            set.each("HasProperties").find(|member| member.text("Name").is_some_and(|own| own == name))
        };
        Self::from_numbers(|name| named(name)?.optional_number("NominalValue"))
    }

    fn from_numbers(number: impl Fn(&str) -> Option<f64>) -> Option<Self> {
        let x_axis =
            DVec2::new(number("XAxisAbscissa").unwrap_or(1.0), number("XAxisOrdinate").unwrap_or(0.0));
        Some(Self {
            origin: DVec3::new(
                number("Eastings")?,
                number("Northings")?,
                number("OrthogonalHeight").unwrap_or(0.0),
            ),
            x_axis: x_axis.normalize_or(DVec2::X),
            scale: number("Scale").unwrap_or(1.0) * number("FactorX").unwrap_or(1.0),
            map_unit: None,
            anchor: DAffine3::IDENTITY,
            system: None,
        })
    }

    /// From the project's metres to the map's, for a model within `bounds`.
    ///
    /// A projection shrinks the ground by up to a part in a thousand, which must not reach the building's
    /// quantities. So the model keeps its size, and is put where the map has a point near its middle.
    pub(super) fn transform(
        &self,
        project_unit: f64,
        bounds: Aabb,
        description: &mut Description,
    ) -> DAffine3 {
        // The scale also turns the project's unit into the map's, and so tells a map unit that is not stated.
        let scale_is_unit = (self.scale / project_unit - 1.0).abs() < 0.01;
        let map_unit = self.map_unit.unwrap_or(if scale_is_unit { 1.0 } else { project_unit });
        // Many exporters state 1 whatever the units are. A real scale is within a hundredth of true size.
        let scale = Some(self.scale * map_unit / project_unit)
            .filter(|scale| (1e-12..0.01).contains(&(scale - 1.0).abs()));
        description.state("CRS", self.system.clone());
        description.state("MapScale", scale);

        let anchor =
            DAffine3 { translation: self.anchor.translation * project_unit, ..self.anchor }.inverse();
        // Rounded, so that a model that grows a little stays where it was.
        let middle = (anchor.transform_point3(bounds.center()).with_z(0.0) / 100.0).round() * 100.0;
        let x = self.x_axis.extend(0.0);
        let turn = DMat3::from_cols(x, DVec3::Z.cross(x), DVec3::Z);
        let origin = self.origin * map_unit + turn * middle * (scale.unwrap_or(1.0) - 1.0);
        Some(DAffine3::from_mat3_translation(turn, origin) * anchor)
            .filter(|to_map| to_map.translation.length() < 1e12)
            .unwrap_or_default()
    }
}

/// The angle in degrees from the project's Y axis anticlockwise to north, if the file states one.
pub(super) fn true_north(file: &File) -> Option<f64> {
    let stated = |context: &Entity| direction(context, "TrueNorth").ok().flatten();
    let north = *from_each(file, "IfcGeometricRepresentationContext", stated).first()?;
    Some((DVec2::Y.angle_to(north.truncate()).to_degrees() * 1e6).round() / 1e6 + 0.0)
        .filter(|angle| angle.is_finite())
}
