//! The frame and the buttons that all dialogs have.

use egui::{Align, Layout, Margin, RichText, Ui};
use pluck_core::format::printable;
use pluck_core::text::sentence;

use crate::theme;

/// A dialog's title and margins. What doesn't fit the window beside them scrolls.
const FRAME_HEIGHT: f32 = 84.0;

/// Returns whether the dialog was closed, by Escape or by `ui.close()`. A stray click doesn't close it.
pub fn modal(context: &egui::Context, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    show(egui::Modal::new(id_of(title)), context, title, width, content)
}

/// A dialog at the foot of the window, which is not dimmed, so that the scene can be watched.
pub fn low_modal(context: &egui::Context, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let area = egui::Modal::default_area(id_of(title)).anchor(egui::Align2::CENTER_BOTTOM, [0.0, -36.0]);
    // On a software adapter, the frames of a fade would take half the machine from the job.
    let dialog =
        egui::Modal::new(id_of(title)).area(area.fade_in(false)).backdrop_color(egui::Color32::TRANSPARENT);
    show(dialog, context, title, width, content)
}

fn id_of(title: &str) -> egui::Id {
    egui::Id::unique(("dialog", title))
}

fn show(
    dialog: egui::Modal,
    context: &egui::Context,
    title: &str,
    width: f32,
    content: impl FnOnce(&mut Ui),
) -> bool {
    let shown = dialog.frame(theme::card().inner_margin(Margin::same(20))).show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 8.0);
        ui.label(RichText::new(title).heading().color(egui::Color32::WHITE));
        ui.add_space(2.0);
        let room = context.content_rect().height() - FRAME_HEIGHT;
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, content);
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

/// Two buttons that both close the dialog: this one, and Cancel. Returns whether it was the first.
pub fn confirm(ui: &mut Ui, yes: &str) -> bool {
    confirm_if(ui, true, yes)
}

/// A button that may be disabled, and Cancel. Returns whether the first was pressed.
pub fn confirm_if(ui: &mut Ui, is_enabled: bool, yes: &str) -> bool {
    buttons(ui, |ui| {
        // Enter reaches a disabled button too.
        let confirmed = ui.add_enabled_ui(is_enabled, |ui| default_button(ui, yes)).inner && is_enabled;
        if ui.button("Cancel").clicked() || confirmed {
            ui.close();
        }
        confirmed
    })
}

pub fn close_button(ui: &mut Ui) {
    if buttons(ui, |ui| default_button(ui, "Close")) {
        ui.close();
    }
}

/// Each as a sentence beside a warning sign. They may hold any text from a file.
pub fn list_losses(ui: &mut Ui, losses: &[String], max_height: f32) {
    egui::ScrollArea::vertical().max_height(max_height).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for loss in losses {
            ui.horizontal_top(|ui| {
                ui.label(theme::icon(theme::Icon::TriangleAlert).size(12.0).color(theme::WARNING));
                ui.add(egui::Label::new(sentence(&printable(loss))).wrap());
            });
        }
    });
}
