//! Joining and dropping in two steps, so that the slow one can run on another thread.

use pluck_model::camera::UpAxis;

use super::commands::{ComputedValue, DropInput, JoinInput};
use super::{Command, Document, Refusal};
use crate::scene::Revision;

/// The result of slow work, for [`Command::Computed`]. It is refused if the scene has changed since.
#[derive(Clone, Debug)]
pub struct Computed {
    pub(super) revision: Revision,
    pub(super) value: ComputedValue,
}

impl Computed {
    pub(super) fn label(&self) -> &'static str {
        match self.value {
            ComputedValue::Joined(_) => "Join",
            ComputedValue::Dropped(_) => "Drop",
            ComputedValue::NewShapes(ref shapes) => shapes.label,
            ComputedValue::Instanced(_) => "Instance",
        }
    }
}

impl Document {
    /// Returns the work of [`Command::Join`], which borrows nothing and may take seconds.
    pub fn join(&self) -> Result<impl FnOnce() -> Result<Command, Refusal> + Send + use<>, Refusal> {
        let (input, revision) = (JoinInput::of(self)?, self.scene.revision());
        Ok(move || {
            Ok(Command::Computed(Computed { revision, value: ComputedValue::Joined(input.compute()?) }))
        })
    }

    /// Returns the work of [`Command::Drop`], which borrows nothing and may take seconds.
    pub fn drop_to_surface(
        &self,
        up: UpAxis,
    ) -> Result<impl FnOnce() -> Result<Command, Refusal> + Send + use<>, Refusal> {
        let (input, revision) = (DropInput::of(self, up)?, self.scene.revision());
        Ok(move || {
            Ok(Command::Computed(Computed { revision, value: ComputedValue::Dropped(input.compute()?) }))
        })
    }
}
