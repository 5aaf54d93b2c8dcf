//! Adding a simple solid, a light, a camera or an empty node.

use crate::camera::{Camera, Projection, Side};
use crate::component::{Light, LightKind, SceneCamera};
use crate::model::Node;
use crate::ops::Solid;
use crate::step::placing::looking_along;
use crate::step::prelude::*;

pub struct Add {
    pub solid: Solid,
    pub at: DVec3,
    pub size: f64,
    pub up: Option<UpAxis>,
}

/// A node without geometry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelObject {
    PointLight,
    SpotLight,
    Sun,
    Camera,
    Empty,
}

pub struct AddLevelObject {
    pub kind: LevelObject,
    pub at: DVec3,
    /// Without it a spot points down, a sun comes from the upper left, and the others face the back.
    pub towards: Option<DVec3>,
    /// For a camera.
    pub projection: Option<Projection>,
    /// For a light.
    pub intensity: Option<f64>,
    pub up: Option<UpAxis>,
}

const LEVEL_OBJECTS: [(&str, LevelObject); 5] = [
    ("point-light", LevelObject::PointLight),
    ("spot-light", LevelObject::SpotLight),
    ("sun", LevelObject::Sun),
    ("camera", LevelObject::Camera),
    ("empty", LevelObject::Empty),
];

impl LevelObject {
    pub fn name(self) -> &'static str {
        match self {
            Self::PointLight => "Point light",
            Self::SpotLight => "Spot light",
            Self::Sun => "Sun",
            Self::Camera => "Camera",
            Self::Empty => "Empty",
        }
    }

    pub fn light_kind(self) -> Option<LightKind> {
        match self {
            Self::PointLight => Some(LightKind::Point),
            Self::SpotLight => {
                Some(LightKind::Spot { inner: 30_f64.to_radians(), outer: 45_f64.to_radians() })
            }
            Self::Sun => Some(LightKind::Directional),
            Self::Camera | Self::Empty => None,
        }
    }
}

pub(super) const FORMS: &[Form] = &[
    Form::new("add KIND [at X,Y,Z] [size SIZE] [towards X,Y,Z] [fov DEGREES|ortho HEIGHT] [intensity NUMBER] [y-up|z-up]", parse)
        .summary("Add a cube, sphere, cylinder, plane, point-light, spot-light, sun, camera or empty, and select it")
        .example("add cube at 0,1,0 size 2"),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    if let Some(solid) = words.optional_choice(&Solid::ALL.map(|solid| (solid.name(), solid))) {
        let at = words.after("at", Arguments::vector)?.unwrap_or_default();
        let size = words.after("size", Arguments::number)?.unwrap_or(1.0);
        return Ok(Add { solid, at, size, up: words.optional_choice(&UP_AXES) }.into());
    }
    let unknown =
        words.expected("one of cube, sphere, cylinder, plane, point-light, spot-light, sun, camera, empty");
    let kind = words.optional_choice(&LEVEL_OBJECTS).ok_or(unknown)?;
    Ok(AddLevelObject {
        kind,
        at: words.after("at", Arguments::vector)?.unwrap_or_default(),
        towards: words.after("towards", Arguments::vector)?,
        projection: if kind == LevelObject::Camera { words.projection()? } else { None },
        intensity: if kind.light_kind().is_some() {
            words.after("intensity", Arguments::length)?
        } else {
            None
        },
        up: words.optional_choice(&UP_AXES),
    }
    .into())
}

impl Operation for AddLevelObject {
    fn line(&self) -> String {
        let options = optional("towards ", self.towards.map(vector))
            + &optional("", self.projection.map(projection_text))
            + &optional("intensity ", self.intensity);
        let kind = name_in(&LEVEL_OBJECTS, self.kind);
        format!("add {kind} at {}{options}{}", vector(self.at), up_name(self.up))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (up, mut node) = (target.up(self.up), Node::new(self.kind.name(), None, None));
        let front = Side::Front.direction(up);
        let usual_way = match self.kind {
            LevelObject::SpotLight => Some(-up.unit()),
            LevelObject::Sun => Some(DVec3::X - up.unit() * 1.5 - front),
            LevelObject::Camera => Some(-front),
            LevelObject::PointLight | LevelObject::Empty => None,
        };
        let way = self.towards.map(|point| point - self.at).or(usual_way);
        let axes = way.map_or(Ok(DMat3::IDENTITY), |way| looking_along(way, up))?;
        node.local = DAffine3::from_mat3_translation(axes, self.at);
        if let Some(kind) = self.kind.light_kind() {
            let intensity = self.intensity.unwrap_or(if kind == LightKind::Directional { 2.0 } else { 10.0 });
            let light =
                Light { kind, color: [1.0; 3], intensity, range: None, remainder: Default::default() };
            node.components.insert(light);
        }
        if self.kind == LevelObject::Camera {
            let projection =
                self.projection.unwrap_or(Projection::Perspective { fov_degrees: Camera::DEFAULT_FOV });
            node.components.insert(SceneCamera::default().with_projection(projection, 1.0));
        }
        Ok(Effect::edit(target.document.plan_node(node)?))
    }
}

impl Operation for Add {
    fn line(&self) -> String {
        let solid = self.solid.name().to_lowercase();
        format!("add {solid} at {} size {}{}", vector(self.at), self.size, up_name(self.up))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let transform = DAffine3::from_translation(self.at) * DAffine3::from_scale(DVec3::splat(self.size));
        Ok(Effect::edit(target.document.plan_solid(self.solid, target.up(self.up), transform)?))
    }
}
