//! Lining up the boxes of the selected nodes.

use crate::geometry::Aabb;
use crate::step::placing::subtree_bounds;
use crate::step::prelude::*;

pub struct Align {
    pub axis: Axis,
    pub side: BoxSide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxSide {
    Min,
    Centre,
    Max,
}

pub(super) const FORMS: &[Form] = &[Form::new("align AXIS min|centre|max", parse)
    .summary("Move each node until that side of its box meets the selection's")
    .example("align y min")
    .menu(&[
        MenuItem::new(Menu::Align, "Align lowest X", "align x min").only_if(has_two),
        MenuItem::new(Menu::Align, "Align centres in X", "align x centre").only_if(has_two),
        MenuItem::new(Menu::Align, "Align highest X", "align x max").only_if(has_two),
        MenuItem::new(Menu::Align, "Align lowest Y", "align y min").only_if(has_two),
        MenuItem::new(Menu::Align, "Align centres in Y", "align y centre").only_if(has_two),
        MenuItem::new(Menu::Align, "Align highest Y", "align y max").only_if(has_two),
        MenuItem::new(Menu::Align, "Align lowest Z", "align z min").only_if(has_two),
        MenuItem::new(Menu::Align, "Align centres in Z", "align z centre").only_if(has_two),
        MenuItem::new(Menu::Align, "Align highest Z", "align z max").only_if(has_two),
    ])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(Align { axis: words.choice(&AXES)?, side: words.choice(&SIDES)? }.into())
}

const SIDES: [(&str, BoxSide); 4] =
    [("min", BoxSide::Min), ("centre", BoxSide::Centre), ("max", BoxSide::Max), ("center", BoxSide::Centre)];

fn has_two(session: &Session) -> bool {
    session.document().selection().ids().len() >= 2
}

impl Operation for Align {
    fn line(&self) -> String {
        format!("align {} {}", name_in(&AXES, self.axis), name_in(&SIDES, self.side))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let tops = target.document.selected_tops();
        let place = |bounds: Aabb| match self.side {
            BoxSide::Min => bounds.min,
            BoxSide::Centre => bounds.center(),
            BoxSide::Max => bounds.max,
        };
        let boxes: Vec<_> = tops.iter().map(|&id| subtree_bounds(target.scene(), &[id])).collect();
        let goal = place(boxes.iter().copied().collect());
        let moves = boxes
            .into_iter()
            .map(|bounds| DAffine3::from_translation((goal - place(bounds)) * self.axis.unit()));
        Ok(Effect::edit(target.document.plan_places("Align", tops.into_iter().zip(moves).collect())?))
    }
}
