//! The questions of the workspace's file state, and the progress of what the user must wait for.

use std::path::Path;

use pluck_core::text::{counted, file_name};
use pluck_core::workspace::{Answer, FileState, Lane, RecoveryOffer, Replacement, Workspace};

use super::modal::{buttons, default_button, list_losses, low_modal, modal};
use crate::action::Action;
use crate::theme;

pub fn show(context: &egui::Context, workspace: &Workspace, actions: &mut Vec<Action>) {
    let answer = match workspace.state() {
        FileState::OfferingRecovery(offer) => recovery(context, offer),
        FileState::AskingToSave(_) => unsaved(context, &workspace.session.name()),
        FileState::AskingToOverwrite { path, .. } => overwrite(context, path),
        FileState::AskingToReplaceSource(Replacement { path, losses, .. }) => {
            replace_source(context, path, losses)
        }
        FileState::WaitingForWrites { .. } => workspace
            .jobs
            .first(Lane::Write)
            .is_some_and(|job| progress(context, &job.label, job.progress.fraction()))
            .then_some(Answer::Cancel),
        FileState::Idle | FileState::ChoosingPath { .. } | FileState::Closed => None,
    };
    actions.extend(answer.map(Action::Answer));
}

/// Returns whether the user cancelled.
pub fn progress(context: &egui::Context, label: &str, fraction: f32) -> bool {
    low_modal(context, label, 380.0, |ui| {
        ui.horizontal(|ui| {
            // Animating it would take a third of a software adapter's machine from the job.
            ui.add(
                egui::ProgressBar::new(fraction).desired_width(318.0).desired_height(6.0).fill(theme::ACCENT),
            );
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    })
}

struct Choice {
    label: &'static str,
    answer: Answer,
}

/// The first choice is the one that Enter takes, and Escape cancels.
fn question(
    context: &egui::Context,
    title: &str,
    text: &str,
    losses: &[String],
    choices: [Choice; 3],
) -> Option<Answer> {
    let mut chosen = None;
    let is_closed = modal(context, title, 420.0, |ui| {
        ui.label(text);
        if !losses.is_empty() {
            list_losses(ui, losses, 200.0);
        }
        buttons(ui, |ui| {
            for (index, Choice { label, answer }) in choices.into_iter().enumerate() {
                let is_pressed =
                    if index == 0 { default_button(ui, label) } else { ui.button(label).clicked() };
                chosen = chosen.take().or(is_pressed.then_some(answer));
            }
        });
    });
    chosen.or(is_closed.then_some(Answer::Cancel))
}

fn unsaved(context: &egui::Context, name: &str) -> Option<Answer> {
    let choices = [
        Choice { label: "Save", answer: Answer::Yes },
        Choice { label: "Cancel", answer: Answer::Cancel },
        Choice { label: "Don't save", answer: Answer::No },
    ];
    question(context, "Save your changes?", &format!("{name} has changes that are not saved."), &[], choices)
}

fn overwrite(context: &egui::Context, path: &Path) -> Option<Answer> {
    let text = format!(
        "{} is not the version that this window opened: another window or program may have saved it since. \
         Overwriting it loses what they changed.",
        file_name(path)
    );
    let choices = [
        Choice { label: "Save a copy…", answer: Answer::No },
        Choice { label: "Cancel", answer: Answer::Cancel },
        Choice { label: "Overwrite", answer: Answer::Yes },
    ];
    question(context, "The project has changed on disk", &text, &[], choices)
}

fn replace_source(context: &egui::Context, path: &Path, losses: &[String]) -> Option<Answer> {
    let text = format!("The scene was read from {}. Replacing it loses something:", file_name(path));
    let choices = [
        Choice { label: "Choose another name…", answer: Answer::No },
        Choice { label: "Cancel", answer: Answer::Cancel },
        Choice { label: "Replace anyway", answer: Answer::Yes },
    ];
    question(context, "Replace the original?", &text, losses, choices)
}

fn recovery(context: &egui::Context, offer: &RecoveryOffer) -> Option<Answer> {
    let age = match offer.age.as_secs() as usize / 60 {
        0 => "less than a minute".into(),
        minutes @ 1..120 => counted(minutes, "minute"),
        minutes @ 120..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    };
    let text =
        format!("Pluck ended while {} had unsaved changes. A copy from {age} ago was kept.", offer.name());
    let choices = [
        Choice { label: "Recover", answer: Answer::Yes },
        Choice { label: "Later", answer: Answer::Cancel },
        Choice { label: "Discard", answer: Answer::No },
    ];
    question(context, "Recover unsaved work?", &text, &[], choices)
}
