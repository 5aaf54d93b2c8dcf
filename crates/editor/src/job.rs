//! The kinds of work that Pluck is for. Each has a row of commands, and a sample to try them on.

use std::path::{Path, PathBuf};

use crate::action::{Tool, Verb};
use crate::settings::{Level, Switch};
use crate::theme::Icon;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Building,
    Machine,
    Level,
    Printing,
    Comparing,
}

/// The name and the text of each. `scripts/make_job_samples.py` writes them.
macro_rules! samples {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../samples/", $name)))),*] };
}

impl Job {
    pub const ALL: [Self; 5] = [Self::Building, Self::Machine, Self::Level, Self::Printing, Self::Comparing];

    pub fn name(self) -> &'static str {
        ["Building", "Machine", "Game level", "Printing", "Comparing"][self as usize]
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Building => "Draw plans and take off quantities",
            Self::Machine => "Pull it apart and read off sizes",
            Self::Level => "Build it from a kit, for your engine",
            Self::Printing => "Mend a scan and make it solid",
            Self::Comparing => "See what changed between versions",
        }
    }

    pub fn icon(self) -> Icon {
        [Icon::House, Icon::Cog, Icon::Gamepad2, Icon::Printer, Icon::GitCompareArrows][self as usize]
    }

    /// In the order in which they are usually needed, each with the word on its button.
    pub fn verbs(self) -> &'static [(Verb, &'static str)] {
        match self {
            Self::Building => &[
                (Verb::Step("storey-plans"), "Make plans"),
                (Verb::Rooms, "Rooms"),
                (Verb::Panel("list"), "Quantities"),
                (Verb::Panel("clashes"), "Clashes"),
                (Verb::ColourBy, "Colour by…"),
                (Verb::Tool(Tool::Walk), "Walk"),
                (Verb::ExportSection, "Export drawing…"),
            ],
            Self::Machine => &[
                (Verb::Explode, "Exploded view"),
                (Verb::Level(Level::Faces), "Pick faces"),
                (Verb::Isolate, "Isolate"),
                (Verb::Panel("list"), "Parts list"),
                (Verb::Panel("clashes"), "Clashes"),
                (Verb::Export, "Export…"),
            ],
            Self::Level => &[
                (Verb::Panel("shelf"), "Shelf"),
                (Verb::Switch(Switch::Snap), "Snap"),
                (Verb::Step("drop {up}"), "Drop"),
                (Verb::LinearArray, "Row"),
                (Verb::Step("collider box"), "Box collider"),
                (Verb::AddCamera, "Add camera"),
                (Verb::Panel("materials"), "Materials"),
                (Verb::Export, "Export…"),
            ],
            Self::Printing => &[
                (Verb::Panel("faults"), "Faults"),
                (Verb::Tool(Tool::LayFlat), "Lay flat"),
                (Verb::SectionBox, "Crop box"),
                (Verb::Crop, "Crop"),
                (Verb::Step("drop-specks"), "Drop specks"),
                (Verb::Step("solid"), "Make solid"),
                (Verb::Step("hollow"), "Hollow"),
                (Verb::Step("simplify 0.25"), "Simplify…"),
                (Verb::Export, "Export…"),
            ],
            Self::Comparing => &[
                (Verb::Compare, "Compare with…"),
                (Verb::Panel("changes"), "Changes"),
                (Verb::Step("fit-to"), "Fit a scan"),
                (Verb::Panel("deviations"), "Deviations"),
                (Verb::Export, "Export…"),
            ],
        }
    }

    /// Writes the sample's files into `folder`. The first is the one to open.
    pub fn write_sample(self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        let files: &[(&str, &str)] = match self {
            Self::Building => samples!["house.ifc"],
            Self::Machine => samples!["pulley.step"],
            Self::Level => samples![
                "yard.obj",
                "kit/floor.obj",
                "kit/wall.obj",
                "kit/gate.obj",
                "kit/pillar.obj",
                "kit/crate.obj",
                "kit/kit.mtl"
            ],
            Self::Printing => samples!["vase.obj"],
            Self::Comparing => samples!["house.ifc", "house-revised.ifc"],
        };
        let write = |&(name, text): &(&str, &str)| {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            // The user may have exported over it.
            if !path.exists() {
                std::fs::write(&path, text)?;
            }
            Ok(path)
        };
        files.iter().map(write).collect()
    }
}
