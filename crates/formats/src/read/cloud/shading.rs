//! Colours for points that have none: a grey for each one's intensity, or else a colour for its height.
//!
//! Both scales run from the 1st to the 99th percentile.

use glam::{DAffine3, DVec3, Vec3};
use pluck_model::asset::Array;
use rayon::prelude::*;

/// About this many points settle the range of intensities or heights.
const SAMPLES: usize = 1 << 16;
/// From low to high.
const HEIGHT_COLORS: [Vec3; 4] = [
    Vec3::new(0.16, 0.3, 0.6),
    Vec3::new(0.2, 0.62, 0.55),
    Vec3::new(0.85, 0.8, 0.35),
    Vec3::new(0.85, 0.35, 0.25),
];

/// What the colours of a cloud are made from.
pub(in crate::read) struct Tones<'a> {
    pub positions: &'a [DVec3],
    /// Empty, or one for each position.
    pub intensities: &'a [f32],
    pub pose: DAffine3,
}

pub(in crate::read) struct Shading {
    intensities: Range,
    heights: Range,
}

/// Leaves out the few points at either end, since one reflection or bird would flatten the rest.
struct Range {
    low: f64,
    high: f64,
}

impl Shading {
    /// One scale for all the clouds of a file.
    pub(in crate::read) fn of(clouds: &[Tones]) -> Self {
        let step = clouds.iter().map(|cloud| cloud.positions.len()).sum::<usize>() / SAMPLES + 1;
        let intensities = clouds.iter().flat_map(|cloud| cloud.intensities.iter().step_by(step));
        let heights =
            clouds.iter().flat_map(|cloud| cloud.positions.iter().step_by(step).map(|&at| cloud.height(at)));
        let stated = intensities.filter(|&&own| own != Array::ABSENT).map(|&own| own.into());
        Self { intensities: Range::of(stated.collect()), heights: Range::of(heights.collect()) }
    }

    pub(in crate::read) fn colors(&self, cloud: &Tones) -> Vec<[f32; 4]> {
        let opaque = |color: Vec3| color.extend(1.0).to_array();
        if !cloud.intensities.is_empty() && self.intensities.high > self.intensities.low {
            // Black would be lost against the background.
            let grey = |&intensity: &f32| Vec3::splat(0.25 + 0.7 * self.intensities.share(intensity.into()));
            return cloud.intensities.par_iter().map(grey).map(opaque).collect();
        }
        let by_height = |&position: &DVec3| {
            let place = self.heights.share(cloud.height(position)) * (HEIGHT_COLORS.len() - 1) as f32;
            let below = (place as usize).min(HEIGHT_COLORS.len() - 2);
            HEIGHT_COLORS[below].lerp(HEIGHT_COLORS[below + 1], place - below as f32)
        };
        cloud.positions.par_iter().map(by_height).map(opaque).collect()
    }
}

impl Tones<'_> {
    fn height(&self, position: DVec3) -> f64 {
        self.pose.transform_point3(position).z
    }
}

impl Range {
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let outliers = values.len() / 100;
        let at = |index: usize| values.get(index).copied().unwrap_or(0.0);
        Self { low: at(outliers), high: at(values.len().saturating_sub(outliers + 1)) }
    }

    fn share(&self, value: f64) -> f32 {
        if self.high > self.low {
            ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) as f32
        } else {
            0.5
        }
    }
}
