//! Cutting a mesh by planes, one after the other, and closing each cut.

use std::sync::Arc;

use pluck_model::asset::topology::Sheets;
use pluck_model::asset::{Element, Mesh, MeshData};
use pluck_model::geometry::{Plane, sides_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Tally;
use super::edit::{MeshEdit, Polygon};
use super::fill::{Wanted, fill};
use super::seams::close_seams;
use pluck_model::asset::weld::rounding_in;

/// A vertex this near a plane, as a share of the mesh's size, is moved onto it. A cut beside it would
/// leave slivers that collapse in a file.
const SNAP: f64 = 2e-6;

/// What is inside all of `planes`. It is `mesh` itself if that is all of it, and `None` if nothing.
pub fn crop(mesh: &Arc<Mesh>, planes: &[Plane], with_caps: bool, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (mut mesh, snap) = (mesh.clone(), mesh.bounds().diagonal() * SNAP);
    for plane in planes {
        let length = plane.normal.length().max(f64::MIN_POSITIVE);
        let plane = Plane { normal: plane.normal / length, offset: plane.offset / length };
        let positions = &mesh.data().positions;
        if positions.iter().all(|&position| plane.side(position) >= -snap) {
            continue;
        }
        if positions.iter().all(|&position| plane.side(position) < -snap) {
            return None;
        }
        if mesh.is_posed() {
            mesh = mesh.frozen();
        }
        let unreported = &mut Tally::default();
        mesh = Cutter::cut(&*close_seams(&mesh, unreported)?, &plane, snap)?;
        if with_caps {
            let cut = Wanted::Cut(plane, snap + rounding_in(&mesh));
            mesh = fill(&close_seams(&mesh, unreported)?, cut, unreported)?;
            tally.filled_holes += unreported.filled_holes;
        }
    }
    Some(mesh)
}

struct Cutter {
    edit: MeshEdit,
    /// For each position, how far inside it is.
    sides: Vec<f64>,
    /// The new position on each edge from a kept position to one that goes.
    crossings: FxHashMap<[u32; 2], u32>,
}

impl Cutter {
    fn cut(mesh: &Mesh, plane: &Plane, snap: f64) -> Option<Arc<Mesh>> {
        let (data, mut edit) = (mesh.data(), MeshEdit::new(mesh));
        let mut sides: Vec<_> = data.positions.iter().map(|&position| plane.side(position)).collect();
        let vertices = sides.iter_mut().zip(&mut edit.data.positions);
        for (side, position) in vertices.filter(|(side, _)| side.abs() <= snap) {
            *position -= plane.normal * std::mem::take(side);
        }
        let mut cutter = Self { edit, sides, crossings: FxHashMap::default() };
        let mut in_the_plane = Vec::new();
        for face in 0..data.face_count() {
            let sides =
                || data.corners[data.face(face)].iter().map(|&position| cutter.sides[position as usize]);
            match (sides().any(|side| side > 0.0), sides().any(|side| side < 0.0)) {
                (true, false) => {}
                (false, false) => in_the_plane.push(face),
                (false, true) => cutter.edit.drop_face(face),
                (true, true) => cutter.cut_face(mesh, face),
            }
        }
        cutter.drop_coplanar_faces(mesh, plane, &in_the_plane);
        cutter.cut_lines_and_points(data);
        cutter.edit.finish()
    }

    /// A face in the plane stays, unless its solid is on the other side.
    fn drop_coplanar_faces(&mut self, mesh: &Mesh, plane: &Plane, faces: &[usize]) {
        if faces.is_empty() {
            return;
        }
        let (data, topology) = (mesh.data(), mesh.topology());
        let sheets = Sheets::of(mesh, &topology);
        let is_of_a_solid = |&&face: &&usize| topology.is_proper[face] && sheets.sheet_of(face).is_solid();
        for &face in faces.iter().filter(is_of_a_solid) {
            if (data.face_normal(data.face(face)).dot(plane.normal) > 0.0) != sheets.is_flipped[face] {
                self.edit.drop_face(face);
            }
        }
    }

    /// A flat, convex polygon stays one polygon. Any other is cut as the triangles that draw it.
    fn cut_face(&mut self, mesh: &Mesh, face: usize) {
        let pieces: SmallVec<[Polygon; 2]> = if is_flat_and_convex(mesh.data(), face) {
            [self.edit.polygon(face)].into_iter().collect()
        } else {
            let polygon =
                |corners: [u32; 3]| corners.iter().map(|&at| self.edit.corner(at as usize)).collect();
            mesh.face_triangles(face).map(polygon).collect()
        };
        self.edit.drop_face(face);
        for piece in pieces {
            let mut kept = Polygon::new();
            for [from, to] in sides_of(&piece) {
                let [from_side, to_side] = [from, to].map(|end| self.sides[end.position as usize]);
                if from_side >= 0.0 {
                    kept.push(from);
                }
                if from_side * to_side < 0.0 {
                    let ends = if from_side > 0.0 { [from, to] } else { [to, from] };
                    let (position, share) = self.crossing(ends.map(|end| end.position));
                    kept.push(self.edit.corner_between(ends, share, position));
                }
            }
            // Triangles stay triangles, since some readers take no other faces from a scan.
            let run = *mesh.data().run_of(face);
            match kept[..] {
                [] | [_] | [_, _] => {}
                [a, b, c, d] if mesh.data().face_ends.is_empty() => {
                    // By the shorter diagonal, so that a face's back is divided as it is.
                    let length = |from, to| self.edit.position(from).distance(self.edit.position(to));
                    let halves = if length(a, c) <= length(b, d) {
                        [[a, b, c], [a, c, d]]
                    } else {
                        [[a, b, d], [b, c, d]]
                    };
                    halves.iter().for_each(|half| self.edit.add_face(half, run))
                }
                _ => self.edit.add_face(&kept, run),
            }
        }
    }

    /// Always from the end that is kept, so that neighbours get the very same point.
    fn crossing(&mut self, ends: [u32; 2]) -> (u32, f64) {
        let [kept, gone] = ends.map(|end| self.sides[end as usize]);
        let share = kept / (kept - gone);
        (*self.crossings.entry(ends).or_insert_with(|| self.edit.position_between(ends, share)), share)
    }

    fn cut_lines_and_points(&mut self, data: &MeshData) {
        for set in &mut self.edit.data.points {
            set.positions.retain(|position| self.sides[*position as usize] >= 0.0);
        }
        self.edit.data.points.retain(|set| !set.positions.is_empty());

        let mut lines = Vec::<Element>::new();
        for line in &data.lines {
            let first = lines.len();
            for &[from, to] in line.positions.array_windows() {
                let ends = match [from, to].map(|end| self.sides[end as usize]) {
                    [from_side, to_side] if from_side.min(to_side) >= 0.0 => [from, to],
                    [from_side, _] if from_side > 0.0 => [from, self.crossing([from, to]).0],
                    [_, to_side] if to_side > 0.0 => [self.crossing([to, from]).0, to],
                    _ => continue,
                };
                match lines[first..].last_mut().filter(|last| last.positions.last() == Some(&ends[0])) {
                    Some(last) => last.positions.push(ends[1]),
                    None => {
                        lines.push(Element { material: line.material, positions: ends.into_iter().collect() })
                    }
                }
            }
        }
        self.edit.data.lines = lines;
    }
}

pub(super) fn is_flat_and_convex(data: &MeshData, face: usize) -> bool {
    let corners = data.face(face);
    let at = |step: usize| data.corner_position(corners.start + step % corners.len());
    let normal = data.face_normal(corners.clone()).normalize_or_zero();
    let size = data.face_bounds(face).diagonal();
    let is_fine = |step: usize| {
        let turn = (at(step + 1) - at(step)).cross(at(step + 2) - at(step + 1)).dot(normal);
        turn > 0.0 && (at(step) - at(0)).dot(normal).abs() <= size * 1e-4
    };
    corners.len() == 3 || (0..corners.len()).all(is_fine)
}
