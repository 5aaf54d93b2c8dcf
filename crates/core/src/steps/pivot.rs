//! Setting the point about which each node turns.

use std::cell::LazyCell;

use crate::objects::bounds_of_each;
use crate::step::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetPivot {
    Centre,
    Bottom(Option<UpAxis>),
    /// The node's own.
    Origin,
    /// As it was before any was set.
    Default,
    Point(DVec3),
}

pub(super) const FORMS: &[Form] = &[Form::new("pivot centre|bottom|origin|default|X,Y,Z", parse)
    .summary("Set the point about which each node turns")
    .example("pivot bottom")
    .menu(&[
        MenuItem::new(Menu::Pivot, "Pivot at the centre", "pivot centre"),
        MenuItem::new(Menu::Pivot, "Pivot at the bottom", "pivot bottom {up}"),
        MenuItem::new(Menu::Pivot, "Pivot at its origin", "pivot origin")
            .hint("The zero of the object's own coordinates"),
        MenuItem::new(Menu::Pivot, "Reset the pivot", "pivot default")
            .hint("To the file's own, or else the centre"),
    ])];

const PIVOTS: [(&str, SetPivot); 5] = [
    ("centre", SetPivot::Centre),
    ("bottom", SetPivot::Bottom(None)),
    ("origin", SetPivot::Origin),
    ("default", SetPivot::Default),
    ("center", SetPivot::Centre),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    if words.has_vector() {
        return Ok(SetPivot::Point(words.vector()?).into());
    }
    Ok(match words.choice(&PIVOTS)? {
        SetPivot::Bottom(_) => SetPivot::Bottom(words.optional_choice(&UP_AXES)).into(),
        other => other.into(),
    })
}

impl Operation for SetPivot {
    fn line(&self) -> String {
        match *self {
            Self::Point(point) => format!("pivot {}", vector(point)),
            Self::Bottom(up) => format!("pivot bottom{}", up_name(up)),
            place => format!("pivot {}", name_in(&PIVOTS, place)),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let boxes = LazyCell::new(|| bounds_of_each(scene, target.nodes));
        let pivot = |id: NodeId| {
            let world = scene.placement(id).world;
            let bounds = || Some(boxes[&id]).filter(|bounds| !bounds.is_empty());
            let point = match *self {
                Self::Default => return None,
                Self::Origin => None,
                Self::Point(point) => Some(point),
                Self::Centre => bounds().map(|bounds| bounds.center()),
                Self::Bottom(up) => {
                    bounds().map(|bounds| bounds.center() - target.up(up).unit() * bounds.size() / 2.0)
                }
            };
            Some(point.map_or(DVec3::ZERO, |point| world.inverse().transform_point3(point)))
        };
        let pivots = target.nodes.iter().map(|&id| (id, pivot(id))).collect();
        Ok(Effect::edit(target.document.plan_pivots(pivots)?))
    }
}
