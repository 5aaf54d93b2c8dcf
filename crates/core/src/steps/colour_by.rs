//! Colouring the view by a value. It changes no material.

use crate::building;
use crate::colouring::Colouring;
use crate::list::{Hidden, Subjects, values_of};
use crate::step::prelude::*;
use crate::units::{Lengths, System};

/// Without a name, the materials show again.
pub struct ColourBy(pub Option<String>);

pub(super) const FORMS: &[Form] = &[Form {
    usage: "colour-by NAME|none",
    summary: "Show objects in colours by a property or a column of the list, such as class, storey or volume",
    example: "colour-by volume",
    parse: |words| {
        let is_none = words.len() == 1 && words.keyword("none");
        Ok(ColourBy(if is_none { None } else { Some(words.text("the name of a column or a property")?) })
            .into())
    },
    menu: &[],
}];

impl Operation for ColourBy {
    fn line(&self) -> String {
        format!(
            "colour-by {}",
            self.0.as_deref().map_or("none".into(), |name| if name == "none" {
                in_quotes(name)
            } else {
                quote(name).into()
            })
        )
    }

    fn rules(&self) -> Rules {
        let pace = if self.0.is_some() { Pace::Slow("Colouring") } else { Pace::Quick };
        Rules { needs: Needs::Nothing, locks: Locks::Allowed, losses: None, pace }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (document, mut effect) = (target.document, Effect::default());
        if let Some(name) = &self.0
            && let Err(error) =
                Colouring::by(name, document, target.up(None), Lengths::new(None, System::Scene))
        {
            // What only rooms have is meant to colour those.
            let rooms = building::rooms(target.scene());
            let is_of_rooms = !rooms.is_empty()
                && values_of(&Subjects::of(document, &rooms, Hidden::All), name, target.up(None)).is_ok();
            ensure!(is_of_rooms, error);
            effect = Effect::edit(document.plan_hidden(rooms, false)?);
        }
        let name = self.0.clone();
        Ok(effect.then(|workspace| workspace.session.colour_by = name))
    }
}
