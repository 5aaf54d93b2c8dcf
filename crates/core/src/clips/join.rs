//! Brings a file's clips over to a scene's nodes of the same names.
//!
//! A joint within a skeleton takes its partner's turn as it is. The skeleton's root is brought from the other
//! file's axes into this one's. Lengths are scaled as the bones are, which covers units and a taller figure alike.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::pairing::partners;
use crate::asset::{Channel, Clip, Interpolation, Owner};
use crate::component::{Animation, GltfNode, NodeTrs, Skin};
use crate::document::NodeBetween;
use crate::geometry::median;
use crate::model::{Convention, ListedClip, Model};
use crate::scene::{IdSet, NodeId, Scene};

pub(crate) struct Joined {
    pub clips: Vec<Arc<Clip>>,
    pub animations: Vec<(NodeId, Animation)>,
    pub between: Vec<NodeBetween>,
    /// The file's animated nodes that found no partner.
    pub left_out: Vec<Arc<str>>,
    /// The scene's joints, in the skeletons that got clips, that found none.
    pub unmoved: Vec<Arc<str>>,
    /// Whether most bones point along other axes of their joints than their partners do.
    pub has_other_axes: bool,
}

/// One of the file's nodes, and its partner.
struct Pair {
    source: usize,
    node: NodeId,
    /// Both while no clip plays, in their own files.
    stated: NodeTrs,
    own: NodeTrs,
    /// The index of the pair that is the root of its skeleton.
    root: usize,
}

/// `scope` are the nodes that may get clips. `convention` is the scene's.
pub(crate) fn join(
    model: &Model,
    path: &Path,
    scene: &Scene,
    scope: &[NodeId],
    convention: Option<Convention>,
) -> Joined {
    let in_scope: IdSet = scope.iter().copied().collect();
    let bones: Vec<_> =
        scene.bones().iter().map(|bone| bone.joint).filter(|&joint| in_scope.contains(joint)).collect();
    let is_bone: IdSet = bones.iter().copied().collect();
    let partners = partners(model, &moving_nodes(model), scene, scope, &bones);
    let pairs = pairs(model, &partners, scene, scope, &is_bone);
    let (listed, worlds) = (model.clips(), model.world_transforms());
    let clips = new_clips(&listed, path, &scene.clips());
    let clips_of_file = || listed.iter().zip(&clips);

    let (mut animations, mut between, mut has_other_axes) = (Vec::new(), Vec::new(), false);
    let mut is_paired: Vec<_> = partners.iter().map(|own| !own.is_empty()).collect();
    let mut skeletons = FxHashMap::<_, Vec<_>>::default();
    pairs.iter().for_each(|pair| skeletons.entry(pair.root).or_default().push(pair));
    for skeleton in skeletons.values() {
        let proportions = Proportions::of(&skeleton[1..]);
        has_other_axes |= proportions.has_other_axes;
        for (place, pair) in skeleton.iter().enumerate() {
            let transfer = match place {
                0 => {
                    let frame = parent_from_parent(pair, model, &worlds, scene, convention);
                    Transfer::for_root(pair, &proportions, frame)
                }
                _ => Transfer::within(pair, &proportions),
            };
            let mut added = Vec::new();
            for (from, to) in clips_of_file() {
                added.extend(transfer.channels(pair, model, from, to, is_bone.contains(pair.node)));
                added.extend(weights(pair, model, scene, from, to));
            }
            let had = scene.component::<Animation>(pair.node).map_or(Vec::new(), |own| own.channels.clone());
            if !added.is_empty() {
                animations.push((pair.node, Animation { rest: pair.own, channels: [had, added].concat() }));
            }
            if let Some(helper) =
                scale_helper(model, pair.source).filter(|&helper| partners[helper].is_empty())
            {
                let rest = rest_of(model, helper);
                let helper_pair = Pair { source: helper, stated: rest, own: NodeTrs::IDENTITY, ..**pair };
                let channels = clips_of_file()
                    .flat_map(|(from, to)| Transfer::NONE.channels(&helper_pair, model, from, to, true));
                let animation = Animation { rest: NodeTrs::IDENTITY, channels: channels.collect() };
                let name = model.nodes[helper].name.clone();
                between.push(NodeBetween { child: pair.node, name, animation });
                is_paired[helper] = true;
            }
        }
    }

    let animated = model.nodes.iter().zip(is_paired).filter(|(node, _)| node.components.has::<Animation>());
    let left_out = animated.filter(|&(_, is_paired)| !is_paired).map(|(node, _)| node.name.clone()).collect();
    let (paired, joints): (IdSet, _) = (pairs.iter().map(|pair| pair.node).collect(), scene.joints());
    let is_unmoved = |&joint: &NodeId| {
        joints.contains(joint)
            && !paired.contains(joint)
            && scene.ancestors(joint).any(|above| paired.contains(above))
    };
    let unmoved = bones.into_iter().filter(is_unmoved).map(|joint| scene.name(joint)).collect();
    Joined { clips, animations, between, left_out, unmoved, has_other_axes }
}

