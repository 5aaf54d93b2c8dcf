//! Turning sections on and off, and looking at them.

use pluck_core::camera::{Cut, CutShape, Section, Side};
use pluck_core::geometry::Aabb;
use pluck_core::workspace::Session;

/// Ends a section of any shape, or starts a level one through the middle of the scene.
pub(super) fn toggle_plane(session: &mut Session) {
    let axis = session.viewpoint.up.axis();
    let section =
        Section { axis, position: session.scene().bounds().center()[axis.index()], keep_above: false };
    let cut = session.viewpoint.cut.xor(Some(Cut::filled(CutShape::Axis(section))));
    session.viewpoint.cut = cut;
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
    let mut cut = session.viewpoint.cut;
    cut.iter_mut().for_each(|cut| cut.is_filled ^= true);
    session.viewpoint.cut = cut;
}

/// Looks straight at the cut, or at the side of a box that is most nearly in front, and frames it.
pub(super) fn face(session: &mut Session, aspect: f64) {
    let Some(cut) = session.viewpoint.cut else { return };
    let (mut camera, up) = (session.viewpoint.camera, session.viewpoint.up);
    let ways = cut.planes().into_iter().map(|plane| plane.normal);
    let Some(forward) = ways.max_by(|a, b| a.dot(camera.axes()[2]).total_cmp(&b.dot(camera.axes()[2])))
    else {
        return;
    };
    camera.eye = camera.target - forward * camera.focus_distance();
    camera.up = if forward.dot(up.unit()).abs() > 0.999 { Side::Back.direction(up) } else { up.unit() };
    camera.set_orthographic(true);

    let slices = session.scene().slices(&cut);
    let cut_lines =
        slices.objects().into_iter().flat_map(|id| slices.of(id)).flat_map(|slice| slice.segments());
    let bounds = Some(Aabb::of_points(cut_lines.flatten())).filter(|bounds| !bounds.is_empty());
    // With room for dimensions round it.
    let bounds =
        bounds.map_or(session.scene().bounds(), |bounds| Aabb::around(bounds.center(), bounds.size() * 0.62));
    camera.frame(bounds, aspect);
    session.viewpoint.camera = camera;
}
