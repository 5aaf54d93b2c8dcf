//! Flows through the real `App`, in mouse and key verbs. They need a graphics adapter.

mod driver;
mod editing;
mod files;
mod hierarchy;
mod selecting;
mod viewing;
