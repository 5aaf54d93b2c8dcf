//! A channel's value between its keyframes, and edits of their times.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DQuat, DVec4};
use smallvec::SmallVec;

use super::{Array, Channel, ComponentType, Interpolation, Storage};

/// The numbers that an animated property has at one time.
pub type KeyValue = SmallVec<[f64; 4]>;

/// The value `share` of the way from one to another.
pub fn interpolate(from: &[f64], to: &[f64], share: f64, is_rotation: bool) -> KeyValue {
    if is_rotation && from.len() == 4 {
        return unit_rotation(from).slerp(unit_rotation(to), share).normalize().to_array().into();
    }
    from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
}

fn unit_rotation(parts: &[f64]) -> DQuat {
    DVec4::from_slice(parts).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

impl Channel {
    /// The time of its last keyframe.
    pub fn end(&self) -> f64 {
        self.times.values.last().filter(|time| time.is_finite()).map_or(0.0, |&time| time.max(0.0).into())
    }

    fn vectors_per_key(&self) -> usize {
        if self.is_cubic() { 3 } else { 1 }
    }

    /// How many numbers its value has. It is 0 if the times and the values don't go together.
    pub fn width(&self) -> usize {
        let (numbers, vectors) = (self.values.values.len(), self.times.values.len() * self.vectors_per_key());
        if vectors > 0 && numbers.is_multiple_of(vectors) { numbers / vectors } else { 0 }
    }

    /// Before the first keyframe it is that one's, and after the last likewise. `None` if it is damaged.
    pub fn value_at(&self, seconds: f64) -> Option<KeyValue> {
        let curve = Curve::of(self)?;
        Some(curve.value_at(seconds)).filter(|value| value.iter().all(|part| part.is_finite()))
    }

    /// The part within `range`, which then starts at 0.
    pub fn trimmed(&self, range: RangeInclusive<f64>) -> Self {
        let Some(curve) = Curve::of(self) else { return self.clone() };
        let (start, end) = range.into_inner();
        let (mut times, mut values) = (Vec::<f32>::new(), Vec::new());
        let inner =
            curve.times.iter().map(|&time| f64::from(time)).filter(|&time| start < time && time < end);
        for time in [start].into_iter().chain(inner).chain([end]) {
            let shifted = (time - start) as f32;
            if times.last().is_some_and(|&last| last >= shifted) {
                continue;
            }
            times.push(shifted);
            let vectors = match self.is_cubic() {
                true => vec![curve.slope_before(time), curve.value_at(time), curve.slope_after(time)],
                false => vec![curve.value_at(time)],
            };
            values.extend(vectors.into_iter().flatten().map(|part| part as f32));
        }
        self.with_keys(times, values)
    }

    /// The same movement, taking `factor` times as long.
    pub fn stretched(&self, factor: f64) -> Self {
        let times = self.times.values.iter().map(|&time| (f64::from(time) * factor) as f32).collect();
        let slower = self.mapped(|_, _| {}, |slope| slope.iter_mut().for_each(|part| *part /= factor));
        let stretched = Self { times: Arc::new(Array::of_floats(1, times)), ..slower };
        // Rounding may have put two keyframes at one time.
        stretched.repaired().unwrap_or(stretched)
    }

    /// With each keyframe's value changed by `value`, which is told its time, and each slope by `slope`.
    pub fn mapped(&self, value: impl Fn(f64, &mut [f64]), slope: impl Fn(&mut [f64])) -> Self {
        let Some(curve) = Curve::of(self) else { return self.clone() };
        let (per_key, mut values) = (self.vectors_per_key(), Vec::with_capacity(curve.values.len()));
        for index in 0..curve.times.len() * per_key {
            let mut vector = curve.vector(index);
            if index % per_key == per_key / 2 {
                value(curve.times[index / per_key].into(), &mut vector);
            } else {
                slope(&mut vector);
            }
            values.extend(vector.into_iter().map(|part| part as f32));
        }
        Self { times: self.times.clone(), ..self.with_keys(Vec::new(), values) }
    }

    /// With its keyframes in order, and without those that are not finite, come before 0 or repeat a time.
    /// `None` if it is sound as it is.
    pub fn repaired(&self) -> Option<Self> {
        let curve = Curve::of(self)?;
        let stride = curve.width * self.vectors_per_key();
        let keys = || curve.times.iter().copied().zip(curve.values.chunks_exact(stride));
        let is_sound = |&(time, values): &(f32, &[f32])| {
            time >= 0.0 && time.is_finite() && values.iter().all(|part| part.is_finite())
        };
        if curve.times.is_sorted_by(|a, b| a < b) && keys().all(|key| is_sound(&key)) {
            return None;
        }
        let mut kept: Vec<_> = keys().filter(is_sound).collect();
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        kept.dedup_by_key(|key| key.0);
        let values = kept.iter().flat_map(|key| key.1).copied().collect();
        Some(self.with_keys(kept.iter().map(|key| key.0).collect(), values))
    }

    fn with_keys(&self, times: Vec<f32>, values: Vec<f32>) -> Self {
        let is_switch = self.values.storage == Storage::plain(ComponentType::U8);
        let storage = if is_switch { self.values.storage } else { Storage::FLOAT };
        Self {
            times: Arc::new(Array::of_floats(1, times)),
            values: Arc::new(Array { width: self.values.width, storage, values }),
            ..self.clone()
        }
    }
}

/// A channel whose times and values go together.
struct Curve<'a> {
    times: &'a [f32],
    values: &'a [f32],
    width: usize,
    interpolation: Interpolation,
    is_rotation: bool,
}

