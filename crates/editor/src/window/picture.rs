//! Drawing a picture to save or copy. It is done a tile a frame on the window's thread, which alone
//! may submit to the GPU.

use std::path::PathBuf;

use glam::UVec2;
use pluck_core::asset::Moment;
use pluck_core::camera::{Camera, View};
use pluck_core::film::{Film, FilmWriter};
use pluck_core::measurement::Readings;
use pluck_core::text::{file_name, grouped};
use pluck_core::workspace::{FileRequest, Purpose, Transport};
use pluck_render::{Frame, Photograph};

use super::editor::Editor;
use crate::action::PictureRequest;
use crate::dialogs::{self, Dialog, Preview};
use crate::dimensions::Stamp;
use crate::widgets::texture_of;

/// A picture that is being drawn.
pub struct PictureJob {
    photograph: Photograph,
    stamp: Stamp,
    destination: Destination,
}

enum Destination {
    Clipboard,
    File(PathBuf),
    Film(Box<FilmJob>),
}

struct FilmJob {
    film: Film,
    paths: Vec<PathBuf>,
    writer: FilmWriter,
    /// The one that is being drawn.
    frame: usize,
    /// What was shown before it began.
    moment: Option<Moment>,
}

impl Editor {
    pub(super) fn request_picture(&mut self, request: PictureRequest) {
        self.settings.picture = request.settings;
        self.picture_request = Some(request);
        if request.to_clipboard {
            self.start_picture(None);
        } else {
            let ending = if request.film.is_some_and(|film| film.is_gif) { "gif" } else { "png" };
            self.workspace.request(FileRequest::Choose(Purpose::Picture(ending)));
        }
    }

    pub(super) fn viewport_view(&self) -> View {
        self.viewport.screen().view(&self.workspace.session, self.workspace.session.viewpoint.camera)
    }

    /// Without a path, it is for the clipboard.
    pub(super) fn start_picture(&mut self, path: Option<PathBuf>) {
        let session = &self.workspace.session;
        let film =
            self.picture_request.and_then(|request| request.film).map(|own| own.film(session.playback()));
        let moment = session.scene().moment();
        self.workspace.transport(Transport::Show(moment));
        let camera = self.workspace.session.viewpoint.camera;
        match (path, film) {
            (None, _) => self.photograph(camera, Destination::Clipboard),
            (Some(path), None) => self.photograph(camera, Destination::File(path)),
            (Some(path), Some(film)) => match new_paths(&film, path) {
                Ok(paths) => {
                    let writer = FilmWriter::new(&film, paths.clone());
                    self.start_frame(Box::new(FilmJob { film, paths, writer, frame: 0, moment }));
                }
                Err(error) => self.dialogs.open(Dialog::failure("The pictures were not drawn", error)),
            },
        }
    }

    fn start_frame(&mut self, job: Box<FilmJob>) {
        self.workspace.transport(Transport::Show(job.film.moment(job.frame).or(job.moment)));
        let viewpoint = self.workspace.session.viewpoint;
        self.photograph(job.film.camera(job.frame, viewpoint.camera, viewpoint.up), Destination::Film(job));
    }

    fn finish_frame(&mut self, mut job: Box<FilmJob>, image: image::RgbaImage) {
        job.frame += 1;
        if job.writer.add(image) && job.frame < job.film.frame_count() {
            return self.start_frame(job);
        }
        self.workspace.transport(Transport::Show(job.moment));
        self.workspace.finish_film(job.writer, &job.paths);
    }

    /// Keeps the picture dialog's small picture up to date, if that is open.
    pub(super) fn advance_preview(&mut self) {
        let Some(dialog) = self.dialogs.picture_dialog() else { return };
        let (request, mut preview) = (dialog.request(), std::mem::take(&mut dialog.preview));
        let scene = self.workspace.session.scene();
        if preview.drawing.is_none() && preview.request.replace(request) != Some(request) {
            let whole = request.settings.size.map_or(self.viewport_view().size(), UVec2::from).as_vec2();
            let room = glam::Vec2::from(<[f32; 2]>::from(Preview::ROOM * self.context.pixels_per_point()));
            let size = (whole * (room / whole).min_element()).round().as_uvec2().max(UVec2::ONE);
            let (view, frame) = self.compose(request, self.workspace.session.viewpoint.camera, size);
            preview.drawing = Some(Box::new(Photograph::new(scene, &view, frame, 2)));
        }
        if let Some(mut drawing) = preview.drawing.take() {
            self.context.request_repaint();
            match drawing.advance(self.viewport.renderer(), scene) {
                Ok(None) => preview.drawing = Some(drawing),
                Ok(Some(image)) => preview.texture = Some(texture_of(&self.context, &image)),
                // Saving the picture will tell the cause.
                Err(_) => preview.texture = None,
            }
        }
        if let Some(dialog) = self.dialogs.picture_dialog() {
            dialog.preview = preview;
        }
    }

