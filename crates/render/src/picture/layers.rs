//! What is laid over the shaded scene: the selection, and then what follows the pointer.

use glam::DVec3;
use pluck_scene::scene::NodeId;

use super::cached::Cached;
use super::painter::{BoxesKey, OutlinedKey};
use super::{Nodes, Painter, Picture};
use crate::passes::highlights::HighlightSketches;
use crate::passes::layer::Layer;
use crate::passes::lines::DepthMode;
use crate::passes::markers;
use crate::passes::outline::OutlineStyle;
use crate::passes::outlined::Outlined;
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::Target;
use crate::{ACCENT, Frame, Highlights};

const SELECTED: OutlineStyle = OutlineStyle { color: ACCENT, opacity: 1.0, width: 2.0, rounds_covers: true };
const HOVERED: OutlineStyle =
    OutlineStyle { color: [255, 226, 178], opacity: 0.9, width: 1.0, rounds_covers: false };
/// With more boxes than this, their covered edges are only clutter.
const SEE_THROUGH_BOXES: usize = 50;

/// All that the selection's layer depends on.
#[derive(PartialEq)]
pub(super) struct SelectionKey {
    shadings: u64,
    selected: Nodes,
    active: Option<NodeId>,
    boxes: bool,
    outline: bool,
    highlights: Highlights,
}

/// All that the sketches of highlights depend on.
#[derive(PartialEq)]
pub(super) struct HighlightKey {
    highlights: Highlights,
    layout: u64,
    membership: u64,
    origin: DVec3,
}

/// Where a layer takes its picture from, and where it leaves it.
pub(super) struct Route {
    pub source: Target,
    pub target: Target,
    /// Whether the picture may stay where it is, if the layer adds nothing.
    pub may_stay: bool,
}

impl Picture {
    /// Returns the target that has the shaded scene with the selection's outline and boxes.
    pub(super) fn show_selection(
        &mut self,
        recording: &mut Recording,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
    ) -> Target {
        let &Stage { gpu, scene, mirror, .. } = stage;
        let highlights = sketches_of(&mut self.highlights, stage, &frame.highlights);
        if frame.selected.is_empty() && highlights.is_none() {
            return Target::Shaded;
        }
        if self.selected.changes_to(SelectionKey {
            shadings: self.shadings,
            selected: frame.selected.clone(),
            active: frame.active,
            boxes: frame.boxes,
            outline: frame.outline,
            highlights: frame.highlights.clone(),
        }) {
            let objects = || OutlinedKey { layout: mirror.layout_revision, nodes: frame.selected.clone() };
            let place = markers::has_one_box(frame).then(|| (scene.revision(), mirror.origin));
            let key = BoxesKey {
                objects: OutlinedKey { layout: mirror.shapes_revision(), ..objects() },
                active: frame.active,
                place,
            };
            let boxes = frame
                .boxes
                .then(|| painter.boxes.get(key, || markers::selection_boxes(gpu, mirror, scene, frame)));
            let covered_edges = boxes
                .filter(|_| frame.selected.len() <= SEE_THROUGH_BOXES || markers::has_one_box(frame))
                .map(|boxes| (boxes, DepthMode::Behind));
            let layer = Layer {
                nodes: if frame.outline { &frame.selected } else { &[] },
                outlined: painter.selected.get(objects(), || Outlined::new(mirror, &frame.selected)),
                picture: self.content,
                style: SELECTED,
                sketches: covered_edges
                    .into_iter()
                    .chain(boxes.map(|boxes| (boxes, DepthMode::InFront)))
                    .chain(highlights.into_iter().flat_map(HighlightSketches::layers))
                    .collect(),
            };
            layer.lay(recording, stage, &self.targets, [Target::Shaded, Target::Selected]);
            painter.work.selection_passes += 1;
        }
        Target::Selected
    }

    /// Returns the target that has `source` with what follows the pointer: the hover, and the last
    /// pick's markers.
    pub(super) fn show_pointer(
        &mut self,
        recording: &mut Recording,
        stage: &Stage,
        frame: &Frame,
        painter: &mut Painter,
        Route { source, target, may_stay }: Route,
    ) -> Target {
        let &Stage { gpu, scene, view, mirror, .. } = stage;
        let sketches = [
            (&markers::visited_cells(gpu, mirror, frame), DepthMode::InFront),
            (&markers::pick_ray(gpu, mirror, scene, frame), DepthMode::Everywhere),
            (&markers::cursor_sphere(gpu, mirror, view, frame), DepthMode::Everywhere),
        ];
        let highlights = sketches_of(&mut self.hover_highlights, stage, &frame.hover_highlights);
        let sketches: Vec<_> =
            highlights.into_iter().flat_map(HighlightSketches::layers).chain(sketches).collect();
        let is_empty = frame.hovered.is_empty() && sketches.iter().all(|(sketch, _)| sketch.is_empty());
        if is_empty && may_stay {
            return source;
        }
        let key = OutlinedKey { layout: mirror.layout_revision, nodes: frame.hovered.clone() };
        let outlined = painter.hovered.get(key, || Outlined::new(mirror, &frame.hovered));
        let layer =
            Layer { nodes: &frame.hovered, outlined, picture: self.content, style: HOVERED, sketches };
        layer.lay(recording, stage, &self.targets, [source, target]);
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
        layout: mirror.shapes_revision(),
        membership: mirror.membership_revision,
        origin: mirror.origin,
    });
    cache.get_if(key, || HighlightSketches::new(gpu, mirror, highlights))
}
