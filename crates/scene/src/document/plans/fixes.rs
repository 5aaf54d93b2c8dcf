//! Fixes of the selected meshes.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DAffine3, DMat3};
use pluck_mesh::ops::{self, Derived, Tally};
use pluck_model::asset::{Mesh, Shape};
use pluck_model::camera::Cut;
use pluck_model::geometry::{inverse_of, scales_of};
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Plan;
use super::new_shapes::NewShape;
use crate::document::{Document, Refusal};
use crate::scene::NodeId;

/// A fix for each selected object. Sizes are in the world. What it doesn't touch stays as it was,
/// with its polygons, texture coordinates, colours and materials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshFix {
    /// Closes seams, drops duplicate and degenerate faces, turns flipped ones and fills holes.
    Repair,
    /// Joins vertices within a distance, or those that differ only by rounding, and closes T-junctions.
    Weld(Option<f64>),
    /// Turns faces to agree with each other, and to point out of their solid.
    Orient,
    /// Fills the holes whose boxes have no longer side than this, or all.
    FillHoles(Option<f64>),
    /// Drops the loose parts of up to this diagonal, or those that a check calls specks.
    DropSpecks(Option<f64>),
    /// Keeps what a section leaves in view. If that is filled, the cut is closed.
    Crop(Cut),
    /// Leaves walls of this thickness round a cavity, or of a twentieth of each object's least side.
    Hollow(Option<f64>),
    /// Collapses edges. A closed mesh stays closed.
    Simplify(TriangleBudget),
}

/// How many triangles to keep, of the whole selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TriangleBudget {
    /// From 0 to 1.
    Share(f64),
    /// About this many.
    Count(usize),
}

/// A plan for meshes, with what it does to them.
pub struct Reshaped {
    pub plan: Plan,
    pub tally: Tally,
}

/// Objects for which a fix has the same result, and which so share their mesh afterwards too.
struct Task {
    mesh: Arc<Mesh>,
    world: DAffine3,
    users: Vec<(NodeId, Shape)>,
}

impl MeshFix {
    fn label(self) -> &'static str {
        match self {
            Self::Repair => "Repair",
            Self::Weld(_) => "Weld",
            Self::Orient => "Orient faces",
            Self::FillHoles(_) => "Fill holes",
            Self::DropSpecks(_) => "Drop specks",
            Self::Crop(_) => "Crop",
            Self::Simplify(_) => "Simplify",
            Self::Hollow(_) => "Hollow",
        }
    }

    /// What of an object's transform its result depends on.
    fn dependence(self, world: &DAffine3) -> Vec<u64> {
        match self {
            Self::Crop(_) => world.to_cols_array().map(f64::to_bits).into(),
            Self::Hollow(_) => world.matrix3.to_cols_array().map(f64::to_bits).into(),
            Self::Weld(Some(_)) | Self::FillHoles(Some(_)) | Self::DropSpecks(Some(_)) => {
                vec![(scale_of(world) as f32).to_bits().into()]
            }
            _ => Vec::new(),
        }
    }
}

impl Document {
    pub fn plan_fix(&self, fix: MeshFix, progress: &Progress) -> Result<Reshaped, Refusal> {
        let (mut tasks, mut numbers) = (Vec::<Task>::new(), FxHashMap::default());
        self.scene.for_objects(self.selected_subtrees(), |id, shape, placement| {
            // A crop goes by what shows. The rest can be done at rest, which keeps skins and morphs.
            let mesh = if matches!(fix, MeshFix::Crop(_) | MeshFix::Hollow(_)) {
                &shape.mesh
            } else {
                shape.mesh.at_rest()
            };
            let number =
                *numbers.entry((Arc::as_ptr(mesh), fix.dependence(&placement.world))).or_insert(tasks.len());
            if number == tasks.len() {
                tasks.push(Task { mesh: mesh.clone(), world: placement.world, users: Vec::new() });
            }
            tasks[number].users.push((id, shape.clone()));
        });
        let (list, tally) = run(fix, &tasks, progress)?;
        Ok(Reshaped { plan: self.plan_shapes(fix.label(), list), tally })
    }
}

