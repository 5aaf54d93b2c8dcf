//! Removing the selection.

use crate::step::prelude::*;

pub struct Delete;

pub(super) const FORMS: &[Form] = &[Form {
    usage: "delete",
    summary: "Remove the selection",
    example: "delete",
    parse: |_| Ok(Delete.into()),
    menu: &[MenuItem::new(Menu::Edit, "Delete", "delete").keys(&["Delete", "Backspace"])],
}];

impl Operation for Delete {
    fn line(&self) -> String {
        "delete".into()
    }

    fn rules(&self) -> Rules {
        Rules {
            needs: Needs::Selection,
            locks: Locks::RefusedByPlan,
            losses: Some(Document::losses_of_delete),
            pace: Pace::SlowIfMany("Deleting"),
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_delete()?))
    }
}
