//! How far each node's keyframes may stray, so that no vertex strays by more than a thousandth of the model's size.
//!
//! The nodes of a chain share that between them. One that swings a long arm gets a smaller angle.

use pluck_model::component::{Light, SceneCamera, Skin};
use pluck_model::geometry::{Aabb, scales_of};
use pluck_model::model::Model;

const SHARE_OF_SIZE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// In the units of the node's parent.
    pub translation: f64,
    /// In radians, or as a share of the scale.
    pub turn: f64,
    /// In the units of the node's mesh.
    pub vertex: f64,
}

/// One for each node. Those of `animated` have keyframes.
pub(super) fn of(model: &Model, animated: &[usize]) -> Vec<Tolerance> {
    let (nodes, worlds) = (&model.nodes, model.world_transforms());
    let mut moved: Vec<_> = worlds.iter().map(|world| Aabb::of_points([world.translation])).collect();
    let (origins, mut geometry) = (moved.iter().copied().collect::<Aabb>(), Aabb::EMPTY);
    for (index, node) in nodes.iter().enumerate() {
        let Some(mesh) = node.shape.as_ref().map(|shape| &shape.mesh) else { continue };
        let bounds = mesh.loose_bounds().transformed(&worlds[index]);
        geometry = geometry.union(bounds);
        moved[index] = moved[index].union(bounds);
        let Some(skin) = node.components.get::<Skin>() else { continue };
        for (number, (id, own)) in skin.joints.iter().zip(&mesh.reach().joints).enumerate() {
            let joint = id.index() - 1;
            if !own.is_empty() {
                moved[joint] =
                    moved[joint].union(own.transformed(&(worlds[joint] * skin.inverse_bind(number))));
            }
        }
    }
    let size = if geometry.is_empty() { origins } else { geometry }.diagonal();
    let size = if size.is_normal() { size } else { 1.0 };

    // The animated nodes in the longest chain down from each node, and up from it.
    let mut is_animated = vec![false; nodes.len()];
    animated.iter().for_each(|&node| is_animated[node] = true);
    let (mut below, mut above) = (vec![0_u32; nodes.len()], vec![0_u32; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().rev() {
        if node.components.has::<SceneCamera>() || node.components.has::<Light>() {
            moved[index] = moved[index].grown(size);
        }
        if let Some(parent) = node.parent {
            below[parent] = below[parent].max(below[index] + u32::from(is_animated[index]));
            moved[parent] = moved[parent].union(moved[index]);
        }
    }
    let scale_of = |node: usize| {
        let longest = scales_of(&worlds[node].matrix3).max_element();
        if longest > 1e-12 { longest } else { 1.0 }
    };
    let mut tolerances = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        above[index] = node.parent.map_or(0, |parent| above[parent] + u32::from(is_animated[parent]));
        // The node's own position, turn and scale each count as one.
        let allowed = size * SHARE_OF_SIZE / f64::from(above[index] + below[index] + 3);
        let origin = worlds[index].translation;
        let arm = (moved[index].min - origin).abs().max((moved[index].max - origin).abs()).length();
        tolerances.push(Tolerance {
            translation: allowed / node.parent.map_or(1.0, scale_of),
            turn: allowed / arm.max(size / 20.0),
            vertex: allowed / scale_of(index),
        });
    }
    tolerances
}
