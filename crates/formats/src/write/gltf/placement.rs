//! Fits double-precision affine transforms into glTF's nodes.
//!
//! A pivot that was set becomes its node's origin. Otherwise a node from a glTF file keeps its own origin,
//! and all the digits of its transform. Any other gets a translation, rotation and scale that `f32` holds exactly, and a nearer origin if its geometry
//! is far away. What a node misses of its true place (rounding, shear, a flattening) is passed on to
//! its children and baked into its vertices.
//!
//! A pivot over 1,000 units away does not become the origin. A shared mesh is written again for an object
//! that is sheared, or that rounding would move by over half a millimetre. For meshes over 125 m, that limit
//! is four millionths of their size.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use pluck_model::asset::Mesh;
use pluck_model::component::{Animation, NodeTrs, Pivot};
use pluck_model::geometry::{Aabb, scales_of};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Role};
use crate::output::Job;
use crate::write::export::{Entry, Export};

/// The most by which `f32` rounds a number, as a share of it.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
/// A group gets a nearer origin once what it holds is further away than this.
const FAR: f64 = 1000.0;
/// Half the width of a mesh whose vertices `f32` no longer holds to a thousandth.
const TOO_WIDE: f64 = 16_384.0;
/// The shear that a matrix has from being written with few digits.
const ROUNDED_SHEAR: f64 = 2e-5;

pub(super) struct NodePlacement {
    pub trs: NodeTrs,
    /// From the node's true space to the one that it has in the file.
    pub remainder: DAffine3,
    /// To be applied to the node's vertices.
    pub baked: DAffine3,
    /// How an animated node has been turned and stretched from where its keyframes are.
    pub moved_by: DMat3,
    /// Whether it has a glTF node's origin and digits. Its children then have too.
    is_exact: bool,
    /// The world transform, as a reader will compute it.
    world: DAffine3,
}

/// A mesh in the export.
#[derive(Clone, Copy)]
struct MeshUse {
    /// The point that its vertices are written relative to.
    origin: DVec3,
    count: usize,
}

/// One for each entry.
pub(super) fn of(layout: &Layout, job: &mut Job) -> Vec<NodePlacement> {
    let mut meshes = FxHashMap::<*const Mesh, MeshUse>::default();
    for entry in layout.entries {
        let Some(mesh) = entry.shape.map(|shape| &shape.mesh) else { continue };
        let first_use = || MeshUse { origin: mesh_origin(mesh.at_rest(), job), count: 0 };
        meshes.entry(Arc::as_ptr(mesh)).or_insert_with(first_use).count += 1;
    }
    let contents = content_bounds(layout.entries);
    let top = NodePlacement::dissolved(DAffine3::IDENTITY, false);
    let mut placements: Vec<NodePlacement> = Vec::with_capacity(layout.entries.len());
    for (index, entry) in layout.entries.iter().enumerate() {
        let parent = entry.parent.map_or(&top, |parent| &placements[parent]);
        let mesh = entry.shape.map(|shape| (&*shape.mesh, meshes[&Arc::as_ptr(&shape.mesh)]));
        let is_exact = parent.is_exact || !entry.node.components.is_empty();
        placements.push(match layout.roles[index] {
            Role::FileRoot | Role::OtherScene => {
                let translation = entry.world.translation - layout.rtc_center.unwrap_or_default();
                NodePlacement::dissolved(DAffine3 { translation, ..entry.world }, is_exact)
            }
            _ if is_exact => {
                NodePlacement::exact(entry, parent, mesh.map_or(DVec3::ZERO, |(_, used)| used.origin), job)
            }
            _ => NodePlacement::rounded(entry, parent, mesh, contents[index]),
        });
    }
    placements
}

/// Whether shared meshes lie so far out that, without a root near them, rounding would part them.
pub(super) fn root_gives_precision(entries: &[Entry]) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let shares_meshes =
        entries.iter().flat_map(|entry| entry.shape).any(|shape| !seen.insert(Arc::as_ptr(&shape.mesh)));
    shares_meshes && is_far(DVec3::ZERO, content_bounds(entries)[0])
}

fn is_far(origin: DVec3, content: Aabb) -> bool {
    !content.is_empty() && origin.distance(content.center()) > FAR.max(content.diagonal())
}

