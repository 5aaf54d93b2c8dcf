//! Units of length: converting between them, guessing one, and showing lengths in one.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::camera::UpAxis;
use crate::document::Document;
use crate::geometry::Aabb;
use crate::model;
use crate::text::{decimal, extent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub name: &'static str,
    pub symbol: &'static str,
    micrometres: u32,
}

impl Unit {
    pub const MILLIMETRES: Self = Self { name: "Millimetres", symbol: "mm", micrometres: 1000 };
    pub const CENTIMETRES: Self = Self { name: "Centimetres", symbol: "cm", micrometres: 10_000 };
    pub const METRES: Self = Self { name: "Metres", symbol: "m", micrometres: 1_000_000 };
    const KILOMETRES: Self = Self { name: "Kilometres", symbol: "km", micrometres: 1_000_000_000 };
    const INCHES: Self = Self { name: "Inches", symbol: "in", micrometres: 25_400 };
    const FEET: Self = Self { name: "Feet", symbol: "ft", micrometres: 304_800 };
    pub const ALL: [Self; 6] =
        [Self::MILLIMETRES, Self::CENTIMETRES, Self::METRES, Self::KILOMETRES, Self::INCHES, Self::FEET];

    pub fn metres(self) -> f64 {
        f64::from(self.micrometres) / 1e6
    }

    /// The one of this length. Files state theirs in single precision.
    pub fn of_length(metres: f64) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| (metres / unit.metres() - 1.0).abs() < 1e-6)
    }

    pub(crate) fn is_imperial(self) -> bool {
        [Self::INCHES, Self::FEET].contains(&self)
    }

    /// What a scene that states none counts as, when a file that does must meet it.
    pub fn assumed(is_stl: bool) -> Self {
        if is_stl { Self::MILLIMETRES } else { Self::METRES }
    }

    /// A guess for a file that states none, from where its contents lie.
    pub fn likely(bounds: Aabb, is_stl: bool) -> Self {
        let longest = bounds.size().max_element();
        let is_in_map_coordinates = bounds.center().abs().max_element() > 1e4_f64.max(20.0 * longest);
        match longest {
            _ if is_in_map_coordinates => Self::METRES,
            5.0.. if is_stl => Self::MILLIMETRES,
            1000.0.. => Self::MILLIMETRES,
            150.0.. => Self::CENTIMETRES,
            _ => Self::METRES,
        }
    }
}

/// A unit and an up axis, as a user can name them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamedConvention {
    pub unit: Unit,
    pub up: UpAxis,
}

impl NamedConvention {
    pub fn transform_to(self, other: Self) -> DAffine3 {
        conversion(f64::from(self.unit.micrometres) / f64::from(other.unit.micrometres), self.up, other.up)
    }
}

/// Scales about the origin, and turns one up axis into another. The turn is exact.
pub fn conversion(scale: f64, from: UpAxis, to: UpAxis) -> DAffine3 {
    model::Convention::new(scale, from).transform_to(model::Convention::new(1.0, to))
}

/// Without the last digits, in which arithmetic leaves its rounding.
pub fn without_noise(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

/// A value in another unit: 0.9 m are 900 mm, and not a hair more.
pub fn scaled(number: f64, factor: f64) -> f64 {
    if factor == 1.0 { number } else { without_noise(number * factor) }
}

/// Which units the window shows lengths in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Metric,
    Imperial,
    #[default]
    #[serde(other)]
    Scene,
}

/// Puts lengths into words. Without a unit they are bare numbers.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub unit: Option<Unit>,
    /// From a coordinate to the number that is shown.
    pub factor: f64,
}

impl Lengths {
    /// Numbers as they are, without a unit.
    pub const BARE: Self = Self { unit: None, factor: 1.0 };

    pub fn new(metres_per_unit: Option<f64>, system: System) -> Self {
        let Some(metres) = metres_per_unit else { return Self::BARE };
        let (own, is_small) = (Unit::of_length(metres), metres < 0.1);
        let unit = match (system, own) {
            (System::Scene, Some(own)) => own,
            (_, Some(own)) if own.is_imperial() == (system == System::Imperial) => own,
            (System::Imperial, _) if is_small => Unit::INCHES,
            (System::Imperial, _) => Unit::FEET,
            // The US survey foot.
            (System::Scene, None) if (metres / Unit::FEET.metres() - 1.0).abs() < 1e-4 => Unit::FEET,
            _ if is_small => Unit::MILLIMETRES,
            _ => Unit::METRES,
        };
        Self { unit: Some(unit), factor: if own == Some(unit) { 1.0 } else { metres / unit.metres() } }
    }

