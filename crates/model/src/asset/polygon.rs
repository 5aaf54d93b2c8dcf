//! Triangulates polygons with holes.
//!
//! Small ones have their ears clipped, which takes quadratic time. The corners of large ones get a constrained Delaunay triangulation. Triangles to the left of an edge are
//! inside, those to its right outside, and the rest follow their nearest such neighbour. That
//! also gives a fair result where the outline crosses itself.

use std::collections::VecDeque;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, HierarchyHintGenerator, Point2, Triangulation};

use crate::hash::hash_number;
use crate::lists::push_indexed;

/// Up to here ear clipping is the quicker way.
const MOST_CLIPPED_CORNERS: usize = 2000;

/// Anticlockwise triangles within the first of some rings and outside the others, as indices into `points`.
/// `holes` says where each further ring starts. Rings may run either way.
pub fn triangulate(points: &[DVec2], holes: &[u32]) -> Vec<[u32; 3]> {
    let mut indices = Vec::new();
    if points.len() <= MOST_CLIPPED_CORNERS {
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), holes, &mut indices);
    } else {
        let starts: Vec<_> =
            [0].iter().chain(holes).map(|&start| start as usize).chain([points.len()]).collect();
        let mut edges = Vec::new();
        for &[start, end] in starts.array_windows() {
            let ring = &points[start..end];
            let area: f64 =
                ring.array_windows().map(|[one, next]| (one - ring[0]).perp_dot(next - ring[0])).sum();
            let sides = (start..end).zip((start..end).cycle().skip(1));
            let has_inside_on_left = (area > 0.0) == (start == 0);
            edges.extend(sides.map(|(from, to)| if has_inside_on_left { [from, to] } else { [to, from] }));
        }
        triangulate_within(points, &edges, &mut indices);
    }
    let anticlockwise = |&[a, b, c]: &[u32; 3]| {
        let [first, second, third] = [a, b, c].map(|index| points[index as usize]);
        if (second - first).perp_dot(third - second) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(anticlockwise).collect()
}

/// Triangulates what is to the left of any edges between `points`.
pub fn triangulate_within(points: &[DVec2], edges: &[[usize; 2]], out: &mut Vec<u32>) {
    let (vertices, edges) = distinct_vertices_and_edges(points, edges);
    let corner_pairs: FxHashSet<_> = edges.iter().map(|edge| edge.map(|end| vertices[end].corner)).collect();
    let Some(mesh) = constrained(&vertices, &edges) else { return };
    let mut inside = vec![None; mesh.num_all_faces()];
    let mut front = VecDeque::new();
    for edge in mesh.directed_edges() {
        if corner_pairs.contains(&edge.vertices().map(|end| end.data().corner)) {
            front.push_front((edge.face(), true));
            front.push_back((edge.rev().face(), false));
        }
    }
    while let Some((face, is_inside)) = front.pop_front() {
        let Some(face) = face.as_inner().filter(|face| inside[face.index()].is_none()) else { continue };
        inside[face.index()] = Some(is_inside);
        let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
        front.extend(open.map(|edge| (edge.rev().face(), is_inside)));
        if is_inside {
            out.extend(face.vertices().map(|vertex| vertex.data().corner));
        }
    }
}

type Mesh = ConstrainedDelaunayTriangulation<Vertex, (), (), (), HierarchyHintGenerator<f64>>;

/// Points are added in a shuffled order, and edges that cross an earlier one are left out. The library's own
/// sweep takes quadratic time on points in rows, as a comb has them.
fn constrained(vertices: &[Vertex], edges: &[[usize; 2]]) -> Option<Mesh> {
    let mut order: Vec<_> = (0..vertices.len()).collect();
    // Each round doubles the points, and goes through its own along the outline, so that the next is near.
    order.sort_by_cached_key(|&index| std::cmp::Reverse(hash_number(index as u64).leading_zeros()));
    let (mut mesh, mut handles) = (Mesh::new(), vec![None; vertices.len()]);
    for index in order {
        handles[index] = Some(mesh.insert(vertices[index]).ok()?);
    }
    for &[from, to] in edges {
        mesh.try_add_constraint(handles[from]?, handles[to]?);
    }
    Some(mesh)
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Point2<f64>,
    /// The first corner that lies here.
    corner: u32,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.position
    }
}

/// An outline that cuts in to a hole visits the same places twice.
fn distinct_vertices_and_edges(points: &[DVec2], edges: &[[usize; 2]]) -> (Vec<Vertex>, Vec<[usize; 2]>) {
    let (mut vertices, mut by_place) = (Vec::new(), FxHashMap::default());
    let visits = points.iter().zip(0..).map(|(place, corner)| {
        // Adding zero makes -0 and 0 the same bits.
        let position = spade::mitigate_underflow(Point2::new(place.x + 0.0, place.y + 0.0));
        let bits = [position.x, position.y].map(f64::to_bits);
        let add = || push_indexed(&mut vertices, Vertex { position, corner });
        *by_place.entry(bits).or_insert_with(add) as usize
    });
    let visits: Vec<_> = visits.collect();
    (vertices, edges.iter().map(|edge| edge.map(|end| visits[end])).filter(|[from, to]| from != to).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plate_keeps_its_holes_however_many_it_has_and_whichever_way_they_run() {
        for side in [3_u32, 30] {
            let square = |corner: DVec2, size: f64| {
                [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|way| corner + way * size)
            };
            let mut points = square(DVec2::ZERO, f64::from(side)).to_vec();
            for hole in 0..side * side {
                let mut ring = square(glam::uvec2(hole % side, hole / side).as_dvec2() + 0.25, 0.5);
                if hole % 2 == 0 {
                    ring.reverse();
                }
                points.extend(ring);
            }
            let holes: Vec<_> = (1..=side * side).map(|hole| 4 * hole).collect();
            let corners = triangulate(&points, &holes)
                .into_iter()
                .map(|corners| corners.map(|index| points[index as usize]));
            assert_eq!(
                corners.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum::<f64>(),
                f64::from(side * side) * 0.75
            );
        }
    }
}
