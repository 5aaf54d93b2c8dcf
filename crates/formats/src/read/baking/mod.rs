//! Makes channels from the curves of FBX, USD and COLLADA. A reader only says what a value is at any time.

mod curve;
mod tolerances;

use std::borrow::Borrow;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use curve::{Curve, Key};
use glam::DAffine3;
use pluck_model::asset::{Channel, Clip, Interpolation, KeyValue, Owner};
use pluck_model::component::{Animation, GltfNode, Lens, Light, MorphWeights, NodeTrs, SceneCamera};
use pluck_model::model::{Model, ProblemKind};
use rustc_hash::FxHashMap;
use tolerances::Tolerance;

use super::SourceFile;
use super::limits::sample_allowance;
use super::problems::Problems;

pub(super) const UNSOUND_KEYS: &str =
    "an animation has keyframes that are out of order or not finite; they are sorted, or left out";

/// For the values that have no place in the scene, as a share of their own.
const OTHER_TOLERANCE: f64 = 1e-3;

/// A clip, and the stretch of the file's time that it is. All times are in seconds.
pub(super) struct Take {
    pub clip: Arc<Clip>,
    pub start: f64,
    pub end: f64,
}

pub(super) struct Baker<'a> {
    model: &'a Model,
    tolerances: Vec<Tolerance>,
    /// Without geometry, a take that holds one pose is all that the file is for.
    keeps_still_channels: bool,
    samples: AtomicU64,
    most_samples: u64,
    has_unsound_keys: AtomicBool,
    has_shear: AtomicBool,
}

/// The keyframes of one node in one take.
pub(super) struct Track<'a> {
    baker: &'a Baker<'a>,
    take: &'a Take,
    node: usize,
    pub channels: Vec<Channel>,
}

/// What a [`Track`] has made.
pub(super) struct Baked {
    node: usize,
    rest: NodeTrs,
    channels: Vec<Channel>,
}

impl<'a> Baker<'a> {
    /// `animated` are the nodes that have curves.
    pub(super) fn new(model: &'a Model, animated: &[usize], source: &SourceFile) -> Self {
        Self {
            model,
            tolerances: tolerances::of(model, animated),
            keeps_still_channels: model.nodes.iter().all(|node| node.shape.is_none()),
            samples: AtomicU64::new(0),
            most_samples: sample_allowance(source.progress.bytes_opened()),
            has_unsound_keys: AtomicBool::new(false),
            has_shear: AtomicBool::new(false),
        }
    }

    pub(super) fn track(&'a self, take: &'a Take, node: usize) -> Track<'a> {
        Track { baker: self, take, node, channels: Vec::new() }
    }

    pub(super) fn note_unsound_keys(&self) {
        self.has_unsound_keys.store(true, Ordering::Relaxed);
    }

    pub(super) fn report(self, source: &SourceFile, problems: &mut Problems) {
        let is_rough = self.samples.into_inner() > self.most_samples;
        let notes = [
            (self.has_unsound_keys.into_inner(), ProblemKind::Malformed, UNSOUND_KEYS),
            (
                self.has_shear.into_inner(),
                ProblemKind::Unsupported,
                "an animation shears a node, which is left out of it",
            ),
            (
                is_rough,
                ProblemKind::Unsupported,
                "its curves are past the limit for a file of its size, so some are followed only from key to key",
            ),
        ];
        for (_, kind, message) in notes.into_iter().filter(|&(applies, ..)| applies) {
            problems.note(kind, source.path, None, message);
        }
    }
}

