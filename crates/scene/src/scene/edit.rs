//! The one place that writes to a scene. Applying an edit returns the edit that undoes it.

use std::mem::swap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hecs::Component;
use pluck_model::asset::{Shape, distinct};
use pluck_model::component::Components;
use pluck_model::model::Origin;
use rustc_hash::FxHashSet;

use super::components::{Imported, Links, Local, Name};
use super::{COMPLETE, Flags, IdSet, NodeId, Placement, Scene, entity_of};

/// One change to many nodes. No id may appear twice in one edit.
#[derive(Clone)]
pub(crate) enum Edit {
    Locals(Vec<(NodeId, DAffine3)>),
    /// The translations of local transforms: a move in a third of the memory.
    Offsets(Vec<(NodeId, DVec3)>),
    Names(Vec<(NodeId, Arc<str>)>),
    Flags(Vec<(NodeId, Flags)>),
    Shapes(Vec<(NodeId, Option<Shape>)>),
    Origins(Vec<(NodeId, Option<Origin>)>),
    /// All optional components of each node.
    Components(Vec<(NodeId, Components)>),
    /// Makes nodes, parents first. Those without a parent are left detached.
    Spawn(Vec<Record>),
    /// Removes detached nodes with all that they contain.
    Despawn(Vec<NodeId>),
    /// Gives detached nodes a parent. Each index is the node's place once all are in.
    Attach(Vec<Slot>),
    Detach(Vec<NodeId>),
}

/// All that a node is.
#[derive(Clone)]
pub(crate) struct Record {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub name: Arc<str>,
    pub local: DAffine3,
    pub flags: Flags,
    pub shape: Option<Shape>,
    pub origin: Option<Origin>,
    pub components: Components,
}

/// A place in the hierarchy.
#[derive(Clone)]
pub(crate) struct Slot {
    pub id: NodeId,
    pub parent: NodeId,
    pub index: usize,
}

impl Scene {
    /// Applies `edits` in order, which must leave no node detached, and updates all that is derived.
    pub(crate) fn apply(&mut self, edits: Vec<Edit>) -> Vec<Edit> {
        self.assemble();
        let changes_outline = edits.iter().any(|edit| {
            matches!(
                edit,
                Edit::Shapes(_) | Edit::Origins(_) | Edit::Components(_) | Edit::Attach(_) | Edit::Detach(_)
            )
        });
        let renames = edits.iter().any(|edit| matches!(edit, Edit::Names(_)));
        let mut dirty = Vec::new();
        let mut inverse: Vec<_> = edits.into_iter().map(|edit| self.apply_one(edit, &mut dirty)).collect();
        inverse.reverse();
        self.move_nodes(&mut dirty);
        self.derive_and_pose(dirty);
        self.standing = self.standing.map(|_| self.framed_bounds());
        self.settled_revision = self.revision();
        if changes_outline {
            self.outline_revision = self.revision();
        }
        if changes_outline || renames {
            self.names_revision = self.revision();
        }
        inverse
    }

    /// Takes every object outside `keep` out of view, or brings all back. It is not an edit: the
    /// document stays as it was saved.
    pub(crate) fn isolate(&mut self, keep: Option<&IdSet>) {
        self.assemble();
        self.set_aside = keep.map(|keep| self.nodes().into_iter().filter(|&id| !keep.contains(id)).collect());
        self.place_all_again();
        self.settled_revision = self.revision();
    }

