//! A page's nodes, with their boxes and properties.

use glam::DAffine3;
use pluck_model::component::{Properties, PropertyUnits};
use pluck_model::finding::Subject;
use pluck_model::model::Node;
use pluck_model::node_id::NodeId;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::rounded;
use crate::lists::KeyedList;
use crate::write::export::Export;

#[derive(Default)]
pub(super) struct Tree<'a> {
    /// One for each of the export's entries. Those that hold no object have no box, and the page doesn't list them.
    pub nodes: Vec<Value>,
    /// The names and values of properties, each once.
    pub texts: KeyedList<String>,
    by_id: FxHashMap<NodeId, usize>,
    by_ifc_id: FxHashMap<&'a str, usize>,
}

impl<'a> Tree<'a> {
    pub fn of(export: &Export<'a>, page_from_world: &DAffine3) -> Self {
        let boxes = Export::content_bounds(&export.entries, |shape, world| {
            shape.mesh.bounds_after(&(*page_from_world * *world))
        });
        let mut tree = Self::default();
        for (index, (entry, bounds)) in export.entries.iter().zip(boxes).enumerate() {
            let (node, parent) = (entry.node, entry.parent.map_or(-1, |parent| parent as i64));
            if bounds.is_empty() {
                tree.nodes.push(json!({ "name": "", "parent": parent, "properties": [] }));
                continue;
            }
            tree.by_id.extend(node.id.map(|id| (id, index)));
            tree.by_ifc_id.extend(
                node.components.get::<Properties>().and_then(|all| Some((all.text("GlobalId")?, index))),
            );
            let properties = tree.properties_of(node);
            tree.nodes.push(json!({ "name": node.name, "parent": parent, "properties": properties, "box": [rounded(bounds.min), rounded(bounds.max)] }));
        }
        tree
    }

    pub fn index_of(&self, node: NodeId) -> Option<usize> {
        self.by_id.get(&node).copied()
    }

    pub fn indices_of(&self, subjects: &[Subject]) -> Vec<usize> {
        let index = |subject: &Subject| {
            let by_node = subject.node.and_then(|node| self.index_of(node));
            by_node.or(self.by_ifc_id.get(&*subject.ifc_id).copied())
        };
        let mut indices: Vec<_> = subjects.iter().filter_map(index).collect();
        indices.dedup();
        indices
    }

    /// For each, the numbers of the texts of its set, its name and its value.
    fn properties_of(&mut self, node: &Node) -> Vec<usize> {
        let (mut loose, mut in_sets) = (Vec::new(), Vec::new());
        for (name, value) in node.components.get::<Properties>().into_iter().flat_map(Properties::iter) {
            match value.as_object() {
                Some(set) => in_sets.extend(set.iter().map(|(own, value)| (name, own.as_str(), value))),
                None => loose.push(("", name, value)),
            }
        }
        let mut numbers = Vec::new();
        for (set, name, value) in loose.into_iter().chain(in_sets) {
            let unit = node.components.get::<PropertyUnits>().and_then(|units| units.symbol_of(set, name));
            let text = match (value, value.as_f64(), unit) {
                (Value::String(text), ..) => text.clone(),
                (_, Some(number), Some(unit)) => format!("{} {unit}", number as f32),
                _ => value.to_string(),
            };
            numbers.extend([set.to_owned(), name.to_owned(), text].map(|text| self.texts.index_of(text)));
        }
        numbers
    }
}
