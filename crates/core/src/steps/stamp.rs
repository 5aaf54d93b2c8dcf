//! Placing copies of a file's model.

use std::path::PathBuf;

use crate::step::placing::rotation;
use crate::step::prelude::*;

#[derive(Clone, PartialEq)]
pub struct StampPiece {
    pub path: PathBuf,
    /// Where the piece's origin goes.
    pub at: DVec3,
    /// Anticlockwise from above.
    pub degrees: f64,
    pub count: u32,
    /// From each copy to the next.
    pub spacing: DVec3,
    pub up: Option<UpAxis>,
}

pub(super) const FORMS: &[Form] =
    &[Form::new("stamp FILE [at X,Y,Z] [turn DEGREES] [row COUNT X,Y,Z] [y-up|z-up]", parse)
        .summary("Place a file's model, or a row of them, and select that. All its copies share their meshes")
        .example("stamp kit/road.glb at 2,0,0 turn 90 row 4 2,0,0")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let path = words.word("a file")?.into();
    let at = words.after("at", Arguments::vector)?.unwrap_or_default();
    let degrees = words.after("turn", Arguments::number)?.unwrap_or_default();
    let (count, spacing) =
        words.after("row", |words| Ok((words.count()?, words.vector()?)))?.unwrap_or((1, DVec3::ZERO));
    Ok(StampPiece { path, at, degrees, count, spacing, up: words.optional_choice(&UP_AXES) }.into())
}

impl StampPiece {
    /// Of each copy, in the world.
    pub fn places(&self, up: UpAxis) -> impl Iterator<Item = DAffine3> {
        let turn = rotation(self.up.unwrap_or(up).unit(), self.degrees);
        (0..self.count).map(move |index| {
            DAffine3::from_mat3_translation(turn, self.at + self.spacing * f64::from(index))
        })
    }
}

impl Operation for StampPiece {
    fn line(&self) -> String {
        let row = (self.count > 1).then(|| format!("{} {}", self.count, vector(self.spacing)));
        let options =
            optional("turn ", Some(self.degrees).filter(|&degrees| degrees != 0.0)) + &optional("row ", row);
        let path = self.path.to_string_lossy();
        format!("stamp {} at {}{options}{}", quote(&path), vector(self.at), up_name(self.up))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let step = self.clone();
        Ok(Effect::default().then(|workspace| workspace.stamp(step)))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        odd_path(&self.path)
    }
}
