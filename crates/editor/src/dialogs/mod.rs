//! Dialogs that take over the window until they are answered.

mod archive;
mod chooser;
mod clip;
mod colour_by;
mod conversion;
mod drawing;
mod dropped_image;
mod export;
mod form;
mod modal;
mod palette;
mod path_field;
mod picture;
pub mod prompts;
mod save_view;
mod sheet;
mod system;

pub use archive::ArchiveDialog;
pub use chooser::Chooser;
pub use clip::ClipDialog;
pub use dropped_image::DroppedImage;
pub use export::source_ending;
pub use picture::{PictureDialog, Preview};
pub use save_view::SaveViewDialog;
#[cfg(test)]
pub use system::{DialogAnswer, DialogRequest};
pub use system::{SystemDialogs, system_dialogs};

use std::collections::VecDeque;

pub use colour_by::ColourByDialog;
use conversion::Conversion;
pub use drawing::DrawingDialog;
use egui::Ui;
use export::Export;
use modal::{close_button, confirm, list_losses, modal};
use palette::Palette;
use pluck_core::format::printable;
use pluck_core::step::Step;
use pluck_core::text::grouped;
use pluck_core::units::NamedConvention;
use pluck_core::workspace::{Report, ReportList, Session};

use crate::action::{Action, ActionContext};
use crate::settings::Settings;
use crate::theme;

pub enum Dialog {
    Report(Report),
    Palette(Palette),
    Picture(PictureDialog),
    DroppedImage(DroppedImage),
    Archive(ArchiveDialog),
    Export(Export),
    /// A step that must drop something waits for the user's word.
    Losses {
        step: Step,
        losses: Vec<String>,
    },
    Conversion(Conversion),
    Drawing(DrawingDialog),
    Clip(ClipDialog),
    ColourBy(ColourByDialog),
    SaveView(SaveViewDialog),
    Shortcuts,
    /// With the name of the graphics adapter.
    About(String),
}

impl Dialog {
    pub fn failure(title: &str, cause: impl std::fmt::Display) -> Self {
        let summary = printable(&cause.to_string()).into_owned();
        Self::Report(Report { title: title.into(), summary, lists: Vec::new() })
    }
}

/// One shows at a time, and the rest wait.
#[derive(Default)]
pub struct Dialogs(VecDeque<Dialog>);

impl Dialogs {
    pub fn is_open(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.0.push_back(dialog);
    }

    pub fn picture_dialog(&mut self) -> Option<&mut PictureDialog> {
        if let Some(Dialog::Picture(dialog)) = self.0.front_mut() { Some(dialog) } else { None }
    }

    pub fn open_export(&mut self, session: &Session, settings: &Settings, selection_only: bool) {
        self.open(Dialog::Export(Export::new(session, settings, selection_only)));
    }

    pub fn open_conversion(&mut self, session: &Session, guess: Option<NamedConvention>) {
        self.open(Dialog::Conversion(Conversion::new(session, guess)));
    }

    pub fn show(&mut self, context: &egui::Context, state: &ActionContext, actions: &mut Vec<Action>) {
        let Some(dialog) = self.0.front_mut() else { return };
        let closed = match dialog {
            Dialog::Report(Report { title, summary, lists }) => {
                modal(context, title, 480.0, |ui| report(ui, summary, lists))
            }
            Dialog::Palette(palette) => palette.show(context, state, actions),
            Dialog::Clip(dialog) => modal(context, "Edit the clip", 380.0, |ui| dialog.show(ui, actions)),
            Dialog::Export(export) => modal(context, "Export", 500.0, |ui| export.show(ui, state, actions)),
            Dialog::Losses { step, losses } => modal(context, "This edit drops something", 440.0, |ui| {
                list_losses(ui, losses, 160.0);
                ui.weak("Undo brings it back.");
                let verb = match step.line().as_str() {
                    "join" => "Join anyway",
                    "ungroup" => "Ungroup anyway",
                    "delete" => "Delete anyway",
                    _ => "Go ahead",
                };
                if confirm(ui, verb) {
                    actions.push(Action::RunAnyway(step.clone()));
                }
            }),
            Dialog::Conversion(conversion) => modal(context, "Convert units and up axis", 400.0, |ui| {
                conversion.show(ui, state.session, actions)
            }),
            Dialog::Archive(archive) => {
                modal(context, "Choose models", 460.0, |ui| archive.show(ui, actions))
            }
            Dialog::ColourBy(colour_by) => {
                modal(context, "Colour by", 380.0, |ui| colour_by.show(ui, state.session, actions))
            }
            Dialog::Drawing(drawing) => {
                modal(context, "Export drawing", 420.0, |ui| drawing.show(ui, state.session, actions))
            }
            Dialog::SaveView(view) => {
                modal(context, "Save this view", 360.0, |ui| view.show(ui, state, actions))
            }
            Dialog::Shortcuts => {
                modal(context, "Shortcuts", (context.content_rect().width() - 90.0).min(960.0), sheet::show)
            }
            Dialog::Picture(picture) => {
                modal(context, "Save picture", 440.0, |ui| picture.show(ui, state, actions))
            }
            Dialog::DroppedImage(image) => {
                modal(context, "Use the image", 380.0, |ui| image.show(ui, actions))
            }
            Dialog::About(adapter) => {
                modal(context, concat!("Pluck ", env!("CARGO_PKG_VERSION")), 400.0, |ui| {
                    ui.label("A 3D scene editor that selects exactly what you point at.");
                    ui.weak(format!("Drawing with {adapter}"));
                    ui.weak("Icons by Lucide (ISC licence).");
                    close_button(ui);
                })
            }
        };
        if closed {
            self.0.pop_front();
            // Its text field would keep the focus for another frame, and take a shortcut for typing.
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
        }
    }
}

fn report(ui: &mut Ui, message: &str, lists: &[ReportList]) {
    const LISTED: usize = 200;
    ui.add(egui::Label::new(message).selectable(true).wrap());
    if lists.iter().any(|list| !list.lines.is_empty()) {
        egui::ScrollArea::vertical().max_height(280.0).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for ReportList { heading, lines, .. } in lists.iter().filter(|list| !list.lines.is_empty()) {
                ui.add_space(6.0);
                ui.label(theme::caption(&format!("{heading} ({})", grouped(lines.len()))));
                lines.iter().take(LISTED).for_each(|line| _ = ui.label(printable(line)));
                if lines.len() > LISTED {
                    ui.weak(format!("and {} more", grouped(lines.len() - LISTED)));
                }
            }
        });
    }
    close_button(ui);
}
