//! Joining faces that a file gives vertices and edges of their own.

use glam::DVec3;
use pluck_model::asset::open_edges::undirected;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, EdgeUse, Shell, ShellFace};
use crate::cad::Precision;
use crate::near_map::NearMap;

impl Shell {
    /// Makes one of the edges that have one face each, and the same ends and course.
    pub(super) fn sew(&mut self, precision: Precision) {
        let mut uses = vec![0_u32; self.edges.len()];
        for edge in self.faces.iter().flat_map(ShellFace::edges) {
            uses[edge] += 1;
        }
        let free: Vec<_> = (0..uses.len()).filter(|&edge| uses[edge] == 1).collect();
        if free.is_empty() {
            return;
        }
        let (mut kept, mut welded) = (NearMap::new(precision.gap * 4.0), FxHashMap::default());
        for vertex in free.iter().flat_map(|&edge| self.edges[edge].ends) {
            let first = *kept.get_or_insert_with(self.vertices[vertex as usize], || vertex);
            welded.entry(vertex).or_insert(first);
        }
        for end in self.edges.iter_mut().flat_map(|edge| &mut edge.ends) {
            *end = welded.get(end).copied().unwrap_or(*end);
        }

        let (mut waiting, mut twins) = (FxHashMap::<[u32; 2], Vec<usize>>::default(), FxHashMap::default());
        for edge in free {
            let [start, end] = self.edges[edge].ends;
            let others = waiting.entry(undirected([start, end])).or_default();
            let is_twin = |&other: &usize| self.distance(self.along(edge, 0.5), other) <= precision.chord;
            match others.iter().position(is_twin).map(|index| others.swap_remove(index)) {
                Some(other) => {
                    let [near, far] =
                        [0.25, 0.75].map(|share| self.along(other, share).distance(self.along(edge, 0.25)));
                    let is_forward =
                        if start == end { near < far } else { start == self.edges[other].ends[0] };
                    twins.insert(edge as u32, EdgeUse { edge: other as u32, is_forward });
                }
                None => others.push(edge),
            }
        }
        for used in self.faces.iter_mut().flat_map(|face| &mut face.rims).flatten() {
            if let Some(twin) = twins.get(&used.edge) {
                *used = EdgeUse { edge: twin.edge, is_forward: used.is_forward == twin.is_forward };
            }
        }
    }

    /// The edges along which the solid touches itself: each has two faces, and lies on another such.
    pub(super) fn touching_edges(&self, precision: Precision) -> FxHashSet<usize> {
        let used = self.faces.iter().flat_map(ShellFace::edges);
        let mut edges: Vec<_> = used.map(|edge| (undirected(self.edges[edge].ends), edge)).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut touching = FxHashSet::default();
        for together in edges.chunk_by(|one, next| one.0 == next.0).filter(|together| together.len() <= 16) {
            for (index, &(_, edge)) in together.iter().enumerate() {
                let lies_on = |&(_, other): &(_, usize)| {
                    self.along(edge, 0.5).distance(self.along(other, 0.5)) <= precision.gap
                };
                if together[..index].iter().any(lies_on) {
                    touching.insert(edge);
                }
            }
        }
        touching
    }

    /// The point of an edge at a share of its parameter.
    pub fn along(&self, edge: usize, share: f64) -> DVec3 {
        let Edge { ends, curve } = &self.edges[edge];
        match curve {
            Some(curve) => curve.at_share(share),
            None => self.vertices[ends[0] as usize].lerp(self.vertices[ends[1] as usize], share),
        }
    }

    /// About how far a point is from an edge.
    fn distance(&self, point: DVec3, edge: usize) -> f64 {
        let stops: Vec<_> = (0..=128).map(|stop| self.along(edge, f64::from(stop) / 128.0)).collect();
        let to_side = |&[from, to]: &[DVec3; 2]| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
                .distance(point)
        };
        stops.array_windows().map(to_side).fold(stops[0].distance(point), f64::min)
    }
}