/// The nodes that have keyframes, and the joints. A joint without keyframes still has a pose to give.
fn moving_nodes(model: &Model) -> Vec<usize> {
    let skins = model.components::<Skin>();
    let joints: IdSet = skins.flat_map(Skin::joints).copied().collect();
    let mut moves: Vec<bool> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let is_joint =
            node.id.is_some_and(|id| joints.contains(id)) || node.parent.is_some_and(|parent| moves[parent]);
        moves.push(node.components.has::<Animation>() || (is_joint && node.shape.is_none()));
    }
    (0..moves.len()).filter(|&node| moves[node]).collect()
}

/// In the scene's order, so a skeleton's root comes before the rest of it.
fn pairs(
    model: &Model,
    partners: &[Vec<NodeId>],
    scene: &Scene,
    scope: &[NodeId],
    is_bone: &IdSet,
) -> Vec<Pair> {
    let sources: FxHashMap<_, _> = partners
        .iter()
        .enumerate()
        .flat_map(|(source, own)| own.iter().map(move |&node| (node, source)))
        .collect();
    let (mut pairs, mut places) = (Vec::<Pair>::new(), FxHashMap::default());
    for (node, source) in scope.iter().filter_map(|&node| Some((node, *sources.get(&node)?))) {
        // The node that holds a skeleton has other axes and another scale in each format, so it is no part of it.
        let is_alike = |&above: &NodeId| is_bone.contains(above) == is_bone.contains(node);
        let above = scene.ancestors(node).take_while(is_alike).find_map(|above| places.get(&above));
        let root = above.map_or(pairs.len(), |&above: &usize| pairs[above].root);
        let in_file =
            || NodeTrs::of(&scene.origin(node).map_or(scene.local(node), |own| own.local()), None, 1e-4);
        let own = scene.component::<Animation>(node).map(|animation| animation.rest).or_else(in_file);
        let own = own.unwrap_or(NodeTrs::IDENTITY);
        places.insert(node, pairs.len());
        pairs.push(Pair { source, node, stated: rest_of(model, source), own, root });
    }
    pairs
}

fn rest_of(model: &Model, node: usize) -> NodeTrs {
    let (local, animation) = (&model.nodes[node].local, model.nodes[node].components.get::<Animation>());
    animation
        .map(|own| own.rest)
        .or_else(|| NodeTrs::of(local, None, f64::INFINITY))
        .unwrap_or(NodeTrs::IDENTITY)
}

/// The node's parent, if all that it does is to scale this one child. The FBX reader makes such nodes.
fn scale_helper(model: &Model, node: usize) -> Option<usize> {
    let parent = model.nodes[node].parent.filter(|&parent| parent + 1 == node)?;
    let Animation { rest, channels } = model.nodes[parent].components.get()?;
    let is_still = |own: &Channel| {
        own.is_for(Channel::ROTATION) && own.values.values.chunks(4).all(|key| key[..3] == [0.0; 3])
    };
    let only_scales = channels.iter().all(|own| own.is_for(Channel::SCALE) || is_still(own));
    (only_scales && rest.translation == DVec3::ZERO && rest.rotation == DQuat::IDENTITY).then_some(parent)
}

/// From the space of the source's parent to that of its partner's parent, each as its own file has it.
fn parent_from_parent(
    pair: &Pair,
    model: &Model,
    worlds: &[DAffine3],
    scene: &Scene,
    convention: Option<Convention>,
) -> DAffine3 {
    let in_scene =
        || scene.ancestors(pair.node).fold(DAffine3::IDENTITY, |below, id| scene.local(id) * below);
    let (own_parent, own_convention) = scene
        .origin(pair.node)
        .map_or_else(|| (in_scene(), convention), |own| (own.parent_world(), own.source.convention));
    let converted = model.convention().zip(own_convention).map(|(from, to)| from.transform_to(to));
    let stated_parent = model.nodes[pair.source].parent.map(|parent| worlds[parent]);
    own_parent.inverse() * converted.unwrap_or_default() * stated_parent.unwrap_or_default()
}

