//! Takes, as clips.
//!
//! A joint of Maya's can be exempt from its parent's scale, which no product of transforms gives. Where
//! that scale is uneven, a node between the two takes it away again.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use pluck_model::asset::Clip;
use pluck_model::component::{Lens, NodeTrs};
use pluck_model::model::Model;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use ufbx::InheritMode;

use super::{Placed, deformers, read_camera, read_light, vector};
use crate::Error;
use crate::read::SourceFile;
use crate::read::baking::{self, Baked, Baker, Take, Track};
use crate::read::lights_and_cameras::light;
use crate::read::problems::Problems;

const SCALING: &str = "Lcl Scaling";
const TRANSFORM: [&str; 10] = [
    "Lcl Translation",
    "Lcl Rotation",
    SCALING,
    "PreRotation",
    "PostRotation",
    "RotationOrder",
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
];
const VISIBILITY: [&str; 1] = ["Visibility"];
const WEIGHT: [&str; 1] = ["DeformPercent"];
/// It is in the values that layers are mixed into.
const LAYER_WEIGHT: &str = "Weight";
const LIGHT: [&str; 2] = ["Intensity", "Color"];
const LENS: [&str; 4] = ["FocalLength", "FieldOfViewY", "FieldOfView", "FieldOfViewX"];

/// The curves of one take, by the id of the element that they change.
pub(super) struct Curves<'a> {
    stack: &'a ufbx::AnimStack,
    by_element: FxHashMap<u32, Vec<(&'a str, &'a ufbx::AnimCurve)>>,
}

impl<'a> Curves<'a> {
    /// Takes without a key are left out, as Mixamo's second is.
    pub(super) fn of_all(scene: &'a ufbx::Scene) -> Vec<Self> {
        let of_stack = |stack: &'a ufbx::AnimStack| {
            let mut by_element = FxHashMap::<_, Vec<_>>::default();
            for property in stack.layers.iter().flat_map(|layer| &layer.anim_props) {
                let keyed =
                    property.anim_value.curves.iter().flatten().filter(|own| !own.keyframes.is_empty());
                for curve in keyed {
                    let of_element = by_element.entry(property.element.element_id).or_default();
                    of_element.push((&*property.prop_name, &**curve));
                }
            }
            (!by_element.is_empty()).then_some(Self { stack, by_element })
        };
        (&scene.anim_stacks).into_iter().filter_map(of_stack).collect()
    }

    fn of(&self, element: &ufbx::Element, properties: &[&str]) -> impl Iterator<Item = &'a ufbx::AnimCurve> {
        let own = self.by_element.get(&element.element_id).into_iter().flatten();
        own.filter(move |(name, _)| properties.contains(name)).map(|&(_, curve)| curve)
    }

    /// What has keys also changes at those of the layers' weights.
    fn times(&self, element: &ufbx::Element, properties: &[&str]) -> Vec<f64> {
        let mut curves: Vec<_> = self.of(element, properties).collect();
        if !curves.is_empty() {
            curves
                .extend(self.stack.layers.iter().flat_map(|layer| self.of(&layer.element, &[LAYER_WEIGHT])));
        }
        curves.iter().flat_map(|curve| &curve.keyframes).map(|key| key.time).collect()
    }

    /// The keys at which the scale that a node's children inherit changes.
    fn scale_times(&self, node: &ufbx::Node) -> Vec<f64> {
        let chain = std::iter::successors(Some(node), |node| scaled_by(node));
        let curves = chain.flat_map(|node| self.of(&node.element, &[SCALING]));
        let times = |curve: &'a ufbx::AnimCurve| {
            curve.keyframes.iter().take(if varies(curve) { usize::MAX } else { 1 })
        };
        curves.flat_map(times).map(|key| key.time).collect()
    }

    fn take(&self, index: usize, source: &SourceFile) -> Take {
        let (mut start, mut end) = (self.stack.time_begin, self.stack.time_end);
        if end <= start {
            let curves = || self.by_element.values().flatten().map(|(_, curve)| curve);
            start = curves().map(|curve| curve.min_time).fold(f64::MAX, f64::min);
            end = curves().map(|curve| curve.max_time).fold(start, f64::max);
        }
        Take { clip: Arc::new(Clip::new(&source.name(), index, &self.stack.element.name)), start, end }
    }
}

fn varies(curve: &ufbx::AnimCurve) -> bool {
    curve.min_value != curve.max_value
}

/// The node whose scale multiplies this one's own, axis by axis.
fn scaled_by(node: &ufbx::Node) -> Option<&ufbx::Node> {
    node.inherit_scale_node.as_deref().filter(|_| node.inherit_mode != InheritMode::Normal)
}

/// The parent, if the node is exempt from its scale.
fn evaded_parent(node: &ufbx::Node) -> Option<&ufbx::Node> {
    node.parent.as_deref().filter(|_| node.inherit_mode != InheritMode::Normal)
}

/// The file at one time of a take, or as it is without any.
#[derive(Clone, Copy)]
pub(super) struct Instant<'a>(pub Option<(&'a ufbx::Anim, f64)>);

