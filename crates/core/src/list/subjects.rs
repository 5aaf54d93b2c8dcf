//! All that a list needs from a scene. It is quick to take, and borrows nothing.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use crate::asset::Shape;
use crate::building;
use crate::component::{Properties, PropertyUnits};
use crate::document::Document;
use crate::query::Query;
use crate::scene::{IdSet, NodeId};
use crate::units::Unit;

pub struct Subjects {
    /// The listed nodes, and the objects within those that are groups, in hierarchy order.
    pub(super) nodes: Vec<Subject>,
    pub(super) objects: Vec<Object>,
    /// Empty if it is not known.
    pub(super) unit: Arc<str>,
    pub(super) metres_per_unit: Option<f64>,
    pub hidden_left_out: usize,
}

pub(super) struct Subject {
    pub id: NodeId,
    pub name: Arc<str>,
    pub is_listed: bool,
    pub is_object: bool,
    pub is_hidden: bool,
    /// Its ancestors' names, each with a slash after it.
    pub above: Arc<str>,
    pub storey: Option<Arc<str>>,
    /// The outermost listed assembly that it is a part of, as an index of the nodes.
    pub whole: Option<usize>,
    pub properties: Option<Arc<Properties>>,
    pub units: Option<Arc<PropertyUnits>>,
    /// Itself if it is an object, and otherwise all that it contains.
    pub objects: Range<usize>,
}

pub(super) struct Object {
    pub shape: Shape,
    pub world: DAffine3,
    pub properties: Option<Arc<Properties>>,
}

/// Which hidden objects a list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    None,
    Rooms,
    All,
}

impl Hidden {
    /// Those that a query asks for.
    pub fn found_by(query: &Query) -> Self {
        match (query.asks_for_hidden(), query.asks_for_rooms()) {
            (true, _) => Self::All,
            (_, true) => Self::Rooms,
            _ => Self::None,
        }
    }
}

#[derive(Default)]
struct Ancestor {
    path: Arc<str>,
    storey: Option<Arc<str>>,
    /// If it is a listed group, which subject.
    subject: Option<usize>,
    whole: Option<usize>,
    is_in_a_listed_group: bool,
}

impl Subject {
    /// Whether it is a group that is one element of a building, such as a stair.
    pub fn is_assembly(&self) -> bool {
        !self.is_object && self.properties.as_ref().is_some_and(|properties| properties.is_element())
    }
}

impl Subjects {
    /// Nodes that are gone are left out.
    pub fn of(document: &Document, ids: &[NodeId], counted: Hidden) -> Self {
        /// A path through a hierarchy of any depth would take quadratic memory.
        const MAX_PATH: usize = 2000;
        let (scene, wanted) = (document.scene(), ids.iter().copied().collect::<IdSet>());
        let (mut nodes, mut objects) = (Vec::<Subject>::with_capacity(ids.len()), Vec::new());
        let mut ancestors = vec![Ancestor::default()];
        let mut hidden_left_out = 0;
        scene.walk_nodes(|node| {
            for group in ancestors.drain(node.depth as usize + 1..).filter_map(|ancestor| ancestor.subject) {
                nodes[group].objects.end = objects.len();
            }
            let parent = &ancestors[node.depth as usize];
            let shape = node.shape.filter(|_| wanted.contains(node.id) || parent.is_in_a_listed_group);
            let is_wanted = shape.is_some() || wanted.contains(node.id);
            let properties =
                (is_wanted || node.has_children).then(|| scene.component::<Properties>(node.id)).flatten();
            let is_hidden = node.placement.flags.hidden;
            let is_room = properties.as_ref().is_some_and(|properties| properties.is_room());
            let is_counted = !is_hidden || counted == Hidden::All || (is_room && counted == Hidden::Rooms);
            hidden_left_out += usize::from(shape.is_some() && !is_counted && !is_room);
            let is_storey = properties
                .as_ref()
                .is_some_and(|properties| properties.ifc_class() == Some(building::STOREY));
            let storey = if is_storey { Some(scene.name(node.id)) } else { parent.storey.clone() };
            if is_wanted && is_counted {
                let start = objects.len();
                let object = |shape: &Shape| Object {
                    shape: shape.clone(),
                    world: node.placement.world,
                    properties: properties.clone(),
                };
                objects.extend(shape.map(object));
                nodes.push(Subject {
                    id: node.id,
                    name: scene.name(node.id),
                    is_listed: wanted.contains(node.id),
                    is_object: shape.is_some(),
                    is_hidden,
                    above: parent.path.clone(),
                    storey: storey.clone(),
                    whole: parent.whole,
                    units: properties.as_ref().and_then(|_| scene.component(node.id)),
                    properties,
                    objects: start..objects.len(),
                });
            }
            if node.has_children {
                let subject = (is_wanted && is_counted && node.shape.is_none()).then(|| nodes.len() - 1);
                let above = if parent.path.len() < MAX_PATH { &*parent.path } else { "…/" };
                ancestors.push(Ancestor {
                    path: format!("{above}{}/", node.name).into(),
                    storey,
                    subject,
                    whole: parent.whole.or(subject.filter(|&subject| nodes[subject].is_assembly())),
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
        let metres_per_unit = document.metres_per_unit();
        Self {
            nodes,
            objects,
            hidden_left_out,
            metres_per_unit,
            unit: metres_per_unit.map(symbol).unwrap_or_default().into(),
        }
    }
}
