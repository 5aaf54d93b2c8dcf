//! Mirroring the selection.

use crate::step::About;
use crate::step::prelude::*;

pub struct Mirror {
    pub axis: Axis,
    pub about: About,
}

pub(super) const FORMS: &[Form] = &[Form {
    usage: "mirror AXIS [about X,Y,Z|each]",
    summary: "Mirror together about the centre of the selection's box; faces still point outward",
    example: "mirror x",
    parse: |words| Ok(Mirror { axis: words.choice(&AXES)?, about: About::parse(words)? }.into()),
    menu: &[
        MenuItem::new(Menu::Mirror, "Mirror in X", "mirror x {each}"),
        MenuItem::new(Menu::Mirror, "Mirror in Y", "mirror y {each}"),
        MenuItem::new(Menu::Mirror, "Mirror in Z", "mirror z {each}"),
    ],
}];

impl Operation for Mirror {
    fn line(&self) -> String {
        format!("mirror {}{}", name_in(&AXES, self.axis), self.about)
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Selection, locks: Locks::Selected, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        self.about.apply(target, "Mirror", |_| DMat3::from_diagonal(DVec3::ONE - 2.0 * self.axis.unit()))
    }
}
