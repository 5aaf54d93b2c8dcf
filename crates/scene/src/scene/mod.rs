//! The one hecs world that the hierarchy and the viewport both read.
//!
//! Only a `Document` changes a scene. The world itself is never lent, because hecs allows writes
//! through a shared reference.

mod annotations;
mod components;
mod copy;
mod derive;
mod edit;
mod exploded;
mod journal;
mod part;
mod pivot;
mod playing;
mod pose;
mod records;
mod slices;

pub use components::{Flags, Placement};
pub(crate) use edit::{Edit, Record, Slot};
pub use journal::Revision;
pub use playing::Showing;
pub use pluck_model::node_id::{IdSet, NodeId};
pub use pose::Bone;
pub use slices::Slices;

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use components::{Imported, Links, Local, Name};
use glam::DAffine3;
use hecs::{Entity, Ref, World};
use journal::Journal;
use pluck_model::asset::Shape;
use pluck_model::component::{Component, Components};
use pluck_model::geometry::{Aabb, Obb};
use pluck_model::model::Origin;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spatial::Octree;

/// A hierarchy of groups and objects. An object is a node that has geometry.
///
/// Reading one node takes constant time. Methods that take a [`NodeId`] panic if the node is not
/// in the scene: ask [`Scene::contains`] about an id that was kept across an edit.
pub struct Scene {
    world: World,
    entities: Vec<Option<Entity>>,
    /// The objects that isolation has taken out of view, while it is on.
    set_aside: Option<IdSet>,
    /// The objects whose mesh is in a pose.
    posed: FxHashSet<NodeId>,
    showing: Option<Showing>,
    /// While a clip is shown, the bounds from before it began, or from the last edit.
    standing: Option<Aabb>,
    /// The nodes that the clip which is shown has a say in.
    moved: FxHashMap<NodeId, playing::Moved>,
    explosion: Option<exploded::Explosion>,
    /// How many objects have a material with keyframes.
    animated_shapes: usize,
    /// The last revision that was not only a further moment of a clip that plays.
    settled_revision: Revision,
    octree: Octree,
    totals: Totals,
    journal: Journal,
    outline_revision: Revision,
    names_revision: Revision,
    slices: Mutex<Option<Arc<Slices>>>,
}

/// Counts over a whole scene, hidden objects included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Nodes with geometry.
    pub objects: usize,
    /// Their triangles; a shared mesh counts once for each object.
    pub triangles: usize,
    /// Their line segments and points.
    pub strokes: usize,
}

impl Totals {
    pub fn primitives(self) -> usize {
        self.triangles + self.strokes
    }
}

/// A node, as [`Scene::walk_nodes`] shows it.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    pub id: NodeId,
    /// How many ancestors it has.
    pub depth: u32,
    pub name: &'a str,
    /// Whether it contains other nodes.
    pub has_children: bool,
    /// Its geometry, if it is an object.
    pub shape: Option<&'a Shape>,
    /// Its world transform, bounds and inherited state.
    pub placement: &'a Placement,
}

impl Default for Scene {
    fn default() -> Self {
        let mut world = World::new();
        let links = Links { parent: None, children: Vec::new() };
        let root = world.spawn((links, Local(DAffine3::IDENTITY), Flags::default(), Placement::ROOT));
        let journal = Journal::new();
        Self {
            world,
            entities: vec![Some(root)],
            set_aside: None,
            posed: FxHashSet::default(),
            showing: None,
            standing: None,
            moved: FxHashMap::default(),
            explosion: None,
            animated_shapes: 0,
            settled_revision: journal.now(),
            octree: Octree::default(),
            totals: Totals::default(),
            outline_revision: journal.now(),
            names_revision: journal.now(),
            journal,
            slices: Mutex::default(),
        }
    }
}

