//! Putting the selection in a group, and taking groups apart.

use crate::step::prelude::*;

/// Without a name, the group gets one that its siblings don't have.
pub struct Group(pub Option<String>);

pub struct Ungroup;

pub(super) const FORMS: &[Form] = &[
    Form::new("group [NAME]", |words| Ok(Group(words.optional_text()).into()))
        .summary("Put the selection in a new group, and select that")
        .example("group \"Dining set\"")
        .menu(&[MenuItem::new(Menu::Groups, "Group", "group").keys(&["Ctrl+G"])]),
    Form::new("ungroup", |_| Ok(Ungroup.into()))
        .summary("Replace each selected group by its children")
        .menu(&[MenuItem::new(Menu::Groups, "Ungroup", "ungroup").keys(&["Ctrl+Shift+G"])]),
];

impl Operation for Group {
    fn line(&self) -> String {
        format!("group{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed).pace(Pace::SlowIfMany("Grouping"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_group(self.0.as_deref())?))
    }
}

impl Operation for Ungroup {
    fn line(&self) -> String {
        "ungroup".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
            .losses(Document::losses_of_ungroup)
            .pace(Pace::SlowIfMany("Ungrouping"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_ungroup()?))
    }
}
