//! The switch between the inspector and the materials panel, which share a place.

use egui::{Button, Margin, Ui};

use crate::action::{Action, ActionContext, Verb};
use crate::settings::Switch;
use crate::theme;

pub(super) fn tab(ui: &mut Ui, name: &str, is_open: bool) -> egui::Response {
    let text = theme::caption(name).color(if is_open { theme::TEXT } else { theme::WEAK });
    let response = ui.add(Button::new(text).frame_when_inactive(false));
    response
        .widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, is_open, format!("{name} tab")));
    if is_open {
        ui.painter().hline(response.rect.shrink(6.0).x_range(), response.rect.bottom(), (2.0, theme::ACCENT));
    }
    response
}

/// Returns the inspector's tab.
pub fn tabs(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) -> egui::Id {
    let row = |ui: &mut Ui| {
        let shows_materials = state.settings.materials_panel;
        let (inspector, materials) =
            (tab(ui, "Inspector", !shows_materials), tab(ui, "Materials", shows_materials));
        let other = if shows_materials { &inspector } else { &materials };
        actions.extend(other.clicked().then_some(Verb::Switch(Switch::Materials).into()));
        inspector.id
    };
    egui::Frame::new()
        .inner_margin(Margin { left: 5, right: 5, top: 6, bottom: 0 })
        .show(ui, |ui| ui.horizontal(row).inner)
        .inner
}
