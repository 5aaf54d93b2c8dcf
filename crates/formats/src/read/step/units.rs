//! The units that a representation's context states.

use pluck_model::model::Convention;

use super::entity::Entity;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Units {
    /// The length of its unit of length.
    pub metres: f64,
    /// The size of its unit of angle.
    pub radians: f64,
}

impl Units {
    /// What CAD programs assume of a file that states none.
    pub const USUAL: Self = Self { metres: 0.001, radians: 1.0 };

    pub fn of_context(context: &Entity) -> Option<Self> {
        let assigned = context.part("GLOBAL_UNIT_ASSIGNED_CONTEXT", 2);
        let size =
            |class: &str| assigned.each(0).find(|unit| unit.is_a(class)).and_then(|unit| size_of(&unit));
        let metres = size("LENGTH_UNIT").filter(|&metres| Convention::is_sound_unit(metres))?;
        Some(Self {
            metres,
            radians: size("PLANE_ANGLE_UNIT").filter(|&radians| radians > 0.0).unwrap_or(1.0),
        })
    }
}

/// A named unit in the SI unit without a prefix.
pub(super) fn size_of(unit: &Entity) -> Option<f64> {
    if unit.is_a("CONVERSION_BASED_UNIT") {
        let measure = unit.part("CONVERSION_BASED_UNIT", 1).get(1).ok()?.part("MEASURE_WITH_UNIT", 0);
        let size = measure.value(0).number()? * size_of(&measure.get(1).ok()?)?;
        // An inch is 25.4 times 0.001, which is not quite 0.0254.
        return format!("{size:.14e}").parse().ok();
    }
    Some(match unit.is_a("SI_UNIT").then(|| unit.part("SI_UNIT", 1).value(0).0)? {
        b"$" | b"*" => 1.0,
        b".KILO." => 1e3,
        b".HECTO." => 1e2,
        b".DECA." => 1e1,
        b".DECI." => 1e-1,
        b".CENTI." => 1e-2,
        b".MILLI." => 1e-3,
        b".MICRO." => 1e-6,
        b".NANO." => 1e-9,
        _ => return None,
    })
}
