//! The steps of the Place menu's items that go by the view.

use glam::DVec3;
use pluck_core::steps::{Array, ArrayLayout, Move};
use pluck_core::workspace::Session;

use crate::action::{ActionContext, NudgeDirection};

pub(super) fn nudge(way: NudgeDirection, state: &ActionContext) -> Move {
    Move(axis_for(way, state.session) * state.snap_step(state.session.selected().pivot))
}

pub(super) fn side_by_side(session: &Session) -> Array {
    let offset = axis_for(NudgeDirection::Right, session) * session.selected().bounds.size();
    Array { count: 3, layout: ArrayLayout::Row(offset) }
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
