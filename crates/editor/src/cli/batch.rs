//! Doing one job for each of many files, into a folder.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf, is_separator};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, anyhow, ensure};
use pluck_core::kit::models_in;
use pluck_core::text::{counted, grouped};
use rustc_hash::{FxHashMap, FxHashSet};

use super::terminal;

thread_local! {
    /// The file that this thread is at, while it is one of a batch's.
    static CURRENT: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn current_file() -> Option<String> {
    CURRENT.with_borrow(Clone::clone)
}

/// A value that is freed only in a batch. Otherwise the process ends first, and sooner without that.
pub struct Kept<T>(Option<T>);

impl<T> Kept<T> {
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only the drop takes it")
    }
}

impl<T> DerefMut for Kept<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("only the drop takes it")
    }
}

impl<T> Drop for Kept<T> {
    fn drop(&mut self) {
        if current_file().is_none() {
            std::mem::forget(self.0.take());
        }
    }
}

/// Whether an output names a folder: one that is there, or any with a slash at its end.
pub fn is_folder(output: &Path) -> bool {
    output.to_string_lossy().ends_with(is_separator) || output.is_dir()
}

pub struct Batch {
    folder: PathBuf,
    tasks: Vec<Task>,
    /// Where the inputs really are.
    inputs: FxHashSet<PathBuf>,
}

pub struct Task {
    pub input: PathBuf,
    pub output: PathBuf,
}

impl Batch {
    /// An input that is a folder stands for the models in it, which keep their subfolders.
    pub fn new(inputs: &[PathBuf], folder: &Path, ending: &str) -> anyhow::Result<Self> {
        let own_folder = folder.canonicalize().ok();
        let mut tasks = Vec::new();
        for input in inputs {
            if !input.is_dir() {
                let output = folder.join(input.file_name().unwrap_or_default());
                tasks.push(Task { input: input.clone(), output });
                continue;
            }
            // What an earlier run wrote below the input is no input.
            let written = input.canonicalize().ok().zip(own_folder.as_ref()).and_then(|(real, own)| {
                let below = own.strip_prefix(real).ok()?;
                (below != Path::new("")).then(|| input.join(below))
            });
            let is_input = |model: &PathBuf| written.as_ref().is_none_or(|own| !model.starts_with(own));
            for model in models_in(input)?.into_iter().filter(is_input) {
                tasks.push(Task { output: folder.join(model.strip_prefix(input)?), input: model });
            }
        }
        ensure!(!tasks.is_empty(), "{}: there is no model in it", inputs[0].display());
        name_outputs(&mut tasks, ending);
        let inputs = tasks.iter().filter_map(|task| task.input.canonicalize().ok()).collect();
        Ok(Self { folder: folder.into(), tasks, inputs })
    }

    /// A small file spends most of its time waiting for the disk. Large ones, and tools, would take too much memory.
    fn threads_per_core<Tools>(&self) -> usize {
        let is_small = |task: &Task| task.input.metadata().is_ok_and(|file| file.len() < 1 << 20);
        if size_of::<Tools>() == 0 && self.tasks.iter().all(is_small) { 6 } else { 1 }
    }

    /// Does every task, on all cores, and sums up. `done` says what became of the files.
    pub fn run(&self, done: &str, work: impl Fn(&Task) -> anyhow::Result<()> + Sync) -> ExitCode {
        self.run_with(done, || (), |task, ()| work(task))
    }

    /// Runs the tasks with tools, which `start` makes for each thread.
    pub fn run_with<Tools>(
        &self,
        done: &str,
        start: impl Fn() -> Tools + Sync,
        work: impl Fn(&Task, &mut Tools) -> anyhow::Result<()> + Sync,
    ) -> ExitCode {
        let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
        terminal::with_progress(&counted(self.tasks.len(), "file"), |progress| {
            let take_tasks = || {
                let mut tools = start();
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(task) = self.tasks.get(index) else { break };
                    progress.advance_to(index as f32 / self.tasks.len() as f32);
                    CURRENT.set(Some(task.input.display().to_string()));
                    if let Err(error) = self.prepare(task).and_then(|()| work(task, &mut tools)) {
                        terminal::complain(&error);
                        failed.fetch_add(1, Relaxed);
                    }
                }
            };
            // Not rayon's threads: a reader waits for those.
            let count =
                (rayon::current_num_threads() * self.threads_per_core::<Tools>()).min(self.tasks.len());
            std::thread::scope(|scope| (0..count).for_each(|_| _ = scope.spawn(take_tasks)));
        });
        let (all, failed) = (self.tasks.len(), failed.into_inner());
        let failures = if failed > 0 { format!("; {} failed", grouped(failed)) } else { String::new() };
        terminal::remark(format_args!(
            "{done} {} of {} into {}{failures}",
            grouped(all - failed),
            counted(all, "file"),
            self.folder.display()
        ));
        ExitCode::from(u8::from(failed > 0))
    }

    fn prepare(&self, Task { input, output }: &Task) -> anyhow::Result<()> {
        let replaced = output.canonicalize().ok().filter(|real| self.inputs.contains(real));
        if replaced.is_some() && replaced != input.canonicalize().ok() {
            return Err(anyhow!("its output would replace {}, which is an input too", output.display()));
        }
        let folder = output.parent().unwrap_or(&self.folder);
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())
    }
}

/// Gives each its ending. Those that would share a name keep their old ending in it, and then get a number.
fn name_outputs(tasks: &mut [Task], ending: &str) {
    // Some systems ignore letter case.
    let key = |path: &Path| path.with_extension("").to_string_lossy().to_lowercase();
    let (mut counts, mut taken) = (FxHashMap::<_, usize>::default(), FxHashSet::default());
    tasks.iter().for_each(|task| *counts.entry(key(&task.output)).or_default() += 1);
    for Task { output, .. } in tasks {
        let mut stem = output.with_extension("").into_os_string();
        if counts[&key(output)] > 1 {
            stem.push("-");
            stem.push(output.extension().unwrap_or_default());
        }
        for number in 1.. {
            let mut name = stem.clone();
            name.push(if number == 1 { format!(".{ending}") } else { format!("-{number}.{ending}") });
            *output = name.into();
            if taken.insert(key(output)) {
                break;
            }
        }
    }
}
