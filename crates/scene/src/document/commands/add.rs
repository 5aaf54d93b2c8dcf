//! Commands that make nodes.

use std::sync::Arc;

use glam::DAffine3;
use pluck_mesh::ops::Solid;
use pluck_model::asset::{Shape, SharedAssets};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Model, Node, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Plan, sound};
use crate::document::{Document, Refusal, SceneProblem};
use crate::scene::{Edit, NodeId, Record, Scene, Slot};

pub(super) fn import(document: &Document, mut model: Model) -> Plan {
    let (scene, mut shared) = (document.scene(), SharedAssets::default());
    if !scene.is_empty() {
        scene.materials_of(&scene.nodes()).iter().for_each(|material| _ = shared.material(material));
        model.share_assets(&mut shared);
    }
    let ids = scene.next_id().onwards().take(model.nodes.len()).collect();
    import_as(document, model, ids)
}

/// `ids` has an unused id for each node of the model.
pub(in crate::document) fn import_as(document: &Document, mut model: Model, ids: Vec<NodeId>) -> Plan {
    let (scene, count) = (document.scene(), model.nodes.len());
    model.assign_ids(ids.iter().copied());
    let id_of = |index: usize| ids[index];
    let records = model.nodes.into_iter().enumerate().map(|(index, node)| {
        let parent = node.parent.filter(|&parent| parent < index).map(id_of);
        Record::of(node, id_of(index), parent)
    });
    let records: Vec<_> = records.collect();
    let tops: Vec<_> =
        records.iter().filter(|record| record.parent.is_none()).map(|record| record.id).collect();
    let slots = tops.iter().zip(scene.children(None).len()..).map(|(&id, index)| Slot {
        id,
        parent: NodeId::ROOT,
        index,
    });
    let problems = model
        .problems
        .into_iter()
        .map(|problem| SceneProblem { node: problem.node.filter(|&node| node < count).map(id_of), problem });
    Plan {
        edits: vec![Edit::Spawn(records), Edit::Attach(slots.collect())],
        selection: Some(tops),
        problems: Some(document.problems().iter().cloned().chain(problems).collect()),
    }
}

pub(super) fn paste(document: &Document, mut model: Model) -> Plan {
    let mut names = SiblingNames::of(document.scene(), None);
    for node in model.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        node.name = names.claim(&node.name);
    }
    forget_stale_origins(document.scene(), &mut model);
    import(document, model)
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

pub(super) fn solid(
    document: &Document,
    solid: Solid,
    up: UpAxis,
    transform: DAffine3,
) -> Result<Plan, Refusal> {
    let node = Node::new(solid.name(), None, Some(Shape::new(Arc::new(solid.mesh(up)), [])));
    Ok(paste(document, Model::of(vec![Node { local: sound(transform)?, ..node }])))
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
