//! Turning sections on and off, and looking at them.

use pluck_core::building;
use pluck_core::camera::{Cut, CutShape, Section};
use pluck_core::workspace::Session;

/// Ends a section of any shape, or starts a level one through the middle of the scene.
pub(super) fn toggle_plane(session: &mut Session) {
    let axis = session.viewpoint.up.axis();
    let section =
        Section { axis, position: session.scene().bounds().center()[axis.index()], keep_above: false };
    session.viewpoint.cut = session.viewpoint.cut.xor(Some(Cut::filled(CutShape::Axis(section))));
}

/// A little larger than the selection or the scene, so that it cuts nothing of that yet.
pub(super) fn fit_box(session: &mut Session) {
    let bounds = Some(session.selected().bounds)
        .filter(|bounds| !bounds.is_empty())
        .unwrap_or(session.scene().bounds());
    let margin = bounds.diagonal() * 0.02;
    let (shape, cut) =
        (CutShape::Box { min: bounds.min - margin, max: bounds.max + margin }, session.viewpoint.cut);
    if margin > 0.0 {
        session.viewpoint.cut = Some(cut.map_or(Cut::filled(shape), |cut| cut.with_shape(shape)));
    }
}

pub(super) fn toggle_fill(session: &mut Session) {
    if let Some(cut) = &mut session.viewpoint.cut {
        cut.is_filled ^= true;
    }
}

/// Looks straight at the cut, or at the side of a box that is most nearly in front, and frames it.
pub(super) fn face(session: &mut Session, aspect: f64) {
    let Some(cut) = session.viewpoint.cut else { return };
    let (forward, up) = (session.viewpoint.camera.axes()[2], session.viewpoint.up);
    session.viewpoint.camera = building::camera_facing(session.scene(), &cut, forward, up, aspect);
}