impl Track<'_> {
    /// The node's transform while no clip plays.
    pub(super) fn rest(&self) -> NodeTrs {
        NodeTrs::of(&self.baker.model.nodes[self.node].local, None, f64::INFINITY)
            .unwrap_or(NodeTrs::IDENTITY)
    }

    /// For a format that states transforms as matrices.
    pub(super) fn add_matrices(&mut self, times: &[f64], matrix_at: impl Fn(f64) -> Option<DAffine3>) {
        let (rest, baker) = (self.rest(), self.baker);
        self.add_transforms(&rest, times, |time| {
            let matrix = matrix_at(time)?;
            NodeTrs::of(&matrix, Some(rest.scale), 1e-2).or_else(|| {
                baker.has_shear.fetch_or(matrix.is_finite(), Ordering::Relaxed);
                NodeTrs::of(&matrix, Some(rest.scale), f64::INFINITY)
            })
        });
    }

    /// `rest` is the node's transform, taken apart in the same way as those that `trs_at` gives.
    pub(super) fn add_transforms(
        &mut self,
        rest: &NodeTrs,
        times: &[f64],
        trs_at: impl Fn(f64) -> Option<NodeTrs>,
    ) {
        let known = RefCell::new(FxHashMap::default());
        let sound_at = |time| trs_at(time).filter(|trs| trs.rotation.is_finite());
        let at = |time: f64| *known.borrow_mut().entry(time.to_bits()).or_insert_with(|| sound_at(time));
        let Tolerance { translation, turn, .. } = self.baker.tolerances[self.node];
        let size = Some(rest.scale.abs().min_element()).filter(|&size| size > 1e-9).unwrap_or(1.0);
        type Part = fn(&NodeTrs) -> KeyValue;
        let parts: [(&str, f64, Part); 3] = [
            (Channel::TRANSLATION, translation, |trs| trs.translation.to_array().into_iter().collect()),
            (Channel::ROTATION, turn, |trs| trs.unit_rotation().to_array().into()),
            (Channel::SCALE, turn * size, |trs| trs.scale.to_array().into_iter().collect()),
        ];
        for (property, tolerance, part) in parts {
            let value = Value { owner: Owner::Node, property, rest: part(rest), tolerance };
            self.add(value, times, &|time| at(time).as_ref().map(part));
        }
    }

    /// `weights_at` gives one for each morph target of the node's mesh.
    pub(super) fn add_weights(&mut self, times: &[f64], weights_at: impl Fn(f64) -> Vec<f64>) {
        let node = &self.baker.model.nodes[self.node];
        let (Some(shape), Some(own)) = (&node.shape, node.components.get::<MorphWeights>()) else { return };
        let reaches = (0..own.weights().len()).map(|target| shape.mesh.reach().of_target(target));
        // Targets that move the same vertex add up.
        let reach = reaches.map(|reach| reach * reach).sum::<f64>().sqrt();
        let tolerance = (self.baker.tolerances[self.node].vertex / reach).min(0.01);
        let rest: KeyValue = own.weights().iter().map(|&weight| f64::from(weight)).collect();
        let count = rest.len();
        let value = Value { owner: Owner::Node, property: Channel::WEIGHTS, rest, tolerance };
        self.add(value, times, &|time| {
            Some(weights_at(time).into()).filter(|all: &KeyValue| all.len() == count)
        });
    }

    /// Adds keys for the node's visibility, which changes only at `times`.
    pub(super) fn add_visibility(&mut self, times: &[f64], is_visible_at: impl Fn(f64) -> bool) {
        let (times, is_visible) = (self.usable(times), !self.baker.model.nodes[self.node].hidden);
        let key = |&time: &f64| Key { time, value: KeyValue::from_elem(f64::from(is_visible_at(time)), 1) };
        let keys: Vec<_> = times.iter().map(key).collect();
        if keys.iter().any(|key| key.value[0] != f64::from(is_visible)) {
            self.push(Owner::Node, Channel::VISIBLE, Interpolation::Step, keys);
        }
    }

    pub(super) fn add_light(&mut self, times: &[f64], light_at: impl Fn(f64) -> Light) {
        let Some(rest) = self.baker.model.nodes[self.node].components.get::<Light>() else { return };
        self.add_own(Owner::Light, "intensity", rest, times, &light_at, |light| {
            KeyValue::from_elem(light.intensity, 1)
        });
        self.add_own(Owner::Light, "color", rest, times, &light_at, |light| {
            light.color.map(f64::from).into_iter().collect()
        });
    }

    pub(super) fn add_camera(&mut self, times: &[f64], camera_at: impl Fn(f64) -> SceneCamera) {
        let Some(rest) = self.baker.model.nodes[self.node].components.get::<SceneCamera>() else { return };
        let height = |camera: &SceneCamera| match camera.lens {
            Lens::Perspective { angle: height, .. } | Lens::Orthographic { half_height: height, .. } => {
                KeyValue::from_elem(height, 1)
            }
        };
        let is_perspective = matches!(rest.lens, Lens::Perspective { .. });
        let property = if is_perspective { "perspective/yfov" } else { "orthographic/ymag" };
        self.add_own(Owner::Camera, property, rest, times, &camera_at, height);
    }

    fn add_own<T>(
        &mut self,
        owner: Owner,
        property: &str,
        rest: &T,
        times: &[f64],
        thing_at: &impl Fn(f64) -> T,
        part: fn(&T) -> KeyValue,
    ) {
        let largest = times.iter().flat_map(|&time| part(&thing_at(time))).fold(1e-6, f64::max);
        let value = Value { owner, property, rest: part(rest), tolerance: largest * OTHER_TOLERANCE };
        self.add(value, times, &|time| Some(part(&thing_at(time))));
    }

    pub(super) fn finish(self, rest: NodeTrs) -> Baked {
        Baked { node: self.node, rest, channels: self.channels }
    }

    /// Keyframes have single precision, which must tell any two times apart.
    fn shortest(&self) -> f64 {
        ((self.take.end - self.take.start) * 1e-6).max(1e-4)
    }

    /// The times within the take, rising, with its start and its end.
    fn usable(&self, times: &[f64]) -> Vec<f64> {
        let (&Take { start, end, .. }, margin) = (self.take, self.shortest() / 4.0);
        let mut usable: Vec<_> =
            times.iter().copied().filter(|&time| start + margin < time && time < end - margin).collect();
        usable.extend([start, end]);
        usable.sort_by(f64::total_cmp);
        usable.dedup_by(|later, earlier| *later - *earlier < margin);
        usable
    }

    fn add(
        &mut self,
        Value { owner, property, rest, tolerance }: Value,
        times: &[f64],
        value_at: &dyn Fn(f64) -> Option<KeyValue>,
    ) {
        let (baker, samples) = (self.baker, std::cell::Cell::new(0));
        let samples_left = baker.most_samples.saturating_sub(baker.samples.load(Ordering::Relaxed));
        let curve = Curve {
            value_at: &|time| {
                samples.set(samples.get() + 1);
                let value = value_at(time).filter(|value| value.iter().all(|part| part.abs() < 1e30));
                if value.is_none() {
                    baker.note_unsound_keys();
                }
                value
            },
            may_refine: &|| samples.get() <= samples_left,
            tolerance,
            is_rotation: property == Channel::ROTATION,
            shortest: self.shortest(),
        };
        let (interpolation, mut keys) = curve.keys(&self.usable(times));
        baker.samples.fetch_add(samples.get(), Ordering::Relaxed);
        let is_kept_anyway = baker.keeps_still_channels && curve.is_rotation;
        if keys.is_empty() || (!is_kept_anyway && keys.iter().all(|key| curve.is_same(&key.value, &rest))) {
            return;
        }
        if curve.is_rotation {
            keep_on_one_side(&mut keys);
        }
        self.push(owner, property, interpolation, keys);
    }

    fn push(&mut self, owner: Owner, property: &str, interpolation: Interpolation, keys: Vec<Key>) {
        let times = keys.iter().map(|key| (key.time - self.take.start) as f32).collect();
        let values = keys.iter().flat_map(|key| &key.value).map(|&part| part as f32).collect();
        self.channels.push(Channel::new(
            self.take.clip.clone(),
            owner,
            property,
            interpolation,
            times,
            values,
        ));
    }
}