impl<'a> Curve<'a> {
    fn of(channel: &'a Channel) -> Option<Self> {
        Some(Self {
            width: Some(channel.width()).filter(|&width| width > 0)?,
            times: &channel.times.values,
            values: &channel.values.values,
            interpolation: channel.interpolation(),
            is_rotation: channel.is_for(Channel::ROTATION),
        })
    }

    fn vector(&self, index: usize) -> KeyValue {
        self.values[index * self.width..][..self.width].iter().map(|&part| f64::from(part)).collect()
    }

    fn value_of(&self, key: usize) -> KeyValue {
        self.vector(if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key })
    }

    fn value_at(&self, seconds: f64) -> KeyValue {
        // In single precision, so that the time of a keyframe reaches that keyframe.
        let next = self.times.partition_point(|&time| time <= seconds as f32);
        let Some((share, span)) = self.place_before(next, seconds) else {
            return self.value_of(next.saturating_sub(1));
        };
        match self.interpolation {
            Interpolation::Step => self.value_of(next - 1),
            Interpolation::Linear => {
                interpolate(&self.value_of(next - 1), &self.value_of(next), share, self.is_rotation)
            }
            Interpolation::Cubic => {
                let (square, cube) = (share * share, share * share * share);
                let arrived = 3.0 * square - 2.0 * cube;
                let leaving = (cube - 2.0 * square + share) * span;
                self.hermite(next, [1.0 - arrived, leaving, (cube - square) * span, arrived])
            }
        }
    }

    fn slope_before(&self, seconds: f64) -> KeyValue {
        self.slope(self.times.partition_point(|&time| time < seconds as f32), seconds)
    }

    fn slope_after(&self, seconds: f64) -> KeyValue {
        self.slope(self.times.partition_point(|&time| time <= seconds as f32), seconds)
    }

    /// The slope of a cubic curve, in the stretch that ends at the keyframe `next`.
    fn slope(&self, next: usize, seconds: f64) -> KeyValue {
        let Some((share, span)) = self.place_before(next, seconds) else {
            return KeyValue::from_elem(0.0, self.width);
        };
        let (square, arriving) = (share * share, 6.0 * (share - share * share) / span);
        let leaving = 3.0 * square - 4.0 * share + 1.0;
        self.hermite(next, [-arriving, leaving, 3.0 * square - 2.0 * share, arriving])
    }

    /// How far `seconds` is through the stretch that ends at the keyframe `next`, and how long that is.
    fn place_before(&self, next: usize, seconds: f64) -> Option<(f64, f64)> {
        let start = f64::from(*self.times.get(next.checked_sub(1)?)?);
        let span = f64::from(*self.times.get(next)?) - start;
        Some((((seconds - start) / span).clamp(0.0, 1.0), span))
    }

    /// A mixture of the value and the slope after one keyframe, and the slope and the value at the next.
    fn hermite(&self, next: usize, weights: [f64; 4]) -> KeyValue {
        let vectors = self.values[(3 * next - 2) * self.width..].chunks_exact(self.width);
        let mut sum = KeyValue::from_elem(0.0, self.width);
        for (vector, weight) in vectors.zip(weights) {
            sum.iter_mut().zip(vector).for_each(|(sum, &part)| *sum += f64::from(part) * weight);
        }
        sum
    }
}
