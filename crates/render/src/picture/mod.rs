//! The order of passes in a picture, and which of them can be skipped.
//!
//! First comes the shaded scene, then the selection over it, then what follows the pointer. Each
//! is kept with what it was made from, and is drawn again only when that differs.

mod cached;
mod guides;
mod painter;
mod scene;

pub(crate) use painter::Painter;
pub(crate) use scene::Overview;

use std::sync::Arc;

use glam::{DVec3, UVec2};
use pluck_core::camera::{PixelRect, View};
use pluck_core::scene::{NodeId, Revision};
use wgpu::CommandEncoder;

use crate::passes::highlights::HighlightSketches;
use crate::passes::layer::Layer;
use crate::passes::lines::{Showing, Sketch};
use crate::passes::outline::OutlineStyle;
use crate::passes::{composite, markers};
use crate::stage::Stage;
use crate::targets::{Target, Targets};
use crate::{ACCENT, Antialiasing, Frame, Gpu, Highlights, Work};
use cached::Cached;
use guides::Guides;
use scene::ScenePasses;

const SELECTED: OutlineStyle = OutlineStyle { color: ACCENT, opacity: 1.0, width: 2.0 };
const HOVERED: OutlineStyle = OutlineStyle { color: [255, 226, 178], opacity: 0.9, width: 1.0 };
/// With more boxes than this, their hidden edges are only clutter.
const SEE_THROUGH_BOXES: usize = 50;

type Nodes = Arc<Vec<NodeId>>;

/// All that the shaded scene depends on.
#[derive(PartialEq)]
struct ShadingKey {
    revision: Revision,
    materials: u64,
    view: View,
    area: PixelRect,
    /// Without the selection and what follows the pointer.
    frame: Frame,
}

/// All that the selection's layer depends on.
#[derive(PartialEq)]
struct SelectionKey {
    shadings: u64,
    selected: Nodes,
    active: Option<NodeId>,
    hide_boxes: bool,
    hide_outline: bool,
    highlights: Highlights,
}

/// All that the sketches of highlights depend on.
#[derive(PartialEq)]
struct HighlightKey {
    highlights: Highlights,
    layout: u64,
    membership: u64,
    origin: DVec3,
}

