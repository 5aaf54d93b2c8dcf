//! Taking the travel over the ground out of a clip.
//!
//! Only the steady part goes, from where the clip starts to where it ends, so hips still sway and a jump still rises.

use glam::{DMat3, DVec3};

use crate::asset::Channel;
use crate::camera::UpAxis;
use crate::component::Animation;
use crate::model::ListedClip;
use crate::scene::{IdSet, NodeId, Scene};

/// A node that travels less than this share of the longest way only ends in another pose than it starts in.
const LEAST_SHARE: f64 = 0.25;

struct Traveller {
    node: NodeId,
    animation: Animation,
    channel: usize,
    /// In the space of its keyframes.
    way: DVec3,
    /// In the world.
    distance: f64,
}

/// The nodes that travel, with their new keyframes.
pub(crate) fn without_travel(scene: &Scene, clip: &ListedClip, up: UpAxis) -> Vec<(NodeId, Animation)> {
    let mut travellers = Vec::new();
    scene.for_components(|node, animation: &Animation, _| {
        travellers.extend(Traveller::of(scene, node, animation, clip, up))
    });
    let longest = travellers.iter().map(|own| own.distance).fold(0.0, f64::max);
    let least = (longest * LEAST_SHARE).max(scene.framed_bounds().diagonal() * 1e-3);
    travellers.retain(|own| own.distance >= least);
    let travels: IdSet = travellers.iter().map(|own| own.node).collect();
    travellers.retain(|own| !scene.ancestors(own.node).any(|above| travels.contains(above)));
    travellers.into_iter().map(|own| (own.node, own.held_back(clip.seconds))).collect()
}

impl Traveller {
    fn of(scene: &Scene, node: NodeId, animation: &Animation, clip: &ListedClip, up: UpAxis) -> Option<Self> {
        let is_it = |own: &Channel| {
            own.clip.id() == clip.id() && own.is_for(Channel::TRANSLATION) && own.width() == 3
        };
        let channel = animation.channels.iter().position(is_it)?;
        let place_at = |seconds| Some(DVec3::from_slice(&animation.channels[channel].value_at(seconds)?));
        let above = scene.ancestors(node).fold(DMat3::IDENTITY, |below, id| scene.local(id).matrix3 * below);
        let world_from_keys = above * animation.moved_to(&scene.local(node)).matrix3;
        let over_ground =
            (world_from_keys * (place_at(clip.seconds)? - place_at(0.0)?)).reject_from(up.unit());
        let way = Some(world_from_keys.inverse() * over_ground)
            .filter(|way| way.is_finite() && *way != DVec3::ZERO)?;
        Some(Self { node, animation: animation.clone(), channel, way, distance: over_ground.length() })
    }

    fn held_back(mut self, seconds: f64) -> Animation {
        let (channel, speed) = (&mut self.animation.channels[self.channel], self.way / seconds);
        let subtract =
            |value: &mut [f64], amount: DVec3| (DVec3::from_slice(value) - amount).write_to_slice(value);
        // It gets keys at both ends of the clip first, between which the travel is taken out.
        *channel = channel
            .trimmed(0.0..=seconds)
            .mapped(|time, value| subtract(value, speed * time), |slope| subtract(slope, speed));
        self.animation
    }
}