/// Names such as `mixamo.com` say nothing, so the file's takes their place. Nor does a name that the only clips
/// of several files share.
fn new_clips(listed: &[ListedClip], path: &Path, known: &[ListedClip]) -> Vec<Arc<Clip>> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let first_index =
        known.iter().filter(|own| own.clip.is_added).map(|own| own.clip.index + 1).max().unwrap_or(0);
    let mut taken: Vec<_> = known.iter().map(|own| own.name.clone()).collect();
    let new = |(ListedClip { clip, .. }, index): (&ListedClip, usize)| {
        let says_nothing =
            |name: &str| name.contains("mixamo.com") || name.contains("Take 001") || name == "Unreal Take";
        let is_shared = |name: &str| listed.len() == 1 && taken.iter().any(|own| own == name);
        let stated = clip.stated_name().filter(|&name| !says_nothing(name) && !is_shared(name));
        let plain = stated.unwrap_or(&stem);
        let numbered =
            std::iter::once(plain.to_owned()).chain((2..).map(|number| format!("{plain} {number}")));
        let name = numbered.into_iter().find(|name| !taken.contains(name)).unwrap_or_default();
        taken.push(name.clone());
        Arc::new(Clip { index, is_added: true, ..Clip::clone(clip) }.named(&name))
    };
    listed.iter().zip(first_index..).map(new).collect()
}

/// How one skeleton's bones compare with those of the other.
struct Proportions {
    /// The typical length of a bone over that of its partner. `None` without bones.
    ratio: Option<f64>,
    /// Whether they are one skeleton, but for that ratio.
    is_same: bool,
    has_other_axes: bool,
}

impl Proportions {
    fn of(joints: &[&Pair]) -> Self {
        let all = joints.iter().map(|pair| (pair.own.translation, pair.stated.translation));
        let bones: Vec<_> =
            all.filter(|(own, stated)| (own.length() / stated.length()).is_normal()).collect();
        let ratio = median(bones.iter().map(|(own, stated)| own.length() / stated.length()));
        let share = |holds: &dyn Fn(DVec3, DVec3) -> bool| {
            bones.iter().filter(|&&(own, stated)| holds(own, stated)).count() as f64
                / bones.len().max(1) as f64
        };
        Self {
            ratio,
            is_same: share(&|own, stated| own.distance(stated * ratio.unwrap_or(1.0)) < own.length() / 100.0)
                >= 0.8,
            has_other_axes: share(&|own, stated| own.angle_between(stated) > 1.0) > 0.5,
        }
    }
}

/// What is done to a node's keyframes on the way to its partner.
struct Transfer {
    places: DAffine3,
    turn: DQuat,
    scale: DVec3,
}

impl Transfer {
    const NONE: Self = Self { places: DAffine3::IDENTITY, turn: DQuat::IDENTITY, scale: DVec3::ONE };

    fn within(pair: &Pair, proportions: &Proportions) -> Self {
        let mut places = DAffine3::from_scale(DVec3::splat(proportions.ratio.unwrap_or(1.0)));
        if !proportions.is_same {
            // The bone keeps its own length.
            places.translation = pair.own.translation - places.transform_vector3(pair.stated.translation);
        }
        Self { places, ..Self::NONE }
    }

    fn for_root(pair: &Pair, proportions: &Proportions, parent_from_parent: DAffine3) -> Self {
        let frame = NodeTrs::of(&parent_from_parent, None, f64::INFINITY).unwrap_or(NodeTrs::IDENTITY);
        let size = |trs: &NodeTrs| trs.scale.element_product().abs().cbrt();
        let factor = Some(size(&pair.own) / size(&pair.stated)).filter(|factor| (1e-9..1e9).contains(factor));
        // Some exporters put the unit into the root's scale. A smaller difference is a squash of the clip's own.
        let factor = factor.filter(|factor| !(0.5..2.0).contains(factor)).unwrap_or(1.0);
        let lengths = proportions.ratio.map_or(frame.scale, |ratio| DVec3::splat(ratio * factor));
        Self {
            places: NodeTrs { scale: lengths, ..frame }.affine(),
            turn: frame.rotation,
            scale: DVec3::splat(factor),
        }
    }

