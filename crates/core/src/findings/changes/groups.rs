//! Which group is which, and so which objects have gone to another. A group is known by its path, and
//! failing that by what it holds, so one that is renamed is one change and not one for each member.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use super::values::{self, Value};
use super::version::{Abilities, path_digests};
use crate::compare::Relation;
use crate::model::Model;

pub(super) struct Groups<'a> {
    models: [&'a Model; 2],
    /// For each node, a digest of the names below its file's root. They are empty if groups don't count.
    paths: [Vec<u64>; 2],
    /// For each new node, the old one.
    old_of: Vec<Option<usize>>,
}

impl<'a> Groups<'a> {
    pub fn of(models: [&'a Model; 2], objects: impl Iterator<Item = [usize; 2]>, able: &Abilities) -> Self {
        let mut groups = Self { models, paths: Default::default(), old_of: Vec::new() };
        if able.groups {
            groups.paths = models.map(path_digests);
            groups.old_of = vec![None; models[1].nodes.len()];
            objects.for_each(|[old, new]| groups.old_of[new] = Some(old));
            groups.pair_by_members();
        }
        groups
    }

    /// From the leaves up, each group is the old one that most of its members were in.
    fn pair_by_members(&mut self) {
        let [old, new] = self.models;
        let is_group = |model: &Model, node: usize| {
            model.nodes[node].shape.is_none() && model.nodes[node].parent.is_some()
        };
        let [in_old, in_new] = [0, 1].map(|side| {
            let groups = (0..self.models[side].nodes.len()).filter(|&node| is_group(self.models[side], node));
            groups.map(|node| self.paths[side][node]).collect::<FxHashSet<_>>()
        });
        let (mut votes, mut taken) =
            (FxHashMap::<usize, FxHashMap<usize, usize>>::default(), FxHashSet::default());
        for node in (0..new.nodes.len()).rev() {
            if let Some(ballots) = votes.remove(&node).filter(|_| self.old_of[node].is_none()) {
                let suits = |was: usize| {
                    let [one, other] = [self.paths[0][was], self.paths[1][node]];
                    is_group(old, was)
                        && (one == other || (!in_new.contains(&one) && !in_old.contains(&other)))
                };
                let ballots = ballots.into_iter().filter(|&(was, _)| suits(was) && !taken.contains(&was));
                self.old_of[node] = ballots.max_by_key(|&(was, count)| (count, was)).map(|(was, _)| was);
                taken.extend(self.old_of[node]);
            }
            if let Some(parent) = new.nodes[node].parent.filter(|&parent| is_group(new, parent))
                && let Some(old_parent) = self.old_of[node].and_then(|was| old.nodes[was].parent)
            {
                *votes.entry(parent).or_default().entry(old_parent).or_default() += 1;
            }
        }
    }

    /// The old and the new group of a node, if they are not one.
    pub fn move_of(&self, nodes: [usize; 2]) -> Option<Value> {
        let [Some(was), Some(now)] = [0, 1].map(|side| self.models[side].nodes[nodes[side]].parent) else {
            return None;
        };
        if self.old_of.is_empty() || self.paths[0][was] == self.paths[1][now] || self.old_of[now] == Some(was)
        {
            return None;
        }
        let path = |side: usize, node: usize| {
            Some(self.models[side].path(node)[1..].join("/")).filter(|path| !path.is_empty())
        };
        Some(Value::new("Group", path(0, was), path(1, now)))
    }

    /// Of the groups themselves. Each format wraps objects in groups of its own, so across two they don't count.
    pub fn changes(&self, able: &Abilities) -> Vec<Change> {
        let pairs = self.old_of.iter().enumerate().filter_map(|(new, old)| Some([(*old)?, new]));
        let has_members =
            |new: usize| self.models[1].nodes.get(new + 1).is_some_and(|next| next.parent == Some(new));
        let groups = pairs.filter(|&[_, new]| {
            able.is_one_format && self.models[1].nodes[new].shape.is_none() && has_members(new)
        });
        let change_of = |nodes: [usize; 2]| {
            let mut change = Change::of(nodes.map(Some), Relation::Same);
            change.note("renamed", values::names(self.models, nodes, able));
            change.note("regrouped", self.move_of(nodes));
            change.note("properties", values::properties(self.models, nodes));
            change
        };
        groups.map(change_of).filter(|change| !change.kinds.is_empty()).collect()
    }
}
