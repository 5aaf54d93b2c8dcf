//! Whether two triangles have anything in common besides the corners, or the edge, that they share.

use glam::DVec3;
use manifold_rust::linalg::Vec3;
use manifold_rust::robust::tri_tri::{TriTriIsect, tri_tri_intersect};

type Corners = [DVec3; 3];

/// Whether some plane parts them by more than `margin`. It is quick, and leaves what is closer undecided.
#[inline]
pub(crate) fn are_apart(one: &Corners, other: &Corners, margin: f64) -> bool {
    let (mut ours, mut theirs) = (0_u8, 0_u8);
    for (own, its) in (0..3).flat_map(|own| (0..3).map(move |its| (own, its))) {
        let is_shared = u8::from(one[own].x == other[its].x && one[own] == other[its]);
        (ours, theirs) = (ours | is_shared << own, theirs | is_shared << its);
    }
    let from_first = |corners: &Corners, bits: u8| match bits.trailing_zeros() {
        0 => *corners,
        1 => [corners[1], corners[2], corners[0]],
        _ => [corners[2], corners[0], corners[1]],
    };
    match ours.count_ones().max(theirs.count_ones()) {
        0 => are_parted(one, other, margin),
        1 => are_parted_at_a_corner(from_first(one, ours), from_first(other, theirs), margin),
        2 => {
            let ([apex, from, to], [far, ..]) = (from_first(one, !ours), from_first(other, !theirs));
            let [own, its] = [apex, far].map(|point| (to - from).cross(point - from));
            let opening = own.dot(far - from);
            own.dot(its) <= 0.0
                || opening * opening > margin * margin * own.length_squared().max(its.length_squared())
        }
        _ => false,
    }
}

/// In exact arithmetic, which is slow. Both must have an area.
pub(crate) fn meet_exactly(one: &Corners, other: &Corners) -> bool {
    let shared = shared_corners(one, other);
    match tri_tri_intersect(one.map(exact_input), other.map(exact_input)) {
        TriTriIsect::None => false,
        TriTriIsect::Point(_) => shared == 0,
        TriTriIsect::Segment(..) => shared < 2,
        TriTriIsect::Coplanar { .. } => true,
    }
}

pub(crate) fn exact_input(point: DVec3) -> Vec3 {
    Vec3::new(point.x, point.y, point.z)
}

pub(crate) fn shared_corners(one: &Corners, other: &Corners) -> usize {
    one.iter().filter(|corner| other.contains(corner)).count()
}

#[inline]
fn from_point([a, b, c]: &Corners, origin: DVec3) -> Corners {
    [a - origin, b - origin, c - origin]
}

#[inline]
fn are_parted(one: &Corners, other: &Corners, margin: f64) -> bool {
    let (one, other) = (from_point(one, one[0]), from_point(other, one[0]));
    any_direction(&one, &other, |way| {
        let along = |[a, b, c]: &Corners| DVec3::new(a.dot(way), b.dot(way), c.dot(way));
        let (ours, theirs) = (along(&one), along(&other));
        let gap = (ours.min_element() - theirs.max_element()).max(theirs.min_element() - ours.max_element());
        exceeds(gap, way, margin)
    })
}

/// The first corner is the shared one. One triangle may lie in the parting plane, which passes through it.
fn are_parted_at_a_corner(one: Corners, other: Corners, margin: f64) -> bool {
    let (one, other) = (from_point(&one, one[0]), from_point(&other, one[0]));
    any_direction(&one, &other, |way| {
        let (ours, theirs) = ([one[1].dot(way), one[2].dot(way)], [other[1].dot(way), other[2].dot(way)]);
        let is_beyond = |[a, b]: [f64; 2], [c, d]: [f64; 2], sign: f64| {
            let gap = (a * sign).min(b * sign);
            (c * sign).max(d * sign) <= gap * 1e-9 && exceeds(gap, way, margin)
        };
        [1.0, -1.0].into_iter().any(|sign| is_beyond(ours, theirs, sign) || is_beyond(theirs, ours, sign))
    })
}

/// `gap` is measured in lengths of `way`.
#[inline]
fn exceeds(gap: f64, way: DVec3, margin: f64) -> bool {
    gap > 0.0 && gap * gap > margin * margin * way.length_squared()
}

/// If two triangles are apart, a plane across one of these directions parts them. The likeliest come first.
#[inline]
fn any_direction(one: &Corners, other: &Corners, parts: impl Fn(DVec3) -> bool) -> bool {
    if parts(one.iter().sum::<DVec3>() - other.iter().sum::<DVec3>()) {
        return true;
    }
    let edges = |&[a, b, c]: &Corners| [b - a, a - c, c - b];
    let (ours, theirs) = (edges(one), edges(other));
    [ours, theirs].into_iter().any(|edges| {
        let normal = edges[0].cross(edges[1]);
        edges.iter().any(|&edge| parts(normal.cross(edge))) || parts(normal)
    }) || ours.iter().any(|edge| theirs.iter().any(|&across| parts(edge.cross(across))))
}
