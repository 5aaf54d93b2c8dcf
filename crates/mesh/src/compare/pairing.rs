//! Which new object is which old one.
//!
//! Passes run from the strongest evidence to the weakest, each on what is still unpaired. A name with a
//! digit in it counts only if the file shows that its exporter doesn't number objects by their position.
//!
//! The order is: one id, such as IFC's GlobalId; the same surface in the same place; a name that no other
//! object has; the same name and shape, nearest first; the same path in boxes that overlap; nearly the same
//! box; the same shape anywhere; and a similar box. In files that keep their ids, a box alone doesn't pair
//! two names.

use std::hash::Hash;

use glam::DVec3;
use pluck_model::geometry::{Aabb, BoxTree, PointGrid};
use pluck_model::model::{Candidate, Pair};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::nearest_pairs;
use super::relation::{Judge, Relation, corner_gap};

/// Boxes whose sides differ by at most these shares of their diagonal.
const CLOSE: f64 = 0.1;
const ALIKE: f64 = 0.3;
/// An object looks at no more boxes than this.
const MOST_NEIGHBOURS: usize = 64;

type Class = SmallVec<[usize; 2]>;

pub(super) struct Pairing<'a> {
    judge: &'a Judge<'a>,
    /// For each new object. The relation is there if a pass had to work it out.
    pairs: Vec<Option<(Pair, Option<Relation>)>>,
    is_old_paired: Vec<bool>,
    /// Whether most objects have the ids that they had.
    are_ids_kept: bool,
}

impl<'a> Pairing<'a> {
    /// `None` if the work was cancelled.
    pub fn run(judge: &'a Judge<'a>, known: &[Pair]) -> Option<Vec<(Pair, Option<Relation>)>> {
        let [old, new] = judge.versions;
        let (pairs, is_old_paired) = (vec![None; new.len()], vec![false; old.len()]);
        let mut pairing = Self { judge, pairs, is_old_paired, are_ids_kept: false };
        known.iter().for_each(|&pair| pairing.pair(pair, None));
        // Some exporters give copies one id.
        pairing.pair_unique(|candidate| candidate.identity, |_| true);
        let has_its_id = |(pair, _): &&(Pair, _)| {
            old[pair.old].identity.is_some() && old[pair.old].identity == new[pair.new].identity
        };
        pairing.are_ids_kept =
            pairing.pairs.iter().flatten().filter(has_its_id).count() * 2 > old.len().min(new.len());
        pairing.pair_in_order(|side, index| {
            let bounds = if side == 0 { judge.old_bounds(index) } else { new[index].bounds };
            let bits = [bounds.min, bounds.max].map(|corner| corner.to_array().map(f64::to_bits));
            (bits, judge.versions[side][index].path)
        });
        pairing.pair_unchanged();
        judge.progress.advance_to(0.4).then_some(())?;
        if pairing.is_done() {
            return Some(pairing.pairs.into_iter().flatten().collect());
        }

        let numbers_count = pairing.numbers_are_kept();
        let has_unchanged = pairing.pairs.iter().any(Option::is_some);
        let is_worded =
            |candidate: &Candidate| !candidate.name.contains(|letter: char| letter.is_ascii_digit());
        let is_telling = |candidate: &Candidate| numbers_count || is_worded(candidate);
        let is_same_thing = |[one, other]: [usize; 2]| {
            is_worded(&old[one]) || has_unchanged || judge.old_bounds(one).overlaps(&new[other].bounds)
        };
        let counts = judge.versions.map(counts_of_names);
        let is_alone =
            |candidate: &Candidate| counts.iter().all(|counts| counts.get(&*candidate.name) == Some(&1));
        pairing.pair_unique(
            |candidate| (is_telling(candidate) && is_alone(candidate)).then_some(&*candidate.name),
            is_same_thing,
        );
        pairing.pair_same_shapes(|candidate| is_telling(candidate).then_some(&*candidate.name));
        pairing.pair_unique(
            |candidate| is_telling(candidate).then_some(candidate.path),
            |[one, other]| judge.old_bounds(one).overlaps(&new[other].bounds),
        );
        judge.progress.advance_to(0.5).then_some(())?;
        pairing.pair_by_boxes(CLOSE);
        pairing.pair_same_shapes(|_| Some(()));
        pairing.pair_by_boxes(ALIKE);
        judge.progress.advance_to(0.6).then_some(pairing.pairs.into_iter().flatten().collect())
    }

