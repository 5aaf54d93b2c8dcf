//! The order of passes in a picture, and which of them can be skipped.
//!
//! The layers are the shaded scene, a mask each for the selection and the hover, and the overlays
//! on top. Each is kept with what it was made from, and is drawn again only when that differs.

use std::sync::Arc;

use glam::DVec3;
use pluck_core::camera::{PixelRect, UpAxis, View};
use pluck_core::scene::{NodeId, Revision};
use wgpu::LoadOp;

use crate::passes::composite::CompositePass;
use crate::passes::contour::ContourPass;
use crate::passes::grid::{self, GridPass};
use crate::passes::lines::{LinePass, Showing, Sketch};
use crate::passes::mesh::{MeshPass, Purpose};
use crate::passes::outline::{self, OutlinePass, OutlineStyle};
use crate::passes::{markers, rgba};
use crate::renderer::Stage;
use crate::targets::{Spare, Targets};
use crate::{ACCENT, Antialiasing, BACKGROUND, Frame, Overlay, Overlays, Work};

const SELECTED: OutlineStyle = OutlineStyle { color: ACCENT, opacity: 1.0, width: 2.0, tint: 0.12 };
const HOVERED: OutlineStyle = OutlineStyle { color: [255, 226, 178], opacity: 0.8, width: 1.0, tint: 0.12 };
/// With more boxes than this, their hidden edges are only clutter.
const SEE_THROUGH_BOXES: usize = 50;

type Nodes = Arc<Vec<NodeId>>;
/// The part of a frame that shading depends on.
type Look = (UpAxis, Option<f64>, bool, Overlays);

pub(crate) struct Picture {
    targets: Targets,
    contours: ContourPass,
    grid: GridPass,
    lines: LinePass,
    outline: Option<OutlinePass>,
    composite: CompositePass,
    shaded: Kept<(Revision, View, Look), ()>,
    finished: Kept<(u64, Frame), ()>,
    masks: [Kept<(u64, Nodes), Option<PixelRect>>; 2],
    boxes: Kept<(u64, Nodes, Option<NodeId>), Sketch>,
    surface_lines: Kept<(u64, Overlays), Sketch>,
    volumes: Kept<(Revision, DVec3, Overlays), Sketch>,
}

/// A value, with the key from which it was made.
struct Kept<K, V>(Option<(K, V)>);

impl<K: PartialEq, V> Kept<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(old, _)| *old != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }
}

impl<K: PartialEq> Kept<K, ()> {
    fn changes_to(&mut self, key: K) -> bool {
        let mut changed = false;
        self.get(key, || changed = true);
        changed
    }
}

impl Picture {
    pub fn new(&Stage { gpu, layouts, view, .. }: &Stage) -> Self {
        Self {
            targets: Targets::new(gpu, view.size()),
            contours: ContourPass::new(gpu),
            grid: GridPass::new(gpu, layouts),
            lines: LinePass::new(gpu, layouts),
            outline: None,
            composite: CompositePass::new(gpu, layouts),
            shaded: Kept(None),
            finished: Kept(None),
            masks: [Kept(None), Kept(None)],
            boxes: Kept(None),
            surface_lines: Kept(None),
            volumes: Kept(None),
        }
    }

    pub fn update(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        meshes: &mut MeshPass,
        work: &mut Work,
    ) -> &wgpu::TextureView {
        let &Stage { gpu, scene, view, .. } = stage;
        if self.targets.size != view.size() {
            self.targets = Targets::new(gpu, view.size());
        }
        let reshade = self.shaded.changes_to((
            scene.revision(),
            *view,
            (frame.up, frame.ground, frame.hide_contours, frame.overlays),
        ));
        work.scene_passes += u64::from(reshade);
        if self.finished.changes_to((work.scene_passes, frame.clone())) {
            let mut encoder = gpu.encoder("picture");
            if reshade {
                self.shade(&mut encoder, stage, frame, meshes, work);
            }
            let selected = if frame.hide_outline { &Nodes::default() } else { &frame.selected };
            let outlines =
                [(Spare::HoverMask, &frame.hovered, HOVERED), (Spare::SelectionMask, selected, SELECTED)]
                    .map(|(mask, nodes, style)| {
                        Some((
                            mask,
                            self.mask(&mut encoder, stage, meshes, mask, (work.scene_passes, nodes.clone()))?,
                            style,
                        ))
                    });
            self.finish(&mut encoder, stage, frame, outlines);
            gpu.queue.submit([encoder.finish()]);
            work.pictures += 1;
        }
        &self.targets.output
    }

