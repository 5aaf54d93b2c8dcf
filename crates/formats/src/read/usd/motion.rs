//! What changes over the stage's time, as one clip.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DQuat};
use openusd::sdf::Path;
use openusd::usd::Stage;
use pluck_model::asset::Clip;
use pluck_model::component::NodeTrs;
use pluck_model::geometry::inverse_of;
use pluck_model::model::{Convention, Model};
use rustc_hash::FxHashMap;

use super::lights_and_cameras::{read_camera, read_light};
use super::prim_at::PrimAt;
use super::skinning::{self, Skeleton, Slider};
use super::transform::{Transform, world_of};
use crate::Error;
use crate::read::SourceFile;
use crate::read::baking::{self, Baked, Baker, Take};
use crate::read::builder::ModelBuilder;
use crate::read::problems::Problems;

pub(super) const JOINT_VALUES: [&str; 3] = ["translations", "rotations", "scales"];
pub(super) const INSTANCE_VALUES: [&str; 4] = ["positions", "orientations", "orientationsf", "scales"];

/// A node that has more to it than its shape. These are dealt with once all nodes are there.
#[derive(Clone)]
pub(super) struct Mover {
    node: usize,
    /// How far the node comes after the one that it is a copy of.
    shift: usize,
    prim: PrimAt,
    role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    /// A prim of this type that has attributes with samples.
    Animated(Rc<str>),
    Skeleton(Rc<Skeleton>),
    /// A mesh, with the prim that has its joint indices.
    Skinned(Path),
    Morphed(Rc<[Slider]>),
    /// The point with this index of a point instancer.
    Instance(usize),
}

/// The stage's movers, in the order of their nodes.
#[derive(Default)]
pub(super) struct Movers(Vec<Mover>);

/// Whether the clip has the changes of this attribute of a prim of the type `kind`.
pub(super) fn is_kept(kind: &str, name: &str) -> bool {
    let own_name = name.strip_prefix("inputs:").unwrap_or(name);
    match kind {
        _ if name.starts_with("xformOp:") || ["visibility", "extent", "extentsHint"].contains(&name) => true,
        "SkelAnimation" => JOINT_VALUES.contains(&name) || name == "blendShapeWeights",
        "PointInstancer" => INSTANCE_VALUES.contains(&name),
        "Camera" => ["focalLength", "verticalAperture"].contains(&name),
        _ => kind.ends_with("Light") && ["intensity", "exposure", "color"].contains(&own_name),
    }
}

impl Movers {
    pub(super) fn add(&mut self, node: usize, prim: &PrimAt, role: Role) {
        self.0.push(Mover { node, shift: 0, prim: prim.clone(), role });
    }

    /// Copies the movers of `nodes`, which have been copied to `shift` further on.
    pub(super) fn copy(&mut self, nodes: &Range<usize>, shift: usize) {
        let [first, end] = [nodes.start, nodes.end].map(|node| self.0.partition_point(|own| own.node < node));
        let copy = |own: &Mover| Mover { node: own.node + shift, shift: own.shift + shift, ..own.clone() };
        let copies: Vec<_> = self.0[first..end].iter().map(copy).collect();
        self.0.extend(copies);
    }

    /// Whether a node after this one has keyframes of its own.
    pub(super) fn has_animated_after(&self, node: usize) -> bool {
        self.0.iter().rev().take_while(|own| own.node > node).any(|own| matches!(own.role, Role::Animated(_)))
    }

    /// The last node may have gone, and its parent have taken its shape. `node_count` are left.
    pub(super) fn follow_merge(&mut self, node_count: usize) {
        self.0.iter_mut().rev().take_while(|own| own.node == node_count).for_each(|own| own.node -= 1);
    }

    /// Forgets those whose nodes have been taken back.
    pub(super) fn truncate(&mut self, node_count: usize) {
        self.0.truncate(self.0.partition_point(|own| own.node < node_count));
    }