    fn pair(&mut self, pair: Pair, relation: Option<Relation>) {
        if self.pairs[pair.new].is_none() && !self.is_old_paired[pair.old] {
            self.pairs[pair.new] = Some((pair, relation));
            self.is_old_paired[pair.old] = true;
        }
    }

    /// A pair of two names is a guess.
    fn guess(&self, [old, new]: [usize; 2]) -> Pair {
        Pair { old, new, is_guess: self.judge.versions[0][old].name != self.judge.versions[1][new].name }
    }

    fn unpaired(&self, side: usize) -> Vec<usize> {
        let is_free =
            |&index: &usize| if side == 0 { !self.is_old_paired[index] } else { self.pairs[index].is_none() };
        (0..self.judge.versions[side].len()).filter(is_free).collect()
    }

    fn is_done(&self) -> bool {
        self.is_old_paired.iter().all(|&is_paired| is_paired) || self.pairs.iter().all(Option::is_some)
    }

    /// The unpaired old and new objects that share each key, if it has both.
    fn classes<K: Hash + Eq>(&self, key: impl Fn(usize, usize) -> Option<K>) -> Vec<[Class; 2]> {
        let mut classes = FxHashMap::<K, [Class; 2]>::default();
        for side in (0..2).filter(|_| !self.is_done()) {
            for index in self.unpaired(side) {
                if let Some(key) = key(side, index) {
                    classes.entry(key).or_default()[side].push(index);
                }
            }
        }
        classes.into_values().filter(|class| class.iter().all(|members| !members.is_empty())).collect()
    }

    fn pair_unique<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Candidate) -> Option<K>,
        suit: impl Fn([usize; 2]) -> bool,
    ) {
        let versions = self.judge.versions;
        for [old, new] in self.classes(|side, index| key(&versions[side][index])) {
            if let (&[old], &[new]) = (&old[..], &new[..])
                && suit([old, new])
            {
                self.pair(Pair { old, new, is_guess: false }, None);
            }
        }
    }

    /// Pairs those that are in step, which needs no table, and then those that have one key.
    fn pair_in_order<K: Hash + Eq>(&mut self, key: impl Fn(usize, usize) -> K) {
        let count = self.pairs.len().min(self.is_old_paired.len());
        for index in (0..count).filter(|&index| key(0, index) == key(1, index)) {
            self.pair(Pair { old: index, new: index, is_guess: false }, None);
        }
        for [old, new] in self.classes(|side, index| Some(key(side, index))) {
            old.into_iter()
                .zip(new)
                .for_each(|(old, new)| self.pair(Pair { old, new, is_guess: false }, None));
        }
    }

    /// Pairs objects that have the same surface in the same place, one of the same name first.
    fn pair_unchanged(&mut self) {
        let (judge, mut wanting) = (self.judge, self.unpaired(0));
        // Of several that lie on each other, one gets its partner in each round.
        for _ in 0..8 {
            if wanting.is_empty() || self.is_done() {
                return;
            }
            let index = BoxIndex::of(judge.versions[1], self.unpaired(1));
            let partner = |&old: &usize| {
                let bounds = judge.old_bounds(old);
                let mut near = index.near(&bounds, judge.box_reach(&bounds), |_| true);
                near.sort_by_key(|&new| judge.versions[1][new].name != judge.versions[0][old].name);
                let new = near.into_iter().take(8).find(|&new| judge.relation(old, new) == Relation::Same)?;
                Some([old, new])
            };
            let mut found: Vec<_> = wanting.par_iter().filter_map(partner).collect();
            found.sort_by_key(|&pair| self.guess(pair).is_guess);
            for &[old, new] in &found {
                self.pair(Pair { old, new, is_guess: false }, Some(Relation::Same));
            }
            wanting = found.into_iter().map(|[old, _]| old).filter(|&old| !self.is_old_paired[old]).collect();
        }
    }

    /// Whether hardly any object that has stayed has given its name to another.
    fn numbers_are_kept(&self) -> bool {
        let [old, new] = self.judge.versions;
        let pairs: Vec<_> =
            self.pairs.iter().flatten().map(|(pair, _)| [&old[pair.old].name, &new[pair.new].name]).collect();
        let given_up: FxHashSet<_> =
            pairs.iter().filter(|[was, now]| was != now).map(|[was, _]| was).collect();
        let taken: FxHashSet<_> = pairs.iter().filter(|[was, now]| was != now).map(|[_, now]| now).collect();
        let reused = new.iter().filter(|one| given_up.contains(&&one.name)).count()
            + old.iter().filter(|one| taken.contains(&&one.name)).count();
        reused * 50 <= pairs.len()
    }

    /// Pairs the nearest of those that have one key and one shape.
    fn pair_same_shapes<K: Hash + Eq>(&mut self, key: impl Fn(&'a Candidate) -> Option<K>) {
        let judge = self.judge;
        let mut shapes = PointGrid::new(4e-3);
        for new in self.unpaired(1) {
            shapes.find_or_push(judge.outlines[1][new].signature());
        }
        let classes = self.classes(|side, index| {
            let key = key(&judge.versions[side][index])?;
            Some((key, shapes.nearest(judge.outlines[side][index].signature())?))
        });
        let nearest = |class: &[Class; 2]| {
            let places = [0, 1].map(|side| {
                let shift = if side == 0 { judge.shift } else { DVec3::ZERO };
                Vec::from_iter(class[side].iter().map(|&index| judge.outlines[side][index].centroid + shift))
            });
            let pairs = nearest_pairs::of([&places[0], &places[1]]);
            pairs.into_iter().map(|[old, new]| [class[0][old], class[1][new]]).collect::<Vec<_>>()
        };
        let related = |pair @ [old, new]: [usize; 2]| (pair, judge.relation(old, new));
        let found: Vec<_> = classes.par_iter().flat_map(nearest).map(related).collect();
        for (pair, relation) in found.into_iter().filter(|&(_, relation)| relation != Relation::Reshaped) {
            self.pair(self.guess(pair), Some(relation));
        }
    }

    /// Pairs objects whose boxes differ by at most a share of their size, the best first.
    fn pair_by_boxes(&mut self, share: f64) {
        if self.is_done() {
            return;
        }
        let (judge, [olds, news]) = (self.judge, self.judge.versions);
        let index = BoxIndex::of(news, self.unpaired(1));
        let offers = |old: usize| {
            let bounds = judge.old_bounds(old);
            let is_of_its_kind = |new: &Candidate| (new.bounds.diagonal() > 0.0) == (bounds.diagonal() > 0.0);
            // Another id, name and shape make another thing, even in the same place.
            let is_another =
                |new: &Candidate| self.are_ids_kept && new.identity.is_some() && new.name != olds[old].name;
            let near =
                index.near(&bounds, bounds.diagonal() * share, |new| is_of_its_kind(new) && !is_another(new));
            near.into_iter().take(4).map(move |new| {
                let bonus = if olds[old].name == news[new].name { 0.5 } else { 1.0 };
                (corner_gap(&bounds, &news[new].bounds) / bounds.diagonal() * bonus, [old, new])
            })
        };
        let mut offers: Vec<_> = self.unpaired(0).into_par_iter().flat_map_iter(offers).collect();
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        offers.into_iter().for_each(|(_, pair)| self.pair(self.guess(pair), None));
    }
}

