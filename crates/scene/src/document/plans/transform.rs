//! Moving, turning and scaling.

use glam::{DAffine3, DVec3};
use pluck_model::component::{Component, Pivot, ScaleSigns};
use pluck_model::geometry::{Axis, about, inverse_of};

use super::{Planned, each_existing, in_range, skins, sound, with_component};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, NodeId, Scene};

/// A part of a [`Trs`](pluck_model::geometry::Trs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Position,
    /// In degrees.
    Rotation,
    Scale,
    /// The scale along one axis, with the other two kept in proportion.
    EvenScale,
}

/// How a number changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    To(f64),
    By(f64),
}

/// Applies a world-space transform to each node, and to the joints that place what it holds.
fn in_world(scene: &Scene, deltas: impl Iterator<Item = (NodeId, DAffine3)>) -> Result<[Edit; 2], Refusal> {
    if scene.skins().is_empty() {
        return each_in_world(scene, deltas);
    }
    each_in_world(scene, skins::with_joints(scene, deltas.collect()).into_iter())
}

fn each_in_world(
    scene: &Scene,
    deltas: impl Iterator<Item = (NodeId, DAffine3)>,
) -> Result<[Edit; 2], Refusal> {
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
    Ok([Edit::Locals(locals), Edit::Offsets(offsets)])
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

impl Document {
    /// Applies one transform in world space to the selection. `label` names the undo step.
    pub fn plan_transform(&self, label: &'static str, delta: DAffine3) -> Planned {
        Ok(self.plan(label, in_world(self.scene(), self.tops()?.into_iter().map(|id| (id, delta)))?))
    }

    /// Applies a transform in world space to each node. None of them may contain another.
    pub fn plan_places(&self, label: &'static str, moves: Vec<(NodeId, DAffine3)>) -> Planned {
        Ok(self.plan(label, in_world(self.scene(), each_existing(self.scene(), moves)?.into_iter())?))
    }

    /// Changes one component of each selected node's position, rotation or scale.
    pub fn plan_adjust(&self, field: Field, axis: Axis, change: Change) -> Planned {
        let (scene, tops) = (self.scene(), self.tops()?);
        let label = match field {
            Field::Position => "Move",
            Field::Rotation => "Rotate",
            Field::Scale | Field::EvenScale => "Scale",
        };
        let (mut locals, mut signs) = (Vec::new(), Vec::new());
        for &id in &tops {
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
            let negative = ScaleSigns(parts.scale.to_array().map(|part| part < 0.0));
            signs.extend(with_component(scene, id, (parts.scale.min_element() < 0.0).then_some(negative)));
            locals.push((id, if field == Field::Position { in_range(local) } else { sound(local) }?));
        }
        if scene.skins().is_empty() || scene.with_joints(&tops) == tops {
            return Ok(self.plan(label, [Edit::Locals(locals), Edit::Components(signs)]));
        }
        let delta = |(id, local): (NodeId, DAffine3)| {
            Some((id, scene.world_of(scene.parent(id)) * local * inverse_of(&scene.world_before_motion(id))?))
        };
        Ok(self.plan(label, in_world(scene, locals.into_iter().filter_map(delta))?))
    }

    /// Sets each node's pivot, in its own space, or with `None` takes it away.
    pub fn plan_pivots(&self, pivots: Vec<(NodeId, Option<DVec3>)>) -> Planned {
        let scene = self.scene();
        let mut changes = Vec::new();
        for (id, pivot) in each_existing(scene, pivots)? {
            in_range(DAffine3::from_translation(pivot.unwrap_or_default()))?;
            changes.extend(with_component(scene, id, pivot.map(Pivot)));
        }
        Ok(self.plan(Pivot::LABEL, [Edit::Components(changes)]))
    }
}