    pub(super) fn add_deformers(&self, builder: &mut ModelBuilder) {
        let mut skeletons = FxHashMap::default();
        for Mover { node, shift, prim, role } in &self.0 {
            if let Role::Skeleton(skeleton) = role {
                skeletons.insert((prim.path().clone(), *shift), (*node, skeleton));
            }
        }
        for Mover { node, shift, prim, role } in &self.0 {
            if let Role::Morphed(sliders) = role {
                let animation =
                    skinning::skeleton_of(prim).and_then(|skeleton| skinning::animation_of(&skeleton));
                let names = sliders.iter().flat_map(Slider::target_names).collect();
                builder.set_morphs(*node, names, &Slider::weights(sliders, animation.as_ref()));
            }
            let Role::Skinned(bound) = role else { continue };
            let joints = skinning::skeleton_of(prim).and_then(|skeleton| {
                let copy = |shift| skeletons.get(&(skeleton.path().clone(), shift));
                let &(skeleton_node, skeleton) = copy(*shift).or_else(|| copy(0))?;
                skeleton.joints_for(&prim.at(bound.clone()), skeleton_node)
            });
            match joints {
                Some(joints) => builder.set_skin(*node, &joints),
                None => builder.malformed(Some(*node), skinning::FAULTY),
            }
        }
    }

    pub(super) fn add_clip(
        &self,
        stage: &Stage,
        convention: Convention,
        source: &SourceFile,
        model: &mut Model,
        problems: &mut Problems,
    ) -> Result<(), Error> {
        let rate =
            Some(stage.time_codes_per_second()).filter(|rate| (1e-6..1e9).contains(rate)).unwrap_or(24.0);
        let mut timelines = FxHashMap::<Path, Option<Rc<Timeline>>>::default();
        let mut timeline_of = |mover: &Mover| {
            let prim = match &mover.role {
                Role::Animated(_) | Role::Instance(_) => mover.prim.clone(),
                Role::Skeleton(_) => skinning::animation_of(&mover.prim)?,
                Role::Morphed(_) => skinning::animation_of(&skinning::skeleton_of(&mover.prim)?)?,
                Role::Skinned(_) => return None,
            };
            timelines
                .entry(prim.path().clone())
                .or_insert_with(|| Timeline::of(&prim, rate).map(Rc::new))
                .clone()
        };
        let moving: Vec<_> = self.0.iter().filter_map(|mover| Some((mover, timeline_of(mover)?))).collect();
        let times = timelines.values().flatten().flat_map(|timeline| timeline.times(|_| true));
        let Some(last) = times.reduce(f64::max) else { return Ok(()) };
        let (start, end) = (stage.start_time_code() / rate, stage.end_time_code() / rate);
        let end = if end > start { end } else { last.max(start) };
        if !(0.0..1e9).contains(&(end - start)) {
            return Ok(());
        }
        let take = Take { clip: Arc::new(Clip::new(&source.name(), 0, &source.stem())), start, end };

        let mut nodes = Vec::new();
        for (Mover { node, role, .. }, _) in &moving {
            nodes.push(*node);
            if let Role::Skeleton(skeleton) = role {
                nodes.extend(skeleton.offsets.iter().map(|offset| node + offset));
            }
        }
        let (baker, mut baked) = (Baker::new(model, &nodes, source), Vec::new());
        for (mover, timeline) in &moving {
            source.check_cancelled()?;
            baked.extend(mover.bake(timeline, convention, &baker, &take));
        }
        baker.report(source, problems);
        baking::attach(model, baked);
        Ok(())
    }
}

impl Mover {
    fn bake(&self, timeline: &Timeline, convention: Convention, baker: &Baker, take: &Take) -> Vec<Baked> {
        let mut track = baker.track(take, self.node);
        let rest = track.rest();
        match &self.role {
            Role::Skeleton(skeleton) => return self.bake_joints(skeleton, timeline, baker, take),
            Role::Skinned(_) => {}
            Role::Instance(index) => {
                let times = timeline.times(|name| INSTANCE_VALUES.contains(&name));
                track.add_matrices(&times, |time| {
                    Some(timeline.transforms(time, instance_transforms).get(*index)?.affine())
                });
            }
            Role::Morphed(sliders) => {
                let times = timeline.times(|name| name == "blendShapeWeights");
                track.add_weights(&times, |time| Slider::weights(sliders, Some(&timeline.at(time))));
            }
            Role::Animated(kind) => {
                let times = timeline.times(|name| name.starts_with("xformOp:"));
                if !times.is_empty() {
                    track.add_matrices(&times, |time| local_of(&timeline.at(time), kind));
                }
                let is_visible = |time| !timeline.at(time).says("visibility", "invisible");
                track.add_visibility(&timeline.times(|name| name == "visibility"), is_visible);
                let times = timeline.times(|name| is_kept(kind, name) && !is_kept("", name));
                if !times.is_empty() {
                    track.add_camera(&times, |time| {
                        read_camera(&timeline.at(time), convention.metres_per_unit)
                    });
                    track.add_light(&times, |time| read_light(&timeline.at(time), kind));
                }
            }
        }
        vec![track.finish(rest)]
    }

