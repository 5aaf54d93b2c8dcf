//! Refining a rough placement.

use glam::DQuat;

use crate::fit::{self, NoFit};
use crate::measure::PlacedMesh;
use crate::objects::Objects;
use crate::query::Query;
use crate::scene::IdSet;
use crate::step::prelude::*;
use crate::units::Lengths;

/// Without a query, it fits to all else that is not hidden.
pub struct FitTo(pub Option<Query>);

pub(super) const FORMS: &[Form] = &[Form::new("fit-to [QUERY]", parse)
    .summary("Move and turn the selection, which is roughly in place, until it fits what the query finds, or all else")
    .example("fit-to wall")
    .menu(&[MenuItem::new(Menu::Place, "Fit to the rest", "fit-to")
        .hint("Refines a rough placement, such as that of a scan in its model")])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(FitTo(words.if_any(Arguments::query)?).into())
}

impl Operation for FitTo {
    fn line(&self) -> String {
        format!("fit-to{}", optional("", self.0.as_ref()))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Selected).pace(Pace::Slow("Fitting"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (motion, words) = fitted(target, DAffine3::IDENTITY, self.0.as_ref())?;
        Ok(Effect::edit(target.document.plan_transform("Fit", motion)?).report(Outcome::Summary(words)))
    }
}

/// The move that fits the selection once it has been through `start`, and words on how well it does.
pub(super) fn fitted(target: &Target, start: DAffine3, query: Option<&Query>) -> Result<(DAffine3, String)> {
    let (scene, own) = (target.scene(), target.selected.objects.iter().copied().collect::<IdSet>());
    let others =
        query.map_or_else(|| scene.nodes(), |query| scene.subtrees(&query.find(target.document).nodes));
    let fixed = Objects::unhidden(scene, others.into_iter().filter(|&id| !own.contains(id)));
    ensure!(
        !fixed.ids.is_empty(),
        "There is nothing to fit to: no visible object but the selection is found."
    );
    let mut moving = Objects::of(scene, target.selected.counted.iter().copied()).meshes;
    moving.iter_mut().for_each(|PlacedMesh { world, .. }| *world = start * *world);
    let found = fit::fit(&moving, &fixed.meshes, target.progress).map_err(|failure| match failure {
        NoFit::TooFar => anyhow!(
            "The selection is nowhere near what it is to fit. Bring it close first, with Match points."
        ),
        NoFit::Cancelled => anyhow!("Cancelled."),
    })?;

    let lengths = Lengths::of(target.document);
    let centre = start.transform_point3(target.centre());
    let degrees =
        DQuat::from_mat3(&found.motion.matrix3).normalize().angle_between(DQuat::IDENTITY).to_degrees();
    let mut words = format!(
        "Fitted by moving {} and turning {degrees:.2}°. The residual is {}, over the {:.0}% of it that fits",
        lengths.length(found.motion.transform_point3(centre).distance(centre)),
        lengths.length(found.residual),
        found.share * 100.0
    );
    if found.free_ways > 0 {
        words += ". Nothing holds it in some directions, so in those it stays as it was";
    }
    Ok((found.motion * start, words))
}
