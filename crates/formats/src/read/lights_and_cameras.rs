//! Lights and cameras of other formats, in the glTF terms in which the scene holds them.

use pluck_model::component::{Light, SceneCamera};
use serde_json::{Value, json};

use super::number::{positive_or, unit_interval};

/// glTF needs its clipping planes in metres, with the near one in front of the camera.
pub(super) struct Clipping {
    pub near: f64,
    pub far: f64,
}

impl Clipping {
    fn sound(self) -> Self {
        let near = positive_or(self.near, 0.01);
        Self { near, far: positive_or(self.far, 1000.0).max(near * 2.0) }
    }
}

/// `height` is the angle from the bottom of the picture to its top, in radians.
pub(super) fn perspective_camera(height: f64, aspect_ratio: Option<f64>, clipping: Clipping) -> SceneCamera {
    let Clipping { near, far } = clipping.sound();
    let mut lens = json!({ "yfov": positive_or(height, 0.8).min(3.1), "znear": near, "zfar": far });
    if let Some(ratio) = aspect_ratio.filter(|ratio| ratio.is_normal() && *ratio > 0.0) {
        lens["aspectRatio"] = ratio.into();
    }
    SceneCamera(json!({ "type": "perspective", "perspective": lens }))
}

pub(super) fn orthographic_camera(half_width: f64, half_height: f64, clipping: Clipping) -> SceneCamera {
    let Clipping { near, far } = clipping.sound();
    let [xmag, ymag] = [half_width, half_height].map(|side| positive_or(side, 1.0));
    let lens = json!({ "xmag": xmag, "ymag": ymag, "znear": near, "zfar": far });
    SceneCamera(json!({ "type": "orthographic", "orthographic": lens }))
}

/// Where a light shines.
pub(super) enum Beam {
    Directional,
    Point,
    /// With the angles from its axis at which it starts to fade and ends, in radians.
    Spot {
        inner: f64,
        outer: f64,
    },
}

/// `color` is linear.
pub(super) fn light(beam: Beam, color: [f32; 3], intensity: f64) -> Light {
    let mut light = json!({ "color": color.map(unit_interval), "intensity": positive_or(intensity, 0.0) });
    light["type"] = Value::from(match beam {
        Beam::Directional => "directional",
        Beam::Point => "point",
        Beam::Spot { inner, outer } => {
            let outer = positive_or(outer, 0.7).min(1.57);
            let inner = positive_or(inner, 0.0).min(outer * 0.99);
            light["spot"] = json!({ "innerConeAngle": inner, "outerConeAngle": outer });
            "spot"
        }
    });
    Light(light)
}
