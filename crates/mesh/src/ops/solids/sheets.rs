//! Gives a volume to what has none: a base under a terrain, and a thickness to any other open sheet.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::asset::topology::{Border, BorderEdge, EdgeKind, Sheets};
use pluck_model::asset::{FaceRun, Mesh, Smoothing};
use pluck_model::lists::greatest_by;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ops::Tally;
use crate::ops::edit::{Corner, MeshEdit};

/// If most of the mesh is one uneven sheet that looks along an axis, walls go down from its rim to
/// `thickness` below its lowest point. The bottom is left as a hole.
pub(super) fn with_skirt(mesh: &Arc<Mesh>, thickness: f64, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), &*mesh.topology());
    if !topology.has_open_edges() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::by_majority(mesh, topology);
    let (number, sheet) = greatest_by(sheets.list.iter().enumerate(), |(_, sheet)| sheet.area)?;
    let axis = sheet.area_vector.abs().max_position();
    let up = DVec3::AXES[axis] * sheet.area_vector[axis].signum();
    let is_most = sheet.area > 0.5 * sheets.list.iter().map(|sheet| sheet.area).sum::<f64>();
    let faces = || topology.proper_faces().filter(|&face| sheets.number_of(face) == number);
    let rise = |face: usize| {
        data.face_normal(data.face(face)).dot(up) * if sheets.is_flipped[face] { -0.5 } else { 0.5 }
    };
    let overhang = || faces().map(rise).filter(|&area| area < 0.0).sum::<f64>();
    if !is_most || sheet.is_flat() || overhang() < -0.01 * sheet.area_vector.dot(up) {
        return Some(mesh.clone());
    }
    let is_its = |border: &&Border| {
        border.is_loop && sheets.number_of(topology.face_of(border.edges[0].name)) == number
    };
    let side = |edge: &BorderEdge| data.corner_position(edge.from).distance(data.corner_position(edge.to));
    let length = |border: &Border| border.edges.iter().map(side).sum::<f64>();
    let borders = Border::all(data, topology, &sheets);
    let lowest = sheet.bounds.min.dot(up).min(sheet.bounds.max.dot(up));
    let Some(rim) = greatest_by(borders.iter().filter(is_its), length) else { return Some(mesh.clone()) };
    // A dome that stands on all of its rim, and on nothing else, needs only a cap.
    let is_low =
        |&vertex: &u32| data.positions[vertex as usize].dot(up) <= lowest + sheet.bounds.diagonal() * 1e-3;
    let vertices = faces().flat_map(|face| data.face(face)).map(|corner| topology.vertex(data, corner));
    let low: FxHashSet<_> = vertices.filter(is_low).collect();
    if low == rim.edges.iter().map(|edge| topology.vertex(data, edge.from)).collect() {
        return Some(mesh.clone());
    }

    let mut edit = MeshEdit::new(mesh);
    let under = |mut point: DVec3| {
        point[axis] = (lowest - thickness) * up[axis];
        point
    };
    for edge in &rim.edges {
        let ends = [edge.from, edge.to].map(|corner| edit.corner(corner));
        let below = ends.map(|end| edit.corner_within([end; 3], under(edit.position(end))));
        add_wall(&mut edit, ends, below, *data.run_of(topology.face_of(edge.name)));
    }
    tally.bases += 1;
    edit.finish()
}

/// Each sheet that is still open gets a back, `thickness` behind it, and walls round its rim.
pub(super) fn thickened(mesh: &Arc<Mesh>, thickness: f64, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), &*mesh.topology());
    if !topology.has_open_edges() {
        return Some(mesh.clone());
    }
    let sheets = Sheets::by_majority(mesh, topology);
    let open: FxHashSet<_> =
        topology.open_edges().map(|corner| sheets.number_of(topology.face_of(corner))).collect();
    let faces = || topology.proper_faces().filter(|&face| open.contains(&sheets.number_of(face)));
    let key = |corner: usize| (sheets.number_of(topology.face_of(corner)), topology.vertex(data, corner));
    let mut normals = FxHashMap::<_, DVec3>::default();
    for face in faces() {
        let normal = data.face_normal(data.face(face));
        data.face(face).for_each(|corner| *normals.entry(key(corner)).or_default() += normal);
    }

    let mut edit = MeshEdit::new(mesh);
    let behind = |edit: &mut MeshEdit, corner: usize| {
        let point = data.corner_position(corner) - normals[&key(corner)].normalize_or_zero() * thickness;
        edit.corner_within([edit.corner(corner); 3], point)
    };
    for face in faces() {
        let run = *data.run_of(face);
        for triangle in mesh.face_triangles(face) {
            let back = triangle.map(|corner| behind(&mut edit, corner as usize));
            edit.add_face(&back, run);
            edit.flip(edit.data.face_count() - 1);
        }
        for corner in data.face(face) {
            if matches!(topology.edge_kind(corner), EdgeKind::Open | EdgeKind::NonManifold) {
                let ends = [corner, topology.next_corner(data, corner)];
                let front = ends.map(|end| edit.corner(end));
                let back = ends.map(|end| behind(&mut edit, end));
                add_wall(&mut edit, front, back, run);
            }
        }
    }
    tally.thickened_sheets += open.len();
    edit.finish()
}

/// Two flat triangles from an edge of a rim to its copy.
fn add_wall(edit: &mut MeshEdit, [from, to]: [Corner; 2], [far_from, far_to]: [Corner; 2], like: FaceRun) {
    let normal = (edit.position(from) - edit.position(to)).cross(edit.position(far_from) - edit.position(to));
    let smoothing = if like.smoothing == Smoothing::Unstated { like.smoothing } else { Smoothing::Off };
    for triangle in [[to, from, far_from], [to, far_from, far_to]] {
        let corners =
            triangle.map(|corner| edit.with_normal(corner, normal.normalize_or(DVec3::Y).as_vec3()));
        edit.add_face(&corners, FaceRun { smoothing, ..like });
    }
}
