//! Mirroring the selection.

use crate::step::About;
use crate::step::prelude::*;

pub struct Mirror {
    pub axis: Axis,
    pub about: About,
}

pub(super) const FORMS: &[Form] = &[Form::new("mirror AXIS [about X,Y,Z|each]", parse)
    .summary("Mirror together about the centre of the selection's box; faces still point outward")
    .example("mirror x")
    .menu(&[
        MenuItem::new(Menu::Mirror, "Mirror in X", "mirror x {each}"),
        MenuItem::new(Menu::Mirror, "Mirror in Y", "mirror y {each}"),
        MenuItem::new(Menu::Mirror, "Mirror in Z", "mirror z {each}"),
    ])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(Mirror { axis: words.choice(&AXES)?, about: About::parse(words)? }.into())
}

impl Operation for Mirror {
    fn line(&self) -> String {
        format!("mirror {}{}", name_in(&AXES, self.axis), self.about)
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        self.about.apply(target, "Mirror", |_| DMat3::from_diagonal(DVec3::ONE - 2.0 * self.axis.unit()))
    }
}
