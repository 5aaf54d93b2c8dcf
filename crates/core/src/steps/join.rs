//! Merging objects into one.

use crate::step::prelude::*;

pub struct Join;

pub(super) const FORMS: &[Form] = &[Form::new("join", |_| Ok(Join.into()))
    .summary("Merge the selected objects into the last of them")
    .menu(&[MenuItem::new(Menu::Pieces, "Join", "join").keys(&["Ctrl+J"])])];

impl Operation for Join {
    fn line(&self) -> String {
        "join".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::RefusedByPlan)
            .losses(Document::losses_of_join)
            .pace(Pace::Slow("Joining"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_join()?))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        isolation_obstacle(target)
    }
}

/// For a step that leaves out what is not in view.
pub(super) fn isolation_obstacle(target: &Target) -> Option<&'static str> {
    let is_set_aside = |&id: &NodeId| {
        let placement = target.scene().placement(id);
        !placement.visible && !placement.flags.hidden
    };
    (target.scene().is_isolating() && target.selected.objects.iter().any(is_set_aside)).then_some(ISOLATION)
}
