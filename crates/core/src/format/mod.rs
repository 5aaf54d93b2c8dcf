//! Files to [`Model`](crate::model::Model)s and back.

mod error;
mod printable;
mod progress;
mod project;
mod read;
mod write;

pub use error::{Error, ErrorKind};
pub use printable::printable;
pub use progress::Progress;
pub use read::{READ_ENDINGS, locate_textures, read};
pub use write::{WRITE_ENDINGS, Written, write};
