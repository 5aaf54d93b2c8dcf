//! `<light>` and `<camera>`. Both point along -Z, as the scene's do.

use pluck_model::component::{Light, LightKind, SceneCamera};

use super::File;
use crate::read::builder::ModelBuilder;
use crate::read::lights_and_cameras::{Clipping, light, orthographic_camera, perspective_camera};
use crate::read::xml::Element;

pub(super) fn attach(element: Element, file: &File, node: usize, builder: &mut ModelBuilder) {
    let Some(kind) = element.find("technique_common").and_then(|technique| technique.children().next())
    else {
        return builder.malformed(Some(node), "a light or a camera has no description; it is left out");
    };
    match kind.name() {
        "perspective" | "orthographic" => builder.nodes[node].components.insert(read_camera(kind, file)),
        "directional" | "point" | "spot" => builder.nodes[node].components.insert(read_light(kind)),
        _ => builder.unsupported(Some(node), "ambient lights are left out"),
    }
}

fn read_camera(lens: Element, file: &File) -> SceneCamera {
    let number = |name| lens.child(name).and_then(Element::number);
    let metres = |name| number(name).map(|length| length * file.metres_per_unit);
    let clipping = Clipping { near: metres("znear").unwrap_or(0.0), far: metres("zfar").unwrap_or(0.0) };
    let is_perspective = lens.name() == "perspective";
    let tangent = |name| number(name).map(|degrees| (degrees.to_radians() / 2.0).tan());
    // Any two of the three are stated.
    let (width, height) =
        if is_perspective { (tangent("xfov"), tangent("yfov")) } else { (metres("xmag"), metres("ymag")) };
    let aspect_ratio = number("aspect_ratio").or(width.zip(height).map(|(width, height)| width / height));
    let height = height.or(width.map(|width| width / aspect_ratio.unwrap_or(1.0))).unwrap_or(0.0);
    if is_perspective {
        return perspective_camera(2.0 * height.atan(), aspect_ratio, clipping);
    }
    orthographic_camera(height * aspect_ratio.unwrap_or(1.0), height, clipping)
}

fn read_light(kind: Element) -> Light {
    let color = kind.child("color").and_then(Element::numbers::<3>).unwrap_or([1.0; 3]);
    // The colour holds the intensity too.
    let intensity = color.into_iter().fold(1.0, f64::max);
    let beam = match kind.name() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        _ => {
            let degrees = kind.child("falloff_angle").and_then(Element::number).unwrap_or(180.0);
            LightKind::Spot { inner: 0.0, outer: degrees.to_radians() / 2.0 }
        }
    };
    light(beam, color.map(|part| (part / intensity) as f32), intensity)
}
