//! A picture's commands, cut into slices. Each is a submission of its own, so none takes the GPU long
//! enough for the system to reset it. A window can also submit one with each of its frames.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pluck_model::camera::PixelRect;
use wgpu::{CommandBuffer, CommandEncoder, LoadOp};

use crate::Gpu;
use crate::mirror::Draw;
use crate::picture::Effort;
use crate::stage::Stage;
use crate::targets::Targets;

/// A software adapter keeps some 300 bytes for each triangle of a pass. Short passes use that memory
/// again, and take up to a third longer, so the frames of a moving view don't have them.
const PASS_OF_A_SLICE: usize = 16_384;
const PASS_OF_A_TILE: usize = 250_000;
/// The pixels of a slow pass over the screen that one slice draws.
const PIXELS_OF_A_SLICE: u64 = 300_000;
/// What one submission may draw. Windows resets a GPU after 2 s, and either takes a slow one a tenth of that.
const MOST_PRIMITIVES: usize = 8_000_000;
const MOST_PIXELS: f64 = 4e8;

pub(crate) struct Recording {
    pub encoder: CommandEncoder,
    gpu: Gpu,
    slices: Slices,
    /// In triangles: what a slice may cost, and what the open one does.
    limit: usize,
    spent: usize,
    /// The most primitives in one render pass.
    longest_pass: usize,
    is_spread: bool,
}

/// Those that are still to be submitted.
#[derive(Default)]
pub(crate) struct Slices {
    waiting: VecDeque<CommandBuffer>,
    submitted: Arc<AtomicUsize>,
}

/// Tells whether some commands have been submitted. They never are if their picture is given up.
pub(crate) struct Receipt {
    submitted: Arc<AtomicUsize>,
    slice: usize,
}

/// The draws of one render pass. Many draws are spread over several.
pub(crate) struct Portion<'a> {
    pub draws: &'a [Draw],
    pub is_first: bool,
    pub is_last: bool,
}

impl Recording {
    pub fn new(stage: &Stage, effort: Effort) -> Self {
        let gpu = stage.gpu;
        let most = (MOST_PIXELS / stage.mirror.pixels_per_primitive(stage.view)) as usize;
        let mut limit = most.clamp(16, MOST_PRIMITIVES);
        if let Effort::InSlices(slice) = effort {
            limit = limit.min(slice);
        }
        let longest_pass = match effort {
            Effort::InSlices(_) if gpu.is_software => PASS_OF_A_SLICE,
            Effort::Tile if gpu.is_software => PASS_OF_A_TILE,
            _ => limit,
        };
        Self {
            encoder: gpu.encoder("scene"),
            gpu: gpu.clone(),
            slices: Slices::default(),
            limit,
            spent: 0,
            longest_pass: longest_pass.min(limit),
            is_spread: matches!(effort, Effort::InSlices(_)),
        }
    }

    /// Whether other work may reach the GPU between its commands.
    pub fn is_spread(&self) -> bool {
        self.is_spread
    }

    /// Calls `record` at least once, with all of `draws` in order.
    pub fn draw(&mut self, draws: &[Draw], mut record: impl FnMut(&mut CommandEncoder, Portion)) {
        let most = self.longest_pass;
        let (mut portion, mut cost, mut is_first) = (Vec::new(), 0, true);
        for draw in draws.iter().flat_map(|draw| draw.split(most / 2)) {
            if cost > 0 && cost + draw.cost() > most {
                self.spend(cost);
                record(&mut self.encoder, Portion { draws: &portion, is_first, is_last: false });
                portion.clear();
                cost = 0;
                is_first = false;
            }
            cost += draw.cost();
            portion.push(draw);
        }
        self.spend(cost);
        record(&mut self.encoder, Portion { draws: &portion, is_first, is_last: true });
    }

    /// Call before recording that many primitives.
    pub fn spend(&mut self, cost: usize) {
        if self.spent > 0 && self.spent.saturating_add(cost) > self.limit {
            self.cut();
        }
        self.spent += cost;
        self.gpu.largest_submission.fetch_max(self.spent, Relaxed);
    }

    /// Starts a new slice for a slow pass over the screen, unless that would be the only cut.
    pub fn pause(&mut self) {
        if self.is_cut() {
            self.cut();
        }
    }

    /// The parts of the picture in which to draw a slow pass, with pauses between them.
    pub fn bands_of(&self, targets: &Targets) -> Vec<PixelRect> {
        targets.bands_of(if self.gpu.is_software && self.is_cut() { PIXELS_OF_A_SLICE } else { u64::MAX })
    }

    fn is_cut(&self) -> bool {
        self.is_spread && !self.slices.waiting.is_empty()
    }

    /// For all that has been recorded so far.
    pub fn receipt(&self) -> Receipt {
        Receipt { submitted: self.slices.submitted.clone(), slice: self.slices.waiting.len() }
    }

    pub fn finish(mut self) -> Slices {
        self.slices.waiting.push_back(self.encoder.finish());
        self.slices
    }

    /// Submits all but the open slice, and returns that.
    pub fn into_last_encoder(mut self) -> CommandEncoder {
        self.slices.submit(&self.gpu, usize::MAX);
        self.encoder
    }

    fn cut(&mut self) {
        let full = std::mem::replace(&mut self.encoder, self.gpu.encoder("scene"));
        self.slices.waiting.push_back(full.finish());
        self.spent = 0;
    }
}

impl Slices {
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn submit(&mut self, gpu: &Gpu, count: usize) {
        let count = count.min(self.len());
        for slice in self.waiting.drain(..count) {
            gpu.queue.submit([slice]);
        }
        self.submitted.fetch_add(count, Relaxed);
    }
}

impl Receipt {
    pub fn is_submitted(&self) -> bool {
        self.submitted.load(Relaxed) > self.slice
    }
}

impl Portion<'_> {
    /// What the first pass does with a target. The others go on with what is there.
    pub fn load<T>(&self, first: LoadOp<T>) -> LoadOp<T> {
        if self.is_first { first } else { LoadOp::Load }
    }
}
