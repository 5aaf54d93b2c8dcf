//! What an empty viewport shows.

use egui::{Align2, RichText, Ui, vec2};
use pluck_core::text::file_name;
use pluck_core::workspace::FileRequest;

use crate::action::{Action, ActionContext, Verb};
use crate::job::Job;
use crate::theme;
use crate::widgets::float;

const FORMATS: &str =
    "glTF, FBX, IFC, STEP, OBJ, USD, COLLADA, 3MF, STL, PLY, LAS, a zip of one, or a Pluck project.";

pub fn welcome(ui: &Ui, state: &ActionContext, lacks_drops: bool, actions: &mut Vec<Action>) {
    if !state.session.scene().is_empty() || state.settings.shows("shelf") || state.tool.takes_points() {
        return;
    }
    float(ui, "welcome", Align2::CENTER_CENTER, vec2(0.0, -20.0), |ui| {
        theme::card().inner_margin(22).show(ui, |ui| {
            ui.set_width(400.0);
            ui.vertical_centered(|ui| {
                ui.heading("Open a scene");
                ui.weak(format!("{} {FORMATS}", if lacks_drops { "It can be" } else { "Drop a file here:" }));
                ui.add_space(8.0);
                let open = ui.add_sized([150.0, 30.0], theme::primary_button("Open a file…"));
                state.bind(open, Verb::Open, actions);
                ui.add_space(12.0);
                ui.label(theme::caption("Or try a job on a sample"));
                ui.spacing_mut().item_spacing.y = 2.0;
                Job::ALL.into_iter().for_each(|job| sample_button(ui, job, actions));
                if !state.settings.recent.is_empty() {
                    ui.add_space(12.0);
                    ui.label(theme::caption("Recent"));
                    ui.spacing_mut().item_spacing.y = 0.0;
                }
                for path in state.settings.recent.iter().take(4) {
                    let button = egui::Button::new(file_name(path)).frame_when_inactive(false).truncate();
                    if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                        actions.push(Action::File(FileRequest::Open(vec![path.clone()])));
                    }
                }
            });
        });
    });
}

fn sample_button(ui: &mut Ui, job: Job, actions: &mut Vec<Action>) {
    let button = egui::Button::new((theme::icon(job.icon()).color(theme::ACCENT), job.name()))
        .right_text(RichText::new(job.hint()).color(theme::WEAK));
    let response = ui.add_sized([ui.available_width(), 30.0], button);
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Try {}", job.name())));
    if response.clicked() {
        actions.push(Action::OpenSample(job));
    }
}
