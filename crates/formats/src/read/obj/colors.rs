//! Vertex colours: those on `v` lines, and those in comments.
//!
//! A `v` line may end in `r g b` and an alpha, from 0 to 1 or from 0 to 255, on some vertices or on all.
//! ZBrush writes colours in `#MRGB` comments.

use std::ops::Range;

use pluck_model::asset::MeshData;

use crate::read::colors;

/// Brings the colours to the range from 0 to 1, with one entry for each position or none at all.
pub(super) fn settle(data: &mut MeshData, comments: &ColorComments) {
    // Point cloud tools put normals in the same place, and those go well below zero.
    let is_normal =
        |color: &[f32; 4]| *color != MeshData::NO_COLOR && color[..3].iter().any(|&part| part < -0.25);
    if data.colors.iter().any(is_normal) {
        data.colors = Vec::new();
    }
    colors::settle(&mut data.colors);
    if !(data.colors.is_empty() && comments.blocks.is_empty()) {
        data.colors.resize(data.positions.len(), MeshData::NO_COLOR);
        comments.apply_polypaint(&mut data.colors);
        comments.apply_alpha(&mut data.colors);
    }
}

#[derive(Default)]
pub(super) struct ColorComments {
    /// ZBrush's `#MRGB`: the number of positions before each block, and its mask and colour bytes.
    blocks: Vec<(usize, Vec<[u8; 4]>)>,
    alpha_runs: Vec<AlphaRun>,
}

/// Pluck's `# pluck:alpha COUNT ALPHA`, for the vertices before it.
struct AlphaRun {
    positions: Range<usize>,
    /// `None` for vertices whose colour is only a filler.
    alpha: Option<f32>,
}

impl ColorComments {
    pub(super) fn add_alpha(&mut self, text: &[u8], end: usize) {
        let Some((count, alpha)) = str::from_utf8(text).ok().and_then(|text| text.trim().split_once(' '))
        else {
            return;
        };
        let number = alpha.parse().ok().filter(|alpha| (0.0..=1.0).contains(alpha));
        if let (Ok(count), true) = (count.parse(), number.is_some() || alpha == "none") {
            let start =
                end.saturating_sub(count).max(self.alpha_runs.last().map_or(0, |run| run.positions.end));
            self.alpha_runs.push(AlphaRun { positions: start..end, alpha: number });
        }
    }

    fn apply_alpha(&self, colors: &mut [[f32; 4]]) {
        for AlphaRun { positions, alpha } in &self.alpha_runs {
            let run = colors.get_mut(positions.clone()).into_iter().flatten();
            for color in run.filter(|color| **color != MeshData::NO_COLOR) {
                *color = alpha.map_or(MeshData::NO_COLOR, |alpha| [color[0], color[1], color[2], alpha]);
            }
        }
    }

    /// Eight hexadecimal digits a vertex, in a block after the vertices.
    pub(super) fn add_polypaint(&mut self, digits: &[u8], positions: usize) {
        if self.blocks.last().is_none_or(|block| block.0 != positions) {
            self.blocks.push((positions, Vec::new()));
        }
        let value = |digits: &[u8; 8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        if let Some((_, values)) = self.blocks.last_mut() {
            values.extend(digits.as_chunks().0.iter().map_while(value).map(u32::to_be_bytes));
        }
    }

    fn apply_polypaint(&self, colors: &mut [[f32; 4]]) {
        let mut painted = 0;
        for (positions, values) in &self.blocks {
            let start = positions.saturating_sub(values.len()).max(painted);
            for (color, &[_mask, red, green, blue]) in colors.iter_mut().skip(start).zip(values) {
                *color = [red, green, blue, 255].map(|byte| f32::from(byte) / 255.0);
            }
            painted = start + values.len();
        }
    }
}
