//! The order of passes in a picture, and which of them can be skipped.
//!
//! First comes the shaded scene, then the selection over it, then what follows the pointer. Each
//! is kept with what it was made from, and is drawn again only when that differs. The shaded scene
//! can be drawn in slices, or as a draft.

mod cached;
mod guides;
mod layers;
mod painter;
mod scene;

pub(crate) use painter::Painter;
pub(crate) use scene::Overview;

use std::sync::Arc;

use cached::Cached;
use glam::UVec2;
use guides::Guides;
use layers::{HighlightKey, Route, SelectionKey};
use pluck_model::camera::{PixelRect, View};
use pluck_scene::scene::{NodeId, Revision};
use scene::ScenePasses;

use crate::passes::composite;
use crate::passes::highlights::HighlightSketches;
use crate::passes::layer::PictureContent;
use crate::recording::{Recording, Slices};
use crate::stage::Stage;
use crate::targets::{Target, Targets};
use crate::{Antialiasing, Frame, Gpu, Highlights, Overlay, ViewMode};

type Nodes = Arc<Vec<NodeId>>;

/// How one update goes about a picture.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Whole,
    /// The same picture, of a photograph or a part of one.
    Tile,
    /// The same picture, with about this many primitives in each update.
    InSlices(usize),
    /// With levels of detail, if there is a budget of primitives and the view holds more.
    Draft(Option<usize>),
}

impl Effort {
    fn budget(self) -> Option<usize> {
        if let Self::Draft(budget) = self { budget } else { None }
    }
}

/// All that the shaded scene depends on.
#[derive(PartialEq)]
struct ShadingKey {
    revision: Revision,
    materials: u64,
    layout: u64,
    budget: Option<usize>,
    levels: Option<u64>,
    view: View,
    area: PixelRect,
    /// Without the selection and what follows the pointer.
    frame: Frame,
}

pub(crate) struct Picture {
    /// For a picture that is a tile.
    pub overview: Option<Overview>,
    targets: Targets,
    /// How often the scene has been shaded.
    shadings: u64,
    shaded: Cached<ShadingKey, ()>,
    /// What is left to do of the last shading.
    slices: Slices,
    content: PictureContent,
    draws: usize,
    triangles: usize,
    /// The target that has the finished picture.
    latest: Target,
    finished: Cached<(u64, Frame), ()>,
    selected: Cached<SelectionKey, ()>,
    highlights: Cached<HighlightKey, HighlightSketches>,
    hover_highlights: Cached<HighlightKey, HighlightSketches>,
}

