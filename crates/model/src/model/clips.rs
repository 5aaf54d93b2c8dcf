//! The clips that channels belong to. Nothing else lists them, so they follow every edit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Model;
use crate::asset::{Channel, Clip, ClipId, Moment, distinct};
use crate::component::Animation;

/// A clip, with what its channels say of it.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedClip {
    pub clip: Arc<Clip>,
    pub name: String,
    /// From 0 to its last keyframe.
    pub seconds: f64,
}

impl ListedClip {
    /// The clips of `channels`, file by file in the order in which those come.
    pub fn all_of<'a>(channels: impl IntoIterator<Item = &'a Channel>) -> Vec<Self> {
        let (mut places, mut file_ranks, mut list) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for channel @ Channel { clip, .. } in channels {
            let place = *places.entry(clip.id()).or_insert_with(|| {
                file_ranks.entry(clip.file).or_insert(list.len());
                list.push(Self { clip: clip.clone(), name: clip.name(), seconds: 0.0 });
                list.len() - 1
            });
            list[place].seconds = list[place].seconds.max(channel.end());
        }
        list.sort_by_key(|listed| listed.clip.rank(file_ranks[&listed.clip.file]));
        list
    }

    pub fn id(&self) -> ClipId {
        self.clip.id()
    }

    /// A time outside it counts as its start or its end.
    pub fn at(&self, seconds: f64) -> Moment {
        Moment { clip: self.id(), seconds: seconds.clamp(0.0, self.seconds) }
    }
}

impl Model {
    pub fn clips(&self) -> Vec<ListedClip> {
        let animated = distinct(self.materials().filter(|own| !own.channels.is_empty()));
        let of_nodes = self.components::<Animation>().flat_map(|animation| &animation.channels);
        ListedClip::all_of(of_nodes.chain(animated.flat_map(|material| &material.channels)))
    }

    /// Whether it has clips and nothing for them to move, as a file of one of Mixamo's motions does.
    pub fn is_only_clips(&self) -> bool {
        self.nodes.iter().all(|node| node.shape.is_none()) && !self.clips().is_empty()
    }
}
