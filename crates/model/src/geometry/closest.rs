//! The nearest points of two triangles, either of which may have shrunk to a segment or a point.

use glam::DVec3;

use super::Ray;

type Pair = [DVec3; 2];

pub fn nearer(one: Pair, other: Pair) -> Pair {
    if other[0].distance_squared(other[1]) < one[0].distance_squared(one[1]) { other } else { one }
}

/// They are on two edges, or one is a corner over the other's face, or an edge pierces a face.
pub fn closest(one: [DVec3; 3], other: [DVec3; 3]) -> Pair {
    let mut best = [one[0], other[0]];
    for edge in edges(one) {
        best = edges(other).into_iter().map(|second| on_segments(edge, second)).fold(best, nearer);
        best = edge_and_face(edge, other).into_iter().fold(best, nearer);
    }
    for edge in edges(other) {
        let found = edge_and_face(edge, one).map(|[on_edge, on_face]| [on_face, on_edge]);
        best = found.into_iter().fold(best, nearer);
    }
    best
}

#[inline]
pub fn distance_to_triangle(point: DVec3, triangle: [DVec3; 3]) -> f64 {
    nearest_on_triangle(DVec3::ZERO, triangle.map(|corner| corner - point)).length()
}

/// The point of a triangle that is nearest to `point`, by the region of its plane that `point` is over.
#[inline]
pub fn nearest_on_triangle(point: DVec3, triangle: [DVec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let normal = (b - a).cross(c - a);
    let (mut nearest, mut least, mut is_over) = (a, f64::INFINITY, true);
    for [from, to] in edges([a, b, c]) {
        if from.cross(to).dot(normal) <= 0.0 {
            let share = -from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            let on_edge = from.lerp(to, share.clamp(0.0, 1.0));
            is_over = false;
            if on_edge.length_squared() < least {
                nearest = on_edge;
                least = on_edge.length_squared();
            }
        }
    }
    point + if is_over { normal * (a.dot(normal) / normal.length_squared()) } else { nearest }
}

fn edges([a, b, c]: [DVec3; 3]) -> [Pair; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Where the edge pierces the face; or else its start and the point of the face under that, if any is.
fn edge_and_face([from, to]: Pair, face @ [a, b, c]: [DVec3; 3]) -> Option<Pair> {
    let normal = (b - a).cross(c - a).try_normalize()?;
    let crosses_the_plane = (from - a).dot(normal) * (to - a).dot(normal) < 0.0;
    let along = Ray { origin: from, direction: to - from };
    if let Some((share, _)) = along.meets_triangle(face).filter(|_| crosses_the_plane) {
        let point = along.at(share.clamp(0.0, 1.0));
        return Some([point, point]);
    }
    let down = Ray { origin: from, direction: normal };
    Some([from, down.at(down.meets_triangle(face)?.0)])
}

fn on_segments([start, end]: Pair, [other_start, other_end]: Pair) -> Pair {
    let (way, other_way) = (end - start, other_end - other_start);
    let nearest = |start: DVec3, way: DVec3, point: DVec3| {
        start + way * ((point - start).dot(way) / way.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    };
    // From where the two whole lines are nearest, each end is held to its segment in turn.
    let across = way.cross(other_way);
    let share = (other_start - start).cross(other_way).dot(across) / across.length_squared();
    let guess = start + way * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
    let on_other = nearest(other_start, other_way, guess);
    [nearest(start, way, on_other), on_other]
}
