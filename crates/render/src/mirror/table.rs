//! A transform and a colour for each object, in a float texture that shaders read by slot. The colours
//! have the last quarter of each row, so that moving objects doesn't send them again.
//!
//! The rows from the last one upwards are a heap, for what [deforms](super::deform) meshes.
//!
//! A texture, because the oldest OpenGL devices that wgpu runs on have no storage buffers.

use std::ops::Range;

use glam::{DAffine3, DVec3, UVec2};

use crate::Gpu;
use crate::gpu::texels_from;

/// `passes/common.wgsl` has the same number.
const SLOTS_PER_ROW: usize = 512;

/// The three rows of an affine transform. All zeros collapses an object, which hides it.
type Rows = [Texel; 3];
pub(super) type Texel = [f32; 4];

const WIDTH: usize = 4 * SLOTS_PER_ROW;
/// Places in the heap are held as floats, which are whole numbers up to here.
const MOST_IN_HEAP: usize = 1 << 24;

pub(super) fn rows_of(DAffine3 { matrix3, translation }: DAffine3, origin: DVec3) -> Rows {
    [0, 1, 2].map(|row| matrix3.row(row).extend(translation[row] - origin[row]).as_vec4().to_array())
}

#[derive(Default)]
pub(super) struct Table {
    slots: Vec<Rows>,
    changed: Vec<u32>,
    colors: Vec<[f32; 4]>,
    has_new_colors: bool,
    /// The rows of the texture that are not the heap's.
    rows_for_slots: u32,
    heap: Vec<Texel>,
    heap_limit: usize,
    /// For each of its rows, the texels that have changed.
    changed_in_heap: Vec<Option<Range<usize>>>,
    pub view: Option<wgpu::TextureView>,
}

impl Table {
    pub fn new(gpu: &Gpu) -> Self {
        Self { heap_limit: (gpu.max_side() as usize / 2 * WIDTH).min(MOST_IN_HEAP), ..Self::default() }
    }

    pub fn heap_room(&self) -> usize {
        self.heap_limit - self.heap.len()
    }

    /// Returns where the new texels start, if there is room.
    pub fn allocate(&mut self, count: usize) -> Option<u32> {
        let start = (count <= self.heap_room()).then_some(self.heap.len())?;
        self.heap.resize(start + count, [0.0; 4]);
        self.changed_in_heap.resize(self.heap.len().div_ceil(WIDTH), None);
        Some(start as u32)
    }

    pub fn write_heap(&mut self, start: u32, texels: &[Texel]) {
        let all = start as usize..start as usize + texels.len();
        self.heap[all.clone()].copy_from_slice(texels);
        for row in all.start / WIDTH..all.end.div_ceil(WIDTH) {
            let own = all.start.max(row * WIDTH)..all.end.min((row + 1) * WIDTH);
            let changed = self.changed_in_heap[row].get_or_insert(own.clone());
            *changed = changed.start.min(own.start)..changed.end.max(own.end);
        }
    }

    pub fn clear_heap(&mut self) {
        self.heap = Vec::new();
        self.changed_in_heap = Vec::new();
    }

    pub fn set(&mut self, slot: u32, transform: Option<DAffine3>, origin: DVec3) {
        let rows = transform.map_or(Rows::default(), |transform| rows_of(transform, origin));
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
        let heap_rows = self.changed_in_heap.len() as u32;
        let outgrown =
            self.view.as_ref().is_none_or(|view| view.texture().height() < self.rows_for_slots + heap_rows)
                || self.rows_for_slots < height;
        if outgrown {
            self.rows_for_slots = (height + height / 2).max(1);
            let size = UVec2::new(WIDTH as u32, self.rows_for_slots + heap_rows);
            let texture = gpu.data_texture("object table", size, wgpu::TextureFormat::Rgba32Float, 1);
            self.view = Some(texture.create_view(&Default::default()));
        }
        if (std::mem::take(&mut self.has_new_colors) || outgrown) && !self.colors.is_empty() {
            self.colors.truncate(self.slots.len());
            self.write_texels(gpu, UVec2::new(SLOTS_PER_ROW as u32 * 3, 0), SLOTS_PER_ROW, &self.colors);
        }
        self.upload_heap(gpu, outgrown) + self.upload_slots(gpu, outgrown)
    }

    fn upload_heap(&mut self, gpu: &Gpu, is_all_new: bool) -> usize {
        let (last_row, mut bytes) = (self.view.as_ref().map_or(0, |view| view.texture().height() - 1), 0);
        for row in 0..self.changed_in_heap.len() {
            let whole = is_all_new.then(|| row * WIDTH..self.heap.len().min((row + 1) * WIDTH));
            if let Some(changed) = whole.or(self.changed_in_heap[row].take()) {
                let corner = UVec2::new((changed.start % WIDTH) as u32, last_row - row as u32);
                bytes += self.write_texels(gpu, corner, changed.len(), &self.heap[changed]);
            }
        }
        bytes
    }

    fn upload_slots(&mut self, gpu: &Gpu, is_all_new: bool) -> usize {
        let changed = std::mem::take(&mut self.changed);
        if is_all_new || changed.len() > 64 {
            let rows = changed.iter().map(|&slot| slot as usize / SLOTS_PER_ROW);
            let (first, last) =
                rows.fold((usize::MAX, 0), |(first, last), row| (first.min(row), last.max(row)));
            let (first, end) =
                if is_all_new { (0, self.slots.len() / SLOTS_PER_ROW) } else { (first, last + 1) };
            self.write(gpu, first * SLOTS_PER_ROW, (end - first) * SLOTS_PER_ROW)
        } else {
            changed.into_iter().map(|slot| self.write(gpu, slot as usize, 1)).sum()
        }
    }

    /// Writes part of one row, or whole rows.
    fn write(&self, gpu: &Gpu, first: usize, count: usize) -> usize {
        let corner = UVec2::new((first % SLOTS_PER_ROW * 3) as u32, (first / SLOTS_PER_ROW) as u32);
        let texels = self.slots[first..first + count].as_flattened();
        self.write_texels(gpu, corner, count.min(SLOTS_PER_ROW) * 3, texels)
    }

    fn write_texels(&self, gpu: &Gpu, corner: UVec2, width: usize, texels: &[[f32; 4]]) -> usize {
        let Some(view) = &self.view else { return 0 };
        gpu.write_texels(texels_from(view.texture(), 0, corner), width, texels);
        size_of_val(texels)
    }
}
