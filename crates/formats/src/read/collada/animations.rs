//! Animations, as clips. Without `<animation_clip>` elements, all of them together are one.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::Clip;
use pluck_model::model::{Model, ProblemKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::nodes::Placed;
use super::sampler::Sampler;
use super::sources::{self, Values};
use super::{File, label, transforms};
use crate::Error;
use crate::read::SourceFile;
use crate::read::baking::{self, Baked, Baker, Take};
use crate::read::problems::Problems;
use crate::read::xml::{self, Element};

/// A `<channel>`. Its target is such as `Arm/rotateZ.ANGLE`, `Arm/transform` or `face-weights(2)`.
struct Curve {
    /// The index of its element.
    index: usize,
    id: String,
    sid: String,
    /// Which of the target's numbers it sets, if not all.
    member: Option<usize>,
    sampler: Sampler,
}

impl Curve {
    fn read(channel: Element, parts: &FxHashMap<String, Element>) -> Option<Self> {
        let sampler = *parts.get(&sources::referred_id(channel, "source")?)?;
        let input = |semantic: &str| {
            Some(Values(
                *parts.get(&sources::referred_id(sources::input_element(sampler, semantic)?, "source")?)?,
            ))
        };
        let target = channel.attribute("target")?;
        let (path, member) = split_member(target.trim());
        let (id, sid) = path.split_once('/').unwrap_or((path, ""));
        let sid = sid.rsplit('/').next().unwrap_or_default();
        Some(Self {
            index: channel.index,
            id: id.into(),
            sid: sid.into(),
            member,
            sampler: Sampler::read(input)?,
        })
    }

    fn apply(&self, numbers: &mut [f64], time: f64) {
        let targets = numbers.iter_mut().skip(self.member.unwrap_or(0));
        targets.zip(self.sampler.value_at(time)).for_each(|(number, value)| *number = value);
    }
}

fn split_member(target: &str) -> (&str, Option<usize>) {
    if let Some((path, rest)) = target.split_once('(').filter(|_| target.ends_with(')')) {
        let mut indices =
            rest.split(['(', ')']).filter_map(|index| index.parse::<u16>().ok().map(usize::from));
        // Of a matrix's two indices, exporters write the column first.
        return (path, indices.next().map(|first| first + 4 * indices.next().unwrap_or(0)));
    }
    let member = |(path, name)| Some((path, ["X", "Y", "Z", "ANGLE"].iter().position(|&own| own == name)?));
    target.rsplit_once('.').and_then(member).map_or((target, None), |(path, member)| (path, Some(member)))
}

pub(super) fn add_clips(
    file: &File,
    placed: &[Placed],
    source: &SourceFile,
    model: &mut Model,
    problems: &mut Problems,
) -> Result<(), Error> {
    let elements: Vec<_> =
        file.root.children_named("library_animations").flat_map(Element::descendants).collect();
    let parts =
        elements.iter().filter_map(|&part| Some((part.attribute("id")?.into_owned(), part))).collect();
    let channels: Vec<_> = elements.into_iter().filter(|element| element.name() == "channel").collect();
    let mut curves = Vec::new();
    let read: Vec<_> = channels.par_iter().map(|&own| Curve::read(own, &parts)).collect();
    for (channel, curve) in channels.iter().zip(read) {
        match curve {
            Some(curve) => curves.push(curve),
            None => problems
                .add(channel.problem(ProblemKind::Malformed, "an animation lacks its keys; it is left out")),
        }
    }
    if curves.is_empty() {
        return Ok(());
    }

    let by_id = |curves: &[&'_ Curve]| {
        let mut places = FxHashMap::<String, Vec<usize>>::default();
        for (place, curve) in curves.iter().enumerate() {
            places.entry(curve.id.clone()).or_default().push(place);
        }
        places
    };
    let all = by_id(&curves.iter().collect::<Vec<_>>());
    let moving: Vec<_> = placed.iter().filter(|own| own.ids().any(|id| all.contains_key(&*id))).collect();
    let baker = Baker::new(model, &moving.iter().map(|own| own.node).collect::<Vec<_>>(), source);
    if curves.iter().any(|curve| !curve.sampler.is_sound) {
        baker.note_unsound_keys();
    }
    let (mut baked, mut used) = (Vec::new(), BTreeSet::new());
    for (take, own) in takes(file, &curves, &parts, source) {
        let places = by_id(&own);
        let bake = |placed: &&Placed| {
            source.check_cancelled()?;
            let of_id = |id: &str| places.get(id).into_iter().flatten().map(|&place| own[place]).collect();
            Ok(bake(placed, of_id, &baker, &take))
        };
        for (track, curves) in moving.par_iter().map(bake).collect::<Result<Vec<_>, Error>>()? {
            baked.push(track);
            used.extend(curves);
        }
    }
    baker.report(source, problems);
    baking::attach(model, baked);
    let varies = |curve: &&Curve| curve.sampler.keys.len() > 1 && !used.contains(&curve.index);
    let lost: Vec<_> =
        curves.iter().filter(varies).map(|curve| format!("{}/{}", curve.id, curve.sid)).collect();
    baking::note_left_out(&lost, source, problems);
    Ok(())
}

/// Each clip, with the curves that play in it.
fn takes<'c>(
    file: &File,
    curves: &'c [Curve],
    parts: &FxHashMap<String, Element>,
    source: &SourceFile,
) -> Vec<(Take, Vec<&'c Curve>)> {
    let mut takes = Vec::new();
    let mut add = |name: &str, own: Vec<&'c Curve>, stated: [Option<f64>; 2]| {
        let times = || own.iter().flat_map(|curve| &curve.sampler.keys).map(|key| key.time);
        let start = stated[0].unwrap_or(times().fold(0.0, f64::min));
        let end = stated[1].filter(|&end| end > start).unwrap_or(times().fold(start, f64::max));
        takes.push((Take { clip: Arc::new(Clip::new(&source.name(), takes.len(), name)), start, end }, own));
    };
    let libraries = file.root.children_named("library_animation_clips");
    let mut has_clips = false;
    for clip in libraries.flat_map(|library| library.children_named("animation_clip")) {
        let instances = clip.children_named("instance_animation");
        let animations = instances.filter_map(|instance| parts.get(&sources::referred_id(instance, "url")?));
        let of_element = |element: Element| {
            Some(&curves[curves.binary_search_by_key(&element.index, |own| own.index).ok()?])
        };
        let own: Vec<_> =
            animations.flat_map(|animation| animation.descendants()).filter_map(of_element).collect();
        let time = |name| xml::numbers(&clip.attribute(name)?).next().filter(|time| time.abs() < 1e9);
        if !own.is_empty() {
            add(&label(clip).unwrap_or_default(), own, [time("start"), time("end")]);
            has_clips = true;
        }
    }
    if !has_clips {
        add(&source.stem(), curves.iter().collect(), [None; 2]);
    }
    takes
}

