//! Adding a simple solid.

use crate::ops::Solid;
use crate::step::prelude::*;

pub struct Add {
    pub solid: Solid,
    pub at: DVec3,
    pub size: f64,
    pub up: Option<UpAxis>,
}

pub(super) const FORMS: &[Form] = &[Form {
    usage: "add SOLID [at X,Y,Z] [size SIZE] [y-up|z-up]",
    summary: "Add a cube, sphere, cylinder or plane, and select it",
    example: "add cube at 0,1,0 size 2",
    parse,
    menu: &[],
}];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(Add {
        solid: words.choice(&Solid::ALL.map(|solid| (solid.name(), solid)))?,
        at: words.after("at", Arguments::vector)?.unwrap_or_default(),
        size: words.after("size", Arguments::number)?.unwrap_or(1.0),
        up: words.optional_choice(&UP_AXES),
    }
    .into())
}

impl Operation for Add {
    fn line(&self) -> String {
        let solid = self.solid.name().to_lowercase();
        format!("add {solid} at {} size {}{}", vector(self.at), self.size, up_name(self.up))
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Nothing, locks: Locks::Allowed, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let transform = DAffine3::from_translation(self.at) * DAffine3::from_scale(DVec3::splat(self.size));
        Ok(Effect::edit(target.document.plan_solid(self.solid, target.up(self.up), transform)?))
    }
}
