//! The workspace starts before the window, so that files are read while that and the GPU are set up.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pluck_render::Gpu;

use crate::workspace::{FileRequest, Host, Workspace};

pub struct Launch {
    workspace: Workspace,
    context: Arc<OnceLock<egui::Context>>,
    gpu: Arc<OnceLock<Gpu>>,
}

impl Launch {
    /// Unsaved work is kept in `data_folder`. Without one there is no autosave.
    pub fn new(files: Vec<PathBuf>, trusted: Vec<PathBuf>, data_folder: Option<PathBuf>) -> Self {
        let (context, gpu) = (Arc::<OnceLock<egui::Context>>::default(), Arc::default());
        let woken = context.clone();
        let mut workspace = Workspace::new(Host {
            wake: Arc::new(move || woken.get().into_iter().for_each(egui::Context::request_repaint)),
            gpu: Some(Arc::clone(&gpu)),
            data_folder,
            trusted,
            watches_sources: true,
            offers_choices: true,
        });
        if !files.is_empty() {
            workspace.request(FileRequest::Open(files));
        }
        Self { workspace, context, gpu }
    }

    pub(super) fn into_workspace(self, context: &egui::Context, gpu: &Gpu) -> Workspace {
        self.context.get_or_init(|| context.clone());
        self.gpu.get_or_init(|| gpu.clone());
        self.workspace
    }
}
