//! Paths, taken by their names alone: links are not followed.

use std::path::{Component, Path, PathBuf};

/// `a/b/../c` as `a/c`.
pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        match step {
            Component::ParentDir => _ = plain.pop(),
            step => plain.push(step),
        }
    }
    plain
}