impl Picture {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            overview: None,
            targets: Targets::new(gpu, UVec2::ONE),
            shadings: 0,
            shaded: Cached::default(),
            slices: Slices::default(),
            content: PictureContent::Everything,
            draws: 0,
            triangles: 0,
            latest: Target::Output,
            finished: Cached::default(),
            selected: Cached::default(),
            highlights: Cached::default(),
            hover_highlights: Cached::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.targets.bytes()
    }

    fn is_finished(&self) -> bool {
        self.slices.len() == 0
    }

    /// `None` while slices are left, or a pipeline is not ready.
    pub fn update(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        effort: Effort,
        painter: &mut Painter,
    ) -> Option<wgpu::TextureView> {
        let gpu = stage.gpu;
        if !self.targets.suits(gpu, stage.area.size()) {
            self.targets = Targets::new(gpu, stage.area.size());
            self.shaded = Cached::default();
            // This frees the old ones before the new ones are made.
            _ = gpu.poll(wgpu::PollType::Poll);
        }
        let reshade = self.shaded.changes_to(ShadingKey::of(stage, frame, effort));
        if reshade {
            self.shadings += 1;
            self.shade(stage, frame, effort, painter);
            if !stage.is_complete() {
                self.shaded = Cached::default();
                return None;
            }
        }
        let due = match effort {
            // The call that meets a change draws no slice, so that a draft can answer it at once.
            Effort::InSlices(_) if reshade && self.slices.len() > 1 => 0,
            Effort::InSlices(_) => 1,
            Effort::Whole | Effort::Tile | Effort::Draft(_) => usize::MAX,
        };
        self.slices.submit(gpu, due);
        painter.work.draws = self.draws;
        painter.work.triangles = self.triangles;
        painter.work.is_reduced = self.content == PictureContent::LevelsOfDetail;

        if self.is_finished() && self.finished.changes_to((self.shadings, frame.clone())) {
            self.draw_layers(stage, frame, effort, painter);
        }
        (self.is_finished() && stage.is_complete()).then(|| self.targets.get(self.latest))
    }

    /// Lays the selection and what follows the pointer over the shaded scene, and smooths the edges.
    fn draw_layers(&mut self, stage: &Stage, frame: &Frame, effort: Effort, painter: &mut Painter) {
        let gpu = stage.gpu;
        let mut recording = Recording::new(stage, Effort::Whole);
        let is_draft = matches!(effort, Effort::Draft(_));
        let is_filtered = if is_draft {
            // Boxes of a pixel or two sparkle, unless the draft is stretched.
            !gpu.is_software
                || (self.content == PictureContent::LevelsOfDetail && stage.view.scale_factor() >= 1.0)
        } else {
            gpu.antialiasing == Antialiasing::Filter && !frame.is_draft
        };
        let source = self.show_selection(&mut recording, stage, frame, painter);
        let route = Route {
            source,
            target: if is_filtered { Target::Unfiltered } else { Target::Output },
            may_stay: is_filtered || is_draft,
        };
        self.latest = self.show_pointer(&mut recording, stage, frame, painter, route);
        if is_filtered {
            let views = [&self.targets.get(self.latest), &self.targets.get(Target::Output)];
            composite::smooth(&mut recording.encoder, stage, views, None);
            self.latest = Target::Output;
        }
        if !stage.is_complete() {
            self.selected = Cached::default();
            self.finished = Cached::default();
            return;
        }
        recording.finish().submit(gpu, usize::MAX);
        painter.work.pictures += 1;
    }

    /// Records the slices of the shaded scene.
    fn shade(&mut self, stage: &Stage, frame: &Frame, effort: Effort, painter: &mut Painter) {
        let (targets, frustum) = (&self.targets, stage.frustum());
        let reduced =
            effort.budget().and_then(|budget| stage.lod.reduce(stage.mirror, stage.view, &frustum, budget));
        let is_reduced = reduced.is_some();
        let (draws, splats) = match reduced {
            Some(reduced) => (reduced.draws, reduced.splats),
            None => (stage.mirror.draws(Some(&frustum)), None),
        };
        self.draws = draws.len();
        self.triangles = draws.iter().map(|draw| draw.triangles()).sum();
        self.content = match frame.mode {
            _ if is_reduced => PictureContent::LevelsOfDetail,
            ViewMode::XRay if !frame.overlays.contains(Overlay::Ids) => PictureContent::NoSolids,
            _ => PictureContent::Everything,
        };

        let is_occluded = frame.shadows || frame.occlusion;
        let frame =
            &if matches!(effort, Effort::Draft(_)) { draft_of(frame, is_reduced) } else { frame.clone() };
        let mut recording = Recording::new(stage, effort);
        let passes =
            ScenePasses::new(stage, frame, targets, &draws).with_splats(splats.as_ref(), is_occluded);
        let finished = passes.draw(&mut recording, painter, self.overview.as_ref());
        let guides = Guides { stage, frame, targets, draws: &draws, is_reduced };
        guides.draw(&mut recording, painter, finished);
        self.slices = recording.finish();
        painter.work.scene_passes += u64::from(stage.is_complete());
    }
}

fn draft_of(frame: &Frame, is_reduced: bool) -> Frame {
    // A wireframe has no levels of detail, and its faces must show something.
    let mode = if is_reduced && frame.mode == ViewMode::Wireframe { ViewMode::Clay } else { frame.mode };
    Frame { mode, shadows: false, occlusion: false, ..frame.clone() }
}

/// Draws the stage's whole view at `size`, as far as its tiles will need that.
pub(crate) fn overview(stage: &Stage, frame: &Frame, size: UVec2, painter: &mut Painter) -> Overview {
    let (targets, draws) = (Targets::new(stage.gpu, size), stage.mirror.draws(Some(&stage.frustum())));
    let mut recording = Recording::new(stage, Effort::Tile);
    let overview = ScenePasses::new(stage, frame, &targets, &draws).overview(&mut recording, painter);
    recording.finish().submit(stage.gpu, usize::MAX);
    overview
}

impl ShadingKey {
    fn of(stage: &Stage, frame: &Frame, effort: Effort) -> Self {
        let frame = Frame {
            selected: Nodes::default(),
            active: None,
            hovered: Nodes::default(),
            boxes: true,
            outline: true,
            trace: None,
            cursor_point: None,
            highlights: Highlights::default(),
            hover_highlights: Highlights::default(),
            ..frame.clone()
        };
        Self {
            revision: stage.scene.revision(),
            materials: stage.mirror.materials.revision,
            layout: stage.mirror.layout_revision,
            budget: effort.budget(),
            levels: effort.budget().map(|_| stage.lod.revision()),
            view: *stage.view,
            area: stage.area,
            frame,
        }
    }
}
