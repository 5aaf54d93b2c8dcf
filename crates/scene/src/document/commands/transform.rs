//! Commands that move, turn and scale.

use glam::{DAffine3, DVec3};
use pluck_model::component::{Component, Components, Pivot, ScaleSigns};
use pluck_model::geometry::{Axis, about, inverse_of};

use super::{Plan, in_range, skins, sound};
use crate::document::{Change, Field, Refusal};
use crate::scene::{Edit, NodeId, Scene};

/// Applies a world-space transform to each node, and to the joints that place what it holds.
pub(super) fn in_world(
    scene: &Scene,
    deltas: impl Iterator<Item = (NodeId, DAffine3)>,
) -> Result<Plan, Refusal> {
    if scene.skins().is_empty() {
        return each_in_world(scene, deltas);
    }
    each_in_world(scene, skins::with_joints(scene, deltas.collect()).into_iter())
}

fn each_in_world(scene: &Scene, deltas: impl Iterator<Item = (NodeId, DAffine3)>) -> Result<Plan, Refusal> {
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
pub(super) fn seen_from(parent_world: &DAffine3, delta: &DAffine3) -> Option<DAffine3> {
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
    let (mut locals, mut signs) = (Vec::new(), Vec::new());
    for &id in tops {
        let mut local = scene.local(id);
        let mut parts = scene.trs(id);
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
        let new = *value;
        match field {
            Field::Position => local.translation[axis.index()] += new - old,
            Field::EvenScale => {
                parts.scale = scene.trs(id).scale * (new / old);
                local *= about(scene.pivot(id), glam::DMat3::IDENTITY * (new / old));
            }
            _ => local = parts.to_affine(),
        }
        signs.extend(with_signs_of(parts.scale, scene, id).map(|components| (id, components)));
        locals.push((id, if field == Field::Position { in_range(local) } else { sound(local) }?));
    }
    if scene.skins().is_empty() || scene.with_joints(tops) == tops {
        return Ok(Plan::of([Edit::Locals(locals), Edit::Components(signs)]));
    }
    let delta = |(id, local): (NodeId, DAffine3)| {
        Some((id, scene.world_of(scene.parent(id)) * local * inverse_of(&scene.placement(id).world)?))
    };
    in_world(scene, locals.into_iter().filter_map(delta))
}

/// The node's components once they record which of `scale` is negative, unless they do already.
fn with_signs_of(scale: DVec3, scene: &Scene, id: NodeId) -> Option<Components> {
    let signs = (scale.min_element() < 0.0).then(|| ScaleSigns(scale.to_array().map(|part| part < 0.0)));
    with_component(scene, id, signs)
}

pub(super) fn set_pivots(scene: &Scene, pivots: Vec<(NodeId, Option<DVec3>)>) -> Result<Plan, Refusal> {
    let mut changes = Vec::new();
    for (id, pivot) in pivots {
        in_range(DAffine3::from_translation(pivot.unwrap_or_default()))?;
        changes.extend(with_component(scene, id, pivot.map(Pivot)).map(|components| (id, components)));
    }
    Ok(Plan::of([Edit::Components(changes)]))
}

/// `None` if that changes nothing.
fn with_component<C: Component>(scene: &Scene, id: NodeId, value: Option<C>) -> Option<Components> {
    if scene.component::<C>(id).as_deref() == value.as_ref() {
        return None;
    }
    let mut components = scene.components(id);
    match value {
        Some(value) => components.insert(value),
        None => components.remove::<C>(),
    }
    Some(components)
}
