//! Removing the selection.

use crate::step::prelude::*;

pub struct Delete;

pub(super) const FORMS: &[Form] = &[Form::new("delete", |_| Ok(Delete.into()))
    .summary("Remove the selection")
    .menu(&[MenuItem::new(Menu::Edit, "Delete", "delete").keys(&["Delete", "Backspace"])])];

impl Operation for Delete {
    fn line(&self) -> String {
        "delete".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::RefusedByPlan)
            .losses(Document::losses_of_delete)
            .pace(Pace::SlowIfMany("Deleting"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_delete()?))
    }
}
