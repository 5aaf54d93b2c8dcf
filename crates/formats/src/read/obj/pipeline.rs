//! Runs reading, parsing and joining on all cores.
//!
//! Reading and joining must keep the file's order, so one thread at a time does each. A thread
//! that finds another one joining leaves its chunk in a queue and parses on.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{Mutex, OnceLock, PoisonError};

use pluck_model::sync::lock;

use super::chunk::Chunk;
use super::contents::Contents;
use super::parse::parse;
use crate::read::blocks::Blocks;
use crate::read::{SourceFile, io_error};
use crate::{Error, ErrorKind};

/// With more chunks than this in the queue, threads wait for the joining to catch up.
const LONG_QUEUE: usize = 32;

pub(super) fn parse_all(
    text: impl Read + Send,
    source: &SourceFile,
    block_size: usize,
) -> Result<Contents, Error> {
    let pipeline = Pipeline {
        source,
        blocks: Mutex::new((Blocks::new(text, block_size), 0)),
        queue: Mutex::default(),
        contents: Mutex::default(),
        failure: OnceLock::new(),
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores.min(source.size as usize / block_size) {
            // If the system has no thread to spare, this one does all the work.
            _ = std::thread::Builder::new().name("obj".into()).spawn_scoped(scope, || pipeline.work());
        }
        pipeline.work();
    });
    pipeline.join_ready(&mut lock(&pipeline.contents));
    let contents = pipeline.contents.into_inner().unwrap_or_else(PoisonError::into_inner);
    match pipeline.failure.into_inner() {
        Some(error) if error.kind == ErrorKind::TooLarge => {
            Err(Error { line: Some(contents.lines + 1), ..error })
        }
        Some(error) => Err(error),
        None => Ok(contents),
    }
}

struct Pipeline<'a, R> {
    source: &'a SourceFile<'a>,
    /// With the number of the next block.
    blocks: Mutex<(Blocks<R>, usize)>,
    queue: Mutex<Queue>,
    contents: Mutex<Contents>,
    failure: OnceLock<Error>,
}

#[derive(Default)]
struct Queue {
    parsed: BTreeMap<usize, Chunk>,
    next_to_join: usize,
    /// Joined chunks, whose memory is used again.
    spare: Vec<Chunk>,
}

impl<R: Read> Pipeline<'_, R> {
    fn work(&self) {
        let mut buffer = Vec::new();
        while self.failure.get().is_none() {
            let (block, number) = {
                let (blocks, next) = &mut *lock(&self.blocks);
                *next += 1;
                (blocks.next(&mut buffer), *next - 1)
            };
            let text = match block {
                Ok([]) => return,
                Ok(text) => text,
                Err(error) => return self.fail(io_error(self.source.path, &error)),
            };
            let mut chunk = lock(&self.queue).spare.pop().unwrap_or_default();
            parse(text, &mut chunk);
            let waiting = {
                let mut queue = lock(&self.queue);
                queue.parsed.insert(number, chunk);
                queue.parsed.len()
            };
            let contents =
                if waiting > LONG_QUEUE { self.contents.lock().ok() } else { self.contents.try_lock().ok() };
            if let Some(mut contents) = contents {
                self.join_ready(&mut contents);
            }
        }
    }

    fn join_ready(&self, contents: &mut Contents) {
        while let Some(mut chunk) = self.next_in_order() {
            if let Err(error) = contents.join(&mut chunk, self.source) {
                return self.fail(error);
            }
            let mut queue = lock(&self.queue);
            queue.next_to_join += 1;
            queue.spare.push(chunk);
        }
    }

    fn next_in_order(&self) -> Option<Chunk> {
        let queue = &mut *lock(&self.queue);
        queue.parsed.remove(&queue.next_to_join)
    }

    fn fail(&self, error: Error) {
        _ = self.failure.set(error);
    }
}