    /// The view and the frame of a picture of this size.
    fn compose(&self, request: PictureRequest, camera: Camera, size: UVec2) -> (View, Frame) {
        let (session, shown) = (&self.workspace.session, self.viewport_view());
        let mut frame = self.viewport.frame(session, &self.settings);
        frame.background = request.settings.behind();
        frame.mode = request.mode;
        frame.occlusion = request.occlusion;
        frame.shadows = request.shadows;
        frame.contours = request.contours;
        frame.section_frame = request.grid;
        frame.colliders = false;
        if let Some(list) = session.colouring().and_then(|colouring| colouring.changes.as_ref()) {
            frame.highlights = std::iter::once(crate::finding_pictures::ghosts(list)).collect();
        }
        frame.ground = request.grid.then_some(session.ground);
        if !request.selection {
            frame.selected = Default::default();
        }
        if !request.overlays {
            frame.overlays = Default::default();
        }

        // Dots and outlines keep their share of the picture.
        let scale_factor = (shown.scale_factor() * f64::from(size.y) / f64::from(shown.size().y)).max(1.0);
        let view = View::new(camera, size, session.scene().bounds());
        let view = view.with_cut(shown.cut()).with_point_size(shown.point_size());
        (view.with_scale_factor(scale_factor), frame)
    }

    fn photograph(&mut self, camera: Camera, destination: Destination) {
        let session = &self.workspace.session;
        let request = self.picture_request.unwrap_or_else(|| PictureRequest::of(&self.settings));
        let size = request.settings.size.map_or(self.viewport_view().size(), UVec2::from);
        let (view, frame) = self.compose(request, camera, size);
        let readings = if request.measurements { session.readings() } else { &Readings::default() };
        let colouring = session.colouring().map(|colouring| &**colouring);
        let stamp = Stamp::new(session, readings, colouring, &view, frame.background);
        let photograph = Photograph::new(session.scene(), &view, frame, request.settings.supersampling);
        self.picture = Some(PictureJob { photograph, stamp, destination });
    }

    /// Draws the next tile, and shows how far it has got.
    pub(super) fn advance_picture(&mut self, mut job: PictureJob) {
        self.context.request_repaint();
        let (mut label, mut done) = ("Drawing the picture".to_owned(), job.photograph.fraction_done());
        if let Destination::Film(own) = &job.destination {
            label = format!("Drawing frame {} of {}", own.frame + 1, own.film.frame_count());
            done = (own.frame as f32 + done) / own.film.frame_count() as f32;
        }
        if dialogs::prompts::progress(&self.context, &label, done) {
            if let Destination::Film(own) = job.destination {
                self.workspace.transport(Transport::Show(own.moment));
            }
            return;
        }
        let mut image = match job.photograph.advance(self.viewport.renderer(), self.workspace.session.scene())
        {
            Ok(Some(image)) => image,
            Ok(None) => return self.picture = Some(job),
            Err(error) => return self.dialogs.open(Dialog::failure("The picture could not be drawn", error)),
        };
        job.stamp.apply(&mut image);
        match job.destination {
            Destination::File(path) => self.workspace.save_picture(image, path),
            Destination::Film(own) => self.finish_frame(own, image),
            Destination::Clipboard => {
                let size = [image.width() as usize, image.height() as usize];
                self.context.copy_image(egui::ColorImage::from_rgba_unmultiplied(size, &image));
                let [width, height] = size.map(grouped);
                self.notices.toast(format!("Copied a picture of {width} × {height} pixels"));
            }
        }
    }
}

/// The user was asked only about replacing `path`, and not about numbered files.
fn new_paths(film: &Film, path: PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    let paths = film.paths(&path)?;
    if let Some(taken) = paths.iter().find(|&own| *own != path && own.exists()) {
        anyhow::bail!("{} is there already. Choose another name or another folder.", file_name(taken));
    }
    Ok(paths)
}
