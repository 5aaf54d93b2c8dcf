//! Scaling the selection to a size.

use crate::geometry::Aabb;
use crate::step::About;
use crate::step::placing::{along_axes, size_axes};
use crate::step::prelude::*;

pub struct Resize {
    pub axis: Axis,
    pub length: f64,
    pub evenly: bool,
}

pub(super) const FORMS: &[Form] = &[Form {
    usage: "resize AXIS LENGTH [evenly]",
    summary: "Scale to a size: one node along its own axis, several along the world's",
    example: "resize y 2.1 evenly",
    parse,
    menu: &[],
}];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(Resize { axis: words.choice(&AXES)?, length: words.length()?, evenly: words.keyword("evenly") }.into())
}

impl Operation for Resize {
    fn line(&self) -> String {
        format!("resize {} {}{}", name_in(&AXES, self.axis), self.length, flag(self.evenly, "evenly"))
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Selection, locks: Locks::Selected, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Self { axis, length, evenly } = *self;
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
        fixed.apply(target, "Resize", |_| axes * DMat3::from_diagonal(factors) * axes.transpose())
    }
}
