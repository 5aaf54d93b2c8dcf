//! The stamp: where the piece from the shelf would go, and its ghost.

use std::sync::Arc;

use egui::Pos2;
use glam::{DAffine3, DVec3};
use pluck_core::asset::Mesh;
use pluck_core::component::Piece;
use pluck_core::geometry::Aabb;
use pluck_core::kit::KitPiece;
use pluck_core::pick::Picker;
use pluck_core::scene::NodeId;
use pluck_core::steps::StampPiece;
use pluck_core::workspace::Session;
use pluck_render::{ACCENT, Highlight, Highlights};

use super::snapping::{Snapper, rounded_to};

const LONGEST_ROW: f64 = 200.0;
/// With more than this, each copy's ghost is only a box.
const MOST_GHOST_TRIANGLES: usize = 60_000;
/// A surface is stood on if it leans less than about 45°.
const LEAST_UPWARD: f64 = 0.7;

#[derive(Default)]
pub struct Stamp {
    degrees: f64,
    /// What a click or a release would place.
    next: Option<StampPiece>,
    is_laying_a_row: bool,
    under_pointer: Option<NodeId>,
    ghost: Highlights,
    /// The spacing of the grid that the piece goes on.
    pub step: Option<f64>,
}

impl Stamp {
    pub fn turn(&mut self, degrees: f64) {
        self.degrees = (self.degrees + degrees).rem_euclid(360.0);
    }

    pub fn ghost(&self) -> Option<Highlights> {
        self.next.as_ref().map(|_| self.ghost.clone())
    }

    /// Only what was stamped is erased, so that a slip can't take a whole import.
    pub fn piece_under_pointer(&self, session: &Session) -> Option<NodeId> {
        let scene = session.scene();
        let object = self.under_pointer.filter(|&id| scene.contains(id))?;
        std::iter::once(object)
            .chain(scene.ancestors(object))
            .find(|&id| scene.component::<Piece>(id).is_some())
    }

    /// Follows a pointer with no button down.
    pub fn hover(&mut self, snapper: &Snapper, at: Option<Pos2>) {
        if !self.is_laying_a_row {
            let next = at.and_then(|at| self.single_at(snapper, at));
            self.show(next, snapper.state.session);
        }
    }

    /// A second click on the same spot places nothing, since that double could not be seen.
    pub fn click(&mut self, snapper: &Snapper, at: Pos2) -> Option<StampPiece> {
        let (step, session) = (self.single_at(snapper, at)?, snapper.state.session);
        let (scene, piece) = (session.scene(), session.held_piece()?);
        let place = step.places(session.viewpoint.up).next()? * session.conversion_of(piece);
        let mut is_there = false;
        if let Some((mesh, world)) = meshes_of(piece).next() {
            scene.for_objects(scene.nodes(), |_, shape, placement| {
                is_there |= Arc::ptr_eq(&shape.mesh, mesh)
                    && placement.visible
                    && placement.world.abs_diff_eq(place * world, 1e-9);
            });
        }
        (!is_there).then_some(step)
    }

    pub fn start_row(&mut self, snapper: &Snapper, at: Pos2) {
        self.hover(snapper, Some(at));
        self.is_laying_a_row = self.next.is_some();
    }

    /// The row runs along the axis that is nearest to the drag, with its pieces side by side.
    pub fn extend_row(&mut self, snapper: &Snapper, at: Pos2) {
        let session = snapper.state.session;
        let Some((row, piece)) = self.next.clone().filter(|_| self.is_laying_a_row).zip(session.held_piece())
        else {
            return;
        };
        let Some(end) = (Snapper { is_on: false, ..*snapper }).on_plane(at, row.at) else { return };
        let (way, place) = (end.point - row.at, row.places(session.viewpoint.up).next().unwrap_or_default());
        let axis = way.abs().max_position();
        let step = self.step.unwrap_or(1.0);
        let size = bounds_in_scene(piece, session).transformed(&place).size()[axis];
        let length =
            if snapper.is_on || size == 0.0 { (size / step - 0.02).ceil().max(1.0) * step } else { size };
        let spacing = DVec3::AXES[axis] * length.copysign(way[axis]);
        let spacing = if snapper.is_on { rounded_to(spacing, step) } else { spacing };
        let count = (way[axis].abs() / length).round().min(LONGEST_ROW - 1.0) as u32 + 1;
        self.show(Some(StampPiece { count, spacing, ..row }), session);
    }

