//! Dialogs that take over the window until they are answered.

mod conversion;
mod export;
mod sheet;

pub use export::ExportOptions;

use std::collections::VecDeque;

use egui::{Align, Layout, Margin, RichText, Ui};
use pluck_core::camera::UpAxis;
use pluck_core::format::printable;
use pluck_render::GpuError;

use crate::action::{Action, Verb};
use crate::session::Session;
use crate::text::grouped;
use crate::theme;
use conversion::Conversion;
use export::Export;

pub enum Dialog {
    /// A title, a sentence, and lists with headings.
    Report(String, String, Vec<(&'static str, Vec<String>)>),
    GpuFailure(GpuError),
    Export(Export),
    Conversion(Conversion),
    Shortcuts,
    /// With the name of the graphics adapter.
    About(String),
}

impl Dialog {
    pub fn failure(title: &str, cause: impl std::fmt::Display) -> Self {
        Self::Report(title.into(), printable(&cause.to_string()).into_owned(), Vec::new())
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

    pub fn open_export(&mut self, session: &Session, selection_only: bool) {
        self.open(Dialog::Export(Export::new(session, selection_only)));
    }

    pub fn open_conversion(&mut self, session: &Session, likely_up: Option<UpAxis>) {
        self.open(Dialog::Conversion(Conversion::new(session, likely_up)));
    }

    pub fn show(&mut self, context: &egui::Context, session: &Session, actions: &mut Vec<Action>) {
        let closed = match self.0.front_mut() {
            None => false,
            Some(Dialog::Report(title, message, lists)) => {
                modal(context, title, 480.0, |ui| report(ui, message, lists))
            }
            Some(Dialog::Export(export)) => modal(context, "Export", 400.0, |ui| export.show(ui, actions)),
            Some(Dialog::Conversion(conversion)) => {
                modal(context, "Convert units and up axis", 400.0, |ui| conversion.show(ui, session, actions))
            }
            Some(Dialog::Shortcuts) => {
                modal(context, "Shortcuts", (context.content_rect().width() - 90.0).min(960.0), sheet::show)
            }
            Some(Dialog::GpuFailure(failure)) => modal(context, "The scene can't be drawn", 440.0, |ui| {
                ui.label(format!("Pluck stopped drawing because {failure}."));
                ui.label("Your work is intact. Save it, then start Pluck again.");
                actions.extend(confirm(ui, "Save as…", "Not now").then_some(Verb::SaveAs.into()));
            }),
            Some(Dialog::About(adapter)) => {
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
            context.request_repaint();
        }
    }
}

/// Returns whether the dialog was closed, by Escape or by `ui.close()`. A stray click doesn't close it.
pub fn modal(context: &egui::Context, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let dialog = egui::Modal::new(egui::Id::unique(("dialog", title)))
        .frame(theme::card().inner_margin(Margin::same(20)));
    let shown = dialog.show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(RichText::new(title).heading().color(egui::Color32::WHITE));
        ui.add_space(2.0);
        content(ui);
    });
    let escaped = || context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    shown.response.should_close() || (shown.is_top_modal && !shown.any_popup_open && escaped())
}

/// A dialog's last row. Buttons are added from the right.
pub fn buttons<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(8.0);
    let row = egui::vec2(ui.available_width(), 28.0);
    let laid_out = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        add(ui)
    });
    laid_out.inner
}

/// The main button, which Enter presses too.
pub fn default_button(ui: &mut Ui, label: &str) -> bool {
    let is_free = ui.memory(|memory| memory.focused().is_none());
    ui.add(theme::primary_button(label)).clicked()
        || (is_free && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter)))
}

/// Two buttons that both close the dialog. Returns whether it was the first.
pub fn confirm(ui: &mut Ui, yes: &str, no: &str) -> bool {
    buttons(ui, |ui| {
        let confirmed = default_button(ui, yes);
        if ui.button(no).clicked() || confirmed {
            ui.close();
        }
        confirmed
    })
}

fn close_button(ui: &mut Ui) {
    if buttons(ui, |ui| default_button(ui, "Close")) {
        ui.close();
    }
}

fn report(ui: &mut Ui, message: &str, lists: &[(&str, Vec<String>)]) {
    const LISTED: usize = 200;
    ui.add(egui::Label::new(message).selectable(true).wrap());
    if lists.iter().any(|(_, lines)| !lines.is_empty()) {
        egui::ScrollArea::vertical().max_height(280.0).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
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
