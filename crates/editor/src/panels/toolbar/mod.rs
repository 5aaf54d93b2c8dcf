mod menus;

use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, RichText, Ui};
use pluck_core::pick::Method;
use pluck_render::ViewMode;

use crate::action::{Action, ActionContext, Tool, Verb};
use crate::settings::{Level, METHODS, Switch};
use crate::theme::{self, Icon};
use crate::widgets::Output;

const EDITING: [&[(Verb, Icon)]; 3] = [
    &[(Verb::Open, Icon::FolderOpen), (Verb::Import, Icon::Import), (Verb::Save, Icon::Save)],
    &[(Verb::Undo, Icon::Undo2), (Verb::Redo, Icon::Redo2), (Verb::Panel("history"), Icon::History)],
    &[
        (Verb::Tool(Tool::Box), Icon::SquareDashedMousePointer),
        (Verb::Tool(Tool::Lasso), Icon::Lasso),
        (Verb::Tool(Tool::Brush), Icon::Paintbrush),
        (Verb::Tool(Tool::Move), Icon::Move),
        (Verb::Tool(Tool::Rotate), Icon::RotateCw),
        (Verb::Tool(Tool::Scale), Icon::Scaling),
        (Verb::Tool(Tool::Measure), Icon::Ruler),
    ],
];
const VIEWING: [(Verb, Icon); 7] = [
    (Verb::FrameSelection, Icon::Focus),
    (Verb::Isolate, Icon::ScanEye),
    (Verb::Section, Icon::Slice),
    (Verb::Orthographic, Icon::Cuboid),
    (Verb::Switch(Switch::Grid), Icon::Grid3x3),
    (Verb::Panel("list"), Icon::Table),
    (Verb::Panel("faults"), Icon::Stethoscope),
];
const MODES: [(ViewMode, Icon); 6] = [
    (ViewMode::Materials, Icon::Eclipse),
    (ViewMode::Clay, Icon::Circle),
    (ViewMode::Unlit, Icon::Image),
    (ViewMode::Wireframe, Icon::Globe),
    (ViewMode::XRay, Icon::Blend),
    (ViewMode::Objects, Icon::Palette),
];

/// The width that the icons and the words need side by side.
const ONE_ROW: f32 = 1250.0;

pub fn toolbar(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    let fits = ui.available_width() >= ONE_ROW;
    ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
    ui.horizontal(|ui| {
        ui.set_height(26.0);
        for group in EDITING {
            group.iter().for_each(|&(verb, icon)| state.tool_button(ui, verb, icon, out.actions));
            divide(ui);
        }
        state.tool_button(ui, Verb::Switch(Switch::Snap), Icon::Magnet, out.actions);
        let snapping = theme::icon_button(ui, Icon::ChevronDown, "Snapping settings", false)
            .on_hover_text("What to snap to");
        Popup::menu(&snapping)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| menus::snapping(ui, state, out));
        divide(ui);
        VIEWING.into_iter().for_each(|(verb, icon)| state.tool_button(ui, verb, icon, out.actions));
        let views = theme::icon_button(ui, Icon::Bookmark, "Views button", false)
            .on_hover_text("Saved views and cameras");
        Popup::menu(&views).show(|ui| menus::views(ui, state, out.actions));
        if fits {
            divide(ui);
            looks_and_picking(ui, state, out.actions);
        }
    });
    if !fits {
        ui.horizontal(|ui| looks_and_picking(ui, state, out.actions));
    }
}

fn looks_and_picking(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    MODES.into_iter().for_each(|(mode, icon)| state.tool_button(ui, Verb::Mode(mode), icon, actions));
    divide(ui);
    let light = theme::icon_button(ui, Icon::Sun, "Light button", false).on_hover_text("Light and exposure");
    Popup::menu(&light)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| menus::light(ui, state, actions));

    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let current = METHODS.iter().find(|info| info.method == state.settings.method).unwrap_or(&METHODS[0]);
        let methods =
            theme::icon_button(ui, Icon::MousePointerClick, "Pick method", current.method != Method::Stencil)
                .on_hover_text(format!("Pick by: {}", current.label));
        Popup::menu(&methods)
            .show(|ui| state.menu_sections(ui, &[&METHODS.map(|info| Verb::Method(info.method))], actions));
        divide(ui);
        [Switch::Through, Switch::MultiSelect]
            .into_iter()
            .for_each(|switch| state.word_button(ui, Verb::Switch(switch), actions));
        level_button(ui, state, actions);
    });
}

fn level_button(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let label = RichText::new(state.label(Verb::Level(state.settings.level)));
    let label = if state.picks_faces() { label.color(theme::ACCENT) } else { label };
    let button = Button::new((label, theme::icon(Icon::ChevronDown).size(12.0))).frame_when_inactive(false);
    let levels = ui.add(button.min_size(egui::vec2(0.0, 26.0))).on_hover_text("What a click selects");
    levels.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "What a click selects"));
    Popup::menu(&levels).show(|ui| state.menu_sections(ui, &[&Level::ALL.map(Verb::Level)], actions));
}

fn divide(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(4.0));
}