pub(crate) struct Picture {
    /// For a picture that is a tile.
    pub overview: Option<Overview>,
    targets: Targets,
    /// How often the scene has been shaded.
    shadings: u64,
    shaded: Cached<ShadingKey, ()>,
    finished: Cached<(u64, Frame), ()>,
    selected: Cached<SelectionKey, ()>,
    boxes: Cached<(u64, Nodes, Option<NodeId>), Sketch>,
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
            finished: Cached::default(),
            selected: Cached::default(),
            boxes: Cached::default(),
            highlights: Cached::default(),
            hover_highlights: Cached::default(),
        }
    }

    pub fn update(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
        work: &mut Work,
    ) -> wgpu::TextureView {
        let gpu = stage.gpu;
        if self.targets.size != stage.area.size() {
            self.targets = Targets::new(gpu, stage.area.size());
        }
        let reshade = self.shaded.changes_to(ShadingKey::of(stage, frame));
        self.shadings += u64::from(reshade);
        if self.finished.changes_to((self.shadings, frame.clone())) {
            let mut encoder = gpu.encoder("picture");
            if reshade {
                self.shade(&mut encoder, stage, frame, painter, work);
            }
            let selected = self.show_selection(&mut encoder, stage, frame, painter, work);
            let latest = self.show_pointer(&mut encoder, stage, frame, painter, selected);
            if latest != Target::Output {
                let views = [&self.targets.get(latest), &self.targets.get(Target::Output)];
                composite::smooth(&mut encoder, stage, &mut painter.screen, views, None);
            }
            gpu.queue.submit([encoder.finish()]);
            work.pictures += 1;
        }
        self.targets.get(Target::Output)
    }

    fn shade(
        &self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
        work: &mut Work,
    ) {
        let (targets, draws) = (&self.targets, &stage.mirror.draws(Some(&stage.frustum())));
        work.scene_passes += 1;
        work.draws = draws.len();
        work.triangles = draws.iter().map(|draw| draw.triangles()).sum();
        let finished = ScenePasses::new(stage, frame, targets, draws).draw(
            encoder,
            painter,
            self.overview.as_ref(),
            work,
        );
        Guides { stage, frame, targets, draws }.draw(encoder, painter, finished, work);
    }

    /// Returns the target that has the shaded scene with the selection's outline and boxes.
    fn show_selection(
        &mut self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
        work: &mut Work,
    ) -> Target {
        let &Stage { gpu, mirror, .. } = stage;
        let highlights = sketches_of(&mut self.highlights, stage, &frame.highlights);
        if frame.selected.is_empty() && highlights.is_none() {
            return Target::Shaded;
        }
        if self.selected.changes_to(SelectionKey {
            shadings: self.shadings,
            selected: frame.selected.clone(),
            active: frame.active,
            hide_boxes: frame.hide_boxes,
            hide_outline: frame.hide_outline,
            highlights: frame.highlights.clone(),
        }) {
            let key = (mirror.layout_revision, frame.selected.clone(), frame.active);
            let boxes = (!frame.hide_boxes)
                .then(|| self.boxes.get(key, || markers::selection_boxes(gpu, mirror, frame)));
            let hidden_edges = boxes
                .filter(|_| frame.selected.len() <= SEE_THROUGH_BOXES)
                .map(|boxes| (boxes, Showing::Behind));
            let layer = Layer {
                outlined: if frame.hide_outline { &[] } else { &frame.selected },
                style: SELECTED,
                sketches: hidden_edges
                    .into_iter()
                    .chain(boxes.map(|boxes| (boxes, Showing::InFront)))
                    .chain(highlights.into_iter().flat_map(HighlightSketches::layers))
                    .collect(),
            };
            painter.layers.lay(
                encoder,
                stage,
                &self.targets,
                &mut painter.meshes,
                layer,
                [Target::Shaded, Target::Selected],
            );
            work.selection_passes += 1;
        }
        Target::Selected
    }

    /// Returns the target that has `source` with what follows the pointer: the hover, and the last
    /// pick's markers.
    fn show_pointer(
        &mut self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
        source: Target,
    ) -> Target {
        let &Stage { gpu, scene, view, mirror, .. } = stage;
        let sketches = [
            (&markers::visited_cells(gpu, mirror, frame), Showing::InFront),
            (&markers::pick_ray(gpu, mirror, scene, frame), Showing::Everywhere),
            (&markers::cursor_sphere(gpu, mirror, view, frame), Showing::Everywhere),
        ];
        let highlights = sketches_of(&mut self.hover_highlights, stage, &frame.hover_highlights);
        let sketches: Vec<_> =
            highlights.into_iter().flat_map(HighlightSketches::layers).chain(sketches).collect();
        let target = match gpu.antialiasing {
            Antialiasing::Multisample => Target::Output,
            Antialiasing::Filter if frame.is_draft => Target::Output,
            Antialiasing::Filter
                if frame.hovered.is_empty() && sketches.iter().all(|(sketch, _)| sketch.is_empty()) =>
            {
                return source;
            }
            Antialiasing::Filter => Target::Unfiltered,
        };
        let layer = Layer { outlined: &frame.hovered, style: HOVERED, sketches };
        painter.layers.lay(encoder, stage, &self.targets, &mut painter.meshes, layer, [source, target]);
        target
    }
}

fn sketches_of<'a>(
    cache: &'a mut Cached<HighlightKey, HighlightSketches>,
    &Stage { gpu, mirror, .. }: &Stage,
    highlights: &Highlights,
) -> Option<&'a HighlightSketches> {
    let key = (!highlights.as_slice().is_empty()).then(|| HighlightKey {
        highlights: highlights.clone(),
        layout: mirror.layout_revision,
        membership: mirror.membership_revision,
        origin: mirror.origin,
    });
    cache.get_if(key, || HighlightSketches::new(gpu, mirror, highlights))
}

/// Draws the stage's whole view at `size`, as far as its tiles will need that.
pub(crate) fn overview(
    stage: &Stage,
    frame: &Frame,
    size: UVec2,
    painter: &mut Painter,
    work: &mut Work,
) -> Overview {
    let (targets, draws) = (Targets::new(stage.gpu, size), stage.mirror.draws(Some(&stage.frustum())));
    let mut encoder = stage.gpu.encoder("overview");
    let overview = ScenePasses::new(stage, frame, &targets, &draws).overview(&mut encoder, painter, work);
    stage.gpu.queue.submit([encoder.finish()]);
    overview
}

impl ShadingKey {
    fn of(stage: &Stage, frame: &Frame) -> Self {
        let frame = Frame {
            selected: Nodes::default(),
            active: None,
            hovered: Nodes::default(),
            hide_boxes: false,
            hide_outline: false,
            trace: None,
            cursor_point: None,
            highlights: Highlights::default(),
            hover_highlights: Highlights::default(),
            ..frame.clone()
        };
        let materials = stage.mirror.materials.revision;
        Self { revision: stage.scene.revision(), materials, view: *stage.view, area: stage.area, frame }
    }
}
