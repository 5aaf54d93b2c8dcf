//! Brings placements, the octree and the journal up to date after an edit.

use pluck_model::asset::Shape;
use pluck_model::geometry::Aabb;

use super::components::{Links, Local};
use super::{COMPLETE, Flags, IdSet, NodeId, Placement, Scene, entity_of};

impl Scene {
    /// Takes time in line with the subtrees under `dirty`, which may name removed nodes too.
    pub(super) fn derive(&mut self, mut dirty: Vec<NodeId>) {
        let is_loose = self.is_moving();
        let mut is_dirty = IdSet::default();
        dirty.retain(|&id| is_dirty.insert(id));
        // Each touched node, with its bounds if it is a visible object and an empty box if not.
        let mut touched = Vec::with_capacity(dirty.len());
        let entities = &self.entities;
        let mut nodes = self.world.view_mut::<(&Links, &Local, &Flags, Option<&Shape>, &mut Placement)>();
        let mut last_parent = None;
        let mut pending = Vec::new();
        for top in dirty {
            let Some((links, ..)) = entities[top.index()].and_then(|entity| nodes.get_mut(entity)) else {
                touched.push((top, Aabb::EMPTY));
                continue;
            };
            let parent = links.parent.expect("no edit leaves a node detached");
            if last_parent.is_none_or(|(last, _)| last != parent) {
                let mut lineage = std::iter::successors(Some(parent), |&id| {
                    nodes.get_mut(entity_of(entities, id)).filter(|_| !is_dirty.contains(id))?.0.parent
                });
                last_parent = Some((parent, lineage.any(|id| is_dirty.contains(id))));
            }
            let reached_from_an_ancestor = last_parent.is_some_and(|(_, dirty)| dirty);
            if !reached_from_an_ancestor {
                pending.push((top, parent));
            }
            while let Some((id, parent)) = pending.pop() {
                let above = *nodes.get_mut(entity_of(entities, parent)).expect(COMPLETE).4;
                let (links, local, own, shape, placement) =
                    nodes.get_mut(entity_of(entities, id)).expect(COMPLETE);
                let moved = self.moved.get(&id);
                let mut world = above.world * moved.map_or(local.0, |moved| moved.local);
                if let Some(explosion) = &self.explosion {
                    world.translation += explosion.offset_of(id);
                }
                let flags = Flags {
                    hidden: moved.map_or(own.hidden, |moved| moved.is_hidden) || above.flags.hidden,
                    locked: own.locked || above.flags.locked,
                };
                let set_aside =
                    shape.is_some() && self.set_aside.as_ref().is_some_and(|aside| aside.contains(id));
                let own_bounds =
                    |Shape { mesh, .. }: &Shape| if is_loose { mesh.loose_bounds() } else { mesh.bounds() };
                let bounds = shape.map_or(Aabb::EMPTY, |shape| own_bounds(shape).transformed(&world));
                *placement = Placement { world, bounds, flags, visible: !flags.hidden && !set_aside };
                touched.push((id, if placement.visible { bounds } else { Aabb::EMPTY }));
                pending.extend(links.children.iter().rev().map(|&child| (child, id)));
            }
        }
        self.journal.record(touched.iter().map(|&(id, _)| id), self.world.len() as usize);
        self.octree.update(touched);
    }
}
