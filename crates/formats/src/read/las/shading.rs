//! The colour of each point: its own, or else a grey for its intensity, or else one for its height.

use glam::Vec3;
use rayon::prelude::*;

use super::Cloud;

/// About this many points settle the range of intensities or heights.
const SAMPLES: usize = 1 << 16;
/// From low to high.
const HEIGHT_COLORS: [Vec3; 4] = [
    Vec3::new(0.16, 0.3, 0.6),
    Vec3::new(0.2, 0.62, 0.55),
    Vec3::new(0.85, 0.8, 0.35),
    Vec3::new(0.85, 0.35, 0.25),
];

pub(super) enum Shading {
    Color { full_scale: f32 },
    Intensity(Range),
    Height(Range),
}

/// Leaves out the few points at either end, since one reflection or bird would flatten the rest.
pub(super) struct Range {
    low: f64,
    high: f64,
}

impl Shading {
    pub(super) fn of<'a>(clouds: impl Iterator<Item = &'a Cloud> + Clone) -> Self {
        let tones = clouds.clone().flat_map(|cloud| &cloud.tones);
        let brightest =
            tones.clone().map(|&[red, green, blue, _]| red.max(green).max(blue)).max().unwrap_or(0);
        let step = clouds.clone().map(|cloud| cloud.tones.len()).sum::<usize>() / SAMPLES + 1;
        let intensities = Range::of(tones.step_by(step).map(|tone| f64::from(tone[3])).collect());
        let has_intensity = intensities.high > intensities.low;
        match brightest {
            // The fields have 16 bits, but many writers put 8-bit colours into them.
            1..=255 => Self::Color { full_scale: 255.0 },
            256.. => Self::Color { full_scale: 65535.0 },
            0 if has_intensity => Self::Intensity(intensities),
            0 => {
                let positions = clouds.flat_map(|cloud| &cloud.positions);
                Self::Height(Range::of(positions.step_by(step).map(|position| position.z).collect()))
            }
        }
    }

    pub(super) fn colors(&self, cloud: &Cloud) -> Vec<[f32; 4]> {
        let points = cloud.positions.par_iter().zip(&cloud.tones);
        points.map(|(position, &tone)| self.color(position.z, tone).extend(1.0).to_array()).collect()
    }

    fn color(&self, height: f64, [red, green, blue, intensity]: [u16; 4]) -> Vec3 {
        match self {
            Self::Color { full_scale } => Vec3::from([red, green, blue].map(f32::from)) / *full_scale,
            // Black would be lost against the background.
            Self::Intensity(range) => Vec3::splat(0.25 + 0.7 * range.share(f64::from(intensity))),
            Self::Height(range) => {
                let place = range.share(height) * (HEIGHT_COLORS.len() - 1) as f32;
                let below = (place as usize).min(HEIGHT_COLORS.len() - 2);
                HEIGHT_COLORS[below].lerp(HEIGHT_COLORS[below + 1], place - below as f32)
            }
        }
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
