use std::f64::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{self, Members};

/// A light that a file holds. One with a direction shines along its node's -Z axis.
///
/// Its saved form is that of glTF's punctual lights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Light {
    pub kind: LightKind,
    /// In linear light, from 0 to 1.
    pub color: [f32; 3],
    /// In lux for a directional light, and in candela for the others.
    pub intensity: f64,
    /// How far it reaches, if there is a limit.
    pub range: Option<f64>,
    /// Its name, extras and extensions, if a glTF file gave it any.
    pub remainder: Members,
}

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// From far away, as the sun does.
    Directional,
    /// All round.
    Point,
    /// In a cone, with the angles from its axis at which it starts to fade and ends, in radians.
    Spot { inner: f64, outer: f64 },
}

impl From<Value> for Light {
    fn from(saved: Value) -> Self {
        let mut rest = Members::of(saved);
        let kind = match rest.take("type").as_str() {
            Some("directional") => LightKind::Directional,
            Some("spot") => LightKind::Spot {
                inner: rest.take_from("spot", "innerConeAngle").unwrap_or(0.0),
                outer: rest.take_from("spot", "outerConeAngle").unwrap_or(FRAC_PI_4),
            },
            _ => LightKind::Point,
        };
        Self {
            kind,
            color: json::numbers(&rest.take("color")).unwrap_or([1.0; 3]),
            intensity: rest.take("intensity").as_f64().unwrap_or(1.0),
            range: rest.take("range").as_f64().filter(|&range| range > 0.0),
            remainder: rest,
        }
    }
}

impl From<Light> for Value {
    fn from(Light { kind, color, intensity, range, remainder: mut saved }: Light) -> Self {
        let kind = match kind {
            LightKind::Directional => "directional",
            LightKind::Point => "point",
            LightKind::Spot { inner, outer } => {
                saved.put_into("spot", "innerConeAngle", Some(inner).filter(|&inner| inner != 0.0));
                saved.put_into("spot", "outerConeAngle", Some(outer));
                "spot"
            }
        };
        saved.put("type", Some(kind));
        saved.put("color", Some(color).filter(|&color| color != [1.0; 3]));
        saved.put("intensity", Some(json::plain(intensity)));
        saved.put("range", range.map(json::plain));
        saved.into_value()
    }
}

impl super::Component for Light {
    const KEY: &'static str = "light";
    const LABEL: &'static str = "Light";
}