    /// Ends a row, and returns it.
    pub fn take_row(&mut self) -> Option<StampPiece> {
        self.next.take_if(|_| std::mem::take(&mut self.is_laying_a_row))
    }

    fn single_at(&mut self, snapper: &Snapper, at: Pos2) -> Option<StampPiece> {
        let (state, session) = (snapper.state, snapper.state.session);
        let (piece, up) = (session.held_piece()?, session.viewpoint.up);
        let hit = Picker::new(session.scene(), snapper.view).ray(snapper.screen.pixel(at));
        self.under_pointer = hit.map(|hit| hit.object);
        let plain = Snapper { is_on: false, ..*snapper };
        let surface = plain
            .on_object(at, true, |_| true)
            .filter(|target| target.normal.is_some_and(|normal| normal.dot(up.unit()) > LEAST_UPWARD));
        let size = bounds_in_scene(piece, session).size();
        // Pieces often reach a little below their origins, which must not lower the ground for the next.
        let ground = if session.ground.abs() < size.max_element() { 0.0 } else { session.ground };
        let point = surface.or_else(|| plain.on_plane(at, up.unit() * ground))?.point;
        let step = *self.step.insert(
            state.chosen_step().unwrap_or_else(|| step_for(size, up.axis().index(), state.snap_step(point))),
        );
        let point = rounded_to(point, 10_f64.powf(step.log10().floor() - 6.0));
        let snaps = snapper.is_on && state.settings.snapping.grid;
        Some(StampPiece {
            path: piece.path.clone(),
            at: if snaps { state.level_on_grid(point, step) } else { point },
            degrees: self.degrees,
            count: 1,
            spacing: DVec3::ZERO,
            up: Some(up),
        })
    }

    fn show(&mut self, next: Option<StampPiece>, session: &Session) {
        if next != self.next {
            let ghost =
                next.as_ref().zip(session.held_piece()).map(|(next, piece)| ghost_of(next, piece, session));
            self.ghost = ghost.into_iter().collect();
            self.next = next;
        }
    }
}

/// Each with its place in the piece.
fn meshes_of(piece: &KitPiece) -> impl Iterator<Item = (&Arc<Mesh>, DAffine3)> {
    let nodes = piece.model.nodes.iter().zip(piece.model.world_transforms());
    nodes.filter_map(|(node, world)| Some((&node.shape.as_ref()?.mesh, world)))
}

fn bounds_in_scene(piece: &KitPiece, session: &Session) -> Aabb {
    if piece.bounds.is_empty() {
        Aabb::around(DVec3::ZERO, DVec3::ZERO)
    } else {
        piece.bounds.transformed(&session.conversion_of(piece))
    }
}

/// A square tile of a round size is its own step. Anything else gets one that is finer than itself.
fn step_for(size: DVec3, height: usize, by_zoom: f64) -> f64 {
    let [width, depth] = [1, 2].map(|offset| size[(height + offset) % 3]);
    let longest = width.max(depth);
    if longest <= 0.0 {
        return by_zoom;
    }
    let power = 10_f64.powf((longest * 1.01).log10().floor());
    let round_size = |unit: f64, slack: f64| {
        let round = rounded_to(DVec3::splat(longest), unit).x;
        [width, depth].iter().all(|side| (side / round - 1.0).abs() < slack).then_some(round)
    };
    // Any size is near one of two digits, so that must be exact.
    round_size(power, 0.01).or(round_size(power / 10.0, 1e-4)).unwrap_or(by_zoom.min(power))
}

fn ghost_of(step: &StampPiece, piece: &KitPiece, session: &Session) -> Highlight {
    let [red, green, blue] = ACCENT;
    let mut ghost = Highlight::new(None, [red, green, blue, 90]);
    let meshes: Vec<_> = meshes_of(piece).collect();
    let triangles: usize = meshes.iter().map(|(mesh, _)| mesh.triangle_count() as usize).sum();
    for place in step.places(session.viewpoint.up) {
        let corners = bounds_in_scene(piece, session).corners().map(|corner| place.transform_point3(corner));
        ghost.lines.extend(Aabb::EDGES.map(|ends| ends.map(|end| corners[end])));
        for (mesh, world) in meshes.iter().filter(|_| triangles * step.count as usize <= MOST_GHOST_TRIANGLES)
        {
            let placed = place * session.conversion_of(piece) * *world;
            let triangle =
                |index| mesh.primitive_positions(index).map(|corner| placed.transform_point3(corner));
            ghost.triangles.extend((0..mesh.triangle_count()).map(triangle));
        }
    }
    ghost
}
