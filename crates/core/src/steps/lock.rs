//! Locking and unlocking.

use crate::step::prelude::*;

pub enum Locking {
    Lock,
    Unlock,
    UnlockAll,
}

pub(super) const FORMS: &[Form] = &[
    Form {
        usage: "lock",
        summary: "Keep the selection from being clicked, moved, reshaped or deleted",
        example: "lock",
        parse: |_| Ok(Locking::Lock.into()),
        menu: &[MenuItem::new(Menu::Visibility, "Lock", "lock").keys(&["K"])],
    },
    Form {
        usage: "unlock [all]",
        summary: "Unlock the selection, or everything",
        example: "unlock all",
        parse: |words| Ok(if words.keyword("all") { Locking::UnlockAll } else { Locking::Unlock }.into()),
        menu: &[MenuItem::new(Menu::Visibility, "Unlock all", "unlock all").keys(&["Alt+K"])],
    },
];

impl Operation for Locking {
    fn line(&self) -> String {
        let line = match self {
            Self::Lock => "lock",
            Self::Unlock => "unlock",
            Self::UnlockAll => "unlock all",
        };
        line.into()
    }

    fn rules(&self) -> Rules {
        let needs = if let Self::UnlockAll = self { Needs::Nothing } else { Needs::Selection };
        Rules { needs, locks: Locks::Allowed, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let nodes = if let Self::UnlockAll = self { target.scene().nodes() } else { target.nodes.to_vec() };
        Ok(Effect::edit(target.document.plan_locked(nodes, matches!(self, Self::Lock))?))
    }
}
