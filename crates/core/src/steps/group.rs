//! Putting the selection in a group, and taking groups apart.

use crate::step::prelude::*;

/// Without a name, the group gets one that its siblings don't have.
pub struct Group(pub Option<String>);

pub struct Ungroup;

pub(super) const FORMS: &[Form] = &[
    Form {
        usage: "group [NAME]",
        summary: "Put the selection in a new group, and select that",
        example: "group \"Dining set\"",
        parse: |words| Ok(Group(words.optional_text()).into()),
        menu: &[MenuItem::new(Menu::Groups, "Group", "group").keys(&["Ctrl+G"])],
    },
    Form {
        usage: "ungroup",
        summary: "Replace each selected group by its children",
        example: "ungroup",
        parse: |_| Ok(Ungroup.into()),
        menu: &[MenuItem::new(Menu::Groups, "Ungroup", "ungroup").keys(&["Ctrl+Shift+G"])],
    },
];

impl Operation for Group {
    fn line(&self) -> String {
        format!("group{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        Rules {
            needs: Needs::Selection,
            locks: Locks::Allowed,
            losses: None,
            pace: Pace::SlowIfMany("Grouping"),
        }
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
        Rules {
            needs: Needs::Selection,
            locks: Locks::Selected,
            losses: Some(Document::losses_of_ungroup),
            pace: Pace::SlowIfMany("Ungrouping"),
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_ungroup()?))
    }
}
