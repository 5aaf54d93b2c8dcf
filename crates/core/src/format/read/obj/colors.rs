//! Vertex colours: those on `v` lines, and ZBrush's.

use crate::asset::MeshData;
use crate::format::read::colors;

/// Brings the colours to the range from 0 to 1, with one entry for each position or none at all.
pub(super) fn settle(data: &mut MeshData, polypaint: &Polypaint) {
    // Point cloud tools put normals in the same place, and those go well below zero.
    let is_normal =
        |color: &[f32; 4]| *color != MeshData::NO_COLOR && color[..3].iter().any(|&part| part < -0.25);
    if data.colors.iter().any(is_normal) {
        data.colors = Vec::new();
    }
    colors::settle(&mut data.colors);
    if !(data.colors.is_empty() && polypaint.blocks.is_empty()) {
        data.colors.resize(data.positions.len(), MeshData::NO_COLOR);
        polypaint.apply(&mut data.colors);
    }
}

/// ZBrush's `#MRGB` comments: eight hexadecimal digits a vertex, in a block after the vertices.
#[derive(Default)]
pub(super) struct Polypaint {
    /// The number of positions before each block, and its mask and colour bytes.
    blocks: Vec<(usize, Vec<[u8; 4]>)>,
}

impl Polypaint {
    pub(super) fn add(&mut self, digits: &[u8], positions: usize) {
        if self.blocks.last().is_none_or(|block| block.0 != positions) {
            self.blocks.push((positions, Vec::new()));
        }
        let value = |digits: &[u8; 8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        if let Some((_, values)) = self.blocks.last_mut() {
            values.extend(digits.as_chunks().0.iter().map_while(value).map(u32::to_be_bytes));
        }
    }

    fn apply(&self, colors: &mut [[f32; 4]]) {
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
