//! Finds the most detail with which an adapter holds its frame rate while things move.

use pluck_core::camera::View;
use pluck_render::{Detail, Work};

/// In seconds.
const WANTED_FRAME: f64 = 0.04;
const SLOW_FRAME: f64 = 0.045;
/// A hardware adapter draws everything until this many frames in a row have been slow. Fewer may only
/// have waited for shaders.
const SLOW_FRAMES: u32 = 5;
/// Detail comes back only after this many quick frames in a row, so that it doesn't flicker.
const QUICK_FRAMES: u32 = 6;
/// A graphics card gets a larger scene in one frame only once it has shown that it is up to that.
const MOST_UNTRIED: usize = 30_000_000;
/// After this many quick drafts that left nothing out, a graphics card tries the exact picture again.
const FIRST_PATIENCE: u32 = 30;
const FEWEST_PRIMITIVES: usize = 40_000;
const RESOLUTIONS: [f64; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// A draft keeps at least this many pixels to each of the screen's points.
const COARSEST: f64 = 0.5;
/// A triangle costs about as much as this many pixels.
const PIXELS_PER_TRIANGLE: f64 = 2.0;

pub struct TimedFrame<'a> {
    pub seconds: f64,
    pub work: Work,
    pub view: &'a View,
}

pub struct Throttle {
    /// `None` for as long as the adapter draws the exact picture quickly enough.
    detail: Option<Detail>,
    slow_frames: u32,
    quick_frames: u32,
    /// The quick drafts in a row that left nothing out.
    whole_drafts: u32,
    /// How many of those it takes. A software adapter never goes back to the exact picture.
    patience: Option<u32>,
    /// The primitives that may be tried in one frame.
    most_tried: usize,
}

impl Throttle {
    pub fn new(is_software: bool) -> Self {
        Self {
            detail: is_software.then(Detail::default),
            slow_frames: 0,
            quick_frames: 0,
            whole_drafts: 0,
            patience: (!is_software).then_some(FIRST_PATIENCE),
            most_tried: MOST_UNTRIED,
        }
    }

    /// For a scene of that many primitives.
    pub fn detail(&mut self, primitives: usize) -> Option<Detail> {
        if primitives > self.most_tried {
            self.detail.get_or_insert(Detail::FOR_HARDWARE);
        } else if let Some(patience) =
            self.patience.as_mut().filter(|patience| self.whole_drafts >= **patience)
        {
            // Each try that fails costs some slow frames, so the next comes later.
            *patience = patience.saturating_mul(4);
            self.detail = None;
            self.whole_drafts = 0;
        }
        self.detail
    }

    pub fn learn_from(&mut self, frame: TimedFrame) {
        self.slow_frames = if frame.seconds > SLOW_FRAME { self.slow_frames + 1 } else { 0 };
        self.quick_frames = if frame.seconds < WANTED_FRAME * 0.8 { self.quick_frames + 1 } else { 0 };
        let Some(detail) = &mut self.detail else {
            if self.slow_frames == SLOW_FRAMES {
                // Doing without shadows and occlusion may be enough.
                let primitives = Detail::default().primitives.max(frame.work.triangles);
                self.detail = Some(Detail { primitives, ..Detail::default() });
                self.slow_frames = 0;
            }
            return;
        };
        if self.quick_frames > 0 && !frame.work.is_reduced && detail.resolution == 1.0 {
            self.whole_drafts += 1;
            self.most_tried = self.most_tried.max(frame.work.triangles * 2);
        } else {
            self.whole_drafts = 0;
        }
        if self.slow_frames == 2 {
            self.slow_frames = 0;
            lower(detail, &frame);
        } else if self.quick_frames == QUICK_FRAMES {
            self.quick_frames = 0;
            raise(detail, &frame);
        }
        detail.slice = Detail::default().slice.max(detail.primitives);
    }
}

