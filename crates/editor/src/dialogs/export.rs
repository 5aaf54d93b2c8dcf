//! The export dialog: what to write and how, and what that will lose.

use egui::Ui;
use pluck_core::camera::UpAxis;
use pluck_core::document::Select;
use pluck_core::format::{self, Engine, Sizes, TextureFormat, printable};
use pluck_core::model::Convention;
use pluck_core::steps::{MakeSolid, SelectBy};
use pluck_core::text::{byte_size, counted, grouped};
use pluck_core::units::Unit;
use pluck_core::workspace::{ExportOptions, ExportPreview, Session, is_gltf};

use super::form::{drop_down_row, form, radio_row, row, unit_row};
use super::modal::{confirm, list_losses};
use crate::action::{Action, ActionContext};
use crate::settings::Settings;
use crate::theme;

const FORMATS: [(&str, &str); 7] = [
    ("glb", "GLB"),
    ("gltf", "glTF"),
    ("obj", "OBJ"),
    ("stl", "STL"),
    ("3mf", "3MF"),
    ("ply", "PLY"),
    ("html", "Web page"),
];
const TEXTURE_SIZES: [u32; 6] = [8192, 4096, 2048, 1024, 512, 256];
const TEXTURE_FORMATS: [(TextureFormat, &str); 3] =
    [(TextureFormat::Unchanged, "As they are"), (TextureFormat::Webp, "WebP"), (TextureFormat::Jpeg, "JPEG")];
/// The list of losses takes what the options leave of this, so that nothing moves under the pointer.
const HEIGHT: f32 = 390.0;

pub struct Export {
    options: ExportOptions,
    /// For a format that fixes its unit, what a scene that states none is in. For any other format,
    /// what a scene that states one is written in.
    unit: Unit,
    /// Whether the scene is turned to the up axis that the format fixes, or else to Z up.
    turns_upright: bool,
    /// The options that a preview was last asked for.
    previewed: Option<ExportOptions>,
}

/// The ending of the file that the scene came from, in lower case.
pub fn source_ending(session: &Session) -> String {
    let first = session.source_paths().into_iter().next();
    first.and_then(|path| Some(path.extension()?.to_string_lossy().to_lowercase())).unwrap_or_default()
}

impl Export {
    /// The format is the one last chosen for such a source, or else the source's own.
    pub(super) fn new(session: &Session, settings: &Settings, selection_only: bool) -> Self {
        let source = source_ending(session);
        let wanted = settings.export_endings.get(&source).unwrap_or(&source);
        let ending =
            FORMATS.into_iter().map(|(ending, _)| ending).find(|ending| ending == wanted).unwrap_or("glb");
        let options = ExportOptions { ending, selection_only, ..ExportOptions::default() };
        let mut dialog = Self { options, unit: Unit::METRES, turns_upright: false, previewed: None };
        if let Some((last, _)) = session.last_export().filter(|(last, _)| is_gltf(last.ending)) {
            dialog.options.format = last.format;
        }
        dialog.take_usual_convention(session);
        dialog
    }

    /// The choices with which other programs show the file upright and at its size.
    fn take_usual_convention(&mut self, session: &Session) {
        let (ending, source) = (self.options.ending, source_ending(session));
        let usual = format::usual_convention(ending);
        let metres = match (session.convention(), usual) {
            (None, _) if source == "stl" => Unit::MILLIMETRES.metres(),
            (_, Some(usual)) => usual.metres_per_unit,
            (own, None) => own.map_or(1.0, |own| own.metres_per_unit),
        };
        self.unit = Unit::of_length(metres).unwrap_or(Unit::METRES);
        self.turns_upright = usual.is_some() && (session.convention().is_some() || source != ending);
    }

    /// The options, as far as the format has them.
    fn chosen(&self, session: &Session) -> ExportOptions {
        let (mut options, up) = (self.options, session.viewpoint.up);
        if !is_gltf(options.ending) {
            options.format = format::ExportOptions::default();
        }
        match format::fixed_convention(options.ending) {
            Some(fixed) if session.convention().is_none() => {
                let up = if self.turns_upright { up } else { fixed.up };
                options.assumed = Some(Convention::new(self.unit.metres(), up));
            }
            Some(_) => {}
            None => {
                options.format.metres_per_unit = session.convention().map(|_| self.unit.metres());
                options.format.up = Some(if self.turns_upright { UpAxis::Z } else { up });
            }
        }
        options
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
        let session = state.session;
        let top = ui.cursor().top();
        // As wide as the longest label, so that no choice moves from under the pointer.
        form(ui, "export", 156.0, |ui| self.choices(ui, session));
        let options = self.chosen(session);
        if self.previewed.replace(options) != Some(options) || state.export_preview.is_none() {
            actions.push(Action::PreviewExport(options));
        }
        ui.separator();
        ui.vertical(|ui| {
            ui.set_height(HEIGHT - (ui.cursor().top() - top));
            outlook(ui, state.export_preview.filter(|preview| preview.options == options), session, actions);
        });
        if confirm(ui, "Export…") {
            actions.push(Action::Export(options));
        }
    }

    fn choices(&mut self, ui: &mut Ui, session: &Session) {
        let before = self.options.ending;
        radio_row(ui, "Format", &mut self.options.ending, &FORMATS);
        if self.options.ending != before && !(is_gltf(self.options.ending) && is_gltf(before)) {
            self.take_usual_convention(session);
        }
        row(ui, "What", |ui| {
            ui.radio_value(&mut self.options.selection_only, false, "Visible scene");
            ui.add_enabled_ui(!session.document().selection().is_empty(), |ui| {
                ui.radio_value(&mut self.options.selection_only, true, "Selection")
            });
        });
        if self.options.ending != "html" {
            self.choose_convention(ui, session);
        }
        if is_gltf(self.options.ending) {
            choose_compression(ui, &mut self.options.format);
        }
    }

