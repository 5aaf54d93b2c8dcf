//! The switch between the inspector and the panels that share its place.

use egui::{Button, Margin, Ui};

use super::{PANELS, Place};
use crate::action::{Action, ActionContext, Verb};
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
        let tabs = PANELS.iter().filter_map(|info| match info.place {
            Place::InspectorTab(title) => Some((info.name, title)),
            _ => None,
        });
        let open = tabs.clone().map(|(name, _)| name).find(|name| state.settings.shows(name));
        let inspector = tab(ui, "Inspector", open.is_none());
        if let Some(open) = open.filter(|_| inspector.clicked()) {
            actions.push(Verb::Panel(open).into());
        }
        for (name, title) in tabs {
            if tab(ui, title, open == Some(name)).clicked() && open != Some(name) {
                actions.push(Verb::Panel(name).into());
            }
        }
        inspector.id
    };
    egui::Frame::new()
        .inner_margin(Margin { left: 5, right: 5, top: 6, bottom: 0 })
        .show(ui, |ui| ui.horizontal(row).inner)
        .inner
}
