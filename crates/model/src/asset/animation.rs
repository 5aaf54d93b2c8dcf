//! Keyframes. They are kept on the node or material that they move, so they follow its edits.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Array;
use crate::json::{JsonMap, is_default};

/// One animation of a file, such as "Walk". Channels with the same [`ClipId`] play together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// A digest of the file's name, which keeps the clips of merged files apart.
    pub file: u64,
    /// Its place among the file's animations, or among those that were added.
    pub index: usize,
    /// Whether it was brought over from another file than its nodes'.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_added: bool,
    /// Its name, extras and extensions.
    pub json: JsonMap,
}

/// Tells a clip from the others of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    file: u64,
    index: usize,
    is_added: bool,
}

/// A time in a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub clip: ClipId,
    pub seconds: f64,
}

impl Clip {
    /// The clip with this place in the file of this name. Its own name may be empty.
    pub fn new(file_name: &str, index: usize, name: &str) -> Self {
        let file = xxhash_rust::xxh3::xxh3_64(file_name.as_bytes());
        let clip = Self { file, index, is_added: false, json: JsonMap::new() };
        if name.is_empty() { clip } else { clip.named(name) }
    }

    pub fn id(&self) -> ClipId {
        ClipId { file: self.file, index: self.index, is_added: self.is_added }
    }

    pub fn stated_name(&self) -> Option<&str> {
        self.json.get("name")?.as_str().filter(|name| !name.is_empty())
    }

    /// Its stated name, or else one made from its place.
    pub fn name(&self) -> String {
        self.stated_name().map_or_else(|| format!("Animation {}", self.index + 1), str::to_owned)
    }

    pub fn named(mut self, name: &str) -> Self {
        self.json.insert("name".into(), name.into());
        self
    }

    /// Sorts clips file by file, with the added ones last. `file_rank` is the place of its file.
    pub fn rank(&self, file_rank: usize) -> impl Ord + use<> {
        (if self.is_added { usize::MAX } else { file_rank }, self.index, self.file)
    }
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

/// How a value gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// At an even pace, and for a rotation by the shortest way.
    Linear,
    /// It stays, and then jumps.
    Step,
    /// Each keyframe has three vectors: the slope before it, the value, and the slope after it.
    Cubic,
}

impl Channel {
    pub const TRANSLATION: &str = "translation";
    pub const ROTATION: &str = "rotation";
    pub const SCALE: &str = "scale";
    /// One number for each morph target.
    pub const WEIGHTS: &str = "weights";
    /// 1 while the node shows, and 0 while it doesn't.
    pub const VISIBLE: &str = "extensions/KHR_node_visibility/visible";

    /// `values` are those of all keyframes in a row.
    pub fn new(
        clip: Arc<Clip>,
        owner: Owner,
        property: &str,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Self {
        let (name, vectors) = match interpolation {
            Interpolation::Linear => ("LINEAR", times.len()),
            Interpolation::Step => ("STEP", times.len()),
            Interpolation::Cubic => ("CUBICSPLINE", 3 * times.len()),
        };
        let is_plain = [Self::TRANSLATION, Self::ROTATION, Self::SCALE, Self::WEIGHTS].contains(&property);
        let width = if property == Self::WEIGHTS { 1 } else { values.len() / vectors.max(1) };
        let mut values = Array::of_floats(width, values);
        if property == Self::VISIBLE {
            values.storage = super::Storage::plain(super::ComponentType::U8);
        }
        Self {
            clip,
            owner,
            property: property.into(),
            by_pointer: !(is_plain && owner == Owner::Node),
            sampler: JsonMap::from_iter([("interpolation".into(), name.into())]),
            json: JsonMap::new(),
            times: Arc::new(Array::of_floats(1, times)),
            values: Arc::new(values),
        }
    }

    pub fn interpolation(&self) -> Interpolation {
        match self.sampler.get("interpolation").and_then(|kind| kind.as_str()) {
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some("STEP") => Interpolation::Step,
            _ => Interpolation::Linear,
        }
    }

    /// Whether each keyframe has an in-tangent, a value and an out-tangent.
    pub fn is_cubic(&self) -> bool {
        self.interpolation() == Interpolation::Cubic
    }

    /// Whether it is for this property of a node.
    pub fn is_for(&self, property: &str) -> bool {
        self.owner == Owner::Node && self.property == property
    }

    /// Those of `channels` that play at `moment`, each with its value then.
    pub fn values_at(channels: &[Self], moment: Moment) -> impl Iterator<Item = (&Self, super::KeyValue)> {
        let playing = channels.iter().filter(move |channel| channel.clip.id() == moment.clip);
        playing.filter_map(move |channel| Some((channel, channel.value_at(moment.seconds)?)))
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
