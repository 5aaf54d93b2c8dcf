//! Lowering the selection onto what is below it.

use crate::step::prelude::*;

/// Without an axis, it is the scene's.
pub struct DropToSurface(pub Option<UpAxis>);

pub(super) const FORMS: &[Form] =
    &[Form::new("drop [y-up|z-up]", |words| Ok(DropToSurface(words.optional_choice(&UP_AXES)).into()))
        .summary("Lower each node until it rests on a surface")
        .example("drop")
        .menu(&[MenuItem::new(Menu::Place, "Drop to surface", "drop {up}")
            .keys(&["End"])
            .hint("Lower the selection until it rests on something")])];

impl Operation for DropToSurface {
    fn line(&self) -> String {
        format!("drop{}", up_name(self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected).pace(Pace::Slow("Dropping"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_drop(target.up(self.0))?))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}
