//! Copying and pasting.

use crate::step::prelude::*;
use crate::workspace::Workspace;

pub struct KeepCopy;

pub struct Paste;

pub(super) const FORMS: &[Form] = &[
    Form {
        usage: "copy",
        summary: "Keep a copy of the selection for paste",
        example: "copy",
        parse: |_| Ok(KeepCopy.into()),
        menu: &[],
    },
    Form {
        usage: "paste",
        summary: "Add what was copied at the top of the hierarchy, and select it",
        example: "paste",
        parse: |_| Ok(Paste.into()),
        menu: &[],
    },
];

impl Operation for KeepCopy {
    fn line(&self) -> String {
        "copy".into()
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Selection, locks: Locks::Allowed, losses: None, pace: Pace::Quick }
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
        Rules {
            needs: Needs::Nothing,
            locks: Locks::Allowed,
            losses: None,
            pace: Pace::SlowIfMany("Pasting"),
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_paste(target.pastable()?)?))
    }

    fn uses_the_copy(&self) -> bool {
        true
    }
}
