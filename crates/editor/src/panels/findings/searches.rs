//! The row above each list, which asks its question.

use egui::{Button, Ui};
use pluck_core::checks::ClashRequest;
use pluck_core::colouring::{BY_CHANGES, BY_DEVIATIONS};
use pluck_core::component::FindingKind;
use pluck_core::findings::List;
use pluck_core::quantity;
use pluck_core::query::Query;
use pluck_core::step::Step;
use pluck_core::steps::{CheckScan, CompareWith, FindClashes, Remark};
use pluck_core::text::{decimal, sentence};
use pluck_core::workspace::Session;

use super::field;
use crate::action::{Action, ActionContext, Verb};
use crate::theme;

#[derive(Default)]
pub(super) struct Search {
    queries: [String; 2],
    clearance: String,
    tolerance: String,
    /// The title of a new remark.
    title: String,
    /// Why the question that was last asked has no answer. It holds until a query is typed anew.
    refusal: Option<([String; 2], String)>,
}

pub(super) fn hint(kind: Option<FindingKind>) -> &'static str {
    match kind {
        Some(FindingKind::Change) => {
            "Choose an older version of this scene, in any format, to see what has changed since."
        }
        Some(FindingKind::Deviation) => {
            "Import a scan, bring it close with Match points, and fit it. Then check it against the model."
        }
        Some(FindingKind::Clash) => {
            "Objects clash if they cross or share some volume. With a clearance, also if they touch or are nearer than that."
        }
        _ => "A remark keeps the view and the selection. Import a BCF file to add its issues.",
    }
}

impl Search {
    pub fn controls(
        &mut self,
        ui: &mut Ui,
        kind: Option<FindingKind>,
        state: &ActionContext,
        list: Option<&List>,
        actions: &mut Vec<Action>,
    ) {
        let session = state.session;
        let width = ((ui.available_width() - 470.0) / 2.0).clamp(70.0, 220.0);
        let in_use = list.map(|list| list.findings.tolerance * list.scale() * session.lengths().factor);
        let usual = |otherwise: &str| {
            in_use.map_or(otherwise.into(), |length| decimal(length) + &session.lengths().suffix())
        };
        let is_sound = self.step(kind, state).is_ok();
        let Self { queries: [first_query, second_query], tolerance, clearance, .. } = self;
        // Enter in any field starts the search.
        let mut is_entered = false;
        let mut ask = |ui: &mut Ui, caption: &str, label: &str, text: &mut String, hint: &str, width: f32| {
            ui.weak(caption);
            is_entered |= field(ui, label, text, hint, width);
        };
        let start =
            |ui: &mut Ui, label: &str| ui.add_enabled(is_sound, theme::primary_button(label)).clicked();
        let mut starts = false;
        match kind {
            Some(FindingKind::Change) => {
                let compare = theme::primary_button("Compare with…");
                if ui.add_enabled(state.allows(Verb::Compare), compare).clicked() {
                    actions.push(Verb::Compare.into());
                }
                if let Some(other) = session.other_version() {
                    ask(ui, "Tolerance", "Tolerance of changes", tolerance, &usual(""), 76.0);
                    if ui.button("Swap old and new").clicked() {
                        let is_newer = !other.step.is_newer;
                        actions.push(Action::run(CompareWith { is_newer, ..other.step.clone() }));
                    }
                }
                colours(ui, BY_CHANGES, session, list, actions);
            }
            Some(FindingKind::Deviation) => {
                ask(ui, "Scan", "Query of the scan", first_query, "all clouds, or a query", width);
                ask(ui, "Tolerance", "Tolerance of the scan", tolerance, &usual("automatic"), 76.0);
                starts |= start(ui, "Check");
                state.button(ui, Button::new("Fit the selection"), Verb::Step("fit-to"), actions);
                colours(ui, BY_DEVIATIONS, session, list, actions);
            }
            Some(FindingKind::Clash) => {
                let none = format!("0{}", session.lengths().suffix());
                ask(ui, "Between", "First query of clashes", first_query, "everything, or a query", width);
                ask(ui, "and", "Second query of clashes", second_query, "everything", width);
                ask(ui, "Tolerance", "Tolerance of clashes", tolerance, &none, 56.0);
                ask(ui, "Clearance", "Clearance of clashes", clearance, &none, 56.0);
                starts |= start(ui, "Find");
            }
            _ => {
                let hint = "A remark on the selection, as you see it now";
                starts |= field(ui, "Title of a remark", &mut self.title, hint, width * 2.0);
                let add = theme::primary_button("Add remark");
                starts |= ui.add_enabled(!self.title.trim().is_empty(), add).clicked();
            }
        }
        if (starts || is_entered)
            && let Ok(Some(step)) = self.step(kind, state)
        {
            self.refusal = self.empty_query(session).map(|cause| (self.queries.clone(), cause));
            self.title.clear();
            // A remark is of the view as it is, with whatever a finding has set aside.
            actions.extend(kind.map(|_| Action::LeaveFinding));
            if self.refusal.is_none() {
                actions.push(Action::Run(step));
            }
        }
    }

