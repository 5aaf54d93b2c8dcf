//! A transform and a colour for each object, in a float texture that shaders read by slot. The colours
//! have the last quarter of each row, so that moving objects doesn't send them again.
//!
//! A texture, because the oldest OpenGL devices that wgpu runs on have no storage buffers.

use glam::{DAffine3, DVec3, UVec2};

use crate::Gpu;
use crate::targets::texture_descriptor;

/// `passes/common.wgsl` has the same number.
const SLOTS_PER_ROW: usize = 512;

/// The three rows of an affine transform. All zeros collapses an object, which hides it.
type Rows = [[f32; 4]; 3];

#[derive(Default)]
pub(super) struct Table {
    slots: Vec<Rows>,
    changed: Vec<u32>,
    colors: Vec<[f32; 4]>,
    has_new_colors: bool,
    pub view: Option<wgpu::TextureView>,
}

impl Table {
    pub fn set(&mut self, slot: u32, transform: Option<DAffine3>, origin: DVec3) {
        let rows = transform.map_or(Rows::default(), |DAffine3 { matrix3, translation }| {
            [0, 1, 2].map(|row| matrix3.row(row).extend(translation[row] - origin[row]).as_vec4().to_array())
        });
        if self.slots.len() <= slot as usize {
            self.slots.resize((slot as usize + 1).next_multiple_of(SLOTS_PER_ROW), Rows::default());
        }
        if std::mem::replace(&mut self.slots[slot as usize], rows) != rows {
            self.changed.push(slot);
        }
    }

    /// By slot. Those past the end have none.
    pub fn set_colors(&mut self, mut colors: Vec<[f32; 4]>) {
        colors.resize(colors.len().max(self.colors.len()).next_multiple_of(SLOTS_PER_ROW), [0.0; 4]);
        self.has_new_colors |= colors != self.colors;
        self.colors = colors;
    }

    /// Sends what has changed, and returns the number of bytes.
    pub fn upload(&mut self, gpu: &Gpu) -> usize {
        let height = (self.slots.len() / SLOTS_PER_ROW) as u32;
        let outgrown = self.view.as_ref().is_none_or(|view| view.texture().height() < height);
        if outgrown {
            let size = UVec2::new(SLOTS_PER_ROW as u32 * 4, (height + height / 2).max(1));
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let descriptor =
                texture_descriptor("object table", size, wgpu::TextureFormat::Rgba32Float, usage);
            self.view = Some(gpu.texture(descriptor).create_view(&Default::default()));
        }
        if (std::mem::take(&mut self.has_new_colors) || outgrown) && !self.colors.is_empty() {
            self.colors.truncate(self.slots.len());
            self.write_texels(gpu, UVec2::new(SLOTS_PER_ROW as u32 * 3, 0), SLOTS_PER_ROW, &self.colors);
        }
        let changed = std::mem::take(&mut self.changed);
        if outgrown || changed.len() > 64 {
            let rows = changed.iter().map(|&slot| slot as usize / SLOTS_PER_ROW);
            let (first, last) =
                rows.fold((usize::MAX, 0), |(first, last), row| (first.min(row), last.max(row)));
            let (first, end) = if outgrown { (0, height as usize) } else { (first, last + 1) };
            self.write(gpu, first * SLOTS_PER_ROW, (end - first) * SLOTS_PER_ROW)
        } else {
            changed.into_iter().map(|slot| self.write(gpu, slot as usize, 1)).sum()
        }
    }

    /// Writes part of one row, or whole rows.
    fn write(&self, gpu: &Gpu, first: usize, count: usize) -> usize {
        let corner = UVec2::new((first % SLOTS_PER_ROW * 3) as u32, (first / SLOTS_PER_ROW) as u32);
        self.write_texels(
            gpu,
            corner,
            count.min(SLOTS_PER_ROW) * 3,
            self.slots[first..first + count].as_flattened(),
        )
    }

    fn write_texels(&self, gpu: &Gpu, corner: UVec2, width: usize, texels: &[[f32; 4]]) -> usize {
        let Some(view) = &self.view else { return 0 };
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some((width * size_of::<[f32; 4]>()) as u32),
                ..Default::default()
            },
            wgpu::Extent3d {
                width: width as u32,
                height: (texels.len() / width) as u32,
                depth_or_array_layers: 1,
            },
        );
        size_of_val(texels)
    }
}
