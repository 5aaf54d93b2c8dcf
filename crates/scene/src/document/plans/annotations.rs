//! Adding measurements and saved views.

use pluck_model::component::{Component, Measurement, SavedView};
use pluck_model::geometry::inverse_of;
use pluck_model::model::Node;

use super::add::SiblingNames;
use super::hierarchy::checked_name;
use super::{Planned, fresh_ids};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, IdSet, NodeId, Record, Scene, Slot};

impl Document {
    /// Adds a measurement, under a name that is made unique, to the group of measurements.
    pub fn plan_measurement(&self, name: &str, measurement: Measurement) -> Planned {
        let scene = self.scene();
        if measurement.anchors.iter().flat_map(|anchor| anchor.node).any(|node| !scene.contains(node)) {
            return Err(Refusal::Gone);
        }
        if !(measurement.offset.is_finite()
            && measurement.anchors.iter().all(|anchor| anchor.point.is_finite()))
        {
            return Err(Refusal::Degenerate);
        }
        self.plan_in_group("Measurements", name, measurement)
    }

    /// Adds a view of the world to the group of views, in place of any of that name.
    pub fn plan_view(&self, name: &str, view: &SavedView) -> Planned {
        let scene = self.scene();
        // JSON writes what is not a number as null, and a project with that in it can't be saved.
        serde_json::to_value(view)
            .and_then(serde_json::from_value::<SavedView>)
            .map_err(|_| Refusal::Degenerate)?;
        let mut namesakes = Vec::new();
        scene.for_components(|id, _: &SavedView, _| {
            namesakes.extend((*scene.name(id) == *name.trim()).then_some(id))
        });
        let Some(&id) = namesakes.iter().min() else {
            return self.plan_in_group("Views", name, view.clone());
        };
        let mut components = scene.components(id);
        components
            .insert(view.transformed(&inverse_of(&scene.placement(id).world).ok_or(Refusal::Degenerate)?));
        let is_changed = components != scene.components(id);
        Ok(self.plan(
            SavedView::LABEL,
            [Edit::Components(is_changed.then_some((id, components)).into_iter().collect())],
        ))
    }

    /// The new node's space is the world's. The top-level group is made if it is not there.
    fn plan_in_group<C: Component>(&self, group: &str, name: &str, component: C) -> Planned {
        let scene = self.scene();
        let (mut node, mut fresh_id) = (Node::new(checked_name(name)?, None, None), fresh_ids(scene));
        node.components.insert(component);
        let tops = scene.children(None);
        let Some(&parent) = tops.iter().find(|&&id| *scene.name(id) == *group && scene.is_annotation(id))
        else {
            let id = fresh_id();
            let records = vec![
                Record::of(Node::new(group, None, None), id, None),
                Record::of(node, fresh_id(), Some(id)),
            ];
            let slot = Slot { id, parent: NodeId::ROOT, index: tops.len() };
            return Ok(self.plan(C::LABEL, [Edit::Spawn(records), Edit::Attach(vec![slot])]));
        };
        node.name = SiblingNames::of(scene, Some(parent)).claim(&node.name);
        node.local = inverse_of(&scene.placement(parent).world).ok_or(Refusal::Degenerate)?;
        let slot = Slot { id: fresh_id(), parent, index: scene.children(Some(parent)).len() };
        Ok(self
            .plan(C::LABEL, [Edit::Spawn(vec![Record::of(node, slot.id, None)]), Edit::Attach(vec![slot])]))
    }
}

/// The edit that, after `edits`, leaves measurements where they were on the nodes that those remove.
pub(in crate::document) fn fix_anchors(scene: &Scene, edits: &[Edit]) -> Edit {
    let mut measurements = Vec::new();
    scene.for_components(|id, _: &Measurement, _| measurements.push(id));
    if measurements.is_empty() {
        return Edit::Components(Vec::new());
    }
    let (mut detached, mut despawned) = (IdSet::default(), IdSet::default());
    for edit in edits {
        match edit {
            Edit::Detach(ids) => ids.iter().for_each(|&id| _ = detached.insert(id)),
            Edit::Despawn(ids) => ids.iter().for_each(|&id| _ = despawned.insert(id)),
            _ => {}
        }
    }
    // What is detached from a group that goes, as by an ungroup, doesn't go with it.
    let is_leaving = |id: NodeId| {
        let mut lineage = scene.self_and_ancestors(id);
        lineage.find(|&id| detached.contains(id)).is_some_and(|top| despawned.contains(top))
    };
    let changes = measurements.into_iter().filter(|&id| !is_leaving(id)).filter_map(|id| {
        let mut components = scene.components(id);
        components.insert(scene.measurement_without(id, |node| scene.contains(node) && is_leaving(node))?);
        Some((id, components))
    });
    Edit::Components(changes.collect())
}
