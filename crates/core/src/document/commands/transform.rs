//! Commands that move, turn and scale.

use glam::{DAffine3, DVec3};

use super::{Plan, in_range, sound};
use crate::camera::UpAxis;
use crate::document::{Change, Field, Refusal};
use crate::geometry::{Aabb, Axis, Ray, Trs, about, inverse_of};
use crate::pick::cast;
use crate::scene::{Edit, IdSet, NodeId, Scene};

/// Applies a world-space transform to each node.
pub(super) fn in_world(
    scene: &Scene,
    deltas: impl Iterator<Item = (NodeId, DAffine3)>,
) -> Result<Plan, Refusal> {
    let (mut locals, mut offsets) = (Vec::new(), Vec::new());
    let count = deltas.size_hint().0;
    // Siblings come one after another, and mostly with the same transform.
    let mut cached = None;
    for (id, delta) in deltas.filter(|(_, delta)| *delta != DAffine3::IDENTITY) {
        let parent = scene.parent(id);
        let in_parent = match cached {
            Some((key, in_parent)) if key == (parent, delta) => in_parent,
            _ => cached.insert(((parent, delta), seen_from(&scene.world_of(parent), &sound(delta)?))).1,
        };
        // A file may hold flattened nodes. They move too, but nothing can move within one.
        if let Some(in_parent) = in_parent {
            let local = in_range(in_parent * scene.local(id))?;
            if in_parent.matrix3 == glam::DMat3::IDENTITY {
                offsets.reserve_exact(count.saturating_sub(offsets.len()));
                offsets.push((id, local.translation));
            } else {
                locals.reserve_exact(count.saturating_sub(locals.len()));
                locals.push((id, local));
            }
        }
    }
    Ok(Plan::of([Edit::Locals(locals), Edit::Offsets(offsets)]))
}

/// A world-space transform, expressed in a parent's space. A move stays exactly a move.
fn seen_from(parent_world: &DAffine3, delta: &DAffine3) -> Option<DAffine3> {
    let inverse = inverse_of(parent_world)?;
    Some(if delta.matrix3 == glam::DMat3::IDENTITY {
        DAffine3::from_translation(inverse.transform_vector3(delta.translation))
    } else {
        inverse * *delta * *parent_world
    })
}

pub(super) fn adjust(
    scene: &Scene,
    tops: &[NodeId],
    field: Field,
    axis: Axis,
    change: Change,
) -> Result<Plan, Refusal> {
    let mut locals = Vec::new();
    for &id in tops {
        let mut local = scene.local(id);
        let mut parts = Trs::of(&local, scene.pivot(id));
        let value = &mut match field {
            Field::Position => &mut parts.position,
            Field::Rotation => &mut parts.degrees,
            Field::Scale | Field::EvenScale => &mut parts.scale,
        }[axis.index()];
        let old = *value;
        *value = match change {
            Change::To(new) => new,
            Change::By(step) => old + step,
        };
        if *value == old {
            continue;
        }
        match field {
            Field::Position => local.translation[axis.index()] += *value - old,
            Field::EvenScale => local *= about(scene.pivot(id), glam::DMat3::IDENTITY * (*value / old)),
            _ => local = parts.to_affine(),
        }
        locals.push((id, if field == Field::Position { in_range(local) } else { sound(local) }?));
    }
    Ok(Plan::of([Edit::Locals(locals)]))
}

pub(super) fn drop(scene: &Scene, tops: &[NodeId], up: UpAxis) -> Result<Plan, Refusal> {
    let falling: IdSet = scene.subtrees(tops).into_iter().collect();
    let fall = |&id: &NodeId| {
        Some((id, DAffine3::from_translation(-up.unit() * clearance(scene, id, &falling, up)?)))
    };
    let falls: Vec<_> = tops.iter().filter_map(fall).collect();
    if falls.is_empty() { Err(Refusal::NothingBelow) } else { in_world(scene, falls.into_iter()) }
}

/// How far a node can fall; negative if it has sunk into a floor by less than half its height.
///
/// The footprint is divided into squares, and a ray goes down past the lowest vertex of each.
fn clearance(scene: &Scene, top: NodeId, falling: &IdSet, up: UpAxis) -> Option<f64> {
    const SQUARES: usize = 12;
    let height = up.axis().index();
    let mut vertices = Vec::new();
    scene.for_objects(scene.subtrees(&[top]), |_, shape, placement| {
        vertices.extend(
            shape.mesh.data().positions.iter().map(|&vertex| placement.world.transform_point3(vertex)),
        );
    });
    let bounds = Aabb::of_points(vertices.iter().copied());
    let mut lowest: [Option<DVec3>; SQUARES * SQUARES] = [None; _];
    for vertex in vertices {
        let square = ((vertex - bounds.min) / bounds.size() * SQUARES as f64)
            .as_uvec3()
            .min(glam::UVec3::splat(SQUARES as u32 - 1));
        let held =
            &mut lowest[square[(height + 1) % 3] as usize * SQUARES + square[(height + 2) % 3] as usize];
        *held = held.filter(|held| held[height] <= vertex[height]).or(Some(vertex));
    }
    let middle = bounds.center()[height];
    let under_the_centre = bounds.center() - up.unit() * (middle - bounds.min[height]);
    let gap = |mut origin: DVec3| {
        let foot = std::mem::replace(&mut origin[height], middle);
        let hit = cast(scene, &Ray { origin, direction: -up.unit() }, (0.0, f64::INFINITY), |id| {
            !falling.contains(id)
        })?;
        Some(foot - hit.point[height])
    };
    let gaps = lowest.into_iter().flatten().filter_map(gap);
    gaps.min_by(f64::total_cmp).or_else(|| gap(under_the_centre).filter(|_| !bounds.is_empty()))
}
