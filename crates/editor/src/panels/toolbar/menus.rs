//! The menus that drop from the toolbar.

use egui::{AtomExt, Button, RichText, Slider, Ui};
use pluck_core::format::printable;
use pluck_core::steps::GoToView;
use pluck_core::text::file_name;
use pluck_core::views;
use pluck_render::Lighting;

use crate::action::{Action, ActionContext, Verb};
use crate::settings::{Snapping, Switch};
use crate::theme;
use crate::widgets::{NumberField, Output};

/// The switch for snapping, and its settings.
pub fn snap_buttons(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    state.word_button(ui, Verb::Switch(Switch::Snap), out.actions);
    let settings = theme::icon_button(ui, theme::Icon::ChevronDown, "Snapping settings", false)
        .on_hover_text("What to snap to");
    egui::Popup::menu(&settings)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| snapping(ui, state, out));
}

fn snapping(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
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
            let icon = theme::icon(theme::icon_of(session.kind_of(id)));
            let name = printable(&session.scene().name(id)).into_owned();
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
    let settings = state.settings;
    let own_height = || Lighting::default().height_of_sun();
    ui.set_width(300.0);
    egui::Frame::new().inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().slider_width = 140.0;
        egui::Grid::new("light").spacing([10.0, 6.0]).show(ui, |ui| {
            actions
                .extend(slider(ui, "Exposure", settings.exposure, -5.0..=5.0, "").map(Action::SetExposure));
            actions.extend(
                slider(ui, "Turn", settings.light_turn, -180.0..=180.0, "°").map(Action::SetLightTurn),
            );
            let height = settings.sun_height.unwrap_or_else(own_height);
            actions.extend(slider(ui, "Sun height", height, 1.0..=90.0, "°").map(Action::SetSunHeight));
            let share = slider(ui, "Surroundings", settings.surroundings * 100.0, 0.0..=100.0, "%");
            actions.extend(share.map(|percent| Action::SetSurroundings(percent / 100.0)));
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

/// A row of the grid. Returns the new value. One with a suffix is whole.
fn slider(
    ui: &mut Ui,
    name: &str,
    mut value: f32,
    range: std::ops::RangeInclusive<f32>,
    suffix: &str,
) -> Option<f32> {
    let (label, decimals) = (ui.label(name), usize::from(suffix.is_empty()));
    let slider = Slider::new(&mut value, range)
        .clamping(egui::SliderClamping::Edits)
        .fixed_decimals(decimals)
        .suffix(suffix);
    let is_changed = ui.add(slider).labelled_by(label.id).changed();
    ui.end_row();
    is_changed.then_some(value)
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
