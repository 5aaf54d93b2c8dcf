//! The edges of a mesh that a drawing can show: its rims and creases always, and its gentle bends where
//! they are an outline.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::asset::open_edges::{Junctions, OpenEdges, undirected};
use crate::asset::{Mesh, Primitive};

/// The cosine of the bend from which an edge is a crease. The facets of a curve bend by less.
const CREASE: f64 = 0.87;

pub(super) struct Edge {
    pub ends: [DVec3; 2],
    /// For a gentle bend, the way from it into each of its two faces.
    wings: Option<[DVec3; 2]>,
}

impl Edge {
    /// Whether it is a line for someone who looks this way, in the mesh's own space.
    pub(super) fn shows(&self, forward: DVec3) -> bool {
        let across = (self.ends[1] - self.ends[0]).cross(forward).normalize_or_zero();
        // At an outline, both faces lie on one side.
        self.wings.is_none_or(|[one, other]| one.dot(across) * other.dot(across) >= -1e-12)
    }
}

/// It goes by where faces lie, so which way they look makes no difference.
pub(super) fn of(mesh: &Mesh) -> Vec<Edge> {
    let (OpenEdges { vertex_of, surplus }, positions) =
        (OpenEdges::with_junctions(mesh), &mesh.data().positions);
    let junctions = Junctions::among(mesh, &Vec::from_iter(surplus.keys().copied()));
    let mut wings = FxHashMap::<[u32; 2], SmallVec<[DVec3; 2]>>::default();
    for triangle in 0..mesh.triangle_count() {
        let [a, b, c] = mesh.primitive_indices(triangle).map(|index| vertex_of[index as usize]);
        for [from, to, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
            let [start, end, apex] = [from, to, opposite].map(|vertex| positions[vertex as usize]);
            let wing = (apex - start).reject_from(end - start);
            // A sliver has no direction to speak of. Its neighbours meet as at a T-junction.
            let Some(wing) = wing.try_normalize().filter(|_| wing.length() > start.distance(end) * 1e-9)
            else {
                continue;
            };
            let mut add = |edge: [u32; 2]| {
                let known = wings.entry(undirected(edge)).or_default();
                if known.iter().all(|other| other.dot(wing) < 1.0 - 1e-9) {
                    known.push(wing);
                }
            };
            match junctions.as_ref().filter(|_| surplus.contains_key(&undirected([from, to]))) {
                Some(junctions) => junctions.stops_along([from, to]).array_windows().copied().for_each(add),
                None => add([from, to]),
            }
        }
    }
    let edge = |(ends, wings): ([u32; 2], SmallVec<[DVec3; 2]>)| {
        let ends = ends.map(|vertex| positions[vertex as usize]);
        match wings[..] {
            [one, other] if one.dot(other) < -1.0 + 1e-9 => None,
            [one, other] if one.dot(other) < -CREASE => Some(Edge { ends, wings: Some([one, other]) }),
            _ => Some(Edge { ends, wings: None }),
        }
    };
    let lines = mesh
        .parts()
        .iter()
        .filter(|part| part.primitive == Primitive::Line)
        .flat_map(|part| part.range.clone());
    let lines = lines
        .map(|line| mesh.primitive_positions(line))
        .map(|[from, to, _]| Edge { ends: [from, to], wings: None });
    wings.into_iter().filter_map(edge).chain(lines).collect()
}
