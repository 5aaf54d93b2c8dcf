//! What a node is, as rows, markers and queries tell it.

use crate::component::{
    Collider, Findings, GltfFile, Light, Measurement, OtherScene, Properties, SavedView, SceneCamera,
};
use crate::scene::{IdSet, NodeId, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Surface,
    /// An object of only lines and points.
    Strokes,
    Camera,
    Light,
    Collider,
    Joint,
    Measurement,
    View,
    Findings,
    /// A node that only marks a place.
    Empty,
    File,
    OtherScene,
    Group,
}

impl NodeKind {
    /// `joints` are the scene's.
    pub fn of(scene: &Scene, id: NodeId, joints: &IdSet) -> Self {
        match scene.shape(id) {
            Some(shape) if shape.mesh.triangle_count() == 0 => Self::Strokes,
            Some(_) => Self::Surface,
            None if scene.has::<SceneCamera>(id) => Self::Camera,
            None if scene.has::<Light>(id) => Self::Light,
            None if scene.has::<Collider>(id) => Self::Collider,
            None if scene.has::<Measurement>(id) => Self::Measurement,
            None if scene.has::<SavedView>(id) => Self::View,
            None if scene.has::<Findings>(id) => Self::Findings,
            None if joints.contains(id) => Self::Joint,
            None if scene.has::<OtherScene>(id) => Self::OtherScene,
            None if scene.parent(id).is_none() && scene.origin(id).is_some_and(|origin| origin.is_root()) => {
                Self::File
            }
            None if scene.children(Some(id)).is_empty() && marks_a_place(scene, id) => Self::Empty,
            None => Self::Group,
        }
    }
}

/// An OBJ file's group that has been emptied has no place of its own.
fn marks_a_place(scene: &Scene, id: NodeId) -> bool {
    let mut lineage = scene.self_and_ancestors(id);
    let is_placed = scene.origin(id).is_none() || scene.local(id) != glam::DAffine3::IDENTITY;
    (is_placed && !scene.is_annotation(id))
        || scene.has::<Properties>(id)
        || lineage.any(|id| scene.has::<GltfFile>(id))
}
