//! Triangulates polygons of thousands of corners, on which ear clipping takes quadratic time.
//!
//! The corners get a constrained Delaunay triangulation. Triangles to the left of an edge are
//! inside, those to its right outside, and the rest follow their nearest such neighbour. That
//! also gives a fair result where the outline crosses itself.

use std::collections::VecDeque;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

/// Appends three indices into `outline`, which runs anticlockwise, for each triangle.
pub(super) fn triangulate(outline: &[DVec2], out: &mut Vec<u32>) {
    let edges: Vec<_> = (0..outline.len()).map(|corner| [corner, (corner + 1) % outline.len()]).collect();
    triangulate_within(outline, &edges, out);
}

/// Triangulates what is to the left of any edges between `points`.
pub fn triangulate_within(points: &[DVec2], edges: &[[usize; 2]], out: &mut Vec<u32>) {
    let (vertices, edges) = distinct_vertices_and_edges(points, edges);
    let corner_pairs: FxHashSet<_> = edges.iter().map(|edge| edge.map(|end| vertices[end].corner)).collect();
    let Ok(mesh) =
        ConstrainedDelaunayTriangulation::<Vertex>::try_bulk_load_cdt(vertices, edges, |_crossing| {})
    else {
        return;
    };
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
        *by_place.entry([position.x, position.y].map(f64::to_bits)).or_insert_with(|| {
            vertices.push(Vertex { position, corner });
            vertices.len() - 1
        })
    });
    let visits: Vec<_> = visits.collect();
    (vertices, edges.iter().map(|edge| edge.map(|end| visits[end])).filter(|[from, to]| from != to).collect())
}
