use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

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
}

pub enum ForcedEnd {
    /// A lost device can't draw even a message. `path` is the file that was open.
    DeviceLost {
        cause: GpuError,
        path: Option<PathBuf>,
    },
    Terminated(Termination),
}
