//! What the panels, the viewport and the dialogs build on.

pub mod bidi;
mod colour_swatch;
mod fitted;
pub mod large_shapes;
mod name_list;
mod number_field;
mod text_field;

pub use colour_swatch::colour_swatch;
pub use fitted::Fitted;
pub use name_list::name_list;
pub use number_field::{NumberField, OnText};
pub use text_field::{MIXED, common_name, left_by, name_field, plain_field, select_all, text_field};

use egui::{Align, Align2, Color32, Layout, Rect, Ui, pos2};

use crate::action::Action;
use crate::input::Input;

/// Where a widget leaves what the user did with it.
pub struct Output<'a> {
    pub input: &'a mut Input,
    pub actions: &'a mut Vec<Action>,
}

impl Output<'_> {
    /// A number field of this width, whose typed and dragged values both give `action`.
    pub fn number(
        &mut self,
        ui: &mut Ui,
        field: NumberField,
        width: f32,
        action: impl Fn(f64) -> Action + Clone + 'static,
    ) {
        let (_, rect) = ui.allocate_space(egui::vec2(width, 22.0));
        let drag = field.show(ui, rect, action.clone(), self);
        self.actions.extend(drag.map(|drag| action(drag.value)));
    }
}

/// Shows widgets over the viewport, on a layer of their own so that their clicks pick nothing.
pub fn float<R>(
    ui: &Ui,
    name: &str,
    align: Align2,
    offset: egui::Vec2,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = egui::Area::new(ui.scope_id().with(name))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&ui.max_rect()) + offset);
    area.order(egui::Order::Middle).fade_in(false).show(ui.ctx(), content).inner
}

/// Adds widgets from right to left.
pub fn at_right_end(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), content);
}

/// A child that takes all the room that is left, so that nothing too wide in it can push a panel open.
pub fn confined(ui: &mut Ui) -> Ui {
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    ui.new_child(egui::UiBuilder::new().max_rect(rect))
}

/// Within `ScrollArea::show_rows`, whose first row in view is `first`.
pub fn scroll_to_row(ui: &Ui, row: usize, first: usize, height: f32) {
    let top = ui.cursor().top() + (row as f32 - first as f32) * height;
    ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height), None);
}

pub fn paint_texture(painter: &egui::Painter, texture: &egui::TextureHandle, rect: Rect) {
    painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

pub fn texture_of(context: &egui::Context, picture: &image::RgbaImage) -> egui::TextureHandle {
    let size = [picture.width() as usize, picture.height() as usize];
    let image = egui::ColorImage::from_rgba_unmultiplied(size, picture);
    context.load_texture("picture", image, egui::TextureOptions::LINEAR)
}
