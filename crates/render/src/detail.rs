use pluck_model::camera::View;
use pluck_scene::scene::Scene;

/// A draft's targets are held beside those of the exact picture, so it has no more pixels than this.
const MOST_PIXELS: f64 = 1.4e6;

/// How much one frame of a window may draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// The triangles, lines and points that a draft may give the GPU. A very tight budget can be
    /// exceeded, since nothing in view is left out.
    pub primitives: usize,
    /// A draft's width and height, as a share of the view's.
    pub resolution: f64,
    /// The primitives in each slice of the exact picture.
    pub slice: usize,
}

impl Default for Detail {
    /// What suits a software adapter.
    fn default() -> Self {
        Self { primitives: 150_000, resolution: 1.0, slice: 150_000 }
    }
}

impl Detail {
    /// Where a graphics card starts.
    pub const FOR_HARDWARE: Self = Self { primitives: 4_000_000, resolution: 1.0, slice: 8_000_000 };

    /// Whether a draft may have to leave some of the scene's geometry out.
    pub(crate) fn is_too_little_for(&self, scene: &Scene) -> bool {
        let totals = scene.totals();
        // Some of the strokes may be dots.
        totals.triangles + totals.strokes * crate::mirror::DOT_COST > self.primitives
    }

    pub(crate) fn view_of_a_draft(&self, scene: &Scene, view: &View) -> View {
        let affordable = (MOST_PIXELS / view.size().as_dvec2().element_product()).sqrt();
        scaled(scene, view, self.resolution.min(affordable))
    }
}

/// The same view with fewer pixels.
pub(crate) fn scaled(scene: &Scene, view: &View, resolution: f64) -> View {
    let size = (view.size().as_dvec2() * resolution.clamp(0.05, 1.0)).round().as_uvec2();
    let share = f64::from(size.y.max(1)) / f64::from(view.size().y);
    View::new(*view.camera(), size, scene.bounds())
        .with_cut(view.cut())
        .with_scale_factor(view.scale_factor() * share)
}
