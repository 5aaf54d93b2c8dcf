//! What a step is: one edit or selection, which prints and parses as one line.
//!
//! The window, the palette and the command line all change a scene by handing steps to the workspace.
//! The steps themselves are in [`steps`](crate::steps).

mod arguments;
mod cut;
mod effect;
mod form;
mod material_name;
pub(crate) mod placing;
mod print;
mod rules;
mod target;
#[cfg(test)]
mod tests;

pub use cut::parse_cut;
pub(crate) use cut::{CUT_FORMS, cut_text};
pub use effect::Effect;
pub(crate) use effect::Update;
pub use form::{Form, Menu, MenuItem};
pub use material_name::MaterialName;
pub use placing::About;
pub(crate) use rules::NO_FACES;
pub use rules::{Locks, Needs, Pace, Rules};
pub use target::Target;

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// What nearly every step's file uses.
pub(crate) mod prelude {
    pub(crate) use anyhow::{Result, anyhow, bail, ensure};
    pub(crate) use glam::{DAffine3, DMat3, DVec3};

    pub(crate) use super::arguments::{AXES, Arguments, Parsed, UP_AXES};
    pub(crate) use super::print::{flag, in_quotes, name_in, optional, projection_text, up_name, vector};
    pub(crate) use super::rules::{ISOLATION, odd_path};
    pub(crate) use super::{
        Effect, Form, Locks, Menu, MenuItem, Needs, Operation, Pace, Rules, Step, Target,
    };
    pub(crate) use crate::camera::UpAxis;
    pub(crate) use crate::document::{Document, Refusal};
    pub(crate) use crate::geometry::Axis;
    pub(crate) use crate::scene::NodeId;
    pub(crate) use crate::syntax::quote;
    pub(crate) use crate::workspace::{Outcome, Session};
}

/// What each type of step implements.
pub trait Operation: Any + Send + Sync {
    /// The line that parses as this step.
    fn line(&self) -> String;

    fn rules(&self) -> Rules;

    /// Works out what the step does, once its rules are met. It changes nothing, and may run on any thread.
    fn plan(&self, target: &Target) -> anyhow::Result<Effect>;

    /// Whether it adds what `copy` has kept.
    fn uses_the_copy(&self) -> bool {
        false
    }

    /// Why a script could not repeat the step here, as the end of a sentence.
    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        None
    }
}

/// A step of any type. Parse one from its line, or make one with `into`. Cheap to clone.
#[derive(Clone)]
pub struct Step(Arc<dyn Operation>);

impl Step {
    /// The step's values, if it is a `T`.
    pub fn get<T: Operation>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl<T: Operation> From<T> for Step {
    fn from(operation: T) -> Self {
        Self(Arc::new(operation))
    }
}

impl Deref for Step {
    type Target = dyn Operation;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line())
    }
}

/// Two steps are the same if they print the same.
impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.line() == other.line()
    }
}
