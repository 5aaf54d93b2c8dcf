//! The other version of a comparison, which a slider draws across the viewport from the left.

use std::sync::Arc;

use egui::{Align2, Color32, Painter, pos2};
use pluck_core::workspace::{OtherVersion, Session};
use pluck_render::Frame;

use super::screen::Screen;
use super::surface::Surface;
use crate::theme;

/// It has a renderer of its own, so that neither scene is uploaded again as the slider moves.
#[derive(Default)]
pub(super) struct OtherVersionView {
    shown: Option<(Arc<OtherVersion>, Surface)>,
}

impl OtherVersionView {
    /// `frame` is that of the scene itself.
    pub fn paint(
        &mut self,
        painter: &Painter,
        screen: &Screen,
        own: &Surface,
        session: &Session,
        frame: Frame,
    ) {
        let shows_changes = session.colouring().is_some_and(|colouring| colouring.changes.is_some());
        let wanted = session.other_version().filter(|_| shows_changes);
        self.shown.take_if(|(shown, _)| wanted.is_none_or(|wanted| !Arc::ptr_eq(shown, wanted)));
        let Some(other) = wanted.filter(|_| session.other_share > 0.0) else { return };
        let (_, surface) = self.shown.get_or_insert_with(|| (other.clone(), own.another()));

        let (scene, rect) = (other.document.scene(), screen.rect);
        let view = screen.view_of(scene.bounds(), session.viewpoint.camera).with_cut(session.viewpoint.cut);
        let Frame { up, ground, contours, mode, lighting, occlusion, shadows, .. } = frame;
        let colors = Some(other.colours.clone());
        let frame =
            Frame { up, ground, contours, mode, lighting, occlusion, shadows, colors, ..Frame::default() };
        let edge = rect.left() + rect.width() * session.other_share;
        surface.paint(&painter.with_clip_rect(rect.with_max_x(edge)), rect, scene, &view, frame);

        painter.vline(edge, rect.y_range(), (2.0, Color32::WHITE));
        let [left, right] = if other.step.is_newer { ["New", "Old"] } else { ["Old", "New"] };
        theme::paint_tag(painter, pos2(edge - 8.0, rect.top() + 12.0), Align2::RIGHT_TOP, left.into());
        theme::paint_tag(painter, pos2(edge + 8.0, rect.top() + 12.0), Align2::LEFT_TOP, right.into());
    }
}
