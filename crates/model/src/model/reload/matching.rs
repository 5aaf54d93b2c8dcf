//! Which item of the new file is which of the old one.
//!
//! Passes run from the strongest evidence to the weakest, each on what is still unpaired. A name
//! with a digit in it is weak evidence, since exporters number objects by position.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::nearby::{self, ALIKE, SAME};
use super::version::Version;
use crate::geometry::Aabb;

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

    /// Pairs the objects that have changed, and then the groups.
    pub(super) fn pair_changed(&mut self) {
        let (old, new) = (self.old, self.new);
        let primitives =
            |file: &Version, item: usize| file.items[item].geometry.map(|geometry| geometry.primitives);
        self.pair_nearby(SAME, |was, now| primitives(old, was) == primitives(new, now), false);
        self.pair_by(worded_path, |ambiguous| ambiguous);

        let renumbered = self.pairs().any(|(was, now)| old.items[was].name != new.items[now].name);
        self.pair_nearby(ALIKE, |was, now| !renumbered && old.paths[was] == new.paths[now], false);
        self.pair_nearby(ALIKE, |_, _| true, true);
        self.pair_unique(|file, item| worded_path(file, item).map(|_| file.items[item].name.clone()));
        self.pair_unique(|file, item| file.items[item].digest());
        self.pair_unique(form);

        let renumbered = self.pairs().any(|(was, now)| old.items[was].name != new.items[now].name);
        let object_path = |file: &Version, item: usize| file.items[item].geometry.map(|_| file.paths[item]);
        self.pair_by(object_path, |ambiguous| ambiguous || renumbered);
        self.pair_groups();
    }

    pub(super) fn pair(&mut self, old: usize, new: usize, doubtful: bool) {
        (self.new_of[old], self.old_of[new], self.doubtful[new]) = (Some(new), Some(old), doubtful);
        (self.free[0][old], self.free[1][new]) = (false, false);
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

    /// Pairs items that are alone with their key on both sides.
    fn pair_unique<K: Hash + Eq>(&mut self, key: impl Fn(&Version<'a>, usize) -> Option<K>) {
        for [old, new] in self.classes(key) {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                self.pair(old, new, self.old.items[old].name != self.new.items[new].name);
            }
        }
    }

    fn pair_nearby(&mut self, limit: f64, suit: impl Fn(usize, usize) -> bool, doubt_renamed: bool) {
        let (old, new) = (unpaired_boxes(self.old, &self.free[0]), unpaired_boxes(self.new, &self.free[1]));
        for (old, new) in nearby::pairs(old, new, limit, suit) {
            self.pair(old, new, doubt_renamed && self.old.items[old].name != self.new.items[new].name);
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

fn unpaired_boxes(file: &Version, free: &[bool]) -> impl Iterator<Item = (usize, Aabb)> {
    unpaired(free).filter_map(|item| Some((item, file.bounds(item)?)))
}

/// The path of an object whose name a person chose.
fn worded_path(file: &Version, item: usize) -> Option<u64> {
    let worded = !file.items[item].name.contains(|letter: char| letter.is_ascii_digit());
    (worded && file.items[item].geometry.is_some()).then(|| file.paths[item])
}

/// What stays the same when an object is moved: its number of primitives and, roughly, its size.
fn form(file: &Version, item: usize) -> Option<(u32, [i64; 4])> {
    let geometry = file.items[item].geometry?;
    let (size, diagonal) = (geometry.bounds.size(), geometry.bounds.diagonal());
    let shares = (size / diagonal).extend(diagonal.log2()) * 256.0;
    Some((geometry.primitives, shares.round().to_array().map(|share| share as i64)))
}
