use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::camera::Projection;
use crate::json::Members;

/// A camera that a file holds. It looks along its node's -Z axis, with +Y up.
///
/// Its saved form is that of glTF's cameras.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct SceneCamera {
    pub lens: Lens,
    /// The distances between which it sees. Without a far one there is no limit.
    pub near: f64,
    pub far: Option<f64>,
    /// Its name, extras and extensions, if a glTF file gave it any.
    pub remainder: Members,
}

/// How much a [`SceneCamera`] sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// With the angle from the bottom of the picture to its top, in radians.
    Perspective {
        angle: f64,
        aspect_ratio: Option<f64>,
    },
    Orthographic {
        half_width: f64,
        half_height: f64,
    },
}

impl Default for SceneCamera {
    fn default() -> Self {
        let lens = Lens::Perspective { angle: 0.8, aspect_ratio: None };
        Self { lens, near: 0.05, far: None, remainder: Members::default() }
    }
}

impl SceneCamera {
    /// It keeps the shape of its picture. An orthographic height is multiplied by `scale`.
    pub fn with_projection(self, projection: Projection, scale: f64) -> Self {
        let aspect_ratio = self.lens.aspect_ratio();
        match projection {
            Projection::Perspective { fov_degrees } => {
                let near = if self.near > 0.0 { self.near } else { Self::default().near };
                let lens = Lens::Perspective { angle: fov_degrees.to_radians(), aspect_ratio };
                Self { lens, near, ..self }
            }
            Projection::Orthographic { height } => {
                let half_height = height * scale / 2.0;
                let half_width = half_height * aspect_ratio.unwrap_or(16.0 / 9.0);
                let lens = Lens::Orthographic { half_width, half_height };
                // glTF allows no orthographic camera without a far limit.
                Self { lens, far: self.far.or(Some(self.near + 4000.0)), ..self }
            }
        }
    }
}

impl Lens {
    /// The picture's width over its height, if the file fixes it.
    pub fn aspect_ratio(self) -> Option<f64> {
        let ratio = match self {
            Self::Perspective { aspect_ratio, .. } => aspect_ratio,
            Self::Orthographic { half_width, half_height } => Some(half_width / half_height),
        };
        ratio.filter(|ratio| ratio.is_normal())
    }
}

impl From<Value> for SceneCamera {
    fn from(saved: Value) -> Self {
        let mut rest = Members::of(saved);
        let kind = if rest.take("type") == "orthographic" { "orthographic" } else { "perspective" };
        let mut number = |key| rest.take_from(kind, key);
        let lens = if kind == "orthographic" {
            let [half_width, half_height] = ["xmag", "ymag"].map(|key| number(key).unwrap_or(1.0).abs());
            Lens::Orthographic { half_width, half_height }
        } else {
            let angle = number("yfov").unwrap_or(0.8).clamp(1e-3, 3.1);
            Lens::Perspective { angle, aspect_ratio: number("aspectRatio") }
        };
        Self { lens, near: number("znear").unwrap_or(0.01), far: number("zfar"), remainder: rest }
    }
}

impl From<SceneCamera> for Value {
    fn from(SceneCamera { lens, near, far, remainder: mut saved }: SceneCamera) -> Self {
        let (kind, numbers) = match lens {
            Lens::Perspective { angle, aspect_ratio } => {
                ("perspective", [("yfov", Some(angle)), ("aspectRatio", aspect_ratio)])
            }
            Lens::Orthographic { half_width, half_height } => {
                ("orthographic", [("xmag", Some(half_width)), ("ymag", Some(half_height))])
            }
        };
        saved.put("type", Some(kind));
        for (key, number) in numbers.into_iter().chain([("znear", Some(near)), ("zfar", far)]) {
            saved.put_into(kind, key, number);
        }
        saved.into_value()
    }
}

impl super::Component for SceneCamera {
    const KEY: &'static str = "camera";
    const LABEL: &'static str = "Camera";
}
