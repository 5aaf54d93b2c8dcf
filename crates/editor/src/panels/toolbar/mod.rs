//! The toolbar: a few words for what everyone needs, and a second row for the job that is taken up.

pub(crate) mod menus;

use egui::{Button, Popup, PopupCloseBehavior, Response, RichText, Ui};
use pluck_render::ViewMode;

use crate::action::{ActionContext, Tool, Verb};
use crate::job::Job;
use crate::settings::{Level, METHODS, Switch};
use crate::theme::{self, Icon};
use crate::widgets::{Output, at_right_end};

const WORDS: [&[(Verb, &str)]; 3] = [
    &[(Verb::Open, "Open"), (Verb::Save, "Save")],
    &[(Verb::Undo, "Undo"), (Verb::Redo, "Redo")],
    &[
        (Verb::Tool(Tool::Box), "Select"),
        (Verb::Tool(Tool::Move), "Move"),
        (Verb::Tool(Tool::Rotate), "Rotate"),
        (Verb::Tool(Tool::Scale), "Scale"),
        (Verb::Tool(Tool::Measure), "Measure"),
        (Verb::Section, "Section"),
    ],
];
const WAYS_TO_SELECT: [Verb; 4] =
    [Verb::Tool(Tool::Box), Verb::Tool(Tool::Lasso), Verb::Tool(Tool::Brush), Verb::Switch(Switch::Through)];

/// The width that all of the first row needs.
const ONE_ROW: f32 = 980.0;

pub fn toolbar(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    let fits = ui.available_width() >= ONE_ROW;
    ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
    ui.spacing_mut().button_padding.x = if ui.available_width() > 1150.0 { 9.0 } else { 5.0 };
    ui.horizontal(|ui| {
        ui.set_height(26.0);
        for group in WORDS {
            group.iter().for_each(|&(verb, word)| state.button_saying(ui, verb, word, out.actions));
            divide(ui);
        }
        if fits {
            drop_downs(ui, state, out);
        }
    });
    if !fits {
        ui.horizontal(|ui| drop_downs(ui, state, out));
    }
    if let Some(job) = state.settings.job {
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(26.0);
            ui.add_space(ui.spacing().button_padding.x);
            ui.label(theme::caption(job.name()));
            ui.add_space(8.0);
            job.verbs().iter().for_each(|&(verb, word)| state.button_saying(ui, verb, word, out.actions));
        });
    }
}

fn drop_downs(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    let settings = state.settings;
    let look = drop_down(ui, "Look", "Look button", settings.mode != ViewMode::default())
        .on_hover_text("How surfaces are shown");
    let modes = Vec::from_iter(ViewMode::ALL.iter().copied().map(Verb::Mode));
    let view = [Verb::Orthographic, Verb::Switch(Switch::Grid)];
    Popup::menu(&look).show(|ui| state.menu_sections(ui, &[&modes, &view], out.actions));

    let light = drop_down(ui, "Light", "Light button", false).on_hover_text("Light and exposure");
    Popup::menu(&light)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| menus::light(ui, state, out.actions));

    let views = drop_down(ui, "Views", "Views button", false).on_hover_text("Saved views and cameras");
    Popup::menu(&views).show(|ui| menus::views(ui, state, out.actions));

    let job = drop_down(ui, "Job", "Job button", settings.job.is_some())
        .on_hover_text("Show the commands for one kind of work");
    Popup::menu(&job).show(|ui| {
        state.menu_sections(ui, &[&Job::ALL.map(|job| Verb::Job(Some(job))), &[Verb::Job(None)]], out.actions)
    });

    at_right_end(ui, |ui| {
        state.word_button(ui, Verb::Switch(Switch::MultiSelect), out.actions);
        let is_unusual = state.picks_faces()
            || settings.through
            || settings.method != METHODS[0].method
            || matches!(state.tool, Tool::Lasso | Tool::Brush);
        let clicks =
            drop_down(ui, &state.label(Verb::Level(settings.level)), "What a click selects", is_unusual);
        let sections: [&[Verb]; 3] =
            [&Level::ALL.map(Verb::Level), &WAYS_TO_SELECT, &METHODS.map(|info| Verb::Method(info.method))];
        Popup::menu(&clicks.on_hover_text("What a click selects, and how"))
            .show(|ui| state.menu_sections(ui, &sections, out.actions));
    });
}

/// `name` is for screen readers. It is coloured if it holds a choice that is not the usual one.
fn drop_down(ui: &mut Ui, word: &str, name: &str, is_unusual: bool) -> Response {
    let word = if is_unusual { RichText::new(word).color(theme::ACCENT) } else { RichText::new(word) };
    let button = Button::new((word, theme::icon(Icon::ChevronDown).size(12.0))).frame_when_inactive(false);
    let response = ui.add(button.min_size(egui::vec2(0.0, 26.0)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    response
}

fn divide(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(4.0));
}
