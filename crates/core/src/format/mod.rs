//! Files to [`Model`](crate::model::Model)s and back.

mod error;
mod progress;

pub use error::{Error, ErrorKind};
pub use progress::Progress;
