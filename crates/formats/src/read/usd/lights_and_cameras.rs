//! Cameras and UsdLux lights. Both point along -Z, as the scene's do.

use pluck_model::component::{Light, LightKind, SceneCamera};
use pluck_model::model::Convention;

use super::prim_at::PrimAt;
use crate::read::builder::ModelBuilder;
use crate::read::lights_and_cameras::{Clipping, light, orthographic_camera, perspective_camera};

pub(super) fn attach(
    prim: &PrimAt,
    kind: &str,
    convention: Convention,
    node: usize,
    builder: &mut ModelBuilder,
) {
    match kind {
        "Camera" => builder.nodes[node].components.insert(read_camera(prim, convention.metres_per_unit)),
        "DistantLight" | "SphereLight" => builder.nodes[node].components.insert(read_light(prim, kind)),
        "RectLight" | "DiskLight" | "CylinderLight" => {
            builder.nodes[node].components.insert(read_light(prim, kind));
            builder.unsupported(Some(node), "area lights become point lights");
        }
        _ if kind.contains("Light") => builder.unsupported(None, format!("a {kind} is left out")),
        _ => {}
    }
}

/// The defaults are the schema's.
pub(super) fn read_camera(prim: &PrimAt, metres: f64) -> SceneCamera {
    let [near, far] = prim.numbers("clippingRange").try_into().unwrap_or([1.0, 1e6]);
    let clipping = Clipping { near: near * metres, far: far * metres };
    let width = prim.number("horizontalAperture").unwrap_or(20.955);
    let height = prim.number("verticalAperture").unwrap_or(15.2908);
    if prim.says("projection", "orthographic") {
        // Apertures are in tenths of the stage's unit.
        return orthographic_camera(width * metres / 20.0, height * metres / 20.0, clipping);
    }
    let angle = 2.0 * (height / (2.0 * prim.number("focalLength").unwrap_or(50.0))).atan();
    perspective_camera(angle, Some(width / height), clipping)
}

pub(super) fn read_light(prim: &PrimAt, kind: &str) -> Light {
    // Older files have no prefix.
    let number = |name: &str| prim.number(&format!("inputs:{name}")).or_else(|| prim.number(name));
    let color = [prim.numbers("inputs:color"), prim.numbers("color")].concat();
    let color = color.first_chunk().map_or([1.0; 3], |color: &[f64; 3]| color.map(|part| part as f32));
    let beam = match number("shaping:cone:angle").filter(|&degrees| degrees < 90.0) {
        _ if kind == "DistantLight" => LightKind::Directional,
        Some(degrees) => {
            let softness = number("shaping:cone:softness").unwrap_or(0.0).clamp(0.0, 1.0);
            LightKind::Spot { inner: degrees.to_radians() * (1.0 - softness), outer: degrees.to_radians() }
        }
        None => LightKind::Point,
    };
    light(beam, color, number("intensity").unwrap_or(1.0) * number("exposure").unwrap_or(0.0).exp2())
}
