//! The workspace starts before the window, so that files are read while that and the GPU are set up.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pluck_core::camera::View;
use pluck_core::workspace::{FileRequest, Host, Reader, Session, Workspace};
use pluck_render::{Gpu, Renderer};

use crate::viewport::Throttle;

pub struct Launch {
    /// Where the welcome screen writes its samples.
    pub samples_folder: Option<PathBuf>,
    workspace: Workspace,
    context: Arc<OnceLock<egui::Context>>,
    gpu: Arc<OnceLock<Gpu>>,
}

impl Launch {
    /// Unsaved work is kept in `data_folder`. Without one there is no autosave.
    pub fn new(files: Vec<PathBuf>, reader: Reader, data_folder: Option<PathBuf>) -> Self {
        let (context, gpu) = (Arc::<OnceLock<egui::Context>>::default(), Arc::<OnceLock<Gpu>>::default());
        let samples_folder = data_folder.as_ref().map(|folder| folder.join("samples"));
        let woken = context.clone();
        let coming_gpu = gpu.clone();
        let prepare = move |session: &Session| -> Option<Box<dyn Any + Send>> {
            let gpu = Some(coming_gpu.wait().clone()).filter(Gpu::allows_threads)?;
            Some(Box::new(renderer_for(session, gpu)))
        };
        let mut workspace = Workspace::new(Host {
            wake: Arc::new(move || woken.get().into_iter().for_each(egui::Context::request_repaint)),
            prepare_to_draw: Some(Arc::new(prepare)),
            data_folder,
            photographer: Some(crate::finding_pictures::photographer),
            reader,
            watches_sources: true,
            offers_choices: true,
        });
        if !files.is_empty() {
            workspace.request(FileRequest::Open(files));
        }
        Self { samples_folder, workspace, context, gpu }
    }

    pub(super) fn into_workspace(self, context: &egui::Context, gpu: &Gpu) -> Workspace {
        self.context.get_or_init(|| context.clone());
        self.gpu.get_or_init(|| gpu.clone());
        self.workspace
    }
}

fn renderer_for(session: &Session, gpu: Gpu) -> Renderer {
    let (scene, mut renderer) = (session.scene(), Renderer::new(gpu));
    let view = View::new(session.viewpoint.camera, glam::UVec2::ONE, scene.bounds());
    match Throttle::new(renderer.gpu().is_software()).detail(scene.totals().primitives()) {
        Some(detail) => renderer.prepare_drafts(scene, &view, detail),
        None => renderer.prepare(scene, &view),
    }
    renderer
}
