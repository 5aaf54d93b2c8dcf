//! Keeps a reader's panic, or its deep recursion, from reaching the caller.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::LazyLock;

use pluck_model::model::Model;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::sniff::{self, USD_ENDINGS};
use super::{SourceFile, archive, files};
use crate::{Error, ErrorKind};

/// The name of the threads on which a panic becomes an [`Error`]. A panic hook can go by it to
/// print nothing.
pub const GUARDED_THREAD: &str = "pluck-reader";

/// Every reader limits its recursion, to need less than half of this.
const STACK_BYTES: usize = 16 << 20;
/// Stacks count towards a limit on a process's address space, even where they are never touched.
const MAX_THREADS: usize = 32;

/// One pool serves all files.
fn pool() -> Result<&'static ThreadPool, &'static ThreadPoolBuildError> {
    static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> = LazyLock::new(|| {
        ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads().min(MAX_THREADS))
            .stack_size(STACK_BYTES)
            .thread_name(|_| GUARDED_THREAD.into())
            .build()
    });
    POOL.as_ref()
}

/// Runs `read`, and all the parallel work that it starts, on the readers' own threads.
pub(crate) fn run(
    source: &SourceFile,
    read: impl FnOnce() -> Result<Model, Error> + Send,
) -> Result<Model, Error> {
    let pool =
        pool().map_err(|error| source.error(ErrorKind::Io, format!("it could not be read: {error}")))?;
    catch_unwind(AssertUnwindSafe(|| pool.install(read))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
        Err(source.invalid(format!("it is damaged, or has something that stops its reader ({cause:.200})")))
    })
}

/// Whether damage in this file could end the process that reads it.
///
/// That is so for USD, unless it is text that stands alone. Its library takes as much memory as a file asks for.
/// A program that holds other work should first [`read`](super::read) such a file in a process of its own.
pub fn may_abort(path: &Path) -> bool {
    let Ok(storage) = archive::storage_for(path) else { return false };
    let Ok(head) = storage.head(path, sniff::HEAD_SIZE as u64) else { return false };
    let ending = files::ending(path);
    if !sniff::is_zip(&head) || ending == "pluck" {
        let is_usd = sniff::is_usd(&head) || USD_ENDINGS.contains(&&*ending);
        let is_harmless = || {
            head.starts_with(b"#usda") && storage.read_whole(path, 1 << 30).is_ok_and(|text| !composes(&text))
        };
        return is_usd && !is_harmless();
    }
    let models = storage.mount(path).map(|zip| archive::candidates(&storage, &zip)).unwrap_or_default();
    ending == "usdz" || models.first().is_some_and(|entry| may_abort(&path.join(entry)))
}

/// Text states no counts, so only layers that take in others, or parts of themselves, can ask for much.
fn composes(usd_text: &[u8]) -> bool {
    let keywords =
        ["references", "payload", "inherits", "specializes", "variantSet", "subLayers", "relocates", "clips"];
    keywords.iter().any(|keyword| memchr::memmem::find(usd_text, keyword.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_panic_on_any_thread_becomes_an_error_with_its_cause() {
        let (progress, storage) = (&Default::default(), &Default::default());
        let source = SourceFile {
            path: Path::new("odd.fbx"),
            size: 0,
            head: &[],
            progress,
            storage,
            fineness: Default::default(),
        };
        let error = run(&source, || {
            (0..100).into_par_iter().for_each(|number| {
                assert_eq!(std::thread::current().name(), Some(GUARDED_THREAD));
                assert!(number != 77, "number {number} is bad");
            });
            Ok(Model::default())
        });
        assert!(
            error.is_err_and(|error| error.kind == ErrorKind::Invalid && error.message.contains("77 is bad"))
        );
    }
}