    fn choose_convention(&mut self, ui: &mut Ui, session: &Session) {
        let name = |metres| Unit::of_length(metres).unwrap_or(Unit::METRES).name.to_lowercase();
        let (ending, up) = (self.options.ending, session.viewpoint.up);
        let upright = match (session.convention(), format::fixed_convention(ending)) {
            (None, None) => format::usual_convention(ending).map_or(up, |usual| usual.up),
            (Some(_), None) => {
                unit_row(ui, "Write it in", &mut self.unit);
                UpAxis::Z
            }
            (Some(own), Some(fixed)) => {
                ui.label("Unit");
                let verb = if own == fixed { "It is in" } else { "It is converted to" };
                ui.weak(format!("{verb} {}, with {:?} up", name(fixed.metres_per_unit), fixed.up));
                return ui.end_row();
            }
            (None, Some(fixed)) => {
                unit_row(ui, &format!("Scale to {} from", name(fixed.metres_per_unit)), &mut self.unit);
                fixed.up
            }
        };
        if up != upright {
            ui.label("Up axis");
            ui.checkbox(&mut self.turns_upright, format!("Turn {up:?} up to {upright:?} up"));
            ui.end_row();
        }
    }
}

fn choose_compression(ui: &mut Ui, options: &mut format::ExportOptions) {
    row(ui, "Made for", |ui| {
        let engines = [
            (None, "Any program"),
            (Some(Engine::Godot), "Godot"),
            (Some(Engine::Bevy), "Bevy"),
            (Some(Engine::Web), "The web"),
        ];
        for (engine, name) in engines {
            if ui.radio(options.engine == engine, name).clicked() {
                *options = engine.map(format::ExportOptions::for_engine).unwrap_or_default();
            }
        }
    });
    let name = |size: Option<u32>| {
        size.map_or("No limit".into(), |size| format!("{} pixels", grouped(size as usize)))
    };
    let sizes = std::iter::once(None).chain(TEXTURE_SIZES.map(Some));
    drop_down_row(ui, "Largest texture", &mut options.max_texture_size, sizes, name);
    row(ui, "Textures", |ui| {
        for (texture_format, name) in TEXTURE_FORMATS {
            let is_read = format::ExportOptions { texture_format, ..*options }.conflict().is_none();
            ui.add_enabled_ui(is_read, |ui| {
                ui.radio_value(&mut options.texture_format, texture_format, name)
            });
        }
    });
    ui.label("Meshes");
    let compress = egui::Checkbox::new(&mut options.meshopt, "Compress with meshopt");
    ui.add_enabled(options.engine.is_none(), compress)
        .on_hover_text("Far smaller, but not every program can read it");
    ui.end_row();
}

/// What the export will hold, and what it won't.
fn outlook(ui: &mut Ui, preview: Option<&ExportPreview>, session: &Session, actions: &mut Vec<Action>) {
    let Some((preview, result)) = preview.and_then(|preview| Some((preview, preview.result.as_ref()?)))
    else {
        ui.weak("Working out the size, and what will be lost…");
        return;
    };
    let written = match result {
        Ok(written) => written,
        Err(cause) => {
            ui.colored_label(theme::ERROR, format!("It can't be written: {cause}."));
            return;
        }
    };
    let Sizes { meshes, images, other, .. } = written.sizes;
    let [total, meshes, images, other] = [written.sizes.total(), meshes, images, other].map(byte_size);
    ui.horizontal(|ui| {
        ui.label(format!("{}, {total}", counted(preview.objects, "object")));
        ui.weak(format!("Meshes {meshes}, images {images}, other {other}"));
    });

    if !written.textures.is_empty() {
        let listed = written.textures.iter().take(30);
        let lines: Vec<_> =
            listed.map(|own| format!("{} {}", printable(&own.name), byte_size(own.bytes))).collect();
        ui.add(egui::Label::new(egui::RichText::new(lines.join(", ")).weak()).truncate());
    }

    let (options, mut losses) = (preview.options, Vec::new());
    if preview.hidden_objects > 0 {
        let count = preview.hidden_objects;
        losses.push(if session.scene().is_isolating() {
            format!("while you isolate, {} will be left out", counted(count, "other object"))
        } else {
            format!("{} will be left out", counted(count, "hidden object"))
        });
    }
    if session.viewpoint.cut.is_some() {
        losses.push("the section plane is not applied: objects are written whole".into());
    }
    let up = session.viewpoint.up;
    let is_left = options.assumed.is_some_and(|assumed| assumed.up != up) || options.format.up == Some(up);
    if is_left && format::usual_convention(options.ending).is_some_and(|usual| usual.up != up) {
        losses.push(format!(
            "this scene is {up:?} up: unless it is turned, other programs will show it on its side"
        ));
    }
    losses.extend(written.notes.iter().cloned());
    if written.notes.iter().any(|note| note.starts_with(format::NO_SOLID))
        && ui.button("Make it solid").clicked()
    {
        if !options.selection_only {
            actions.push(Action::run(SelectBy(Select::All)));
        }
        actions.push(Action::run(MakeSolid(None)));
    }
    if losses.is_empty() {
        ui.weak("Nothing will be lost.");
    }
    list_losses(ui, &losses, ui.available_height());
}
