//! Lowering the selection onto what is below it.

use crate::step::prelude::*;

/// Without an axis, it is the scene's.
pub struct DropToSurface(pub Option<UpAxis>);

pub(super) const FORMS: &[Form] = &[Form {
    usage: "drop [y-up|z-up]",
    summary: "Lower each node until it rests on a surface",
    example: "drop",
    parse: |words| Ok(DropToSurface(words.optional_choice(&UP_AXES)).into()),
    menu: &[MenuItem::new(Menu::Place, "Drop to surface", "drop {up}")
        .keys(&["End"])
        .hint("Lower the selection until it rests on something")],
}];

impl Operation for DropToSurface {
    fn line(&self) -> String {
        format!("drop{}", up_name(self.0))
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Selection, locks: Locks::Selected, losses: None, pace: Pace::Slow("Dropping") }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_drop(target.up(self.0))?))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}
