//! The part of the options bar for the fix that has just been made. Its result is its preview: another
//! amount does it again in its place.

use egui::{Align, Layout, Ui};
use pluck_core::document::{MeshFix, TriangleBudget};
use pluck_core::ops::Boolean;
use pluck_core::step::Step;
use pluck_core::steps::{CombineSolids, Fix, Halve, MakeSolid, Subtract};
use pluck_core::workspace::Session;
use pluck_render::Overlay;

use super::options_bar::caption;
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, Output};

/// A step whose result is on trial.
#[derive(Clone, Copy)]
pub(super) enum Trial {
    Simplify(TriangleBudget),
    Sized(Amount),
    /// It has only its title.
    Plain(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Amount {
    title: &'static str,
    /// What the step goes by without a size.
    usual: &'static str,
    size: Option<f64>,
    step: fn(Option<f64>) -> Step,
}

/// The last step, if it has an amount or makes a new solid.
pub(super) fn adjustable(session: &Session) -> Option<Trial> {
    let last = session.last_step()?;
    let sized = |title, usual, size, step: fn(Option<f64>) -> Step| {
        Some(Trial::Sized(Amount { title, usual, size, step }))
    };
    match last.get().map(|&Fix(fix)| fix) {
        Some(MeshFix::Simplify(budget)) => Some(Trial::Simplify(budget)),
        Some(MeshFix::Weld(size)) => {
            sized("Weld within", "Rounding", size, |size| Fix(MeshFix::Weld(size)).into())
        }
        Some(MeshFix::FillHoles(size)) => {
            sized("Fill holes up to", "Any size", size, |size| Fix(MeshFix::FillHoles(size)).into())
        }
        Some(MeshFix::DropSpecks(size)) => {
            sized("Drop specks up to", "2% of the size", size, |size| Fix(MeshFix::DropSpecks(size)).into())
        }
        Some(MeshFix::Hollow(size)) => sized("Hollow, with walls of", "5% of the least side", size, |size| {
            Fix(MeshFix::Hollow(size)).into()
        }),
        _ if let Some(&MakeSolid(size)) = last.get() => {
            sized("Solid, with sheets of", "1% of the size", size, |size| MakeSolid(size).into())
        }
        _ if let Some(&CombineSolids(boolean)) = last.get() => {
            Some(Trial::Plain(if boolean == Boolean::Union { "Union" } else { "Intersection" }))
        }
        _ if last.get::<Subtract>().is_some() => Some(Trial::Plain("Subtracted")),
        _ => last.get::<Halve>().map(|_| Trial::Plain("Split in two")),
    }
}

pub(super) fn show(ui: &mut Ui, state: &ActionContext, trial: Trial, out: &mut Output) {
    match trial {
        Trial::Simplify(budget) => simplify(ui, state, budget, out),
        Trial::Sized(amount) => sized(ui, state, amount, out),
        Trial::Plain(title) => caption(ui, title),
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

fn sized(ui: &mut Ui, state: &ActionContext, Amount { title, usual, size, step }: Amount, out: &mut Output) {
    caption(ui, title);
    optional_size(ui, state.session, title, size, move |size| Action::Amend(step(size)), out);
    if ui.selectable_label(size.is_none(), usual).clicked() {
        out.actions.push(Action::Amend(step(None)));
    }
}

/// A field for a length, in which 0 stands for none.
pub fn optional_size(
    ui: &mut Ui,
    session: &Session,
    title: &str,
    size: Option<f64>,
    action: impl FnOnce(Option<f64>) -> Action + 'static,
    out: &mut Output,
) {
    let (lengths, suffix) = (session.lengths(), session.lengths().suffix());
    let field = NumberField {
        placeholder: size.is_none().then_some("a size"),
        ..NumberField::new(title, size.unwrap_or(0.0) * lengths.factor, 0.0, &suffix)
    };
    typed_only(ui, field, move |size| action(Some(size / lengths.factor).filter(|&size| size > 0.0)), out);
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
