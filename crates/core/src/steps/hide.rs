//! Hiding and showing.

use crate::building;
use crate::step::prelude::*;

#[derive(Clone, Copy)]
pub enum Visibility {
    Hide,
    Show,
    ShowAll,
    /// Shows or hides the rooms of a building.
    Rooms(bool),
}

pub(super) const FORMS: &[Form] = &[
    Form::new("hide [rooms]", |words| {
        Ok(if words.keyword("rooms") { Visibility::Rooms(false) } else { Visibility::Hide }.into())
    })
    .summary("Hide the selection, or a building's rooms; exports leave it out")
    .example("hide")
    .menu(&[MenuItem::new(Menu::Visibility, "Hide", "hide").keys(&["H"])]),
    Form::new("show [all|rooms]", |words| {
        let choices = [("all", Visibility::ShowAll), ("rooms", Visibility::Rooms(true))];
        Ok(words.optional_choice(&choices).unwrap_or(Visibility::Show).into())
    })
    .summary("Show the selection, everything but rooms, or a building's rooms")
    .example("show all")
    .menu(&[MenuItem::new(Menu::Visibility, "Show all", "show all").keys(&["Alt+H"])]),
];

impl Operation for Visibility {
    fn line(&self) -> String {
        let line = match self {
            Self::Hide => "hide",
            Self::Show => "show",
            Self::ShowAll => "show all",
            Self::Rooms(true) => "show rooms",
            Self::Rooms(false) => "hide rooms",
        };
        line.into()
    }

    fn rules(&self) -> Rules {
        let needs = if let Self::ShowAll | Self::Rooms(_) = self { Needs::Nothing } else { Needs::Selection };
        Rules::new(needs, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(match self {
            Self::Hide => target.document.plan_hidden(target.nodes.to_vec(), true)?,
            Self::Show => target.document.plan_hidden(target.nodes.to_vec(), false)?,
            Self::ShowAll => target.document.plan_show_all()?,
            Self::Rooms(shows) => {
                let rooms = building::rooms(target.scene());
                ensure!(!rooms.is_empty(), "The scene has no rooms. An IFC model has them as spaces.");
                target.document.plan_hidden(rooms, !shows)?
            }
        }))
    }
}
