//! The parts of the window round the viewport.

mod cells;
mod checks;
mod hierarchy;
mod history;
mod inspector;
mod list;
mod materials;
mod menu_bar;
mod problems;
mod status_bar;
mod tabs;
mod toolbar;
mod welcome;

pub use checks::ChecksPanel;
pub use hierarchy::{Hierarchy, Rows};
pub use history::HistoryPanel;
pub use inspector::Inspector;
pub use list::ListPanel;
pub use materials::MaterialsPanel;
pub use menu_bar::menu_bar;
pub use problems::problems;
pub use status_bar::status_bar;
pub use tabs::tabs;
pub use toolbar::toolbar;
pub use welcome::welcome;
