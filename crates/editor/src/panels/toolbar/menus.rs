//! The menus that drop from the toolbar.

use egui::{AtomExt, Button, RichText, Slider, Ui};
use pluck_core::format::printable;
use pluck_core::steps::GoToView;
use pluck_core::text::file_name;
use pluck_core::views;

use crate::action::{Action, ActionContext, Verb};
use crate::settings::{Snapping, Switch};
use crate::theme;
use crate::widgets::{NumberField, Output};

pub(super) fn snapping(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    let (settings, session) = (state.settings.snapping, state.session);
    ui.set_width(236.0);
    let kinds = [Switch::SnapGrid, Switch::SnapVertices, Switch::SnapMidpoints, Switch::SnapSurfaces];
    state.menu_sections(ui, &[&kinds.map(Verb::Switch)], out.actions);
    ui.separator();
    let (lengths, metres) = (session.lengths(), session.document().metres_per_unit().unwrap_or(1.0));
    let near = if session.document().selection().is_empty() {
        session.viewpoint.camera.target
    } else {
        session.selected().pivot
    };
    let (step, suffix) = (state.snap_step(near), lengths.suffix());
    egui::Frame::new().inner_margin(6).show(ui, |ui| {
        egui::Grid::new("snapping").spacing([10.0, 6.0]).show(ui, |ui| {
            ui.label("Step");
            let set_length = move |shown: f64| {
                Action::SetSnapping(Snapping {
                    length: Some(shown / lengths.factor * metres).filter(|&length| length > 0.0),
                    ..settings
                })
            };
            let shown = step * lengths.factor;
            out.number(ui, NumberField::new("Snapping step", shown, shown / 50.0, &suffix), 76.0, set_length);
            let mut follows = settings.length.is_none();
            if ui.checkbox(&mut follows, "By zoom").changed() {
                out.actions.push(set_length(if follows { 0.0 } else { shown }));
            }
            ui.end_row();
            ui.label("Angle");
            let set_angle = move |degrees: f64| {
                Action::SetSnapping(Snapping { degrees: degrees.clamp(0.1, 180.0), ..settings })
            };
            out.number(ui, NumberField::new("Snapping angle", settings.degrees, 0.25, "°"), 76.0, set_angle);
        });
    });
}

pub(super) fn views(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let (session, views) = (state.session, views::all(state.session.scene()));
    ui.set_width(240.0);
    theme::space_as_menu(ui);
    let height = ui.spacing().interact_size.y;
    egui::ScrollArea::vertical().max_height(14.5 * height).show_rows(ui, height, views.len(), |ui, rows| {
        for &id in &views[rows] {
            let (icon, name) = (
                theme::icon(theme::icon_of(session.kind_of(id))),
                printable(&session.scene().name(id)).into_owned(),
            );
            let row =
                ui.add(Button::new((icon.color(theme::WEAK), name.clone().atom_shrink(true))).truncate());
            row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Go to {name}")));
            if row.clicked() {
                actions.push(Action::RunOn(vec![id], GoToView(None).into()));
            }
        }
    });
    if !views.is_empty() {
        ui.separator();
    }
    state.menu_item(ui, Verb::SaveView, actions);
}

pub(super) fn light(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let (mut exposure, mut turn) = (state.settings.exposure, state.settings.light_turn);
    ui.set_width(280.0);
    egui::Frame::new().inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().slider_width = 140.0;
        egui::Grid::new("light").spacing([10.0, 6.0]).show(ui, |ui| {
            let label = ui.label("Exposure");
            let slider = Slider::new(&mut exposure, -5.0..=5.0).step_by(0.1).fixed_decimals(1);
            if ui.add(slider).labelled_by(label.id).changed() {
                actions.push(Action::SetExposure(exposure));
            }
            ui.end_row();
            let label = ui.label("Turn");
            let slider = Slider::new(&mut turn, -180.0..=180.0).step_by(1.0).fixed_decimals(0).suffix("°");
            if ui.add(slider).labelled_by(label.id).changed() {
                actions.push(Action::SetLightTurn(turn));
            }
            ui.end_row();
            point_size(ui, state.settings.point_size, actions);
        });
        if let Some(path) = &state.settings.environment {
            ui.add(egui::Label::new(RichText::new(format!("Lit by {}", file_name(path))).weak()).truncate());
        }
    });
    ui.separator();
    let switches = [Switch::FileLights, Switch::Shadows, Switch::Occlusion].map(Verb::Switch);
    state.menu_sections(ui, &[&[Verb::StudioLight, Verb::LoadEnvironment], &switches], actions);
    if actions.iter().any(|action| matches!(action, Action::Verb(Verb::LoadEnvironment))) {
        ui.close();
    }
}

/// A row of the grid. At its left end, the size follows the spacing of the points in view.
fn point_size(ui: &mut Ui, size: Option<f64>, actions: &mut Vec<Action>) {
    let (label, mut pixels) = (ui.label("Point size"), size.unwrap_or(0.0));
    let text = |pixels: f64, _| if pixels < 1.0 { "Auto".to_owned() } else { format!("{pixels:.0} px") };
    let slider = Slider::new(&mut pixels, 0.0..=12.0).step_by(1.0).custom_formatter(text);
    if ui.add(slider).labelled_by(label.id).changed() {
        actions.push(Action::SetPointSize((pixels >= 1.0).then_some(pixels)));
    }
}
