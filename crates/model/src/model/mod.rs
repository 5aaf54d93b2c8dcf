//! Plain records: what a reader returns, a writer takes, and a scene is built from.

mod clips;
mod convention;
mod file_read;
mod fineness;
mod fingerprint;
mod ids;
mod material_print;
mod pose;
mod problem;
mod reload;
mod source;

pub use clips::ListedClip;
pub use convention::Convention;
pub use problem::{Problem, ProblemKind};
pub use reload::{Candidate, Matcher, Pair, Reloaded, reload};
pub use source::{Origin, Source, Stamp};

pub use file_read::{FileRead, FilesRead, SideFile};
pub use fineness::Fineness;
pub use fingerprint::{ComponentPrint, Digest};
pub use material_print::{MaterialPrint, MaterialValue};
pub use source::{Geometry, Item};

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DAffine3;

use crate::asset::{Material, Shape, SharedAssets, distinct};
use crate::camera::{UpAxis, Viewpoint};
use crate::component::{Component, Components};
use crate::node_id::NodeId;

/// A forest of nodes, with what was wrong in the file that it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// In hierarchy order: each node, then all that it contains, then its next sibling.
    pub nodes: Vec<Node>,
    /// What could not be read as it stood.
    pub problems: Vec<Problem>,
    /// The up axis, if the format or the exporter's header tells it.
    pub up: Option<UpAxis>,
    /// The length of its unit, if the file states one.
    pub metres_per_unit: Option<f64>,
    /// The view that a project was saved with.
    pub viewpoint: Option<Viewpoint>,
    /// What a project was coloured by when it was saved.
    pub colour_by: Option<String>,
    /// The files that it was read from, but for those that [`Self::remember_source`] has taken.
    pub files: FilesRead,
}

impl Model {
    /// A model of `nodes`, which must be in hierarchy order.
    pub fn of(nodes: Vec<Node>) -> Self {
        Self { nodes, ..Self::default() }
    }

    /// One model with the nodes and problems of all. The view, the unit and the up axis are the
    /// first's, and a model that states others is [converted](Self::convert_to). Identical
    /// materials and images become one.
    ///
    /// If the first states no unit and another does, it counts as metres.
    pub fn merged(mut models: Vec<Self>) -> Self {
        if models.len() <= 1 {
            return models.pop().unwrap_or_default();
        }
        models.sort_by_key(Self::is_only_findings);
        let Self { up, viewpoint, mut metres_per_unit, .. } = models[0];
        if models.iter().any(|model| model.metres_per_unit.is_some()) {
            metres_per_unit.get_or_insert(1.0);
        }
        let colour_by = models[0].colour_by.clone();
        let mut all = Self { up, viewpoint, metres_per_unit, colour_by, ..Self::default() };
        for mut model in models {
            if let Some(target) = all.convention() {
                model.convert_to(target);
            }
            let offset = all.nodes.len();
            model.assign_ids(NodeId(offset as u32 + 1).onwards());
            let parents = model.nodes.iter_mut().map(|node| &mut node.parent);
            let subjects = model.problems.iter_mut().map(|problem| &mut problem.node);
            parents.chain(subjects).flatten().for_each(|index| *index += offset);
            all.nodes.append(&mut model.nodes);
            all.problems.append(&mut model.problems);
            all.files.0.append(&mut model.files.0);
        }
        all.share_assets(&mut SharedAssets::default());
        all
    }

    /// Swaps each material for the first that `shared` has seen of its kind.
    pub fn share_assets(&mut self, shared: &mut SharedAssets) {
        for shape in self.nodes.iter_mut().flat_map(|node| &mut node.shape) {
            shape.materials.iter_mut().for_each(|material| *material = shared.material(material));
        }
    }

    /// Each node's transform to the world.
    pub fn world_transforms(&self) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            worlds.push(node.parent.map_or(node.local, |parent| worlds[parent] * node.local));
        }
        worlds
    }

    /// The distinct files that its nodes were imported from.
    pub fn sources(&self) -> Vec<&Arc<Source>> {
        distinct(self.nodes.iter().flat_map(|node| &node.origin).map(Origin::source)).collect()
    }

    /// The materials of all shapes. One that is shared comes once for each use.
    pub fn materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.nodes.iter().flat_map(|node| &node.shape).flat_map(|shape| &shape.materials)
    }

    /// The components of type `C`, in the order of their nodes.
    pub fn components<C: Component>(&self) -> impl Iterator<Item = &C> {
        self.nodes.iter().filter_map(|node| node.components.get())
    }

    /// Whether any node has a component of type `C`.
    pub fn has<C: Component>(&self) -> bool {
        self.components::<C>().next().is_some()
    }

    /// For each node, whether it or one of its ancestors is hidden.
    pub fn inherited_hidden(&self) -> Vec<bool> {
        let mut hidden: Vec<bool> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            hidden.push(node.hidden || node.parent.is_some_and(|parent| hidden[parent]));
        }
        hidden
    }

    /// The paths of the textures that have no image.
    pub fn missing_textures(&self) -> BTreeSet<String> {
        let maps = distinct(self.materials()).flat_map(|material| &material.maps);
        maps.filter(|map| map.image.is_none()).map(|map| map.path.clone()).collect()
    }

    /// The names from a node's root down to the node.
    pub fn path(&self, node: usize) -> Vec<&str> {
        let lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<_> = lineage.map(|node| &*self.nodes[node].name).collect();
        path.reverse();
        path
    }
}

/// An object or a group. Two are equal if they are alike in all but their ids.
#[derive(Clone, Debug)]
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
    /// Whatever else it has.
    pub components: Components,
    /// Its id in the scene or the project that it came from, by which components refer to it.
    pub id: Option<NodeId>,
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
            components: Components::default(),
            id: None,
        }
    }

    /// Whether the two differ at most in their ids and their parents.
    pub fn has_same_content(&self, other: &Self) -> bool {
        let Self { name, local, shape, hidden, locked, origin, components, parent: _, id: _ } = self;
        *name == other.name
            && *local == other.local
            && *shape == other.shape
            && *hidden == other.hidden
            && *locked == other.locked
            && *origin == other.origin
            && *components == other.components
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.parent == other.parent && self.has_same_content(other)
    }
}
