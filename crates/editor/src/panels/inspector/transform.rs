//! Position, rotation and scale. The fields show the active node. A typed value is set on every
//! selected node, and a drag moves them all by the same amount.

use egui::{Align2, DragValue, Rect, Ui, vec2};
use glam::DVec3;
use pluck_core::document::{Change, Command, Field};
use pluck_core::geometry::Axis;

use crate::action::Action;
use crate::session::Selected;
use crate::text::decimal;
use crate::theme::{self, Icon};

#[derive(Default)]
pub struct Fields {
    drag: Option<Drag>,
    keeps_proportions: bool,
    is_many: bool,
}

struct Row {
    field: Field,
    title: &'static str,
    values: DVec3,
    /// For each point that the pointer moves.
    speed: f64,
}

/// The field keeps its own value during a drag, since angles read back from a matrix may jump.
#[derive(Clone, Copy)]
struct Drag {
    of: (Field, Axis),
    start: f64,
    value: f64,
    is_stacked: bool,
}

impl Fields {
    /// Returns whether one was going on.
    pub fn end_drag(&mut self) -> bool {
        self.drag.take().is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, selected: &Selected, is_many: bool, actions: &mut Vec<Action>) {
        let Some(parts) = selected.parts else { return };
        self.is_many = is_many;
        let size = selected.bounds.diagonal();
        let denoised =
            |values: DVec3, noise: f64| values.map(|value| if value.abs() < noise { 0.0 } else { value });
        let rows = [
            Row {
                field: Field::Position,
                title: "Position",
                values: denoised(parts.position, size * 1e-7),
                speed: (size / 200.0).max(1e-6),
            },
            Row {
                field: Field::Rotation,
                title: "Rotation",
                values: denoised(parts.degrees, 1e-4),
                speed: 0.5,
            },
            Row {
                field: Field::Scale,
                title: "Scale",
                values: parts.scale,
                speed: parts.scale.abs().max_element() / 200.0,
            },
        ];
        for row in rows {
            // Map coordinates don't fit three abreast. A drag must not have its field move away.
            let is_long = row.values.abs().max_element() >= 1000.0 && row.field == Field::Position;
            let is_long =
                self.drag.filter(|drag| drag.of.0 == row.field).map_or(is_long, |drag| drag.is_stacked);
            for (line, axes) in Axis::ALL.chunks(if is_long { 1 } else { 3 }).enumerate() {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    ui.spacing_mut().button_padding.x = 3.0;
                    let (rect, _) = ui.allocate_exact_size(vec2(56.0, 22.0), egui::Sense::hover());
                    if line == 0 {
                        self.title(ui, rect, &row);
                    }
                    let width = ((ui.available_width() + 4.0) / axes.len() as f32 - 4.0).floor();
                    axes.iter().for_each(|&axis| self.field(ui, &row, axis, width, is_long, actions));
                });
            }
        }
    }

    fn title(&mut self, ui: &Ui, rect: Rect, row: &Row) {
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            row.title,
            egui::FontId::proportional(13.5),
            theme::WEAK,
        );
        if row.field == Field::Scale {
            let link = ui.interact(
                rect.with_min_x(rect.right() - 20.0),
                ui.scope_id().with("link"),
                egui::Sense::click(),
            );
            link.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::Role::CheckBox,
                    true,
                    self.keeps_proportions,
                    "Keep proportions",
                )
            });
            let (icon, color) = if self.keeps_proportions {
                (Icon::Link2, theme::ACCENT)
            } else {
                (Icon::Link2Off, theme::WEAK)
            };
            ui.painter().text(
                link.rect.center(),
                Align2::CENTER_CENTER,
                icon.unicode(),
                theme::icon_font(14.0),
                color,
            );
            self.keeps_proportions ^= link.on_hover_text("Keep proportions").clicked();
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        axis: Axis,
        width: f32,
        is_stacked: bool,
        actions: &mut Vec<Action>,
    ) {
        let (of, actual) = ((row.field, axis), row.values[axis.index()]);
        let drag = self.drag.filter(|drag| drag.of == of);
        let shown = drag.map_or(actual, |drag| drag.value);
        let mut value = shown;
        let widget = DragValue::new(&mut value)
            .speed(row.speed)
            .update_while_editing(false)
            .clip_text(true)
            .custom_formatter(|value, _| compact(value));
        let response = ui.add_sized(
            [width, 22.0],
            widget.custom_parser(|text| text.trim().replace(',', ".").parse().ok()),
        );
        ui.ctx()
            .accesskit_node_builder(response.id, |node| node.set_label(format!("{} {axis:?}", row.title)));
        let stripe = response.rect.with_max_x(response.rect.left() + 2.5).shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(stripe, 1, theme::AXES[axis.index()]);

        let field =
            if row.field == Field::Scale && self.keeps_proportions { Field::EvenScale } else { row.field };
        // Leaving a field reads its rounded text back, which is no edit.
        let is_edit = value != shown && Ok(value) != compact(shown).parse();
        if response.dragged() && value != shown {
            let start = drag.map_or(actual, |drag| drag.start);
            self.drag = Some(Drag { of, start, value, is_stacked });
            actions.push(Action::Preview(Command::Adjust(field, axis, Change::By(value - start))));
        } else if drag.is_some() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.drag = None;
            actions.push(Action::Abort);
        } else if drag.is_none() && (is_edit || (self.is_many && super::was_entered(&response))) {
            actions.push(Action::Execute(Command::Adjust(field, axis, Change::To(value))));
        }
    }
}

/// Tiny numbers would not fit a field.
fn compact(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 { format!("{value:.2e}") } else { decimal(value) }
}
