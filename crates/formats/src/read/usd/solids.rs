//! The solids that USD describes by their sizes. The defaults are the schemas'.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};
use pluck_model::asset::Smoothing;

use super::prim_at::PrimAt;
use crate::read::polygons::{Corner, Polygons};

const SEGMENTS: u32 = 32;
/// The number of rings in a quarter of a circle.
const RINGS: u32 = 8;

/// `None` if the prim is of another kind.
pub(super) fn read(prim: &PrimAt, kind: &str) -> Option<Polygons> {
    let length = |name, usual| prim.number(name).unwrap_or(usual);
    let mut polygons = match kind.trim_end_matches("_1") {
        "Cube" => return Some(cube(length("size", 2.0))),
        "Plane" => plane(length("width", 2.0), length("length", 2.0)),
        "Sphere" => revolved(&rounded(length("radius", 1.0), 0.0)),
        "Capsule" => revolved(&rounded(length("radius", length("radiusTop", 0.5)), length("height", 1.0))),
        name @ ("Cylinder" | "Cone") => {
            let (radius, half) = (length("radius", 1.0), length("height", 2.0) / 2.0);
            let top = if name == "Cone" { 0.0 } else { length("radiusTop", radius) };
            let outline = [(0.0, -half), (length("radiusBottom", radius), -half), (top, half), (0.0, half)];
            revolved(&outline.map(DVec2::from))
        }
        _ => return None,
    };
    let along_axis: fn(DVec3) -> DVec3 = match prim.text("axis").as_deref() {
        Some("X") if kind == "Plane" => |at| DVec3::new(at.z, at.y, -at.x),
        Some("X") => |at| DVec3::new(at.z, at.x, at.y),
        Some("Y") => |at| DVec3::new(at.x, at.z, -at.y),
        _ => |at| at,
    };
    polygons.positions.iter_mut().for_each(|position| *position = along_axis(*position));
    Some(polygons)
}

fn cube(size: f64) -> Polygons {
    let mut polygons = Polygons::default();
    let corner = |bits: u32| (DVec3::from([0, 1, 2].map(|axis| f64::from(bits >> axis & 1))) - 0.5) * size;
    polygons.positions = (0..8).map(corner).collect();
    for side in [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]] {
        polygons.add_face(&side.map(Corner::at), 0, Smoothing::Off);
    }
    polygons
}

fn plane(width: f64, length: f64) -> Polygons {
    let mut polygons = Polygons::default();
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    polygons.positions = corners.map(|(x, y)| DVec3::new(x * width, y * length, 0.0)).into();
    polygons.add_face(&[0, 1, 2, 3].map(Corner::at), 0, Smoothing::Off);
    polygons
}

/// The outline of two half spheres that are `height` apart.
fn rounded(radius: f64, height: f64) -> Vec<DVec2> {
    let top = (0..=RINGS).map(|ring| {
        let arc = if ring == RINGS {
            DVec2::Y
        } else {
            DVec2::from_angle(FRAC_PI_2 * f64::from(ring) / f64::from(RINGS))
        };
        arc * radius + DVec2::Y * height / 2.0
    });
    top.clone().rev().map(|point| point.with_y(-point.y)).chain(top).collect()
}

/// Turns an outline of radii and heights, from the bottom up, about Z.
fn revolved(outline: &[DVec2]) -> Polygons {
    let mut polygons = Polygons::default();
    for point in outline {
        let around =
            (0..SEGMENTS).map(|segment| DVec2::from_angle(TAU * f64::from(segment) / f64::from(SEGMENTS)));
        polygons.positions.extend(around.map(|direction| (direction * point.x).extend(point.y)));
    }
    // A ring on the axis is one point.
    let corner = |ring: usize, segment: u32| {
        Corner::at(ring as u32 * SEGMENTS + if outline[ring].x == 0.0 { 0 } else { segment % SEGMENTS })
    };
    for ring in (1..outline.len()).filter(|&ring| outline[ring - 1] != outline[ring]) {
        for segment in 0..SEGMENTS {
            let below = [corner(ring - 1, segment), corner(ring - 1, segment + 1)];
            let mut face = [below, [corner(ring, segment + 1), corner(ring, segment)]].concat();
            face.dedup();
            if face.len() >= 3 {
                polygons.add_face(&face, 0, Smoothing::Unstated);
            }
        }
    }
    polygons
}