impl Instant<'_> {
    fn stated(self, node: &ufbx::Node) -> NodeTrs {
        let own = self.0.map_or(node.local_transform, |(anim, time)| node.evaluate_transform(anim, time));
        let ufbx::Quat { x, y, z, w } = own.rotation;
        NodeTrs {
            translation: vector(own.translation),
            rotation: DQuat::from_xyzw(x, y, z, w),
            scale: vector(own.scale),
        }
    }

    fn inherited_scale(self, node: &ufbx::Node) -> DVec3 {
        std::iter::successors(Some(node), |node| scaled_by(node))
            .map(|node| self.stated(node).scale)
            .product()
    }

    /// The node's transform. With `has_helper`, it is that under [`Self::helper`].
    pub(super) fn transform(self, node: &ufbx::Node, has_helper: bool) -> NodeTrs {
        let mut own = self.stated(node);
        let Some(parent) = evaded_parent(node) else { return own };
        own.scale *= scaled_by(node).map_or(DVec3::ONE, |other| self.inherited_scale(other));
        if has_helper {
            own.translation *= self.inherited_scale(parent);
        } else {
            own.scale *= self.helper(node).scale;
        }
        own
    }

    /// Takes the parent's scale away.
    pub(super) fn helper(self, node: &ufbx::Node) -> NodeTrs {
        let scale = evaded_parent(node).map_or(DVec3::ONE, |parent| self.inherited_scale(parent));
        NodeTrs {
            scale: DVec3::select(scale.abs().cmplt(DVec3::splat(1e-9)), DVec3::ONE, scale.recip()),
            ..NodeTrs::IDENTITY
        }
    }
}

/// Whether the node moves, and is exempt from a scale that is ever uneven.
pub(super) fn needs_helper(node: &ufbx::Node, takes: &[Curves]) -> bool {
    let Some(parent) = evaded_parent(node) else { return false };
    let is_uneven = |instant: Instant| {
        let scale = instant.inherited_scale(parent);
        scale.max_element() - scale.min_element() > 1e-5 * scale.abs().max_element()
    };
    takes.iter().any(|curves| {
        let times = curves.scale_times(parent);
        let turns = curves.of(&node.element, &TRANSFORM).next().is_some();
        (turns && is_uneven(Instant(None)))
            || times.into_iter().any(|time| is_uneven(Instant(Some((&curves.stack.anim, time)))))
    })
}

/// `placed` is by the number of each of the file's nodes.
pub(super) fn add_clips(
    scene: &ufbx::SceneRoot,
    takes: &[Curves],
    placed: &[Placed],
    source: &SourceFile,
    model: &mut Model,
    problems: &mut Problems,
) -> Result<(), Error> {
    let ids: FxHashSet<_> = takes.iter().flat_map(|curves| curves.by_element.keys()).collect();
    let moving = scene.nodes.iter().zip(placed).filter(|(node, _)| ids.contains(&node.element.element_id));
    let baker = Baker::new(model, &moving.map(|(_, placed)| placed.node).collect::<Vec<_>>(), source);
    let mut baked = Vec::new();
    for (index, curves) in takes.iter().enumerate() {
        let take = curves.take(index, source);
        let is_in_order = |curve: &ufbx::AnimCurve| curve.keyframes.is_sorted_by(|a, b| a.time <= b.time);
        if !curves.by_element.values().flatten().all(|(_, curve)| is_in_order(curve)) {
            baker.note_unsound_keys();
        }
        // Only the whole scene may be shared between threads, so each finds its node and its take there.
        let stack = curves.stack.element.typed_id as usize;
        let plans: Vec<_> = scene.nodes.iter().map(|node| KeyTimes::of(node, curves)).collect();
        let bake = |(number, times): (usize, &KeyTimes)| {
            source.check_cancelled()?;
            let anim = &scene.anim_stacks[stack].anim;
            Ok(times.bake(&scene.nodes[number], anim, placed[number], &baker, &take))
        };
        let all: Vec<_> = plans.par_iter().enumerate().skip(1).map(bake).collect::<Result<_, Error>>()?;
        baked.extend(all.into_iter().flatten());
        source.report_progress(0.8 + 0.2 * (index + 1) as f32 / takes.len() as f32)?;
    }
    baker.report(source, problems);
    baking::attach(model, baked);

    let kept =
        TRANSFORM.into_iter().chain(VISIBILITY).chain(WEIGHT).chain(LIGHT).chain(LENS).chain([LAYER_WEIGHT]);
    let kept: FxHashSet<_> =
        kept.chain(scene.blend_channels.iter().map(|slider| &*slider.element.name)).collect();
    let curves = takes.iter().flat_map(|curves| curves.by_element.values().flatten());
    let lost: BTreeSet<_> =
        curves.filter(|(name, curve)| varies(curve) && !kept.contains(name)).map(|&(name, _)| name).collect();
    baking::note_left_out(&Vec::from_iter(lost), source, problems);
    Ok(())
}

