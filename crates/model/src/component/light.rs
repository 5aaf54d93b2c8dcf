use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::asset::srgb_from_linear;
use crate::json;

/// A light that a file holds. One with a direction shines along its node's -Z axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light(
    /// As `KHR_lights_punctual` states it.
    pub Value,
);

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// From far away, as the sun does.
    Directional,
    /// All round.
    Point,
    /// In a cone, with the angle from its axis to its edge, in radians.
    Spot(f64),
}

impl Light {
    /// Where it shines.
    pub fn kind(&self) -> LightKind {
        match self.0["type"].as_str() {
            Some("directional") => LightKind::Directional,
            Some("spot") => LightKind::Spot(
                self.0["spot"]["outerConeAngle"].as_f64().unwrap_or(std::f64::consts::FRAC_PI_4),
            ),
            _ => LightKind::Point,
        }
    }

    /// Its colour, in sRGB.
    pub fn color(&self) -> [f32; 3] {
        json::numbers(&self.0["color"]).map_or([1.0; 3], |color| color.map(srgb_from_linear))
    }

    /// How far it reaches, if there is a limit.
    pub fn range(&self) -> Option<f64> {
        self.0["range"].as_f64().filter(|&range| range > 0.0)
    }

    /// The angle from a spot's axis at which it starts to fade, in radians.
    pub fn inner_angle(&self) -> f64 {
        self.0["spot"]["innerConeAngle"].as_f64().unwrap_or(0.0)
    }

    /// In lux for a directional light, and in candela for the others.
    pub fn intensity(&self) -> f64 {
        self.0["intensity"].as_f64().unwrap_or(1.0)
    }
}

impl super::Component for Light {
    const KEY: &'static str = "light";
    const LABEL: &'static str = "Light";
}
