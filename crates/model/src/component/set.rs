//! A node's optional components as one value, and their way into and out of the world and JSON.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use hecs::{Entity, EntityRef, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value as Json;

use super::{Component, KINDS, Unknown};
use crate::node_id::NodeId;

/// The optional components of one node, at most one of each type. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Components {
    /// Sorted by key.
    values: Vec<Arc<dyn AnyComponent>>,
}

impl Components {
    /// The component of type `C`.
    pub fn get<C: Component>(&self) -> Option<&C> {
        self.values.iter().find_map(|value| (&**value as &dyn Any).downcast_ref())
    }

    pub fn has<C: Component>(&self) -> bool {
        self.get::<C>().is_some()
    }

    /// Whether its node's origin means something of itself, and so can't be moved to a pivot.
    pub fn needs_its_origin(&self) -> bool {
        self.has_a_direction() || self.has::<super::Animation>() || self.has::<super::Skin>()
    }

    /// Adds a component, in place of any of its type.
    pub fn insert<C: Component>(&mut self, component: C) {
        self.insert_any(Arc::new(component));
    }

    /// Adds a component that other nodes have too, in place of any of its type.
    pub fn insert_shared<C: Component>(&mut self, component: Arc<C>) {
        self.insert_any(component);
    }

    /// Takes away the component of type `C`.
    pub fn remove<C: Component>(&mut self) {
        self.values.retain(|value| value.key() != C::KEY);
    }

    /// Whether a node that the file hid is to be exported as hidden, and not left out.
    pub fn is_hidden_by_file(&self) -> bool {
        self.has::<super::OtherScene>()
            || self.get::<super::GltfNode>().is_some_and(|node| node.is_switched_off)
    }

    /// Whether the node is a room of a building.
    pub fn is_room(&self) -> bool {
        self.get::<super::Properties>().is_some_and(super::Properties::is_room)
    }

    /// Whether the node is a measurement, a saved view or a list of findings.
    pub fn is_annotation(&self) -> bool {
        self.has::<super::Measurement>() || self.has::<super::SavedView>() || self.has::<super::Findings>()
    }

    /// Whether the node's own origin and axes say something, as a light's do.
    pub fn has_a_direction(&self) -> bool {
        self.has::<super::Light>() || self.has::<super::SceneCamera>() || self.has::<super::Collider>()
    }

    /// Each component's key, and a digest of its value.
    pub fn digests(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.values.iter().map(|value| {
            let text = value.to_json().unwrap_or_default().to_string();
            (value.key(), xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.values.iter().map(|value| value.key())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Gives `key` the component that `source` has for it, or none.
    pub fn copy_key(&mut self, key: &str, source: &Self) {
        self.values.retain(|value| value.key() != key);
        if let Some(value) = source.values.iter().find(|value| value.key() == key) {
            self.insert_any(value.clone());
        }
    }

    /// See [`Component::remap_nodes`].
    pub fn remap_nodes(&mut self, new_id: &dyn Fn(NodeId) -> Option<NodeId>) {
        self.values = self.values.drain(..).filter_map(|value| value.remapped(new_id)).collect();
    }

    /// The components that an entity has. The world holds a component `C` as `Arc<C>`.
    pub fn of_entity(entity: EntityRef) -> Self {
        let mut values: Vec<_> = KINDS.iter().filter_map(|kind| (kind.get)(entity)).collect();
        values.sort_by_key(|value| value.key());
        Self { values }
    }

    pub fn add_to(&self, world: &mut World, entity: Entity) {
        for value in &self.values {
            value.clone().add_to(world, entity);
        }
    }

    pub fn remove_from(&self, world: &mut World, entity: Entity) {
        for value in &self.values {
            value.remove_from(world, entity);
        }
    }

    fn insert_any(&mut self, value: Arc<dyn AnyComponent>) {
        match self.values.binary_search_by_key(&value.key(), |held| held.key()) {
            Ok(index) => self.values[index] = value,
            Err(index) => self.values.insert(index, value),
        }
    }
}

impl PartialEq for Components {
    fn eq(&self, other: &Self) -> bool {
        self.values.len() == other.values.len()
            && self.values.iter().zip(&other.values).all(|(ours, theirs)| ours.equals(&**theirs))
    }
}

/// An object with a member for each component.
impl Serialize for Components {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = self.get::<Unknown>().map(|unknown| unknown.0.clone()).unwrap_or_default();
        for value in self.values.iter().filter(|value| value.key() != Unknown::KEY) {
            members.insert(value.key().to_owned(), value.to_json().map_err(ser::Error::custom)?);
        }
        members.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Components {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut components, mut unknown) = (Self::default(), Unknown::default());
        for (key, json) in BTreeMap::<String, Json>::deserialize(deserializer)? {
            let Some(kind) = KINDS.iter().find(|kind| kind.key == key && key != Unknown::KEY) else {
                unknown.0.insert(key, json);
                continue;
            };
            let in_component = |error| de::Error::custom(format_args!("in the component {key}, {error}"));
            components.insert_any((kind.parse)(json).map_err(in_component)?);
        }
        if !unknown.0.is_empty() {
            components.insert(unknown);
        }
        Ok(components)
    }
}

/// What can be done for one type of component without having a value of it.
pub(super) struct Kind {
    key: &'static str,
    get: fn(EntityRef) -> Option<Arc<dyn AnyComponent>>,
    parse: fn(Json) -> serde_json::Result<Arc<dyn AnyComponent>>,
}

impl Kind {
    pub(super) const fn of<C: Component>() -> Self {
        Self {
            key: C::KEY,
            get: |entity| Some(Arc::<C>::clone(&*entity.get::<&Arc<C>>()?)),
            parse: |json| Ok(Arc::new(serde_json::from_value::<C>(json)?)),
        }
    }
}

/// A [`Component`] whose type is not known.
trait AnyComponent: Any + Debug + Send + Sync + RefUnwindSafe {
    fn key(&self) -> &'static str;
    fn equals(&self, other: &dyn AnyComponent) -> bool;
    fn to_json(&self) -> serde_json::Result<Json>;
    fn remapped(self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<dyn AnyComponent>>;
    fn add_to(self: Arc<Self>, world: &mut World, entity: Entity);
    fn remove_from(&self, world: &mut World, entity: Entity);
}

impl<C: Component> AnyComponent for C {
    fn key(&self) -> &'static str {
        C::KEY
    }

    fn equals(&self, other: &dyn AnyComponent) -> bool {
        (other as &dyn Any)
            .downcast_ref::<C>()
            .is_some_and(|other| std::ptr::eq(self, other) || self == other)
    }

    fn to_json(&self) -> serde_json::Result<Json> {
        let json = serde_json::to_value(self)?;
        // JSON writes a NaN as null, which would make the whole project unreadable.
        C::deserialize(&json)?;
        Ok(json)
    }

    fn remapped(self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<dyn AnyComponent>> {
        Some(self.remap_nodes(new_id)?)
    }

    fn add_to(self: Arc<Self>, world: &mut World, entity: Entity) {
        world.insert_one(entity, self).expect("the entity is in this world");
    }

    fn remove_from(&self, world: &mut World, entity: Entity) {
        _ = world.remove_one::<Arc<C>>(entity);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_components_share_a_key() {
        let keys: std::collections::BTreeSet<_> = super::KINDS.iter().map(|kind| kind.key).collect();
        assert_eq!(keys.len(), super::KINDS.len());
    }
}
