//! The part of the options bar for selecting faces, and for the brush.

use egui::Ui;

use super::options_bar::caption;
use crate::action::{Action, ActionContext, Tool, Verb};
use crate::settings::Level;
use crate::theme::Icon;
use crate::widgets::{NumberField, Output};

pub(super) fn show(ui: &mut Ui, state: &ActionContext, out: &mut Output) {
    Level::ALL.into_iter().for_each(|level| state.word_button(ui, Verb::Level(level), out.actions));
    if state.settings.level == Level::FlatRegions {
        caption(ui, "Within");
        let field = NumberField::new("Angle of a flat region", state.settings.flat_degrees, 0.2, "°");
        out.number(ui, field, 48.0, Action::SetFlatDegrees);
    }
    if state.tool == Tool::Brush {
        caption(ui, "Size");
        let field =
            NumberField::new("Size of the brush", f64::from(state.settings.brush_radius) * 2.0, 1.0, "");
        out.number(ui, field, 48.0, |size| Action::SetBrushRadius(size as f32 / 2.0));
    }
    if state.picks_faces() {
        ui.add_space(6.0);
        state.tool_button(ui, Verb::Step("spread-faces grow"), Icon::Maximize2, out.actions);
        state.tool_button(ui, Verb::Step("spread-faces shrink"), Icon::Minimize2, out.actions);
    }
}
