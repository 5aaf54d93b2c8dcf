//! All that a list needs from a scene. It is quick to take, and borrows nothing.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use crate::asset::Shape;
use crate::component::Properties;
use crate::document::Document;
use crate::scene::{IdSet, NodeId};
use crate::units::Unit;

pub struct Subjects {
    /// In hierarchy order.
    pub(super) nodes: Vec<Subject>,
    /// Those among the nodes, and within those that are groups.
    pub(super) objects: Vec<Object>,
    /// Empty if it is not known.
    pub(super) unit: Arc<str>,
    pub hidden_left_out: usize,
}

pub(super) struct Subject {
    pub id: NodeId,
    pub name: Arc<str>,
    pub is_hidden: bool,
    /// Its ancestors' names, each with a slash after it.
    pub above: Arc<str>,
    pub properties: Option<Arc<Properties>>,
    /// Itself if it is an object, and otherwise all that it contains.
    pub objects: Range<usize>,
}

pub(super) struct Object {
    pub id: NodeId,
    pub shape: Shape,
    pub world: DAffine3,
    pub properties: Option<Arc<Properties>>,
}

struct Ancestor {
    path: Arc<str>,
    /// If it is a listed group, which subject.
    subject: Option<usize>,
    is_in_a_listed_group: bool,
}

impl Subjects {
    /// Nodes that are gone are left out, and so are hidden ones unless `counts_hidden`.
    pub fn of(document: &Document, ids: &[NodeId], counts_hidden: bool) -> Self {
        /// A path through a hierarchy of any depth would take quadratic memory.
        const MAX_PATH: usize = 2000;
        let (scene, wanted) = (document.scene(), ids.iter().copied().collect::<IdSet>());
        let (mut nodes, mut objects) = (Vec::<Subject>::with_capacity(ids.len()), Vec::new());
        let mut ancestors = vec![Ancestor { path: "".into(), subject: None, is_in_a_listed_group: false }];
        let mut hidden_left_out = 0;
        scene.walk_nodes(|node| {
            for group in ancestors.drain(node.depth as usize + 1..).filter_map(|ancestor| ancestor.subject) {
                nodes[group].objects.end = objects.len();
            }
            let (parent, is_listed) = (&ancestors[node.depth as usize], wanted.contains(node.id));
            let (start, properties) = (objects.len(), || scene.component::<Properties>(node.id));
            let (is_hidden, shape) = (
                node.placement.flags.hidden,
                node.shape.filter(|_| is_listed || parent.is_in_a_listed_group),
            );
            let is_counted = counts_hidden || !is_hidden;
            hidden_left_out += usize::from(shape.is_some() && !is_counted);
            let is_listed = is_listed && is_counted;
            if let Some(shape) = shape.filter(|_| is_counted) {
                objects.push(Object {
                    id: node.id,
                    shape: shape.clone(),
                    world: node.placement.world,
                    properties: properties(),
                });
            }
            if is_listed {
                let (name, above) = (scene.name(node.id), parent.path.clone());
                nodes.push(Subject {
                    id: node.id,
                    name,
                    above,
                    is_hidden,
                    properties: properties(),
                    objects: start..objects.len(),
                });
            }
            if node.has_children {
                let subject = (is_listed && node.shape.is_none()).then(|| nodes.len() - 1);
                let above = if parent.path.len() < MAX_PATH { &*parent.path } else { "…/" };
                let path = format!("{above}{}/", node.name).into();
                ancestors.push(Ancestor {
                    path,
                    subject,
                    is_in_a_listed_group: subject.is_some() || parent.is_in_a_listed_group,
                });
            }
            true
        });
        for group in ancestors.into_iter().filter_map(|ancestor| ancestor.subject) {
            nodes[group].objects.end = objects.len();
        }
        let symbol =
            |metres| Unit::of_length(metres).map_or(format!("{metres} m"), |unit| unit.symbol.into());
        Self {
            nodes,
            objects,
            hidden_left_out,
            unit: document.metres_per_unit().map(symbol).unwrap_or_default().into(),
        }
    }
}
