use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::asset::Channel;

/// The keyframes that move a node, or change its camera, light or morph weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// The node's transform in its file. However the node is moved from there, an export moves its
    /// keyframes likewise.
    pub rest: NodeTrs,
    pub channels: Vec<Channel>,
}

impl Animation {
    /// The names of the animations that it is part of.
    pub fn clip_names(&self) -> Vec<String> {
        let clips = self.channels.chunk_by(|a, b| a.clip == b.clip).map(|channels| &channels[0].clip);
        let name = |clip: &crate::asset::Clip| match clip.json.get("name").and_then(|name| name.as_str()) {
            Some(name) if !name.is_empty() => name.to_owned(),
            _ => format!("Animation {}", clip.index + 1),
        };
        clips.map(|clip| name(clip)).collect()
    }
}

impl super::Component for Animation {
    const KEY: &'static str = "animation";
    const LABEL: &'static str = "Animation";
}

/// A transform as a glTF node states it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeTrs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl NodeTrs {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.unit_rotation(), self.translation)
    }

    /// The transform with a tiny scale in place of zero. Keyframes often grow a node from nothing, and a
    /// flat transform could not record how it is turned and scaled.
    pub fn unflattened(&self) -> DAffine3 {
        let scale =
            DVec3::select(self.scale.cmpeq(DVec3::ZERO), DVec3::splat(Self::NEXT_TO_NOTHING), self.scale);
        Self { scale, ..*self }.affine()
    }

    pub const NEXT_TO_NOTHING: f64 = 1e-30;

    pub fn unit_rotation(&self) -> DQuat {
        glam::DVec4::from(self.rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }

    /// Takes `transform` apart, unless it is sheared by more than `tolerance`. The scale has the
    /// signs of `like` where it can. A mirror otherwise goes on the axis that leaves least to turn.
    pub fn of(transform: &DAffine3, like: Option<DVec3>, tolerance: f64) -> Option<Self> {
        let linear = transform.matrix3;
        let mut scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
        scale *= like.map_or(DVec3::ONE, DVec3::signum);
        let mut axes = [0, 1, 2].map(|axis| (linear.col(axis) / scale[axis]).normalize_or_zero());
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            let mirrored = DVec3::new(axes[0].x, axes[1].y, axes[2].z).min_position();
            (axes[mirrored], scale[mirrored]) = (-axes[mirrored], -scale[mirrored]);
        }
        fill_flattened_axes(&mut axes);
        let turn = glam::DMat3::from_cols(axes[0], axes[1], axes[2]);
        let is_turn = (turn.transpose() * turn).abs_diff_eq(glam::DMat3::IDENTITY, tolerance);
        let parts = || Self {
            translation: transform.translation,
            rotation: DQuat::from_mat3(&turn).normalize(),
            scale,
        };
        (is_turn && transform.is_finite() && scale.is_finite()).then(parts)
    }
}

/// An axis that is scaled to nothing may point anywhere, so it gets the direction that makes a turn.
fn fill_flattened_axes(axes: &mut [DVec3; 3]) {
    let Some(known) = axes.iter().position(|&axis| axis != DVec3::ZERO) else {
        *axes = DVec3::AXES;
        return;
    };
    let (second, third) = ((known + 1) % 3, (known + 2) % 3);
    if axes[second] == DVec3::ZERO {
        axes[second] = axes[third].cross(axes[known]).normalize_or(axes[known].any_orthonormal_vector());
    }
    if axes[third] == DVec3::ZERO {
        axes[third] = axes[known].cross(axes[second]);
    }
}
