//! Scaling the selection.

use crate::step::About;
use crate::step::placing::axes_of;
use crate::step::prelude::*;

#[derive(Clone, Copy)]
pub struct Scale {
    pub factors: DVec3,
    /// Whether the factors are along the active node's axes.
    pub local: bool,
    pub about: About,
}

pub(super) const FORMS: &[Form] = &[Form::new("scale FACTOR|X,Y,Z [local] [about X,Y,Z|each]", parse)
    .summary(
        "Scale together about the centre of the selection's box; local follows the last selected node's axes",
    )
    .example("scale 2")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let factors = if words.has_vector() { words.vector()? } else { DVec3::splat(words.number()?) };
    Ok(Scale { factors, local: words.keyword("local"), about: About::parse(words)? }.into())
}

impl Operation for Scale {
    fn line(&self) -> String {
        let is_even = self.factors == DVec3::splat(self.factors.x);
        let factors = if is_even { self.factors.x.to_string() } else { vector(self.factors) };
        format!("scale {factors}{}{}", flag(self.local, "local"), self.about)
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        self.about.apply(target, "Scale", |id| {
            let axes = if self.local { axes_of(target.scene(), id) } else { DMat3::IDENTITY };
            axes * DMat3::from_diagonal(self.factors) * axes.transpose()
        })
    }
}
