//! The project's units, and the values of properties in the units that Pluck holds them in.

use ifc_lite_core::{MeasureUnit, ProjectUnits, ResolvedUnit, measure_unit, resolve_unit_by_ref};
use pluck_model::component::PropertyUnits;
use pluck_model::model::Convention;
use rustc_hash::FxHashMap;

use super::file::File;

pub(super) struct Units {
    /// The metres in one unit of length.
    pub metres: f64,
    /// The radians in one unit of angle.
    pub radians: f64,
    project: ProjectUnits,
    /// The units that a single property can name, by their ids.
    named: FxHashMap<u32, ResolvedUnit>,
}

impl Units {
    /// `None` if the unit of length is no usable number.
    pub(super) fn of(file: &File) -> Option<Self> {
        let mut decoder = file.decoder();
        let first = file.ids_of("IfcProject").first().copied();
        let project = first.map(|id| ProjectUnits::resolve(&mut decoder, id)).unwrap_or_default();
        let ids = ["IfcNamedUnit", "IfcDerivedUnit", "IfcMonetaryUnit"]
            .into_iter()
            .flat_map(|class| file.ids_of(class));
        let named = ids.filter_map(|id| Some((id, resolve_unit_by_ref(&mut decoder, id)?.1))).collect();
        let (metres, radians) = (project.length_unit_scale(), project.plane_angle_to_radians());
        let is_usable = project.scales().length_unit_refused.is_none() && Convention::is_sound_unit(metres);
        is_usable.then_some(Self { metres, radians, project, named })
    }

    /// The length of a unit that the file names.
    pub(super) fn metres_in(&self, unit: u32) -> Option<f64> {
        self.named.get(&unit).map(|unit| unit.si_scale)
    }

    /// A value of a measure such as `IfcAreaMeasure`, with its unit's symbol. Lengths, areas, volumes and
    /// masses come out in metres and kilograms, angles in degrees, and all else as it is.
    pub(super) fn measure(&self, value: f64, measure: &str, own_unit: Option<u32>) -> (f64, Option<String>) {
        let unit = own_unit
            .and_then(|id| self.named.get(&id).cloned())
            .or_else(|| self.project.unit_for_measure(measure));
        let Some(unit) = unit else { return (value, None) };
        let kind = if let Some(MeasureUnit::Typed { unit_type, .. }) = measure_unit(measure) {
            unit_type
        } else {
            ""
        };
        let (factor, symbol) = match kind {
            "LENGTHUNIT" => (unit.si_scale, PropertyUnits::METRES[0]),
            "AREAUNIT" => (unit.si_scale, PropertyUnits::METRES[1]),
            "VOLUMEUNIT" => (unit.si_scale, PropertyUnits::METRES[2]),
            "MASSUNIT" => (unit.si_scale, "kg"),
            "PLANEANGLEUNIT" => (unit.si_scale.to_degrees(), "°"),
            // A plain number with a length for its unit is not known to be one.
            _ if PropertyUnits::METRES.contains(&&*unit.symbol) || unit.symbol.is_empty() => {
                return (value, None);
            }
            _ => (1.0, &*unit.symbol),
        };
        let value = value * factor;
        (if value.abs() < 1e-11 { 0.0 } else { value }, Some(symbol.to_owned()))
    }
}
