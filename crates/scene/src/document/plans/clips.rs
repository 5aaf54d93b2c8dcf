//! Changing clips, by changing the channels that they consist of.

use std::sync::Arc;

use pluck_model::asset::{Channel, ClipId, Material};
use pluck_model::component::{Animation, Component, Components, MorphWeights};
use pluck_model::model::Node;
use rustc_hash::FxHashMap;

use super::{Plan, fresh_ids, materials, with_component};
use crate::document::Document;
use crate::scene::{Edit, NodeId, Record, Scene, Slot};

/// A new node that goes between one and its parent, and moves nothing while no clip plays.
pub struct NodeBetween {
    pub child: NodeId,
    pub name: Arc<str>,
    pub animation: Animation,
}

impl Document {
    /// Puts what `change` gives in the place of each of a clip's channels.
    pub fn plan_clip(
        &self,
        label: &'static str,
        clip: ClipId,
        change: impl Fn(&Channel) -> Option<Channel>,
    ) -> Plan {
        let changed = |channels: &[Channel]| {
            let new = |own: &Channel| if own.clip.id() == clip { change(own) } else { Some(own.clone()) };
            channels
                .iter()
                .any(|own| own.clip.id() == clip)
                .then(|| channels.iter().filter_map(new).collect::<Vec<_>>())
        };
        // What duplicates share stays shared.
        let (scene, mut known, mut nodes) = (self.scene(), FxHashMap::default(), Vec::new());
        scene.for_components(|id, old: &Animation, _| {
            let new =
                || changed(&old.channels).map(|channels| Arc::new(Animation { rest: old.rest, channels }));
            let new = known.entry(std::ptr::from_ref(old)).or_insert_with(new);
            nodes.extend(new.clone().map(|new| (id, with_animation(scene, id, new))));
        });
        let material = |old: &Arc<Material>| {
            Some(Arc::new(Material { channels: changed(&old.channels)?, ..Material::clone(old) }))
        };
        let [shapes] = materials::swap(scene, scene.nodes(), material);
        self.plan(label, [Edit::Components(nodes), shapes])
    }

    /// No node may be in the list twice.
    pub fn plan_morph_weights(&self, weights: Vec<(NodeId, MorphWeights)>) -> Plan {
        let changed = |(id, weights)| with_component(self.scene(), id, Some(weights));
        self.plan(MorphWeights::LABEL, [Edit::Components(weights.into_iter().filter_map(changed).collect())])
    }

    /// Gives nodes other keyframes. No node may be in a list twice.
    pub fn plan_animations(
        &self,
        label: &'static str,
        animations: Vec<(NodeId, Animation)>,
        between: Vec<NodeBetween>,
    ) -> Plan {
        let (scene, mut fresh_id) = (self.scene(), fresh_ids(self.scene()));
        let (mut records, mut slots) = (Vec::new(), Vec::new());
        let children = between.iter().map(|own| own.child).collect();
        for NodeBetween { child, name, animation } in between {
            let (id, parent, mut node) = (fresh_id(), scene.parent(child), Node::new(name, None, None));
            let index = scene.children(parent).iter().position(|&own| own == child).unwrap_or(0);
            node.components.insert(animation);
            records.push(Record::of(node, id, None));
            slots.extend([
                Slot { id, parent: parent.unwrap_or(NodeId::ROOT), index },
                Slot { id: child, parent: id, index: 0 },
            ]);
        }
        let components =
            animations.into_iter().map(|(id, new)| (id, with_animation(scene, id, Arc::new(new))));
        let edits = [
            Edit::Components(components.collect()),
            Edit::Spawn(records),
            Edit::Detach(children),
            Edit::Attach(slots),
        ];
        self.plan(label, edits)
    }
}

fn with_animation(scene: &Scene, id: NodeId, animation: Arc<Animation>) -> Components {
    let mut components = scene.components(id);
    if animation.channels.is_empty() {
        components.remove::<Animation>();
    } else {
        components.insert_shared(animation);
    }
    components
}
