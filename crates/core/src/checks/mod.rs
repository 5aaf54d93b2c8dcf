//! What `pluck check` and the checks panel share: faults of meshes, and clashes between objects.

mod clashes;
mod faults;

pub use clashes::{ClashReport, ClashRequest, amount_text, counted_clashes, kind_word};
pub use faults::{Checked, FaultReport, KINDS, KindInfo};
