//! Finds keyframes for a curve that can only be asked for its values.
//!
//! If straight lines or steps between the file's own keys give the curve, those keys are all there is.
//! Otherwise stretches are halved until lines do. Splines are not used, since Blender ignores their slopes.

use pluck_model::asset::{Interpolation, KeyValue, interpolate};

/// A stretch is looked at this often for each second, so that a cycle or a full turn within it is seen.
const PROBES_PER_SECOND: f64 = 30.0;
const MOST_PROBES: usize = 1024;

pub(super) struct Curve<'a> {
    /// `None` where it is not finite.
    pub value_at: &'a dyn Fn(f64) -> Option<KeyValue>,
    /// Whether there is time to look more closely.
    pub may_refine: &'a dyn Fn() -> bool,
    /// As a distance between values, or for a rotation in radians.
    pub tolerance: f64,
    pub is_rotation: bool,
    /// No stretch is halved once it is this short, as that round a jump would be for ever.
    pub shortest: f64,
}

#[derive(Clone)]
pub(super) struct Key {
    pub time: f64,
    pub value: KeyValue,
}

impl Curve<'_> {
    /// `times` are those of the file's keys, rising.
    pub(super) fn keys(&self, times: &[f64]) -> (Interpolation, Vec<Key>) {
        let stated: Vec<_> = times.iter().filter_map(|&time| self.key_at(time)).collect();
        let all_fit = |kind| stated.array_windows().all(|[from, to]| self.fits(kind, from, to));
        let exact = [Interpolation::Linear, Interpolation::Step].into_iter().find(|&kind| all_fit(kind));
        let mut keys = Vec::from_iter(stated.first().cloned());
        for [from, to] in stated.array_windows() {
            if exact.is_none() {
                self.add_between(from, to, &mut keys);
            }
            keys.push(to.clone());
        }
        (exact.unwrap_or(Interpolation::Linear), self.without_repeats(keys))
    }

    /// Whether two values differ only by rounding.
    pub(super) fn is_same(&self, one: &[f64], other: &[f64]) -> bool {
        self.distance(one, other) <= self.tolerance / 100.0
    }

    fn key_at(&self, time: f64) -> Option<Key> {
        Some(Key { time, value: (self.value_at)(time)? })
    }

    fn distance(&self, one: &[f64], other: &[f64]) -> f64 {
        let apart =
            |sign: f64| one.iter().zip(other).map(|(a, b)| (a - sign * b).powi(2)).sum::<f64>().sqrt();
        if self.is_rotation { 2.0 * apart(1.0).min(apart(-1.0)) } else { apart(1.0) }
    }

    fn fits(&self, kind: Interpolation, from: &Key, to: &Key) -> bool {
        let span = to.time - from.time;
        if span <= self.shortest || !(self.may_refine)() {
            return true;
        }
        let count = ((span * PROBES_PER_SECOND).min(MOST_PROBES as f64) as usize).next_power_of_two().max(4);
        (1..count).map(|probe| probe as f64 / count as f64).all(|share| {
            let guess = match kind {
                Interpolation::Step => from.value.clone(),
                _ => interpolate(&from.value, &to.value, share, self.is_rotation),
            };
            let value = (self.value_at)(from.time + span * share);
            value.is_none_or(|value| self.distance(&value, &guess) <= self.tolerance)
        })
    }

    fn add_between(&self, from: &Key, to: &Key, keys: &mut Vec<Key>) {
        if !self.fits(Interpolation::Linear, from, to)
            && let Some(middle) = self.key_at(from.time + (to.time - from.time) / 2.0)
        {
            self.add_between(from, &middle, keys);
            keys.push(middle.clone());
            self.add_between(&middle, to, keys);
        }
    }

    /// Of a run of keys with one value, only the ends say anything.
    fn without_repeats(&self, keys: Vec<Key>) -> Vec<Key> {
        let mut kept: Vec<Key> = Vec::with_capacity(keys.len());
        for key in keys {
            if let [.., first, last] = &kept[..]
                && self.is_same(&first.value, &last.value)
                && self.is_same(&first.value, &key.value)
            {
                kept.pop();
            }
            kept.push(key);
        }
        kept
    }
}
