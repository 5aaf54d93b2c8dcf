//! Closing seams, so that faces which meet but for rounding meet exactly.

use std::sync::Arc;

use glam::Vec4;
use pluck_model::asset::open_edges::{Junctions, edges_of, undirected};
use pluck_model::asset::{Attribute, CornerIndices, Mesh, MeshData};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::edit::{Corner, MeshEdit, can_be_mixed, detach_from_positions, has_further_attributes};
use crate::faults::degenerate_faces;
use pluck_model::asset::weld::join_near;

/// Closes seams, and lets faces share their positions. Without a distance, only rounding is bridged.
pub fn weld(mesh: &Arc<Mesh>, distance: Option<f64>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let mut mesh = mesh.clone();
    if let Some(distance) = distance {
        let mut vertex_of = mesh.topology().vertex_of.clone();
        let vertices: Vec<_> =
            (0..vertex_of.len() as u32).filter(|&own| vertex_of[own as usize] == own).collect();
        join_near(&mesh.data().positions, &mut vertex_of, &vertices, distance);
        mesh = snap(&mesh, &vertex_of, Vec::new(), tally)?;
    }
    let (mesh, snapped) = (close_seams_and_drop_degenerates(&mesh, tally)?, tally.welded_vertices);

    let data = mesh.data();
    let merged = merged_positions(data, &mesh.topology().vertex_of, has_further_attributes(data));
    let is_merged = |position: usize| merged[position] as usize != position;
    if !data.corners.iter().any(|&position| is_merged(position as usize)) {
        return Some(mesh);
    }
    tally.welded_vertices = snapped.max((0..merged.len()).filter(|&position| is_merged(position)).count());
    with_shared_positions(MeshEdit::new(&mesh), &mesh.topology().vertex_of)
}

/// Finishes an edit, after letting the faces at each vertex share a position as far as they can.
pub(super) fn with_shared_positions(mut edit: MeshEdit, vertex_of: &[u32]) -> Option<Arc<Mesh>> {
    let (is_strict, data) = (has_further_attributes(&edit.data), &mut edit.data);
    let merged = merged_positions(data, vertex_of, is_strict);
    if data.corners.iter().any(|&position| merged[position as usize] != position) {
        if !is_strict {
            detach_from_positions(&mut data.corner_uvs, &data.corners);
            detach_from_positions(&mut data.corner_normals, &data.corners);
        }
        data.corners.iter_mut().for_each(|position| *position = merged[*position as usize]);
    }
    edit.finish()
}

/// Returns `mesh` itself if it has no seam.
pub(super) fn close_seams(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    split_at_junctions(&snap(mesh, &mesh.topology().vertex_of, Vec::new(), tally)?, tally)
}

/// A face without area that is dropped leaves a T-junction, which is then closed like any other.
pub(super) fn close_seams_and_drop_degenerates(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let topology = mesh.topology();
    let degenerate = degenerate_faces(mesh.data(), &topology);
    split_at_junctions(&snap(mesh, &topology.vertex_of, degenerate, tally)?, tally)
}

/// For each position, the first at its vertex that has the same colour and further attributes.
/// With `is_strict`, a texture coordinate, a normal and a tangent that positions have count too.
pub(super) fn merged_positions(data: &MeshData, vertex_of: &[u32], is_strict: bool) -> Vec<u32> {
    let is_shared = |indices: &CornerIndices| is_strict && *indices == CornerIndices::SameAsPosition;
    let are_alike = |one: usize, other: usize| {
        let mut attributes =
            data.all_attributes().filter(|attribute| is_strict || attribute.name != "TANGENT");
        // Values that were mixed from different triangles differ in their last bits.
        let colour = |position: usize| data.colors.get(position).copied().map_or(Vec4::ZERO, Vec4::from);
        colour(one).abs_diff_eq(colour(other), 1e-4)
            && attributes.all(|attribute| are_near(attribute, one, other))
            && (!is_shared(&data.corner_uvs) || data.uvs[one] == data.uvs[other])
            && (!is_shared(&data.corner_normals) || data.normals[one] == data.normals[other])
    };
    let mut unlike = FxHashMap::<u32, Vec<u32>>::default();
    let merged = vertex_of.iter().zip(0..).map(|(&vertex, own)| {
        if vertex == own || are_alike(vertex as usize, own as usize) {
            return vertex;
        }
        let others = unlike.entry(vertex).or_default();
        let known =
            others.iter().rev().take(32).copied().find(|&other| are_alike(other as usize, own as usize));
        if known.is_none() {
            others.push(own);
        }
        known.unwrap_or(own)
    });
    merged.collect()
}