impl NodePlacement {
    /// For a group that is not written, and whose children get its transform.
    fn dissolved(remainder: DAffine3, is_exact: bool) -> Self {
        let none = DAffine3::IDENTITY;
        Self {
            trs: NodeTrs::IDENTITY,
            remainder,
            baked: none,
            moved_by: DMat3::IDENTITY,
            is_exact,
            world: none,
        }
    }

    fn exact(entry: &Entry, parent: &Self, mesh_origin: DVec3, job: &mut Job) -> Self {
        let components = &entry.node.components;
        let local = parent.remainder * entry.node.local;
        let mut placement = Self::dissolved(DAffine3::IDENTITY, true);
        let mut like = None;
        if let Some(animation @ Animation { rest, .. }) = components.get() {
            let moved = parent.remainder * animation.moved_to(&entry.node.local);
            placement.moved_by = moved.matrix3;
            if let Some(trs) = moved_evenly(rest, &moved) {
                return Self { trs, world: parent.world * local, ..placement };
            }
            let name = &entry.node.name;
            job.note(format!("{name} was stretched unevenly, which its keyframes can follow only roughly"));
            like = Some(rest.scale);
        }
        let origin = if components.needs_its_origin() {
            DVec3::ZERO
        } else {
            usable_pivot(entry, mesh_origin, job).unwrap_or(mesh_origin)
        };
        let origin = DAffine3::from_translation(origin);
        let wanted = local * origin;
        let (trs, remainder) = match NodeTrs::of(&wanted, like, ROUNDED_SHEAR) {
            Some(trs) => (tidied(trs), origin.inverse()),
            None => {
                let roughly = NodeTrs::of(&wanted, like, f64::INFINITY)
                    .filter(|_| is_well_conditioned(&wanted.matrix3));
                let trs = roughly.unwrap_or(NodeTrs { translation: wanted.translation, ..NodeTrs::IDENTITY });
                (trs, trs.affine().inverse() * local)
            }
        };
        Self { trs, remainder, baked: remainder, world: parent.world * trs.affine(), ..placement }
    }

    fn rounded(entry: &Entry, parent: &Self, mesh: Option<(&Mesh, MeshUse)>, content: Aabb) -> Self {
        let mut wanted = entry.world;
        match mesh {
            Some((_, used)) => wanted.translation = entry.world.transform_point3(used.origin),
            None if is_far(wanted.translation, content) => wanted.translation = content.center().round(),
            None => {}
        }
        let trs = nearest_in_f32(&(parent.world.inverse() * wanted), &parent.world);
        let world = parent.world * trs.affine();
        let remainder = if world == entry.world { DAffine3::IDENTITY } else { world.inverse() * entry.world };
        let baked = mesh.map_or(DAffine3::IDENTITY, |(mesh, used)| {
            let shared = DAffine3::from_translation(-used.origin);
            if is_near_enough(mesh, &(world * shared), &entry.world, used.count > 1) {
                shared
            } else {
                remainder
            }
        });
        Self { trs, remainder, baked, moved_by: DMat3::IDENTITY, is_exact: false, world }
    }
}

/// The pivot that was set, unless single precision could not hold the mesh from there.
fn usable_pivot(entry: &Entry, mesh_origin: DVec3, job: &mut Job) -> Option<DVec3> {
    let pivot = entry.node.components.get::<Pivot>()?.0;
    let bounds = entry.shape.map_or(Aabb::EMPTY, |shape| shape.mesh.bounds());
    if pivot != mesh_origin && is_far(pivot, bounds) {
        job.remark("a pivot that is over 1,000 units from its object is not its origin, since glTF would round the object");
        return None;
    }
    Some(pivot)
}

/// `rest` after `moved`, unless that stretches some directions more than others. Every keyframe
/// can then be moved in the same way. A mirror is a turn with a negative scale.
fn moved_evenly(rest: &NodeTrs, moved: &DAffine3) -> Option<NodeTrs> {
    let translation = moved.transform_point3(rest.translation);
    if moved.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-12) {
        return Some(NodeTrs { translation, ..*rest });
    }
    let factor = moved.matrix3.determinant().cbrt();
    let turn = moved.matrix3 / factor;
    let is_turn = (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, ROUNDED_SHEAR);
    is_turn.then(|| {
        let rotation = (DQuat::from_mat3(&turn) * rest.unit_rotation()).normalize();
        NodeTrs { translation, rotation, scale: rest.scale * factor }
    })
}

