//! The size and the look of a picture to save or copy.

use egui::{DragValue, Ui};
use glam::UVec2;
use pluck_core::film::Film;
use pluck_core::text::counted;
use pluck_render::{BACKGROUND, Background, Photograph, ViewMode};

use super::form::{drop_down_row, form, row};
use super::modal::{buttons, default_button};
use crate::action::{Action, ActionContext, FilmRequest, PictureRequest, Verb, entry};
use crate::settings::{Backdrop, Settings};
use crate::widgets::colour_swatch;

const BACKGROUNDS: [(Option<[u8; 3]>, &str); 3] =
    [(Some([255; 3]), "White"), (Some(BACKGROUND), "Grey"), (None, "Transparent")];

pub struct PictureDialog {
    request: PictureRequest,
    viewport: UVec2,
    keeps_shape: bool,
    film: FilmRequest,
    /// The window draws this.
    pub preview: Preview,
}

/// A small picture of what would be saved.
#[derive(Default)]
pub struct Preview {
    /// What it is of, or is being drawn for.
    pub request: Option<PictureRequest>,
    pub drawing: Option<Box<Photograph>>,
    pub texture: Option<egui::TextureHandle>,
}

impl Preview {
    /// The room for it, in points.
    pub const ROOM: egui::Vec2 = egui::vec2(460.0, 200.0);

    fn show(&self, ui: &mut Ui) {
        let (room, _) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), Self::ROOM.y), egui::Sense::hover());
        let Some(texture) = &self.texture else { return };
        let size = texture.size_vec2() * (Self::ROOM / texture.size_vec2()).min_elem();
        let rect = egui::Rect::from_center_size(room.center(), size);
        // What is transparent shows as this.
        ui.painter().rect_filled(rect, 0, egui::Color32::GRAY);
        ui.place(rect, egui::Image::new((texture.id(), size)).alt_text("The picture's frame"));
    }
}

impl PictureDialog {
    pub fn new(settings: &Settings, viewport: UVec2) -> Self {
        let request = PictureRequest::of(settings);
        let has_its_shape =
            |[width, height]: [u32; 2]| scaled(width, viewport.y, viewport.x).abs_diff(height) <= 1;
        let film =
            FilmRequest { plays_clip: false, turn_seconds: None, rate: Film::USUAL_RATE, is_gif: true };
        let keeps_shape = request.settings.size.is_none_or(has_its_shape);
        Self { request, viewport, keeps_shape, film, preview: Preview::default() }
    }

    pub fn request(&self) -> PictureRequest {
        self.request
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
        self.preview.show(ui);
        form(ui, "picture", 96.0, |ui| {
            self.size(ui);
            self.look(ui, state);
            self.movement(ui, state);
        });
        buttons(ui, |ui| {
            let saves = default_button(ui, "Save…");
            let copy = ui.add_enabled(self.request.film.is_none(), egui::Button::new("Copy"));
            let to_clipboard = copy.on_hover_text("To the clipboard").clicked();
            if saves || to_clipboard {
                actions.push(Action::TakePicture(PictureRequest { to_clipboard, ..self.request }));
            }
            if ui.button("Cancel").clicked() || saves || to_clipboard {
                ui.close();
            }
        });
    }

    fn movement(&mut self, ui: &mut Ui, state: &ActionContext) {
        let (film, playback) = (&mut self.film, state.session.playback());
        row(ui, "Movement", |ui| {
            if !playback.clips().is_empty() {
                ui.checkbox(&mut film.plays_clip, "Play the clip");
            }
            let mut turns = film.turn_seconds.is_some();
            ui.checkbox(&mut turns, "Turntable");
            film.turn_seconds = turns.then(|| film.turn_seconds.unwrap_or(Film::USUAL_TURN_SECONDS));
            if let Some(seconds) = &mut film.turn_seconds {
                ui.add(DragValue::new(seconds).range(0.5..=120.0).speed(0.1).suffix(" s"))
                    .on_hover_text("For one turn");
            }
        });
        self.request.film = None;
        if !film.plays_clip && film.turn_seconds.is_none() {
            return;
        }
        row(ui, "Save as", |ui| {
            ui.radio_value(&mut film.is_gif, true, "GIF");
            ui.radio_value(&mut film.is_gif, false, "Numbered PNGs");
            let highest = if film.is_gif { Film::HIGHEST_GIF_RATE } else { 120.0 };
            let frames = counted(film.film(playback).frame_count(), "frame");
            ui.add(DragValue::new(&mut film.rate).range(1.0..=highest).fixed_decimals(0).suffix(" fps"))
                .on_hover_text(frames);
        });
        self.request.film = Some(*film);
    }

