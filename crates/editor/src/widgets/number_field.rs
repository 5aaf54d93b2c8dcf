//! A number that can be typed or dragged.
//!
//! egui's `DragValue` takes its id from its place in the layout, so it loses the focus when fields
//! move, and it keeps typed text where nothing else can apply or drop it.

use egui::emath::smart_aim::best_in_range_f64;
use egui::{Align, Align2, CursorIcon, Id, Key, Modifiers, Rect, Response, RichText, Sense, Ui, UiBuilder};
use glam::DVec3;
use pluck_core::format::printable;
use pluck_core::quantity;
use pluck_core::step::Step;
use pluck_core::text::decimal;

use super::Output;
use super::text_field::{select_all, text_field};
use crate::action::Action;
use crate::input::{NumberDrag, Owner};
use crate::theme;

pub struct NumberField<'a> {
    /// What a screen reader says.
    pub label: &'a str,
    /// Must not change while the field is in use.
    pub id: Id,
    /// With a placeholder, the value that a drag starts from.
    pub value: f64,
    /// Shown in place of the value, where there is no one value.
    pub placeholder: Option<&'a str>,
    /// For each point that the pointer moves.
    pub speed: f64,
    pub suffix: &'a str,
}

/// Makes an action of typed text that is more than a number, such as a point.
pub struct OnText(pub Box<TextReader>);

type TextReader = dyn Fn(&str) -> Option<Action>;

impl OnText {
    /// `suffix` is the unit that a point's bare numbers are in.
    pub fn point(suffix: String, action: impl Fn(DVec3) -> Action + 'static) -> Self {
        Self(Box::new(move |text| quantity::point(text, &suffix).map(&action)))
    }
}

impl<'a> NumberField<'a> {
    /// One whose label is unique in the window.
    pub fn new(label: &'a str, value: f64, speed: f64, suffix: &'a str) -> Self {
        Self { label, id: Id::unique(label), value, placeholder: None, speed, suffix }
    }

    /// `on_typed` makes an action of a typed value. Returns the drag, in the frames that move it.
    pub fn show(
        self,
        ui: &mut Ui,
        rect: Rect,
        on_typed: impl FnOnce(f64) -> Action + 'static,
        out: &mut Output,
    ) -> Option<NumberDrag> {
        self.show_with_text(ui, rect, on_typed, None, out)
    }

    /// A typed value runs its step, and a drag previews it.
    pub fn show_for_step(
        self,
        ui: &mut Ui,
        rect: Rect,
        step: impl Fn(f64) -> Step + Clone + 'static,
        out: &mut Output,
    ) {
        let on_typed = step.clone();
        if let Some(drag) = self.show(ui, rect, move |value| Action::Run(on_typed(value)), out) {
            out.actions.push(Action::Preview(step(drag.value)));
        }
    }

    /// `on_text` is asked first.
    pub fn show_with_text(
        self,
        ui: &mut Ui,
        rect: Rect,
        on_typed: impl FnOnce(f64) -> Action + 'static,
        on_text: Option<OnText>,
        out: &mut Output,
    ) -> Option<NumberDrag> {
        // Asked first, so that a field that Tab reaches takes text in the same frame.
        let has_focus = ui.is_enabled()
            && ui.memory_mut(|memory| {
                memory.interested_in_focus(self.id, ui.layer_id());
                memory.has_focus(self.id)
            });
        let (response, drag) = if has_focus {
            (self.edit(ui, rect, on_typed, on_text, out), None)
        } else {
            self.button(ui, rect, out)
        };
        response.widget_info(|| egui::WidgetInfo::drag_value(ui.is_enabled(), self.value));
        ui.ctx().accesskit_node_builder(self.id, |node| {
            node.set_label(self.label);
            if !has_focus {
                node.set_value(self.shown(self.value, self.placeholder));
            }
        });
        drag
    }

    fn shown(&self, value: f64, placeholder: Option<&str>) -> String {
        placeholder.map_or_else(|| compact(value) + self.suffix, String::from)
    }