    fn apply_one(&mut self, edit: Edit, dirty: &mut Vec<NodeId>) -> Edit {
        match edit {
            Edit::Locals(values) => {
                dirty.extend(values.iter().map(|value| value.0));
                Edit::Locals(self.swap_values(values, |local: &mut Local| &mut local.0))
            }
            Edit::Offsets(values) => {
                dirty.extend(values.iter().map(|value| value.0));
                Edit::Offsets(self.swap_values(values, |local: &mut Local| &mut local.0.translation))
            }
            Edit::Flags(values) => {
                dirty.extend(values.iter().map(|value| value.0));
                Edit::Flags(self.swap_values(values, |flags: &mut Flags| flags))
            }
            Edit::Names(values) => Edit::Names(self.swap_values(values, |name: &mut Name| &mut name.0)),
            Edit::Origins(values) => {
                Edit::Origins(self.swap_values(values, |from: &mut Imported| &mut from.0))
            }
            Edit::Shapes(values) => {
                dirty.extend(values.iter().map(|value| value.0));
                Edit::Shapes(values.into_iter().map(|(id, shape)| (id, self.swap_shape(id, shape))).collect())
            }
            Edit::Components(mut values) => {
                for (id, components) in &mut values {
                    dirty.push(*id);
                    self.swap_components(*id, components);
                }
                Edit::Components(values)
            }
            Edit::Spawn(records) => Edit::Despawn(self.spawn(records)),
            Edit::Despawn(tops) => {
                let records = self.despawn(&tops);
                dirty.extend(records.iter().map(|record| record.id));
                Edit::Spawn(records)
            }
            Edit::Attach(slots) => {
                dirty.extend(slots.iter().map(|slot| slot.id));
                Edit::Detach(self.attach(slots))
            }
            Edit::Detach(ids) => Edit::Attach(self.detach(&ids)),
        }
    }

    fn swap_values<C: Component, V>(
        &mut self,
        mut values: Vec<(NodeId, V)>,
        field: impl Fn(&mut C) -> &mut V,
    ) -> Vec<(NodeId, V)> {
        let mut components = self.world.view_mut::<&mut C>();
        for (id, value) in &mut values {
            swap(field(components.get_mut(entity_of(&self.entities, *id)).expect(COMPLETE)), value);
        }
        values
    }

    pub(super) fn swap_shape(&mut self, id: NodeId, shape: Option<Shape>) -> Option<Shape> {
        let entity = self.entity(id);
        self.count(shape.as_ref(), 1);
        self.note_pose(id, shape.as_ref());
        let old = match (self.world.query_one_mut::<&mut Shape>(entity), shape) {
            (Ok(current), Some(shape)) => Some(std::mem::replace(current, shape)),
            (Ok(_), None) => self.world.remove_one(entity).ok(),
            (Err(_), Some(shape)) => self.world.insert_one(entity, shape).ok().and(None),
            (Err(_), None) => None,
        };
        self.count(old.as_ref(), -1);
        old
    }

    fn swap_components(&mut self, id: NodeId, components: &mut Components) {
        let (entity, old) = (self.entity(id), self.components(id));
        old.remove_from(&mut self.world, entity);
        std::mem::replace(components, old).add_to(&mut self.world, entity);
    }

    fn note_pose(&mut self, id: NodeId, shape: Option<&Shape>) {
        if shape.is_some_and(|shape| shape.mesh.is_posed()) {
            self.posed.insert(id);
        } else if !self.posed.is_empty() {
            self.posed.remove(&id);
        }
    }

    fn count(&mut self, shape: Option<&Shape>, sign: isize) {
        let Some(shape @ Shape { mesh, .. }) = shape else { return };
        let add =
            |total: &mut usize, amount: u32| *total = total.saturating_add_signed(sign * amount as isize);
        add(&mut self.animated_shapes, super::playing::has_animated_material(shape).into());
        add(&mut self.totals.objects, 1);
        add(&mut self.totals.triangles, mesh.triangle_count());
        add(&mut self.totals.strokes, mesh.primitive_count() - mesh.triangle_count());
    }

    fn spawn(&mut self, records: Vec<Record>) -> Vec<NodeId> {
        let objects = records.iter().filter(|record| record.shape.is_some()).count();
        self.world.reserve::<(NodeId, Name, Links, Local, Flags, Imported, Placement, Shape)>(objects as u32);
        let mut tops = Vec::new();
        for Record { id, parent, name, local, flags, shape, origin, components } in records {
            self.count(shape.as_ref(), 1);
            self.note_pose(id, shape.as_ref());
            let (name, links) = (Name(name), Links { parent, children: Vec::new() });
            let (local, origin, placement) = (Local(local), Imported(origin), Placement::ROOT);
            let entity = match shape {
                Some(shape) => self.world.spawn((id, name, links, local, flags, origin, placement, shape)),
                None => self.world.spawn((id, name, links, local, flags, origin, placement)),
            };
            components.add_to(&mut self.world, entity);
            if self.entities.len() <= id.index() {
                self.entities.resize(id.index() + 1, None);
            }
            self.entities[id.index()] = Some(entity);
            match parent {
                Some(parent) => self.links_mut(parent).children.push(id),
                None => tops.push(id),
            }
        }
        tops
    }

