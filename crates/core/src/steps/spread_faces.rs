//! Changing which faces are selected, from those that are.

use crate::face_set::Spread;
use crate::pick::ObjectFaces;
use crate::step::NO_FACES;
use crate::step::prelude::*;
use crate::workspace::spreading;

/// How far a face may lean and still be part of a flat region, unless that is set.
pub const FLAT_DEGREES: f64 = 5.0;

pub struct SpreadFaces(pub Spread);

pub(super) const FORMS: &[Form] = &[Form::new("spread-faces parts|flat [DEGREES]|grow|shrink|invert", parse)
    .summary("Change which faces of the selected objects are selected")
    .example("spread-faces flat 5")
    .menu(&[
        MenuItem::new(Menu::Faces, "Grow", "spread-faces grow")
            .keys(&["Plus", "Equals"])
            .hint("Add the faces round the selected ones")
            .only_if(|session| !session.faces().is_empty()),
        MenuItem::new(Menu::Faces, "Shrink", "spread-faces shrink")
            .keys(&["Minus"])
            .hint("Leave out the faces at their edge")
            .only_if(|session| !session.faces().is_empty()),
    ])];

const WAYS: [(&str, Spread); 5] = [
    ("parts", Spread::Parts),
    ("flat", Spread::FlatRegions(FLAT_DEGREES)),
    ("grow", Spread::Grow),
    ("shrink", Spread::Shrink),
    ("invert", Spread::Invert),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let mut spread = words.choice(&WAYS)?;
    if let Spread::FlatRegions(degrees) = &mut spread
        && !words.is_empty()
    {
        *degrees = words.within(0.0..=90.0, "degrees from 0 to 90")?;
    }
    Ok(SpreadFaces(spread).into())
}

impl Operation for SpreadFaces {
    fn line(&self) -> String {
        match self.0 {
            Spread::FlatRegions(degrees) => format!("spread-faces flat {degrees}"),
            spread => format!("spread-faces {}", name_in(&WAYS, spread)),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Allowed).pace(Pace::Slow("Selecting faces"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        ensure!(self.0 == Spread::Invert || !target.faces.is_empty(), NO_FACES);
        let sets = target.selected.objects.iter().zip(target.faces.sets_of(&target.selected.objects));
        let selected = sets.map(|(&object, set)| ObjectFaces { object, set }).collect();
        Ok(Effect::default().select_faces(spreading(target.scene(), selected, self.0)()))
    }
}
