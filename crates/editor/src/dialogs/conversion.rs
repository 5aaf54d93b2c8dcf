//! Unit and up-axis conversion: an ordinary, undoable transform of an imported file's root.

use egui::Ui;
use pluck_core::camera::UpAxis;
use pluck_core::document::{Combine, Command};
use pluck_core::geometry::Aabb;
use pluck_core::scene::NodeId;

use crate::action::Action;
use crate::loading::conversion;
use crate::session::Session;
use crate::text::{counted, extent, lineage};

/// A unit's name, and its length in millimetres.
pub(super) type Unit = (&'static str, f64);

pub(super) const METRES: Unit = ("Metres", 1000.0);
const UNITS: [Unit; 6] = [
    ("Millimetres", 1.0),
    ("Centimetres", 10.0),
    METRES,
    ("Kilometres", 1e6),
    ("Inches", 25.4),
    ("Feet", 304.8),
];

pub(super) fn choose_unit(ui: &mut Ui, label: &str, unit: &mut Unit) {
    let label = ui.label(label);
    let choice =
        egui::ComboBox::from_id_salt(label.id).width(150.0).selected_text(unit.0).show_ui(ui, |ui| {
            UNITS.into_iter().for_each(|choice| _ = ui.selectable_value(unit, choice, choice.0));
        });
    choice.response.labelled_by(label.id);
    ui.end_row();
}

pub struct Conversion {
    roots: Vec<NodeId>,
    bounds: Aabb,
    from: Unit,
    to: Unit,
    up: UpAxis,
}

impl Conversion {
    pub(super) fn new(session: &Session, likely_up: Option<UpAxis>) -> Self {
        let scene = session.scene();
        let mut roots: Vec<_> = session
            .document
            .selected_tops()
            .into_iter()
            .map(|id| scene.ancestors(id).last().unwrap_or(id))
            .collect();
        roots.dedup();
        Self {
            bounds: scene.bounds_of(&scene.subtrees(&roots)),
            roots,
            from: METRES,
            to: METRES,
            up: likely_up.unwrap_or(session.viewpoint.up),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let subject = match self.roots[..] {
            [root] if session.scene().contains(root) => lineage(&session.scene().path(root)),
            _ => counted(self.roots.len(), "import"),
        };
        ui.weak(format!("Scales and turns {subject} about the origin. You can undo it."));
        let transform = conversion(self.from.1 / self.to.1, self.up, session.viewpoint.up);
        egui::Grid::new("conversion").spacing([16.0, 8.0]).show(ui, |ui| {
            choose_unit(ui, "It was made in", &mut self.from);
            choose_unit(ui, "The scene is in", &mut self.to);
            ui.label("It was made with");
            ui.horizontal(|ui| {
                [(UpAxis::Y, "Y up"), (UpAxis::Z, "Z up")]
                    .map(|(up, name)| ui.radio_value(&mut self.up, up, name))
            });
            ui.end_row();
            for (label, bounds) in
                [("Size now", self.bounds), ("Size afterwards", self.bounds.transformed(&transform))]
            {
                ui.weak(label);
                ui.label(extent(bounds.size()));
                ui.end_row();
            }
        });
        if super::confirm(ui, "Convert", "Cancel") {
            actions.push(Action::Select(self.roots.clone(), Combine::Replace));
            actions.push(Action::Execute(Command::Convert(transform)));
        }
    }
}
