//! Changing the selected lights.

use super::LevelObject;
use crate::asset::Color;
use crate::component::{Light, LightKind};
use crate::step::prelude::*;
use crate::syntax::hexadecimal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetLight {
    /// In candela, or for a sun in lux.
    Intensity(f64),
    Colour([u8; 3]),
    /// In metres.
    Range(Option<f64>),
    /// The whole width of a spot, in degrees.
    Cone(f64),
    /// The width within which it is at full strength.
    InnerCone(f64),
    Kind(LevelObject),
}

const KINDS: [(&str, LevelObject); 3] =
    [("point", LevelObject::PointLight), ("spot", LevelObject::SpotLight), ("sun", LevelObject::Sun)];

pub(super) const FORMS: &[Form] = &[
    Form::new("set-light intensity NUMBER|colour #RRGGBB|range METRES|range none|cone DEGREES|inner-cone DEGREES|kind point|spot|sun", parse)
        .summary("Change the selected lights. Intensity is in candela, or for a sun in lux")
        .example("set-light intensity 40"),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let change = if words.keyword("intensity") {
        SetLight::Intensity(words.within(0.0.., "a number from 0, such as 40")?)
    } else if words.keyword("colour") || words.keyword("color") {
        SetLight::Colour(words.colour()?)
    } else if words.keyword("range") {
        SetLight::Range(if words.keyword("none") { None } else { Some(words.length()?) })
    } else if words.keyword("cone") {
        SetLight::Cone(words.within(0.1..=180.0, "degrees from 0.1 to 180")?)
    } else if words.keyword("inner-cone") {
        SetLight::InnerCone(words.within(0.0..=180.0, "degrees from 0 to 180")?)
    } else if words.keyword("kind") {
        SetLight::Kind(words.choice(&KINDS)?)
    } else {
        return Err(words.expected("one of intensity, colour, range, cone, inner-cone, kind"));
    };
    Ok(change.into())
}

impl SetLight {
    /// `None` if such a light has no such value.
    fn applied_to(self, mut light: Light) -> Option<Light> {
        let half = |degrees: f64| degrees.to_radians() / 2.0;
        match (self, light.kind) {
            (Self::Intensity(intensity), _) => light.intensity = intensity,
            (Self::Colour(bytes), _) => {
                light.color = Color::Srgb(bytes.map(|byte| f32::from(byte) / 255.0)).linear()
            }
            (Self::Range(range), LightKind::Point | LightKind::Spot { .. }) => light.range = range,
            (Self::Cone(degrees), LightKind::Spot { inner, outer }) => {
                let soft_share = if outer > 0.0 { inner / outer } else { 0.0 };
                light.kind = LightKind::Spot { inner: half(degrees) * soft_share, outer: half(degrees) };
            }
            // glTF wants it to be narrower than the cone.
            (Self::InnerCone(degrees), LightKind::Spot { outer, .. }) => {
                light.kind = LightKind::Spot { inner: half(degrees).min(outer * 0.999), outer }
            }
            (Self::Kind(LevelObject::SpotLight), LightKind::Spot { .. }) => {}
            (Self::Kind(kind), _) => {
                light.kind = kind.light_kind()?;
                light.range.take_if(|_| kind == LevelObject::Sun);
                light.remainder.take("spot");
            }
            _ => return None,
        }
        Some(light)
    }
}

impl Operation for SetLight {
    fn line(&self) -> String {
        let change = match *self {
            Self::Intensity(intensity) => format!("intensity {intensity}"),
            Self::Colour(colour) => format!("colour {}", hexadecimal(colour)),
            Self::Range(Some(metres)) => format!("range {metres}"),
            Self::Range(None) => "range none".into(),
            Self::Cone(degrees) => format!("cone {degrees}"),
            Self::InnerCone(degrees) => format!("inner-cone {degrees}"),
            Self::Kind(kind) => format!("kind {}", name_in(&KINDS, kind)),
        };
        format!("set-light {change}")
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let changed = |id| self.applied_to(Light::clone(&*target.scene().component(id)?));
        let mut lights = target.with_component::<Light>();
        ensure!(!lights.is_empty(), "The selection holds no light.");
        lights.retain(|&id| changed(id).is_some());
        ensure!(!lights.is_empty(), "Only a spot has a cone, and a sun has no range.");
        Ok(Effect::edit(target.document.plan_components(lights, changed)?))
    }
}
