//! A picture's commands, cut into slices that can be submitted one with each frame of a window.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wgpu::{CommandBuffer, CommandEncoder, LoadOp};

use crate::Gpu;
use crate::mirror::Draw;

/// A software adapter keeps some 300 bytes for each triangle of a pass. Short passes use that memory
/// again, and take a third longer, so only a picture that is drawn in slices has them.
const SOFTWARE_PASS: usize = 16_384;

pub(crate) struct Recording {
    pub encoder: CommandEncoder,
    gpu: Gpu,
    slices: Slices,
    /// In triangles: what a slice may cost, and what the open one does.
    limit: usize,
    spent: usize,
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
}

impl Recording {
    /// With `None` it stays in one piece.
    pub fn new(gpu: &Gpu, limit: Option<usize>) -> Self {
        let (encoder, limit) = (gpu.encoder("scene"), limit.unwrap_or(usize::MAX));
        Self { encoder, gpu: gpu.clone(), slices: Slices::default(), limit, spent: 0 }
    }

    /// Whether other work may reach the GPU between its commands.
    pub fn may_be_cut(&self) -> bool {
        self.limit != usize::MAX
    }

    /// Calls `record` at least once, with all of `draws` in order.
    pub fn draw(&mut self, draws: &[Draw], mut record: impl FnMut(&mut CommandEncoder, Portion)) {
        if !self.may_be_cut() {
            return record(&mut self.encoder, Portion { draws, is_first: true });
        }
        let most = if self.gpu.is_software { SOFTWARE_PASS.min(self.limit) } else { self.limit };
        let (mut portion, mut cost, mut is_first) = (Vec::new(), 0, true);
        for draw in draws.iter().flat_map(|draw| draw.split(most / 2)) {
            if cost > 0 && cost + draw.cost() > most {
                self.spend(cost);
                record(&mut self.encoder, Portion { draws: &portion, is_first });
                (portion, cost, is_first) = (Vec::new(), 0, false);
            }
            cost += draw.cost();
            portion.push(draw);
        }
        self.spend(cost);
        record(&mut self.encoder, Portion { draws: &portion, is_first });
    }

    fn spend(&mut self, cost: usize) {
        if self.spent > 0 && self.spent.saturating_add(cost) > self.limit {
            self.cut();
        }
        self.spent += cost;
    }

    /// Starts a new slice for a slow pass over the screen, unless that would be the only cut.
    pub fn pause(&mut self) {
        if !self.slices.waiting.is_empty() {
            self.cut();
        }
    }

    /// For all that has been recorded so far.
    pub fn receipt(&self) -> Receipt {
        Receipt { submitted: self.slices.submitted.clone(), slice: self.slices.waiting.len() }
    }

    pub fn finish(mut self) -> Slices {
        self.slices.waiting.push_back(self.encoder.finish());
        self.slices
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
        if count > 0 {
            gpu.queue.submit(self.waiting.drain(..count));
            self.submitted.fetch_add(count, Relaxed);
        }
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
