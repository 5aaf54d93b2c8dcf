use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use serde_json::Value;

use crate::asset::{Channel, MeshData, Moment, Owner};
use crate::geometry::{inverse_of, scales_of};
use crate::json;

/// The keyframes that move a node, or change its camera, light or morph weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// The node's transform in its file. However the node is moved from there, its keyframes move likewise.
    pub rest: NodeTrs,
    pub channels: Vec<Channel>,
}

impl Animation {
    /// The names of the animations that it is part of.
    pub fn clip_names(&self) -> Vec<String> {
        let clips = self.channels.chunk_by(|a, b| a.clip == b.clip).map(|channels| &channels[0].clip);
        clips.map(|clip| clip.name()).collect()
    }

    /// What was done to the node to bring it from its rest to `local`.
    pub fn moved_to(&self, local: &DAffine3) -> DAffine3 {
        let at_rest = self.rest.unflattened();
        match inverse_of(&at_rest).filter(|_| at_rest.matrix3 != local.matrix3) {
            Some(inverse) => *local * inverse,
            None => DAffine3::from_translation(local.translation - self.rest.translation),
        }
    }

    /// What its keyframes make of the node at `moment`.
    pub fn motion_at(&self, moment: Moment) -> Motion {
        let mut motion = Motion::default();
        for (channel, value) in Channel::values_at(&self.channels, moment) {
            match (channel.owner, &*channel.property, &value[..]) {
                (Owner::Node, Channel::TRANSLATION, &[x, y, z]) => {
                    motion.trs.get_or_insert(self.rest).translation = DVec3::new(x, y, z)
                }
                (Owner::Node, Channel::ROTATION, &[x, y, z, w]) => {
                    motion.trs.get_or_insert(self.rest).rotation = DQuat::from_xyzw(x, y, z, w)
                }
                (Owner::Node, Channel::SCALE, &[x, y, z]) => {
                    motion.trs.get_or_insert(self.rest).scale = DVec3::new(x, y, z)
                }
                (Owner::Node, Channel::VISIBLE, &[state]) => motion.is_visible = Some(state != 0.0),
                (Owner::Node | Owner::Mesh, Channel::WEIGHTS, all) => {
                    motion.weights.extend(all.iter().map(|&weight| weight as f32).enumerate())
                }
                (Owner::Node | Owner::Mesh, property, &[weight]) => {
                    let target =
                        property.strip_prefix("weights/").and_then(|number| number.parse::<u16>().ok());
                    motion.weights.extend(target.map(|target| (target.into(), weight as f32)));
                }
                _ => {}
            }
        }
        motion
    }

    /// The node's light or camera at `moment`. Channels name the members of its saved form.
    pub fn applied_to<T: Clone + Into<Value> + From<Value>>(
        &self,
        thing: &T,
        owner: Owner,
        moment: Moment,
    ) -> T {
        let mut saved = thing.clone().into();
        let playing = Channel::values_at(&self.channels, moment);
        for (channel, value) in playing.filter(|(own, _)| own.owner == owner) {
            *json::member_mut(&mut saved, &format!("/{}", channel.property)) = json::of_numbers(&value);
        }
        saved.into()
    }
}

/// What a clip makes of one node at one time. What it says nothing of stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    /// In place of [`Animation::rest`].
    pub trs: Option<NodeTrs>,
    /// The weights of morph targets, by their numbers.
    pub weights: Vec<(usize, f32)>,
    pub is_visible: Option<bool>,
}

impl Motion {
    /// The transform of a node that has `local` while no clip plays. `None` if it has that now.
    pub fn local(&self, animation: &Animation, local: &DAffine3) -> Option<DAffine3> {
        let moved = animation.moved_to(local) * self.trs?.unflattened();
        let columns = [moved.x_axis, moved.y_axis, moved.z_axis, moved.translation];
        columns.into_iter().all(MeshData::is_in_range).then_some(moved)
    }

    /// All weights of a mesh that has `own` while no clip plays.
    pub fn weights(&self, own: &[f32]) -> Vec<f32> {
        let mut all = own.to_vec();
        for &(target, weight) in &self.weights {
            all.resize(all.len().max(target + 1), 0.0);
            all[target] = weight;
        }
        all
    }

    /// A clip overrules what a file has hidden, and not what the user has.
    pub fn is_hidden(&self, is_hidden: bool, is_hidden_by_file: bool) -> bool {
        self.is_visible.map_or(is_hidden, |is_visible| !is_visible || (is_hidden && !is_hidden_by_file))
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
        let mut scale = scales_of(&linear);
        scale *= like.map_or(DVec3::ONE, DVec3::signum);
        let mut axes = [0, 1, 2].map(|axis| (linear.col(axis) / scale[axis]).normalize_or_zero());
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            let mirrored = DVec3::new(axes[0].x, axes[1].y, axes[2].z).min_position();
            axes[mirrored] = -axes[mirrored];
            scale[mirrored] = -scale[mirrored];
        }
        fill_flattened_axes(&mut axes);
        let turn = glam::DMat3::from_cols(axes[0], axes[1], axes[2]);
        let is_turn = (turn.transpose() * turn).abs_diff_eq(glam::DMat3::IDENTITY, tolerance);
        let rotation = || DQuat::from_mat3(&turn).normalize();
        let parts = || Self { translation: transform.translation, rotation: rotation(), scale };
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
