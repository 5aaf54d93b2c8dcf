//! Changing which faces are selected, from those that are.

use crate::face_set::Spread;
use crate::pick::ObjectFaces;
use crate::step::NO_FACES;
use crate::step::prelude::*;
use crate::workspace::spreading;

/// How far a face may lean and still be part of a flat region, unless that is set.
pub const FLAT_DEGREES: f64 = 5.0;

pub struct SpreadFaces(pub Spread);

pub(super) const FORMS: &[Form] = &[Form {
    usage: "spread-faces parts|flat [DEGREES]|grow|shrink|invert",
    summary: "Change which faces of the selected objects are selected",
    example: "spread-faces flat 5",
    parse,
    menu: &[
        MenuItem::new(Menu::Faces, "Grow", "spread-faces grow")
            .keys(&["Plus", "Equals"])
            .hint("Add the faces round the selected ones")
            .only_if(|session| !session.faces().is_empty()),
        MenuItem::new(Menu::Faces, "Shrink", "spread-faces shrink")
            .keys(&["Minus"])
            .hint("Leave out the faces at their edge")
            .only_if(|session| !session.faces().is_empty()),
    ],
}];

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
        let wrong = words.expected("degrees from 0 to 90");
        *degrees = words.number().ok().filter(|degrees| (0.0..=90.0).contains(degrees)).ok_or(wrong)?;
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
        Rules {
            needs: Needs::Objects,
            locks: Locks::Allowed,
            losses: None,
            pace: Pace::Slow("Selecting faces"),
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        ensure!(self.0 == Spread::Invert || !target.faces.is_empty(), NO_FACES);
        let sets = target.selected.objects.iter().zip(target.faces.sets_of(&target.selected.objects));
        let faces = spreading(
            target.scene(),
            sets.map(|(&object, set)| ObjectFaces { object, set }).collect(),
            self.0,
        )();
        Ok(Effect::default().then(|workspace| workspace.session.set_faces(faces)))
    }
}
