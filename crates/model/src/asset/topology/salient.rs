//! The vertices that a shape has however its flat faces and straight edges are divided.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::EdgeKind;
use crate::asset::Mesh;

impl Mesh {
    /// The positions, one for each vertex, where borders and creases end, meet or bend by more than
    /// `tolerance`.
    pub fn salient_positions(&self, tolerance: f64) -> Vec<u32> {
        let (data, topology) = (self.data(), self.topology());
        let at = |vertex: u32| data.positions[vertex as usize];
        let is_crease = |corner: usize, other: usize| {
            let [ours, theirs] =
                [corner, other].map(|corner| data.face_normal(data.face(topology.face_of(corner))));
            let [from, to] = topology.edge(data, corner).map(at);
            // How far the narrower face rises from the plane of the wider.
            ours.cross(theirs).length() > tolerance * ours.length().max(theirs.length()) * from.distance(to)
        };

        let mut neighbours = FxHashMap::<u32, SmallVec<[u32; 2]>>::default();
        for corner in 0..data.corners.len() {
            let counts = match topology.edge_kind(corner) {
                EdgeKind::Unused => false,
                EdgeKind::Shared(other) => corner < other && is_crease(corner, other),
                _ => topology.others_on_edge(corner).all(|other| corner < other),
            };
            if counts {
                let [from, to] = topology.edge(data, corner);
                neighbours.entry(from).or_default().push(to);
                neighbours.entry(to).or_default().push(from);
            }
        }

        let is_on_a_straight = |vertex: u32, ends: &[u32]| {
            let &[one, other] = ends else { return false };
            let (back, ahead) = (at(one) - at(vertex), at(other) - at(vertex));
            back.dot(ahead) < 0.0 && back.cross(ahead).length() <= tolerance * back.distance(ahead)
        };
        let salient = neighbours.iter().filter(|(vertex, ends)| !is_on_a_straight(**vertex, ends));
        let mut salient: Vec<_> = salient.map(|(&vertex, _)| vertex).collect();
        salient.sort_unstable();
        salient
    }
}
