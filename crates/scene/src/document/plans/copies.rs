//! Making copies: in place, in rows, or in the place of other nodes.

use glam::DAffine3;
use pluck_model::geometry::inverse_of;
use pluck_model::model::Model;
use rustc_hash::FxHashMap;

use super::add::{Followers, SiblingNames, slots_after};
use super::transform::seen_from;
use super::{Planned, each_existing, fresh_ids, in_range, sound, unlocked};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, NodeId, Record, Scene};

/// As [`Refusal::TooMany`] says. A slip in a count must not use up the memory.
const MAX_NEW_NODES: usize = 4_000_000;

impl Document {
    /// Copies the selection in place, sharing meshes, and selects the copies.
    pub fn plan_duplicate(&self) -> Planned {
        let scene = self.scene();
        let tops = scene.with_joints(&self.tops()?);
        let mut copies = Copies::new(scene);
        copies.add_of_nodes(&scene.subtrees(&tops), &DAffine3::IDENTITY)?;
        let selection = copies.tops.clone();
        Ok(self.plan("Duplicate", copies.edits()).selecting(selection))
    }

    /// Makes a copy of the selection for each transform in world space, and selects all.
    pub fn plan_array(&self, deltas: &[DAffine3]) -> Planned {
        let scene = self.scene();
        let tops = scene.with_joints(&self.tops()?);
        let (mut copies, ids) = (Copies::new(scene), scene.subtrees(&tops));
        if ids.len().saturating_mul(deltas.len()) > MAX_NEW_NODES {
            return Err(Refusal::TooMany);
        }
        for delta in deltas {
            copies.add_of_nodes(&ids, &sound(*delta)?)?;
        }
        let selection = [&tops[..], &copies.tops].concat();
        Ok(self.plan("Array", copies.edits()).selecting(selection))
    }

    /// Puts a copy of a model in place of each node, after a transform in world space, and selects the
    /// copies. None of the nodes may contain another.
    pub fn plan_replace(&self, mut model: Model, places: Vec<(NodeId, DAffine3)>) -> Planned {
        let scene = self.scene();
        let places = each_existing(scene, places)?;
        let replaced: Vec<_> = places.iter().map(|&(id, _)| id).collect();
        unlocked(scene, &scene.subtrees(&replaced))?;
        if model.nodes.len().saturating_mul(places.len()) > MAX_NEW_NODES {
            return Err(Refusal::TooMany);
        }
        super::add::share_materials(scene, &mut model);
        super::add::forget_stale_origins(scene, &mut model);

        let mut copies = Copies::new(scene);
        for (id, delta) in &places {
            copies.add_of_model(model.clone(), *id, &sound(*delta)?)?;
        }
        let selection = copies.tops.clone();
        let removal = [Edit::Detach(replaced.clone()), Edit::Despawn(replaced)];
        Ok(self.plan("Replace", copies.edits().into_iter().chain(removal)).selecting(selection))
    }
}

/// New nodes, each of whose tops follows a node of the scene as its sibling.
struct Copies<'a> {
    scene: &'a Scene,
    fresh_id: Box<dyn FnMut() -> NodeId>,
    records: Vec<Record>,
    tops: Vec<NodeId>,
    followers: Followers,
    names: FxHashMap<Option<NodeId>, SiblingNames>,
}

impl<'a> Copies<'a> {
    fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            fresh_id: Box::new(fresh_ids(scene)),
            records: Vec::new(),
            tops: Vec::new(),
            followers: Followers::default(),
            names: FxHashMap::default(),
        }
    }

    /// `ids` are whole subtrees, in hierarchy order.
    fn add_of_nodes(&mut self, ids: &[NodeId], delta: &DAffine3) -> Result<(), Refusal> {
        let copy_of: FxHashMap<_, _> = ids.iter().map(|&id| (id, (self.fresh_id)())).collect();
        let (scene, mut result) = (self.scene, Ok(()));
        self.records.reserve(ids.len());
        scene
            .for_records(ids, |record| result = result.and_then(|()| self.add_copy(record, &copy_of, delta)));
        result
    }

    fn add_copy(
        &mut self,
        mut record: Record,
        copy_of: &FxHashMap<NodeId, NodeId>,
        delta: &DAffine3,
    ) -> Result<(), Refusal> {
        let id = record.id;
        record.id = copy_of[&id];
        record.parent = record.parent.and_then(|parent| copy_of.get(&parent).copied());
        record.components.remap_nodes(&|old| Some(copy_of.get(&old).copied().unwrap_or(old)));
        if record.parent.is_none() && *delta != DAffine3::IDENTITY {
            let in_parent = seen_from(&self.scene.world_of(self.scene.parent(id)), delta);
            record.local = in_range(in_parent.ok_or(Refusal::Degenerate)? * record.local)?;
        }
        self.add(record, id);
        Ok(())
    }

    fn add_of_model(&mut self, mut model: Model, beside: NodeId, delta: &DAffine3) -> Result<(), Refusal> {
        let parent_world = self.scene.world_of(self.scene.parent(beside));
        let parent_from_world = inverse_of(&parent_world).ok_or(Refusal::Degenerate)?;
        let ids: Vec<_> = model.nodes.iter().map(|_| (self.fresh_id)()).collect();
        model.assign_ids(ids.iter().copied());
        for (index, node) in model.nodes.into_iter().enumerate() {
            let parent = node.parent.filter(|&parent| parent < index).map(|parent| ids[parent]);
            let mut record = Record::of(node, ids[index], parent);
            if parent.is_none() {
                record.local = in_range(parent_from_world * *delta * record.local)?;
            }
            self.add(record, beside);
        }
        Ok(())
    }

    fn add(&mut self, mut record: Record, beside: NodeId) {
        if record.parent.is_none() {
            let parent = self.scene.parent(beside);
            let names = self.names.entry(parent).or_insert_with(|| SiblingNames::of(self.scene, parent));
            record.name = names.claim(&record.name);
            self.followers.entry(beside).or_default().push(record.id);
            self.tops.push(record.id);
        }
        self.records.push(record);
    }

    fn edits(self) -> [Edit; 2] {
        [Edit::Spawn(self.records), Edit::Attach(slots_after(self.scene, self.followers))]
    }
}
