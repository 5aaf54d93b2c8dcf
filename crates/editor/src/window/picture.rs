//! Drawing a picture to save or copy. It is done a tile a frame on the window's thread, which alone
//! may submit to the GPU.

use std::path::PathBuf;

use glam::UVec2;
use pluck_core::camera::View;
use pluck_core::measurement::Readings;
use pluck_core::text::grouped;
use pluck_core::workspace::{FileRequest, Purpose};
use pluck_render::{Background, Photograph};

use super::editor::{Editor, PictureJob};
use crate::action::PictureRequest;
use crate::dialogs::{self, Dialog};
use crate::dimensions::Stamp;

impl Editor {
    pub(super) fn request_picture(&mut self, request: PictureRequest) {
        (self.settings.picture, self.picture_request) = (request.settings, Some(request));
        if request.to_clipboard {
            self.start_picture(None);
        } else {
            self.workspace.request(FileRequest::Choose(Purpose::Picture));
        }
    }

    pub(super) fn viewport_view(&self) -> View {
        self.viewport.screen().view(&self.workspace.session, self.workspace.session.viewpoint.camera)
    }

    pub(super) fn start_picture(&mut self, path: Option<PathBuf>) {
        let (session, shown) = (&self.workspace.session, self.viewport_view());
        let request = self.picture_request.unwrap_or_else(|| PictureRequest::of(&self.settings));
        let mut frame = self.viewport.frame(session, &self.settings);
        frame.background = request.settings.background.map_or(Background::Transparent, Background::Color);
        (frame.mode, frame.occlusion, frame.shadows) = (request.mode, request.occlusion, request.shadows);
        frame.contours = request.contours;
        frame.section_frame = request.grid;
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

        let size = request.settings.size.map_or(shown.size(), UVec2::from);
        // Dots and outlines keep their share of the picture.
        let scale_factor = (shown.scale_factor() * f64::from(size.y) / f64::from(shown.size().y)).max(1.0);
        let view = View::new(*shown.camera(), size, session.scene().bounds());
        let view =
            view.with_cut(shown.cut()).with_point_size(shown.point_size()).with_scale_factor(scale_factor);
        let readings = if request.measurements { session.readings() } else { &Readings::default() };
        let stamp = Stamp::new(
            session,
            readings,
            session.colouring().map(|colouring| &**colouring),
            &view,
            frame.background,
        );
        let photograph = Photograph::new(session.scene(), &view, frame, request.settings.supersampling);
        self.picture = Some(PictureJob { photograph, stamp, path });
    }

    /// Draws the next tile, and shows how far it has got.
    pub(super) fn advance_picture(&mut self, mut job: PictureJob) {
        self.context.request_repaint();
        if dialogs::prompts::progress(&self.context, "Drawing the picture", job.photograph.fraction_done()) {
            return;
        }
        let mut drawn = job.photograph.advance(self.viewport.renderer(), self.workspace.session.scene());
        if let Ok(Some(image)) = &mut drawn {
            job.stamp.apply(image);
        }
        match (drawn, &job.path) {
            (Ok(None), _) => self.picture = Some(job),
            (Ok(Some(image)), Some(path)) => self.workspace.save_picture(image, path.clone()),
            (Ok(Some(image)), None) => {
                let size = [image.width() as usize, image.height() as usize];
                self.context.copy_image(egui::ColorImage::from_rgba_unmultiplied(size, &image));
                self.notices.toast(format!(
                    "Copied a picture of {} × {} pixels",
                    grouped(size[0]),
                    grouped(size[1])
                ));
            }
            (Err(error), _) => self.dialogs.open(Dialog::failure("The picture could not be drawn", error)),
        }
    }
}
