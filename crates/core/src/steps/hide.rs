//! Hiding and showing.

use crate::step::prelude::*;

pub enum Visibility {
    Hide,
    Show,
    ShowAll,
}

pub(super) const FORMS: &[Form] = &[
    Form {
        usage: "hide",
        summary: "Hide the selection; exports leave it out",
        example: "hide",
        parse: |_| Ok(Visibility::Hide.into()),
        menu: &[MenuItem::new(Menu::Visibility, "Hide", "hide").keys(&["H"])],
    },
    Form {
        usage: "show [all]",
        summary: "Show the selection, or everything",
        example: "show all",
        parse: |words| Ok(if words.keyword("all") { Visibility::ShowAll } else { Visibility::Show }.into()),
        menu: &[MenuItem::new(Menu::Visibility, "Show all", "show all").keys(&["Alt+H"])],
    },
];

impl Operation for Visibility {
    fn line(&self) -> String {
        let line = match self {
            Self::Hide => "hide",
            Self::Show => "show",
            Self::ShowAll => "show all",
        };
        line.into()
    }

    fn rules(&self) -> Rules {
        let needs = if let Self::ShowAll = self { Needs::Nothing } else { Needs::Selection };
        Rules { needs, locks: Locks::Allowed, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(match self {
            Self::Hide => target.document.plan_hidden(target.nodes.to_vec(), true)?,
            Self::Show => target.document.plan_hidden(target.nodes.to_vec(), false)?,
            Self::ShowAll => target.document.plan_show_all()?,
        }))
    }
}
