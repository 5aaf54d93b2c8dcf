//! What every writer uses: a job that reports and can be cancelled, and files that appear whole.

mod job;
mod rename;
mod staged;
mod unfinished;

pub(super) use job::Job;
pub(super) use staged::{Staged, Synced, folder_of, link_target, sync_file};
pub use unfinished::abandon_writes;
