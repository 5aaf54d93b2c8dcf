//! Which item of the new file is which of the old one.
//!
//! Digests pair what is exactly as it was, and the matcher that compares versions pairs the rest. A name
//! with a digit in it is weak evidence, since exporters number objects by position.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::candidate::{Matcher, Pair};
use super::version::Version;
use crate::asset::Mesh;

pub(super) struct Matching<'a> {
    old: &'a Version<'a>,
    new: &'a Version<'a>,
    pub new_of: Vec<Option<usize>>,
    pub old_of: Vec<Option<usize>>,
    /// For each new item, whether its pairing is a guess.
    pub doubtful: Vec<bool>,
    /// The items that are still to be paired, old and new.
    free: [Vec<bool>; 2],
}

impl<'a> Matching<'a> {
    /// Pairs the items that have kept their identity, and those whose geometry is exactly as it was.
    pub(super) fn of_unchanged(old: &'a Version<'a>, new: &'a Version<'a>) -> Self {
        let mut matching = Self {
            new_of: vec![None; old.items.len()],
            old_of: vec![None; new.items.len()],
            doubtful: vec![false; new.items.len()],
            free: [old, new].map(|file| vec![true; file.items.len()]),
            old,
            new,
        };
        let identity = |file: &Version, item: usize| {
            Some((file.items[item].identity?, file.items[item].geometry.is_some()))
        };
        for [old, new] in matching.classes(identity) {
            // Some exporters give copies one id.
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                matching.pair(old, new, false);
            }
        }
        matching.pair_by(|file, item| Some((file.placed_digest(item)?, file.paths[item])), |_| false);
        matching.pair_by(|file, item| Some((file.local_digest(item)?, worded_path(file, item)?)), |_| false);
        matching.pair_by(Version::placed_digest, |_| false);
        matching.pair_by(|file, item| Some((file.local_digest(item)?, file.paths[item])), |_| false);
        matching
    }

    /// Pairs the objects that have changed, and then the groups. `mesh_of` gives the mesh of an item on
    /// either side, if it is at hand.
    pub(super) fn pair_changed(
        &mut self,
        matcher: &Matcher,
        mesh_of: impl Fn(usize, usize) -> Option<Arc<Mesh>>,
    ) {
        let files = [self.old, self.new];
        let is_left =
            |side: usize| unpaired(&self.free[side]).any(|item| files[side].items[item].geometry.is_some());
        if is_left(0) && is_left(1) {
            let takes_part = |side: usize, item: usize| {
                let is_accounted_for = side == 1 && !self.free[1][item] && self.old_of[item].is_none();
                files[side].items[item].geometry.is_some() && !is_accounted_for
            };
            let items = [0, 1].map(|side| {
                Vec::from_iter((0..files[side].items.len()).filter(|&item| takes_part(side, item)))
            });
            let candidates = [0, 1].map(|side| {
                let candidate = |&item: &usize| files[side].candidate(item, mesh_of(side, item));
                Vec::from_iter(items[side].iter().map(candidate))
            });
            let known = self.pairs().filter_map(|(old, new)| {
                let (old, new) = (items[0].binary_search(&old).ok()?, items[1].binary_search(&new).ok()?);
                Some(Pair { old, new, is_guess: false })
            });
            for pair in matcher([&candidates[0], &candidates[1]], &known.collect::<Vec<_>>()) {
                let (old, new) = (items[0][pair.old], items[1][pair.new]);
                if self.free[0][old] && self.free[1][new] {
                    self.pair(old, new, pair.is_guess);
                }
            }
        }
        // What is left of one path is taken for one object, since the user's edits would otherwise be lost.
        let renumbered = self.pairs().any(|(was, now)| files[0].items[was].name != files[1].items[now].name);
        let object_path = |file: &Version, item: usize| file.items[item].geometry.map(|_| file.paths[item]);
        self.pair_by(object_path, |ambiguous| ambiguous || renumbered);
        self.pair_groups();
    }

    pub(super) fn pair(&mut self, old: usize, new: usize, doubtful: bool) {
        self.new_of[old] = Some(new);
        self.old_of[new] = Some(old);
        self.doubtful[new] = doubtful;
        self.free[0][old] = false;
        self.free[1][new] = false;
    }

    /// Takes a new item that is accounted for otherwise out of the later passes.
    pub(super) fn exclude(&mut self, new: usize) {
        self.free[1][new] = false;
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.new_of.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    /// The unpaired old and new items that share each key.
    fn classes<K: Hash + Eq>(&self, key: impl Fn(&Version<'a>, usize) -> Option<K>) -> Vec<[Class; 2]> {
        let mut classes = FxHashMap::<K, [Class; 2]>::default();
        for (side, file) in [self.old, self.new].into_iter().enumerate() {
            for (key, item) in unpaired(&self.free[side]).filter_map(|item| Some((key(file, item)?, item))) {
                classes.entry(key).or_default()[side].push(item);
            }
        }
        classes.into_values().collect()
    }

    /// Pairs items with equal keys, in order. `doubt` is told whether there was a choice.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Version<'a>, usize) -> Option<K>,
        doubt: impl Fn(bool) -> bool,
    ) {
        for [old, new] in self.classes(key) {
            let doubtful = doubt(old.len().max(new.len()) > 1);
            old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new, doubtful));
        }
    }

    /// A group is known by what it holds, and failing that by its name.
    fn pair_groups(&mut self) {
        let (old, new) = (self.old, self.new);
        self.pair_by(|file, item| file.items[item].parent.is_none().then_some(()), |_| false);
        let mut votes = vec![Class::new(); new.items.len()];
        for now in (0..new.items.len()).rev() {
            let ballots = &mut votes[now];
            ballots.retain(|was| self.new_of[*was].is_none() && old.items[*was].geometry.is_none());
            ballots.sort_unstable();
            let same_name = |was: usize| old.items[was].name == new.items[now].name;
            let winner = ballots.chunk_by(|a, b| a == b).max_by_key(|run| (run.len(), same_name(run[0])));
            if let Some(&[was, ..]) = winner
                && self.old_of[now].is_none()
                && new.items[now].geometry.is_none()
            {
                self.pair(was, now, false);
            }
            let old_parent = self.old_of[now].and_then(|was| old.items[was].parent());
            if let (Some(parent), Some(old_parent)) = (new.items[now].parent(), old_parent) {
                votes[parent].push(old_parent);
            }
        }
        self.pair_by(|file, item| Some(file.paths[item]), |_| false);
    }
}

type Class = smallvec::SmallVec<[usize; 2]>;

fn unpaired(free: &[bool]) -> impl Iterator<Item = usize> {
    (0..free.len()).filter(|&item| free[item])
}

/// The path of an object whose name a person chose.
fn worded_path(file: &Version, item: usize) -> Option<u64> {
    let worded = !file.items[item].name.contains(|letter: char| letter.is_ascii_digit());
    (worded && file.items[item].geometry.is_some()).then(|| file.paths[item])
}