fn are_near(attribute: &Attribute, one: usize, other: usize) -> bool {
    let tolerance = if can_be_mixed(attribute) { 1e-4 } else { 0.0 };
    match [one, other].map(|position| attribute.array.get(position)) {
        [Some(one), Some(other)] => {
            one.iter().zip(other).all(|(one, other)| (one - other).abs() <= tolerance)
        }
        [one, other] => one == other,
    }
}

/// Moves positions onto their vertices, and drops `dropped` and the faces and corners that collapse.
fn snap(mesh: &Arc<Mesh>, vertex_of: &[u32], dropped: Vec<u32>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let data = mesh.data();
    let target = |position: usize| data.positions[vertex_of[position] as usize];
    let moved: Vec<_> =
        (0..vertex_of.len()).filter(|&position| data.positions[position] != target(position)).collect();
    let edge_count = |face: usize| edges_of(data, vertex_of, face).count();
    let shrunk: Vec<_> =
        (0..data.face_count()).filter(|&face| edge_count(face) < data.face(face).len()).collect();
    if moved.is_empty() && shrunk.is_empty() && dropped.is_empty() {
        return Some(mesh.clone());
    }

    let mut edit = MeshEdit::new(mesh);
    moved.iter().for_each(|&position| edit.data.positions[position] = target(position));
    for face in shrunk {
        let mut polygon = edit.polygon(face);
        let vertex = |corner: Corner| vertex_of[corner.position as usize];
        polygon.dedup_by_key(|corner| vertex(*corner));
        if vertex(polygon[0]) == vertex(polygon[polygon.len() - 1]) {
            polygon.pop();
        }
        if dropped.binary_search(&(face as u32)).is_err() {
            if polygon.len() >= 3 {
                edit.add_face(&polygon, *data.run_of(face));
            } else {
                tally.degenerate_faces += 1;
            }
        }
        edit.drop_face(face);
    }
    tally.welded_vertices += moved.len();
    tally.degenerate_faces += dropped.len();
    for face in dropped {
        edit.drop_face(face as usize);
    }
    edit.finish()
}

/// Where an open edge passes through the ends of others, its face is cut into triangles that have them.
fn split_at_junctions(mesh: &Arc<Mesh>, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), mesh.topology());
    let corners: Vec<_> = topology.open_edges().collect();
    let edges: Vec<_> = corners.iter().map(|&corner| undirected(topology.edge(data, corner))).collect();
    let Some(junctions) = Junctions::among(mesh, &edges) else { return Some(mesh.clone()) };
    let is_open: FxHashSet<_> = edges.iter().copied().collect();

    let (mut stops_of, mut faces) = (FxHashMap::default(), Vec::new());
    for corner in corners {
        let edge = topology.edge(data, corner);
        let stops = junctions.stops_along(edge);
        if stops.len() > 2 && stops.array_windows().any(|&piece| is_open.contains(&undirected(piece))) {
            tally.welded_vertices += stops.len() - 2;
            stops_of.insert(edge, stops);
            faces.push(topology.face_of(corner));
        }
    }
    if faces.is_empty() {
        return Some(mesh.clone());
    }

    let mut edit = MeshEdit::new(mesh);
    let vertex = |corner: Corner| topology.vertex_of.get(corner.position as usize).copied();
    faces.dedup();
    for face in faces {
        edit.drop_face(face);
        let mut pending: Vec<_> =
            mesh.face_triangles(face).map(|corners| corners.map(|at| edit.corner(at as usize))).collect();
        while let Some(triangle) = pending.pop() {
            let turned = |steps: usize| [0, 1, 2].map(|corner| triangle[(corner + steps) % 3]);
            let with_stops = |[from, to, apex]: [Corner; 3]| {
                Some(([from, to, apex], stops_of.get(&[vertex(from)?, vertex(to)?])?))
            };
            let Some(([from, to, apex], stops)) = (0..3).map(turned).find_map(with_stops) else {
                edit.add_face(&triangle, *data.run_of(face));
                continue;
            };
            let mut last = from;
            for &stop in &stops[1..stops.len() - 1] {
                let (place, start) = (data.positions[stop as usize], edit.position(from));
                let share = start.distance(place) / start.distance(edit.position(to));
                let position = edit.position_between([from.position, to.position], share);
                edit.data.positions[position as usize] = place;
                let next = edit.corner_between([from, to], share, position);
                pending.push([std::mem::replace(&mut last, next), next, apex]);
            }
            pending.push([last, to, apex]);
        }
    }
    edit.finish()
}
