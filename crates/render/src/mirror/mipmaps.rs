//! Makes the levels of a texture as the image's rows come in, so that no level is ever held whole.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use glam::UVec2;
use pluck_model::asset::linear_from_srgb;

/// Rows are handed on once they fill about this much.
const SLICE_BYTES: usize = 1 << 20;

/// How the colour channels are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    Srgb,
    Linear,
}

/// Whole rows of one of a texture's levels.
pub(super) struct Slice {
    pub level: u32,
    pub top: u32,
    pub texels: Vec<[u8; 4]>,
}

pub(super) struct Mipmapper {
    levels: Vec<Level>,
    /// How many of the image's levels the texture leaves out.
    skipped: u32,
    encoding: Encoding,
    weighs_by_alpha: bool,
}

#[derive(Default)]
struct Level {
    size: UVec2,
    rows_seen: u32,
    /// The first row of a pair.
    upper_row: Vec<[u8; 4]>,
    unsent: Vec<[u8; 4]>,
}

pub(super) fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

impl Mipmapper {
    pub fn new(size: UVec2, skipped: u32, encoding: Encoding, weighs_by_alpha: bool) -> Self {
        let level = |level| Level { size: level_size(size, level), ..Level::default() };
        let levels = (0..=size.max_element().ilog2()).map(level).collect();
        Self { levels, skipped, encoding, weighs_by_alpha }
    }

    /// Takes the image's next rows.
    pub fn add(
        &mut self,
        rows: &[[u8; 4]],
        send: &mut impl FnMut(Slice) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        rows.chunks(self.levels[0].size.x as usize).try_for_each(|row| self.add_row(0, row, send))
    }

    fn add_row(
        &mut self,
        index: u32,
        row: &[[u8; 4]],
        send: &mut impl FnMut(Slice) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let level = &mut self.levels[index as usize];
        level.rows_seen += 1;
        if index >= self.skipped {
            level.unsent.extend_from_slice(row);
            if level.rows_seen == level.size.y || size_of_val(&level.unsent[..]) >= SLICE_BYTES {
                let top = level.rows_seen - level.unsent.len() as u32 / level.size.x;
                send(Slice { level: index - self.skipped, top, texels: std::mem::take(&mut level.unsent) })?;
            }
        }
        if level.rows_seen % 2 == 1 {
            level.upper_row.clear();
            level.upper_row.extend_from_slice(row);
        }
        let ends_a_pair = level.rows_seen.is_multiple_of(2) || level.size.y == 1;
        if !ends_a_pair || level.size == UVec2::ONE {
            return ControlFlow::Continue(());
        }
        let halved = self.halve(&self.levels[index as usize].upper_row, row);
        self.add_row(index + 1, &halved, send)
    }

    /// Averages in linear light, and by alpha, so that the colour of holes doesn't bleed into leaves.
    fn halve(&self, upper: &[[u8; 4]], lower: &[[u8; 4]]) -> Vec<[u8; 4]> {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|i| linear_from_srgb(i as f32 / 255.0)));
        static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
            (0..4096)
                .map(|i| LINEAR.partition_point(|&light| light < (i as f32 - 0.5) / 4095.0) as u8)
                .collect()
        });
        let (linear, encoded) = (&*LINEAR, &ENCODED[..]);
        let average = |x: usize| {
            let (left, right) = (2 * x, (2 * x + 1).min(upper.len() - 1));
            let four = [upper[left], upper[right], lower[left], lower[right]];
            if four == [four[0]; 4] {
                return four[0];
            }
            let mut texel =
                std::array::from_fn(|c| ((four.iter().map(|t| u32::from(t[c])).sum::<u32>() + 2) / 4) as u8);
            if self.encoding == Encoding::Srgb {
                let weights = four.map(|t| if self.weighs_by_alpha { f32::from(t[3]) + 0.01 } else { 1.0 });
                let scale = 4095.0 / weights.iter().sum::<f32>();
                for c in 0..3 {
                    let light: f32 =
                        four.iter().zip(weights).map(|(t, weight)| linear[t[c] as usize] * weight).sum();
                    texel[c] = encoded[((light * scale + 0.5) as usize).min(4095)];
                }
            }
            texel
        };
        (0..(upper.len() / 2).max(1)).map(average).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_of_any_size_is_filled_once_and_in_order() {
        for size in [[1, 1], [1, 7], [9, 1], [5, 3], [1030, 517]].map(UVec2::from) {
            let skipped = size.max_element().ilog2().min(1);
            let mut mipmapper = Mipmapper::new(size, skipped, Encoding::Srgb, false);
            let mut filled = vec![0; (size.max_element().ilog2() + 1 - skipped) as usize];
            let mut send = |Slice { level, top, texels }| {
                assert_eq!(top * level_size(size, level + skipped).x, filled[level as usize]);
                filled[level as usize] += texels.len() as u32;
                ControlFlow::Continue(())
            };
            for band in vec![[9; 4]; size.element_product() as usize].chunks(size.x as usize * 3) {
                _ = mipmapper.add(band, &mut send);
            }
            let whole = (skipped..).map(|level| level_size(size, level).element_product());
            assert_eq!(filled, whole.take(filled.len()).collect::<Vec<_>>(), "{size}");
        }
    }
}
