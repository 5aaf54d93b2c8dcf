//! Which meshes can be drawn as instances of another.

use glam::DAffine3;
use pluck_model::geometry::{BoxTree, inverse_of};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use super::cloud::Cloud;
use super::{counts, faces, fit};
use crate::measure::PlacedMesh;

/// How one mesh can stand in for another.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The index of the mesh that is kept.
    pub original: usize,
    /// Takes that one's space to this one's.
    pub transform: DAffine3,
    /// For each of that one's material slots, this one's.
    pub slots: Vec<u32>,
}

/// For each of `meshes`, the first that looks the same in every way but its materials, if that is another.
pub fn instances(meshes: &[PlacedMesh], progress: &Progress) -> Vec<Option<Instance>> {
    let keys: Vec<_> =
        meshes.par_iter().map(|placed| (counts(placed), faces::digest(&placed.mesh))).collect();
    let mut order: Vec<_> = (0..meshes.len()).collect();
    order.sort_by_key(|&index| keys[index]);

    let (mut found, mut done) = (vec![None; meshes.len()], 0);
    for class in order.chunk_by(|&a, &b| keys[a] == keys[b]).filter(|class| class.len() > 1) {
        let clouds: Vec<_> = class.par_iter().map(|&index| Cloud::of(&meshes[index])).collect();
        let signatures: Vec<_> = clouds.iter().map(Cloud::signature).collect();
        let (tree, mut candidates) = (BoxTree::of(&signatures), Vec::new());
        let is_later_like = |place: usize, other: usize| {
            other > place
                && signatures[place].overlaps(&signatures[other])
                && clouds[place].may_be_like(&clouds[other])
        };
        // Most have no copy. Finding that out takes all cores, and the tree's own order suits the cache.
        let has_later_like =
            |&place: &usize| tree.any_near(&signatures[place], |other| is_later_like(place, other as usize));
        let mut places: Vec<_> =
            tree.order().par_iter().map(|&place| place as usize).filter(has_later_like).collect();
        places.sort_unstable();
        done += class.len() - places.len();
        for place in places {
            let original = class[place];
            done += 1;
            if found[original].is_some() || !progress.advance_to(done as f32 / meshes.len() as f32) {
                continue;
            }
            candidates.clear();
            tree.for_each_near(&signatures[place], |other| {
                let other = other as usize;
                if is_later_like(place, other) && found[class[other]].is_none() {
                    candidates.push(other);
                }
                true
            });
            let instance =
                |&other: &usize| Some((class[other], instance_of(original, &clouds[place], &clouds[other])?));
            let copies: Vec<_> = if candidates.len() > 1 {
                candidates.par_iter().filter_map(instance).collect()
            } else {
                candidates.iter().filter_map(instance).collect()
            };
            copies.into_iter().for_each(|(index, instance)| found[index] = Some(instance));
        }
    }
    found
}

fn instance_of(index: usize, original: &Cloud, copy: &Cloud) -> Option<Instance> {
    let (copy_from_world, mut comparer) = (inverse_of(&copy.placed.world)?, None);
    let mut found = None;
    fit::any(original, copy, |fit| {
        let transform = copy_from_world * original.motion_to(copy, fit.rotation) * original.placed.world;
        let comparer = comparer.get_or_insert_with(|| faces::Comparer::new(original, copy));
        let slots = comparer.slots(&fit.partners, &transform.matrix3);
        found = slots.map(|slots| Instance { original: index, transform, slots });
        found.is_some()
    });
    found
}
