//! The system's file dialogs.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use pluck_core::format::READ_ENDINGS;
use pluck_core::workspace::{IMAGE_ENDINGS, PANORAMA_ENDINGS, Purpose};

pub struct DialogRequest {
    pub purpose: Purpose,
    pub title: &'static str,
    pub folder: PathBuf,
    /// Empty when reading.
    pub name: String,
}

pub enum DialogAnswer {
    /// None, if the user cancelled.
    Paths(Vec<PathBuf>),
    /// No dialog could be shown.
    Unavailable,
}

/// Opens a dialog. Its answer comes later, and wakes the window.
pub type SystemDialogs = Box<dyn Fn(DialogRequest) -> mpsc::Receiver<DialogAnswer>>;

/// With a `parent`, the system keeps a dialog in front of that window.
pub fn system_dialogs(context: &egui::Context, parent: Option<Arc<winit::window::Window>>) -> SystemDialogs {
    if log::set_logger(&DIALOG_FAILED).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let context = context.clone();
    // Weak, because the window must go when the event loop lets go of it.
    let parent = parent.as_ref().map(Arc::downgrade).unwrap_or_default();
    Box::new(move |request| {
        DIALOG_FAILED.0.store(false, Ordering::Relaxed);
        // It is made here because macOS wants that on the main thread, and is awaited on another.
        let chosen = start(request, parent.upgrade().as_deref());
        let (context, (sender, receiver)) = (context.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let start = Instant::now();
            let paths: Vec<_> =
                pollster::block_on(chosen).into_iter().flatten().map(|file| file.path().to_owned()).collect();
            // rfd answers a failure as it does Cancel. It logs most, and nobody cancels this fast.
            let failed =
                DIALOG_FAILED.0.load(Ordering::Relaxed) || start.elapsed() < Duration::from_millis(200);
            _ = sender.send(if paths.is_empty() && failed {
                DialogAnswer::Unavailable
            } else {
                DialogAnswer::Paths(paths)
            });
            context.request_repaint();
        });
        receiver
    })
}

type Chosen = Pin<Box<dyn Future<Output = Option<Vec<rfd::FileHandle>>> + Send>>;

fn start(
    DialogRequest { purpose, title, folder, name }: DialogRequest,
    parent: Option<&winit::window::Window>,
) -> Chosen {
    let mut dialog = rfd::AsyncFileDialog::new().set_title(title).set_directory(folder);
    if let Some(parent) = parent {
        dialog = dialog.set_parent(parent);
    }
    if let Some(ending) = purpose.ending() {
        let file = dialog.add_filter(ending.to_uppercase(), &[ending]).set_file_name(name).save_file();
        Box::pin(async move { Some(vec![file.await?]) })
    } else if purpose.is_folder() {
        let folder = dialog.pick_folder();
        Box::pin(async move { Some(vec![folder.await?]) })
    } else {
        let (kind, endings) = match purpose {
            Purpose::Texture(_) => ("Images", IMAGE_ENDINGS),
            Purpose::Environment => ("Panoramas", PANORAMA_ENDINGS),
            _ => ("3D scenes", &READ_ENDINGS[..]),
        };
        let mut endings: Vec<_> = endings.iter().map(|ending| ending.to_string()).collect();
        // Only Linux's dialogs heed the case.
        if cfg!(target_os = "linux") {
            endings.extend(endings.clone().iter().map(|ending| ending.to_uppercase()));
        }
        // On macOS rfd joins all filters into one, and takes "*" for an ending. Without any, all files show.
        if !cfg!(target_os = "macos") {
            dialog = dialog.add_filter(kind, &endings).add_filter("All files", &["*"]);
        }
        if matches!(purpose, Purpose::Open | Purpose::Import | Purpose::Clips) {
            return Box::pin(dialog.pick_files());
        }
        let file = dialog.pick_file();
        Box::pin(async move { Some(vec![file.await?]) })
    }
}

struct DialogFailed(AtomicBool);

static DIALOG_FAILED: DialogFailed = DialogFailed(AtomicBool::new(false));

impl log::Log for DialogFailed {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record) {
        // A portal that fails is not the end, since rfd tries zenity next.
        if self.enabled(record.metadata()) && record.args().to_string().contains("zenity") {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}
