use egui::{Button, Label, RichText, Ui};
use pluck_core::format::count_problems;
use pluck_core::text::{counted, faces_and_points, grouped};

use crate::action::{Action, ActionContext, Verb, with_local_keys};
use crate::theme::{self, Icon};
use crate::widgets::at_right_end;

pub fn status_bar(
    ui: &mut Ui,
    state: &ActionContext,
    hint: &str,
    activity: Option<&str>,
    actions: &mut Vec<Action>,
) {
    let (session, small) = (state.session, |text: &str| RichText::new(text).small());
    let (totals, selected) = (session.scene().totals(), session.selected().objects.len());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.label(small(&counted(session.shown_objects(), "object")));
        ui.label(small(&counted(session.shown_triangles(), "triangle")));
        let hidden = totals.objects - session.shown_objects();
        if hidden > 0 {
            let state = if session.scene().is_isolating() { "not shown" } else { "hidden" };
            ui.label(small(&format!("{} {state}", grouped(hidden))));
        }
        let faces = session.faces();
        if !faces.is_empty() || selected > 0 {
            let what = if faces.is_empty() {
                grouped(selected)
            } else {
                faces_and_points(faces.whole_face_count(), faces.point_count)
            };
            ui.label(small(&format!("{what} selected")).color(theme::ACCENT));
        }
        let problems = count_problems(session.document().problems().iter().map(|found| &found.problem));
        if problems > 0 {
            let (words, verb) = (counted(problems, "problem"), Verb::Panel("problems"));
            let icon = theme::icon(Icon::TriangleAlert).size(13.0).color(theme::WARNING);
            let badge =
                ui.add(Button::new((icon, small(&words).color(theme::WARNING))).frame_when_inactive(false));
            badge.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &words));
            state.bind(badge, verb, actions);
        }
        at_right_end(ui, |ui| {
            let navigation = if ui.ctx().os().is_mac() {
                "Two fingers or right drag: orbit   ·   With Shift: pan   ·   Pinch: zoom   ·   F1: shortcuts"
            } else {
                "Right or Alt+drag: orbit   ·   With Shift: pan   ·   Scroll: zoom   ·   F1: shortcuts"
            };
            let hint = &with_local_keys(ui.ctx(), hint);
            if let Some(activity) = activity {
                ui.add(Label::new(small(activity).color(theme::ACCENT)).truncate());
            } else if state.tool.takes_points() {
                ui.add(Label::new(small(hint).color(theme::TEXT)).truncate());
            } else {
                let controls = format!("{hint}   ·   {navigation}");
                ui.add(Label::new(small(&controls).color(theme::WEAK)).truncate());
            }
        });
    });
}
