//! Spacing the selected nodes evenly.

use crate::step::placing::subtree_bounds;
use crate::step::prelude::*;

pub struct Distribute {
    pub axis: Axis,
    pub by_gaps: bool,
}

pub(super) const FORMS: &[Form] = &[Form::new("distribute AXIS [gaps]", parse)
    .summary("Space the nodes evenly between the outermost two, by their centres or by their gaps")
    .example("distribute x gaps")
    .menu(&[
        MenuItem::new(Menu::Distribute, "Even centres along X", "distribute x").only_if(has_three),
        MenuItem::new(Menu::Distribute, "Even centres along Y", "distribute y").only_if(has_three),
        MenuItem::new(Menu::Distribute, "Even centres along Z", "distribute z").only_if(has_three),
        MenuItem::new(Menu::Distribute, "Even gaps along X", "distribute x gaps").only_if(has_three),
        MenuItem::new(Menu::Distribute, "Even gaps along Y", "distribute y gaps").only_if(has_three),
        MenuItem::new(Menu::Distribute, "Even gaps along Z", "distribute z gaps").only_if(has_three),
    ])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(Distribute { axis: words.choice(&AXES)?, by_gaps: words.keyword("gaps") }.into())
}

fn has_three(session: &Session) -> bool {
    session.document().selection().ids().len() >= 3
}

impl Operation for Distribute {
    fn line(&self) -> String {
        format!("distribute {}{}", name_in(&AXES, self.axis), flag(self.by_gaps, "gaps"))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        struct Span {
            id: NodeId,
            centre: f64,
            /// Zero, when only centres count.
            half: f64,
        }
        let Self { axis, by_gaps } = *self;
        let span = |&id: &NodeId| {
            let bounds = subtree_bounds(target.scene(), &[id]);
            let half = if by_gaps { bounds.size()[axis.index()] / 2.0 } else { 0.0 };
            Span { id, centre: bounds.center()[axis.index()], half }
        };
        let mut spans: Vec<_> = target.document.selected_tops().iter().map(span).collect();
        spans.sort_by(|a, b| a.centre.total_cmp(&b.centre));
        ensure!(spans.len() >= 3, "Select at least three things to distribute.");
        let (first, inner, last) = (&spans[0], &spans[1..spans.len() - 1], &spans[spans.len() - 1]);
        let mut edge = first.centre + first.half;
        let filled: f64 = inner.iter().map(|span| 2.0 * span.half).sum();
        let gap = (last.centre - last.half - edge - filled) / (inner.len() + 1) as f64;
        let moves = inner.iter().map(|span| {
            edge += gap + 2.0 * span.half;
            (span.id, DAffine3::from_translation(axis.unit() * (edge - span.half - span.centre)))
        });
        Ok(Effect::edit(target.document.plan_places("Distribute", moves.collect())?))
    }
}
