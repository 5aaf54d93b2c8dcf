//! The look of rows and cells, which the list and the findings share.

use egui::{Color32, FontId, Rect, Ui, pos2};

use crate::theme;
use crate::widgets::Fitted;

pub(super) const ROW_HEIGHT: f32 = 21.0;
pub(super) const PADDING: f32 = 8.0;

pub(super) fn paint_row(ui: &Ui, rect: Rect, place: usize, is_selected: bool, is_hovered: bool) {
    let fill = match (is_selected, is_hovered) {
        (true, _) => theme::SELECTED,
        (_, true) => theme::CONTROL,
        _ if place % 2 == 1 => theme::RAISED.gamma_multiply(0.6),
        _ => Color32::TRANSPARENT,
    };
    ui.painter().rect_filled(rect, 0, fill);
}

/// Returns whether it had to be cut short.
pub(super) fn paint_text(ui: &Ui, cell: Rect, text: &str, colour: Color32, is_on_the_right: bool) -> bool {
    let (font, width) = (FontId::proportional(12.5), cell.width() - 2.0 * PADDING);
    let Fitted { galley, is_shortened } = Fitted::new(ui.painter(), text, font, colour, width);
    let left = if is_on_the_right { cell.right() - PADDING - galley.size().x } else { cell.left() + PADDING };
    ui.painter().galley(pos2(left, cell.center().y - galley.size().y / 2.0), galley, colour);
    is_shortened
}

/// The line of small print under a table.
pub(super) fn footer(ui: &mut Ui, name: &'static str, summary: egui::RichText) {
    let bar = egui::Panel::bottom(name).frame(theme::panel(theme::PANEL, egui::Margin::symmetric(10, 3)));
    bar.show(ui, |ui| ui.add(egui::Label::new(summary.small()).truncate()));
}
