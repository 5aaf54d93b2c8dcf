//! Guesses which way is up in formats that don't say. Each clue votes for Y or for Z.

use glam::DVec3;
use pluck_model::asset::Mesh;
use pluck_model::camera::UpAxis;
use pluck_model::geometry::Aabb;
use pluck_model::model::Node;

/// About this many triangles are looked at, however many there are.
const SAMPLES: usize = 1 << 14;
const SAMPLED_MESHES: usize = 1 << 10;

/// What the exporter that wrote `header` does unless it is told otherwise.
pub(super) fn of_exporter(header: &str) -> Option<UpAxis> {
    const Y_UP: &[&str] = &["obj file: '", "www.blender.org\n", "sketchup"];
    const Z_UP: &[&str] = &["rhino", "freecad", "3d builder", "cloudcompare", "openscad", "pix4d", "blender"];
    let header = header.to_lowercase();
    let names_any = |names: &[&str]| names.iter().any(|name| header.contains(name));
    // Blender turns its OBJ files, which the first two signs mark, and not its PLY files.
    if names_any(Y_UP) { Some(UpAxis::Y) } else { names_any(Z_UP).then_some(UpAxis::Z) }
}

/// Weighs the geometry of untransformed `nodes` against the `convention` of their exporter.
pub(super) fn guess(nodes: &[Node], convention: Option<UpAxis>) -> Option<UpAxis> {
    let meshes: Vec<_> = nodes.iter().filter_map(|node| Some(&*node.shape.as_ref()?.mesh)).collect();
    let bounds = meshes.iter().fold(Aabb::EMPTY, |bounds, mesh| bounds.union(mesh.bounds()));
    let facing = Facing::of(&meshes);
    let votes = |axis, up, across| {
        (if convention == Some(axis) { 1.5 } else { 0.0 }) + votes_for(up, across, bounds, &facing)
    };
    match votes(UpAxis::Z, 2, 1) - votes(UpAxis::Y, 1, 2) {
        1.0.. => Some(UpAxis::Z),
        ..=-1.0 => Some(UpAxis::Y),
        _ => convention,
    }
}

/// How strongly the geometry suggests that `up` is vertical, and that X and `across` are level.
fn votes_for(up: usize, across: usize, bounds: Aabb, facing: &Facing) -> f64 {
    let (size, center) = (bounds.size(), bounds.center().abs());
    let footprint = size.x.min(size[across]);
    let is_in_map_coordinates = center.x.min(center[across]) > 1e4 && center[up] < 9e3;
    if size.min_element() == 0.0 && !is_in_map_coordinates {
        // One flat sheet may be a floor or a wall.
        return 0.0;
    }
    let stands_on_zero = bounds.min[up].abs() < 0.025 * size[up];
    let is_terrain = facing.net[up].abs() > 0.3 && size[up] < 0.35 * footprint;
    let has_floors_and_turned_walls =
        facing.square[up] > 0.2 && facing.square.x.max(facing.square[across]) < 0.1;
    let is_round_about_it = (size.x - size[across]).abs() < 0.02 * size.x
        && (size.x - size[up]).abs() > 0.1 * size.x
        && center.x.max(center[across]) < 0.02 * size.x;
    let is_spread_out = size[up] < 0.1 * footprint;
    let clues = [
        (is_in_map_coordinates, 5.0),
        (stands_on_zero, 2.5),
        (is_terrain, 2.0),
        (has_floors_and_turned_walls, 2.0),
        (is_round_about_it, 1.0),
        (is_spread_out, 1.0),
    ];
    clues.into_iter().filter_map(|(holds, weight)| holds.then_some(weight)).sum()
}

/// Shares of the surface, for each axis.
struct Facing {
    /// What faces along it, less what faces against it. A closed surface has none.
    net: DVec3,
    /// What is square to it.
    square: DVec3,
}

impl Facing {
    fn of(meshes: &[&Mesh]) -> Self {
        let (mut net, mut square, mut total) = (DVec3::ZERO, DVec3::ZERO, f64::MIN_POSITIVE);
        let per_mesh = SAMPLES / meshes.len().clamp(1, SAMPLED_MESHES);
        // Odd strides don't fall into step with the two halves of quads.
        for mesh in meshes.iter().step_by((meshes.len() / SAMPLED_MESHES) | 1) {
            let stride = (mesh.triangle_count() as usize / per_mesh) | 1;
            for triangle in (0..mesh.triangle_count()).step_by(stride) {
                let [a, b, c] = mesh.primitive_positions(triangle);
                let normal = (b - a).cross(c - a) * stride as f64;
                let area = normal.length();
                net += normal;
                total += area;
                square += normal.map(|part| if part.abs() > 0.9995 * area { area } else { 0.0 });
            }
        }
        Self { net: net / total, square: square / total }
    }
}