/// It also returns the curves that it has used.
fn bake<'c>(
    placed: &Placed,
    of_id: impl Fn(&str) -> Vec<&'c Curve>,
    baker: &Baker,
    take: &Take,
) -> (Baked, Vec<usize>) {
    let times_of = |curves: &[&Curve]| -> Vec<_> {
        curves.iter().flat_map(|own| &own.sampler.keys).map(|key| key.time).collect()
    };
    let (mut track, mut used) = (baker.track(take, placed.node), Vec::new());
    if let Some(element) = placed.element {
        let curves = of_id(&element.attribute("id").unwrap_or_default());
        let step_of = |step: Element<'_>| {
            let sid = step.attribute("sid");
            let own: Vec<_> =
                curves.iter().copied().filter(|curve| sid.as_deref() == Some(&curve.sid)).collect();
            (step.name().to_owned(), xml::numbers(step.text()).collect::<Vec<_>>(), own)
        };
        let steps: Vec<_> =
            element.children().filter(|step| transforms::KINDS.contains(&step.name())).map(step_of).collect();
        used.extend(steps.iter().flat_map(|(.., own)| own));
        let matrix_at = |time| {
            let mut product = DAffine3::IDENTITY;
            for (kind, stated, own) in &steps {
                let mut numbers = stated.clone();
                own.iter().for_each(|curve| curve.apply(&mut numbers, time));
                product *= transforms::of(kind, &numbers).unwrap_or_default();
            }
            Some(product)
        };
        if !used.is_empty() {
            track.add_matrices(&times_of(&used), matrix_at);
        }
        if let Some(&curve) = curves.iter().find(|curve| curve.sid == "visibility") {
            track.add_visibility(&times_of(&[curve]), |time| curve.sampler.value_at(time)[0] > 0.0);
            used.push(curve);
        }
    }
    if let Some(deformers) = &placed.deformers {
        let curves = of_id(&deformers.weights_id);
        track.add_weights(&times_of(&curves), |time| {
            let mut weights = deformers.weights.clone();
            curves.iter().for_each(|curve| curve.apply(&mut weights, time));
            weights
        });
        used.extend(curves);
    }
    let rest = track.rest();
    (track.finish(rest), used.into_iter().map(|curve| curve.index).collect())
}
