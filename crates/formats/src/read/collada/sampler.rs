//! A `<sampler>`: keys, and how to get from one to the next.

use glam::DVec2;
use pluck_model::asset::interpolate;
use pluck_model::component::NodeTrs;

use super::controllers::matrix;
use super::sources::Values;

pub(super) struct Sampler {
    /// The keys, in order of time.
    pub keys: Vec<Key>,
    /// Whether the file's keys were in order, and finite.
    pub is_sound: bool,
}

pub(super) struct Key {
    pub time: f64,
    value: Vec<f64>,
    kind: Kind,
    /// The handles before it and after it. Each has a time and a value for each number, or only a value.
    handles: [Vec<f64>; 2],
}

#[derive(Clone, Copy)]
enum Kind {
    Linear,
    Step,
    Bezier,
    Hermite,
}

impl Sampler {
    /// `input` finds the source of a semantic.
    pub(super) fn read<'a>(input: impl Fn(&str) -> Option<Values<'a>>) -> Option<Self> {
        let times = input("INPUT")?.numbers();
        let [values, before, after] = ["OUTPUT", "IN_TANGENT", "OUT_TANGENT"]
            .map(|own| input(own).map(Values::numbers).unwrap_or_default());
        let kinds: Vec<_> = input("INTERPOLATION").into_iter().flat_map(Values::names).collect();
        if times.is_empty() || values.len() < times.len() {
            return None;
        }
        let part = |list: &[f64], key: usize| {
            list[key * (list.len() / times.len())..][..list.len() / times.len()].to_vec()
        };
        let key = |(key, &time): (usize, &f64)| Key {
            time,
            value: part(&values, key),
            kind: match kinds.get(key).or(kinds.first()).copied() {
                Some("STEP") => Kind::Step,
                Some("BEZIER") => Kind::Bezier,
                Some("HERMITE") => Kind::Hermite,
                _ => Kind::Linear,
            },
            handles: [part(&before, key), part(&after, key)],
        };
        let mut keys: Vec<_> = times.iter().enumerate().map(key).collect();
        keys.retain(|key| key.time.abs() < 1e9 && key.value.iter().all(|part| part.is_finite()));
        let is_sound = keys.len() == times.len() && times.is_sorted();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        (!keys.is_empty()).then_some(Self { keys, is_sound })
    }

    pub(super) fn value_at(&self, time: f64) -> Vec<f64> {
        let next = self.keys.partition_point(|key| key.time <= time);
        let (Some(from), Some(to)) = (next.checked_sub(1).map(|key| &self.keys[key]), self.keys.get(next))
        else {
            return self.keys[next.saturating_sub(1)].value.clone();
        };
        let share = (time - from.time) / (to.time - from.time);
        let linear = || {
            between_matrices(from, to, share)
                .unwrap_or_else(|| interpolate(&from.value, &to.value, share, false).to_vec())
        };
        match from.kind {
            Kind::Step => from.value.clone(),
            Kind::Linear => linear(),
            Kind::Bezier | Kind::Hermite => {
                let curved: Option<_> =
                    (0..from.value.len()).map(|part| on_spline(from, to, part, time)).collect();
                curved.unwrap_or_else(linear)
            }
        }
    }
}

/// A mixture of two matrices' numbers would shrink what turns. Every program mixes their parts instead.
fn between_matrices(from: &Key, to: &Key, share: f64) -> Option<Vec<f64>> {
    let parts = |key: &Key| NodeTrs::of(&matrix(key.value.as_slice().try_into().ok()?), None, 1e-3);
    let (from, to) = (parts(from)?, parts(to)?);
    let between = NodeTrs {
        translation: from.translation.lerp(to.translation, share),
        rotation: from.rotation.slerp(to.rotation, share),
        scale: from.scale.lerp(to.scale, share),
    };
    Some(glam::DMat4::from(between.affine()).transpose().to_cols_array().into())
}

/// `None` if the keys lack their handles.
fn on_spline(from: &Key, to: &Key, part: usize, time: f64) -> Option<f64> {
    let (start, end) = (DVec2::new(from.time, from.value[part]), DVec2::new(to.time, to.value[part]));
    let control = |handles: &[f64], key: DVec2, towards: f64| {
        let third = (end.x - start.x) / 3.0 * towards;
        let has_times = handles.len() == 2 * from.value.len();
        let value = *handles.get(if has_times { 2 * part + 1 } else { part })?;
        Some(match from.kind {
            Kind::Hermite if has_times => key + DVec2::new(handles[2 * part], value) * towards / 3.0,
            Kind::Hermite => key + DVec2::new(third, value * towards / 3.0),
            _ if has_times => DVec2::new(handles[2 * part], value),
            _ => DVec2::new(key.x + third, value),
        })
    };
    let controls = [control(&from.handles[1], start, 1.0)?, control(&to.handles[0], end, -1.0)?];
    let [leaving, arriving] = controls.map(|point| point.with_x(point.x.max(start.x).min(end.x)));
    let at = |s: f64| {
        let t = 1.0 - s;
        start * t * t * t + leaving * 3.0 * t * t * s + arriving * 3.0 * t * s * s + end * s * s * s
    };
    // The time is on the curve too, and rises along it.
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..32 {
        let middle = f64::midpoint(low, high);
        if at(middle).x < time { low = middle } else { high = middle }
    }
    Some(at(low).y)
}
