//! What a drawing shows, and its format, scale and paper.

use std::sync::Arc;

use egui::{RichText, Ui};
use pluck_core::building;
use pluck_core::drawing::{self, Drawing, Paper, Sheet, SheetOptions, Subject, parse_scale};
use pluck_core::measurement::Readings;
use pluck_core::text::sentence;
use pluck_core::units::{Lengths, Unit};
use pluck_core::workspace::{Contents, FileRequest, Session};

use super::form::{form, radio_row, unit_row};
use super::modal::confirm_if;
use crate::action::Action;
use crate::lettering::lettering;
use crate::theme;

pub struct DrawingDialog {
    ending: &'static str,
    is_of_all_storeys: bool,
    title: String,
    /// Empty for the largest that fits.
    scale: String,
    paper: Option<Paper>,
    shows_beyond: bool,
    /// Only for a scene that states none.
    unit: Option<Unit>,
}

impl DrawingDialog {
    pub fn new(session: &Session) -> Self {
        let storeys = building::storeys(session.document(), session.viewpoint.up);
        let storey = storeys.into_iter().find(|storey| Some(storey.cut) == session.viewpoint.cut);
        Self {
            ending: if session.has_storeys() { "pdf" } else { "svg" },
            is_of_all_storeys: false,
            title: storey.map(|storey| storey.name).unwrap_or_default(),
            scale: String::new(),
            paper: None,
            shows_beyond: true,
            unit: session.convention().is_none().then(|| session.nameable_convention().unit),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        form(ui, "drawing", 96.0, |ui| self.fields(ui, session));
        let scale = Some(self.scale.trim()).filter(|scale| !scale.is_empty()).map(parse_scale).transpose();
        let note = match (&scale, self.ending) {
            (Err(_), _) => RichText::new("Type a scale such as 1:100.").color(theme::ERROR),
            _ if self.is_of_all_storeys => RichText::new("Each storey gets a page of the PDF.").weak(),
            (_, "dxf") => RichText::new("A DXF is at full size. The scale sets the size of its text.").weak(),
            _ if session.viewpoint.cut.is_none() => {
                RichText::new("With no section on, it is the elevation that faces you most.").weak()
            }
            _ => RichText::new("It is seen from the side that is cut away.").weak(),
        };
        ui.label(note);
        if confirm_if(ui, scale.is_ok(), "Export…") {
            let contents = self.contents(session, scale.ok().flatten());
            actions.push(Action::File(FileRequest::ChooseFor(self.ending, contents)));
        }
    }

    fn fields(&mut self, ui: &mut Ui, session: &Session) {
        if session.has_storeys() {
            let choices = [(false, "This view"), (true, "A plan of each storey")];
            radio_row(ui, "Draw", &mut self.is_of_all_storeys, &choices);
        }
        if self.is_of_all_storeys {
            self.ending = "pdf";
        } else {
            radio_row(ui, "Format", &mut self.ending, &[("pdf", "PDF"), ("svg", "SVG"), ("dxf", "DXF")]);
            let label = ui.label("Title");
            ui.add(egui::TextEdit::singleline(&mut self.title).hint_text(theme::hint("What is drawn")))
                .labelled_by(label.id);
            ui.end_row();
        }
        if let Some(unit) = &mut self.unit {
            unit_row(ui, "The scene is in", unit);
        }
        let label = ui.label("Scale");
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.scale).hint_text(theme::hint("To fit"));
            ui.add(field.desired_width(64.0)).labelled_by(label.id);
            for scale in ["1:50", "1:100", "1:200"] {
                if ui.button(scale).clicked() {
                    self.scale = scale.into();
                }
            }
        });
        ui.end_row();
        ui.label("Paper");
        const ANY: &str = "A3, or larger if needed";
        egui::ComboBox::from_id_salt("paper")
            .selected_text(self.paper.map_or(ANY, |paper| paper.name))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.paper, None, ANY);
                for paper in Paper::ALL {
                    ui.selectable_value(&mut self.paper, Some(paper), paper.name);
                }
            });
        ui.end_row();
        if session.viewpoint.cut.is_some() || self.is_of_all_storeys {
            ui.label("");
            ui.checkbox(&mut self.shows_beyond, "What is seen beyond the cut");
            ui.end_row();
        }
    }

    /// The drawing is worked out by the job that writes it.
    fn contents(&self, session: &Session, scale: Option<f64>) -> Contents {
        let (document, viewpoint, colouring) =
            (session.document().clone(), session.viewpoint, session.colouring().map(Arc::clone));
        let metres_per_unit = document.metres_per_unit().or(self.unit.map(Unit::metres)).unwrap_or(1.0);
        let lengths = Lengths::new(Some(metres_per_unit), session.length_system);
        let project = building::project_name(session.scene()).unwrap_or(session.name());
        let options = SheetOptions { scale, paper: self.paper, project, has_class_layers: true };
        let &Self { ending, is_of_all_storeys, shows_beyond, .. } = self;
        let title = self.title.trim().to_owned();
        Box::new(move || {
            let (scene, up) = (document.scene(), viewpoint.up);
            let turn = building::turn(scene, up);
            let forward = turn.transpose() * viewpoint.camera.axes()[2];
            let axis = forward.abs().max_position();
            let subject = Subject {
                scene,
                readings: &Readings::of(scene),
                cut: viewpoint.cut,
                up,
                forward: turn.col(axis) * forward[axis].signum(),
                lengths,
                metres_per_unit,
                colouring: colouring.as_deref(),
                shows_beyond: shows_beyond || (viewpoint.cut.is_none() && !is_of_all_storeys),
                keeps_world_axes: false,
            };
            let mut drawings = if is_of_all_storeys {
                Drawing::of_storeys(subject, &building::storeys(&document, up))
            } else {
                Drawing::of(subject).map(|drawing| vec![drawing])
            }
            .map_err(|error| anyhow::anyhow!(sentence(&error.to_string())))?;
            if !title.is_empty() && !is_of_all_storeys {
                drawings[0].title = title;
            }
            drawing::to_bytes(&Sheet::of_all(&drawings, &options)?, ending, &lettering())
        })
    }
}
