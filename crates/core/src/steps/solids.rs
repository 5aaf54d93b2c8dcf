//! Making a solid, and joining and cutting solids.

use super::join::isolation_obstacle;
use crate::camera::Cut;
use crate::document::{Refusal, Reshaped};
use crate::ops::{Boolean, Tally};
use crate::query::Query;
use crate::step::cut_text;
use crate::step::prelude::*;
use crate::text::{counted, decimal, sentence};

/// With the thickness for sheets.
pub struct MakeSolid(pub Option<f64>);

/// A union or an intersection.
pub struct CombineSolids(pub Boolean);

/// Without a query, the cutter is the node that was selected last.
pub struct Subtract(pub Option<Query>);

/// At a plane, and not a box.
pub struct Halve(pub Cut);

pub(super) const FORMS: &[Form] = &[
    Form::new("solid [THICKNESS]", |words| Ok(MakeSolid(words.if_any(Arguments::length)?).into()))
        .summary("Make one closed solid of the selection, whatever its faults; sheets get the thickness")
        .example("solid")
        .menu(&[MenuItem::new(Menu::Solids, "Make solid", "solid")
            .hint("One closed surface for a printer, of all that is selected")
            .only_if(has_objects)]),
    Form::new("union", |_| Ok(CombineSolids(Boolean::Union).into()))
        .summary("Merge the selected solids into the last of them, without the faces inside")
        .menu(&[MenuItem::new(Menu::Solids, "Union", "union")
            .hint("What lies in any of the selected solids")
            .only_if(has_objects)]),
    Form::new("subtract [QUERY]", |words| Ok(Subtract(words.if_any(Arguments::query)?).into()))
        .summary(
            "Take what the query finds, or the last selected, out of the selected solids; the cutters stay",
        )
        .example("subtract name:drill")
        .menu(&[MenuItem::new(Menu::Solids, "Subtract", "subtract")
            .hint("Takes the one that you selected last out of the others")
            .only_if(has_several)]),
    Form::new("intersect", |_| Ok(CombineSolids(Boolean::Intersect).into()))
        .summary("Keep what lies in all of the selected solids, in the last of them")
        .menu(&[MenuItem::new(Menu::Solids, "Intersect", "intersect")
            .hint("What lies in all of the selected solids")
            .only_if(has_several)]),
];

fn has_objects(session: &Session) -> bool {
    !session.selected().objects.is_empty()
}

fn has_several(session: &Session) -> bool {
    session.selected().objects.len() > 1
}

fn merging_rules(label: &'static str) -> Rules {
    Rules::new(Needs::Objects, Locks::RefusedByPlan)
        .losses(Document::losses_of_merging)
        .pace(Pace::Slow(label))
}

/// A refusal that names the first open object among `nodes`, if that is its cause.
pub(super) fn naming_the_open_one(refusal: Refusal, target: &Target, nodes: &[NodeId]) -> anyhow::Error {
    let is_open = |&&id: &&NodeId| {
        let mesh = target.scene().shape(id).map(|shape| shape.mesh.clone());
        mesh.is_some_and(|mesh| mesh.triangle_count() > 0 && mesh.volume(&DAffine3::IDENTITY).is_none())
    };
    match nodes.iter().filter(|_| refusal == Refusal::NoSolid).find(is_open) {
        Some(&id) => anyhow!("{} is not closed. Make it solid first.", target.scene().name(id)),
        None => refusal.into(),
    }
}

impl Operation for MakeSolid {
    fn line(&self) -> String {
        format!("solid{}", optional("", self.0))
    }

    fn rules(&self) -> Rules {
        merging_rules("Making a solid")
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Reshaped { plan, tally } = target.document.plan_make_solid(self.0, target.progress)?;
        Ok(Effect::edit(plan).report(Outcome::Summary(summary(&tally))))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        isolation_obstacle(target)
    }
}

fn summary(tally: &Tally) -> String {
    if tally.changed_objects == 0 {
        return "It is a solid already.".into();
    }
    let done = [
        (tally.filled_holes > 0).then(|| format!("filled {}", counted(tally.filled_holes, "hole"))),
        (tally.thickened_sheets > 0)
            .then(|| format!("thickened {}", counted(tally.thickened_sheets, "sheet"))),
        (tally.bases > 0).then(|| "added a base".into()),
        Some(format!("made a solid of {}", counted(tally.triangles[1], "triangle"))),
    ];
    let mut text = sentence(&Vec::from_iter(done.into_iter().flatten()).join(", "));
    if tally.pieces > 1 {
        text += &format!(" It has {} that don't touch.", counted(tally.pieces, "piece"));
    }
    movement(tally).iter().fold(text, |text, movement| format!("{text} {movement}"))
}

fn movement(tally: &Tally) -> Option<String> {
    let cause = if tally.is_wrapped {
        "Its surface had to be made anew, and moved"
    } else {
        "Many faces lay on each other, so its surface had to move"
    };
    (tally.moved > 0.0).then(|| format!("{cause} by up to {}.", decimal(tally.moved)))
}

impl Operation for CombineSolids {
    fn line(&self) -> String {
        if self.0 == Boolean::Union { "union" } else { "intersect" }.into()
    }

    fn rules(&self) -> Rules {
        merging_rules("Combining the solids")
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let result = target.document.plan_boolean(self.0, target.progress);
        let Reshaped { plan, tally } =
            result.map_err(|refusal| naming_the_open_one(refusal, target, &target.selected.objects))?;
        Ok(movement(&tally).into_iter().map(Outcome::Summary).fold(Effect::edit(plan), Effect::report))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        isolation_obstacle(target)
    }
}

impl Operation for Subtract {
    fn line(&self) -> String {
        format!("subtract{}", optional("", self.0.as_ref()))
    }

    fn rules(&self) -> Rules {
        merging_rules("Subtracting").losses(Document::losses_of_crop)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let found = match &self.0 {
            Some(query) => {
                let found = query.find(target.document).nodes;
                ensure!(!found.is_empty(), "The query {query} finds nothing.");
                found
            }
            None => Vec::from_iter(target.document.selection().active()),
        };
        let cutters = target.scene().subtrees(&found);
        let plan = target.document.plan_subtract(&cutters, target.progress);
        let all = || [&target.selected.objects[..], &cutters].concat();
        Ok(Effect::edit(plan.map_err(|refusal| naming_the_open_one(refusal, target, &all()))?))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        isolation_obstacle(target)
    }
}

impl Operation for Halve {
    fn line(&self) -> String {
        format!("split {}", cut_text(self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Objects)
            .losses(Document::losses_of_crop)
            .pace(Pace::Slow("Splitting"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let [plane] = self.0.planes()[..] else { bail!("A split needs a plane, and not a box.") };
        Ok(Effect::edit(target.document.plan_halves(plane, target.progress)?))
    }
}