/// Takes from whichever of geometry and pixels costs more.
fn lower(detail: &mut Detail, frame: &TimedFrame) {
    let pixels = frame.view.size().as_dvec2().element_product() * detail.resolution.powi(2);
    let triangles = frame.work.triangles;
    let is_geometry_dearer =
        triangles as f64 * PIXELS_PER_TRIANGLE > pixels && detail.primitives > FEWEST_PRIMITIVES;
    let coarser = RESOLUTIONS.into_iter().find(|&resolution| resolution < detail.resolution);
    match coarser.filter(|resolution| resolution * frame.view.scale_factor() >= COARSEST) {
        Some(coarser) if !is_geometry_dearer => detail.resolution = coarser,
        _ => {
            let drawn = if is_geometry_dearer { triangles.min(detail.primitives) } else { detail.primitives };
            let share = (WANTED_FRAME / frame.seconds).clamp(0.25, 0.7);
            detail.primitives = ((drawn as f64 * share) as usize).max(FEWEST_PRIMITIVES);
        }
    }
}

fn raise(detail: &mut Detail, frame: &TimedFrame) {
    let finer = RESOLUTIONS.into_iter().rfind(|&resolution| resolution > detail.resolution);
    match finer {
        // A step may double the pixels.
        Some(finer) if frame.seconds < WANTED_FRAME * 0.6 => detail.resolution = finer,
        _ if frame.work.is_reduced => {
            detail.primitives = (detail.primitives as f64 * (WANTED_FRAME / frame.seconds).min(2.0)) as usize
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use pluck_core::camera::Camera;
    use pluck_core::geometry::Aabb;

    use super::*;

    const TRIANGLES: usize = 20_000_000;

    /// Runs a made-up adapter, whose costs are in nanoseconds. Returns the last frame's seconds.
    fn orbit(throttle: &mut Throttle, frames: u32, per_triangle: f64, per_pixel: f64) -> f64 {
        let view = View::new(Camera::default(), UVec2::new(1600, 1000), Aabb::EMPTY);
        let mut seconds = 0.0;
        for _ in 0..frames {
            let (mut work, detail) = (Work::default(), throttle.detail(TRIANGLES));
            work.triangles = detail.map_or(TRIANGLES, |detail| detail.primitives.min(TRIANGLES));
            work.is_reduced = work.triangles < TRIANGLES;
            let pixels = 1.6e6 * detail.map_or(1.0, |detail| detail.resolution.powi(2));
            seconds = (work.triangles as f64 * per_triangle + pixels * per_pixel) * 1e-9;
            throttle.learn_from(TimedFrame { seconds, work, view: &view });
        }
        seconds
    }

    #[test]
    fn a_fast_adapter_drops_nothing_even_after_a_few_slow_frames() {
        let mut throttle = Throttle::new(false);
        orbit(&mut throttle, SLOW_FRAMES - 1, 100.0, 1.0);
        orbit(&mut throttle, 100, 0.5, 1.0);
        assert_eq!(throttle.detail(TRIANGLES), None);
    }

    #[test]
    fn a_card_goes_back_to_the_exact_picture_after_a_slow_spell() {
        let mut throttle = Throttle::new(false);
        orbit(&mut throttle, 10, 100.0, 1.0);
        assert!(throttle.detail(TRIANGLES).is_some());
        orbit(&mut throttle, 100, 0.5, 1.0);
        assert_eq!(throttle.detail(TRIANGLES), None);
    }

    #[test]
    fn a_card_starts_a_huge_scene_with_drafts() {
        assert_eq!(Throttle::new(false).detail(TRIANGLES), None);
        assert_eq!(Throttle::new(false).detail(10 * TRIANGLES), Some(Detail::FOR_HARDWARE));
    }

    #[test]
    fn a_slow_adapter_drops_what_it_must_and_no_more() {
        for (is_software, per_triangle, per_pixel) in
            [(false, 10.0, 2.0), (false, 3.0, 30.0), (true, 100.0, 50.0)]
        {
            let mut throttle = Throttle::new(is_software);
            let seconds = orbit(&mut throttle, 60, per_triangle, per_pixel);
            assert!((WANTED_FRAME * 0.7..=SLOW_FRAME).contains(&seconds), "{seconds} at {per_triangle}");
        }
    }

    #[test]
    fn detail_comes_back_when_frames_get_cheaper() {
        let mut throttle = Throttle::new(true);
        orbit(&mut throttle, 30, 1000.0, 1000.0);
        let least = throttle.detail(TRIANGLES).unwrap();
        assert_eq!((least.resolution, least.primitives), (0.5, FEWEST_PRIMITIVES));
        orbit(&mut throttle, 100, 0.5, 1.0);
        let most = throttle.detail(TRIANGLES).unwrap();
        assert!(most.resolution == 1.0 && most.primitives >= TRIANGLES);
    }
}