impl Scene {
    /// Whether the node exists now.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        matches!(self.entities.get(id.index()), Some(Some(_)))
    }

    /// Whether there is no node at all.
    pub fn is_empty(&self) -> bool {
        self.world.len() == 1
    }

    /// A node's name.
    pub fn name(&self, id: NodeId) -> Arc<str> {
        self.get::<Name>(id).0.clone()
    }

    /// The names from the top of the hierarchy down to the node.
    pub fn path(&self, id: NodeId) -> Vec<Arc<str>> {
        let mut path: Vec<_> = self.self_and_ancestors(id).map(|id| self.name(id)).collect();
        path.reverse();
        path
    }

    /// The node that contains this one, unless it is at the top.
    #[inline]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.get::<Links>(id).parent.filter(|&parent| parent != NodeId::ROOT)
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(id), |&id| self.parent(id))
    }

    /// The node, its parent, and so on.
    pub fn self_and_ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    /// A node's children in order, or the top-level nodes for `None`.
    pub fn children(&self, parent: Option<NodeId>) -> impl Deref<Target = [NodeId]> {
        Ref::map(self.get::<Links>(parent.unwrap_or(NodeId::ROOT)), |links| links.children.as_slice())
    }

    /// Every node, in hierarchy order.
    pub fn nodes(&self) -> Vec<NodeId> {
        self.subtrees(&self.children(None))
    }

    /// These nodes and all above them, each once and in hierarchy order.
    pub fn with_ancestors(&self, nodes: Vec<NodeId>) -> Vec<NodeId> {
        let mut wanted = IdSet::default();
        for id in nodes {
            self.self_and_ancestors(id).all(|id| wanted.insert(id));
        }
        self.nodes().into_iter().filter(|&id| wanted.contains(id)).collect()
    }

    /// Each of `tops` followed by all that it contains, in hierarchy order.
    pub fn subtrees(&self, tops: &[NodeId]) -> Vec<NodeId> {
        let mut query = self.world.query::<&Links>();
        let links = query.view();
        let mut pending: Vec<_> = tops.iter().rev().copied().collect();
        let mut found = Vec::with_capacity(tops.len());
        while let Some(id) = pending.pop() {
            found.push(id);
            pending
                .extend(links.get(self.entity(id)).into_iter().flat_map(|links| links.children.iter().rev()));
        }
        found
    }

    /// Calls `visit` with every node in hierarchy order: its id, its depth from 0, its name and
    /// whether it has children. Its children are skipped unless `visit` returns true.
    pub fn walk(&self, mut visit: impl FnMut(NodeId, u32, &str, bool) -> bool) {
        self.walk_nodes(|node| visit(node.id, node.depth, node.name, node.has_children));
    }

    /// Walks as [`Self::walk`] does, and shows each node's shape and placement too.
    pub fn walk_nodes(&self, mut visit: impl FnMut(NodeView) -> bool) {
        let mut query = self.world.query::<(&Links, &Name, Option<&Shape>, &Placement)>();
        let nodes = query.view();
        let roots = self.children(None);
        let mut levels = vec![roots.iter()];
        while let Some(level) = levels.last_mut() {
            let Some(&id) = level.next() else {
                levels.pop();
                continue;
            };
            let (links, name, shape, placement) = nodes.get(self.entity(id)).expect(COMPLETE);
            let (depth, has_children) = (levels.len() as u32 - 1, !links.children.is_empty());
            if visit(NodeView { id, depth, name: &name.0, has_children, shape, placement }) && has_children {
                levels.push(links.children.iter());
            }
        }
    }

    /// The members of `set` that have no ancestor in it, in hierarchy order.
    pub fn outermost(&self, set: &IdSet) -> Vec<NodeId> {
        let mut found = Vec::new();
        self.walk(|id, _, _, has_children| {
            if set.contains(id) {
                found.push(id);
            }
            has_children && !set.contains(id)
        });
        found
    }

    /// Takes the node's space to its parent's.
    #[inline]
    pub fn local(&self, id: NodeId) -> DAffine3 {
        self.get::<Local>(id).0
    }

    /// The node's own eye and lock.
    #[inline]
    pub fn flags(&self, id: NodeId) -> Flags {
        *self.get::<Flags>(id)
    }

    /// The node's world transform, bounds and inherited state.
    #[inline]
    pub fn placement(&self, id: NodeId) -> Placement {
        *self.get::<Placement>(id)
    }

    /// The node's geometry, if it is an object.
    pub fn shape(&self, id: NodeId) -> Option<impl Deref<Target = Shape>> {
        self.world.get::<&Shape>(self.entity(id)).ok()
    }

    /// Where the node was imported from.
    pub fn origin(&self, id: NodeId) -> Option<Origin> {
        self.get::<Imported>(id).0.clone()
    }

    /// The node's optional component of type `C`.
    pub fn component<C: Component>(&self, id: NodeId) -> Option<Arc<C>> {
        self.world.get::<&Arc<C>>(self.entity(id)).ok().map(|component| Arc::clone(&component))
    }

    /// Whether the node has a component of type `C`.
    pub fn has<C: Component>(&self, id: NodeId) -> bool {
        self.world.get::<&Arc<C>>(self.entity(id)).is_ok()
    }

    /// The nodes that have a `C`, in the order of their ids.
    pub fn nodes_with<C: Component>(&self) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        self.for_components(|id, _: &C, _| nodes.push(id));
        nodes.sort_unstable();
        nodes
    }

    /// Calls `visit` with each node that has a `C`, in no particular order. Other nodes cost nothing.
    pub fn for_components<C: Component>(&self, mut visit: impl FnMut(NodeId, &C, &Placement)) {
        for (id, component, placement) in &mut self.world.query::<(&NodeId, &Arc<C>, &Placement)>() {
            visit(*id, component, placement);
        }
    }

    /// All of the node's optional components.
    pub fn components(&self, id: NodeId) -> Components {
        let entity = self.world.entity(self.entity(id)).expect(COMPLETE);
        // Counting is far quicker than asking for each kind, and most nodes have none.
        let is_bare = entity.len() == components::ON_EVERY_NODE + usize::from(entity.has::<Shape>());
        if is_bare { Components::default() } else { Components::of_entity(entity) }
    }

    /// Calls `visit` with those of `ids` that are objects in the scene. Faster than asking one by one.
    pub fn for_objects(
        &self,
        ids: impl IntoIterator<Item = NodeId>,
        mut visit: impl FnMut(NodeId, &Shape, &Placement),
    ) {
        let mut query = self.world.query::<(&Shape, &Placement)>();
        let objects = query.view();
        for id in ids {
            if let Some((shape, placement)) =
                self.entities.get(id.index()).and_then(|&entity| objects.get(entity?))
            {
                visit(id, shape, placement);
            }
        }
    }

    /// Every node that has a shape, in hierarchy order.
    pub fn objects(&self) -> Vec<NodeId> {
        self.objects_where(self.nodes(), |_, _| true)
    }

    /// Those of `ids` that are objects in the scene, and that pass `test`.
    pub fn objects_where(
        &self,
        ids: impl IntoIterator<Item = NodeId>,
        test: impl Fn(&Shape, &Placement) -> bool,
    ) -> Vec<NodeId> {
        let mut found = Vec::new();
        self.for_objects(ids, |id, shape, placement| {
            if test(shape, placement) {
                found.push(id);
            }
        });
        found
    }

    /// The world box round the given objects' own geometry. Groups add nothing.
    pub fn bounds_of(&self, objects: &[NodeId]) -> Aabb {
        let mut bounds = Aabb::EMPTY;
        self.for_objects(objects.iter().copied(), |_, _, placement| bounds = bounds.union(placement.bounds));
        bounds
    }

    /// Whether any of the nodes is locked, itself or by a group.
    pub fn is_any_locked(&self, nodes: &[NodeId]) -> bool {
        let placements = self.world.view::<&Placement>();
        nodes.iter().any(|&id| placements.get(self.entity(id)).expect(COMPLETE).flags.locked)
    }

    /// A box round everything visible.
    pub fn bounds(&self) -> Aabb {
        self.octree.bounds()
    }

    /// An object's oriented box, in the world.
    pub fn oriented_box(&self, id: NodeId) -> Option<Obb> {
        Some(self.shape(id)?.mesh.fitted_box().transformed(&self.placement(id).world))
    }

    /// The visible objects, sorted in space.
    pub fn octree(&self) -> &Octree {
        &self.octree
    }

    /// Counts over the whole scene.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Whether part of the scene is isolated.
    pub fn is_isolating(&self) -> bool {
        self.set_aside.is_some()
    }

    /// Changes with every edit, and with every moment that is shown.
    pub fn revision(&self) -> Revision {
        self.journal.now()
    }

    /// Changes when shapes, sources, optional components or the hierarchy do, and not when nodes are only
    /// moved, hidden, locked or renamed.
    pub fn outline_revision(&self) -> Revision {
        self.outline_revision
    }

    /// Changes when the outline or a name does.
    pub fn names_revision(&self) -> Revision {
        self.names_revision
    }

    /// The objects that were added, removed, moved, hidden, shown or reshaped since `then`, perhaps
    /// with repeats. `None` means that `then` is too long ago, or of another scene: start afresh.
    pub fn changes_since(&self, then: Revision) -> Option<&[NodeId]> {
        self.journal.since(then)
    }

    /// An id that no node has had.
    pub fn next_id(&self) -> NodeId {
        NodeId(self.entities.len() as u32)
    }

    #[inline]
    fn entity(&self, id: NodeId) -> Entity {
        entity_of(&self.entities, id)
    }

    fn get<T: hecs::Component>(&self, id: NodeId) -> Ref<'_, T> {
        self.world.get::<&T>(self.entity(id)).expect(COMPLETE)
    }
}

const COMPLETE: &str = "every node has the components of components.rs";

#[inline]
fn entity_of(entities: &[Option<Entity>], id: NodeId) -> Entity {
    entities.get(id.index()).copied().flatten().expect("the node is in this scene")
}
