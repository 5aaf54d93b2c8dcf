//! Adding measurements, saved views and findings.

use glam::DAffine3;
use pluck_model::component::{Component, Components, Findings, Measurement, SavedView};
use pluck_model::geometry::inverse_of;
use pluck_model::model::{Model, Node};
use rustc_hash::FxHashMap;

use super::add::SiblingNames;
use super::hierarchy::checked_name;
use super::{Planned, fresh_ids, with_component};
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
            && measurement.along.is_none_or(|way| way.try_normalize().is_some())
            && measurement.anchors.iter().all(|anchor| anchor.point.is_finite()))
        {
            return Err(Refusal::Degenerate);
        }
        Ok(self.plan(Measurement::LABEL, self.additions("Measurements", vec![(name, measurement)])?))
    }

    /// Adds views of the world to the group of views, each in place of any of its name.
    pub fn plan_views(&self, views: Vec<(&str, SavedView)>) -> Planned {
        let scene = self.scene();
        let known = scene.nodes_with::<SavedView>();
        let (mut new, mut changes) = (Vec::new(), Vec::new());
        for (name, view) in views {
            // JSON writes what is not a number as null, and a project with that in it can't be saved.
            serde_json::to_value(&view)
                .and_then(serde_json::from_value::<SavedView>)
                .map_err(|_| Refusal::Degenerate)?;
            let Some(&id) = known.iter().find(|&&id| *scene.name(id) == *name.trim()) else {
                new.push((name, view));
                continue;
            };
            let own_from_world = inverse_of(&scene.placement(id).world).ok_or(Refusal::Degenerate)?;
            changes.extend(with_component(scene, id, Some(view.transformed(&own_from_world))));
        }
        let mut edits = self.additions("Views", new)?;
        edits.push(Edit::Components(changes));
        Ok(self.plan(SavedView::LABEL, edits))
    }

    /// Adds a list of findings whose places are the world's, in place of that at node `replacing`.
    pub fn plan_findings(&self, findings: Findings, replacing: Option<NodeId>) -> Planned {
        let (scene, name) = (self.scene(), findings.kind.plural());
        let Some(id) = replacing else {
            return Ok(self.plan(Findings::LABEL, self.additions("Findings", vec![(name, findings)])?));
        };
        let world = scene.placement(id).world;
        let local = scene.local(id) * inverse_of(&world).ok_or(Refusal::Degenerate)?;
        let mut edits = vec![Edit::Components(Vec::from_iter(with_component(scene, id, Some(findings))))];
        if !world.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
            edits.push(Edit::Locals(vec![(id, local)]));
        }
        Ok(self.plan(Findings::LABEL, edits))
    }

    /// Gives nodes their lists with answers, and imports the issues that are `new`.
    pub fn plan_answers(
        &self,
        answered: impl IntoIterator<Item = (NodeId, Findings)>,
        new: Option<Model>,
    ) -> Planned {
        let mut plan = new.map_or_else(|| Ok(self.plan("Import", [])), |model| self.plan_import(model))?;
        let changed = |(id, findings)| with_component(self.scene(), id, Some(findings));
        plan.edits.push(Edit::Components(answered.into_iter().filter_map(changed).collect()));
        Ok(plan)
    }

    /// The edits that add named nodes whose space is the world's. The top-level group is made if it is not there.
    fn additions<C: Component>(&self, group: &str, named: Vec<(&str, C)>) -> Result<Vec<Edit>, Refusal> {
        let scene = self.scene();
        let (mut fresh_id, tops) = (fresh_ids(scene), scene.children(None));
        let known = tops.iter().copied().find(|&id| *scene.name(id) == *group && scene.is_annotation(id));
        let (mut records, mut slots) = (Vec::new(), Vec::new());
        let parent = known.unwrap_or_else(&mut fresh_id);
        if known.is_none() && !named.is_empty() {
            records.push(Record::of(Node::new(group, None, None), parent, None));
            slots.push(Slot { id: parent, parent: NodeId::ROOT, index: tops.len() });
        }
        let mut siblings = known.map(|parent| SiblingNames::of(scene, Some(parent)));
        for (name, component) in named {
            let (mut node, id) = (Node::new(checked_name(name)?, None, None), fresh_id());
            node.components.insert(component);
            if let Some(siblings) = &mut siblings {
                node.name = siblings.claim(&node.name);
                node.local = inverse_of(&scene.placement(parent).world).ok_or(Refusal::Degenerate)?;
                slots.push(Slot { id, parent, index: scene.children(Some(parent)).len() + slots.len() });
            }
            records.push(Record::of(node, id, known.is_none().then_some(parent)));
        }
        Ok(vec![Edit::Spawn(records), Edit::Attach(slots)])
    }
}

/// The edit that, after `edits`, leaves measurements where they were on the nodes that those remove.
pub(in crate::document) fn fix_anchors(scene: &Scene, edits: &[Edit]) -> Edit {
    let measurements = scene.nodes_with::<Measurement>();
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
        let fixed = scene.measurement_without(id, |node| scene.contains(node) && is_leaving(node))?;
        with_component(scene, id, Some(fixed))
    });
    Edit::Components(changes.collect())
}

/// The changes that keep measured points where they are in the world, when some nodes get another space of their own.
pub(super) fn follow_anchors(
    scene: &Scene,
    new_from_old: &FxHashMap<NodeId, DAffine3>,
) -> Vec<(NodeId, Components)> {
    let mut changes = Vec::new();
    scene.for_components(|id, before: &Measurement, _| {
        let mut after = before.clone();
        for anchor in &mut after.anchors {
            if let Some(change) = anchor.node.and_then(|node| new_from_old.get(&node)) {
                anchor.point = change.transform_point3(anchor.point);
            }
        }
        changes.extend(with_component(scene, id, Some(after)));
    });
    changes
}
