//! Collects problems, counting repeats instead of listing them.

use std::path::Path;

use pluck_model::model::{Problem, ProblemKind};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::limits::MAX_LISTED_PROBLEMS;

/// The message of the last entry of a full list. Its count is that of the problems it stands for.
const UNLISTED: &str = "further problems are not listed";

/// How many problems a list stands for. Repeats are one problem, and those past the end of a full
/// list are counted too.
pub fn count_problems<'a>(list: impl IntoIterator<Item = &'a Problem>) -> usize {
    list.into_iter().map(|problem| if problem.message == UNLISTED { problem.count as usize } else { 1 }).sum()
}

/// The problems of one model.
#[derive(Default)]
pub(super) struct Problems {
    listed: Vec<Problem>,
    by_topic: FxHashMap<String, usize>,
    /// The hashes of the topics that found no room in the list.
    unlisted: FxHashSet<u64>,
}

impl Problems {
    /// Problems with the same message are one.
    pub(super) fn add(&mut self, problem: Problem) {
        self.add_under(&problem.message.clone(), problem);
    }

    /// Adds a problem that is on no line.
    pub(super) fn note(
        &mut self,
        kind: ProblemKind,
        file: &Path,
        node: Option<usize>,
        message: impl Into<String>,
    ) {
        self.add(Problem { node, ..Problem::new(kind, file, None, message) });
    }

    /// Problems under the same topic are one, and the first speaks for them all.
    pub(super) fn add_under(&mut self, topic: &str, problem: Problem) {
        if let Some(&index) = self.by_topic.get(topic) {
            let first = &mut self.listed[index];
            first.count += problem.count;
            first.node = first.node.or(problem.node);
        } else if self.listed.len() < MAX_LISTED_PROBLEMS {
            self.by_topic.insert(topic.to_owned(), self.listed.len());
            self.listed.push(problem);
        } else {
            self.unlisted.insert(xxh3_64(topic.as_bytes()));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// The list: those of `model` first, then file by file, each in the order of its lines.
    pub(super) fn into_list(mut self, model: &Path) -> Vec<Problem> {
        self.listed.sort_by_cached_key(|problem| (problem.file != model, problem.file.clone(), problem.line));
        if !self.unlisted.is_empty() {
            let further = Problem::new(ProblemKind::Malformed, model, None, UNLISTED);
            self.listed.push(Problem { count: self.unlisted.len() as u64, ..further });
        }
        self.listed
    }
}

/// Enough of a piece of the file to recognise it in a message.
pub(super) fn excerpt(text: &[u8]) -> String {
    const LENGTH: usize = 60;
    let start = String::from_utf8_lossy(&text[..text.len().min(LENGTH)]);
    format!("\"{}{}\"", start.trim(), if text.len() > LENGTH { "…" } else { "" })
}
