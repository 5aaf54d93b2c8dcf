//! The format and the scale of a drawing of the section.

use anyhow::Context;
use egui::{RichText, Ui};
use pluck_core::drawing::{Drawing, ENDINGS, Subject, parse_scale, scale_text};
use pluck_core::units::{Lengths, Unit};
use pluck_core::workspace::{FileRequest, Session};

use super::conversion::choose_unit;
use super::modal::confirm_if;
use crate::action::Action;
use crate::theme;

pub struct DrawingDialog {
    drawing: Drawing,
    ending: &'static str,
    scale: String,
    /// Only for a scene that states none.
    unit: Option<Unit>,
}

impl DrawingDialog {
    pub fn new(session: &Session) -> anyhow::Result<Self> {
        let unit = session.convention().is_none().then(|| session.nameable_convention().unit);
        let drawing = drawing_of(session, unit)?;
        Ok(Self { scale: scale_text(drawing.scale), drawing, ending: ENDINGS[0], unit })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let unit_before = self.unit;
        egui::Grid::new("drawing").min_col_width(96.0).spacing([16.0, 8.0]).show(ui, |ui| {
            ui.label("Format");
            ui.horizontal(|ui| {
                ENDINGS.map(|ending| ui.radio_value(&mut self.ending, ending, ending.to_uppercase()))
            });
            ui.end_row();
            if let Some(unit) = &mut self.unit {
                choose_unit(ui, "The scene is in", unit);
            }
            let label = ui.label("Scale");
            ui.horizontal(|ui| {
                ui.add(egui::TextEdit::singleline(&mut self.scale).desired_width(64.0)).labelled_by(label.id);
                for scale in ["1:50", "1:100", "1:200"] {
                    if ui.button(scale).clicked() {
                        self.scale = scale.into();
                    }
                }
            });
            ui.end_row();
        });
        if let Some(Ok(drawing)) = (self.unit != unit_before).then(|| drawing_of(session, self.unit)) {
            (self.scale, self.drawing) = (scale_text(drawing.scale), drawing);
        }
        let scale = parse_scale(&self.scale);
        self.drawing.scale = *scale.as_ref().unwrap_or(&self.drawing.scale);
        let size = self.drawing.size_on_paper();
        match (&scale, self.ending) {
            (Err(_), _) => ui.label(RichText::new("Type a scale such as 1:100.").color(theme::ERROR)),
            (_, "dxf") => ui.weak("A DXF is at full size. The scale sets the size of its text."),
            _ => ui.weak(format!("On paper it is {:.0} × {:.0} mm.", size.x, size.y)),
        };
        if confirm_if(ui, scale.is_ok(), "Export…") {
            let (drawing, ending) = (self.drawing.clone(), self.ending);
            actions.push(Action::File(FileRequest::ChooseFor(
                ending,
                Box::new(move || drawing.to_bytes(ending)),
            )));
        }
    }
}

fn drawing_of(session: &Session, unit: Option<Unit>) -> anyhow::Result<Drawing> {
    let metres_per_unit = session.document().metres_per_unit().or(unit.map(Unit::metres)).unwrap_or(1.0);
    Drawing::of(Subject {
        scene: session.scene(),
        readings: session.readings(),
        cut: session.viewpoint.cut.context("no section is on")?,
        up: session.viewpoint.up,
        facing: -session.viewpoint.camera.axes()[2],
        lengths: Lengths::new(Some(metres_per_unit), session.length_system),
        metres_per_unit,
    })
}
