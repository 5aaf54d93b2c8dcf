//! A second world with the same nodes, for a document that is edited while its scene is shared.

use std::sync::Mutex;

use hecs::World;
use pluck_model::asset::Shape;
use pluck_model::sync::lock;

use super::components::{Imported, Links, Local, Name};
use super::{COMPLETE, Flags, NodeId, Placement, Scene};

/// The copy goes on with the same revisions, so only one of the two may be edited and kept.
impl Clone for Scene {
    fn clone(&self) -> Self {
        let (mut world, mut entities) = (World::new(), vec![None; self.entities.len()]);
        let root = (
            Links::clone(&self.get(NodeId::ROOT)),
            *self.get::<Local>(NodeId::ROOT),
            Flags::default(),
            Placement::ROOT,
        );
        entities[NodeId::ROOT.index()] = Some(world.spawn(root));
        world.reserve::<(NodeId, Name, Links, Local, Flags, Imported, Placement, Shape)>(
            self.totals.objects as u32,
        );
        let mut query =
            self.world
                .query::<(&NodeId, &Name, &Links, &Local, &Flags, &Imported, &Placement, Option<&Shape>)>();
        let nodes = query.view();
        for &entity in self.entities.iter().skip(1).flatten() {
            let (&id, name, links, &local, &flags, origin, &placement, shape) =
                nodes.get(entity).expect(COMPLETE);
            let (name, links, origin) = (name.clone(), links.clone(), origin.clone());
            let copy = match shape.cloned() {
                Some(shape) => world.spawn((id, name, links, local, flags, origin, placement, shape)),
                None => world.spawn((id, name, links, local, flags, origin, placement)),
            };
            self.components(id).add_to(&mut world, copy);
            entities[id.index()] = Some(copy);
        }
        Self {
            world,
            entities,
            set_aside: self.set_aside.clone(),
            posed: self.posed.clone(),
            moved: self.moved.clone(),
            explosion: self.explosion.clone(),
            octree: self.octree.clone(),
            journal: self.journal.clone(),
            slices: Mutex::new(lock(&self.slices).clone()),
            ..*self
        }
    }
}