/// A property that may have keyframes.
struct Value<'a> {
    owner: Owner,
    property: &'a str,
    rest: KeyValue,
    tolerance: f64,
}

/// A quaternion and its negative are one turn, but some programs go the long way from one side to the other.
fn keep_on_one_side(keys: &mut [Key]) {
    for index in 1..keys.len() {
        if keys[index - 1].value.iter().zip(&keys[index].value).map(|(a, b)| a * b).sum::<f64>() < 0.0 {
            keys[index].value.iter_mut().for_each(|part| *part = -*part);
        }
    }
}

/// Gives the nodes their channels. Those of a node must come clip by clip.
pub(super) fn attach(model: &mut Model, baked: impl IntoIterator<Item = Baked>) {
    let mut animations = FxHashMap::default();
    for Baked { node, rest, channels } in baked.into_iter().filter(|baked| !baked.channels.is_empty()) {
        animations.entry(node).or_insert(Animation { rest, channels: Vec::new() }).channels.extend(channels);
    }
    for (index, animation) in animations {
        let node = &mut model.nodes[index];
        if animation.rest.scale.cmpeq(glam::DVec3::ZERO).any() {
            node.local = animation.rest.unflattened();
        }
        // It is then exported, for its clip to show it.
        if node.hidden && animation.channels.iter().any(|channel| channel.is_for(Channel::VISIBLE)) {
            let details = node.components.get::<GltfNode>().cloned().unwrap_or_default();
            node.components.insert(GltfNode { is_switched_off: true, ..details });
        }
        node.components.insert(animation);
    }
}

/// Reports the animated things that no clip has, if there are any.
pub(super) fn note_left_out(names: &[impl Borrow<str>], source: &SourceFile, problems: &mut Problems) {
    if !names.is_empty() {
        let message = format!("the animation of these is left out: {:.200}", names.join(", "));
        problems.note(ProblemKind::Unsupported, source.path, None, message);
    }
}
