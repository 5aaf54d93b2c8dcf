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
pub use text_field::{MIXED, common_name, name_field, select_all, text_field};

use egui::{Align2, Ui};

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

pub fn texture_of(context: &egui::Context, picture: &image::RgbaImage) -> egui::TextureHandle {
    let size = [picture.width() as usize, picture.height() as usize];
    context.load_texture(
        "picture",
        egui::ColorImage::from_rgba_unmultiplied(size, picture),
        egui::TextureOptions::LINEAR,
    )
}
