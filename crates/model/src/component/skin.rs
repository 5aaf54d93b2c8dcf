use std::sync::Arc;

use glam::{DAffine3, Mat4};
use serde::{Deserialize, Serialize};

use crate::asset::{Array, Pose};
use crate::geometry::inverse_of;
use crate::json::JsonMap;
use crate::node_id::NodeId;

/// The joints that place the vertices of a node's mesh. The node's own transform does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    pub joints: Vec<NodeId>,
    /// A 4 by 4 matrix for each joint, from the mesh's space to the joint's. Missing ones are identities.
    pub inverse_binds: Arc<Array>,
    /// The root of the joints, if the file named one.
    pub skeleton: Option<NodeId>,
    /// Its name, extras and extensions.
    pub json: JsonMap,
}

impl Skin {
    /// Stands for a joint that did not come along with a copy.
    pub const MISSING: NodeId = NodeId::ROOT;

    /// The nodes that are its joints.
    pub fn joints(&self) -> &[NodeId] {
        &self.joints
    }

    pub fn inverse_bind(&self, joint: usize) -> DAffine3 {
        let matrix = self.inverse_binds.get(joint).filter(|matrix| matrix.len() == 16);
        matrix.map_or(DAffine3::IDENTITY, |matrix| {
            DAffine3::from_mat4(Mat4::from_cols_slice(matrix).as_dmat4())
        })
    }

    /// The pose of a node at `world` with this skin and these morph weights. `None` if a joint is missing.
    pub fn pose(
        skin: Option<&Self>,
        weights: Vec<f32>,
        world: &DAffine3,
        world_of: impl Fn(NodeId) -> Option<DAffine3>,
    ) -> Option<Pose> {
        let joints = Vec::with_capacity(skin.map_or(0, |skin| skin.joints.len()));
        let mut pose = Pose { weights, world: world.matrix3, joints };
        if let Some(skin) = skin {
            let node_from_world = inverse_of(world)?;
            for (index, &joint) in skin.joints.iter().enumerate() {
                let joint_world = world_of(joint).filter(|_| joint != Self::MISSING)?;
                pose.joints.push(node_from_world * joint_world * skin.inverse_bind(index));
            }
        }
        Some(pose)
    }
}

impl super::Component for Skin {
    const KEY: &'static str = "skin";
    const LABEL: &'static str = "Skin";

    fn remap_nodes(mut self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        let skin = Arc::make_mut(&mut self);
        skin.joints.iter_mut().for_each(|joint| *joint = new_id(*joint).unwrap_or(Self::MISSING));
        skin.skeleton = skin.skeleton.and_then(new_id);
        Some(self)
    }
}
