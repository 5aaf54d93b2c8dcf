//! The inspector: facts about the selection, and the fields that edit it.

mod annotations;
mod details;
mod faces;
mod level;
mod materials;
mod mixed;
mod morphs;
mod properties;
mod transform;

use egui::{Label, Margin, RichText, Ui};
use mixed::Mixed;
use pluck_core::scene::NodeId;
use pluck_core::text::{counted, grouped, lineage};
use pluck_core::units::Unit;
use pluck_core::workspace::Session;

use crate::action::ActionContext;
use crate::theme;
use crate::widgets::{self, Output};

#[derive(Default)]
pub struct Inspector {
    mixed: Mixed,
    transform: transform::Fields,
    materials: materials::Fields,
    annotations: annotations::Fields,
}

impl Inspector {
    pub fn offer_materials(&mut self) {
        self.materials.wants_offer = true;
    }

    /// `title` is the widget that names the panel.
    pub fn show(&mut self, ui: &mut Ui, state: &ActionContext, title: egui::Id, out: &mut Output) {
        let session = state.session;
        let selection = session.document().selection();
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut widgets::confined(ui), |ui| {
            theme::panel(theme::PANEL, Margin::symmetric(12, 4)).show(ui, |ui| match selection.active() {
                Some(_) if !session.faces().is_empty() => faces::show(ui, state, &mut self.materials, out),
                Some(active) => self.selected(ui, state, active, title, out),
                None => overview(ui, session),
            });
        });
    }

    fn selected(
        &mut self,
        ui: &mut Ui,
        state: &ActionContext,
        active: NodeId,
        title: egui::Id,
        out: &mut Output,
    ) {
        let session = state.session;
        let (scene, selected, ids) =
            (session.scene(), session.selected(), session.document().selection().ids());
        // A drag would pay for this on every frame.
        self.mixed.refresh(session, !out.input.owner().is_drag());
        let (name, margin) = (self.mixed.name.as_deref(), Margin::symmetric(6, 4));
        let field = widgets::name_field(ui, egui::Id::unique("name"), name, ids.len(), margin, out)
            .labelled_by(title);
        let note = match ids.len() {
            1 => lineage(&scene.path(active)),
            count if field.has_focus() => {
                format!("{} selected. Seat ## gives Seat 01, Seat 02…", grouped(count))
            }
            count => format!("{} selected. Edits apply to all of them.", grouped(count)),
        };
        ui.add(Label::new(RichText::new(note).small().weak()).wrap());

        if selected.is_annotation {
            return self.annotations.show(ui, state, out);
        }
        heading(ui, if selected.is_locked { "Transform (locked)" } else { "Transform" });
        ui.add_enabled_ui(!selected.is_locked, |ui| self.transform.show(ui, session, &self.mixed, out));

        if !selected.objects.is_empty() {
            geometry(ui, session, active);
        }
        level::show(ui, session, active, out);
        if ids.len() == 1 {
            details::show(ui, scene, active);
            morphs::show(ui, scene, active, out.actions);
        }
        if !selected.materials.is_empty() {
            heading(ui, &counted(selected.materials.len(), "material"));
            self.materials.show(ui, session, out);
        }
        properties::show(ui, session, active, &self.mixed, out);
    }
}

fn geometry(ui: &mut Ui, session: &Session, active: NodeId) {
    let (scene, selected) = (session.scene(), session.selected());
    let extent = |size| session.lengths().extent(size);
    heading(ui, "Geometry");
    let own_box = scene.oriented_box(active).filter(|_| *selected.objects == [active]);
    let in_world = session.figures().map_or("…".into(), |figures| extent(figures.size_in_world));
    fact(ui, "World box", &in_world);
    if let Some(fitted) = own_box.map(|own| extent(own.size())).filter(|fitted| *fitted != in_world) {
        fact(ui, "Fitted box", &fitted);
    }
    if selected.counts.triangles > 0 {
        area_and_volume(ui, session);
    }
    if own_box.is_none() {
        fact(ui, "Objects", &grouped(selected.counts.objects));
    }
    if selected.objects.len() > selected.counts.objects {
        fact(ui, "Hidden, not counted", &grouped(selected.objects.len() - selected.counts.objects));
    }
    let counts = [
        ("Triangles", selected.counts.triangles),
        ("Faces", selected.counts.faces),
        ("Lines and points", selected.counts.strokes),
        ("Vertices", selected.counts.vertices),
    ];
    for (name, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
        fact(ui, name, &grouped(count));
    }
}

fn area_and_volume(ui: &mut Ui, session: &Session) {
    let (lengths, Some(sum)) = (session.lengths(), session.figures().map(|figures| figures.sum)) else {
        return ["Whole surface", "Volume"].into_iter().for_each(|name| fact(ui, name, "…"));
    };
    fact(ui, "Whole surface", &lengths.area(sum.area));
    fact(ui, "Volume", &sum.known_volume().map_or("None".into(), |volume| lengths.volume(volume)));
    let caveat = match (sum.without_volume, sum.known_volume()) {
        (0, _) => return,
        (1, None) => "The mesh is open, so it has no volume.".into(),
        (_, None) => "The meshes are open, so they have no volume.".into(),
        (open, _) => format!("The volume leaves out {}.", counted(open, "open object")),
    };
    let colour = if sum.known_volume().is_some() { theme::WARNING } else { theme::WEAK };
    ui.add(Label::new(RichText::new(caveat).small().color(colour)).wrap());
}

fn overview(ui: &mut Ui, session: &Session) {
    let scene = session.scene();
    ui.weak("Nothing is selected.");
    if !scene.is_empty() {
        ui.weak("Click an object, or its row in the hierarchy.");
        heading(ui, "Scene");
        fact(ui, "Size", &session.lengths().extent(session.shown_size()));
        fact(ui, "Objects", &grouped(session.shown_objects()));
        if scene.totals().objects > session.shown_objects() {
            fact(ui, "Hidden, not counted", &grouped(scene.totals().objects - session.shown_objects()));
        }
        fact(ui, "Triangles", &grouped(session.shown_triangles()));
        let name = |metres| Unit::of_length(metres).map_or(format!("{metres} m"), |unit| unit.name.into());
        fact(ui, "Unit", &session.document().metres_per_unit().map_or("Not stated".into(), name));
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
