//! Measurements and saved views.

use egui::{Label, RichText, Ui};
use pluck_core::format::printable;
use pluck_core::list::properties::row;
use pluck_core::measurement::Reading;
use pluck_core::scene::NodeId;
use pluck_core::step::Step;
use pluck_core::steps::{Calibrate, GoToView, kind_name};
use pluck_core::text::grouped;
use pluck_core::views::NamedView;
use pluck_core::workspace::Session;

use super::{fact, heading};
use crate::action::{Action, ActionContext, Verb, entry};
use crate::widgets::{NumberField, Output};

#[derive(Default)]
pub struct Fields {
    scales_objects_only: bool,
}

impl Fields {
    pub fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let lengths = state.session.lengths();
        let (session, ids) = (state.session, state.session.document().selected_subtrees());
        let readings: Vec<_> = ids.iter().filter_map(|&id| Some((id, session.readings().get(id)?))).collect();
        if let ([_], [(_, reading)]) = (&ids[..], &readings[..]) {
            heading(ui, &kind_name(reading.kind));
            ui.add(Label::new(RichText::new(reading.text(lengths)).heading()).selectable(true));
            reading.details(lengths).iter().for_each(|(name, value)| fact(ui, name, value));
        } else if let [only] = ids[..] {
            view(ui, state, only, out.actions);
        } else if !readings.is_empty() {
            heading(ui, "Measurements");
            for (id, reading) in readings.iter().take(200) {
                fact(ui, &printable(&session.scene().name(*id)), &reading.text(lengths));
            }
        }
        if !readings.is_empty() && ui.button("Copy").on_hover_text("As rows for a spreadsheet").clicked() {
            let as_row = |(id, reading): &(NodeId, &Reading)| {
                let details =
                    reading.details(lengths).into_iter().map(|(name, value)| format!("{name} {value}"));
                row([session.scene().name(*id).to_string(), reading.text(lengths)].into_iter().chain(details))
            };
            let text = readings.iter().map(as_row).collect();
            out.actions.push(Action::CopyText { text, notice: "Copied".into() });
        }
        if let ([_], [(_, reading)]) = (&ids[..], &readings[..])
            && reading.is_a_length()
        {
            self.calibration(ui, session, reading, out);
        }
    }

    fn calibration(&mut self, ui: &mut Ui, session: &Session, reading: &Reading, out: &mut Output) {
        let (lengths, objects_only) = (session.lengths(), self.scales_objects_only);
        heading(ui, "Scale to a known length");
        ui.horizontal(|ui| {
            ui.weak("It should be");
            let (shown, suffix) = (reading.length() * lengths.factor, lengths.suffix());
            let step =
                move |shown: f64| Step::from(Calibrate { length: shown / lengths.factor, objects_only });
            let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 22.0));
            NumberField::new("True length", shown, shown / 300.0, &suffix).show_for_step(ui, rect, step, out);
        });
        ui.radio_value(&mut self.scales_objects_only, false, "Scale the whole import");
        ui.radio_value(&mut self.scales_objects_only, true, "Scale only the measured objects");
    }
}

fn view(ui: &mut Ui, state: &ActionContext, id: NodeId, actions: &mut Vec<Action>) {
    let scene = state.session.scene();
    let Some(NamedView { camera, cut, mode, hidden, colour_by }) = NamedView::at(scene, id) else { return };
    heading(ui, "View");
    fact(ui, "Camera", if camera.is_orthographic() { "Orthographic" } else { "Perspective" });
    fact(ui, "Section", if cut.is_some() { "On" } else { "Off" });
    fact(ui, "Shown as", entry(Verb::Mode(mode.unwrap_or_default())).label);
    if let Some(name) = colour_by {
        fact(ui, "Coloured by", &printable(&name));
    }
    fact(ui, "Hidden rows", &grouped(hidden.iter().flatten().filter(|&&id| scene.contains(id)).count()));
    ui.horizontal(|ui| {
        if ui.button("Go there").clicked() {
            actions.push(Action::run(GoToView(None)));
        }
        if ui.button("Update").on_hover_text("From the viewport as it is now").clicked() {
            actions.push(Action::run(state.view_as(&scene.name(id))));
        }
    });
}
