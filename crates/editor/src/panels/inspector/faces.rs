//! The selected faces and points: their measures, and what can be done with them.

use egui::{Label, RichText, Ui};
use pluck_core::asset::{ExactFace, ExactSurface};
use pluck_core::text::{counted, faces_and_points, lineage};
use pluck_core::units::Lengths;

use super::{fact, heading, materials};
use crate::action::{ActionContext, Verb};
use crate::widgets::Output;

pub(super) fn show(ui: &mut Ui, state: &ActionContext, materials: &mut materials::Fields, out: &mut Output) {
    let (session, faces) = (state.session, state.session.faces());
    ui.add_space(4.0);
    ui.label(RichText::new(faces_and_points(faces.whole_face_count(), faces.point_count)).size(15.0));
    let whose = match &faces.list[..] {
        [only] => lineage(&session.scene().path(only.object)),
        many => counted(many.len(), "object"),
    };
    ui.add(Label::new(RichText::new(format!("Of {whose}")).small().weak()).wrap());

    heading(ui, "Measures");
    // A hole is often two half cylinders, which then say the same.
    let mut said = faces.exact.iter().take(1000).map(|face| exact_facts(face, session.lengths()));
    if let Some(facts) = said.next().filter(|first| said.all(|other| other == *first)) {
        facts.iter().for_each(|(name, value)| fact(ui, name, value));
    }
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
            state.bind(button, verb, out.actions);
        }
    });
    let assign = ui.add_sized([ui.available_width(), 24.0], egui::Button::new("Assign a material…"));
    materials.offer_from(&assign, session, out.actions);
}

/// What a face of a CAD model is, and the sizes that the model gives it.
fn exact_facts(face: &ExactFace, lengths: Lengths) -> Vec<(&'static str, String)> {
    let (kind, sizes) = match face.surface {
        ExactSurface::Plane => ("Plane", Vec::new()),
        ExactSurface::Freeform => ("Freeform", Vec::new()),
        ExactSurface::Cylinder { radius, .. } => {
            ("Cylinder", vec![("Diameter", 2.0 * radius), ("Radius", radius)])
        }
        ExactSurface::Sphere { radius, .. } => {
            ("Sphere", vec![("Diameter", 2.0 * radius), ("Radius", radius)])
        }
        ExactSurface::Torus { radius, tube_radius, .. } => {
            ("Torus", vec![("Radius", tube_radius), ("Ring diameter", 2.0 * radius.abs())])
        }
        ExactSurface::Cone { .. } => ("Cone", Vec::new()),
    };
    let mut facts = vec![("Surface", if face.is_hollow { format!("{kind}, hollow") } else { kind.into() })];
    facts.extend(sizes.into_iter().map(|(name, size)| (name, lengths.length(size))));
    if let ExactSurface::Cone { slope, .. } = face.surface {
        facts.push(("Full angle", format!("{}°", (slope.to_degrees() * 2e3).round() / 1e3)));
    }
    facts
}
