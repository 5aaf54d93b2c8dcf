//! What is remembered of an image once its texels have been let go.

/// The size of an image, and what kind of picture it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImageSummary {
    size: (u32, u32),
    lowest_alpha: u8,
    highest_alpha: u8,
    is_grey: bool,
    translucent: [bool; 4],
    thumbnail: Vec<[u8; 4]>,
}

impl ImageSummary {
    pub const THUMBNAIL_SIDE: usize = 16;

    /// A square of evenly spaced texels, row by row from the top.
    pub fn thumbnail(&self) -> &[[u8; 4]] {
        &self.thumbnail
    }

    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Whether the alpha channel says anything. Some exporters leave it at zero throughout, and mean
    /// nothing by that.
    pub fn has_alpha(&self) -> bool {
        !self.is_opaque() && self.highest_alpha > 0
    }

    /// Whether it has no colour, as a height map has none.
    pub fn is_grey(&self) -> bool {
        self.is_grey
    }

    pub fn is_opaque(&self) -> bool {
        self.lowest_alpha == 255
    }

    /// Whether a channel is mostly half-way, as for frosted glass, and not on or off, as for leaves.
    pub(super) fn is_translucent(&self, channel: usize) -> bool {
        self.translucent[channel]
    }
}

/// Takes an image's texels in order, in any portions.
#[derive(Default)]
pub(super) struct Summarizer {
    summary: ImageSummary,
    /// Only alpha is looked at in every texel.
    stride: usize,
    until_next_sample: usize,
    /// How many texels have come.
    count: usize,
    /// For each channel, the samples that are not off, and those of them that are not fully on.
    present: [usize; 4],
    partial: [usize; 4],
}

impl Summarizer {
    pub fn new(size: (u32, u32)) -> Self {
        Self {
            summary: ImageSummary { size, lowest_alpha: 255, is_grey: true, ..ImageSummary::default() },
            // An odd stride visits every column sooner or later.
            stride: ((size.0 as usize * size.1 as usize) >> 16) | 1,
            ..Self::default()
        }
    }

    pub fn add(&mut self, texels: &[[u8; 4]]) {
        // Alpha is the highest byte, and whole words are compared faster than every fourth byte.
        let words = || texels.iter().map(|&texel| u32::from_le_bytes(texel));
        let summary = &mut self.summary;
        summary.lowest_alpha = summary.lowest_alpha.min((words().fold(u32::MAX, u32::min) >> 24) as u8);
        summary.highest_alpha = summary.highest_alpha.max((words().fold(0, u32::max) >> 24) as u8);

        const SIDE: usize = ImageSummary::THUMBNAIL_SIDE;
        let (width, height) = (summary.size.0 as usize, summary.size.1 as usize);
        for cell in summary.thumbnail.len()..SIDE * SIDE {
            let row = (cell / SIDE * 2 + 1) * height / (2 * SIDE);
            let column = (cell % SIDE * 2 + 1) * width / (2 * SIDE);
            // In an image that is lower than the thumbnail, a row comes again after it has passed.
            let again = || summary.thumbnail.get(cell.checked_sub(SIDE)?);
            let index = (row * width + column).checked_sub(self.count);
            let Some(&texel) = index.map_or_else(again, |index| texels.get(index)) else { break };
            summary.thumbnail.push(texel);
        }
        self.count += texels.len();

        while let Some(&texel @ [red, green, blue, _]) = texels.get(self.until_next_sample) {
            summary.is_grey &= red.abs_diff(green).max(green.abs_diff(blue)) < 24;
            for (channel, value) in texel.into_iter().enumerate() {
                self.present[channel] += usize::from(value >= 16);
                self.partial[channel] += usize::from((16..240).contains(&value));
            }
            self.until_next_sample += self.stride;
        }
        self.until_next_sample -= texels.len();
    }

    pub fn finish(self) -> ImageSummary {
        let translucent = std::array::from_fn(|channel| self.partial[channel] * 2 > self.present[channel]);
        ImageSummary { translucent, ..self.summary }
    }
}
