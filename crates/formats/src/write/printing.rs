//! Says when a file for a printer holds something that is no solid.

use pluck_mesh::faults::why_no_solid;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::plain_meshes::Object;
use crate::output::Job;

/// How that note starts.
pub const NO_SOLID: &str = "this is no solid for a printer";

pub(super) fn remark_on_faults(objects: &[Object], job: &mut Job) {
    let mut seen = FxHashSet::default();
    let distinct: Vec<_> =
        objects.iter().filter(|object| seen.insert(std::ptr::from_ref(object.mesh()))).collect();
    let progress = job.progress;
    let fault = |object: &&Object| {
        Some((object.entry.node.name.clone(), why_no_solid(object.mesh(), &|| !progress.is_cancelled())?))
    };
    if let Some((name, cause)) = distinct.par_iter().find_map_first(fault) {
        job.remark(format!("{NO_SOLID}: {name} {cause}; Make solid (the step `solid`) mends that"));
    }
}