    fn edit(
        &self,
        ui: &mut Ui,
        rect: Rect,
        on_typed: impl FnOnce(f64) -> Action + 'static,
        on_text: Option<OnText>,
        out: &mut Output,
    ) -> Response {
        let text = if self.placeholder.is_some() { String::new() } else { compact(self.value) };
        // Leaving the field before may change this one's value just after it has got the focus.
        let before =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(self.id), text.clone()));
        if out.input.draft_in(self.id).is_none()
            && (before != text || ui.memory(|memory| !memory.had_focus_last_frame(self.id)))
        {
            select_all(ui.ctx(), self.id, &text);
        }
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
        let steps = presses(Key::ArrowUp) - presses(Key::ArrowDown);

        let suffix = self.suffix.trim().to_owned();
        let hint = RichText::new(self.placeholder.unwrap_or_default()).color(theme::FAINT);
        let mut on_typed = Some(on_typed);
        if steps != 0.0 && out.input.draft_in(self.id).is_none() {
            let stepped = self.rounded(self.value + steps * self.speed, 0.4);
            out.actions.extend(on_typed.take().map(|on_typed| on_typed(stepped)));
        }
        let other_action =
            |text: &str, on_text: &Option<OnText>| on_text.as_ref().and_then(|on_text| on_text.0(text));
        let typed = out.input.draft_in(self.id).map(|draft| draft.text.as_str());
        let typed = typed.filter(|text| !text.trim().is_empty() && other_action(text, &on_text).is_none());
        let fault = typed.and_then(|text| quantity::number(text, &suffix).err());
        let apply = move |text: &str| match (other_action(text, &on_text), quantity::number(text, &suffix)) {
            (Some(action), _) => Some(action),
            (_, Ok(value)) => on_typed.map(|on_typed| on_typed(value)),
            _ if text.trim().is_empty() => None,
            (_, Err(cause)) => {
                Some(Action::Notify(format!("{} The value was left as it was.", printable(&cause))))
            }
        };
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        if let Some(cause) = &fault {
            ui.visuals_mut().override_text_color = Some(theme::ERROR);
            ui.visuals_mut().selection.stroke.color = theme::ERROR;
            let layer = egui::LayerId::new(egui::Order::Tooltip, self.id);
            let painter = ui.ctx().layer_painter(layer).with_clip_rect(ui.ctx().content_rect());
            let below = rect.center_bottom() + egui::vec2(0.0, 4.0);
            theme::paint_tag(&painter, below, Align2::CENTER_TOP, printable(cause).into());
        }
        let size = rect.size();
        let response = text_field(
            ui,
            self.id,
            &text,
            |field| {
                field.hint_text(hint).align(Align2([Align::Center; 2])).min_size(size).desired_width(size.x)
            },
            apply,
            out,
        );
        if let Some(cause) = fault {
            ui.ctx().accesskit_node_builder(self.id, |node| node.set_description(cause));
        }
        if response.changed() {
            // The next frame judges the new text.
            ui.ctx().request_repaint();
        }
        response
    }

    fn button(&self, ui: &Ui, rect: Rect, out: &mut Output) -> (Response, Option<NumberDrag>) {
        let response =
            ui.interact(rect, self.id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        let mut drag = match *out.input.owner() {
            Owner::Number(drag) if drag.field == self.id => Some(drag),
            _ => response.drag_started().then_some(NumberDrag {
                field: self.id,
                start: self.value,
                value: self.value,
            }),
        };
        let delta = response.drag_delta();
        let speed = if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 };
        if let Some(drag) = &mut drag {
            drag.value += f64::from(delta.x - delta.y) * self.speed * speed;
            out.input.claim(Owner::Number(*drag), out.actions);
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if response.clicked() {
            response.request_focus();
            select_all(ui.ctx(), self.id, &compact(self.value));
        }

        let drag = drag.map(|drag| NumberDrag { value: self.rounded(drag.value, speed), ..drag });
        let placeholder = self.placeholder.filter(|_| drag.is_none());
        let visuals = ui.style().interact(&response);
        let painter = ui.painter_at(rect);
        // A menu's style has no fill for what is at rest.
        let fill = Some(visuals.weak_bg_fill).filter(|fill| fill.a() > 0).unwrap_or(theme::CONTROL);
        painter.rect_filled(rect, visuals.corner_radius, fill);
        let text = self.shown(drag.map_or(self.value, |drag| drag.value), placeholder);
        let font = egui::TextStyle::Button.resolve(ui.style());
        let color = if placeholder.is_some() { theme::WEAK } else { visuals.text_color() };
        // The digits matter more than the unit, and the first ones more than the last.
        let (room, mut shortened) = (rect.width() - 6.0, text.trim_end_matches(self.suffix).to_owned());
        let mut galley = painter.layout_no_wrap(text, font.clone(), color);
        while galley.size().x > room {
            galley = painter.layout_no_wrap(shortened.clone(), font.clone(), color);
            let decimals = shortened.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            match shortened.parse::<f64>() {
                Ok(number) if decimals > 0 && !shortened.contains('e') => {
                    shortened = format!("{number:.*}", decimals - 1)
                }
                _ => break,
            }
        }
        if galley.size().x > room {
            let size = (font.size * room / galley.size().x).max(8.0).floor();
            galley = painter.layout_no_wrap(galley.text().into(), egui::FontId { size, ..font }, color);
        }
        // A number that still doesn't fit keeps its first digits.
        let at = Align2::CENTER_CENTER
            .anchor_size(rect.center(), galley.size())
            .min
            .max(rect.min + egui::vec2(4.0, 0.0));
        painter.galley(at, galley, theme::TEXT);
        (response, drag.filter(|_| delta != egui::Vec2::ZERO))
    }

    /// The roundest number within so many points' worth of dragging.
    fn rounded(&self, value: f64, points: f64) -> f64 {
        best_in_range_f64(value - self.speed * points, value + self.speed * points)
    }
}

/// Tiny numbers would not fit a field.
fn compact(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 { format!("{value:.2e}") } else { decimal(value) }
}
