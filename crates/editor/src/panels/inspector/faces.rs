//! The selected faces and points: their measures, and what can be done with them.

use egui::{Label, RichText, Ui};
use pluck_core::text::{counted, faces_and_points, lineage};

use super::{fact, heading, materials};
use crate::action::{ActionContext, Verb};
use crate::widgets::Output;

pub(super) fn show(ui: &mut Ui, state: &ActionContext, materials: &mut materials::Fields, out: &mut Output) {
    let (session, faces) = (state.session, state.session.faces());
    ui.add_space(4.0);
    ui.label(RichText::new(faces_and_points(faces.face_count, faces.point_count)).size(15.0));
    let whose = match &faces.list[..] {
        [only] => lineage(&session.scene().path(only.object)),
        many => counted(many.len(), "object"),
    };
    ui.add(Label::new(RichText::new(format!("Of {whose}")).small().weak()).wrap());

    heading(ui, "Measures");
    if faces.face_count > 0 {
        fact(ui, "Area", &session.lengths().area(faces.area));
    }
    fact(ui, "World box", &session.lengths().extent(faces.bounds.size()));

    heading(ui, "Edit");
    let verbs = [
        (Verb::Step("delete"), "Delete"),
        (Verb::Step("separate-faces"), "Separate"),
        (Verb::Step("flip"), "Flip"),
    ];
    ui.columns(verbs.len(), |columns| {
        for (ui, (verb, label)) in columns.iter_mut().zip(verbs) {
            let button = ui.add_sized([ui.available_width(), 24.0], egui::Button::new(label));
            if state.with_tooltip(button, verb).clicked() {
                out.actions.push(verb.into());
            }
        }
    });
    let assign = ui.add_sized([ui.available_width(), 24.0], egui::Button::new("Assign a material…"));
    materials.offer_from(&assign, session, out.actions);
}
