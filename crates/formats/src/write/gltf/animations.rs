//! Puts the channels of nodes and materials together into animations again.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};
use pluck_model::asset::{Array, Channel, Clip, ClipId, Owner, Storage};
use pluck_model::component::{Animation, NodeTrs};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::buffers::Usage;
use super::document::GltfDocument;
use super::placement::NodePlacement;
use super::rounding::Rounding;
use crate::material::gltf::{Target, list_of};

#[derive(Default)]
pub(super) struct Animations {
    clips: Vec<Gathered>,
    /// Indices of `clips`.
    places: FxHashMap<ClipId, usize>,
}

struct Gathered {
    clip: Arc<Clip>,
    /// The place of its file among those of the export.
    file_rank: usize,
    channels: Vec<(Target, Channel)>,
    animated: FxHashSet<(Target, String)>,
}

/// Tells apart cameras, lights or meshes that are alike but for their keyframes.
pub(super) fn keyframes_digest(channels: &[Channel], owner: Owner) -> u64 {
    let own: Vec<_> = channels.iter().filter(|channel| channel.owner == owner).collect();
    if own.is_empty() { 0 } else { xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&own).unwrap_or_default()) }
}

impl Animations {
    /// Adds those of `channels` that are for the target's kind of owner.
    pub(super) fn add(&mut self, channels: &[Channel], target: Target) {
        for channel in channels.iter().filter(|channel| channel.owner == target.owner) {
            self.add_channel(channel.clone(), target);
        }
    }

    /// The keyframes of the transform go wherever the node has gone.
    pub(super) fn add_for_node(
        &mut self,
        animation: &Animation,
        index: usize,
        placement: &NodePlacement,
        morph_targets: usize,
    ) {
        for channel in animation.channels.iter().filter(|channel| channel.owner == Owner::Node) {
            let mut channel = channel.clone();
            if channel.property.starts_with("weights")
                && (morph_targets == 0 || (channel.property == "weights" && channel.width() != morph_targets))
            {
                continue;
            }
            if let Some(values) = moved_values(&channel, &animation.rest, placement) {
                channel.values = Arc::new(values);
            }
            self.add_channel(channel, Target { owner: Owner::Node, index });
        }
    }

    fn add_channel(&mut self, channel: Channel, target: Target) {
        let clip = &channel.clip;
        let place = *self.places.entry(clip.id()).or_insert_with(|| {
            let same_file = self.clips.iter().find(|known| known.clip.file == clip.file);
            let file_rank = same_file.map_or(self.clips.len(), |known| known.file_rank);
            self.clips.push(Gathered {
                clip: clip.clone(),
                file_rank,
                channels: Vec::new(),
                animated: FxHashSet::default(),
            });
            self.clips.len() - 1
        });
        let gathered = &mut self.clips[place];
        if gathered.animated.insert((target, channel.property.clone())) {
            gathered.channels.push((target, channel));
        }
    }

    pub(super) fn add_to(mut self, document: &mut GltfDocument) {
        self.clips.sort_by_key(|gathered| gathered.clip.rank(gathered.file_rank));
        for Gathered { clip, channels, .. } in self.clips {
            let mut json = Value::from(clip.json.clone());
            json["samplers"] = channels.iter().map(|(_, channel)| sampler_json(channel, document)).collect();
            json["channels"] = channels
                .iter()
                .enumerate()
                .map(|(sampler, (target, channel))| channel_json(channel, *target, sampler))
                .collect();
            document.packets.number(&mut json);
            document.animations.push(&json);
        }
    }
}

fn sampler_json(channel: &Channel, document: &mut GltfDocument) -> Value {
    let (accessors, mut json) = (&mut document.accessors, Value::from(channel.sampler.clone()));
    json["input"] =
        accessors.add_times(&Array { storage: Storage::FLOAT, ..Array::clone(&channel.times) }).into();
    let mut values = Array::clone(&channel.values);
    let rounding = if accessors.is_compressed {
        Rounding::for_keyframes(&values).apply(&mut values)
    } else {
        Rounding::None
    };
    json["output"] = accessors.add(&values, Usage::Other, rounding).into();
    json
}

fn channel_json(channel: &Channel, Target { owner, index }: Target, sampler: usize) -> Value {
    let mut json = Value::from(channel.json.clone());
    json["sampler"] = sampler.into();
    json["target"] = if channel.by_pointer {
        let pointer = format!("{}{index}/{}", list_of(owner), channel.property);
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } })
    } else {
        json!({ "node": index, "path": channel.property })
    };
    json
}

/// `None` if the channel's values hold as they are.
fn moved_values(
    channel: &Channel,
    rest: &NodeTrs,
    NodePlacement { trs, moved_by, .. }: &NodePlacement,
) -> Option<Array> {
    let (width, mut values) = (channel.values.width, channel.values.values.clone());
    // Of a cubic keyframe's three vectors, the outer two are slopes.
    let is_slope = |index: usize| channel.is_cubic() && index % 3 != 1;
    let vectors = values.chunks_exact_mut(width);
    match (&*channel.property, width) {
        ("translation", 3) if trs.translation != rest.translation || *moved_by != glam::DMat3::IDENTITY => {
            for (index, vector) in vectors.enumerate() {
                let value = Vec3::from_slice(vector).as_dvec3();
                let moved = if is_slope(index) {
                    *moved_by * value
                } else {
                    trs.translation + *moved_by * (value - rest.translation)
                };
                moved.as_vec3().write_to_slice(vector);
            }
        }
        ("rotation", 4) if trs.rotation != rest.rotation => {
            let turn: DQuat = trs.unit_rotation() * rest.unit_rotation().inverse();
            for vector in vectors {
                (turn * Quat::from_slice(vector).as_dquat()).as_quat().write_to_slice(vector);
            }
        }
        ("scale", 3) if trs.scale != rest.scale || *moved_by != glam::DMat3::IDENTITY => {
            let evenly = DVec3::splat(moved_by.determinant().cbrt());
            let factor = DVec3::select(rest.scale.cmpeq(DVec3::ZERO), evenly, trs.scale / rest.scale);
            for vector in vectors {
                (Vec3::from_slice(vector).as_dvec3() * factor).as_vec3().write_to_slice(vector);
            }
        }
        _ => return None,
    }
    Some(Array::of_floats(width, values))
}
