//! The inspector: facts about the selection, and the fields that edit it.

mod materials;
mod transform;

use egui::{Label, Margin, RichText, Ui};
use pluck_core::document::Command;
use pluck_core::scene::NodeId;

use crate::action::Action;
use crate::session::Session;
use crate::text::{counted, extent, grouped, lineage};
use crate::theme;

#[derive(Default)]
pub struct Inspector {
    /// The name as it is being typed, and the nodes that will get it.
    typed_name: Option<(String, Vec<NodeId>)>,
    transform: transform::Fields,
    materials: materials::Fields,
}

impl Inspector {
    pub fn offer_materials(&mut self) {
        self.materials.wants_offer = true;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let selection = session.document.selection();
        // In a child of its own, so that nothing too wide can push the panel open.
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            theme::panel(theme::PANEL, Margin::symmetric(12, 10)).show(ui, |ui| {
                let title = ui.label(theme::caption("Inspector"));
                match selection.active() {
                    // Text that was typed for one selection must not be offered to the next.
                    Some(active) => {
                        _ = ui.push_id(selection.revision(), |ui| {
                            self.selected(ui, session, active, title.id, actions)
                        })
                    }
                    None => overview(ui, session),
                }
            });
        });
        if !ui.input(|input| input.pointer.any_down())
            && (self.transform.end_drag() | self.materials.end_drag())
        {
            actions.push(Action::Commit);
        }
    }

    fn selected(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        active: NodeId,
        title: egui::Id,
        actions: &mut Vec<Action>,
    ) {
        let (scene, selected, ids) =
            (session.scene(), session.selected(), session.document.selection().ids());
        let name = scene.name(active);
        let mut text = self.typed_name.as_ref().map_or(name.to_string(), |(text, _)| text.clone());
        let field = ui
            .add(
                egui::TextEdit::singleline(&mut text)
                    .desired_width(f32::INFINITY)
                    .margin(Margin::symmetric(6, 4)),
            )
            .labelled_by(title);
        if field.changed() {
            self.typed_name = Some((text, ids.to_vec()));
        }
        if let Some((text, ids)) = self.typed_name.take_if(|_| !field.has_focus())
            && !ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            actions.push(Action::Execute(Command::Rename(ids, text)));
        }
        let note = match ids.len() {
            1 => lineage(&scene.path(active)),
            count => format!("{} selected. Edits apply to all of them.", grouped(count)),
        };
        ui.add(Label::new(RichText::new(note).small().weak()).wrap());

        heading(ui, "Transform");
        self.transform.show(ui, selected, ids.len() > 1, actions);

        heading(ui, "Geometry");
        let own_box = scene.oriented_box(active).filter(|_| *selected.objects == [active]);
        fact(ui, "Size", &extent(selected.bounds.size()));
        if let Some(size) =
            own_box.map(|own| extent(own.size())).filter(|own| *own != extent(selected.bounds.size()))
        {
            fact(ui, "Along its own axes", &size);
        }
        if own_box.is_none() {
            fact(ui, "Objects", &grouped(selected.objects.len()));
        }
        let counts = [
            ("Triangles", selected.triangles),
            ("Faces", selected.faces),
            ("Lines and points", selected.strokes),
            ("Vertices", selected.vertices),
        ];
        counts
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .for_each(|(name, count)| fact(ui, name, &grouped(count)));

        if !selected.materials.is_empty() {
            heading(ui, &counted(selected.materials.len(), "material"));
            self.materials.show(ui, session, actions);
        }
    }
}

/// Enter on an unchanged value still sets it on all the others that a field stands for.
fn was_entered(field: &egui::Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

fn overview(ui: &mut Ui, session: &Session) {
    let scene = session.scene();
    ui.weak("Nothing is selected.");
    if !scene.is_empty() {
        ui.weak("Click an object, or its row in the hierarchy.");
        heading(ui, "Scene");
        fact(ui, "Size", &extent(scene.bounds().size()));
        fact(ui, "Objects", &grouped(scene.totals().objects));
        fact(ui, "Triangles", &grouped(scene.totals().triangles));
        fact(ui, "Up axis", &format!("{:?}", session.viewpoint.up));
    }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(2.0);
    ui.separator();
    ui.label(theme::caption(title));
}

fn fact(ui: &mut Ui, name: &str, value: &str) {
    egui::Sides::new().height(16.0).shrink_right().truncate().show(
        ui,
        |ui| ui.weak(name),
        |ui| ui.add(Label::new(value).selectable(true)),
    );
}
