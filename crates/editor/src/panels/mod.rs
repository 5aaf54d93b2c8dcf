//! The parts of the window round the viewport.

mod cells;
mod explode_bar;
mod findings;
mod hierarchy;
mod history;
mod inspector;
mod list;
mod materials;
mod menu_bar;
mod optional;
mod problems;
mod shelf;
mod status_bar;
mod tabs;
mod timeline;
mod toolbar;
mod welcome;

pub use explode_bar::explode_bar;
pub use findings::tab_of;
pub use hierarchy::{Hierarchy, Rows};
pub use inspector::Inspector;
pub use materials::MaterialsPanel;
pub use menu_bar::menu_bar;
use optional::close_button;
pub use optional::{OptionalPanels, Panel, PanelInfo, Place};
pub use status_bar::status_bar;
pub use tabs::tabs;
pub use timeline::timeline;
pub use toolbar::menus::snap_buttons;
pub use toolbar::toolbar;
pub use welcome::welcome;

/// Every panel that can be opened and closed. Its menu item, key, place and setting follow from this.
pub const PANELS: &[PanelInfo] = &[
    findings::ALL,
    findings::CHANGES,
    findings::DEVIATIONS,
    findings::CLASHES,
    findings::FAULTS,
    history::PANEL,
    list::PANEL,
    materials::PANEL,
    problems::PANEL,
    shelf::PANEL,
];