    /// What is wrong with the question as it is typed.
    pub fn problem(&self, kind: Option<FindingKind>, session: &Session) -> Option<String> {
        let refusal = self.refusal.as_ref().filter(|(queries, _)| *queries == self.queries && kind.is_some());
        let typed = self
            .queries()
            .and_then(|_| self.length(&self.tolerance, session))
            .and_then(|_| self.length(&self.clearance, session));
        typed.err().map(|cause| sentence(&cause)).or(refusal.map(|(_, cause)| cause.clone()))
    }

    /// A query that compares shapes is too slow to try here, and its step refuses by itself.
    fn empty_query(&self, session: &Session) -> Option<String> {
        let scene = session.scene();
        let is_empty = |query: &Query| {
            let shows = |&id: &_| scene.shape(id).is_some() && !scene.placement(id).flags.hidden;
            !query.compares_shapes()
                && !scene.subtrees(&query.find(session.document()).nodes).iter().any(shows)
        };
        let query = self.queries().ok()?.into_iter().flatten().find(is_empty)?;
        Some(format!("The query {query} finds no visible object, so nothing was searched."))
    }

    fn queries(&self) -> Result<[Option<Query>; 2], String> {
        let query = |text: &str| {
            (!text.trim().is_empty())
                .then(|| text.parse::<Query>().map_err(|error| error.message))
                .transpose()
        };
        Ok([query(&self.queries[0])?, query(&self.queries[1])?])
    }

    fn length(&self, typed: &str, session: &Session) -> Result<Option<f64>, String> {
        let lengths = session.lengths();
        if typed.trim().is_empty() {
            return Ok(None);
        }
        match quantity::number(typed.trim(), lengths.suffix().trim())? / lengths.factor {
            ..0.0 => Err("a length can't be below 0".into()),
            length => Ok(Some(length).filter(|&length| length > 0.0)),
        }
    }

    fn step(&self, kind: Option<FindingKind>, state: &ActionContext) -> Result<Option<Step>, String> {
        let session = state.session;
        let ([first, second], tolerance) = (self.queries()?, self.length(&self.tolerance, session)?);
        Ok(match kind {
            Some(FindingKind::Change) => {
                session.other_version().map(|other| CompareWith { tolerance, ..other.step.clone() }.into())
            }
            Some(FindingKind::Deviation) => Some(CheckScan { scan: first, tolerance }.into()),
            Some(FindingKind::Clash) => {
                let clearance = self.length(&self.clearance, session)?.unwrap_or(0.0);
                let (sides, tolerance) = ([first, second], tolerance.unwrap_or(0.0));
                Some(FindClashes(ClashRequest { sides, clearance, tolerance, limit: None }).into())
            }
            _ => (!self.title.trim().is_empty()).then(|| {
                let (camera, cut) = (Some(session.viewpoint.camera), session.viewpoint.cut);
                Remark { title: self.title.clone(), author: super::details::author(state), camera, cut }
                    .into()
            }),
        })
    }
}

fn colours(
    ui: &mut Ui,
    name: &'static str,
    session: &Session,
    list: Option<&List>,
    actions: &mut Vec<Action>,
) {
    let mut is_on = session.colour_by.as_deref() == Some(name);
    if list.is_some() && ui.checkbox(&mut is_on, "Colours").changed() {
        actions.push(Action::ColourByFindings(is_on.then_some(name)));
    }
}
