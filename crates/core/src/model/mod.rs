//! Plain records: what a reader returns, a writer takes, and a scene is built from.

mod fingerprint;
mod problem;
mod reload;
mod source;

pub use problem::{Problem, ProblemKind};
pub use reload::{Reloaded, reload};
pub use source::{Origin, Source, Stamp};

pub(crate) use fingerprint::MaterialPrint;
pub(crate) use source::{Geometry, Item};

use std::sync::Arc;

use glam::DAffine3;

use crate::asset::Shape;
use crate::camera::{UpAxis, Viewpoint};

/// A forest of nodes, with what was wrong in the file that it came from.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// In hierarchy order: each node, then all that it contains, then its next sibling.
    pub nodes: Vec<Node>,
    /// What could not be read as it stood.
    pub problems: Vec<Problem>,
    /// The up axis, if the format or the exporter's header tells it.
    pub up: Option<UpAxis>,
    /// The view that a project was saved with.
    pub viewpoint: Option<Viewpoint>,
}

impl Model {
    /// A model of `nodes`, which must be in hierarchy order.
    pub fn of(nodes: Vec<Node>) -> Self {
        Self { nodes, ..Self::default() }
    }

    /// Each node's transform to the world.
    pub fn world_transforms(&self) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            worlds.push(node.parent.map_or(node.local, |parent| worlds[parent] * node.local));
        }
        worlds
    }

    /// For each node, whether it or one of its ancestors is hidden.
    pub(crate) fn inherited_hidden(&self) -> Vec<bool> {
        let mut hidden: Vec<bool> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            hidden.push(node.hidden || node.parent.is_some_and(|parent| hidden[parent]));
        }
        hidden
    }

    /// The names from a node's root down to the node.
    pub fn path(&self, node: usize) -> Vec<&str> {
        let lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<_> = lineage.map(|node| &*self.nodes[node].name).collect();
        path.reverse();
        path
    }
}

/// An object or a group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Any text; names need not be unique.
    pub name: Arc<str>,
    /// The index of an earlier node, or `None` for a root.
    pub parent: Option<usize>,
    /// Takes this node's space to its parent's.
    pub local: DAffine3,
    /// The geometry. A node may have both geometry and children.
    pub shape: Option<Shape>,
    /// Neither drawn nor picked. Children inherit this.
    pub hidden: bool,
    /// Drawn, but not selectable in the viewport. Children inherit this.
    pub locked: bool,
    /// Where it was imported from.
    pub origin: Option<Origin>,
}

impl Node {
    /// A visible, unlocked and unmoved node.
    pub fn new(name: impl Into<Arc<str>>, parent: Option<usize>, shape: Option<Shape>) -> Self {
        Self {
            name: name.into(),
            parent,
            local: DAffine3::IDENTITY,
            shape,
            hidden: false,
            locked: false,
            origin: None,
        }
    }
}
