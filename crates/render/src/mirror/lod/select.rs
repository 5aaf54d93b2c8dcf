//! Chooses what a draft draws: the least error on the screen whose primitives fit the budget.

use std::ops::{ControlFlow, Range};

use glam::{Affine3A, DAffine3};
use pluck_model::asset::Primitive;
use pluck_model::camera::View;
use pluck_model::geometry::Frustum;
use rustc_hash::FxHashMap;

use super::builder::FEWEST_TRIANGLES;
use super::cloud::Cloud;
use super::clusters::{Cluster, Content};
use super::levels::{MeshLevels, Run};
use super::parts::PartBox;
use super::projector::{Projector, VisibleSphere};
use super::splat::{self, PlacedCloud, PlacedParts, Splats};
use super::stand_ins::StandIn;
use super::{Lod, colors};
use crate::mirror::draws::{DrawList, PICTURE_GRAIN};
use crate::mirror::{Draw, Mirror, Style};

/// What a further draw costs, in triangles.
const DRAW_COST: usize = 24;
/// The errors that are tried, in pixels, rise from here by half an octave.
const LEAST_ERROR: f32 = 0.125;
const ERROR_STEPS: i32 = 22;
/// However tight the budget, an object that its box would miss by more pixels keeps a shape.
const LARGEST_BOX_ERROR: f32 = 3.0;

pub(crate) struct Reduced {
    /// Solid things first.
    pub draws: Vec<Draw>,
    pub splats: Option<Splats>,
}

/// One thing that the GPU is to draw, or that the CPU is to splat.
enum Choice<'a> {
    Whole { slot: u32, cost: usize },
    Piece(u32),
    Exact { slot: u32, runs: &'a [Range<u32>], triangles: usize },
    Simplified { slot: u32, runs: &'a [Run] },
    Cloud { stand_in: &'a StandIn, cloud: &'a Cloud },
    Parts { stand_in: &'a StandIn, boxes: &'a [PartBox], seen: VisibleSphere },
}

struct Selector<'a> {
    lod: &'a Lod,
    mirror: &'a Mirror,
    projector: &'a Projector,
    point_size: f32,
    /// The groups in view, the nearest first.
    groups: &'a [(usize, VisibleSphere)],
}

impl Lod {
    /// `None` if all that is in view fits `budget`.
    pub fn reduce(&self, mirror: &Mirror, view: &View, frustum: &Frustum, budget: usize) -> Option<Reduced> {
        let projector = Projector::new(view, mirror.origin);
        let shown = self.stand_ins.groups.iter().enumerate().filter(|(_, group)| group.cost > 0);
        let mut groups: Vec<_> = shown
            .flat_map(|(index, group)| Some((index, projector.visible_sphere(group.center, group.radius)?)))
            .collect();
        if groups.iter().map(|&(index, _)| self.stand_ins.groups[index].cost).sum::<usize>() <= budget {
            return None;
        }
        groups.sort_unstable_by(|(_, a), (_, b)| a.nearest.total_cmp(&b.nearest));

        let point_size = view.point_size() as f32;
        let selector = Selector { lod: self, mirror, projector: &projector, point_size, groups: &groups };
        let errors: Vec<_> = (0..ERROR_STEPS).map(|step| LEAST_ERROR * (step as f32 / 2.0).exp2()).collect();
        let too_small = errors[..errors.len() - 1].partition_point(|&error| !selector.fits(error, budget));
        let mut choices = Vec::new();
        _ = selector.visit(errors[too_small], &mut |choice| {
            choices.push(choice);
            ControlFlow::Continue(())
        });

        let clouds: Vec<_> = choices.iter().flat_map(|choice| selector.placed_cloud(choice)).collect();
        let box_error = errors[too_small].min(LARGEST_BOX_ERROR);
        let parts = selector.placed_parts(&choices);
        let splats = splat::draw(&projector, &self.stand_ins, &groups, box_error, &clouds, &parts);
        Some(Reduced { draws: selector.draws(&choices, frustum), splats })
    }
}

type Visitor<'a, 'v> = &'v mut dyn FnMut(Choice<'a>) -> ControlFlow<()>;

