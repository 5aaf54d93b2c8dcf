//! Adding nodes.

use std::sync::Arc;

use glam::DAffine3;
use pluck_mesh::ops::Solid;
use pluck_model::asset::{Mesh, Shape, SharedAssets};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Model, Node, Problem, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Plan, Planned, fresh_ids, sound};
use crate::document::{Document, SceneProblem};
use crate::scene::{Edit, NodeId, Record, Scene, Slot};

impl Document {
    /// Adds a model at the top of the hierarchy, and selects it. An empty scene takes its unit.
    pub fn plan_import(&self, model: Model) -> Planned {
        let own = self.metres_per_unit;
        let unit =
            if self.scene.is_empty() { model.metres_per_unit.or(own) } else { own.or(model.metres_per_unit) };
        self.plan_model("Import", model).with_unit(unit)
    }

    /// Adds a copy that [`Scene::copy`] has made, under names that its siblings don't have.
    pub fn plan_paste(&self, mut model: Model) -> Planned {
        let mut names = SiblingNames::of(self.scene(), None);
        for node in model.nodes.iter_mut().filter(|node| node.parent.is_none()) {
            node.name = names.claim(&node.name);
        }
        forget_stale_origins(self.scene(), &mut model);
        Ok(self.plan_model("Paste", model))
    }

    /// Adds a simple solid that stands upright for `up`.
    pub fn plan_solid(&self, solid: Solid, up: UpAxis, local: DAffine3) -> Planned {
        let shape = Shape::new(Arc::new(solid.mesh(up)), []);
        self.plan_node(Node { local, ..Node::new(solid.name(), None, Some(shape)) })
    }

    /// Adds a node at the top, under a name that its siblings don't have, and selects it.
    pub fn plan_node(&self, node: Node) -> Planned {
        let name = SiblingNames::of(self.scene(), None).claim(&node.name);
        Ok(self.plan_model("Add", Model::of(vec![Node { name, local: sound(node.local)?, ..node }])))
    }

    /// Adds a copy of a model with one root at each place, and selects the copies. They share its meshes.
    pub fn plan_stamps(&self, piece: &Model, places: &[DAffine3]) -> Planned {
        let (mut names, mut fresh_id) = (SiblingNames::of(self.scene(), None), fresh_ids(self.scene()));
        let mut all = Model::default();
        for place in places {
            let (mut copy, offset) = (Model::of(piece.nodes.clone()), all.nodes.len());
            copy.assign_ids(piece.nodes.iter().map(|_| fresh_id()));
            let root = &mut copy.nodes[0];
            root.name = names.claim(&root.name);
            root.local = sound(*place * root.local)?;
            let shifted = |node: Node| Node { parent: node.parent.map(|parent| parent + offset), ..node };
            all.nodes.extend(copy.nodes.into_iter().map(shifted));
        }
        let is_new = |problem: &&Problem| !self.problems().iter().any(|known| known.problem == **problem);
        all.problems = piece.problems.iter().filter(is_new).cloned().collect();
        let ids = all.nodes.iter().filter_map(|node| node.id).collect();
        Ok(self.plan_nodes("Stamp", all, ids))
    }

    /// Lets a new reading of a file use what the scene already has of it: its source, meshes and materials.
    pub fn share_with(&self, model: &mut Model) {
        share_materials(self.scene(), model);
        let Some(fresh) = model.sources().first().map(|&source| source.clone()) else { return };
        let stamps = |source: &Source| {
            let side_files = source.file.side_files.iter().map(|side| side.stamp);
            Vec::from_iter(side_files.chain([source.file.stamp]))
        };
        let is_same = |known: &Arc<Source>| {
            (known.path(), known.readers, known.items.len())
                == (fresh.path(), fresh.readers, fresh.items.len())
                && known.convention == fresh.convention
                && stamps(known) == stamps(&fresh)
        };
        let Some(known) = self.scene.sources().into_iter().find(is_same) else { return };
        let mut meshes = FxHashMap::<u32, Vec<Arc<Mesh>>>::default();
        self.scene.for_objects(self.scene.nodes(), |id, shape, _| {
            if let Some(origin) = self.scene.origin(id).filter(|origin| origin.source == known) {
                let versions = meshes.entry(origin.item).or_default();
                if !versions.iter().any(|mesh| Arc::ptr_eq(mesh, &shape.mesh)) {
                    versions.push(shape.mesh.clone());
                }
            }
        });
        for node in &mut model.nodes {
            let Some(origin) = node.origin.as_mut().filter(|origin| origin.source == fresh) else { continue };
            origin.source = known.clone();
            let Some(shape) = node.shape.as_mut().filter(|shape| !shape.mesh.is_posed()) else { continue };
            let mut versions = meshes.get(&origin.item).into_iter().flatten();
            if let Some(same) = versions.find(|mesh| mesh.data() == shape.mesh.data()) {
                shape.mesh = same.clone();
            }
        }
    }

