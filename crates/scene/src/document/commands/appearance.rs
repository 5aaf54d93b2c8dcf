//! Commands that change eyes, locks and optional components.

use pluck_model::component::Properties;

use super::Plan;
use crate::document::ComponentChange;
use crate::scene::{Edit, Flags, IdSet, NodeId, Scene};

pub(super) fn flag(scene: &Scene, ids: Vec<NodeId>, change: impl Fn(&mut Flags)) -> Plan {
    let changes = ids.into_iter().filter_map(|id| {
        let mut flags = scene.flags(id);
        change(&mut flags);
        (flags != scene.flags(id)).then_some((id, flags))
    });
    Plan::of([Edit::Flags(changes.collect())])
}

pub(super) fn hide_only(scene: &Scene, ids: &[NodeId]) -> Plan {
    let hidden: IdSet = ids.iter().copied().filter(|&id| scene.contains(id)).collect();
    let changes = scene.nodes().into_iter().filter_map(|id| {
        let flags = Flags { hidden: hidden.contains(id), ..scene.flags(id) };
        (flags != scene.flags(id)).then_some((id, flags))
    });
    Plan::of([Edit::Flags(changes.collect())])
}

pub(super) fn set_component(scene: &Scene, ids: Vec<NodeId>, change: &ComponentChange) -> Plan {
    let changes = ids.into_iter().filter_map(|id| {
        let old = scene.components(id);
        let mut new = old.clone();
        new.copy_key(change.key, &change.value);
        (new != old).then_some((id, new))
    });
    Plan::of([Edit::Components(changes.collect())])
}

pub(super) fn set_property(
    scene: &Scene,
    ids: Vec<NodeId>,
    name: &str,
    value: Option<serde_json::Value>,
) -> Plan {
    let changes = ids.into_iter().filter_map(|id| {
        let old = scene.component::<Properties>(id).unwrap_or_default();
        let new = old.with_at_any_level(name, value.clone());
        if new.as_ref().unwrap_or(&Properties::default()) == &*old {
            return None;
        }
        let mut components = scene.components(id);
        match new {
            Some(new) => components.insert(new),
            None => components.remove::<Properties>(),
        }
        Some((id, components))
    });
    Plan::of([Edit::Components(changes.collect())])
}
