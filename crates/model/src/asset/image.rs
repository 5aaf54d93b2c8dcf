use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use rayon::prelude::*;

use super::decode;
use super::image_summary::{ImageSummary, Summarizer};
use super::pixel_cache::CacheEntry;
use crate::model::SideFile;

/// An image of more pixels than this is not kept just because it has been decoded.
const WORTH_KEEPING: u64 = 4096 * 4096;
/// Rays are tested against a smaller copy of an image that has more pixels than this.
const MAX_PICKED_PIXELS: u64 = 8192 * 8192;
/// Images are decoded side by side only as far as they have this many pixels together.
const PIXELS_AT_ONCE: u64 = 32 << 20;
const BAND_ROWS: u32 = 64;

/// An image file: its original bytes, decoded when needed.
#[derive(Default)]
pub struct Image {
    name: String,
    bytes: Vec<u8>,
    summary: OnceLock<Result<ImageSummary, String>>,
    cached: CacheEntry<Pixels>,
    file: Option<SideFile>,
    digest: OnceLock<u128>,
}

impl Image {
    /// The longest side that is decoded, in pixels.
    pub const MAX_SIDE: u32 = 32_768;
    /// The most pixels that are decoded: twice a 16K square.
    pub(crate) const MAX_PIXELS: u64 = 1 << 29;

    /// `name` is a file name without folders. Its ending tells the format where the bytes don't.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes, ..Self::default() }
    }

    /// The file name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A hash of the bytes. Only the first call does the work.
    pub fn digest(&self) -> u128 {
        *self.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_128(&self.bytes))
    }

    /// Marks it as one that the user chose from this file.
    pub fn following(self, file: SideFile) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The file that a reload follows it in. One that a model names has none, and follows that model.
    pub fn file(&self) -> Option<&SideFile> {
        self.file.as_ref()
    }

    /// What kind of image it is, or why it can't be decoded. Only the first call does the work.
    pub fn summary(&self) -> Result<&ImageSummary, &str> {
        self.summary.get_or_init(|| self.summarize()).as_ref().map_err(String::as_str)
    }

    /// Hands out the RGBA texels from the top, `rows` whole rows at a time, until `visit` breaks.
    /// A PNG that is not interlaced is never in memory as a whole.
    pub fn read_rows(
        &self,
        rows: u32,
        mut visit: impl FnMut(&[[u8; 4]]) -> ControlFlow<()>,
    ) -> Result<(), String> {
        let (summary, rows) = (self.summary()?, rows.max(1));
        let Some(pixels) = self.cached.get().filter(|pixels| pixels.size() == summary.size()) else {
            return decode::in_bands(&self.name, &self.bytes, rows, &mut |_, band| visit(band));
        };
        _ = pixels.rgba().as_chunks().0.chunks(summary.size().0 as usize * rows as usize).try_for_each(visit);
        // The caller has its own copy now, and only picking through holes needs this one.
        if !summary.has_alpha() {
            self.cached.clear();
        }
        Ok(())
    }

    /// Calls [`Self::summary`] for each, on as many cores as memory allows, and `report` in between
    /// with the share that is done.
    pub fn summarize_all<E>(images: &[&Self], mut report: impl FnMut(f32) -> Result<(), E>) -> Result<(), E> {
        let costs: Vec<_> = images.par_iter().map(|image| decode::pixels_held(&image.bytes)).collect();
        let mut done = 0;
        while done < images.len() {
            let mut pixels = 0;
            let fitting = costs[done..].iter().take_while(|&&cost| {
                pixels += cost;
                pixels <= PIXELS_AT_ONCE
            });
            let end = done + fitting.count().max(1);
            images[done..end].par_iter().with_max_len(1).for_each(|image| _ = image.summary());
            done = end;
            report(done as f32 / images.len() as f32)?;
        }
        Ok(())
    }

    /// The whole image, for as long as the caller keeps it.
    pub fn decoded(&self) -> Option<Arc<Pixels>> {
        let size = self.summary().ok()?.size();
        self.cached.get().filter(|pixels| pixels.size() == size).or_else(|| self.decode().ok().map(Arc::new))
    }

    /// The texels that rays are tested against. They stay in the cache until others need the room.
    pub(crate) fn for_picking(&self) -> Option<Arc<Pixels>> {
        if let Some(pixels) = self.cached.get() {
            return Some(pixels);
        }
        let (width, height) = self.summary().ok()?.size();
        let step =
            (1..).find(|step| u64::from(width / step) * u64::from(height / step) <= MAX_PICKED_PIXELS)?;
        let mut texels: Vec<[u8; 4]> = Vec::new();
        let keep_first_row = |band: &[[u8; 4]]| {
            texels.extend(band[..width as usize].iter().step_by(step as usize));
            ControlFlow::Continue(())
        };
        self.read_rows(step, keep_first_row).ok()?;
        let rgba = RgbaImage::from_raw(width.div_ceil(step), height.div_ceil(step), texels.into_flattened())?;
        let pixels = Arc::new(Pixels::new(rgba));
        self.cached.keep(&pixels, pixels.rgba().len());
        Some(pixels)
    }

    fn decode(&self) -> Result<Pixels, String> {
        decode::whole(&self.name, &self.bytes).map(Pixels::new)
    }

    fn summarize(&self) -> Result<ImageSummary, String> {
        if decode::stated_pixels(&self.bytes).is_none_or(|count| count <= WORTH_KEEPING) {
            let pixels = Arc::new(self.decode()?);
            self.cached.keep_if_there_is_room(&pixels, pixels.rgba().len());
            return Ok(pixels.summary.clone());
        }
        let mut summarizer = None;
        decode::in_bands(&self.name, &self.bytes, BAND_ROWS, &mut |size, band| {
            summarizer.get_or_insert_with(|| Summarizer::new(size)).add(band);
            ControlFlow::Continue(())
        })?;
        summarizer.map(Summarizer::finish).ok_or_else(|| "it has no pixels".into())
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.name == other.name && self.bytes == other.bytes)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({:?}, {} bytes)", self.name, self.bytes.len())
    }
}

/// Decoded RGBA texels, top row first.
pub struct Pixels {
    rgba: RgbaImage,
    summary: ImageSummary,
}

impl Pixels {
    fn new(rgba: RgbaImage) -> Self {
        let mut summarizer = Summarizer::new(rgba.dimensions());
        summarizer.add(rgba.as_raw().as_chunks().0);
        Self { summary: summarizer.finish(), rgba }
    }

    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        self.rgba.dimensions()
    }

    pub fn texels(&self) -> &RgbaImage {
        &self.rgba
    }

    /// Four bytes for each texel.
    pub fn rgba(&self) -> &[u8] {
        self.rgba.as_raw()
    }
}
