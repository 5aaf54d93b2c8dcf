//! Setting or changing one of the inspector's values.

use crate::document::{Change, Field};
use crate::step::prelude::*;

pub struct Adjust {
    pub field: Field,
    pub axis: Axis,
    pub change: Change,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("set position|rotation|scale AXIS VALUE [evenly]", |words| parse(words, Change::To))
        .summary("Set one of the inspector's values on each node; evenly keeps a scale's proportions")
        .example("set position y 0"),
    Form::new("adjust position|rotation|scale AXIS AMOUNT [evenly]", |words| parse(words, Change::By))
        .summary("Add to one of the inspector's values on each node")
        .example("adjust rotation y 15"),
];

const FIELDS: [(&str, Field); 3] =
    [("position", Field::Position), ("rotation", Field::Rotation), ("scale", Field::Scale)];

fn parse(words: &mut Arguments, change: fn(f64) -> Change) -> Parsed<Step> {
    let (field, axis, amount) = (words.choice(&FIELDS)?, words.choice(&AXES)?, words.number()?);
    let field = if field == Field::Scale && words.keyword("evenly") { Field::EvenScale } else { field };
    Ok(Adjust { field, axis, change: change(amount) }.into())
}

impl Operation for Adjust {
    fn line(&self) -> String {
        let (verb, amount) = match self.change {
            Change::To(value) => ("set", value),
            Change::By(amount) => ("adjust", amount),
        };
        let is_even = self.field == Field::EvenScale;
        let field = name_in(&FIELDS, if is_even { Field::Scale } else { self.field });
        format!("{verb} {field} {} {amount}{}", name_in(&AXES, self.axis), flag(is_even, "evenly"))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_adjust(self.field, self.axis, self.change)?))
    }
}
