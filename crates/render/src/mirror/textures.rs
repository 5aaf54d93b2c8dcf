//! The textures of all materials, within one budget.
//!
//! If they don't all fit, the largest are halved until they do. A texture is shown once all of its
//! slices have come from the decoders.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2, Vec3};
use pluck_model::asset::{Image, linear_from_srgb};
use rustc_hash::{FxHashMap, FxHashSet};

use super::decoders::{Decoders, Job, Message};
use super::mipmaps::{Encoding, level_size};
use crate::targets::size_of_texture;
use crate::{DrawingProblem, Gpu};

pub(crate) const DEFAULT_BUDGET: usize = 1 << 30;
/// One call of [`Textures::receive`] stops at whichever comes first.
const BYTES_AT_ONCE: usize = 32 << 20;
const TIME_AT_ONCE: Duration = Duration::from_millis(25);
const MAX_FAILURES: u32 = 5;
const THUMBNAIL_SIDE: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TextureKey {
    pub image_address: usize,
    pub encoding: Encoding,
}

struct Entry {
    image: Arc<Image>,
    size: UVec2,
    /// How many levels are left out of the texture that is shown or on its way.
    skipped_levels: Option<u32>,
    shown: Option<wgpu::TextureView>,
    thumbnail: Option<Thumbnail>,
    /// How often the device has refused it. From the second time on it is tried smaller.
    failures: u32,
}

/// A small level of a texture, kept on the CPU.
pub(crate) struct Thumbnail {
    size: UVec2,
    texels: Vec<[u8; 4]>,
}

impl Thumbnail {
    /// The linear colour. The image repeats, and starts at the bottom left.
    pub fn at(&self, uv: Vec2) -> Vec3 {
        let place = (Vec2::new(uv.x, -uv.y).fract_gl() * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        let [red, green, blue, _] = self.texels[(place.y * self.size.x + place.x) as usize];
        [red, green, blue].map(|channel| linear_from_srgb(f32::from(channel) / 255.0)).into()
    }
}

struct Upload {
    key: TextureKey,
    texture: Option<wgpu::Texture>,
    _ticket: Arc<u64>,
}

#[derive(Default)]
pub(crate) struct Textures {
    budget: usize,
    entries: FxHashMap<TextureKey, Entry>,
    /// By the number of their job.
    uploads: FxHashMap<u64, Upload>,
    decoders: Decoders,
    jobs_started: u64,
    needs_plan: bool,
    reduced_count: usize,
}

impl Textures {
    pub fn new(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        self.needs_plan = true;
    }

    pub fn has_new(&self) -> bool {
        self.needs_plan
    }

    pub fn is_loading(&self) -> bool {
        !self.uploads.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let planned =
            self.entries.values().filter_map(|entry| Some(level_size(entry.size, entry.skipped_levels?)));
        planned.map(bytes_with_mipmaps).sum()
    }

    /// The image must be sound.
    pub(super) fn want(&mut self, image: &Arc<Image>, encoding: Encoding) -> TextureKey {
        let key = TextureKey { image_address: Arc::as_ptr(image).addr(), encoding };
        self.entries.entry(key).or_insert_with(|| {
            self.needs_plan = true;
            let size = image.summary().map_or(UVec2::ONE, |summary| summary.size().into());
            Entry {
                image: image.clone(),
                size,
                skipped_levels: None,
                shown: None,
                thumbnail: None,
                failures: 0,
            }
        });
        key
    }

    pub(super) fn get(&self, key: TextureKey) -> Option<&wgpu::TextureView> {
        self.entries.get(&key)?.shown.as_ref()
    }

    pub(super) fn thumbnail(&self, key: TextureKey) -> Option<&Thumbnail> {
        self.entries.get(&key)?.thumbnail.as_ref()
    }

    pub(super) fn keep_only(&mut self, used: &FxHashSet<TextureKey>) {
        self.needs_plan |= used.len() != self.entries.len();
        self.entries.retain(|key, _| used.contains(key));
        self.uploads.retain(|_, upload| used.contains(&upload.key));
    }

    /// Chooses each texture's size, and starts on those that don't have it.
    pub(super) fn plan(&mut self, gpu: &Gpu, problems: &mut Vec<DrawingProblem>) {
        if !std::mem::take(&mut self.needs_plan) {
            return;
        }
        let max_side = gpu.max_side();
        let total = |max_texels| -> usize {
            let size = |entry: &Entry| level_size(entry.size, entry.levels_to_skip(max_texels, max_side));
            self.entries.values().map(size).map(bytes_with_mipmaps).sum()
        };
        let max_texels =
            (0..32).rev().map(|power| 1 << power).find(|&texels| total(texels) <= self.budget).unwrap_or(1);

        let (mut reduced_count, mut restarted) = (0, Vec::new());
        for (&key, entry) in self.entries.iter_mut().filter(|(_, entry)| entry.failures < MAX_FAILURES) {
            let skipped_levels = entry.levels_to_skip(max_texels, max_side);
            reduced_count += usize::from(skipped_levels > 0);
            if entry.skipped_levels.replace(skipped_levels) != Some(skipped_levels) {
                restarted.push(key);
            }
        }
        let outdated: FxHashSet<_> = restarted.iter().copied().collect();
        self.uploads.retain(|_, upload| !outdated.contains(&upload.key));
        restarted.into_iter().for_each(|key| self.start(key));
        if reduced_count > std::mem::replace(&mut self.reduced_count, reduced_count) {
            problems.push(DrawingProblem::TexturesReduced(reduced_count));
        }
    }

