//! The one integration-test binary of the crate.

mod ops;
mod read;
mod reload;
mod write;
