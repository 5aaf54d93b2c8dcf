//! Two versions of a scene: which object is which, and how each has changed in place or shape.
//!
//! Only surfaces count, so the order of vertices and the way in which flat faces are divided make no
//! difference.

mod convention;
mod cover;
mod difference;
mod nearest_pairs;
mod outline;
mod pairing;
mod relation;
mod shift;

pub use difference::Difference;
pub use pluck_model::model::{Candidate, Pair};
pub use relation::Relation;

use std::sync::Arc;

use glam::DVec3;
use pluck_model::geometry::Aabb;
use pluck_model::model::{Model, Reloaded, Source};
use pluck_model::progress::Progress;
use rayon::prelude::*;

use self::outline::Outline;
use self::pairing::Pairing;
use self::relation::Judge;
use crate::measure::PlacedMesh;

pub struct Comparison {
    /// The move that most objects share. Relations count from it.
    pub shift: Option<DVec3>,
    /// In the order of the new objects.
    pub pairs: Vec<(Pair, Relation)>,
}

/// Pairs the objects, beginning with those that are `known` to be the same. A surface that stays within
/// `tolerance` has not changed. `None` if the work was cancelled.
pub fn compare(
    versions: [&[Candidate]; 2],
    known: &[Pair],
    tolerance: f64,
    progress: &Progress,
) -> Option<Comparison> {
    let outlines = versions.map(|version| version.par_iter().map(Outline::of).collect::<Vec<_>>());
    progress.advance_to(0.1).then_some(())?;
    let judge =
        Judge { versions, outlines: [&outlines[0], &outlines[1]], tolerance, shift: DVec3::ZERO, progress };
    let shift = shift::find(&judge);
    let judge = Judge { shift: shift.unwrap_or_default(), ..judge };
    let pairs = Pairing::run(&judge, known)?;
    let related = pairs
        .into_par_iter()
        .map(|(pair, relation)| (pair, relation.unwrap_or_else(|| judge.relation(pair.old, pair.new))));
    let pairs = related.collect();
    progress.advance_to(0.8).then_some(Comparison { shift, pairs })
}

/// [`pluck_model::model::reload`], with the objects that have changed paired as [`compare`] pairs them.
pub fn reload(current: &Model, source: &Arc<Source>, mut fresh: Model) -> Reloaded {
    convention::follow(&mut fresh, source);
    pluck_model::model::reload(current, source, fresh, &|versions, known| {
        let size = bounds_of(versions[1]).diagonal();
        let found = compare(versions, known, size * 1e-5, &Progress::default());
        found.map(|found| found.pairs.into_iter().map(|(pair, _)| pair).collect()).unwrap_or_default()
    })
}

fn bounds_of(version: &[Candidate]) -> Aabb {
    version.iter().map(|candidate| candidate.bounds).collect()
}

/// The mesh of a candidate at its place, if it has one.
pub fn placed(candidate: &Candidate) -> Option<PlacedMesh> {
    Some(PlacedMesh { mesh: candidate.mesh.clone()?, world: candidate.world })
}
