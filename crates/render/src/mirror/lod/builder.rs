//! Builds levels of detail on other threads: a rough one of each huge mesh first, then the rest.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, Weak};

use pluck_model::asset::{Mesh, Primitive};
use pluck_model::sync::lock;

use super::cloud::Cloud;
use super::clusters::{self, Cluster};
use super::simplifier;
use crate::mirror::pack::Packed;

/// Smaller meshes are drawn whole, or as a box.
pub(super) const FEWEST_TRIANGLES: u32 = 512;
const FEWEST_POINTS: usize = 4096;
const FEWEST_FOR_A_ROUGH_LEVEL: u32 = 400_000;
const ROUGH_POINTS: usize = 400_000;
const MOST_POINTS: usize = 6_000_000;

/// These jobs take seconds. In the shared pool they would hold up those that the window waits for.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads((cores - 1).max(1));
    pool.thread_name(|_| "levels of detail".into()).build().ok()
});

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quality {
    Rough,
    Final,
}

pub(super) struct Finished {
    pub mesh: Weak<Mesh>,
    pub quality: Quality,
    pub root: Option<Cluster<Packed>>,
    pub cloud: Option<Cloud>,
}

pub(super) fn has_levels(mesh: &Mesh) -> bool {
    mesh.triangle_count() >= FEWEST_TRIANGLES || mesh.count(Primitive::Point) >= FEWEST_POINTS
}

pub(super) fn has_rough_level(mesh: &Mesh) -> bool {
    mesh.primitive_count() >= FEWEST_FOR_A_ROUGH_LEVEL
}

pub(super) struct Builder {
    sender: Sender<Finished>,
    /// In a mutex only so that a renderer can be shared between threads.
    receiver: Mutex<Receiver<Finished>>,
    /// By quality: the jobs that have yet to be heard of.
    pending: [usize; 2],
    /// Jobs stop once this is gone.
    owner: Arc<()>,
}

impl Default for Builder {
    fn default() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver: Mutex::new(receiver), pending: [0; 2], owner: Arc::default() }
    }
}

impl Builder {
    pub fn start(&mut self, mesh: &Arc<Mesh>, quality: Quality) {
        let Some(pool) = &*POOL else { return };
        let (mesh, owner, sender) = (Arc::downgrade(mesh), Arc::downgrade(&self.owner), self.sender.clone());
        let job = move || {
            let is_wanted = || owner.strong_count() > 0;
            let mut finished = Finished { mesh, quality, root: None, cloud: None };
            if let Some(mesh) = finished.mesh.upgrade().filter(|_| is_wanted()) {
                // A panic in a pool would end the process. The mesh is then drawn as it is.
                _ = catch_unwind(AssertUnwindSafe(|| finished.build(&mesh, &is_wanted)));
            }
            _ = sender.send(finished);
        };
        self.pending[quality as usize] += 1;
        match quality {
            // A rough level is waited for, so it doesn't queue behind a tree.
            Quality::Rough => rayon::spawn(job),
            Quality::Final => pool.spawn_fifo(job),
        }
    }

    /// What is ready. With `wait_for`, it blocks while any job of that quality or less is not.
    pub fn take(&mut self, wait_for: Option<Quality>) -> Option<Finished> {
        let receiver = lock(&self.receiver);
        let waits = wait_for.is_some_and(|quality| self.pending[..=quality as usize].iter().any(|&n| n > 0));
        let finished = if waits { receiver.recv().ok() } else { receiver.try_recv().ok() }?;
        self.pending[finished.quality as usize] -= 1;
        Some(finished)
    }
}

impl Finished {
    fn build(&mut self, mesh: &Mesh, is_wanted: &(dyn Fn() -> bool + Sync)) {
        let is_rough = self.quality == Quality::Rough;
        if mesh.count(Primitive::Point) >= FEWEST_POINTS {
            self.cloud = Some(Cloud::sample(mesh, if is_rough { ROUGH_POINTS } else { MOST_POINTS }));
        }
        // The simplifier works in single precision, and squares lengths.
        let can_simplify = simplifier::IS_AVAILABLE && (1e-15..1e15).contains(&mesh.bounds().diagonal());
        if mesh.triangle_count() >= FEWEST_TRIANGLES && can_simplify {
            self.root = if is_rough { Some(clusters::rough(mesh)) } else { clusters::tree(mesh, is_wanted) };
        }
    }
}
