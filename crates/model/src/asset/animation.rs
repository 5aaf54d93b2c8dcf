//! Keyframes. They are kept on the node or material that they move, so they follow its edits.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Array;
use crate::json::{JsonMap, is_default};

/// One animation of a file, such as "Walk". Channels with equal clips play together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// A digest of the file's name, which keeps the clips of merged files apart.
    pub file: u64,
    /// Its place among the file's animations.
    pub index: usize,
    /// Its name, extras and extensions.
    pub json: JsonMap,
}

/// The keyframes of one property in one clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub clip: Arc<Clip>,
    pub owner: Owner,
    /// Such as `rotation`, or `pbrMetallicRoughness/baseColorFactor`.
    pub property: String,
    /// Whether the file named the property through `KHR_animation_pointer`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_pointer: bool,
    /// The sampler's interpolation, extras and extensions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sampler: JsonMap,
    /// The channel's own extras and extensions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub json: JsonMap,
    pub times: Arc<Array>,
    pub values: Arc<Array>,
}

impl Channel {
    /// Whether each keyframe has an in-tangent, a value and an out-tangent.
    pub fn is_cubic(&self) -> bool {
        self.sampler.get("interpolation").is_some_and(|kind| kind == "CUBICSPLINE")
    }
}

/// What has the animated property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    Node,
    Camera,
    Light,
    Mesh,
    Material,
}

impl Owner {
    pub const ALL: [Self; 5] = [Self::Node, Self::Camera, Self::Light, Self::Mesh, Self::Material];
}
