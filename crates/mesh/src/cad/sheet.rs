//! Cutting an open surface with a solid. It has no inside, so the cut adds no faces.

use std::f64::consts::TAU;

use glam::DVec3;
use pluck_model::geometry::{Aabb, Frustum, Plane, mean_of, normal_of};

use super::{Facets, Precision, Triangle};

/// What of `sheet` lies outside `solid`, or with `keeps_inside` what lies within it.
pub(super) fn clipped(sheet: &Facets, solid: &Facets, keeps_inside: bool, precision: Precision) -> Facets {
    let faces: Vec<_> = solid.triangles.iter().map(|triangle| solid.positions(triangle)).collect();
    let (reach, mut kept) = (solid.bounds(), Facets::default());
    for triangle in &sheet.triangles {
        let corners = sheet.positions(triangle);
        let (normal, is_near) = (normal_of(corners), Aabb::of_points(corners).overlaps(&reach));
        let mut pieces = vec![corners.to_vec()];
        for &face in faces.iter().filter(|_| is_near) {
            pieces = pieces.into_iter().flat_map(|piece| split(piece, face, precision)).collect();
        }
        for piece in pieces {
            // A piece that lies in the solid's surface goes with what is behind it.
            let middle = mean_of(&piece) - normal * 2.0 * precision.gap;
            if (is_near && holds(&faces, middle)) == keeps_inside {
                let first = kept.add_points(piece.iter().copied());
                let fan = (first + 2..first + piece.len() as u32).map(|corner| [first, corner - 1, corner]);
                kept.triangles.extend(fan.map(|corners| Triangle { corners, ..*triangle }));
            }
        }
    }
    kept.welded()
}

/// A convex polygon on both sides of a face's plane, or whole if the face doesn't reach it.
fn split(piece: Vec<DVec3>, face @ [a, ..]: [DVec3; 3], precision: Precision) -> Vec<Vec<DVec3>> {
    let normal = normal_of(face);
    let reaches = |way: f64| piece.iter().any(|&point| (point - a).dot(normal) * way > precision.gap);
    let is_near =
        Aabb::of_points(face).grown(precision.gap).overlaps(&Aabb::of_points(piece.iter().copied()));
    if !(is_near && reaches(1.0) && reaches(-1.0)) {
        return vec![piece];
    }
    [normal, -normal].map(|side| Frustum::new([Plane::through(a, side)]).clip(&piece).to_vec()).into()
}

/// Whether the faces wind round the point.
fn holds(faces: &[[DVec3; 3]], point: DVec3) -> bool {
    let half_angle = |face: &[DVec3; 3]| {
        let [a, b, c] = face.map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    faces.iter().map(half_angle).sum::<f64>() / TAU > 0.5
}
