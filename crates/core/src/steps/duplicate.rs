//! Copying the selection in place.

use crate::step::prelude::*;

pub struct Duplicate;

pub(super) const FORMS: &[Form] = &[Form::new("duplicate", |_| Ok(Duplicate.into()))
    .summary("Copy in place, and select the copies")
    .menu(&[MenuItem::new(Menu::Edit, "Duplicate", "duplicate").keys(&["Ctrl+D"])])];

impl Operation for Duplicate {
    fn line(&self) -> String {
        "duplicate".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed).pace(Pace::SlowIfMany("Duplicating"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_duplicate()?))
    }
}
