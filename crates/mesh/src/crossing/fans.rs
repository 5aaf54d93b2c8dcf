//! The vertices round which the faces lie side by side, as they do nearly everywhere in a surface.
//!
//! No two faces at such a vertex cross, which settles most pairs of neighbours without looking at them.

use glam::{DVec3, Vec3};
use pluck_model::asset::three_of;

use super::pairs::Triangles;

#[derive(Clone, Copy, Default)]
struct Fan {
    normal: Vec3,
    /// Zero if each edge that leaves the vertex in one face arrives in another.
    balance: u32,
    /// How many faces cover one direction from the vertex, seen along the normal. A fault counts for two.
    turns: u8,
}

/// For each vertex, whether its faces go round it just once, without a fold or a sliver that is under
/// `margin` high.
pub(super) fn plain_vertices(triangles: &impl Triangles, margin: f64) -> Vec<bool> {
    let mut fans = vec![Fan::default(); triangles.points().len()];
    let each = || (0..triangles.count()).filter_map(|triangle| triangles.vertices(triangle));
    let edges_of = |vertices: [u32; 3]| {
        let [a, b, c] = three_of(triangles.points(), vertices);
        [b - a, c - b, a - c]
    };
    let mixed = |vertex: u32| vertex.wrapping_mul(0x9e37_79b1).rotate_left(15).wrapping_mul(0x85eb_ca6b);
    for vertices in each() {
        let [first, second, _] = edges_of(vertices);
        let normal = first.cross(second).normalize_or_zero().as_vec3();
        for corner in 0..3 {
            let fan = &mut fans[vertices[corner] as usize];
            let change = mixed(vertices[(corner + 1) % 3]).wrapping_sub(mixed(vertices[(corner + 2) % 3]));
            (fan.normal, fan.balance) = (fan.normal + normal, fan.balance.wrapping_add(change));
        }
    }
    for vertices in each() {
        let edges = edges_of(vertices);
        let area_vector = edges[0].cross(edges[1]);
        let longest = edges[0].length_squared().max(edges[1].length_squared()).max(edges[2].length_squared());
        let least = (16.0 * margin * margin * longest).max(area_vector.length_squared() * 0.01);
        for corner in 0..3 {
            let fan = &mut fans[vertices[corner] as usize];
            let normal = fan.normal.as_dvec3();
            let seen = area_vector.dot(normal);
            // Each face starts on one side of a plane through the normal, and one of a turn ends on the other.
            let across = normal.cross(if normal.x.abs() > normal.y.abs() { DVec3::Y } else { DVec3::X });
            let passes = edges[corner].dot(across) <= 0.0 && -edges[(corner + 2) % 3].dot(across) > 0.0;
            let is_fine = seen > 0.0 && seen * seen > least * normal.length_squared();
            fan.turns = fan.turns.saturating_add(if is_fine { u8::from(passes) } else { 2 });
        }
    }
    fans.into_iter().map(|fan| fan.balance == 0 && fan.turns == 1).collect()
}
