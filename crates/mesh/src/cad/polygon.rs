//! Triangles within rings. They use every corner, even those in a row, so that they meet the
//! neighbouring faces edge for edge.

use glam::{DVec2, DVec3};
use pluck_model::geometry::sides_of;
use pluck_model::hash::{hash_number, hash_point};
use rustc_hash::{FxHashMap, FxHashSet};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

pub(super) type Delaunay = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// Twice the area, which is negative if the ring runs clockwise.
pub(super) fn doubled_area(ring: &[DVec2]) -> f64 {
    ring.array_windows().map(|[one, next]| (one - ring[0]).perp_dot(next - ring[0])).sum()
}

/// Twice as long as the area of a ring of points.
pub(super) fn normal_of(points: &[DVec3], ring: &[u32]) -> DVec3 {
    let from_first = |corner: u32| points[corner as usize] - points[ring[0] as usize];
    ring.array_windows().map(|&[one, next]| from_first(one).cross(from_first(next))).sum()
}

/// A digest of sides, in which two that run opposite ways cancel out.
pub(super) fn flow(sides: impl Iterator<Item = [u32; 2]>) -> u64 {
    let hash = |from: u32, to: u32| hash_number(u64::from(from) << 32 | u64::from(to));
    sides.fold(0, |sum, [from, to]| sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from)))
}

/// Whether each of two sides has its ends on either side of the other.
pub(super) fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let parts = |[from, to]: [DVec2; 2], [start, end]: [DVec2; 2]| {
        (to - from).perp_dot(start - from) * (to - from).perp_dot(end - from) < 0.0
    };
    parts(one, other) && parts(other, one)
}

/// Anticlockwise triangles within the largest ring and outside the others, even if rings cross.
/// Corners are numbered through all rings.
pub(super) fn fill(rings: &[Vec<DVec2>]) -> Vec<[u32; 3]> {
    fill_exactly(rings, &[]).unwrap_or_else(|| {
        let mut order: Vec<_> = (0..rings.len()).collect();
        order.sort_by(|&a, &b| doubled_area(&rings[b]).abs().total_cmp(&doubled_area(&rings[a]).abs()));
        let points = rings.concat();
        let (mut numbers, mut holes) = (Vec::new(), Vec::new());
        for ring in order.into_iter().filter(|&ring| rings[ring].len() > 2) {
            let first: usize = rings[..ring].iter().map(Vec::len).sum();
            holes.push(numbers.len() as u32);
            numbers.extend(first..first + rings[ring].len());
        }
        let ordered: Vec<_> = numbers.iter().map(|&number| points[number]).collect();
        let triangles =
            pluck_model::asset::polygon::triangulate(&ordered, holes.get(1..).unwrap_or_default());
        triangles.into_iter().map(|corners| corners.map(|corner| numbers[corner as usize] as u32)).collect()
    })
}

/// As [`fill`], with further points that are numbered after the rings' and used if they lie within.
/// `None` if the rings cross or run along each other.
pub(super) fn fill_exactly(rings: &[Vec<DVec2>], further: &[DVec2]) -> Option<Vec<[u32; 3]>> {
    if let ([ring], []) = (rings, further)
        && let Some(fan) = fan_of_quadrangle(ring)
    {
        return Some(fan);
    }
    let (mut points, mut numbers, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut vertex_of = Vec::new();
    for (number, point) in rings.iter().flatten().chain(further).enumerate() {
        let point = spade::mitigate_underflow(Point2::new(point.x, point.y));
        vertex_of.push(*known.entry(hash_point(glam::dvec3(point.x, point.y, 0.0))).or_insert_with(|| {
            points.push(point);
            numbers.push(number as u32);
            points.len() - 1
        }));
    }
    // An edge that is walked there and back, as the way to a hole is, bounds nothing.
    let (mut borders, mut rest) = (FxHashSet::default(), &vertex_of[..]);
    for ring in rings {
        let ring = rest.split_off(..ring.len())?;
        for [from, to] in sides_of(ring).filter(|[from, to]| from != to) {
            let edge = [from.min(to), from.max(to)];
            if !borders.remove(&edge) {
                borders.insert(edge);
            }
        }
    }
    let (edges, mut is_crossed) = (borders.into_iter().collect(), false);
    let mesh = Delaunay::try_bulk_load_cdt(points, edges, |_| is_crossed = true);
    let mesh = mesh.ok().filter(|mesh| !is_crossed && mesh.num_inner_faces() > 0)?;

    // Each border that is crossed on the way from outside changes the side.
    let mut is_inside = vec![None; mesh.num_all_faces()];
    let mut pending: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, comes_from_inside)) = pending.pop() {
        let side = comes_from_inside != edge.as_undirected().is_constraint_edge();
        match is_inside[edge.face().fix().index()].replace(side) {
            _ if edge.face().is_outer() => {}
            None => pending.extend([(edge.next().rev(), side), (edge.prev().rev(), side)]),
            Some(known) if known != side => return None,
            Some(_) => {}
        }
    }
    let inside = mesh.inner_faces().filter(|face| is_inside[face.fix().index()] == Some(true));
    Some(inside.map(|face| face.vertices().map(|vertex| numbers[vertex.fix().index()])).collect())
}

/// Most faces are convex quadrangles, which need no search.
fn fan_of_quadrangle(ring: &[DVec2]) -> Option<Vec<[u32; 3]>> {
    let &[a, b, c, d] = ring else { return None };
    let turns = [[a, b, c], [b, c, d], [c, d, a], [d, a, b]].map(|corners| doubled_area(&corners));
    if turns.iter().all(|&turn| turn > 0.0) {
        Some(vec![[0, 1, 2], [0, 2, 3]])
    } else {
        turns.iter().all(|&turn| turn < 0.0).then(|| vec![[0, 2, 1], [0, 3, 2]])
    }
}
