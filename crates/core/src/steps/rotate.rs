//! Turning the selection.

use crate::step::About;
use crate::step::placing::rotation;
use crate::step::prelude::*;

#[derive(Clone, Copy)]
pub struct Rotate {
    pub axis: DVec3,
    pub degrees: f64,
    pub about: About,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("rotate AXIS|X,Y,Z DEGREES [about X,Y,Z|each]", parse)
        .summary("Turn together by the right-hand rule, about the centre of the selection's box; or each about its pivot")
        .example("rotate y 90"),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let no_direction = words.expected("an axis that is not 0,0,0");
    let axis = if words.has_vector() { words.vector()? } else { words.choice(&AXES)?.unit() };
    axis.try_normalize().ok_or(no_direction)?;
    Ok(Rotate { axis, degrees: words.number()?, about: About::parse(words)? }.into())
}

impl Operation for Rotate {
    fn line(&self) -> String {
        let named = AXES.iter().find(|(_, named)| named.unit() == self.axis);
        let axis = named.map_or_else(|| vector(self.axis), |(name, _)| (*name).into());
        format!("rotate {axis} {}{}", self.degrees, self.about)
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        self.about.apply(target, "Rotate", |_| rotation(self.axis, self.degrees))
    }
}
