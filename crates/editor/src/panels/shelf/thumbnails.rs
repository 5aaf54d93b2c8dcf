//! The thread that lists a folder's models, and draws those that are in view.
//!
//! It has a graphics device of its own, since only the window's thread may submit to the window's.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use anyhow::ensure;
use glam::UVec2;
use image::RgbaImage;
use pluck_core::camera::{Camera, View};
use pluck_core::document::Document;
use pluck_core::format::Progress;
use pluck_core::workspace::Reader;
use pluck_core::{kit, views};
use pluck_render::{Background, Frame, Gpu, Photograph, Renderer};

const SIDE: u32 = 128;
/// A larger file would hold up all the others.
const LARGEST_FILE: u64 = 200 << 20;
const TEXTURE_BUDGET: usize = 16 << 20;

pub(super) enum News {
    Listed(anyhow::Result<Vec<PathBuf>>),
    /// With the index of the model.
    Drawn(usize, anyhow::Result<Thumbnail>),
}

pub(super) struct Thumbnail {
    /// `None` if the model is too large for one.
    pub picture: Option<RgbaImage>,
    /// The first thing that is wrong with a model that could be read.
    pub problem: Option<String>,
}

pub(super) struct Thumbnailer {
    requests: Option<mpsc::Sender<(usize, PathBuf)>>,
    news: mpsc::Receiver<News>,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<()>>,
}

impl Thumbnailer {
    pub fn start(folder: PathBuf, reader: Reader, context: egui::Context) -> Self {
        let ((requests, wanted), (sender, news)) = (mpsc::channel::<(usize, PathBuf)>(), mpsc::channel());
        let progress = Arc::new(Progress::default());
        let mut painter = Painter { reader, progress: progress.clone(), renderer: None };
        let thread = std::thread::spawn(move || {
            let tell = |news| {
                _ = sender.send(news);
                context.request_repaint();
            };
            tell(News::Listed(kit::models_in(&folder)));
            for (index, path) in wanted {
                tell(News::Drawn(index, painter.draw(&path)));
            }
        });
        Self { requests: Some(requests), news, progress, thread: Some(thread) }
    }

    pub fn ask(&self, index: usize, path: &Path) {
        self.requests.iter().for_each(|requests| _ = requests.send((index, path.into())));
    }

    pub fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }
}

impl Drop for Thumbnailer {
    /// A driver that is still drawing may not survive an exit.
    fn drop(&mut self) {
        self.progress.cancel();
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Painter {
    reader: Reader,
    progress: Arc<Progress>,
    renderer: Option<Renderer>,
}

impl Painter {
    fn draw(&mut self, path: &Path) -> anyhow::Result<Thumbnail> {
        if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Ok(Thumbnail { picture: None, problem: None });
        }
        let model = self.reader.read(path, &self.progress)?;
        ensure!(!self.progress.is_cancelled(), "cancelled");
        let (up, problem) = (model.up_axis(), model.problems.first().map(|problem| problem.message.clone()));
        let document = Document::new(model);
        let scene = document.scene();
        let frame = Frame { up, background: Background::Transparent, ..Frame::default() };
        let mut camera = Camera::framing(scene.framed_bounds(), up, 1.0);
        views::fill_frame(&mut camera, scene, 1.0, up, None);
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(Gpu::headless()?)),
        };
        renderer.set_texture_budget(TEXTURE_BUDGET);
        let view = View::new(camera, UVec2::splat(SIDE), scene.bounds());
        let picture = Photograph::new(scene, &view, frame, 2).finish(renderer, scene)?;
        Ok(Thumbnail { picture: Some(picture), problem })
    }
}
