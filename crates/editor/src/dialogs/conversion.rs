//! Unit and up-axis conversion: an ordinary, undoable transform of an imported file's root.

use egui::Ui;
use pluck_core::camera::UpAxis;
use pluck_core::geometry::Aabb;
use pluck_core::objects::bounds_of_subtrees;
use pluck_core::scene::NodeId;
use pluck_core::steps::{Convert, selected_imports};
use pluck_core::text::{counted, extent, lineage};
use pluck_core::units::NamedConvention;
use pluck_core::workspace::Session;

use super::form::{row, unit_row};
use super::modal::confirm;
use crate::action::Action;

pub struct Conversion {
    roots: Vec<NodeId>,
    bounds: Aabb,
    from: NamedConvention,
    to: NamedConvention,
}

impl Conversion {
    pub(super) fn new(session: &Session, guess: Option<NamedConvention>) -> Self {
        let scene = session.scene();
        let (roots, scenes) = (selected_imports(session.document()), session.nameable_convention());
        Self { bounds: bounds_of_subtrees(scene, &roots), roots, from: guess.unwrap_or(scenes), to: scenes }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let subject = match self.roots[..] {
            [root] if session.scene().contains(root) => lineage(&session.scene().path(root)),
            _ => counted(self.roots.len(), "import"),
        };
        ui.weak(format!("Scales and turns {subject} about the origin. You can undo it."));
        let transform = self.from.transform_to(self.to);
        egui::Grid::new("conversion").spacing([16.0, 8.0]).show(ui, |ui| {
            let is_whole_scene = self.roots.len() == session.scene().children(None).len();
            unit_row(ui, "It was made in", &mut self.from.unit);
            unit_row(ui, if is_whole_scene { "Convert it to" } else { "The scene is in" }, &mut self.to.unit);
            row(ui, "It was made with", |ui| {
                ui.radio_value(&mut self.from.up, UpAxis::Y, "Y up");
                ui.radio_value(&mut self.from.up, UpAxis::Z, "Z up");
                ui.weak(format!("The scene has {:?}", self.to.up));
            });
            for (label, bounds) in
                [("Size now", self.bounds), ("Size afterwards", self.bounds.transformed(&transform))]
            {
                ui.weak(label);
                ui.label(format!("{} {}", extent(bounds.size()), self.to.unit.symbol));
                ui.end_row();
            }
        });
        if confirm(ui, "Convert") {
            actions.push(Action::run(Convert { from: self.from, to: self.to }));
        }
    }
}