    fn despawn(&mut self, tops: &[NodeId]) -> Vec<Record> {
        let records = self.records(&self.subtrees(tops));
        for record in &records {
            self.count(record.shape.as_ref(), -1);
            self.note_pose(record.id, None);
            self.world.despawn(self.entity(record.id)).expect(COMPLETE);
            self.entities[record.id.index()] = None;
        }
        records
    }

    fn attach(&mut self, mut slots: Vec<Slot>) -> Vec<NodeId> {
        slots.sort_by_key(|slot| (slot.parent, slot.index));
        for siblings in slots.chunk_by(|a, b| a.parent == b.parent) {
            let children = &mut self.links_mut(siblings[0].parent).children;
            let mut others = std::mem::take(children).into_iter();
            for slot in siblings {
                children.extend(others.by_ref().take(slot.index.saturating_sub(children.len())));
                children.push(slot.id);
            }
            children.extend(others);
        }
        slots.iter().for_each(|slot| self.links_mut(slot.id).parent = Some(slot.parent));
        slots.into_iter().map(|slot| slot.id).collect()
    }

    fn detach(&mut self, ids: &[NodeId]) -> Vec<Slot> {
        let leaving: IdSet = ids.iter().copied().collect();
        let parents: FxHashSet<_> = ids.iter().filter_map(|&id| self.links_mut(id).parent.take()).collect();
        let mut slots = Vec::with_capacity(ids.len());
        for parent in parents {
            let children = &mut self.links_mut(parent).children;
            let places = children.iter().enumerate().filter(|&(_, &id)| leaving.contains(id));
            slots.extend(places.map(|(index, &id)| Slot { id, parent, index }));
            children.retain(|&id| !leaving.contains(id));
        }
        slots
    }

    fn links_mut(&mut self, id: NodeId) -> &mut Links {
        self.world.query_one_mut::<&mut Links>(entity_of(&self.entities, id)).expect(COMPLETE)
    }
}

impl Edit {
    /// Roughly how much memory the edit keeps alive beside `scene`, to which it can be applied.
    pub(crate) fn byte_size(&self, scene: &Scene) -> usize {
        fn held_meshes<'a>(shapes: impl Iterator<Item = &'a Shape>) -> usize {
            distinct(shapes.map(|shape| &shape.mesh)).map(|mesh| mesh.byte_size()).sum()
        }
        let is_in_use = |id: NodeId, shape: &Shape| {
            scene.contains(id) && scene.shape(id).is_some_and(|now| Arc::ptr_eq(&now.mesh, &shape.mesh))
        };
        match self {
            Self::Locals(values) => size_of_val(&values[..]),
            Self::Offsets(values) => size_of_val(&values[..]),
            Self::Names(values) => values.iter().map(|value| size_of_val(value) + value.1.len()).sum(),
            Self::Flags(values) => size_of_val(&values[..]),
            Self::Origins(values) => size_of_val(&values[..]),
            Self::Components(values) => size_of_val(&values[..]),
            Self::Shapes(values) => {
                let unused = values
                    .iter()
                    .filter_map(|(id, shape)| shape.as_ref().filter(|shape| !is_in_use(*id, shape)));
                size_of_val(&values[..]) + held_meshes(unused)
            }
            Self::Spawn(records) => {
                size_of_val(&records[..]) + held_meshes(records.iter().flat_map(|r| &r.shape))
            }
            Self::Despawn(ids) | Self::Detach(ids) => size_of_val(&ids[..]),
            Self::Attach(slots) => size_of_val(&slots[..]),
        }
    }

    /// Whether it would change nothing.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Locals(values) => values.is_empty(),
            Self::Offsets(values) => values.is_empty(),
            Self::Names(values) => values.is_empty(),
            Self::Flags(values) => values.is_empty(),
            Self::Origins(values) => values.is_empty(),
            Self::Components(values) => values.is_empty(),
            Self::Shapes(values) => values.is_empty(),
            Self::Spawn(records) => records.is_empty(),
            Self::Despawn(ids) | Self::Detach(ids) => ids.is_empty(),
            Self::Attach(slots) => slots.is_empty(),
        }
    }
}
