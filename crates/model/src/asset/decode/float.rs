//! Floating-point texels to 8 bits.
//!
//! Their colours are linear light, so they get the sRGB curve, and what is brighter than white is
//! clipped. Heights, roughness and normals are not light, and the curve would falsify them.

use std::sync::LazyLock;

use glam::Vec3;
use image::RgbaImage;

use super::Size;
use crate::asset::srgb_from_linear;

/// What the channels of an image are known to hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    /// Linear light, unless the texels turn out to be normals.
    Color,
    /// Values to keep as they are, as in an image of one channel.
    Data,
}

/// The sRGB byte for each of 2¹⁶ steps of linear light. A power for each sample is far slower.
static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=u16::MAX).map(|step| to_byte(srgb_from_linear(f32::from(step) / 65_535.0))).collect()
});

/// `texel` gives the RGBA values at each index, row by row.
pub(super) fn to_rgba8(size: Size, content: Content, texel: impl Fn(usize) -> [f32; 4]) -> RgbaImage {
    if content == Content::Data || is_normal_map(size, &texel) {
        return size.image(|index| texel(index).map(to_byte));
    }
    let table = &*SRGB;
    // The cast clamps, and turns NaN into 0.
    let encode = |linear: f32| table[usize::from((linear * 65_535.0 + 0.5) as u16)];
    size.image(|index| {
        let [red, green, blue, alpha] = texel(index);
        [encode(red), encode(green), encode(blue), to_byte(alpha)]
    })
}

/// From 0 to 1, clamped.
pub(super) fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// Undoes premultiplied alpha.
pub(super) fn unpremultiplied([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let divisor = if alpha > 0.0 { alpha.min(1.0) } else { 1.0 };
    [red / divisor, green / divisor, blue / divisor, alpha]
}

/// Whether nearly all texels are unit vectors, which on average point straight out of the surface.
fn is_normal_map(size: Size, texel: impl Fn(usize) -> [f32; 4]) -> bool {
    // An odd stride visits every column sooner or later.
    let indices = (0..size.area()).step_by((size.area() >> 12) | 1);
    let vectors: Vec<_> = indices.map(|index| Vec3::from_slice(&texel(index)) * 2.0 - 1.0).collect();
    let units = vectors.iter().filter(|vector| (vector.length() - 1.0).abs() < 0.15).count();
    let mean = vectors.iter().sum::<Vec3>() / vectors.len() as f32;
    units * 10 >= vectors.len() * 9 && mean.z > 0.6 && mean.truncate().length() < 0.2
}
