use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pluck_render::GpuError;

use crate::dialogs::SystemDialogs;
use crate::signals::Termination;

/// What the editor may use of the computer round it.
#[derive(Default)]
pub struct Desktop {
    /// Without them, paths are typed.
    pub dialogs: Option<SystemDialogs>,
    /// Once it is set, from any thread, the window ends without a question, and unsaved work is kept.
    pub forced_end: Arc<OnceLock<ForcedEnd>>,
    pub opened_files: OpenedFiles,
    /// Whether files that are dropped on the window never arrive.
    pub lacks_drops: bool,
}

/// Files that the system has asked the running window to open, as macOS does.
#[derive(Clone, Default)]
pub struct OpenedFiles(Arc<Mutex<Vec<PathBuf>>>);

impl OpenedFiles {
    #[cfg(any(target_os = "macos", test))]
    pub fn add(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
    }

    pub(super) fn take(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub enum ForcedEnd {
    /// A lost device can't draw even a message. `path` is the file that was open.
    DeviceLost {
        cause: GpuError,
        path: Option<PathBuf>,
    },
    Terminated(Termination),
}
