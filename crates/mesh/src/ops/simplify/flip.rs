//! Turns the long edges that cut through the old surface, or bridge a hollow in it.
//!
//! Collapses look only at vertices. Two slivers can have all of theirs on the surface, and the edge
//! between them far from it, where the short diagonal of the same four vertices would lie on it.

use glam::{DVec3, Vec3};
use pluck_model::asset::open_edges::undirected;
use pluck_model::geometry::{Aabb, BoxTree, distance_to_triangle};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Triangle;
use super::wedges::Wedges;

/// The new edge is at most this share of the old one's length, and of its distance from the surface.
const GAIN: f32 = 0.7;
/// As a multiple of the simplifier's error: what is further off counts as this far.
const REACH: f32 = 4.0;
/// The most probes that each old triangle is held against, on average.
const MOST_PROBES: usize = 16;

/// The triangles `a b c` and `b a d`, which would become `a d c` and `b c d`.
struct Quad {
    corners: [u32; 4],
    triangles: [usize; 2],
}

pub(super) struct Flipper<'a> {
    pub wedges: &'a Wedges<'a>,
    /// One for each wedge.
    pub positions: &'a [Vec3],
    pub old_triangles: &'a [Triangle],
}

impl Flipper<'_> {
    /// `error` is what the simplifier reported. Returns whether any edge was turned.
    pub fn run(&self, triangles: &mut [Triangle], error: f32) -> bool {
        let quads = self.candidates(triangles, error);
        if quads.is_empty() {
            return false;
        }
        let middle = |[from, to]: [u32; 2]| self.position(from).midpoint(self.position(to)).as_dvec3();
        let diagonals = quads.iter().flat_map(|&Quad { corners: [a, b, c, d], .. }| [[a, b], [c, d]]);
        let probes: Vec<_> = diagonals.map(middle).collect();
        let Some(distances) = self.distances(&probes, error * REACH) else { return false };
        let mut worthwhile: Vec<_> = (quads.iter().zip(distances.as_chunks().0))
            .filter(|&(_, &[now, then])| now > error && then < now * GAIN)
            .collect();
        worthwhile.sort_by(|(_, [a, _]), (_, [b, _])| b.total_cmp(a));

        let edge = |ends: [u32; 2]| undirected(ends.map(|wedge| self.wedges.vertex(wedge)));
        let mut edges: FxHashSet<_> =
            triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(edge).collect();
        let mut is_flipped = vec![false; triangles.len()];
        for (&Quad { corners: [a, b, c, d], triangles: [one, other] }, _) in worthwhile {
            if !is_flipped[one] && !is_flipped[other] && edges.insert(edge([c, d])) {
                triangles[one] = [a, d, c];
                triangles[other] = [b, c, d];
                is_flipped[one] = true;
                is_flipped[other] = true;
            }
        }
        is_flipped.contains(&true)
    }

    fn position(&self, wedge: u32) -> Vec3 {
        self.positions[wedge as usize]
    }

    /// Triangles that share two wedges have one material and no seam between them.
    fn candidates(&self, triangles: &[Triangle], error: f32) -> Vec<Quad> {
        let (mut quads, mut waiting) = (Vec::new(), FxHashMap::default());
        for (number, &[first, second, third]) in triangles.iter().enumerate() {
            for [a, b, c] in [[first, second, third], [second, third, first], [third, first, second]] {
                let Some((other, d)) = waiting.remove(&[b, a]) else {
                    waiting.insert([a, b], (number, c));
                    continue;
                };
                let quad = Quad { corners: [a, b, c, d], triangles: [number, other] };
                if self.may_gain(&quad, error) {
                    quads.push(quad);
                }
            }
        }
        quads
    }

    fn may_gain(&self, quad: &Quad, error: f32) -> bool {
        let [a, b, c, d] = quad.corners.map(|wedge| self.position(wedge));
        let gap = (c - a).dot((b - a).cross(d - c).normalize_or_zero()).abs();
        let would_fold = (d - a).cross(c - a).dot((c - b).cross(d - b)) <= 0.0;
        c.distance(d) < a.distance(b) * GAIN && gap > error && !would_fold
    }

    /// From each probe to the old surface, up to `reach`. The tree is over the probes, which are far fewer.
    /// `None` if the triangles are so long that their boxes hold many.
    fn distances(&self, probes: &[DVec3], reach: f32) -> Option<Vec<f32>> {
        let round = |&probe: &DVec3| Aabb::of_points([probe]).grown(reach.into());
        let tree = BoxTree::of(&probes.iter().map(round).collect::<Vec<_>>());
        let measure = |triangles: &[Triangle]| {
            let mut distances = vec![reach; probes.len()];
            let mut allowance = triangles.len() * MOST_PROBES;
            for triangle in triangles {
                let corners = triangle.map(|wedge| self.position(wedge).as_dvec3());
                let bounds = Aabb::of_points(corners);
                tree.for_each_near(&bounds, |number| {
                    let (probe, distance) = (probes[number as usize], &mut distances[number as usize]);
                    if bounds.distance_to(probe) < f64::from(*distance) {
                        *distance = distance.min(distance_to_triangle(probe, corners) as f32);
                    }
                    allowance = allowance.saturating_sub(1);
                    true
                });
                if allowance == 0 {
                    return None;
                }
            }
            Some(distances)
        };
        let nearer = |one: Vec<f32>, other: Vec<f32>| {
            Some(one.into_iter().zip(other).map(|(a, b)| a.min(b)).collect())
        };
        let share = self.old_triangles.len().div_ceil(rayon::current_num_threads() * 2).max(1);
        self.old_triangles.par_chunks(share).map(measure).try_reduce_with(nearer)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pluck_model::asset::{Mesh, MeshData, Smoothing};

    /// Four vertices of an arch: two at its feet, and two across its top.
    fn flipped(old_triangles: [Triangle; 2]) -> [Triangle; 2] {
        let positions =
            [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.2, 0.1], [0.0, -0.2, 0.1]].map(Vec3::from);
        let mut data =
            MeshData { positions: positions.map(|at| at.as_dvec3()).into(), ..MeshData::default() };
        old_triangles.iter().for_each(|triangle| data.push_face(triangle, 0, Smoothing::Off));
        let mesh = Mesh::new(data).unwrap();
        let wedges = Wedges::of(&mesh, &mesh.topology());
        let wedge = |vertex: u32| wedges.list.iter().position(|wedge| wedge.vertex == vertex).unwrap() as u32;
        let positions: Vec<_> = wedges.list.iter().map(|wedge| positions[wedge.vertex as usize]).collect();
        let old_triangles = old_triangles.map(|old| old.map(wedge));
        let mut triangles = ALONG.map(|new| new.map(wedge));
        Flipper { wedges: &wedges, positions: &positions, old_triangles: &old_triangles }
            .run(&mut triangles, 0.03);
        triangles.map(|triangle| triangle.map(|wedge| wedges.list[wedge as usize].vertex))
    }

    const ALONG: [Triangle; 2] = [[0, 1, 2], [1, 0, 3]];
    const ACROSS: [Triangle; 2] = [[0, 3, 2], [1, 2, 3]];

    #[test]
    fn an_edge_under_an_arch_is_flipped_and_a_true_crease_is_not() {
        assert!(flipped(ACROSS).iter().all(|triangle| triangle.contains(&2) && triangle.contains(&3)));
        assert_eq!(flipped(ALONG), ALONG);
    }
}
