//! Position, rotation, scale and size. A typed value is set on every selected node, and a drag moves
//! them all by the same amount.

use egui::{Align2, Id, Rect, Ui, vec2};
use glam::{BVec3, DVec3};
use pluck_core::document::{Change, Field};
use pluck_core::geometry::{Axis, scales_of};
use pluck_core::quantity;
use pluck_core::step::Step;
use pluck_core::steps::{Adjust, MoveTo, Resize};
use pluck_core::units::{Lengths, Unit};
use pluck_core::workspace::Session;

use super::mixed::Mixed;
use crate::action::Action;
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, OnText, Output};

#[derive(Default)]
pub struct Fields {
    keeps_proportions: bool,
    /// Whether the position has a line for each axis, since map coordinates don't fit three abreast.
    is_stacked: bool,
}

struct Row {
    /// `None` for the size.
    field: Option<Field>,
    title: &'static str,
    values: DVec3,
    is_mixed: BVec3,
    /// For each point that the pointer moves.
    speed: f64,
}

impl Fields {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, mixed: &Mixed, out: &mut Output) {
        let (selected, lengths) = (session.selected(), position_lengths(session));
        let Some(parts) = selected.parts else { return };
        // A field must not move away from under the pointer.
        if !ui.input(|input| input.pointer.any_down()) {
            let farthest = parts.position.abs().max_element() * lengths.factor;
            self.is_stacked = farthest >= if lengths.unit.is_some() { 100.0 } else { 1000.0 };
        }
        let size = selected.bounds.diagonal() * session.lengths().factor;
        let denoised =
            |values: DVec3, noise: f64| values.map(|value| if value.abs() < noise { 0.0 } else { value });
        let rows = [
            Row {
                field: Some(Field::Position),
                title: "Position",
                values: denoised(parts.position * lengths.factor, size * 1e-7),
                is_mixed: mixed.position,
                speed: (size / 200.0).max(1e-6),
            },
            Row {
                field: Some(Field::Rotation),
                title: "Rotation",
                values: denoised(parts.degrees, 1e-4),
                is_mixed: mixed.rotation,
                speed: 0.5,
            },
            Row {
                field: Some(Field::Scale),
                title: "Scale",
                values: parts.scale,
                is_mixed: mixed.scale,
                speed: parts.scale.abs().max_element() / 200.0,
            },
        ];
        let size_row = Row {
            field: None,
            title: "Size",
            values: session
                .figures()
                .map_or(selected.bounds.size(), |figures| denoised(figures.size, size * 1e-7))
                * session.lengths().factor,
            is_mixed: BVec3::FALSE,
            speed: (size / 400.0).max(1e-6),
        };
        for row in rows.into_iter().chain((!selected.objects.is_empty()).then_some(size_row)) {
            let is_long = self.is_stacked && row.field == Some(Field::Position);
            for (line, axes) in Axis::ALL.chunks(if is_long { 1 } else { 3 }).enumerate() {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    ui.spacing_mut().button_padding.x = 3.0;
                    let (rect, _) = ui.allocate_exact_size(vec2(56.0, 22.0), egui::Sense::hover());
                    if line == 0 {
                        self.title(ui, rect, &row);
                    }
                    let width = ((ui.available_width() + 4.0) / axes.len() as f32 - 4.0).floor();
                    axes.iter().for_each(|&axis| self.field(ui, &row, axis, width, session, out));
                });
            }
        }
    }

    fn title(&mut self, ui: &Ui, rect: Rect, row: &Row) {
        let font = egui::FontId::proportional(13.5);
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, row.title, font, theme::WEAK);
        if matches!(row.field, Some(Field::Scale) | None) {
            let (id, is_on) = (ui.scope_id().with(("link", row.title)), self.keeps_proportions);
            let link = ui.interact(rect.with_min_x(rect.right() - 20.0), id, egui::Sense::click());
            link.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_on, "Keep proportions")
            });
            let (icon, color) =
                if is_on { (Icon::Link2, theme::ACCENT) } else { (Icon::Link2Off, theme::WEAK) };
            theme::paint_icon(ui.painter(), link.rect.center(), icon, 14.0, color);
            self.keeps_proportions ^= link.on_hover_text("Keep proportions").clicked();
        }
    }

    fn field(&self, ui: &mut Ui, row: &Row, axis: Axis, width: f32, session: &Session, out: &mut Output) {
        let evenly = self.keeps_proportions;
        let field =
            if row.field == Some(Field::Scale) && evenly { Some(Field::EvenScale) } else { row.field };
        let lengths = match field {
            Some(Field::Position) => position_lengths(session),
            None => session.lengths(),
            _ => Lengths::BARE,
        };
        let step = move |change, value: f64| match field {
            Some(field) => Step::from(Adjust { field, axis, change }),
            None => Resize { axis, length: value / lengths.factor, evenly, unit: None }.into(),
        };
        let number = NumberField {
            label: &format!("{} {axis:?}", row.title),
            id: Id::unique((row.field, axis)),
            value: row.values[axis.index()],
            placeholder: row.is_mixed.test(axis.index()).then_some(crate::widgets::MIXED),
            speed: row.speed,
            suffix: &if field == Some(Field::Rotation) { "°".into() } else { lengths.suffix() },
        };
        // A pasted point is one of the world, in the scene's own unit, as Copy point gives it.
        let in_scene = Lengths::of(session.document());
        let on_text = match field {
            Some(Field::Position) => {
                let suffix = if in_scene.factor == 1.0 { in_scene.suffix() } else { String::new() };
                Some(OnText::point(suffix, |point| Action::run(MoveTo(point))))
            }
            // A scene without a unit takes that of a typed size.
            None if lengths.unit.is_none() => Some(OnText(Box::new(move |text| {
                let (length, unit) = quantity::in_its_own_unit(text)?;
                Some(Action::run(Resize { axis, length, evenly, unit: Some(unit) }))
            }))),
            _ => None,
        };
        let (_, rect) = ui.allocate_space(vec2(width, 22.0));
        let on_typed = move |value| Action::Run(step(Change::To(value / lengths.factor), value));
        if let Some(drag) = number.show_with_text(ui, rect, on_typed, on_text, out) {
            let change = Change::By((drag.value - drag.start) / lengths.factor);
            out.actions.push(Action::Preview(step(change, drag.value)));
        }
        let stripe = rect.with_max_x(rect.left() + 2.5).shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(stripe, 1, theme::AXES[axis.index()]);
    }
}

/// A position is in its parent's space, which an import's root scales. It carries a unit only if
/// that space has one with a name.
fn position_lengths(session: &Session) -> Lengths {
    let (scene, document) = (session.scene(), session.document());
    let parent = document.selection().active().and_then(|active| scene.parent(active));
    let axes = parent.map_or(glam::DMat3::IDENTITY, |parent| scene.placement(parent).world.matrix3);
    let scale = scales_of(&axes);
    let is_even = scale.max_element() - scale.min_element() < 1e-6 * scale.x;
    let metres = document.metres_per_unit().filter(|_| is_even).map(|metres| metres * scale.x);
    let is_unscaled = (scale.x - 1.0).abs() < 1e-6;
    let metres = metres.filter(|&metres| is_unscaled || Unit::of_length(metres).is_some());
    Lengths::new(metres, session.length_system)
}
