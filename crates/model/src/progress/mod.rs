//! Progress and cancelling, between threads.

pub mod sample;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use self::sample::VertexSample;
use crate::sync::lock;

/// Lets one thread watch and cancel the reading, writing or other slow work that another does.
#[derive(Debug, Default)]
pub struct Progress {
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
    bytes_opened: AtomicU64,
    sample: Mutex<Option<VertexSample>>,
}

impl Progress {
    /// How much of the current file is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    /// The lengths of the models, and of the USD layers, that have been opened so far.
    pub fn bytes_opened(&self) -> u64 {
        self.bytes_opened.load(Relaxed)
    }

    pub fn count_bytes_opened(&self, bytes: u64) {
        self.bytes_opened.fetch_add(bytes, Relaxed);
    }

    /// From now on, readers keep a sample of their vertices.
    pub fn start_sampling(&self) {
        lock(&self.sample).get_or_insert_default();
    }

    /// How many vertices the sample has been taken from.
    pub fn vertices_read(&self) -> u64 {
        self.with_sample(|sample| sample.offered).unwrap_or(0)
    }

    /// `None` unless a sample is being kept.
    pub fn with_sample<T>(&self, work: impl FnOnce(&mut VertexSample) -> T) -> Option<T> {
        lock(&self.sample).as_mut().map(work)
    }

    /// Asks the work to stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Records how much is done, from 0 to 1, and returns whether the work should go on.
    pub fn advance_to(&self, fraction: f32) -> bool {
        self.fraction_bits.store(fraction.clamp(0.0, 1.0).to_bits(), Relaxed);
        !self.is_cancelled()
    }
}
