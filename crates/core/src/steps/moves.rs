//! Moving the selection: by an offset, to a point, or to the origin.

use crate::step::placing::world_pivot;
use crate::step::prelude::*;

pub struct Move(pub DVec3);

pub struct MoveTo(pub DVec3);

pub struct Centre;

pub(super) const FORMS: &[Form] = &[
    Form::new("move X,Y,Z", |words| Ok(Move(words.vector()?).into()))
        .summary("Move along the world's axes")
        .example("move 1,0,-2.5"),
    Form::new("move-to X,Y,Z", |words| Ok(MoveTo(words.vector()?).into()))
        .summary("Put each node's pivot at a point of the world")
        .example("move-to 4,0,2.5"),
    Form::new("centre", |_| Ok(Centre.into()))
        .summary("Move the centre of the selection's box to the origin; also spelled center")
        .menu(&[MenuItem::new(Menu::Place, "Centre on the origin", "centre")]),
];

impl Operation for Move {
    fn line(&self) -> String {
        format!("move {}", vector(self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_transform("Move", DAffine3::from_translation(self.0))?))
    }
}

impl Operation for MoveTo {
    fn line(&self) -> String {
        format!("move-to {}", vector(self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let way = |id| (id, DAffine3::from_translation(self.0 - world_pivot(target.scene(), id)));
        let moves = target.document.selected_tops().into_iter().map(way).collect();
        Ok(Effect::edit(target.document.plan_places("Move", moves)?))
    }
}

impl Operation for Centre {
    fn line(&self) -> String {
        "centre".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let delta = DAffine3::from_translation(-target.centre());
        Ok(Effect::edit(target.document.plan_transform("Centre", delta)?))
    }
}