    fn bake_joints(
        &self,
        skeleton: &Skeleton,
        timeline: &Timeline,
        baker: &Baker,
        take: &Take,
    ) -> Vec<Baked> {
        let (times, places) =
            (timeline.times(|name| JOINT_VALUES.contains(&name)), skinning::places_of(&skeleton.names));
        let at = |time| timeline.transforms(time, skinning::joint_transforms);
        let (names, rests) = (timeline.prim.texts("joints"), at(take.start));
        let bake = |(index, (name, rest)): (usize, (&String, &NodeTrs))| {
            let mut track = baker.track(take, self.node + skeleton.offsets[*places.get(&**name)?]);
            track.add_transforms(rest, &times, |time| at(time).get(index).copied());
            Some(track.finish(*rest))
        };
        let is_usable = |(_, (_, rest)): &(usize, (&String, &NodeTrs))| rest.affine().is_finite();
        names.iter().zip(rests.iter()).enumerate().filter(is_usable).filter_map(bake).collect()
    }
}

fn local_of(prim: &PrimAt, kind: &str) -> Option<DAffine3> {
    let Transform { matrix, ignores_parents } = Transform::of(prim, kind)?;
    let parent = prim.and_ancestors().nth(1).filter(|_| ignores_parents);
    Some(parent.map_or(Some(DAffine3::IDENTITY), |parent| inverse_of(&world_of(&parent)))? * matrix)
}

/// The transforms of a point instancer's points.
pub(super) fn instance_transforms(instancer: &PrimAt) -> Vec<NodeTrs> {
    let mut rotations = instancer.rotations("orientationsf");
    if rotations.is_empty() {
        rotations = instancer.rotations("orientations");
    }
    rotations.iter_mut().filter(|turn| !turn.is_finite()).for_each(|turn| *turn = DQuat::IDENTITY);
    instancer.transforms("positions", &rotations)
}

/// A prim that can be asked about any time, in seconds.
struct Timeline {
    prim: PrimAt,
    /// Time codes to a second.
    rate: f64,
    /// The attributes that have samples, with the times of those.
    samples: Vec<(String, Vec<f64>)>,
    /// Its joints or its points at each time that was asked for. All of them are asked for at the same times.
    transforms: RefCell<FxHashMap<u64, Rc<[NodeTrs]>>>,
}

impl Timeline {
    /// `None` if nothing that is kept of the prim changes.
    fn of(prim: &PrimAt, rate: f64) -> Option<Self> {
        let kind = prim.kind();
        let names =
            prim.property_names().iter().filter(|name| is_kept(&kind, name) && prim.is_animated(name));
        let seconds = |name: &str| {
            let all = prim.sample_times(name).into_iter().map(|code| code / rate);
            all.filter(|time| time.is_finite()).collect()
        };
        let samples: Vec<_> = names.map(|name| (name.clone(), seconds(name))).collect();
        (!samples.is_empty()).then(|| Self {
            prim: prim.for_sampling(),
            rate,
            samples,
            transforms: RefCell::default(),
        })
    }

    fn times(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<f64> {
        let wanted = self.samples.iter().filter(|(name, _)| is_wanted(name));
        wanted.flat_map(|(_, times)| times).copied().collect()
    }

    fn at(&self, seconds: f64) -> PrimAt {
        // A value that is held must change at its sample, however the division has rounded.
        self.prim.at_time(seconds * self.rate + 1e-9)
    }

    fn transforms(&self, seconds: f64, read: fn(&PrimAt) -> Vec<NodeTrs>) -> Rc<[NodeTrs]> {
        let mut known = self.transforms.borrow_mut();
        known.entry(seconds.to_bits()).or_insert_with(|| read(&self.at(seconds)).into()).clone()
    }
}
