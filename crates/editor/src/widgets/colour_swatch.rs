//! A patch of colour that opens a picker.

use egui::Ui;

use super::MIXED;
use crate::theme::{self, Icon};

/// `colour` is `None` if it is mixed, and `label` is what a screen reader says. Returns the new
/// colour, in the frames in which one is picked.
pub fn colour_swatch(ui: &mut Ui, label: &str, colour: Option<[u8; 3]>) -> Option<[u8; 3]> {
    let shown = colour.unwrap_or([204; 3]);
    let mut shade = theme::rgb(shown);
    let button = match colour {
        Some(_) => egui::Button::new("").fill(shade),
        None => egui::Button::new(theme::icon(Icon::Blend).size(13.0).color(theme::WEAK)),
    };
    let add = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        ui.add_sized([26.0, 20.0], button.stroke((1.0, theme::FAINT)))
    };
    let swatch = ui
        .scope(add)
        .inner
        .on_hover_text(colour.map_or(format!("Colour: {MIXED}"), pluck_core::syntax::hexadecimal));
    swatch.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    // Narrow enough to stay over the panel, and leave the object in view.
    egui::Popup::menu(&swatch).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.spacing_mut().slider_width = 210.0;
        egui::color_picker::color_picker_color32(ui, &mut shade, egui::color_picker::Alpha::Opaque);
    });
    Some([shade.r(), shade.g(), shade.b()]).filter(|picked| *picked != shown)
}
