//! The calls of meshoptimizer. Each simplification returns its indices and their error.
//! Without the feature `meshopt`, they leave all as it is.

#![cfg_attr(not(feature = "meshopt"), expect(unused_variables, dead_code))]

use glam::Vec3;

pub(super) const IS_AVAILABLE: bool = cfg!(feature = "meshopt");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seams {
    Keep,
    Cross,
}

pub(super) struct Vertices<'a> {
    pub positions: &'a [Vec3],
    /// For each vertex, as many as there are weights.
    pub attributes: &'a [f32],
    pub weights: &'a [f32],
    pub locks: &'a [bool],
    /// Whether triangles must stay even in size, so that a limb that is straight now can still bend.
    pub can_bend: bool,
}

pub(super) fn collapse_edges(
    indices: &[u32],
    vertices: &Vertices,
    target: usize,
    seams: Seams,
) -> (Vec<u32>, f32) {
    cfg_select! {
        feature = "meshopt" => {
            let (mut options, mut error) = (meshopt::SimplifyOptions::ErrorAbsolute, 0.0);
            options.set(meshopt::SimplifyOptions::Permissive, seams == Seams::Cross);
            options.set(meshopt::SimplifyOptions::Regularize, vertices.can_bend);
            let kept = meshopt::simplify_with_attributes_and_locks(
                indices,
                &adapter(vertices.positions),
                vertices.attributes,
                vertices.weights,
                size_of_val(vertices.weights),
                vertices.locks,
                indices.len().min(target * 3),
                f32::MAX,
                options,
                Some(&mut error),
            );
            (kept, error)
        }
        _ => { (indices.to_vec(), 0.0) }
    }
}

/// Merges the vertices in each cell of a grid. It is twenty times as quick as collapsing edges, and
/// heeds neither seams nor topology.
pub(super) fn merge_vertices(
    indices: &[u32],
    positions: &[Vec3],
    locks: &[bool],
    target: usize,
) -> (Vec<u32>, f32) {
    cfg_select! {
        feature = "meshopt" => {
            let (positions, target, mut error) = (adapter(positions), indices.len().min(target * 3), 0.0);
            let kept =
                meshopt::simplify_sloppy_with_locks(indices, &positions, locks, target, 1.0, Some(&mut error));
            (kept, error * meshopt::simplify_scale(&positions))
        }
        _ => { (indices.to_vec(), 0.0) }
    }
}

/// For each vertex, the first that has its position.
pub(super) fn first_with_position(positions: &[Vec3]) -> Vec<u32> {
    cfg_select! {
        feature = "meshopt" => { meshopt::generate_position_remap(&adapter(positions)) }
        _ => { (0..positions.len() as u32).collect() }
    }
}

#[cfg(feature = "meshopt")]
fn adapter(positions: &[Vec3]) -> meshopt::VertexDataAdapter<'_> {
    meshopt::VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0)
        .expect("the bytes are whole positions")
}