    fn shade(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        frame: &Frame,
        meshes: &mut MeshPass,
        work: &mut Work,
    ) {
        let &Stage { gpu, layouts, scene, view, mirror, view_bindings } = stage;
        let (solid, glass) = mirror.picture_draws(view, &crate::pick::reach(scene, view, view.rect()));
        work.draws = solid.len() + glass.len();
        work.triangles = solid.iter().chain(&glass).map(|draw| draw.triangles()).sum();

        let [r, g, b, a] = rgba(BACKGROUND, 0.0).as_dvec4().to_array();
        let clear = wgpu::Color { r, g, b, a };
        let mut pass = if frame.hide_contours {
            self.targets.pass(encoder, "scene", &self.targets.shaded, clear, LoadOp::Clear(0.0))
        } else {
            self.targets.unresolved_pass(gpu, encoder, clear)
        };
        pass.set_bind_group(0, view_bindings, &[]);
        let purpose =
            if frame.overlays.contains(Overlay::Ids) { Purpose::FalseColor } else { Purpose::Shade };
        meshes.recorder(mirror, view, purpose).draw(&mut pass, &solid);
        if frame.overlays.contains(Overlay::Backfaces) {
            meshes.recorder(mirror, view, Purpose::BackFaces).draw(&mut pass, &solid);
        }
        if let Some(ground) = frame.ground {
            let placement = grid::placement(view, mirror.origin, frame.up, ground);
            self.grid.draw(&mut pass, &layouts.bind_uniform(gpu, "grid", &placement));
        }
        meshes.recorder(mirror, view, purpose).draw(&mut pass, &glass);

        let only =
            |wanted: &[Overlay]| frame.overlays.iter().filter(|overlay| wanted.contains(overlay)).collect();
        let overlays = only(&[Overlay::Wireframe, Overlay::Normals]);
        let lines = self
            .surface_lines
            .get((mirror.layout_revision, overlays), || markers::surface_lines(gpu, mirror, overlays));
        self.lines.draw(&mut pass, lines, Showing::InFrontAndCut);
        let overlays = only(&[Overlay::Octree, Overlay::Aabb, Overlay::Obb]);
        let lines = self.volumes.get((scene.revision(), mirror.origin, overlays), || {
            markers::volumes(gpu, mirror, scene, overlays)
        });
        self.lines.draw(&mut pass, lines, Showing::InFront);
        self.lines.draw(&mut pass, &markers::guides(gpu, mirror, scene, view, frame), Showing::InFront);
        drop(pass);
        if !frame.hide_contours {
            self.contours.draw(gpu, encoder, self.targets.unresolved(gpu), &self.targets.shaded);
        }
    }

    /// Brings one mask up to date, and returns the area that its outline covers, if any.
    fn mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        meshes: &mut MeshPass,
        mask: Spare,
        key: (u64, Nodes),
    ) -> Option<PixelRect> {
        let &Stage { gpu, layouts, scene, view, mirror, view_bindings } = stage;
        let nodes = key.1.clone();
        *self.masks[mask as usize].get(key, || {
            let draws = mirror.draws_of(&nodes, &crate::pick::reach(scene, view, view.rect()));
            let area = outline::area(view, scene.bounds_of(&nodes)).filter(|_| !draws.is_empty())?;
            let target = self.targets.spare(gpu, mask);
            let mut pass =
                self.targets.pass(encoder, "silhouette", target, wgpu::Color::TRANSPARENT, LoadOp::Load);
            pass.set_bind_group(0, view_bindings, &[]);
            pass.set_stencil_reference(1);
            meshes.recorder(mirror, view, Purpose::Silhouette).draw(&mut pass, &draws);
            self.outline.get_or_insert_with(|| OutlinePass::new(gpu, layouts)).mark(&mut pass, area);
            Some(area)
        })
    }

    /// Lays the overlays over the shaded scene, and smooths the edges.
    fn finish(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        frame: &Frame,
        outlines: [Option<(Spare, PixelRect, OutlineStyle)>; 2],
    ) {
        let &Stage { gpu, layouts, scene, view, mirror, view_bindings } = stage;
        let key = (mirror.layout_revision, frame.selected.clone(), frame.active);
        let boxes =
            (!frame.hide_boxes).then(|| self.boxes.get(key, || markers::selection_boxes(gpu, mirror, frame)));
        let (cells, ray) =
            (markers::visited_cells(gpu, mirror, frame), markers::pick_ray(gpu, mirror, scene, frame));
        let sphere = markers::cursor_sphere(gpu, mirror, view, frame);
        let sketches = [
            (Some(&cells), Showing::InFront),
            (boxes.filter(|_| frame.selected.len() <= SEE_THROUGH_BOXES), Showing::Behind),
            (boxes, Showing::InFront),
            (Some(&ray), Showing::Everywhere),
            (Some(&sphere), Showing::Everywhere),
        ];
        let sketches: Vec<_> = sketches
            .into_iter()
            .filter_map(|(sketch, showing)| Some((sketch.filter(|s| !s.is_empty())?, showing)))
            .collect();

        let filters = gpu.antialiasing == Antialiasing::Filter;
        let mut latest = &self.targets.shaded;
        if !filters || !sketches.is_empty() || outlines.iter().any(Option::is_some) {
            latest = if filters { self.targets.spare(gpu, Spare::Unfiltered) } else { &self.targets.output };
            let mut pass = self.targets.pass(encoder, "overlays", latest, wgpu::Color::BLACK, LoadOp::Load);
            self.composite.copy(&mut pass, &layouts.bind_source(gpu, &self.targets.shaded));
            for ((mask, area, style), outline) in
                outlines.into_iter().flatten().zip(self.outline.iter().cycle())
            {
                let mask = layouts.bind_source(gpu, self.targets.spare(gpu, mask));
                outline.draw(
                    &mut pass,
                    [&mask, &layouts.bind_uniform(gpu, "outline", &style.uniform(view))],
                    area,
                    view,
                );
            }
            pass.set_bind_group(0, view_bindings, &[]);
            sketches.into_iter().for_each(|(sketch, showing)| self.lines.draw(&mut pass, sketch, showing));
        }
        if filters {
            self.composite.smooth(encoder, &layouts.bind_source(gpu, latest), &self.targets.output);
        }
    }
}
