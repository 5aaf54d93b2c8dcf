//! The controls of the section plane, while it is on.

use egui::{Align2, RichText, Ui, vec2};
use pluck_core::camera::Section;
use pluck_core::geometry::Axis;

use super::float;
use crate::action::{Action, Verb};
use crate::session::Session;
use crate::text::decimal;
use crate::theme::{self, Icon};

pub fn show(ui: &Ui, session: &Session, actions: &mut Vec<Action>) {
    let bounds = session.scene().bounds();
    let Some(before) = session.viewpoint.section else { return };
    let mut section = before;
    let slider_width = (ui.max_rect().width() - 340.0).clamp(60.0, 260.0);
    float(ui, "section", Align2::CENTER_BOTTOM, vec2(0.0, -12.0), |ui| {
        theme::card().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().slider_width = slider_width;
                for (axis, name) in Axis::ALL.into_iter().zip(["X", "Y", "Z"]) {
                    let label = RichText::new(name).color(if section.axis == axis {
                        theme::TEXT
                    } else {
                        theme::AXES[axis.index()]
                    });
                    let (words, choice) =
                        (format!("Cut across {name}"), ui.selectable_label(section.axis == axis, label));
                    choice.widget_info(|| {
                        egui::WidgetInfo::selected(egui::Role::Button, true, section.axis == axis, &words)
                    });
                    if choice.on_hover_text(words).clicked() {
                        // The half that faces the camera goes, so that the cut can be seen.
                        let position = bounds.center()[axis.index()];
                        section = Section {
                            axis,
                            position,
                            keep_above: session.viewpoint.camera.eye[axis.index()] < position,
                        };
                    }
                }
                let reach = bounds.size()[section.axis.index()] * 0.505;
                let middle = bounds.center()[section.axis.index()];
                let slider = egui::Slider::new(&mut section.position, middle - reach..=middle + reach)
                    .smart_aim(false);
                let slider = ui.add(
                    slider.clamping(egui::SliderClamping::Never).custom_formatter(|value, _| decimal(value)),
                );
                ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Section position"));
                section.keep_above ^=
                    theme::icon_button(ui, Icon::ArrowLeftRight, "Keep the other side", false)
                        .on_hover_text("Keep the other side")
                        .clicked();
                if theme::icon_button(ui, Icon::X, "End the section", false)
                    .on_hover_text("End the section")
                    .clicked()
                {
                    actions.push(Verb::Section.into());
                }
            })
        });
    });
    if section != before && section.position.is_finite() {
        actions.push(Action::SetSection(section));
    }
}
