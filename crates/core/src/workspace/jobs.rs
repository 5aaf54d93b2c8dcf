//! The one queue for all that is slow or touches the disk.
//!
//! A job has two halves: work on another thread, and a finish that takes the result in on the
//! owner's. A test can run each half by hand, and so put any event between them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::anyhow;

use crate::format::Progress;

/// The jobs of one lane run one at a time, in order. Lanes don't wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Opening, importing and slow edits: the user waits for these, and can cancel them.
    Foreground,
    /// Saving and exporting, while the user works on.
    Write,
    Autosave,
    /// Looking at imported files, which may be on a share that doesn't answer.
    Watch,
    /// Looking at a path that is being typed.
    Examine,
    /// Working out what an export would lose.
    Preview,
    /// Work that the client has handed in.
    Client,
    /// Writing a copy for other windows to paste.
    Clipboard,
    /// Working out areas, volumes, gaps and lists.
    Analysis,
    /// Checking meshes, while the checks panel is open.
    Check,
    /// What nobody waits for, such as building search trees and freeing a scene.
    Spare,
}

impl Lane {
    pub const ALL: [Self; 11] = [
        Self::Foreground,
        Self::Write,
        Self::Autosave,
        Self::Watch,
        Self::Examine,
        Self::Preview,
        Self::Client,
        Self::Clipboard,
        Self::Analysis,
        Self::Check,
        Self::Spare,
    ];
}

/// Called from any thread when there is something new to take in.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

type Finish<Owner> = Box<dyn FnOnce(&mut Owner) + Send>;
/// What another thread can work out.
pub type Task<T> = Box<dyn FnOnce(&Progress) -> T + Send>;
type Work<Owner> = Task<Finish<Owner>>;

pub struct Jobs<Owner> {
    queue: Vec<Job<Owner>>,
    wake: Wake,
    /// Whether work waits for `run_by_hand`.
    is_by_hand: bool,
}

pub struct Job<Owner> {
    lane: Lane,
    pub label: String,
    pub progress: Arc<Progress>,
    /// Whether it makes an edit that is instant on a smaller scene, so that the user types on.
    pub is_large_edit: bool,
    stage: Stage<Owner>,
}

enum Stage<Owner> {
    Waiting(Work<Owner>),
    Running(mpsc::Receiver<Finish<Owner>>),
}

impl<Owner: 'static> Jobs<Owner> {
    pub fn new(wake: Wake) -> Self {
        Self { queue: Vec::new(), wake, is_by_hand: false }
    }

    /// A panic in `work` reaches `finish` as an error.
    pub fn add<T: Send + 'static>(
        &mut self,
        lane: Lane,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Owner, anyhow::Result<T>) + Send + 'static,
    ) {
        let both: Work<Owner> = Box::new(move |progress| {
            let result = catch_unwind(AssertUnwindSafe(|| work(progress)));
            let result = result.unwrap_or_else(|_| Err(anyhow!("an internal error stopped the work")));
            Box::new(move |owner| finish(owner, result))
        });
        let (label, stage) = (label.into(), Stage::Waiting(both));
        self.queue.push(Job { lane, label, progress: Arc::default(), is_large_edit: false, stage });
        self.start_first(lane);
    }

    /// Says of the job that was just added whether it is a [large edit](Job::is_large_edit).
    pub(super) fn mark_newest(&mut self, is_large_edit: bool) {
        if let Some(job) = self.queue.last_mut() {
            job.is_large_edit = is_large_edit;
        }
    }

    /// For work that has no result.
    pub fn add_chore(&mut self, lane: Lane, work: impl FnOnce() + Send + 'static) {
        let work = move |_: &Progress| {
            work();
            Ok(())
        };
        self.add(lane, "", work, |_, _| {});
    }

    /// The job that the lane is at.
    pub fn first(&self, lane: Lane) -> Option<&Job<Owner>> {
        self.queue.iter().find(|job| job.lane == lane)
    }

    pub fn is_busy(&self, lane: Lane) -> bool {
        self.first(lane).is_some()
    }

    /// Asks the lane's work to stop, and forgets its jobs: none of them will finish.
    pub fn cancel(&mut self, lane: Lane) {
        for job in self.queue.extract_if(.., |job| job.lane == lane) {
            job.progress.cancel();
        }
    }

    /// Takes the lane's first job off the queue, if its work ends within `timeout`.
    pub fn take_finished(&mut self, lane: Lane, timeout: Duration) -> Option<Finish<Owner>> {
        let index = self.index_of_first(lane)?;
        let Stage::Running(receiver) = &self.queue[index].stage else { return None };
        let finish = receiver.recv_timeout(timeout).ok()?;
        self.queue.remove(index);
        self.start_first(lane);
        Some(finish)
    }

    fn index_of_first(&self, lane: Lane) -> Option<usize> {
        self.queue.iter().position(|job| job.lane == lane)
    }

    fn start_first(&mut self, lane: Lane) {
        if !self.is_by_hand
            && let Some(work) = self.take_work(lane)
        {
            std::thread::spawn(work);
        }
    }

    /// The first job's work, unless it has been started.
    fn take_work(&mut self, lane: Lane) -> Option<impl FnOnce() + Send + use<Owner>> {
        let index = self
            .index_of_first(lane)
            .filter(|&index| matches!(self.queue[index].stage, Stage::Waiting(_)))?;
        let (job, (sender, receiver)) = (&mut self.queue[index], mpsc::channel());
        let Stage::Waiting(work) = std::mem::replace(&mut job.stage, Stage::Running(receiver)) else {
            return None;
        };
        let (progress, wake) = (job.progress.clone(), self.wake.clone());
        Some(move || {
            _ = sender.send(work(&progress));
            wake();
        })
    }
}

/// For tests, which put events between the halves of a job.
impl<Owner: 'static> Jobs<Owner> {
    /// From now on no work starts by itself, or all does again.
    pub fn set_by_hand(&mut self, is_by_hand: bool) {
        self.is_by_hand = is_by_hand;
        Lane::ALL.into_iter().for_each(|lane| self.start_first(lane));
    }

    /// Does the work of the lane's first job on this thread, and says whether there was any.
    pub fn run_by_hand(&mut self, lane: Lane) -> bool {
        self.take_work(lane).map(|work| work()).is_some()
    }
}