fn counts_of_names(candidates: &[Candidate]) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    candidates.iter().for_each(|candidate| *counts.entry(&*candidate.name).or_default() += 1);
    counts
}

/// Finds the objects whose boxes are nearly a given one.
pub(super) struct BoxIndex<'a> {
    candidates: &'a [Candidate],
    members: Vec<usize>,
    tree: BoxTree,
}

impl<'a> BoxIndex<'a> {
    pub fn of(candidates: &'a [Candidate], members: Vec<usize>) -> Self {
        let keys: Vec<_> = members.iter().map(|&member| Self::key(&candidates[member].bounds)).collect();
        Self { tree: BoxTree::of(&keys), candidates, members }
    }

    /// Off centre, so that boxes round one point differ.
    fn key(bounds: &Aabb) -> Aabb {
        Aabb::of_points([bounds.min.lerp(bounds.max, 0.3)])
    }

    /// The objects whose boxes' sides are all within `reach` of those of `bounds`, the best first.
    pub fn near(&self, bounds: &Aabb, reach: f64, suits: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        let (mut found, mut seen) = (Vec::new(), 0);
        let gap = |member: usize| corner_gap(bounds, &self.candidates[member].bounds);
        self.tree.for_each_within(Self::key(bounds).min, reach * 1.75, |place| {
            let member = self.members[place as usize];
            seen += 1;
            if gap(member) <= reach && suits(&self.candidates[member]) {
                found.push(member);
            }
            if seen < MOST_NEIGHBOURS { reach * 1.75 } else { f64::NAN }
        });
        found.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)).then(a.cmp(&b)));
        found
    }
}
