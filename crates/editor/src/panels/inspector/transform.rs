//! Position, rotation and scale. The fields show the active node. A typed value is set on every
//! selected node, and a drag moves them all by the same amount.

use egui::{DragValue, Ui, vec2};
use pluck_core::document::{Change, Command, Field};
use pluck_core::geometry::Axis;

use crate::action::Action;
use crate::session::Selected;
use crate::text::decimal;
use crate::theme;

#[derive(Default)]
pub struct Fields {
    drag: Option<Drag>,
}

/// The field keeps its own value during a drag, since angles read back from a matrix may jump.
#[derive(Clone, Copy)]
struct Drag {
    of: (Field, Axis),
    start: f64,
    value: f64,
}

impl Fields {
    /// Returns whether one was going on.
    pub fn end_drag(&mut self) -> bool {
        self.drag.take().is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, selected: &Selected, actions: &mut Vec<Action>) {
        let Some(parts) = selected.parts else { return };
        let rows = [
            (Field::Position, "Position", parts.position, (selected.bounds.diagonal() / 200.0).max(1e-6)),
            (Field::Rotation, "Rotation", parts.degrees, 0.5),
            (Field::Scale, "Scale", parts.scale, parts.scale.abs().max_element() / 200.0),
        ];
        for (field, title, values, speed) in rows {
            // Map coordinates don't fit three abreast.
            let is_long = values.abs().max_element() >= 10_000.0;
            let label_width = 56.0;
            let room = ui.available_width() - label_width - 4.0;
            for (line, axes) in Axis::ALL.chunks(if is_long { 1 } else { 3 }).enumerate() {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    ui.spacing_mut().button_padding.x = 3.0;
                    let (rect, _) = ui.allocate_exact_size(vec2(label_width, 22.0), egui::Sense::hover());
                    if line == 0 {
                        ui.painter().text(
                            rect.left_center(),
                            egui::Align2::LEFT_CENTER,
                            title,
                            egui::FontId::proportional(13.5),
                            theme::WEAK,
                        );
                    }
                    let width = ((room + 4.0) / axes.len() as f32 - 4.0).floor();
                    for &axis in axes {
                        self.field(ui, (field, axis), title, values[axis.index()], speed, width, actions);
                    }
                });
            }
        }
    }

    #[expect(clippy::too_many_arguments)]
    fn field(
        &mut self,
        ui: &mut Ui,
        of: (Field, Axis),
        title: &str,
        actual: f64,
        speed: f64,
        width: f32,
        actions: &mut Vec<Action>,
    ) {
        let drag = self.drag.filter(|drag| drag.of == of);
        let shown = drag.map_or(actual, |drag| drag.value);
        let mut value = shown;
        let widget = DragValue::new(&mut value)
            .speed(speed)
            .update_while_editing(false)
            .clip_text(true)
            .custom_formatter(|value, _| decimal(value));
        let response = ui.add_sized(
            [width, 22.0],
            widget.custom_parser(|text| text.trim().replace(',', ".").parse().ok()),
        );
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{title} {:?}", of.1)));
        let stripe = response.rect.with_max_x(response.rect.left() + 2.5).shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(stripe, 1, theme::AXES[of.1.index()]);

        if response.dragged() && value != shown {
            let start = drag.map_or(actual, |drag| drag.start);
            self.drag = Some(Drag { of, start, value });
            actions.push(Action::Preview(Command::Adjust(of.0, of.1, Change::By(value - start))));
        } else if drag.is_some() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.drag = None;
            actions.push(Action::Abort);
        // Leaving a field reads its rounded text back, which is no edit.
        } else if drag.is_none() && value != shown && Ok(value) != decimal(shown).parse() {
            actions.push(Action::Execute(Command::Adjust(of.0, of.1, Change::To(value))));
        }
    }
}
