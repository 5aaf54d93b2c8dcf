//! Images to mipmapped textures.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::UVec2;
use pluck_core::asset::Pixels;
use rayon::prelude::*;

use crate::Gpu;
use crate::targets::texture_descriptor;

/// How the colour channels are to be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    Srgb,
    Linear,
}

/// Levels that are too large for the device are left out.
pub(super) fn upload(gpu: &Gpu, label: &str, pixels: &Pixels, encoding: Encoding) -> wgpu::TextureView {
    let mut level = Level { size: pixels.size().into(), texels: Cow::Borrowed(pixels.rgba().as_chunks().0) };
    let halve = |level: &Level| level.halved(encoding, pixels.has_alpha());
    while level.size.max_element() > gpu.max_side() {
        level = halve(&level);
    }
    let texture = create(gpu, label, level.size, encoding);
    for mip_level in 0..texture.mip_level_count() {
        if mip_level > 0 {
            level = halve(&level);
        }
        level.write(gpu, &texture, mip_level);
    }
    texture.create_view(&Default::default())
}

/// Stands in for a map that a material lacks.
pub(super) fn white(gpu: &Gpu) -> wgpu::TextureView {
    let texture = create(gpu, "white", UVec2::ONE, Encoding::Linear);
    Level { size: UVec2::ONE, texels: vec![[255; 4]].into() }.write(gpu, &texture, 0);
    texture.create_view(&Default::default())
}

fn create(gpu: &Gpu, label: &str, size: UVec2, encoding: Encoding) -> wgpu::Texture {
    let format = match encoding {
        Encoding::Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
        Encoding::Linear => wgpu::TextureFormat::Rgba8Unorm,
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: size.max_element().ilog2() + 1,
        ..texture_descriptor(label, size, format, usage)
    })
}

struct Level<'a> {
    size: UVec2,
    texels: Cow<'a, [[u8; 4]]>,
}

impl Level<'_> {
    /// Averages in linear light, and by alpha, so that the colour of holes doesn't bleed into leaves.
    fn halved(&self, encoding: Encoding, weigh_by_alpha: bool) -> Level<'static> {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|i| linear_from_srgb(i as f32 / 255.0)));
        static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
            (0..4096)
                .map(|i| LINEAR.partition_point(|&light| light < (i as f32 - 0.5) / 4095.0) as u8)
                .collect()
        });
        let (linear, encoded) = (&*LINEAR, &ENCODED[..]);
        let size = (self.size / 2).max(UVec2::ONE);
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let mut texels = vec![[0; 4]; size.x as usize * size.y as usize];
        texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            let [upper, lower] =
                [2 * y, (2 * y + 1).min(height - 1)].map(|y| &self.texels[y * width..][..width]);
            for (x, texel) in row.iter_mut().enumerate() {
                let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
                let four = [upper[left], upper[right], lower[left], lower[right]];
                *texel = std::array::from_fn(|c| {
                    ((four.iter().map(|t| u32::from(t[c])).sum::<u32>() + 2) / 4) as u8
                });
                if encoding == Encoding::Srgb {
                    let weights = four.map(|t| if weigh_by_alpha { f32::from(t[3]) + 0.01 } else { 1.0 });
                    let scale = 4095.0 / weights.iter().sum::<f32>();
                    for c in 0..3 {
                        let light: f32 =
                            four.iter().zip(weights).map(|(t, weight)| linear[t[c] as usize] * weight).sum();
                        texel[c] = encoded[((light * scale + 0.5) as usize).min(4095)];
                    }
                }
            }
        });
        Level { size, texels: texels.into() }
    }

    fn write(&self, gpu: &Gpu, texture: &wgpu::Texture, mip_level: u32) {
        let width = self.size.x as usize;
        let band_rows = (gpu.page_bytes() / (width * 4).next_multiple_of(256)).max(1);
        for (band, texels) in self.texels.chunks(band_rows * width).enumerate() {
            let origin = wgpu::Origin3d { x: 0, y: (band * band_rows) as u32, z: 0 };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                texels.as_flattened(),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.size.x * 4), ..Default::default() },
                wgpu::Extent3d {
                    width: self.size.x,
                    height: (texels.len() / width) as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
}

pub(super) fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
