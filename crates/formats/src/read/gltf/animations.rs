//! Animations, taken apart into channels for the nodes and materials that they change.

use std::sync::Arc;

use pluck_model::asset::{Array, Channel, Clip, Owner};
use pluck_model::json;
use pluck_model::model::ProblemKind;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::accessor::Accessor;
use super::{Gltf, extensions};
use crate::material::gltf::{Target, list_of};
use crate::read::baking::UNSOUND_KEYS;
use crate::read::problems::Problems;

/// The channels that have not yet gone to their owners.
#[derive(Default)]
pub(super) struct Channels {
    by_target: FxHashMap<Target, Vec<Channel>>,
    /// How many change nothing that Pluck knows.
    pub without_target: usize,
}

enum Soundness {
    Sound,
    Repaired,
}

impl Channels {
    pub(super) fn read(file: Gltf, problems: &mut Problems) -> Self {
        let mut this = Self::default();
        let mut keyframes =
            Keyframes { file, known: FxHashMap::default(), numbers_left: file.buffers.allowance() };
        for (index, animation) in json::elements(&file.document.animations).iter().enumerate() {
            let json = extensions::carried_without(animation, &["channels", "samplers"]);
            let clip = Arc::new(Clip { json, ..Clip::new(&file.source.name(), index, "") });
            for stated in json::elements(&animation["channels"]) {
                let message = match this.add(stated, animation, &clip, &mut keyframes) {
                    Ok(Soundness::Sound) => continue,
                    Ok(Soundness::Repaired) => UNSOUND_KEYS.to_owned(),
                    Err(cause) => format!("part of an animation is left out: {cause}"),
                };
                problems.note(ProblemKind::Malformed, file.source.path, None, message);
            }
        }
        this
    }

    fn add(
        &mut self,
        stated: &Value,
        animation: &Value,
        clip: &Arc<Clip>,
        keyframes: &mut Keyframes,
    ) -> Result<Soundness, &'static str> {
        let Some((target, property)) = target_of(&stated["target"]) else {
            self.without_target += 1;
            return Ok(Soundness::Sound);
        };
        let sampler = json::index(&stated["sampler"]).and_then(|index| animation["samplers"].get(index));
        let sampler = sampler.ok_or("it names a sampler that doesn't exist")?;
        let channel = Channel {
            clip: clip.clone(),
            owner: target.owner,
            property: property.to_owned(),
            by_pointer: stated["target"]["path"] == "pointer",
            sampler: extensions::carried_without(sampler, &["input", "output"]),
            json: extensions::carried(&stated["extensions"], &stated["extras"]),
            times: keyframes.get(&sampler["input"])?,
            values: keyframes.get(&sampler["output"])?,
        };
        let widths = [(Channel::TRANSLATION, 3), (Channel::ROTATION, 4), (Channel::SCALE, 3)];
        let is_too_wide_or_narrow =
            widths.iter().any(|&(own, width)| channel.is_for(own) && channel.width() != width);
        if channel.times.width != 1 || channel.width() == 0 || is_too_wide_or_narrow {
            return Err("its times and values don't go together");
        }
        let (soundness, channel) = match channel.repaired() {
            Some(repaired) if repaired.times.is_empty() => return Err("none of its keyframes is usable"),
            Some(repaired) => (Soundness::Repaired, repaired),
            None => (Soundness::Sound, channel),
        };
        self.by_target.entry(target).or_default().push(channel);
        Ok(soundness)
    }

    pub(super) fn of(&self, owner: Owner, index: usize) -> &[Channel] {
        self.by_target.get(&Target { owner, index }).map_or(&[], Vec::as_slice)
    }

    /// Takes those of all materials, by the material's index.
    pub(super) fn take_for_materials(&mut self) -> FxHashMap<usize, Vec<Channel>> {
        let taken = self.by_target.extract_if(|target, _| target.owner == Owner::Material);
        taken.map(|(target, channels)| (target.index, channels)).collect()
    }
}

/// What a channel changes, and which of its properties.
fn target_of(target: &Value) -> Option<(Target, &str)> {
    if target["path"] != "pointer" {
        return Some((
            Target { owner: Owner::Node, index: json::index(&target["node"])? },
            target["path"].as_str()?,
        ));
    }
    let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str()?;
    Owner::ALL.into_iter().find_map(|owner| {
        let (index, property) = pointer.strip_prefix(list_of(owner))?.split_once('/')?;
        Some((Target { owner, index: index.parse().ok()? }, property))
    })
}

/// Reads each accessor once.
struct Keyframes<'a> {
    file: Gltf<'a>,
    known: FxHashMap<usize, Arc<Array>>,
    numbers_left: usize,
}

impl Keyframes<'_> {
    fn get(&mut self, index: &Value) -> Result<Arc<Array>, &'static str> {
        let index = json::index(index).ok_or("it names an accessor that doesn't exist")?;
        if let Some(known) = self.known.get(&index) {
            return Ok(known.clone());
        }
        let accessor = Accessor::new(self.file, index, 1)?;
        let left = self.numbers_left.checked_sub(accessor.count.saturating_mul(accessor.width));
        self.numbers_left = left.ok_or("it has more keyframes than the limit for the file's size")?;
        // What is no number stays so, for the channel to leave that key out.
        let array = Arc::new(accessor.converted(0..accessor.count, |part| part as f32));
        self.known.insert(index, array.clone());
        Ok(array)
    }
}
