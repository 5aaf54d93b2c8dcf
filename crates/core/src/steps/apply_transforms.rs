//! Moving turns and scales into the meshes, as game engines like them.

use crate::step::prelude::*;

pub struct ApplyTransforms {
    pub with_position: bool,
}

pub(super) const FORMS: &[Form] = &[Form::new("apply-transforms [position]", parse)
    .summary("Put turns and scales into the meshes, and with `position` places too. Nothing moves")
    .example("apply-transforms")
    .menu(&[MenuItem::new(Menu::Pivot, "Apply rotation and scale", "apply-transforms")
        .hint("Into the meshes, so that an engine gets objects with neither")])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(ApplyTransforms { with_position: words.keyword("position") }.into())
}

impl Operation for ApplyTransforms {
    fn line(&self) -> String {
        format!("apply-transforms{}", flag(self.with_position, "position"))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Objects).pace(Pace::Slow("Applying transforms"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_apply_transforms(self.with_position)?))
    }
}