/// Without the last digits that taking a matrix apart brings in.
fn tidied(trs: NodeTrs) -> NodeTrs {
    let round = |part: f64| if part == 0.0 { part } else { format!("{part:.13e}").parse().unwrap_or(part) };
    let is_turned = trs.rotation.xyz().length() > 1e-14;
    let is_scaled = !trs.scale.abs_diff_eq(DVec3::ONE, 1e-14);
    NodeTrs {
        rotation: if is_turned { trs.rotation } else { DQuat::IDENTITY },
        scale: if is_scaled { trs.scale.map(round) } else { DVec3::ONE },
        ..trs
    }
}

/// The point that a mesh's vertices are written relative to.
fn mesh_origin(mesh: &Mesh, job: &mut Job) -> DVec3 {
    let bounds = mesh.bounds();
    let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
    let is_exact = |position: &DVec3| position.as_vec3().as_dvec3() == *position;
    if reach * ROUNDING <= (bounds.diagonal() * 1e-5).min(1e-4) || mesh.data().positions.iter().all(is_exact)
    {
        return DVec3::ZERO;
    }
    if bounds.size().max_element() / 2.0 > TOO_WIDE {
        job.note("glTF has single precision, so meshes over 32,768 units wide are rounded by 0.001 or more");
    }
    bounds.center().as_vec3().as_dvec3()
}

/// The world box of all that each entry holds.
fn content_bounds(entries: &[Entry]) -> Vec<Aabb> {
    Export::content_bounds(entries, |shape, world| shape.mesh.bounds().transformed(world))
}

/// Whether a mesh placed by `written` is as good as one placed by `true_world`. A mesh that would
/// otherwise stop being shared is given more room, though still under a millimetre.
fn is_near_enough(mesh: &Mesh, written: &DAffine3, true_world: &DAffine3, is_shared: bool) -> bool {
    let size = mesh.bounds().transformed(true_world).diagonal();
    let tolerance = if is_shared { (size * 1e-4).min(5e-4).max(size * 4e-6) } else { size * ROUNDING };
    let error =
        |corner: &DVec3| written.transform_point3(*corner).distance(true_world.transform_point3(*corner));
    // A flat mesh can be mirrored without moving, and its faces must still turn.
    (written.matrix3.determinant() < 0.0) == (true_world.matrix3.determinant() < 0.0)
        && mesh.bounds().corners().iter().all(|corner| error(corner) <= tolerance)
}

/// Only the translation, if the rest is more than a turn and a stretch, or would leave the node's
/// world transform hard to undo.
fn nearest_in_f32(local: &DAffine3, parent: &DAffine3) -> NodeTrs {
    let translation = Some(local.translation.as_vec3()).filter(|translation| translation.is_finite());
    let moved = NodeTrs { translation: translation.unwrap_or_default().as_dvec3(), ..NodeTrs::IDENTITY };
    let parts =
        NodeTrs::of(local, None, 2e-6).filter(|_| is_well_conditioned(&(parent.matrix3 * local.matrix3)));
    let Some(NodeTrs { rotation, scale, .. }) = parts else { return moved };
    // A parent's rounding shows up here as a tiny turn or stretch, which nobody meant.
    let is_turned = rotation.xyz().length() > 2.0 * ROUNDING;
    let is_scaled = !scale.abs_diff_eq(DVec3::ONE, 8.0 * ROUNDING);
    NodeTrs {
        rotation: if is_turned { rotation.as_quat().as_dquat() } else { DQuat::IDENTITY },
        scale: if is_scaled { scale.as_vec3().as_dvec3() } else { DVec3::ONE },
        ..moved
    }
}

fn is_well_conditioned(linear: &DMat3) -> bool {
    let lengths = scales_of(linear);
    let (least, most) = (lengths.min_element(), lengths.max_element());
    least > 1e-9
        && most < 1e9
        && least > most * 1e-6
        && linear.determinant().abs() > lengths.element_product() * 1e-3
}
