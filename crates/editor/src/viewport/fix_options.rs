//! The part of the options bar for the fix that has just been made. Its result is its preview: another
//! amount does it again in its place.

use egui::{Align, Layout, Ui};
use pluck_core::document::{MeshFix, TriangleBudget};
use pluck_core::steps::Fix;
use pluck_core::workspace::Session;
use pluck_render::Overlay;

use super::options_bar::caption;
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, Output};

/// The last step, if it is a fix that has an amount.
pub(super) fn adjustable(session: &Session) -> Option<MeshFix> {
    let &Fix(fix) = session.last_step()?.get()?;
    matches!(fix, MeshFix::Weld(_) | MeshFix::FillHoles(_) | MeshFix::DropSpecks(_) | MeshFix::Simplify(_))
        .then_some(fix)
}

pub(super) fn show(ui: &mut Ui, state: &ActionContext, fix: MeshFix, out: &mut Output) {
    match fix {
        MeshFix::Simplify(budget) => simplify(ui, state, budget, out),
        MeshFix::Weld(size) => sized(ui, state, "Weld within", size, MeshFix::Weld, out),
        MeshFix::FillHoles(size) => sized(ui, state, "Fill holes up to", size, MeshFix::FillHoles, out),
        MeshFix::DropSpecks(size) => sized(ui, state, "Drop specks up to", size, MeshFix::DropSpecks, out),
        _ => {}
    }
    ui.add_space(6.0);
    if ui.add(theme::primary_button("Keep")).clicked() {
        out.actions.push(Action::KeepLastStep);
    }
    if ui.button("Cancel").clicked() {
        if state.session.last_step_had_an_effect() {
            out.actions.push(Verb::Undo.into());
        }
        out.actions.push(Action::KeepLastStep);
    }
}

fn amend(fix: MeshFix) -> Action {
    Action::Amend(Fix(fix).into())
}

fn simplify(ui: &mut Ui, state: &ActionContext, budget: TriangleBudget, out: &mut Output) {
    caption(ui, "Simplify to");
    for percent in [50, 25, 10, 5, 1] {
        let choice = TriangleBudget::Share(f64::from(percent) / 100.0);
        if ui.selectable_label(budget == choice, format!("{percent}%")).clicked() {
            out.actions.push(amend(MeshFix::Simplify(choice)));
        }
    }
    let field =
        NumberField::new("Triangles to keep", state.session.selected().counts.triangles as f64, 0.0, "");
    let to_count =
        |count: f64| amend(MeshFix::Simplify(TriangleBudget::Count(count.clamp(1.0, 4e9) as usize)));
    // In one piece, so that a narrow bar doesn't wrap between them.
    ui.allocate_ui_with_layout(egui::vec2(142.0, 22.0), Layout::left_to_right(Align::Center), |ui| {
        typed_only(ui, field, to_count, out);
        ui.weak("triangles");
    });
    state.tool_button(ui, Verb::Overlay(Overlay::Wireframe), Icon::Globe, out.actions);
}

fn sized(
    ui: &mut Ui,
    state: &ActionContext,
    title: &str,
    size: Option<f64>,
    fix: fn(Option<f64>) -> MeshFix,
    out: &mut Output,
) {
    let (lengths, suffix) = (state.session.lengths(), state.session.lengths().suffix());
    caption(ui, title);
    let field = NumberField {
        placeholder: size.is_none().then_some("a size"),
        ..NumberField::new(title, size.unwrap_or(0.0) * lengths.factor, 0.0, &suffix)
    };
    typed_only(
        ui,
        field,
        move |size| amend(fix(Some(size / lengths.factor).filter(|&size| size > 0.0))),
        out,
    );
    let usual = match fix(None) {
        MeshFix::Weld(_) => "Rounding",
        MeshFix::FillHoles(_) => "Any size",
        _ => "2% of the size",
    };
    if ui.selectable_label(size.is_none(), usual).clicked() {
        out.actions.push(amend(fix(None)));
    }
}

/// Each value may cost seconds, so a drag does nothing.
fn typed_only(
    ui: &mut Ui,
    field: NumberField,
    action: impl FnOnce(f64) -> Action + 'static,
    out: &mut Output,
) {
    let (_, rect) = ui.allocate_space(egui::vec2(78.0, 22.0));
    field.show(ui, rect, action, out);
}