impl<'a> Selector<'a> {
    fn fits(&self, error: f32, budget: usize) -> bool {
        let mut spent = 0;
        let flow = self.visit(error, &mut |choice| {
            spent += self.cost_of(&choice);
            if spent > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue()
    }

    fn cost_of(&self, choice: &Choice) -> usize {
        match *choice {
            Choice::Whole { cost, .. } => cost + DRAW_COST,
            Choice::Piece(piece) => self.mirror.pieces[piece as usize].draw().cost() + DRAW_COST,
            Choice::Exact { runs, triangles, .. } => triangles + runs.len() * DRAW_COST,
            Choice::Simplified { runs, .. } => {
                runs.iter().map(|run| run.elements.len() / 3 + DRAW_COST).sum()
            }
            Choice::Cloud { .. } | Choice::Parts { .. } => 0,
        }
    }

    /// Offers all but the boxes to `choose`.
    fn visit(&self, error: f32, choose: Visitor<'a, '_>) -> ControlFlow<()> {
        let (stand_ins, box_error) = (&self.lod.stand_ins, error.min(LARGEST_BOX_ERROR));
        for &(group, seen) in self.groups {
            if stand_ins.groups[group].largest_error <= box_error * seen.pixel && seen.nearest > 0.0 {
                continue;
            }
            for stand_in in stand_ins.members_of(group) {
                let seen = self.projector.visible_sphere(stand_in.center, stand_in.radius);
                if seen.is_some_and(|seen| !stand_in.suffices(&seen, box_error)) {
                    self.visit_object(stand_in, error, choose)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn visit_object(&self, stand_in: &'a StandIn, error: f32, choose: Visitor<'a, '_>) -> ControlFlow<()> {
        let (slot, object) = (stand_in.slot, self.mirror.object(stand_in.slot));
        let may_have_levels = stand_in.cost >= FEWEST_TRIANGLES;
        let levels = may_have_levels.then(|| self.lod.levels.of(object.packed_mesh())).flatten();
        // Splats are placed on the CPU, which knows nothing of poses.
        let levels = levels.filter(|levels| levels.cloud.is_none() || object.deformer.is_none());
        let Some(levels) = levels else {
            return choose(Choice::Whole { slot, cost: stand_in.cost as usize });
        };
        for &piece in &object.pieces {
            let is_replaced = match self.mirror.pieces[piece as usize].part.primitive {
                Primitive::Triangle => levels.root.is_some(),
                Primitive::Point => levels.cloud.is_some(),
                Primitive::Line => false,
            };
            if !is_replaced {
                choose(Choice::Piece(piece))?;
            }
        }
        if let Some(cloud) = &levels.cloud {
            choose(Choice::Cloud { stand_in, cloud })?;
        }
        let Some(root) = &levels.root else { return ControlFlow::Continue(()) };
        let world_from_mesh = self.world_from_mesh(slot);
        let is_deformed = object.deformer.is_some();
        let scale = if is_deformed { stand_in.radius / root.radius } else { largest_scale(&world_from_mesh) };
        let tree = Tree { stand_in, levels, world_from_mesh, scale, error, is_deformed };
        self.visit_cluster(&tree, root, choose)
    }

    fn visit_cluster(
        &self,
        tree: &Tree<'a>,
        cluster: &'a Cluster<usize>,
        choose: Visitor<'a, '_>,
    ) -> ControlFlow<()> {
        let (center, radius) = if tree.is_deformed {
            (tree.stand_in.center, tree.stand_in.radius)
        } else {
            (tree.world_from_mesh.transform_point3(cluster.center), cluster.radius * tree.scale)
        };
        let Some(seen) = self.projector.visible_sphere(center, radius) else {
            return ControlFlow::Continue(());
        };
        // Round the eye a pixel has no size, and even the last resort would be too coarse.
        let pixel = seen.pixel.max(self.projector.pixel_at(radius * 0.02));
        match &cluster.content {
            Content::Exact { runs, triangles } => {
                choose(Choice::Exact { slot: tree.stand_in.slot, runs, triangles: *triangles })
            }
            Content::Simplified { surface, boxes, error, .. }
                if error * tree.scale <= tree.error * pixel && (boxes.is_empty() || !tree.is_deformed) =>
            {
                if !boxes.is_empty() {
                    choose(Choice::Parts { stand_in: tree.stand_in, boxes, seen })?;
                }
                choose(Choice::Simplified { slot: tree.stand_in.slot, runs: &tree.levels.surfaces[*surface] })
            }
            Content::Simplified { children, .. } => {
                children.iter().try_for_each(|child| self.visit_cluster(tree, child, choose))
            }
        }
    }

    /// From the centre of the mesh's bounds to the mirror's origin.
    fn world_from_mesh(&self, slot: u32) -> Affine3A {
        let object = self.mirror.object(slot);
        let translation = object.world.transform_point3(object.center) - self.mirror.origin;
        DAffine3 { translation, ..object.world }.as_affine3a()
    }

    fn placed_cloud(&self, choice: &Choice<'a>) -> Option<PlacedCloud<'a>> {
        let &Choice::Cloud { stand_in, cloud } = choice else { return None };
        let world_from_mesh = self.world_from_mesh(stand_in.slot);
        let own_size = self.mirror.object(stand_in.slot).mesh.point_size() as f32;
        Some(PlacedCloud {
            cloud,
            stand_in,
            world_from_mesh,
            scale: largest_scale(&world_from_mesh),
            point_size: own_size.max(self.point_size),
            is_dense: own_size == 1.0,
        })
    }

    fn placed_parts(&self, choices: &[Choice]) -> Vec<PlacedParts> {
        let (mut placed, mut colors) = (Vec::new(), FxHashMap::default());
        for choice in choices {
            let &Choice::Parts { stand_in, boxes, seen } = choice else { continue };
            let (object, world_from_mesh) =
                (self.mirror.object(stand_in.slot), self.world_from_mesh(stand_in.slot));
            let place = |part: &PartBox| {
                let mean = || colors::mean_of(self.mirror, object, Some(part.material_slot));
                let color = *colors.entry((stand_in.slot, part.material_slot)).or_insert_with(mean);
                stand_in.of_part(part, &world_from_mesh, color)
            };
            placed.push(PlacedParts { seen, boxes: boxes.iter().map(place).collect() });
        }
        placed
    }

    fn draws(&self, choices: &[Choice], frustum: &Frustum) -> Vec<Draw> {
        let mirror = self.mirror;
        let (mut pieces, mut exact, mut simplified) = (Vec::new(), Vec::new(), Vec::new());
        for choice in choices {
            match *choice {
                Choice::Whole { slot, .. } => pieces.extend_from_slice(&mirror.object(slot).pieces),
                Choice::Piece(piece) => pieces.push(piece),
                Choice::Exact { slot, runs, .. } => exact.extend(runs.iter().map(|run| (slot, run.clone()))),
                Choice::Simplified { slot, runs } => {
                    simplified.extend(runs.iter().flat_map(|run| self.simplified_draw(slot, run)))
                }
                Choice::Cloud { .. } | Choice::Parts { .. } => {}
            }
        }
        // Each is put in the order in which neighbours can share a draw.
        pieces.sort_unstable();
        exact.sort_unstable_by_key(|(slot, run)| (*slot, run.start));
        simplified.sort_unstable_by_key(|draw| (draw.style.page, draw.elements.start, draw.instances.start));

        let mut list = DrawList::default();
        for piece in pieces {
            mirror.cull(&mirror.pieces[piece as usize], Some(frustum), PICTURE_GRAIN, |draw| list.push(draw));
        }
        for runs in exact.chunk_by(|a, b| a.0 == b.0) {
            for piece in self.mirror.pieces_at(runs[0].0) {
                let own = &piece.part.range;
                let from_here = &runs[runs.partition_point(|(_, run)| run.end <= own.start)..];
                for (_, run) in from_here.iter().take_while(|(_, run)| run.start < own.end) {
                    list.push(piece.draw_of(run.start.max(own.start)..run.end.min(own.end)));
                }
            }
        }
        simplified.into_iter().for_each(|draw| list.push(draw));
        mirror.with_glass_last(list)
    }

    fn simplified_draw(&self, slot: u32, run: &Run) -> Option<Draw> {
        let like = self.mirror.pieces_at(slot).find(|piece| {
            piece.part.primitive == Primitive::Triangle && piece.part.material == run.material_slot
        })?;
        let style = Style { page: run.page, is_simplified: true, ..like.style };
        let instance = self.mirror.object(slot).deformer.as_ref().map_or(slot, |deformer| deformer.block);
        Some(Draw { style, elements: run.elements.clone(), instances: instance..instance + 1 })
    }
}

/// One object's clusters.
struct Tree<'a> {
    stand_in: &'a StandIn,
    levels: &'a MeshLevels,
    world_from_mesh: Affine3A,
    scale: f32,
    /// In pixels.
    error: f32,
    /// A cluster may then be anywhere in its object.
    is_deformed: bool,
}

/// At least as much as any length grows, under shear too.
fn largest_scale(transform: &Affine3A) -> f32 {
    let squares = (transform.matrix3.transpose() * transform.matrix3).abs();
    (squares.x_axis + squares.y_axis + squares.z_axis).max_element().sqrt()
}