/// When each thing about a node has keys, in one take.
struct KeyTimes {
    transform: Vec<f64>,
    /// The key times of the scales that the node is exempt from, or takes on.
    other_scales: Vec<f64>,
    visibility: Vec<f64>,
    weights: Vec<f64>,
    light: Vec<f64>,
    /// With the property that sets the camera's angle.
    lens: Option<(&'static str, Vec<f64>)>,
}

impl KeyTimes {
    fn of(node: &ufbx::Node, curves: &Curves) -> Self {
        let sliders = node.mesh.iter().flat_map(|mesh| deformers::sliders_of(mesh));
        let lens = |camera: &ufbx::Ref<ufbx::Camera>| {
            let name = LENS.into_iter().find(|&name| curves.of(&camera.element, &[name]).any(varies))?;
            Some((name, curves.times(&camera.element, &[name])))
        };
        let others = evaded_parent(node).into_iter().chain(scaled_by(node));
        // Maya keys every node as visible, and layers can mix those keys into anything.
        let switches =
            !node.visible || curves.of(&node.element, &VISIBILITY).any(|curve| curve.min_value <= 0.0);
        let slider_times = |slider: &ufbx::BlendChannel| {
            // Older files have the keys on the mesh, under the slider's name.
            let holders = node.mesh.iter().map(|mesh| &mesh.element).chain([&node.element]);
            let older = holders.flat_map(|holder| curves.times(holder, &[&slider.element.name]));
            older.chain(curves.times(&slider.element, &WEIGHT)).collect::<Vec<_>>()
        };
        Self {
            transform: curves.times(&node.element, &TRANSFORM),
            other_scales: others.flat_map(|other| curves.scale_times(other)).collect(),
            visibility: if switches { curves.times(&node.element, &VISIBILITY) } else { Vec::new() },
            weights: sliders.flat_map(slider_times).collect(),
            light: node.light.iter().flat_map(|light| curves.times(&light.element, &LIGHT)).collect(),
            lens: node.camera.as_ref().and_then(lens),
        }
    }

    fn bake(
        &self,
        node: &ufbx::Node,
        anim: &ufbx::Anim,
        placed: Placed,
        baker: &Baker,
        take: &Take,
    ) -> Vec<Baked> {
        let (at, mut baked) = (|time| Instant(Some((anim, time))), Vec::new());
        if let Some(helper) = placed.helper {
            let (mut track, rest) = (baker.track(take, helper), Instant(None).helper(node));
            track.add_transforms(&rest, &self.other_scales, |time| Some(at(time).helper(node)));
            baked.push(track.finish(rest));
        }
        let has_helper = placed.helper.is_some();
        let (mut track, rest) = (baker.track(take, placed.node), Instant(None).transform(node, has_helper));
        let times = [&self.transform[..], &self.other_scales].concat();
        if !times.is_empty() {
            track.add_transforms(&rest, &times, |time| Some(at(time).transform(node, has_helper)));
        }
        if let Some(mesh) = node.mesh.as_ref().filter(|_| !self.weights.is_empty()) {
            let value_at = |time| deformers::weights(mesh, |slider| slider.evaluate_blend_weight(anim, time));
            track.add_weights(&self.weights, value_at);
        }
        self.bake_looks(node, anim, &mut track);
        baked.push(track.finish(rest));
        baked
    }

    fn bake_looks(&self, node: &ufbx::Node, anim: &ufbx::Anim, track: &mut Track) {
        let value = |element: &ufbx::Element, name: &str, time| {
            let ufbx::Vec4 { x, y, z, .. } = ufbx::evaluate_prop(anim, element, name, time).value_vec4;
            DVec3::new(x, y, z)
        };
        if !self.visibility.is_empty() {
            track.add_visibility(&self.visibility, |time| value(&node.element, VISIBILITY[0], time).x > 0.0);
        }
        if let Some(own) = node.light.as_ref().filter(|own| own.cast_light && !self.light.is_empty()) {
            let kind = read_light(own).kind;
            track.add_light(&self.light, |time| {
                let [percent, color] = LIGHT.map(|name| value(&own.element, name, time));
                light(kind, color.as_vec3().to_array(), percent.x / 100.0)
            });
        }
        if let (Some(own), Some((name, times))) = (&node.camera, &self.lens) {
            // Whichever property has the keys, the picture's height grows in line with this.
            let spread =
                |value: f64| if *name == LENS[0] { value.recip() } else { (value.to_radians() / 2.0).tan() };
            let at_rest =
                spread(own.element.props.find_prop(name).map_or(f64::NAN, |stated| stated.value_vec4.x));
            track.add_camera(times, |time| {
                let mut camera = read_camera(own, 1.0);
                if let Lens::Perspective { angle, .. } = &mut camera.lens {
                    let factor = spread(value(&own.element, name, time).x) / at_rest;
                    *angle = (2.0 * ((*angle / 2.0).tan() * factor).atan()).clamp(1e-3, 3.1);
                }
                camera
            });
        }
    }
}
