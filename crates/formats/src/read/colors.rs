//! Colours that are stated with the geometry.

use pluck_model::asset::{Attribute, CornerIndices, MeshData};
use rustc_hash::FxHashMap;

/// Brings colours to the range from 0 to 1. Their scale shows only when all are known.
/// An alpha of NaN stands for none.
pub(super) fn settle(colors: &mut [[f32; 4]]) {
    let highest = colors
        .iter()
        .fold([0.0_f32; 4], |highest, color| std::array::from_fn(|part| highest[part].max(color[part])));
    // A little above 1 is rounding or a bright light, not a byte.
    let full_scale = |highest: f32| if highest > 2.0 { 255.0 } else { 1.0 };
    let scale = full_scale(highest[0].max(highest[1]).max(highest[2]));
    for color in colors.iter_mut().filter(|color| **color != MeshData::NO_COLOR) {
        let [red, green, blue, alpha] = *color;
        // An alpha that is zero throughout was never set.
        let alpha = if alpha.is_nan() || highest[3] == 0.0 { 1.0 } else { alpha / full_scale(highest[3]) };
        *color = [red / scale, green / scale, blue / scale, alpha].map(|part| part.clamp(0.0, 1.0));
    }
}

/// Turns one colour (or none) for each face into vertex colours. A position is repeated where
/// colours meet. Materials would do too, but a scan could need one for every face.
pub(super) fn paint_faces(data: &mut MeshData, face_colors: &[Option<[u8; 4]>]) {
    if face_colors.iter().all(Option::is_none) {
        return;
    }
    let mut first_colors = vec![None; data.positions.len()];
    let mut copies = FxHashMap::default();
    data.colors = vec![MeshData::NO_COLOR; data.positions.len()];
    for (face, &color) in face_colors.iter().enumerate() {
        let value = color.map_or(MeshData::NO_COLOR, |bytes| bytes.map(|byte| f32::from(byte) / 255.0));
        for corner in data.face(face) {
            let position = data.corners[corner] as usize;
            if *first_colors[position].get_or_insert(color) == color {
                data.colors[position] = value;
                continue;
            }
            data.corners[corner] = *copies.entry((position, color)).or_insert_with(|| {
                data.positions.push(data.positions[position]);
                data.colors.push(value);
                for Attribute { array, .. } in &mut data.attributes {
                    array.values.extend_from_within(position * array.width..(position + 1) * array.width);
                }
                if data.corner_uvs == CornerIndices::SameAsPosition {
                    data.uvs.push(data.uvs[position]);
                }
                if data.corner_normals == CornerIndices::SameAsPosition {
                    data.normals.push(data.normals[position]);
                }
                data.positions.len() as u32 - 1
            });
        }
    }
}
