//! The legend of the view's colouring. An entry selects its objects, and its eye hides them.

use egui::{Align, Align2, Button, Layout, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use pluck_core::colouring::Entry;
use pluck_core::document::Combine;
use pluck_core::format::printable;
use pluck_core::steps::{ColourBy, Visibility};
use pluck_core::text::grouped;
use pluck_core::workspace::Session;

use super::gesture;
use crate::action::{Action, Verb};
use crate::dimensions::swatch_colour;
use crate::theme::{self, Icon};
use crate::widgets::float;

const ROW: f32 = 22.0;
const WIDTH: f32 = 200.0;

pub fn show(ui: &Ui, session: &Session, actions: &mut Vec<Action>) {
    let Some(colouring) = session.colouring() else { return };
    // Below the axis widget, or in a low viewport beside it, and clear of the section's bar.
    let room = ui.max_rect().height() - if session.viewpoint.cut.is_some() { 160.0 } else { 80.0 };
    let offset = if room < 200.0 { vec2(-116.0, 10.0) } else { vec2(-10.0, 112.0) };
    let tallest = (room - offset.y).max(2.0 * ROW);
    let from_right = Layout::right_to_left(Align::Center);
    float(ui, "legend", Align2::RIGHT_TOP, offset, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(8, 6)).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
            ui.allocate_ui_with_layout(vec2(WIDTH, 26.0), from_right, |ui| {
                let end = theme::icon_button(ui, Icon::X, "End the colouring", false);
                if end.on_hover_text("Show the materials again").clicked() {
                    actions.push(Action::run(ColourBy(None)));
                }
                let title =
                    Button::new(RichText::new(printable(&colouring.title)).strong()).frame(false).truncate();
                let title = ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title)).inner;
                if title.on_hover_text("Colour by something else").clicked() {
                    actions.push(Verb::ColourBy.into());
                }
            });
            if colouring.changes.is_some() {
                slider(ui, session, actions);
            }
            let height = tallest.min(colouring.entries.len() as f32 * ROW);
            let list = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
            list.show_rows(ui, ROW, colouring.entries.len(), |ui, rows| {
                for entry in &colouring.entries[rows] {
                    ui.allocate_ui_with_layout(vec2(WIDTH, ROW), from_right, |ui| {
                        row(ui, entry, session, actions)
                    });
                }
            });
        });
    });
}

/// Draws the other version across the viewport.
fn slider(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    let Some(other) = session.other_version() else { return };
    let [own, theirs] = if other.step.is_newer { ["Old", "New"] } else { ["New", "Old"] };
    ui.allocate_ui_with_layout(vec2(WIDTH, 26.0), Layout::left_to_right(Align::Center), |ui| {
        let mut share = session.other_share;
        ui.spacing_mut().slider_width = WIDTH - 68.0;
        ui.weak(own);
        let slider = ui.add(egui::Slider::new(&mut share, 0.0..=1.0).show_value(false).smart_aim(false));
        ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Slider between the versions"));
        ui.weak(theirs);
        if slider.changed() {
            actions.push(Action::SetOtherShare(share));
        }
    });
}

fn row(ui: &mut Ui, entry: &Entry, session: &Session, actions: &mut Vec<Action>) {
    let (label, is_shown) = (printable(&entry.label), entry.is_shown(session.scene()));
    let objects = || entry.objects.iter().copied().filter(|&id| session.scene().contains(id)).collect();
    let (icon, verb, change) = if is_shown {
        (Icon::Eye, "Hide", Visibility::Hide)
    } else {
        (Icon::EyeOff, "Show", Visibility::Show)
    };
    let eye = Button::new(theme::icon(icon).size(13.0).color(theme::WEAK)).frame(false);
    let eye = ui.add_visible(entry.count.is_none(), eye);
    eye.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {label}")));
    if eye.clicked() {
        actions.push(Action::RunOn(objects(), change.into()));
    }
    ui.label(RichText::new(grouped(entry.count.unwrap_or(entry.objects.len()))).small().color(theme::FAINT));
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
        let colour = swatch_colour(entry).gamma_multiply(if is_shown { 1.0 } else { 0.3 });
        ui.painter().rect_filled(swatch, 3, colour);
        let words = RichText::new(&*label).color(if is_shown { theme::TEXT } else { theme::FAINT });
        let name = ui.add(Button::new(words).frame(false).truncate());
        name.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Select {label}")));
        if name.on_hover_text(&*label).clicked() && entry.count.is_none() {
            let adds = ui.input(|input| gesture::adds(input.modifiers));
            actions.push(Action::Select(objects(), if adds { Combine::Add } else { Combine::Replace }));
        }
    });
}
