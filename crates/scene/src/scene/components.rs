//! What every node carries, beside its `NodeId`. Objects also have a `Shape`, and any node may have
//! optional components.

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::geometry::Aabb;
use pluck_model::model::Origin;

use super::NodeId;

/// How many they are, with the id.
pub(super) const ON_EVERY_NODE: usize = 7;

#[derive(Clone)]
pub(super) struct Name(pub Arc<str>);

#[derive(Clone)]
pub(super) struct Links {
    /// `None` only for the unseen root, and while an edit has the node detached.
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) struct Local(pub DAffine3);

#[derive(Clone)]
pub(super) struct Imported(pub Option<Origin>);

/// The eye and the lock of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// Neither drawn nor picked.
    pub hidden: bool,
    /// Drawn, and blocks the view, but the viewport can't select it.
    pub locked: bool,
}

/// What follows from a node and its ancestors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Takes the node's space to the world.
    pub world: DAffine3,
    /// The world box round the node's own geometry; empty for a group.
    pub bounds: Aabb,
    /// The node's flags together with those that it inherits.
    pub flags: Flags,
    /// The one rule for what is drawn and picked: not hidden, and not set aside by isolation.
    pub visible: bool,
}

impl Placement {
    pub(super) const ROOT: Self = Self {
        world: DAffine3::IDENTITY,
        bounds: Aabb::EMPTY,
        flags: Flags { hidden: false, locked: false },
        visible: true,
    };
}