    fn plan_model(&self, label: &'static str, mut model: Model) -> Plan {
        if !self.scene.is_empty() {
            share_materials(self.scene(), &mut model);
        }
        let ids = self.scene.next_id().onwards().take(model.nodes.len()).collect();
        self.plan_nodes(label, model, ids)
    }

    /// `ids` has an unused id for each node of the model.
    pub(in crate::document) fn plan_nodes(
        &self,
        label: &'static str,
        mut model: Model,
        ids: Vec<NodeId>,
    ) -> Plan {
        let (scene, count) = (self.scene(), model.nodes.len());
        model.assign_ids(ids.iter().copied());
        let id_of = |index: usize| ids[index];
        let records = model.nodes.into_iter().enumerate().map(|(index, node)| {
            let parent = node.parent.filter(|&parent| parent < index).map(id_of);
            Record::of(node, id_of(index), parent)
        });
        let records: Vec<_> = records.collect();
        let tops: Vec<_> =
            records.iter().filter(|record| record.parent.is_none()).map(|record| record.id).collect();
        let places = tops.iter().zip(scene.children(None).len()..);
        let slots = places.map(|(&id, index)| Slot { id, parent: NodeId::ROOT, index });
        let problems = model.problems.into_iter().map(|problem| SceneProblem {
            node: problem.node.filter(|&node| node < count).map(id_of),
            problem,
        });
        Plan {
            problems: Some(self.problems().iter().cloned().chain(problems).collect()),
            ..self.plan(label, [Edit::Spawn(records), Edit::Attach(slots.collect())]).selecting(tops)
        }
    }
}

/// Lets the model use the scene's materials and images, where it has the same.
pub(super) fn share_materials(scene: &Scene, model: &mut Model) {
    let mut shared = SharedAssets::default();
    for material in scene.materials_of(&scene.nodes()) {
        shared.material(&material);
    }
    model.share_assets(&mut shared);
}

/// A copy from before a reload would have the old version of its file offered for reloading again.
pub(super) fn forget_stale_origins(scene: &Scene, model: &mut Model) {
    let sources = scene.sources();
    let is_stale = |from: &Arc<Source>| {
        !sources.iter().any(|now| Arc::ptr_eq(now, from))
            && sources.iter().any(|now| now.path() == from.path())
    };
    for node in &mut model.nodes {
        node.origin.take_if(|origin| is_stale(origin.source()));
    }
}

/// New nodes, by the existing node that they follow.
pub(super) type Followers = FxHashMap<NodeId, SmallVec<[NodeId; 2]>>;

/// Places new nodes directly after the existing nodes under which they are listed.
pub(super) fn slots_after(scene: &Scene, followers: Followers) -> Vec<Slot> {
    let parents: FxHashSet<_> = followers.keys().map(|&id| scene.parent(id)).collect();
    let mut slots = Vec::with_capacity(followers.len());
    for parent in parents {
        let mut index = 0;
        for sibling in scene.children(parent).iter() {
            index += 1;
            for &id in followers.get(sibling).into_iter().flatten() {
                slots.push(Slot { id, parent: parent.unwrap_or(NodeId::ROOT), index });
                index += 1;
            }
        }
    }
    slots
}

/// Hands out names that no sibling has: `Chair`, `Chair 2`, `Chair 3`.
pub(super) struct SiblingNames {
    taken: FxHashSet<Arc<str>>,
    last_number: FxHashMap<String, u64>,
}

impl SiblingNames {
    pub fn of(scene: &Scene, parent: Option<NodeId>) -> Self {
        let taken = scene.children(parent).iter().map(|&id| scene.name(id)).collect();
        Self { taken, last_number: FxHashMap::default() }
    }

    pub fn claim(&mut self, wish: &str) -> Arc<str> {
        if !self.taken.contains(wish) {
            return self.take(wish.into());
        }
        let numbered = wish.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem = numbered.map_or(wish, |(stem, _)| stem);
        let first = self.last_number.get(stem).map_or(2, |last| last + 1);
        let mut name = String::new();
        for number in first.. {
            name.clear();
            name.extend([stem, " ", itoa::Buffer::new().format(number)]);
            if !self.taken.contains(&*name) {
                // Most stems are wished for once, and need not be remembered.
                if number > 2 {
                    self.last_number.insert(stem.to_owned(), number);
                }
                break;
            }
        }
        self.take(name.into())
    }

    fn take(&mut self, name: Arc<str>) -> Arc<str> {
        self.taken.insert(name.clone());
        name
    }
}
