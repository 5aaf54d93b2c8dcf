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

pub(super) const FORMS: &[Form] = &[Form {
    usage: "lay-flat NORMAL at X,Y,Z [on HEIGHT] [y-up|z-up]",
    summary: "Turn the selection so that the face with this normal, at this point, lies on the ground",
    example: "lay-flat 1,0,0 at 2,1,0 on 0",
    parse,
    menu: &[],
}];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let no_direction = words.expected("a normal that is not 0,0,0");
    let normal = words.vector()?;
    normal.try_normalize().ok_or(no_direction)?;
    Ok(LayFlat {
        normal,
        point: words.required("at", Arguments::vector)?,
        ground: words.after("on", Arguments::number)?.unwrap_or(0.0),
        up: words.optional_choice(&UP_AXES),
    }
    .into())
}

impl Operation for LayFlat {
    fn line(&self) -> String {
        format!(
            "lay-flat {} at {} on {}{}",
            vector(self.normal),
            vector(self.point),
            self.ground,
            up_name(self.up)
        )
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Selection, locks: Locks::Selected, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let up = target.up(self.up).unit();
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(self.normal.normalize(), -up));
        let turn = about(target.centre(), denoised(turn));
        let fall = up * (self.ground - turn.transform_point3(self.point).dot(up));
        Ok(Effect::edit(target.document.plan_transform("Lay flat", DAffine3::from_translation(fall) * turn)?))
    }
}
