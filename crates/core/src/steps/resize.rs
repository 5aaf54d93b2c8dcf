//! Scaling the selection to a size.

use crate::geometry::Aabb;
use crate::step::placing::{along_axes, size_axes};
use crate::step::prelude::*;
use crate::step::{About, Update};
use crate::units::Unit;

pub struct Resize {
    pub axis: Axis,
    pub length: f64,
    pub evenly: bool,
    /// What the scene is in from then on.
    pub unit: Option<Unit>,
}

pub(super) const FORMS: &[Form] = &[Form::new("resize AXIS LENGTH [evenly] [unit UNIT]", parse)
    .summary(
        "Scale to a size: one node along its own axis, several along the world's; and state the scene's unit",
    )
    .example("resize y 2.1 evenly")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let (axis, length, evenly) = (words.choice(&AXES)?, words.length()?, words.keyword("evenly"));
    let unit = words.after("unit", |words| words.choice(&Unit::ALL.map(|unit| (unit.symbol, unit))))?;
    Ok(Resize { axis, length, evenly, unit }.into())
}

impl Operation for Resize {
    fn line(&self) -> String {
        let unit = optional("unit ", self.unit.map(|unit| unit.symbol));
        format!("resize {} {}{}{unit}", name_in(&AXES, self.axis), self.length, flag(self.evenly, "evenly"))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Self { axis, length, evenly, unit } = *self;
        ensure!(length > 0.0, "A size must be above 0.");
        let (axes, mut bounds) = (size_axes(target.document), Aabb::EMPTY);
        target.scene().for_objects(target.selected.counted.iter().copied(), |_, shape, placement| {
            bounds = bounds.union(shape.mesh.bounds_after(&along_axes(&axes, &placement.world)));
        });
        let side = bounds.size()[axis.index()];
        ensure!(side > bounds.diagonal() * 1e-9, "The selection has no size along {axis:?}.");
        let factors = if evenly {
            DVec3::splat(length / side)
        } else {
            DVec3::ONE + axis.unit() * (length / side - 1.0)
        };
        let fixed = if target.nodes.len() == 1 { About::Pivots } else { About::Centre };
        let mut effect =
            fixed.apply(target, "Resize", |_| axes * DMat3::from_diagonal(factors) * axes.transpose())?;
        if let Some(unit) = unit
            && let Some(Update::Edit(plan)) = effect.update.take()
        {
            effect = Effect::edit(plan.with_unit(Some(unit.metres()))?);
        }
        // All that there is to see would otherwise be lost from view, or fill it.
        let is_all = target.selected.objects.len() >= target.scene().octree().len();
        Ok(if is_all && !(0.5..=2.0).contains(&(length / side)) {
            effect.report(Outcome::Converted)
        } else {
            effect
        })
    }
}
