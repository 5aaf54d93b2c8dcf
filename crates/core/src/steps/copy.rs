//! Copying and pasting.

use crate::step::prelude::*;
use crate::workspace::Workspace;

pub struct KeepCopy;

pub struct Paste;

pub(super) const FORMS: &[Form] = &[
    Form::new("copy", |_| Ok(KeepCopy.into())).summary("Keep a copy of the selection for paste"),
    Form::new("paste", |_| Ok(Paste.into()))
        .summary("Add what was copied at the top of the hierarchy, and select it"),
];

impl Operation for KeepCopy {
    fn line(&self) -> String {
        "copy".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        Ok(Effect::default().then(Workspace::copy))
    }
}

impl Operation for Paste {
    fn line(&self) -> String {
        "paste".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed).pace(Pace::SlowIfMany("Pasting"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_paste(target.pastable()?)?))
    }

    fn uses_the_copy(&self) -> bool {
        true
    }
}
