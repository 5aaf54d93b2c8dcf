//! The problems panel: what was wrong in the files that the scene came from.

use egui::{Align, AtomExt, Button, Layout, RichText, Ui};
use pluck_core::document::{Combine, SceneProblem};
use pluck_core::format::printable;
use pluck_core::model::ProblemKind;
use pluck_core::text::{file_name, grouped};

use super::{Panel, PanelInfo, Place};
use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::{Output, at_right_end};

pub(super) const PANEL: PanelInfo = PanelInfo {
    name: "problems",
    label: "Problems panel",
    hint: "",
    menu: "View",
    keys: &["F8"],
    place: Place::UnderViewport,
    is_remembered: true,
    new: |_| Box::new(ProblemsPanel),
};

struct ProblemsPanel;

impl Panel for ProblemsPanel {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let actions = &mut *out.actions;
        let (scene, problems) = (state.session.scene(), state.session.document().problems());
        ui.horizontal(|ui| {
            ui.label(theme::caption("Problems"));
            at_right_end(ui, |ui| {
                super::close_button(ui, "Close the problems", "problems", actions);
                if state.allows(Verb::LocateTextures) {
                    state.bind(ui.button("Locate folder…"), Verb::LocateTextures, actions);
                }
            });
        });
        if problems.is_empty() {
            ui.weak("Nothing was wrong with the files in this scene.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for SceneProblem { problem, node, .. } in problems {
                    let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
                    let place = file_name(&problem.file) + &line;
                    let times = if problem.count > 1 {
                        format!("{} × ", grouped(problem.count as usize))
                    } else {
                        String::new()
                    };
                    let (icon, tint) = if problem.kind == ProblemKind::Unsupported {
                        (Icon::Info, theme::WEAK)
                    } else {
                        (Icon::TriangleAlert, theme::WARNING)
                    };
                    let words = format!("{place}   {times}{}", printable(&problem.message));
                    let content =
                        (theme::icon(icon).size(13.0).color(tint), RichText::new(words).atom_shrink(true));
                    let row = Button::new(content).frame_when_inactive(false).wrap();
                    let row = ui.add(row).on_hover_text(printable(&problem.file.to_string_lossy()));
                    if let Some(node) = node.filter(|&node| row.clicked() && scene.contains(node)) {
                        actions.extend([
                            Action::Select(vec![node], Combine::Replace),
                            Action::Reveal(node),
                            Action::Frame(vec![node]),
                        ]);
                    }
                }
            });
        });
    }
}
