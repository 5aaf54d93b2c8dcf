use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A camera that a file holds. It looks along its node's -Z axis, with +Y up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneCamera(
    /// As glTF states it.
    pub Value,
);

/// How much a [`SceneCamera`] sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// With the angle from the bottom of the picture to its top, in radians.
    Perspective(f64),
    /// With the height of the picture.
    Orthographic(f64),
}

impl SceneCamera {
    /// How much it sees from bottom to top.
    pub fn lens(&self) -> Lens {
        if self.0["type"] == "orthographic" {
            return Lens::Orthographic(2.0 * self.0["orthographic"]["ymag"].as_f64().unwrap_or(1.0).abs());
        }
        Lens::Perspective(self.0["perspective"]["yfov"].as_f64().unwrap_or(0.8).clamp(1e-3, 3.0))
    }

    /// The picture's width over its height, if the file fixes it.
    pub fn aspect_ratio(&self) -> Option<f64> {
        let box_side = |key: &str| self.0["orthographic"][key].as_f64();
        let of_box = || Some((box_side("xmag")? / box_side("ymag")?).abs());
        self.0["perspective"]["aspectRatio"].as_f64().or_else(of_box).filter(|ratio| ratio.is_normal())
    }
}

impl super::Component for SceneCamera {
    const KEY: &'static str = "camera";
    const LABEL: &'static str = "Camera";
}
