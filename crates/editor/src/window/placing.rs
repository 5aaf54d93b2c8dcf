//! The steps that the Place menu's items stand for, as the view and the settings make them.

use glam::DVec3;
use pluck_core::step::{About, PivotPlace, Placing, Step};
use pluck_core::workspace::Session;

use crate::action::{ActionContext, NudgeDirection, Verb};

/// `None` for a verb that places nothing.
pub(super) fn step(verb: Verb, state: &ActionContext) -> Option<Step> {
    let (session, up) = (state.session, state.session.viewpoint.up);
    let placing = match verb {
        Verb::Nudge(way) => {
            return Some(Step::Move(axis_for(way, session) * state.snap_step(session.selected().pivot)));
        }
        Verb::Turn(degrees) => return Some(Step::Rotate { axis: up.unit(), degrees, about: state.about() }),
        Verb::Pivot(PivotPlace::Bottom(_)) => Placing::Pivot(PivotPlace::Bottom(Some(up))),
        Verb::Pivot(place) => Placing::Pivot(place),
        Verb::Align(axis, side) => Placing::Align { axis, side },
        Verb::Distribute { axis, by_gaps } => Placing::Distribute { axis, by_gaps },
        Verb::Mirror(axis) => Placing::Mirror {
            axis,
            about: if state.settings.each_pivot { About::Pivots } else { About::Centre },
        },
        Verb::Centre => Placing::Centre,
        Verb::LinearArray => Placing::Array {
            count: 3,
            offset: axis_for(NudgeDirection::Right, session) * session.selected().bounds.size(),
        },
        Verb::Replace => Placing::Replace { by: None, up: Some(up) },
        _ => return None,
    };
    Some(Step::Place(placing))
}

/// The world's axis that shows most nearly that way.
fn axis_for(way: NudgeDirection, session: &Session) -> DVec3 {
    let ([right, top, forward], sky) = (session.viewpoint.camera.axes(), session.viewpoint.up.unit());
    let nearest = |direction: DVec3| {
        let index = direction.abs().max_position();
        DVec3::AXES[index] * direction[index].signum()
    };
    let across = nearest(right.reject_from_normalized(sky));
    let (ahead, is_level) = (sky.cross(across), forward.dot(sky).abs() < 0.1);
    let (up_the_screen, other) = if is_level { (sky, ahead) } else { (ahead * ahead.dot(top).signum(), sky) };
    match way {
        NudgeDirection::Right => across,
        NudgeDirection::Left => -across,
        NudgeDirection::Up => up_the_screen,
        NudgeDirection::Down => -up_the_screen,
        NudgeDirection::Higher => other,
        NudgeDirection::Lower => -other,
    }
}
