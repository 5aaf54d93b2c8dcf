//! Paints measurements over the viewport, and those and the legend onto pictures.

mod legend;
mod raster;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};
use glam::DVec3;
use pluck_core::camera::View;
use pluck_core::colouring::Colouring;
use pluck_core::measurement::{Figure, Readings};
use pluck_core::workspace::Session;
use pluck_render::Background;

use crate::theme;
use legend::Legend;
pub use legend::swatch_colour;

/// Half the length of a tick, in points.
const TICK: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Ink {
    pub line: Color32,
    /// Round lines and under labels, so that they can be read on anything.
    pub ground: Color32,
}

impl Ink {
    pub const ON_DARK: Self = Self { line: Color32::WHITE, ground: theme::BAR };
    const ON_PAPER: Self = Self { line: Color32::from_rgb(16, 52, 128), ground: Color32::WHITE };
}

/// Where a view's pixels are among a painter's points.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    pub painter: &'a Painter,
    pub view: &'a View,
    pub rect: Rect,
}

impl Canvas<'_> {
    /// Returns the places of the labels.
    pub fn paint(&self, figure: &Figure, ink: Ink) -> Vec<Rect> {
        let frustum = self.view.with_cut(None).frustum(self.view.rect());
        let mut lines = Vec::new();
        for (segments, width) in [(&figure.guides, 0.8), (&figure.sides, 1.5), (&figure.dimensions, 1.5)] {
            for segment in segments {
                if let [from, to] = frustum.clip(segment)[..] {
                    lines.extend(self.place(from).zip(self.place(to)).map(|(from, to)| ([from, to], width)));
                }
            }
        }
        for ends in &figure.dimensions {
            if let [Some(from), Some(to)] = ends.map(|end| self.place(end)) {
                let along = (to - from).normalized();
                let tick = (along + along.rot90()) * TICK * 0.7;
                lines.extend([from, to].map(|end| ([end - tick, end + tick], 1.75)));
            }
        }
        for &(ends, width) in &lines {
            self.painter.line_segment(ends, (width + 2.0, ink.ground.gamma_multiply(0.55)));
        }
        for (ends, width) in lines {
            self.painter.line_segment(ends, (width, ink.line));
        }

        let mut plates = Vec::new();
        for label in &figure.labels {
            let Some(at) = self.place(label.at).filter(|&at| self.rect.contains(at)) else { continue };
            let galley =
                self.painter.layout_no_wrap(label.text.clone(), FontId::proportional(13.0), ink.line);
            let mut plate = Align2::CENTER_CENTER.anchor_size(at, galley.size() + vec2(10.0, 4.0));
            // A label must not cover a short dimension, or the end of a chain.
            let ends = [-0.5, 0.5].map(|share| self.place(label.at + label.along * share));
            let hides = |end: &Option<Pos2>| end.is_some_and(|end| plate.expand(TICK + 2.0).contains(end));
            if !figure.dimensions.is_empty() && ends.iter().any(hides) {
                plate = plate.translate(vec2(0.0, -plate.height() - TICK));
            }
            self.painter.rect_filled(plate, 4, ink.ground.gamma_multiply(0.92));
            self.painter.galley(plate.min + vec2(5.0, 2.0), galley, ink.line);
            plates.push(plate);
        }
        plates
    }

    fn place(&self, point: DVec3) -> Option<Pos2> {
        let at = self.view.project(point)?.as_vec2() * self.rect.height() / self.view.size().y as f32;
        Some(self.rect.min + vec2(at.x, at.y))
    }
}

/// The measurements and the legend that show in a view, ready to be put on its picture.
pub struct Stamp {
    figures: Vec<Figure>,
    legend: Option<Legend>,
    view: View,
    ink: Ink,
}

impl Stamp {
    pub fn new(
        session: &Session,
        readings: &Readings,
        colouring: Option<&Colouring>,
        view: &View,
        background: Background,
    ) -> Self {
        Self {
            figures: readings
                .seen(session.scene(), view)
                .map(|(_, reading)| reading.figure(session.lengths()))
                .collect(),
            legend: colouring.map(|colouring| Legend::of(colouring, session.scene(), view)),
            view: *view,
            ink: if background.is_dark() { Ink::ON_DARK } else { Ink::ON_PAPER },
        }
    }

    /// Text and lines keep the share of the picture that they would have of a window. A legend makes it
    /// wider, so that it covers nothing.
    pub fn apply(&self, picture: &mut image::RgbaImage) {
        const WINDOW_HEIGHT: f32 = 720.0;
        if self.figures.is_empty() && self.legend.is_none() {
            return;
        }
        let scale =
            (picture.height() as f32 / WINDOW_HEIGHT).max(self.view.scale_factor() as f32).clamp(1.0, 24.0);
        raster::paint_on(picture, scale, |painter, rect| {
            let canvas = Canvas { painter, view: &self.view, rect };
            self.figures.iter().for_each(|figure| _ = canvas.paint(figure, self.ink));
        });
        if let Some(legend) = &self.legend {
            let strip = (legend.width() * scale) as u32;
            let mut wider = image::RgbaImage::from_pixel(
                picture.width() + strip,
                picture.height(),
                self.ink.ground.to_array().into(),
            );
            image::imageops::replace(&mut wider, picture, 0, 0);
            raster::paint_on(&mut wider, scale, |painter, rect| legend.paint(painter, rect, self.ink));
            *picture = wider;
        }
    }
}
