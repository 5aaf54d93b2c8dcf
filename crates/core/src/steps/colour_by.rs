//! Colouring the view by a value. It changes no material.

use crate::building;
use crate::colouring::{Colouring, is_only_of_rooms};
use crate::findings::List;
use crate::step::prelude::*;
use crate::units::Lengths;

/// Without a name, the materials show again.
pub struct ColourBy(pub Option<String>);

pub(super) const FORMS: &[Form] = &[Form::new("colour-by NAME|none", parse)
    .summary("Show objects in colours by a property or a column of the list, such as class, storey or volume")
    .example("colour-by volume")];

pub(super) fn parse(words: &mut Arguments) -> Parsed<Step> {
    let is_none = words.len() == 1 && words.keyword("none");
    Ok(ColourBy(if is_none { None } else { Some(words.text("the name of a column or a property")?) }).into())
}

impl Operation for ColourBy {
    fn line(&self) -> String {
        match self.0.as_deref() {
            None => "colour-by none".into(),
            Some("none") => format!("colour-by {}", in_quotes("none")),
            Some(name) => format!("colour-by {}", quote(name)),
        }
    }

    fn rules(&self) -> Rules {
        let pace = if self.0.is_some() { Pace::Slow("Colouring") } else { Pace::Quick };
        Rules::new(Needs::Nothing, Locks::Allowed).pace(pace)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (document, up, mut effect) = (target.document, target.up(None), Effect::default());
        let is_of_findings = |name: &str| Colouring::list_named(name, &List::all_of(document, up)).is_some();
        if let Some(name) = self.0.as_deref().filter(|name| !is_of_findings(name)) {
            Colouring::by(name, document, up, Lengths::BARE)?;
        }
        // Rooms come and go with a colouring that is only of them.
        let is_of_rooms = |name: Option<&str>| name.is_some_and(|name| is_only_of_rooms(name, document, up));
        let needs_rooms = is_of_rooms(self.0.as_deref());
        if needs_rooms != building::shows_rooms(target.scene())
            && (needs_rooms || is_of_rooms(target.colour_by))
        {
            effect = Effect::edit(document.plan_hidden(building::rooms(target.scene()), !needs_rooms)?);
        }
        let name = self.0.clone();
        Ok(effect.then(|workspace| workspace.session.colour_by = name))
    }
}
