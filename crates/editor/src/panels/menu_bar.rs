use egui::containers::menu::{MenuButton, MenuConfig, SubMenuButton};
use egui::{Button, PopupCloseBehavior, Ui};
use pluck_core::text::file_name;
use pluck_core::workspace::FileRequest;

use crate::action::{Action, ActionContext, MENUS, Verb};
use crate::theme::{self, Icon};
use crate::widgets::at_right_end;

pub fn menu_bar(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 9.0;
        for menu in MENUS.iter() {
            // Overlays are tried one after another.
            let stays_open = matches!(menu.sections[0].entries[0].verb, Verb::Overlay(_));
            let closing = if stays_open {
                PopupCloseBehavior::CloseOnClickOutside
            } else {
                PopupCloseBehavior::CloseOnClick
            };
            MenuButton::new(menu.title).config(MenuConfig::new().close_behavior(closing)).ui(ui, |ui| {
                tighten(ui);
                for (index, section) in menu.sections.iter().enumerate() {
                    let follows_a_submenu = index > 0 && menu.sections[index - 1].submenu.is_some();
                    if index > 0 && !(follows_a_submenu && section.submenu.is_some()) {
                        ui.separator();
                    }
                    let mut items = |ui: &mut Ui| {
                        for verb in section.entries.iter().map(|entry| entry.verb) {
                            state.menu_item(ui, verb, actions);
                            if verb == Verb::Open {
                                recent_files(ui, state, actions);
                            }
                        }
                        if matches!(section.entries[0].verb, Verb::Method(_)) {
                            pick_radius(ui, state, actions);
                        }
                    };
                    match section.submenu {
                        Some(title) => submenu(ui, title, items),
                        None => items(ui),
                    }
                }
            });
        }
        at_right_end(ui, |ui| palette_button(ui, state, actions));
    });
}

fn palette_button(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let icon = theme::icon(Icon::Search).size(13.0).color(theme::WEAK);
    let button = ui.add(Button::new((icon, egui::RichText::new("Find a command").color(theme::WEAK))));
    state.bind(button, Verb::Palette, actions);
}

fn tighten(ui: &mut Ui) {
    ui.set_min_width(200.0);
    theme::space_as_menu(ui);
}

/// Its title lines up with the items, which leave room for a tick.
fn submenu(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    let gap = theme::tick(false);
    let button = Button::new((gap, title)).right_text(theme::icon(Icon::ChevronRight).color(theme::WEAK));
    let (response, _) = SubMenuButton::from_button(button).ui(ui, |ui| {
        tighten(ui);
        content(ui);
    });
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), title));
}

fn recent_files(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    submenu(ui, "Open recent", |ui| {
        for path in &state.settings.recent {
            if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                actions.push(Action::File(FileRequest::Open(vec![path.clone()])));
            }
        }
        if state.settings.recent.is_empty() {
            ui.weak("No files yet");
        }
    });
}

fn pick_radius(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let mut radius = state.settings.pick_radius;
    ui.separator();
    let label = ui.weak(format!("After a miss, reach {radius} pt"));
    let slider = egui::Slider::new(&mut radius, 0.0..=16.0).integer().show_value(false);
    if ui.add(slider).labelled_by(label.id).changed() {
        actions.push(Action::SetPickRadius(radius));
    }
}
