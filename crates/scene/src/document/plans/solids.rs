//! Making the selection a solid, and joining and cutting solids.

use std::sync::Arc;

use glam::DAffine3;
use pluck_mesh::ops::{self, Boolean, Derived, NoSolid, Tally};
use pluck_model::asset::Shape;
use pluck_model::geometry::{Aabb, BoxTree, Plane};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use super::fixes::scale_of;
use super::join::in_space_of;
use super::new_shapes::NewShape;
use super::{Planned, Reshaped, unlocked};
use crate::document::{Document, Refusal};
use crate::scene::{IdSet, NodeId};

struct Placed {
    id: NodeId,
    shape: Shape,
    world: DAffine3,
    bounds: Aabb,
}

fn has_faces(shape: &Shape) -> bool {
    shape.mesh.triangle_count() > 0
}

/// Reports only what is further than before, since parts of the work run side by side.
fn reporter(progress: &Progress) -> impl Fn(f32) -> bool + Sync {
    |done| {
        if done > 0.0 { progress.advance_to(done.max(progress.fraction())) } else { !progress.is_cancelled() }
    }
}

fn without_unused_materials(shape: &Shape) -> Result<Shape, Refusal> {
    Ok(Derived::of_mesh(shape.mesh.clone(), shape).ok_or(Refusal::Degenerate)?.shape)
}

impl Document {
    /// Makes one solid of the selected objects, in the active one. Sheets get `thickness`, in the world.
    pub fn plan_make_solid(&self, thickness: Option<f64>, progress: &Progress) -> Result<Reshaped, Refusal> {
        let Some(merger) = self.merger(has_faces)? else {
            let has_points = self.merger(|shape| shape.mesh.is_cloud())?.is_some();
            return Err(if has_points { Refusal::OnlyPoints } else { Refusal::NoFaces });
        };
        let joined = match &merger.parts[..] {
            [(only, _)] if !only.mesh.is_posed() && only.mesh.data().morph_targets.is_empty() => only.clone(),
            parts => ops::join(parts).ok_or(Refusal::Degenerate)?,
        };
        let (scale, mut tally) = (scale_of(&self.scene().placement(merger.target).world), Tally::default());
        let thickness = thickness.map(|thickness| thickness / scale);
        let solid = ops::make_solid(&joined.mesh, thickness, &reporter(progress), &mut tally)?;
        tally.moved *= scale;
        tally.triangles = [&joined.mesh, &solid].map(|mesh| mesh.triangle_count() as usize);
        if Arc::ptr_eq(&solid, &merger.parts[0].0.mesh) {
            return Ok(Reshaped { plan: self.plan("Make solid", []), tally });
        }
        tally.changed_objects = merger.parts.len();
        let shape = without_unused_materials(&joined.with_mesh(solid))?;
        Ok(Reshaped { plan: self.plan_merged("Make solid", &merger, shape), tally })
    }

    /// The union or the intersection of the selected objects, in the active one.
    pub fn plan_boolean(&self, boolean: Boolean, progress: &Progress) -> Result<Reshaped, Refusal> {
        let merger = self.merger(has_faces)?.ok_or(Refusal::NoFaces)?;
        // One object may hold solids that overlap.
        if boolean != Boolean::Union && merger.parts.len() < 2 {
            return Err(Refusal::TooFewSolids);
        }
        let mut tally = Tally::default();
        let shape = ops::combine(&merger.parts, boolean, &reporter(progress), &mut tally)?;
        let shape = without_unused_materials(&shape)?;
        tally.moved *= scale_of(&self.scene().placement(merger.target).world);
        let label = if boolean == Boolean::Union { "Union" } else { "Intersect" };
        Ok(Reshaped { plan: self.plan_merged(label, &merger, shape), tally })
    }

    /// Takes the objects among `cutters` out of each other selected object that they reach.
    pub fn plan_subtract(&self, cutters: &[NodeId], progress: &Progress) -> Planned {
        let is_cutter: IdSet = cutters.iter().copied().collect();
        let (cutters, mut bodies) =
            (self.surfaces(cutters.to_vec()), self.surfaces(self.selected_subtrees()));
        bodies.retain(|body| !is_cutter.contains(body.id) && self.scene().placement(body.id).visible);
        let tree = BoxTree::of(&Vec::from_iter(cutters.iter().map(|cutter| cutter.bounds)));
        let reached = |body: Placed| {
            let mut near = Vec::new();
            tree.for_each_near(&body.bounds, |number| {
                let number = number as usize;
                if cutters[number].bounds.overlaps(&body.bounds) {
                    near.push(number);
                }
                true
            });
            near.sort_unstable();
            (!near.is_empty()).then_some((body, near))
        };
        let tasks: Vec<_> = bodies.into_iter().filter_map(reached).collect();
        unlocked(self.scene(), &Vec::from_iter(tasks.iter().map(|(body, _)| body.id)))?;
        let cut = |(body, near): &(Placed, Vec<usize>)| {
            let parts = std::iter::once(body).chain(near.iter().map(|&number| &cutters[number]));
            let parts =
                in_space_of(&body.world, parts.map(|part| (part.shape.clone(), part.world)).collect())?;
            let kept =
                match ops::combine(&parts, Boolean::Subtract, &reporter(progress), &mut Tally::default()) {
                    Ok(shape) => Derived::of_mesh(shape.mesh.clone(), &shape),
                    Err(NoSolid::Empty) => None,
                    Err(cause) => return Err(Refusal::from(cause)),
                };
            Ok(NewShape { object: body.id, kept, separated: None, is_frozen: true })
        };
        let list = tasks.par_iter().map(cut).collect::<Result<Vec<_>, Refusal>>()?;
        match &list[..] {
            [] => Err(Refusal::NothingToSubtract),
            [only] if only.kept.is_none() => Err(Refusal::NothingLeft),
            _ => Ok(self.plan_shapes("Subtract", list)),
        }
    }

    /// Each selected object that `plane` passes through keeps what is on the side that it faces, and
    /// the rest becomes a new object. Both are closed at the cut.
    pub fn plan_halves(&self, plane: Plane, progress: &Progress) -> Planned {
        let halve = |body: &Placed| {
            let halves = ops::halves(&body.shape.mesh, plane.in_local(&body.world), &reporter(progress));
            let [kept, separated] = halves.map(|half| Derived::of_mesh(half?, &body.shape));
            let (object, is_frozen) = (body.id, body.shape.mesh.is_posed());
            (kept.is_some() && separated.is_some()).then_some(NewShape { object, kept, separated, is_frozen })
        };
        let list: Vec<_> = self.surfaces(self.selected_subtrees()).par_iter().filter_map(halve).collect();
        match list.is_empty() {
            _ if progress.is_cancelled() => Err(Refusal::Cancelled),
            true => Err(Refusal::NothingToHalve),
            false => Ok(self.plan_shapes("Split", list)),
        }
    }

    fn surfaces(&self, nodes: Vec<NodeId>) -> Vec<Placed> {
        let mut found = Vec::new();
        self.scene().for_objects(nodes, |id, shape, placement| {
            if has_faces(shape) {
                let bounds = shape.mesh.bounds_after(&placement.world);
                found.push(Placed { id, shape: shape.clone(), world: placement.world, bounds });
            }
        });
        found
    }
}
