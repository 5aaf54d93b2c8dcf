//! The terms that go by geometry.

use crate::copies;
use crate::format::Progress;
use crate::objects::Objects;
use crate::scene::{IdSet, NodeId, Scene};

/// The objects that have the shape of any of `models`. A group has no shape.
pub(super) fn like(scene: &Scene, models: &[NodeId]) -> IdSet {
    let models = Objects::of(scene, models.iter().copied());
    if models.ids.is_empty() {
        return IdSet::default();
    }
    let all = Objects::of(scene, scene.nodes());
    all.those(&copies::same_shape(&models.meshes, &all.meshes, &Progress::default())).collect()
}

/// The objects that lie exactly on an earlier one.
pub(super) fn doubles(scene: &Scene) -> IdSet {
    let all = Objects::of(scene, scene.nodes());
    all.those(&copies::doubles(&all.meshes)).collect()
}