    fn size(&mut self, ui: &mut Ui) {
        let viewport = self.viewport;
        let mut size = self.request.settings.size.unwrap_or(viewport.to_array());
        row(ui, "Size", |ui| {
            for (side, name) in ["Width", "Height"].into_iter().enumerate() {
                let field = DragValue::new(&mut size[side])
                    .range(1..=Photograph::MAX_SIDE)
                    .speed(8.0)
                    .custom_parser(|text| pluck_core::quantity::number(text, "").ok());
                let field = ui.add_sized([58.0, 22.0], field).accessible_name(name);
                if field.lost_focus() {
                    // That Enter was for the number, and not for Save.
                    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
                }
                if field.changed() && self.keeps_shape {
                    size[1 - side] = scaled(size[side], viewport[1 - side], viewport[side]);
                }
                ui.weak(if side == 0 { "×" } else { "pixels" });
            }
            for times in [1, 2, 4] {
                let button = ui.button(format!("{times}×")).on_hover_text("Times the viewport's size");
                if button.clicked() {
                    size = (viewport * times).min(UVec2::splat(Photograph::MAX_SIDE)).to_array();
                }
            }
        });
        ui.label("");
        let keep = ui.checkbox(&mut self.keeps_shape, "Keep the viewport's shape");
        if keep.on_hover_text("Another shape shows more or less at the sides").changed() && self.keeps_shape {
            size[1] = scaled(size[0], viewport.y, viewport.x);
        }
        ui.end_row();
        self.request.settings.size = Some(size).filter(|&size| size != viewport.to_array());

        ui.label("Supersampling").on_hover_text("Draws larger and scales down, for smoother edges");
        ui.horizontal(|ui| {
            for (times, name) in [(1, "Off"), (2, "2 × 2"), (4, "4 × 4")] {
                ui.radio_value(&mut self.request.settings.supersampling, times, name);
            }
        });
        ui.end_row();
    }

    fn look(&mut self, ui: &mut Ui, state: &ActionContext) {
        let request = &mut self.request;
        ui.label("Background");
        ui.vertical(|ui| {
            let settings = &mut request.settings;
            ui.horizontal(|ui| {
                for (choice, name) in BACKGROUNDS {
                    if ui.radio(settings.backdrop.is_none() && settings.background == choice, name).clicked()
                    {
                        settings.background = choice;
                        settings.backdrop = None;
                    }
                }
                if let Some(colour) =
                    colour_swatch(ui, "Background colour", Some(settings.background.unwrap_or([255; 3])))
                {
                    settings.background = Some(colour);
                    settings.backdrop = None;
                }
            });
            ui.horizontal(|ui| choose_backdrop(ui, &mut settings.backdrop));
        });
        ui.end_row();

        let name = |mode| entry(Verb::Mode(mode)).label.into();
        drop_down_row(ui, "Show as", &mut request.mode, ViewMode::ALL.iter().copied(), name);
        row(ui, "Depth", |ui| {
            ui.add_enabled_ui(request.mode.is_lit(), |ui| {
                ui.checkbox(&mut request.shadows, "Shadows");
                ui.checkbox(&mut request.occlusion, "Occlusion");
            });
            ui.checkbox(&mut request.contours, "Contours");
        });
        ui.label("Also show");
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut request.grid, "Grid");
            let has_selection = !state.session.selected().objects.is_empty();
            ui.add_enabled(has_selection, egui::Checkbox::new(&mut request.selection, "Selection"));
            if state.session.readings().all().next().is_some() {
                ui.checkbox(&mut request.measurements, "Measurements");
            }
            if state.settings.overlays.iter().next().is_some() {
                ui.checkbox(&mut request.overlays, "Overlays");
            }
        });
        ui.end_row();
    }
}

fn choose_backdrop(ui: &mut Ui, backdrop: &mut Option<Backdrop>) {
    ui.radio_value(backdrop, Some(Backdrop::Panorama), "Panorama")
        .on_hover_text("The one that lights the scene");
    let colours = if let Some(Backdrop::Gradient(colours)) = *backdrop { colours } else { Background::SKY };
    ui.radio_value(backdrop, Some(Backdrop::Gradient(colours)), "Gradient");
    if let Some(Backdrop::Gradient(colours)) = backdrop {
        for (colour, name) in colours.iter_mut().zip(["Top colour", "Bottom colour"]) {
            *colour = colour_swatch(ui, name, Some(*colour)).unwrap_or(*colour);
        }
    }
}

fn scaled(side: u32, by: u32, over: u32) -> u32 {
    ((f64::from(side) * f64::from(by) / f64::from(over)).round() as u32).clamp(1, Photograph::MAX_SIDE)
}
