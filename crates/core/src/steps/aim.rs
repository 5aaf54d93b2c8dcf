//! Pointing lights, cameras and other nodes at a place.

use crate::step::placing::{axes_of, looking_along};
use crate::step::prelude::*;

pub struct Aim {
    pub at: DVec3,
    pub from: Option<DVec3>,
    pub up: Option<UpAxis>,
}

pub(super) const FORMS: &[Form] = &[Form::new("aim X,Y,Z [from X,Y,Z] [y-up|z-up]", parse)
    .summary("Turn each selected light, camera or other node so that its -Z axis points at a place")
    .example("aim 0,0,-4 from 2,3,0")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let at = words.vector()?;
    let from = words.after("from", Arguments::vector)?;
    Ok(Aim { at, from, up: words.optional_choice(&UP_AXES) }.into())
}

impl Operation for Aim {
    fn line(&self) -> String {
        format!("aim {}{}{}", vector(self.at), optional("from ", self.from.map(vector)), up_name(self.up))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let aimed = |id| {
            let origin = scene.placement(id).world.translation;
            let from = self.from.unwrap_or(origin);
            let after =
                DAffine3::from_mat3_translation(looking_along(self.at - from, target.up(self.up))?, from);
            Ok((id, after * DAffine3::from_mat3_translation(axes_of(scene, id), origin).inverse()))
        };
        let moves = target.document.selected_tops().into_iter().map(aimed).collect::<Result<_>>()?;
        Ok(Effect::edit(target.document.plan_places("Aim", moves)?))
    }
}
