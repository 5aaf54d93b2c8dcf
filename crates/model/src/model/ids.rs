//! The ids of a model's nodes.

use rustc_hash::FxHashMap;

use super::Model;
use crate::node_id::{IdSet, NodeId};

/// Tables are as long as the highest id, so ids that are sparser than this are not kept.
const MAX_IDS_PER_NODE: usize = 4;
const SPARE_IDS: usize = 1 << 20;

impl Model {
    /// The nodes' own ids, if each has one and a scene could use them. Otherwise they count from 1.
    pub fn usable_ids(&self) -> Vec<NodeId> {
        let highest = MAX_IDS_PER_NODE * self.nodes.len() + SPARE_IDS;
        let mut seen = IdSet::default();
        let mut is_usable = |id: &NodeId| (1..=highest).contains(&id.index()) && seen.insert(*id);
        let own: Option<Vec<_>> = self.nodes.iter().map(|node| node.id.filter(&mut is_usable)).collect();
        own.unwrap_or_else(|| NodeId::FIRST.onwards().take(self.nodes.len()).collect())
    }

    /// Gives the nodes these ids, in order. Components that refer to nodes follow.
    pub fn assign_ids(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        let has_components = self.nodes.iter().any(|node| !node.components.is_empty());
        let mut new_ids = FxHashMap::default();
        for (node, id) in self.nodes.iter_mut().zip(ids) {
            if let Some(old) = node.id.replace(id).filter(|_| has_components) {
                new_ids.insert(old, id);
            }
        }
        if has_components {
            for node in &mut self.nodes {
                node.components.remap_nodes(&|old| new_ids.get(&old).copied());
            }
        }
    }
}
