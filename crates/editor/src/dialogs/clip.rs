//! A clip's name, the part of it that is kept, and its length. Each change is a step.

use egui::{DragValue, Ui};
use pluck_core::model::ListedClip;
use pluck_core::steps::{ClipEdit, EditClip};
use pluck_core::workspace::Playback;

use super::form::form;
use super::modal::confirm_if;
use crate::action::Action;

pub struct ClipDialog {
    clip: ListedClip,
    reference: String,
    /// Where the timeline stands.
    now: f64,
    name: String,
    kept: [f64; 2],
    speed: f64,
    runs_in_place: bool,
}

impl ClipDialog {
    /// For the clip that is shown, if any is.
    pub fn new(playback: &Playback) -> Option<Self> {
        let (clip, reference) = (playback.clip()?.clone(), playback.reference()?);
        let (name, kept) = (clip.name.clone(), [0.0, clip.seconds]);
        Some(Self { clip, reference, now: playback.seconds(), name, kept, speed: 1.0, runs_in_place: false })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut length = (self.kept[1] - self.kept[0]).max(0.0) / self.speed;
        form(ui, "clip", 60.0, |ui| {
            let label = ui.label("Name");
            ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(240.0).margin(4))
                .labelled_by(label.id);
            ui.end_row();
            for (end, name) in self.kept.iter_mut().zip(["Start", "End"]) {
                let label = ui.label(name);
                ui.horizontal(|ui| {
                    let mut shown = *end;
                    let field = ui.add(seconds(&mut shown).range(0.0..=self.clip.seconds));
                    if field.labelled_by(label.id).changed() {
                        *end = shown;
                    }
                    let take_now = ui.button(format!("{name} at {:.2} s", self.now));
                    if take_now.on_hover_text("Where the timeline stands").clicked() {
                        *end = self.now;
                    }
                });
                ui.end_row();
            }
            let label = ui.label("Length");
            ui.horizontal(|ui| {
                if ui.add(seconds(&mut length).range(0.0..=86_400.0)).labelled_by(label.id).changed() {
                    self.speed = Some((self.kept[1] - self.kept[0]) / length)
                        .filter(|speed| speed.is_normal())
                        .unwrap_or(1.0);
                }
                ui.weak(format!("at {:.0}% speed", self.speed * 100.0));
            });
            ui.end_row();
            ui.label("");
            ui.checkbox(&mut self.runs_in_place, "Run in place")
                .on_hover_text("Takes out its travel over the ground");
            ui.end_row();
        });
        let is_sound =
            !self.name.trim().is_empty() && (self.kept[0] < self.kept[1] || self.clip.seconds == 0.0);
        if confirm_if(ui, is_sound, "Apply") {
            let step = |edit| Action::run(EditClip { clip: self.reference.clone(), edit });
            actions.extend(self.edits().map(step));
        }
    }

    /// The name comes last, since the others go by the old one.
    fn edits(&self) -> impl Iterator<Item = ClipEdit> {
        let [from, to] = self.kept;
        let edits = [
            (self.kept != [0.0, self.clip.seconds]).then_some(ClipEdit::Trim(from, to)),
            (self.speed != 1.0).then_some(ClipEdit::Retime((to - from) / self.speed)),
            self.runs_in_place.then_some(ClipEdit::InPlace),
            (self.name.trim() != self.clip.name).then(|| ClipEdit::Rename(self.name.trim().into())),
        ];
        edits.into_iter().flatten()
    }
}

fn seconds(value: &mut f64) -> DragValue<'_> {
    DragValue::new(value)
        .speed(0.01)
        .fixed_decimals(3)
        .suffix(" s")
        .custom_parser(|text| pluck_core::quantity::number(text, "").ok())
}