    /// In the unit that the document states.
    pub fn of(document: &Document) -> Self {
        Self::new(document.metres_per_unit(), System::Scene)
    }

    /// Such as ` mm`, to follow a number.
    pub fn suffix(self) -> String {
        self.unit.map_or_else(String::new, |unit| format!(" {}", unit.symbol))
    }

    pub fn length(self, length: f64) -> String {
        match self.unit {
            Some(Unit::FEET) => feet_and_inches(length * self.factor),
            _ => decimal(length * self.factor) + &self.suffix(),
        }
    }

    pub fn area(self, area: f64) -> String {
        decimal(area * self.factor.powi(2)) + &self.suffix_with('²')
    }

    pub fn volume(self, volume: f64) -> String {
        decimal(volume * self.factor.powi(3)) + &self.suffix_with('³')
    }

    fn suffix_with(self, power: char) -> String {
        self.unit.map_or_else(String::new, |unit| format!(" {}{power}", unit.symbol))
    }

    /// Width, height and depth.
    pub fn extent(self, size: DVec3) -> String {
        match self.unit {
            Some(Unit::FEET) => size.to_array().map(|side| self.length(side)).join(" × "),
            _ => extent(size * self.factor) + &self.suffix(),
        }
    }

    /// Roughly, in the unit that suits a long way.
    pub fn distance(self, length: f64) -> String {
        let Some(unit) = self.unit else { return format!("{length:.0} units") };
        let metres = length * self.factor * unit.metres();
        match (unit.is_imperial(), metres) {
            (false, 2000.0..) => format!("{:.0} km", metres / 1000.0),
            (true, 3000.0..) => format!("{:.0} miles", metres / 1609.344),
            _ => format!("{:.0}{}", length * self.factor, self.suffix()),
        }
    }
}

/// To a hundredth of an inch, such as `6' 2.5"`.
fn feet_and_inches(feet: f64) -> String {
    let hundredths = (feet.abs() * 1200.0).round();
    let sign = if feet < 0.0 && hundredths > 0.0 { "-" } else { "" };
    match (hundredths / 1200.0).floor() {
        0.0 => format!("{sign}{}\"", decimal(feet.abs() * 12.0)),
        whole => format!("{sign}{whole}' {}\"", decimal(hundredths % 1200.0 / 100.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_carry_the_unit_of_the_scene_or_of_the_chosen_system() {
        let shown = |metres, system, length| Lengths::new(metres, system).length(length);
        assert_eq!(shown(None, System::Imperial, 2.5), "2.5");
        assert_eq!(shown(Some(0.01), System::Scene, 250.0), "250 cm");
        assert_eq!(shown(Some(f64::from(0.01_f32)), System::Metric, 250.0), "250 cm");
        assert_eq!(shown(Some(0.0254), System::Metric, 2.0), "50.8 mm");
        assert_eq!(shown(Some(1e-6), System::Scene, 500.0), "0.5 mm");
        assert_eq!(shown(Some(0.001), System::Imperial, 50.8), "2 in");
        assert_eq!(shown(Some(1.0), System::Imperial, 1.8923), "6' 2.5\"");
        assert_eq!(shown(Some(0.3048), System::Scene, 2.999_999), "3' 0\"");
        assert_eq!(shown(Some(0.3048), System::Scene, -0.5), "-6\"");
    }

    #[test]
    fn a_unit_is_guessed_from_size_and_place() {
        let likely = |size: f64, at: f64, is_stl| {
            Unit::likely(Aabb::of_points([DVec3::splat(at), DVec3::splat(at + size)]), is_stl).symbol
        };
        let guesses = [likely(12.0, 0.0, false), likely(180.0, 0.0, false), likely(9000.0, 0.0, false)];
        assert_eq!(guesses, ["m", "cm", "mm"]);
        assert_eq!([likely(40.0, 0.0, true), likely(2000.0, 5e6, false)], ["mm", "m"]);
    }
}