    /// The channels of the clip `from` that move the node or hide it. With `holds_pose`, what the clip leaves
    /// alone is brought over too, where the partner differs in it.
    fn channels(
        &self,
        pair: &Pair,
        model: &Model,
        from: &ListedClip,
        to: &Arc<Clip>,
        holds_pose: bool,
    ) -> Vec<Channel> {
        let stated = |property| {
            channel_of(model, pair.source, from, property)
                .map(|own| Channel { clip: to.clone(), ..own.clone() })
        };
        let parts = |trs: &NodeTrs| {
            [
                trs.translation.to_array().to_vec(),
                trs.unit_rotation().to_array().to_vec(),
                trs.scale.to_array().to_vec(),
            ]
        };
        let properties = [Channel::TRANSLATION, Channel::ROTATION, Channel::SCALE];
        let mut channels = Vec::from_iter(stated(Channel::VISIBLE));
        for ((property, at_rest), own) in
            properties.into_iter().zip(parts(&pair.stated)).zip(parts(&pair.own))
        {
            if let Some(channel) = stated(property).filter(|channel| channel.width() == own.len()) {
                channels.push(self.apply(&channel));
            } else if holds_pose {
                let values = at_rest.iter().map(|&part| part as f32).collect();
                let held =
                    Channel::new(to.clone(), Owner::Node, property, Interpolation::Linear, vec![0.0], values);
                let held = self.apply(&held);
                let size = own.iter().map(|part| part.abs()).fold(1e-9, f64::max);
                let differs = |(&new, own): (&f32, &f64)| (f64::from(new) - own).abs() > size * 1e-5;
                if held.values.values.iter().zip(&own).any(differs) {
                    channels.push(held);
                }
            }
        }
        channels
    }

    fn apply(&self, channel: &Channel) -> Channel {
        let turn = |value: &mut [f64]| (self.turn * DQuat::from_slice(value)).write_to_slice(value);
        let scale = |value: &mut [f64]| (self.scale * DVec3::from_slice(value)).write_to_slice(value);
        match &*channel.property {
            Channel::TRANSLATION => channel.mapped(
                |_, value| self.places.transform_point3(DVec3::from_slice(value)).write_to_slice(value),
                |slope| self.places.transform_vector3(DVec3::from_slice(slope)).write_to_slice(slope),
            ),
            Channel::ROTATION => channel.mapped(|_, value| turn(value), turn),
            _ => channel.mapped(|_, value| scale(value), scale),
        }
    }
}

fn channel_of<'a>(model: &'a Model, node: usize, clip: &ListedClip, property: &str) -> Option<&'a Channel> {
    let channels = &model.nodes[node].components.get::<Animation>()?.channels;
    channels.iter().find(|own| own.clip.id() == clip.id() && own.is_for(property))
}

/// Morph targets are paired by their names, or without those by their order.
fn weights(pair: &Pair, model: &Model, scene: &Scene, from: &ListedClip, to: &Arc<Clip>) -> Option<Channel> {
    let channel = channel_of(model, pair.source, from, Channel::WEIGHTS).filter(|own| own.width() > 0)?;
    let count = scene.shape(pair.node)?.mesh.at_rest().data().morph_targets.len();
    let (stated, own) =
        (model.nodes[pair.source].components.get::<GltfNode>(), scene.component::<GltfNode>(pair.node));
    let partner = |target: usize| match (own.as_ref().and_then(|own| own.target_name(target)), stated) {
        (Some(name), Some(stated)) => {
            (0..channel.width()).find(|&other| stated.target_name(other) == Some(name))
        }
        _ => (count == channel.width()).then_some(target),
    };
    let partners: Vec<_> = (0..count).map(partner).collect();
    partners.iter().flatten().next()?;
    let vectors = channel.values.values.chunks_exact(channel.width());
    let values =
        vectors.flat_map(|vector| partners.iter().map(|partner| partner.map_or(0.0, |other| vector[other])));
    let (times, interpolation) = (channel.times.values.clone(), channel.interpolation());
    Some(Channel::new(to.clone(), Owner::Node, Channel::WEIGHTS, interpolation, times, values.collect()))
}
