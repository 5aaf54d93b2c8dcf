//! Polygons to triangles. A face of n corners always gives n - 2, wound as the face is.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{MeshData, polygon};

/// Scratch space, reused from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    flat: Vec<DVec2>,
}

impl Triangulator {
    /// Appends the triangles of one face, as indices of corners.
    #[inline]
    pub(super) fn push(&mut self, data: &MeshData, face: Range<usize>, out: &mut Vec<[u32; 3]>) {
        let first = face.start as u32;
        match face.len() {
            3 => out.push([first, first + 1, first + 2]),
            4 => {
                let [a, b, c, d] = std::array::from_fn(|i| data.corner_position(face.start + i));
                let agreement =
                    |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot((c - a).cross(d - a));
                // The halves of a concave quad face opposite ways when it is cut on the outside.
                let usual = agreement(a, b, c, d);
                let halves = if usual < 0.0 && agreement(b, c, d, a) > usual {
                    [[0, 1, 3], [1, 2, 3]]
                } else {
                    [[0, 1, 2], [0, 2, 3]]
                };
                out.extend(halves.map(|half| half.map(|corner| first + corner)));
            }
            _ => self.push_polygon(data, face, out),
        }
    }

    fn push_polygon(&mut self, data: &MeshData, face: Range<usize>, out: &mut Vec<[u32; 3]>) {
        let (first, count) = (face.start as u32, face.len());
        let normal = data.face_normal(face.clone()).normalize_or(DVec3::Z);
        let across = normal.any_orthonormal_vector();
        let (up, origin) = (normal.cross(across), data.corner_position(face.start));
        self.flat.clear();
        self.flat.extend(face.map(|corner| {
            let offset = data.corner_position(corner) - origin;
            DVec2::new(offset.dot(across), offset.dot(up))
        }));
        let flat = &self.flat;
        let turn = |[a, b, c]: [usize; 3]| (flat[b] - flat[a]).perp_dot(flat[c] - flat[b]);
        if (0..count).all(|i| turn([i, (i + 1) % count, (i + 2) % count]) > 0.0) {
            out.extend((1..count as u32 - 1).map(|i| [first, first + i, first + i + 1]));
            return;
        }
        let end = out.len() + count - 2;
        let triangles = polygon::triangulate(flat, &[]);
        out.extend(triangles.into_iter().map(|corners| corners.map(|corner| first + corner)));
        // Corners that repeat or lie on a straight edge may be dropped; flat triangles keep the count.
        out.resize(end, [first; 3]);
    }
}
