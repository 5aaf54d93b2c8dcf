//! Repeating the selection in a row, or round a centre.

use crate::geometry::about;
use crate::step::placing::{check_memory, rotation};
use crate::step::prelude::*;

#[derive(Clone, Copy)]
pub struct Array {
    pub count: u32,
    pub layout: ArrayLayout,
}

#[derive(Clone, Copy)]
pub enum ArrayLayout {
    /// Each is this far from the last.
    Row(DVec3),
    /// `degrees` is from the first to the last, but for a full turn.
    Ring { axis: Axis, centre: DVec3, degrees: f64 },
}

pub(super) const FORMS: &[Form] = &[
    Form::new("array COUNT X,Y,Z", |words| {
        Ok(Array { count: words.count()?, layout: ArrayLayout::Row(words.vector()?) }.into())
    })
    .summary("Make that many in all, each that far from the last, and select them")
    .example("array 4 0,0,2"),
    Form::new("radial-array COUNT AXIS [about X,Y,Z] [over DEGREES]", parse_ring)
        .summary("Make that many in all round a full circle, or over an arc, and select them")
        .example("radial-array 6 y about 0,0,0"),
];

fn parse_ring(words: &mut Arguments) -> Parsed<Step> {
    let (count, axis) = (words.count()?, words.choice(&AXES)?);
    let centre = words.after("about", Arguments::vector)?.unwrap_or_default();
    let degrees = words.after("over", Arguments::number)?.unwrap_or(360.0);
    Ok(Array { count, layout: ArrayLayout::Ring { axis, centre, degrees } }.into())
}

impl Operation for Array {
    fn line(&self) -> String {
        match self.layout {
            ArrayLayout::Row(offset) => format!("array {} {}", self.count, vector(offset)),
            ArrayLayout::Ring { axis, centre, degrees } => {
                let over = optional("over ", (degrees != 360.0).then_some(degrees));
                format!("radial-array {} {} about {}{over}", self.count, name_in(&AXES, axis), vector(centre))
            }
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed).pace(Pace::SlowIfMany("Making copies"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        check_memory(target.document.selected_subtrees().len().saturating_mul(self.count as usize))?;
        let delta = |index: u32| match self.layout {
            ArrayLayout::Row(offset) => DAffine3::from_translation(offset * f64::from(index)),
            ArrayLayout::Ring { axis, centre, degrees } => {
                let gaps = if degrees.abs() == 360.0 { self.count } else { self.count - 1 };
                about(centre, rotation(axis.unit(), degrees * f64::from(index) / f64::from(gaps)))
            }
        };
        Ok(Effect::edit(target.document.plan_array(&(1..self.count).map(delta).collect::<Vec<_>>())?))
    }
}