    fn start(&mut self, key: TextureKey) {
        self.jobs_started += 1;
        let (entry, ticket) = (&self.entries[&key], Arc::new(self.jobs_started));
        self.decoders.start(Job {
            image: entry.image.clone(),
            encoding: key.encoding,
            skipped_levels: entry.skipped_levels.unwrap_or(0),
            ticket: Arc::downgrade(&ticket),
        });
        self.uploads.insert(self.jobs_started, Upload { key, texture: None, _ticket: ticket });
    }

    /// Uploads the slices that come within a moment. Returns whether any texture became whole.
    pub(super) fn receive(&mut self, gpu: &Gpu, problems: &mut Vec<DrawingProblem>) -> bool {
        let (deadline, mut bytes, mut has_news) = (Instant::now() + TIME_AT_ONCE, 0, false);
        while self.is_loading()
            && bytes < BYTES_AT_ONCE
            && let Some(timeout) = deadline.checked_duration_since(Instant::now())
            && let Some(Message { job, slice }) = self.decoders.receive(timeout)
        {
            if let Some(slice) = slice {
                let Some(texture) = self.texture_of(gpu, job, problems) else { continue };
                gpu.write_rows(&texture, slice.level, slice.top, &slice.texels);
                bytes += size_of_val(&slice.texels[..]);
                self.keep_if_small(job, level_size(size_of_texture(&texture), slice.level), slice.texels);
            } else if let Some(upload) = self.uploads.remove(&job)
                && let Some(entry) = self.entries.get_mut(&upload.key)
            {
                entry.shown = upload.texture.map(|texture| texture.create_view(&Default::default()));
                has_news = true;
            }
        }
        self.plan(gpu, problems);
        has_news
    }

    /// The largest level that is small enough becomes the thumbnail.
    fn keep_if_small(&mut self, job: u64, size: UVec2, texels: Vec<[u8; 4]>) {
        if size.max_element() <= THUMBNAIL_SIDE
            && texels.len() == size.element_product() as usize
            && let Some(entry) = self.uploads.get(&job).and_then(|upload| self.entries.get_mut(&upload.key))
            && entry.thumbnail.as_ref().is_none_or(|old| old.texels.len() < texels.len())
        {
            entry.thumbnail = Some(Thumbnail { size, texels });
        }
    }

    /// Made on the first slice. If the device refuses, the job is dropped and planned again.
    fn texture_of(
        &mut self,
        gpu: &Gpu,
        job: u64,
        problems: &mut Vec<DrawingProblem>,
    ) -> Option<wgpu::Texture> {
        let upload = self.uploads.get_mut(&job)?;
        let entry = self.entries.get_mut(&upload.key)?;
        if upload.texture.is_none() {
            let size = level_size(entry.size, entry.skipped_levels?);
            match gpu.attempt(|| create(gpu, entry.image.name(), size, upload.key.encoding)) {
                Ok(texture) => upload.texture = Some(texture),
                Err(error) => {
                    entry.failures += 1;
                    entry.skipped_levels = None;
                    self.needs_plan = true;
                    if entry.failures == MAX_FAILURES {
                        problems.push(DrawingProblem::TextureLost(entry.image.name().into(), error));
                    }
                    self.uploads.remove(&job);
                    return None;
                }
            }
        }
        upload.texture.clone()
    }
}

impl Entry {
    fn levels_to_skip(&self, max_texels: u32, max_side: u32) -> u32 {
        let fits = |&level: &u32| {
            let size = level_size(self.size, level);
            size.element_product() <= max_texels && size.max_element() <= max_side
        };
        let last = self.size.max_element().ilog2();
        ((0..last).find(fits).unwrap_or(last) + self.failures.saturating_sub(1)).min(last)
    }
}

fn bytes_with_mipmaps(size: UVec2) -> usize {
    size.element_product() as usize * 16 / 3
}

/// One texel, to stand in for a texture that has not come yet.
pub(super) fn of_one_color(gpu: &Gpu, color: [u8; 4]) -> wgpu::TextureView {
    let texture = create(gpu, "placeholder", UVec2::ONE, Encoding::Linear);
    gpu.write_rows(&texture, 0, 0, &[color]);
    texture.create_view(&Default::default())
}

fn create(gpu: &Gpu, label: &str, size: UVec2, encoding: Encoding) -> wgpu::Texture {
    let format = match encoding {
        Encoding::Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
        Encoding::Linear => wgpu::TextureFormat::Rgba8Unorm,
    };
    gpu.data_texture(label, size, format, size.max_element().ilog2() + 1)
}
