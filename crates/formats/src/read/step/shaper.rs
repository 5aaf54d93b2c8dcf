//! What building one body needs at hand.

use std::cell::{Cell, RefCell};

use pluck_mesh::cad::Precision;
use pluck_model::model::Fineness;
use pluck_model::progress::Progress;

use super::entity::{Entity, Fault, Result};
use super::styles::Styles;
use super::units::Units;

pub(super) struct Shaper<'a> {
    pub styles: &'a Styles,
    pub units: Units,
    pub fineness: Fineness,
    /// The precision that suits the size of the body being built.
    pub precision: Precision,
    pub progress: &'a Progress,
    pub work: &'a Cell<usize>,
    pub faults: &'a RefCell<Vec<Fault>>,
}

impl Shaper<'_> {
    /// Counts records as read, since references that name each other twice over multiply without end.
    pub fn spend(&self, entity: &Entity, records: usize) -> Result<()> {
        self.work.update(|done| done + records);
        if self.work.get() > work_allowance(entity.file.record_count()) {
            Err(entity.fault("is used too often"))
        } else {
            Ok(())
        }
    }

    /// Takes note of a fault, so that the work can go on without what has it.
    pub fn or_note<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.note(fault)).ok()
    }

    pub fn note(&self, fault: Fault) {
        self.faults.borrow_mut().push(fault);
    }
}

/// How many records may be read for the bodies of a file that has `records`.
pub(super) fn work_allowance(records: usize) -> usize {
    200_000 + records * 20
}
