//! Turning the selection so that one of its faces lies on the ground.

use glam::DQuat;

use crate::geometry::about;
use crate::step::placing::denoised;
use crate::step::prelude::*;

/// `normal` and `point` are those of a face, and `ground` is a height.
pub struct LayFlat {
    pub normal: DVec3,
    pub point: DVec3,
    pub ground: f64,
    pub up: Option<UpAxis>,
}

pub(super) const FORMS: &[Form] = &[Form::new("lay-flat NORMAL at X,Y,Z [on HEIGHT] [y-up|z-up]", parse)
    .summary("Turn the selection so that the face with this normal, at this point, lies on the ground")
    .example("lay-flat 1,0,0 at 2,1,0 on 0")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let no_direction = words.expected("a normal that is not 0,0,0");
    let normal = words.vector()?;
    normal.try_normalize().ok_or(no_direction)?;
    let point = words.required("at", Arguments::vector)?;
    let ground = words.after("on", Arguments::number)?.unwrap_or(0.0);
    Ok(LayFlat { normal, point, ground, up: words.optional_choice(&UP_AXES) }.into())
}

impl Operation for LayFlat {
    fn line(&self) -> String {
        let Self { normal, point, ground, up } = *self;
        format!("lay-flat {} at {} on {ground}{}", vector(normal), vector(point), up_name(up))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let up = target.up(self.up).unit();
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(self.normal.normalize(), -up));
        let turn = about(target.centre(), denoised(turn));
        let fall = up * (self.ground - turn.transform_point3(self.point).dot(up));
        Ok(Effect::edit(target.document.plan_transform("Lay flat", DAffine3::from_translation(fall) * turn)?))
    }
}
