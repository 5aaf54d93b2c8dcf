//! Threads that turn images into slices of textures. They never touch the GPU, and wait while the
//! slices that they have made are not being taken.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use glam::UVec2;
use pluck_model::asset::Image;
use pluck_model::sync::lock;

use super::mipmaps::{Encoding, Mipmapper, Slice};

const WAITING_SLICES: usize = 48;
const MAX_THREADS: usize = 4;
/// Most formats are decoded whole, so images of more pixels than this take turns.
const LARGE: u64 = 4096 * 8192;

pub(super) struct Job {
    pub image: Arc<Image>,
    pub encoding: Encoding,
    pub skipped_levels: u32,
    /// The job is given up once its owner has dropped this. It is the job's number.
    pub ticket: Weak<u64>,
}

pub(super) struct Message {
    pub job: u64,
    /// `None` once the job is done.
    pub slice: Option<Slice>,
}

pub(super) struct Decoders {
    shared: Arc<Shared>,
    sender: SyncSender<Message>,
    /// In a mutex only so that a renderer can be shared between threads.
    receiver: Mutex<Receiver<Message>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    large_image: Mutex<()>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    threads: usize,
}

impl Default for Decoders {
    fn default() -> Self {
        let (sender, receiver) = sync_channel(WAITING_SLICES);
        Self { shared: Arc::default(), sender, receiver: Mutex::new(receiver) }
    }
}

impl Decoders {
    pub fn start(&self, job: Job) {
        let mut queue = lock(&self.shared.queue);
        queue.jobs.push_back(job);
        if queue.threads < rayon::current_num_threads().min(MAX_THREADS) {
            queue.threads += 1;
            let (shared, sender) = (self.shared.clone(), self.sender.clone());
            std::thread::spawn(move || {
                while let Some(job) = shared.next_job() {
                    shared.run(&job, &sender);
                }
            });
        }
    }

    pub fn receive(&self, timeout: Duration) -> Option<Message> {
        lock(&self.receiver).recv_timeout(timeout).ok()
    }
}

impl Shared {
    /// A thread that gets none must end.
    fn next_job(&self) -> Option<Job> {
        let mut queue = lock(&self.queue);
        let job = queue.jobs.pop_front();
        queue.threads -= usize::from(job.is_none());
        job
    }

    fn run(&self, job: &Job, sender: &SyncSender<Message>) {
        let send = |slice| {
            let number = job.ticket.upgrade().map(|number| *number);
            match number.and_then(|job| sender.send(Message { job, slice }).ok()) {
                Some(()) => ControlFlow::Continue(()),
                None => ControlFlow::Break(()),
            }
        };
        if let Some(summary) = job.image.summary().ok().filter(|_| job.ticket.strong_count() > 0) {
            let size = UVec2::from(summary.size());
            let _turn = (u64::from(size.x) * u64::from(size.y) > LARGE).then(|| self.large_image.lock());
            let mut mipmapper = Mipmapper::new(size, job.skipped_levels, job.encoding, summary.has_alpha());
            // It was decoded once to get its summary, so this doesn't fail.
            _ = job.image.read_rows(32, |rows| mipmapper.add(rows, &mut |slice| send(Some(slice))));
        }
        _ = send(None);
    }
}
