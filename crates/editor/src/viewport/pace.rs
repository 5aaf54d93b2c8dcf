//! When a slow adapter draws a quick draft, and when the exact picture.

use std::time::Duration;

use pluck_core::camera::View;
use pluck_core::scene::{Revision, Scene};
use pluck_render::{Detail, Lighting, Work};

use super::throttle::{Throttle, TimedFrame};

/// How long things must stand still, in seconds.
const REST: f64 = 0.2;

pub(super) struct Pace {
    view: Option<View>,
    /// What a drag other than the camera's may change.
    dragged: Option<(Revision, Lighting)>,
    motion: Motion,
    /// Whether the scene and the view are still as they were opened.
    is_untouched: bool,
    throttle: Throttle,
    /// When the last frame began, if it drew something that had moved.
    moved_at: Option<f64>,
    /// How long such a frame took. It counts once things move again, so that a still draft stays as it is.
    frame_time: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    AtRest,
    /// The last frame was different, or the button that made it so is still down.
    Moving,
    StillSince(f64),
}

pub(super) struct Moment<'a> {
    pub context: &'a egui::Context,
    pub scene: &'a Scene,
    pub view: &'a View,
    pub lighting: &'a Lighting,
    pub is_loading: bool,
    /// What the renderer has done up to this frame.
    pub work: Work,
}

/// What a frame should draw.
pub(super) enum Plan {
    Exact,
    Draft(Detail),
    /// A further slice of the exact picture.
    Refine(Detail),
}

impl Pace {
    pub fn new(is_software: bool) -> Self {
        let throttle = Throttle::new(is_software);
        Self {
            view: None,
            dragged: None,
            motion: Motion::AtRest,
            is_untouched: true,
            throttle,
            moved_at: None,
            frame_time: None,
        }
    }

    pub fn plan(&mut self, Moment { context, scene, view, lighting, is_loading, work }: Moment) -> Plan {
        let (now, is_down) = context.input(|input| (input.time, input.pointer.any_down()));
        let dragged = Some((scene.revision(), lighting.clone()));
        let has_changed = std::mem::replace(&mut self.dragged, dragged.clone()) != dragged;
        let is_dragged = has_changed && (is_down || scene.is_moving());
        let is_first = self.view.is_none();
        let has_moved = self.view.replace(*view) != Some(*view) || is_dragged;
        self.is_untouched &= is_first || !(has_moved || has_changed);

        self.frame_time = self.moved_at.take().map(|start| now - start).or(self.frame_time);
        // Textures that are being uploaded would be taken for a slow adapter.
        if has_moved && !is_loading {
            if let Some(seconds) = self.frame_time.take() {
                self.throttle.learn_from(TimedFrame { seconds, work, view });
            }
            // The next frame then comes as soon as this one allows, which times it.
            self.moved_at = Some(now);
            context.request_repaint();
        }
        let Some(detail) = self.throttle.detail(scene.totals().primitives()) else { return Plan::Exact };

        self.motion = match self.motion {
            // Nothing has moved yet, so the exact picture needn't wait for a rest.
            _ if is_first && !is_loading => Motion::StillSince(now - REST),
            _ if has_moved || is_loading => Motion::Moving,
            Motion::Moving if !is_down => Motion::StillSince(now),
            Motion::StillSince(since) if now - since >= REST => Motion::AtRest,
            unchanged => unchanged,
        };
        match self.motion {
            // Each frame also pays for the window's own pass, and nobody is at work yet to notice longer ones.
            Motion::AtRest if self.is_untouched => {
                return Plan::Refine(Detail { slice: 4 * detail.slice, ..detail });
            }
            Motion::AtRest => return Plan::Refine(detail),
            Motion::Moving if is_down => {}
            Motion::Moving => context.request_repaint(),
            Motion::StillSince(since) => {
                context.request_repaint_after(Duration::from_secs_f64((since + REST - now).max(0.0)))
            }
        }
        Plan::Draft(detail)
    }

    pub fn is_at_rest(&self) -> bool {
        self.motion == Motion::AtRest
    }
}
