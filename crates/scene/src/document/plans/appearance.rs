//! Changing eyes, locks and optional components.

use pluck_model::component::{Component, Components, Properties};

use super::{Planned, existing, with_component};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, Flags, IdSet, NodeId};

impl Document {
    pub fn plan_hidden(&self, ids: Vec<NodeId>, hidden: bool) -> Planned {
        self.plan_flags(if hidden { "Hide" } else { "Show" }, ids, |_, flags| Flags { hidden, ..flags })
    }

    pub fn plan_locked(&self, ids: Vec<NodeId>, locked: bool) -> Planned {
        self.plan_flags(if locked { "Lock" } else { "Unlock" }, ids, |_, flags| Flags { locked, ..flags })
    }

    /// Opens every eye, but for those of rooms and of what a glTF file itself hid, such as its other scenes.
    pub fn plan_show_all(&self) -> Planned {
        let mut hidden = self.scene.nodes();
        let stays_hidden = |components: Components| components.is_hidden_by_file() || components.is_room();
        hidden.retain(|&id| self.scene.flags(id).hidden && !stays_hidden(self.scene.components(id)));
        // A file of nothing but rooms would stay empty.
        if hidden.is_empty() && self.scene.octree().is_empty() {
            hidden = self.scene.nodes();
        }
        self.plan_hidden(hidden, false)
    }

    /// Closes the eyes of these nodes, as far as they exist, and opens all others.
    pub fn plan_hide_only(&self, ids: &[NodeId]) -> Planned {
        let hidden: IdSet = ids.iter().copied().filter(|&id| self.scene.contains(id)).collect();
        self.plan_flags("View", self.scene.nodes(), |id, flags| Flags {
            hidden: hidden.contains(id),
            ..flags
        })
    }

    /// Gives nodes a component, or with `None` takes it away.
    pub fn plan_component<C: Component + Clone>(&self, ids: Vec<NodeId>, value: Option<C>) -> Planned {
        self.plan_components(ids, |_| value.clone())
    }

    /// Sets one custom property to the value for each node, or with `None` takes it away.
    pub fn plan_property(
        &self,
        ids: Vec<NodeId>,
        name: &str,
        value: impl Fn(NodeId) -> Option<serde_json::Value>,
    ) -> Planned {
        if name.trim().is_empty() {
            return Err(Refusal::EmptyName);
        }
        self.plan_components(ids, |id| {
            self.scene.component::<Properties>(id).unwrap_or_default().with_at_any_level(name, value(id))
        })
    }

    fn plan_flags(
        &self,
        label: &'static str,
        ids: Vec<NodeId>,
        new: impl Fn(NodeId, Flags) -> Flags,
    ) -> Planned {
        let changes = existing(self.scene(), ids)?.into_iter().filter_map(|id| {
            let old = self.scene.flags(id);
            Some((id, new(id, old))).filter(|&(_, new)| new != old)
        });
        Ok(self.plan(label, [Edit::Flags(changes.collect())]))
    }

    /// Gives each node the component that `new` makes for it, or with `None` takes it away.
    pub fn plan_components<C: Component>(
        &self,
        ids: Vec<NodeId>,
        new: impl Fn(NodeId) -> Option<C>,
    ) -> Planned {
        let change = |id| with_component(self.scene(), id, new(id));
        let changes = existing(self.scene(), ids)?.into_iter().filter_map(change);
        Ok(self.plan(C::LABEL, [Edit::Components(changes.collect())]))
    }
}
