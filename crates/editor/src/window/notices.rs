//! Messages over the viewport that need no answer.

use std::time::Duration;

use egui::{Align2, Ui, vec2};
use pluck_core::format::printable;
use pluck_core::objects::tight_bounds;
use pluck_core::steps::{Convert, Move};
use pluck_core::text::{counted, extent, file_name};
use pluck_core::units::NamedConvention;
use pluck_core::workspace::{FileRequest, ImportSummary, Session, Workspace};

use crate::action::{Action, Verb};
use crate::theme::{self, Icon};

const TOAST_SECONDS: f64 = 4.0;

#[derive(Default)]
pub struct Notices {
    toast: Option<Toast>,
    /// What to say of the last import, until the user does something else.
    import: Option<ImportNotice>,
}

struct Toast {
    message: String,
    first_shown: Option<f64>,
}

#[derive(Clone)]
struct ImportNotice {
    message: String,
    /// The revision of the selection that the import made.
    selection: u64,
    state: pluck_core::document::State,
    /// Its likely unit and up axis, if it states none and they are not the scene's.
    guess: Option<NamedConvention>,
    offset_to_scene: Option<glam::DVec3>,
}

impl Notices {
    pub fn toast(&mut self, message: String) {
        self.toast = Some(Toast { message: format!("{:.300}", printable(&message)), first_shown: None });
    }

    /// An import is selected when it arrives. Its size shows at a glance whether the units are off.
    pub fn imported(
        &mut self,
        session: &Session,
        ImportSummary { guess, assumes_unit, offset_to_scene, .. }: ImportSummary,
    ) {
        let size = tight_bounds(session.scene(), session.selected().counted.iter().copied()).size();
        let (lengths, scenes) = (session.lengths(), session.nameable_convention());
        // In a scene that states no unit either, the two are likelier alike than either guess is right.
        let guess = guess.map(|guess| {
            if lengths.unit.is_some() { guess } else { NamedConvention { up: guess.up, ..scenes } }
        });
        let guess = guess.filter(|&guess| guess != scenes);
        let message = match (offset_to_scene, guess) {
            (Some(offset), _) => {
                format!("The import lies {} from the rest.", lengths.distance(offset.length()))
            }
            (None, Some(guess)) => {
                format!("Imported: {}, probably {}", extent(size), difference(guess, scenes))
            }
            _ if assumes_unit => {
                let unit = scenes.unit.symbol;
                format!("Imported: {}. The scene is taken to be in {unit}.", lengths.extent(size))
            }
            _ => format!("Imported: {}", lengths.extent(size)),
        };
        let (selection, state) = (session.document().selection().revision(), session.document().state());
        self.import = Some(ImportNotice { message, selection, state, guess, offset_to_scene });
    }

    /// The likely unit and up axis of the import that is being spoken of.
    pub fn import_guess(&self) -> Option<NamedConvention> {
        self.import.as_ref()?.guess
    }

    fn offer_for_import(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let Some(ImportNotice { guess, offset_to_scene, .. }) = self.import else { return };
        let mut is_settled = false;
        if let Some(offset) = offset_to_scene {
            let hint = "Moves it to the middle of the scene. You can undo it";
            is_settled = ui.add(theme::primary_button("Bring it near")).on_hover_text(hint).clicked();
            if is_settled {
                actions.extend([Action::run(Move(offset)), Verb::FrameAll.into()]);
            }
        } else if let Some(from) = guess {
            let hint = "Scales and turns it from that. You can undo it";
            is_settled = ui.add(theme::primary_button("Apply")).on_hover_text(hint).clicked();
            if is_settled {
                actions.push(Action::run(Convert { from, to: session.nameable_convention() }));
            }
        }
        if ui.button("Frame").clicked() {
            actions.push(Verb::FrameSelection.into());
        }
        if ui.button("Convert…").on_hover_text("Change its units or its up axis").clicked() {
            actions.push(Verb::ConvertUnits.into());
        }
        if theme::icon_button(ui, Icon::X, "Dismiss", false).clicked() || is_settled {
            self.import = None;
        }
    }

    pub fn show(&mut self, ui: &Ui, workspace: &Workspace, actions: &mut Vec<Action>) {
        let session = &workspace.session;
        self.import.take_if(|import| import.selection != session.document().selection().revision());
        // An offer is for the import as it arrived.
        self.import.take_if(|import| import.state != session.document().state());
        let banner = |icon, message: &str, buttons: &mut dyn FnMut(&mut Ui)| {
            crate::widgets::float(ui, "banner", Align2::CENTER_TOP, vec2(-40.0, 54.0), |ui| {
                theme::card().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.label(theme::icon(icon).color(theme::ACCENT));
                        ui.label(message);
                        buttons(ui);
                    })
                });
            });
        };
        if let [first, others @ ..] = &workspace.changed_files()[..] {
            let message = match others.len() {
                0 => format!("{} has changed on disk.", file_name(first)),
                count => {
                    format!("{} and {} have changed on disk.", file_name(first), counted(count, "other file"))
                }
            };
            banner(Icon::RefreshCw, &message, &mut |ui| {
                let reload = ui.add(theme::primary_button("Reload"));
                if reload.on_hover_text("Your edits are kept, and you can undo it").clicked() {
                    actions.push(Verb::Reload.into());
                }
                if ui.button("Ignore").clicked() {
                    actions.push(Action::File(FileRequest::IgnoreChange));
                }
            });
        } else if let Some(ImportNotice { message, .. }) = self.import.clone() {
            banner(Icon::Import, &message, &mut |ui| self.offer_for_import(ui, session, actions));
        }

        let now = ui.input(|input| input.time);
        self.toast.take_if(|toast| now - *toast.first_shown.get_or_insert(now) > TOAST_SECONDS);
        if let Some(Toast { message, first_shown: since }) = &self.toast {
            let at = ui.max_rect().center_bottom() - vec2(0.0, 68.0);
            let toast = egui::Area::new(ui.scope_id().with("toast"))
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(at)
                .interactable(false);
            let (font, width) = (egui::FontId::proportional(13.5), ui.max_rect().width() - 80.0);
            let text = ui.painter().layout(message.clone(), font, theme::TEXT, width);
            toast.show(ui.ctx(), |ui| theme::card().show(ui, |ui| ui.label(text)));
            let left = (since.unwrap_or(now) + TOAST_SECONDS - now).max(0.0);
            ui.ctx().request_repaint_after(Duration::from_secs_f64(left + 0.05));
        }
    }
}

/// What `own` has that `other` hasn't, such as `in millimetres, Z up`.
fn difference(own: NamedConvention, other: NamedConvention) -> String {
    let unit = (own.unit != other.unit).then(|| format!("in {}", own.unit.name.to_lowercase()));
    let up = (own.up != other.up).then(|| format!("{:?} up", own.up));
    unit.into_iter().chain(up).collect::<Vec<_>>().join(", ")
}
