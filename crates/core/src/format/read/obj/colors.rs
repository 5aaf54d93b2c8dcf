//! Vertex colours, whose scale shows only when the whole file is known.

use crate::asset::MeshData;

/// Brings the colours to the range from 0 to 1, with one entry for each position or none at all.
pub(super) fn settle(data: &mut MeshData, polypaint: &Polypaint) {
    let stated = || data.colors.iter().filter(|&&color| color != MeshData::NO_COLOR);
    let components = || stated().flat_map(|color| &color[..3]).copied();
    // Point cloud tools put normals in the same place, and those go well below zero.
    if components().any(|component| component < -0.25) {
        data.colors = Vec::new();
    } else {
        // A little above 1 is rounding or a bright light, not a byte.
        let full_scale = |highest: f32| if highest > 2.0 { 255.0 } else { 1.0 };
        let color_scale = full_scale(components().fold(0.0, f32::max));
        let highest_alpha = stated().map(|color| color[3]).fold(0.0, f32::max);
        for color in data.colors.iter_mut().filter(|color| **color != MeshData::NO_COLOR) {
            let [red, green, blue, alpha] = *color;
            let alpha =
                if alpha.is_nan() || highest_alpha == 0.0 { 1.0 } else { alpha / full_scale(highest_alpha) };
            *color = [red / color_scale, green / color_scale, blue / color_scale, alpha]
                .map(|part| part.clamp(0.0, 1.0));
        }
    }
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