fn run(fix: MeshFix, tasks: &[Task], progress: &Progress) -> Result<(Vec<NewShape>, Tally), Refusal> {
    let triangles = |task: &Task| task.mesh.triangle_count() as usize;
    let before: usize = tasks.iter().map(|task| triangles(task) * task.users.len()).sum();
    if before == 0 && !matches!(fix, MeshFix::Crop(_)) {
        return Err(Refusal::NoFaces);
    }
    let (work, done) = (tasks.iter().map(triangles).sum::<usize>().max(1), AtomicUsize::new(0));
    let results = tasks.par_iter().map(|task| {
        let goes_on = |own: f32| {
            let fraction = (done.load(Relaxed) as f32 + own * triangles(task) as f32) / work as f32;
            progress.advance_to(if own > 0.0 { fraction } else { progress.fraction() })
        };
        if !goes_on(0.05) {
            return Err(Refusal::Cancelled);
        }
        let mut tally = Tally::default();
        let mesh = task.apply(fix, before, &goes_on, &mut tally)?;
        done.fetch_add(triangles(task), Relaxed);
        Ok((mesh, tally))
    });
    let results = results.collect::<Result<Vec<_>, Refusal>>()?;
    // A fix that is cancelled midway leaves its mesh as it was.
    if progress.is_cancelled() {
        return Err(Refusal::Cancelled);
    }

    let (mut list, mut total) = (Vec::new(), Tally { triangles: [before, 0], ..Tally::default() });
    for (task, (mesh, tally)) in tasks.iter().zip(results) {
        total.add_fixes(&tally);
        total.triangles[1] +=
            mesh.as_ref().map_or(0, |mesh| mesh.triangle_count() as usize) * task.users.len();
        if mesh.as_ref().is_some_and(|mesh| Arc::ptr_eq(mesh, &task.mesh)) {
            continue;
        }
        let first = mesh.and_then(|mesh| Derived::of_mesh(mesh, &task.users[0].1));
        if first.is_some() {
            total.changed_objects += task.users.len();
        } else {
            total.removed_objects += task.users.len();
        }
        list.extend(task.users.iter().map(|(object, shape)| NewShape {
            object: *object,
            kept: first.as_ref().map(|first| first.in_materials_of(shape)),
            separated: None,
            is_frozen: task.mesh.is_posed(),
        }));
    }
    if total.removed_objects == tasks.iter().map(|task| task.users.len()).sum::<usize>() {
        return Err(Refusal::NothingLeft);
    }
    Ok((list, total))
}

impl Task {
    /// A stretched object is hollowed as it is in the world, or its walls would differ.
    fn hollowed(
        &self,
        wall: Option<f64>,
        goes_on: ops::GoesOn,
        tally: &mut Tally,
    ) -> Result<Arc<Mesh>, Refusal> {
        let (axes, scale, shape) = (self.world.matrix3, scale_of(&self.world), &self.users[0].1);
        let stretch = DAffine3::from_mat3(axes * scale.recip());
        let is_even = (stretch.matrix3.transpose() * stretch.matrix3).abs_diff_eq(DMat3::IDENTITY, 1e-6);
        let mesh = if is_even { self.mesh.clone() } else { ops::transformed(shape, &stretch).mesh };
        let wall = wall.map_or(mesh.bounds().size().min_element() / 20.0, |wall| wall / scale);
        let hollow = ops::hollow(&mesh, wall, goes_on, tally)?;
        tally.volumes = tally.volumes.map(|volume| volume * scale.powi(3));
        let back = inverse_of(&stretch).ok_or(Refusal::Degenerate)?;
        Ok(if is_even { hollow } else { ops::transformed(&shape.with_mesh(hollow), &back).mesh })
    }

    /// `None` if nothing is left. `all_triangles` are those of the whole selection.
    fn apply(
        &self,
        fix: MeshFix,
        all_triangles: usize,
        goes_on: ops::GoesOn,
        tally: &mut Tally,
    ) -> Result<Option<Arc<Mesh>>, Refusal> {
        let (mesh, local) = (&self.mesh, |size: Option<f64>| size.map(|size| size / scale_of(&self.world)));
        Ok(match fix {
            MeshFix::Repair => ops::repair(mesh, goes_on, tally),
            MeshFix::Hollow(_) if mesh.triangle_count() == 0 => Some(mesh.clone()),
            MeshFix::Hollow(wall) => Some(self.hollowed(wall, goes_on, tally)?),
            MeshFix::Weld(distance) => ops::weld(mesh, local(distance), tally),
            MeshFix::Orient => ops::orient(mesh, tally),
            MeshFix::FillHoles(largest) => ops::fill_holes(mesh, local(largest), tally),
            MeshFix::DropSpecks(largest) => ops::drop_specks(mesh, local(largest), tally),
            MeshFix::Crop(cut) => {
                let planes: Vec<_> = cut.planes().iter().map(|plane| plane.in_local(&self.world)).collect();
                ops::crop(mesh, &planes, cut.is_filled, tally)
            }
            MeshFix::Simplify(TriangleBudget::Share(share)) => simplify(mesh, share, goes_on)?,
            MeshFix::Simplify(TriangleBudget::Count(count)) => {
                simplify(mesh, count as f64 / all_triangles as f64, goes_on)?
            }
        })
    }
}

#[cfg(feature = "meshopt")]
fn simplify(mesh: &Arc<Mesh>, share: f64, goes_on: ops::GoesOn) -> Result<Option<Arc<Mesh>>, Refusal> {
    Ok(ops::simplify(mesh, share, goes_on))
}

#[cfg(not(feature = "meshopt"))]
fn simplify(_: &Arc<Mesh>, _: f64, _: ops::GoesOn) -> Result<Option<Arc<Mesh>>, Refusal> {
    Err(Refusal::NoSimplifier)
}

/// The mean stretch of a transform.
pub(super) fn scale_of(world: &DAffine3) -> f64 {
    (scales_of(&world.matrix3).element_sum() / 3.0).max(f64::MIN_POSITIVE)
}
