//! Locking and unlocking.

use crate::step::prelude::*;

pub enum Locking {
    Lock,
    Unlock,
    UnlockAll,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("lock", |_| Ok(Locking::Lock.into()))
        .summary("Keep the selection from being clicked, moved, reshaped or deleted")
        .menu(&[MenuItem::new(Menu::Visibility, "Lock", "lock").keys(&["K"])]),
    Form::new("unlock [all]", |words| {
        Ok(if words.keyword("all") { Locking::UnlockAll } else { Locking::Unlock }.into())
    })
    .summary("Unlock the selection, or everything")
    .example("unlock all")
    .menu(&[MenuItem::new(Menu::Visibility, "Unlock all", "unlock all").keys(&["Alt+K"])]),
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
        Rules::new(needs, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let nodes = if let Self::UnlockAll = self { target.scene().nodes() } else { target.nodes.to_vec() };
        Ok(Effect::edit(target.document.plan_locked(nodes, matches!(self, Self::Lock))?))
    }
}
