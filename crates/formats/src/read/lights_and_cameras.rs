//! Lights and cameras from numbers that may be unusable, within what glTF allows.

use pluck_model::component::{Lens, Light, LightKind, SceneCamera};

use super::number::{positive_or, unit_interval};

/// The clipping planes, in metres.
pub(super) struct Clipping {
    pub near: f64,
    pub far: f64,
}

fn camera(lens: Lens, clipping: Clipping) -> SceneCamera {
    let near = positive_or(clipping.near, 0.01);
    let far = Some(positive_or(clipping.far, 1000.0).max(near * 2.0));
    SceneCamera { lens, near, far, remainder: Default::default() }
}

/// `angle` is from the bottom of the picture to its top, in radians.
pub(super) fn perspective_camera(angle: f64, aspect_ratio: Option<f64>, clipping: Clipping) -> SceneCamera {
    let aspect_ratio = aspect_ratio.filter(|ratio| ratio.is_normal() && *ratio > 0.0);
    camera(Lens::Perspective { angle: positive_or(angle, 0.8).clamp(1e-3, 3.1), aspect_ratio }, clipping)
}

pub(super) fn orthographic_camera(half_width: f64, half_height: f64, clipping: Clipping) -> SceneCamera {
    let [half_width, half_height] = [half_width, half_height].map(|side| positive_or(side, 1.0));
    camera(Lens::Orthographic { half_width, half_height }, clipping)
}

/// `color` is linear.
pub(super) fn light(mut kind: LightKind, color: [f32; 3], intensity: f64) -> Light {
    if let LightKind::Spot { inner, outer } = &mut kind {
        *outer = positive_or(*outer, 0.7).min(1.57);
        *inner = positive_or(*inner, 0.0).min(*outer * 0.99);
    }
    let (color, intensity) = (color.map(unit_interval), positive_or(intensity, 0.0));
    Light { kind, color, intensity, range: None, remainder: Default::default() }
}
