//! The move that most objects share, as when a model is exported with another origin.

use glam::DVec3;
use pluck_model::geometry::{Aabb, median};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bounds_of;
use super::pairing::BoxIndex;
use super::relation::{Judge, corner_gap};
use crate::near_map::NearMap;

/// So many old objects stand for all.
const SAMPLES: usize = 1000;

pub(super) fn find(judge: &Judge) -> Option<DVec3> {
    let [old, new] = judge.versions;
    let fewer = old.len().min(new.len());
    let in_order =
        old.iter().zip(new).filter(|(old, new)| corner_gap(&old.bounds, &new.bounds) <= judge.tolerance);
    if fewer == 0 || in_order.count() * 2 >= fewer {
        return None;
    }
    let index = BoxIndex::of(new, (0..new.len()).collect());
    let step = old.len().div_ceil(SAMPLES);
    // The moves of the old objects whose boxes a shift puts on new ones.
    let support = |shift: DVec3, slack: f64| -> Vec<DVec3> {
        let own_move = |old: usize| {
            let bounds = Judge { shift, ..*judge }.old_bounds(old);
            let &other = index.near(&bounds, judge.tolerance * slack, |_| true).first()?;
            Some(new[other].bounds.center() - judge.versions[0][old].bounds.center())
        };
        (0..old.len()).into_par_iter().step_by(step).filter_map(own_move).collect()
    };
    let staying = support(DVec3::ZERO, 1.0).len();
    if staying * step * 2 >= fewer {
        return None;
    }
    let moves = guesses(judge).into_iter().map(|guess| support(guess, 2.0)).max_by_key(Vec::len)?;
    let [old_bounds, new_bounds] = judge.versions.map(bounds_of);
    // Far apart, even a few alike are more likely shifted than carried there one by one.
    let is_most = moves.len() * step * 2 > fewer || (moves.len() >= 3 && !old_bounds.overlaps(&new_bounds));
    let usual = |axis: usize| median(moves.iter().map(|step| step[axis])).unwrap_or(0.0);
    // One object among others has moved by itself.
    let is_shared = moves.len() > 1 || old.len().max(new.len()) == 1;
    let shift = (is_most && is_shared && moves.len() > staying).then(|| DVec3::from([0, 1, 2].map(usual)))?;
    (shift.length() > judge.tolerance).then_some(shift)
}

/// The moves of the whole box, and the commonest among objects that are alone with their name or their size.
fn guesses(judge: &Judge) -> Vec<DVec3> {
    let [old, new] = judge.versions;
    let [old_bounds, new_bounds] = judge.versions.map(bounds_of);
    let mut guesses = vec![new_bounds.min - old_bounds.min, new_bounds.max - old_bounds.max];

    let size = |bounds: &Aabb| {
        (bounds.size() / (4.0 * judge.tolerance) + 0.37).to_array().map(|side| side.floor() as i64)
    };
    let mut by_size = FxHashMap::<_, Vec<usize>>::default();
    let mut by_name = FxHashMap::<_, Vec<usize>>::default();
    for (index, candidate) in new.iter().enumerate() {
        by_size.entry(size(&candidate.bounds)).or_default().push(index);
        by_name.entry(&*candidate.name).or_default().push(index);
    }
    let mut votes = NearMap::new(2.0 * judge.tolerance);
    for candidate in old.iter().step_by(old.len().div_ceil(SAMPLES)) {
        let alike = [by_size.get(&size(&candidate.bounds)), by_name.get(&*candidate.name)];
        for &other in alike.into_iter().flatten().filter(|others| others.len() <= 16).flatten() {
            let step = new[other].bounds.center() - candidate.bounds.center();
            votes.get_or_insert_with(step, || (0_usize, step)).0 += 1;
        }
    }
    votes.values.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    guesses.extend(votes.values.into_iter().take(4).map(|(_, step)| step));
    guesses
}
