//! The loops that a plane's cut leaves in a mesh whose solids touch each other.
//!
//! Edges of just one face don't outline the cut there, since a wall between two solids has two sides.
//! So each face's edge counts, and a loop always takes the turn that keeps it round its own solid.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::DVec3;

use super::borders::Walk;
use super::{Border, BorderEdge, Topology};
use crate::asset::MeshData;
use crate::asset::open_edges::{Edge, undirected};
use crate::geometry::Plane;

/// A face's edge in the plane.
#[derive(Clone, Copy)]
struct CutEdge {
    corners: BorderEdge,
    vertices: Edge,
    face_normal: DVec3,
    is_face_in_plane: bool,
}

impl Border {
    /// `None` unless the faces at the cut agree on their way, and so close every loop.
    pub fn of_cut(data: &MeshData, topology: &Topology, plane: &Plane, reach: f64) -> Option<Vec<Self>> {
        let (mut leaving, mut surplus) = (BTreeMap::<u32, Vec<CutEdge>>::new(), BTreeMap::<u32, i32>::new());
        for edge in edges_in_plane(data, topology, plane, reach).into_values().flatten() {
            let [from, to] = edge.vertices;
            leaving.entry(from).or_default().push(edge);
            *surplus.entry(from).or_default() += 1;
            *surplus.entry(to).or_default() -= 1;
        }
        if surplus.values().any(|&amount| amount != 0) {
            return None;
        }

        let mut borders = Vec::new();
        for start in surplus.into_keys() {
            let (mut walk, mut vertex) = (Walk::default(), start);
            while let Some(choices) = leaving.get_mut(&vertex).filter(|choices| !choices.is_empty()) {
                let edge = choices.swap_remove(sharpest_turn(data, plane, walk.edges.last(), choices));
                if let Some(border) = walk.push(edge.corners, data, topology) {
                    borders.push(border);
                }
                vertex = edge.vertices[1];
            }
        }
        Some(borders)
    }
}

/// Two faces that go on from each other leave their edge out. Two that stand back to back don't.
fn edges_in_plane(
    data: &MeshData,
    topology: &Topology,
    plane: &Plane,
    reach: f64,
) -> BTreeMap<Edge, Vec<CutEdge>> {
    let is_in_plane = |corner: usize| plane.side(data.corner_position(corner)).abs() <= reach;
    let mut edges = BTreeMap::<Edge, Vec<CutEdge>>::new();
    for from in (0..data.corners.len()).filter(|&corner| is_in_plane(corner)) {
        let (to, vertices) = (topology.next_corner(data, from), topology.edge(data, from));
        if !is_in_plane(to) || vertices[0] == vertices[1] {
            continue;
        }
        let face = data.face(topology.face_of(from));
        let edge = CutEdge {
            corners: BorderEdge { from, to, name: from },
            vertices,
            face_normal: data.face_normal(face.clone()).normalize_or_zero(),
            is_face_in_plane: face.into_iter().all(is_in_plane),
        };
        let goes_on = |other: &CutEdge| {
            other.vertices != vertices
                && (edge.is_face_in_plane || other.face_normal.dot(edge.face_normal) > -0.9999)
        };
        let others = edges.entry(undirected(vertices)).or_default();
        match others.iter().position(goes_on) {
            Some(other) => _ = others.swap_remove(other),
            None => others.push(edge),
        }
    }
    edges
}

/// The index of the edge that turns most towards the solid. Going straight back comes last.
fn sharpest_turn(data: &MeshData, plane: &Plane, arrival: Option<&BorderEdge>, choices: &[CutEdge]) -> usize {
    let Some(arrival) = arrival else { return 0 };
    let way = |edge: &BorderEdge| data.corner_position(edge.to) - data.corner_position(edge.from);
    let back = -way(arrival);
    let angle = |index: usize| {
        let onward = way(&choices[index].corners);
        (onward.cross(back).dot(plane.normal).atan2(onward.dot(back)) - 1e-3).rem_euclid(TAU)
    };
    (0..choices.len()).min_by(|&a, &b| angle(a).total_cmp(&angle(b))).unwrap_or(0)
}
