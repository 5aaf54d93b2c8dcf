//! The one table behind the menus, the toolbar's tooltips, the keys, the palette and the shortcut sheet.

mod place;

use std::sync::LazyLock;

use egui::{Key, KeyboardShortcut, Modifiers};
use pluck_core::camera::{Side, UpAxis};
use pluck_core::format::Fineness;
use pluck_core::ops::Solid;
use pluck_core::step::{Form, Menu as StepMenu, MenuItem};
use pluck_core::steps::LevelObject;
use pluck_core::units::{System, Unit};
use pluck_core::workspace::Session;
use pluck_render::{Overlay, ViewMode};

use super::{Tool, Verb};
use crate::job::Job;
use crate::panels::{PANELS, PanelInfo};
use crate::settings::{Level, METHODS, Switch};

pub struct Menu {
    pub title: &'static str,
    /// With a line between each and the next.
    pub sections: Vec<MenuSection>,
}

pub struct MenuSection {
    /// The title of the submenu that holds the entries, if one does.
    pub submenu: Option<&'static str>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub verb: Verb,
    pub label: &'static str,
    /// The first is the one that menus show.
    pub keys: Vec<KeyboardShortcut>,
    pub hint: &'static str,
    /// What a step's item needs beside what its rules say.
    pub condition: fn(&Session) -> bool,
}

pub static MENUS: LazyLock<[Menu; 9]> = LazyLock::new(|| {
    let menus = [
        ("File", file()),
        ("Edit", edit()),
        ("Select", select()),
        ("Place", place::sections()),
        ("Object", object()),
        ("Mesh", mesh()),
        ("View", view()),
        ("Overlays", overlays()),
        ("Help", help()),
    ];
    menus.map(|(title, sections)| Menu { title, sections })
});

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|menu| &menu.sections).flat_map(|section| &section.entries)
}

pub fn entry(verb: Verb) -> &'static Entry {
    entries().find(|entry| entry.verb == verb).expect("every verb is in a menu")
}

fn item(verb: Verb, label: &'static str) -> Entry {
    Entry { verb, label, keys: Vec::new(), hint: "", condition: |_| true }
}

fn tool(tool: Tool, label: &'static str) -> Entry {
    item(Verb::Tool(tool), label)
}

fn switch(switch: Switch, label: &'static str) -> Entry {
    item(Verb::Switch(switch), label)
}

impl Entry {
    /// From words such as `Ctrl+Shift+G`.
    fn key(mut self, words: &str) -> Self {
        let (held, key) = words.rsplit_once('+').unwrap_or(("", words));
        let [command, shift, alt] = ["Ctrl", "Shift", "Alt"].map(|name| held.contains(name));
        let key = Key::from_name(key).expect("it is a key that egui names");
        self.keys.push(KeyboardShortcut::new(Modifiers { command, shift, alt, ..Modifiers::NONE }, key));
        self
    }

    fn keys(self, all: &[&str]) -> Self {
        all.iter().fold(self, |entry, words| entry.key(words))
    }

    fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }
}

fn section(entries: impl Into<Vec<Entry>>) -> MenuSection {
    MenuSection { submenu: None, entries: entries.into() }
}

/// The items that the steps' own files declare for a group.
fn steps(group: StepMenu) -> Vec<Entry> {
    let items = Form::all().flat_map(|form| form.menu).filter(|item| item.menu == group);
    let entry = |own: &MenuItem| Entry {
        condition: own.condition,
        ..item(Verb::Step(own.step), own.label).keys(own.keys).hint(own.hint)
    };
    items.map(entry).collect()
}

/// The items of the panels that the menu of this title lists.
fn panels(title: &str) -> Vec<Entry> {
    let entry = |own: &PanelInfo| item(Verb::Panel(own.name), own.label).keys(own.keys).hint(own.hint);
    PANELS.iter().filter(|panel| panel.menu == title).map(entry).collect()
}

impl MenuSection {
    fn and(mut self, entries: impl IntoIterator<Item = Entry>) -> Self {
        self.entries.extend(entries);
        self
    }
}

fn submenu(title: &'static str, entries: impl Into<Vec<Entry>>) -> MenuSection {
    MenuSection { submenu: Some(title), ..section(entries) }
}

fn scene_units() -> Vec<Entry> {
    let hint = "What one unit is. Imports, glTF and 3MF are converted by it. Changes no coordinates";
    let named = Unit::ALL.map(|unit| item(Verb::SceneUnit(Some(unit)), unit.name).hint(hint));
    named.into_iter().chain([item(Verb::SceneUnit(None), "No stated unit")]).collect()
}

fn finenesses() -> [Entry; 4] {
    let hint = "How finely curved faces are divided. Open STEP models are read again";
    let level = |fineness, label| item(Verb::Fineness(fineness), label).hint(hint);
    [
        level(Fineness::Coarse, "Coarse"),
        level(Fineness::Normal, "Normal"),
        level(Fineness::Fine, "Fine"),
        level(Fineness::Finest, "Finest"),
    ]
}

fn file() -> Vec<MenuSection> {
    vec![
        section([
            item(Verb::New, "New").key("Ctrl+N"),
            item(Verb::Open, "Open…").key("Ctrl+O"),
            item(Verb::Import, "Import…").key("Ctrl+I").hint("Add a file to this scene"),
            item(Verb::Compare, "Compare with…").hint("What has changed since another version"),
        ]),
        section([
            item(Verb::Save, "Save").key("Ctrl+S").hint("As a self-contained .pluck project"),
            item(Verb::SaveAs, "Save as…").key("Ctrl+Shift+S"),
        ]),
        section([
            item(Verb::Export, "Export…")
                .key("Ctrl+E")
                .hint("As glTF, OBJ, STL, 3MF or PLY, or as a page for a browser"),
            item(Verb::ExportSelection, "Export selection…").key("Ctrl+Shift+E"),
            item(Verb::ExportAgain, "Export again").key("Shift+E").hint("To the same file, in the same way"),
            item(Verb::ExportSection, "Export drawing…")
                .hint("A plan, a section or an elevation at scale, as PDF, SVG or DXF"),
            item(Verb::SavePicture, "Save picture…").key("F12").hint("The view as a PNG image of any size"),
            item(Verb::CopyPicture, "Copy picture")
                .key("Shift+F12")
                .hint("The view as an image on the clipboard"),
        ]),
        section([
            item(Verb::Reload, "Reload changed file")
                .key("F5")
                .hint("Follow an imported file that has changed on disk"),
            item(Verb::LocateTextures, "Locate textures…").hint("Look for missing textures in a folder"),
            item(Verb::TrustFolder, "Trust a folder…")
                .hint("Let scenes use its files, though it is not their own"),
        ]),
        submenu("Fineness of STEP models", finenesses()),
        section([item(Verb::Quit, "Quit").key("Ctrl+Q")]),
    ]
}

fn edit() -> Vec<MenuSection> {
    vec![
        section([
            item(Verb::Undo, "Undo").key("Ctrl+Z"),
            item(Verb::Redo, "Redo").keys(&["Ctrl+Shift+Z", "Ctrl+Y"]),
        ])
        .and(panels("Edit"))
        .and([item(Verb::CopyScript, "Copy history as script")
            .hint("The steps so far, for pluck edit to repeat on another file")]),
        section([
            item(Verb::Cut, "Cut").key("Ctrl+X"),
            item(Verb::Copy, "Copy").key("Ctrl+C"),
            item(Verb::Paste, "Paste").key("Ctrl+V"),
        ])
        .and(steps(StepMenu::Edit))
        .and([item(Verb::Rename, "Rename")
            .key("F2")
            .hint("Seat ## numbers the selection: Seat 01, Seat 02")]),
        section([
            item(Verb::CopyNames, "Copy names").key("Ctrl+Shift+C"),
            item(Verb::CopyPoint, "Copy point")
                .key("P")
                .hint("The surface point under the cursor, in file coordinates"),
        ]),
    ]
}

fn select() -> Vec<MenuSection> {
    vec![
        section([item(Verb::SelectAll, "All").key("Ctrl+A"), item(Verb::SelectNone, "None").key("Escape")])
            .and(steps(StepMenu::Select))
            .and([item(Verb::Search, "Search").key("Ctrl+F")]),
        section([
            item(Verb::Level(Level::Objects), "Objects").key("Shift+O").hint("Clicks select whole objects"),
            item(Verb::Level(Level::Parts), "Parts")
                .key("Shift+L")
                .hint("Clicks select faces that hang together"),
            item(Verb::Level(Level::FlatRegions), "Flat regions")
                .key("Shift+R")
                .hint("Clicks select faces in one plane, such as a wall or a floor"),
            item(Verb::Level(Level::Faces), "Faces")
                .key("Shift+F")
                .hint("Clicks select single faces, and points of a cloud"),
        ])
        .and(steps(StepMenu::Faces)),
        section([
            tool(Tool::Box, "Box select").key("Q").hint("Click, or drag a box"),
            tool(Tool::Lasso, "Lasso select").key("L").hint("Click, or draw round things"),
            tool(Tool::Brush, "Brush select")
                .key("B")
                .hint("Paint over things to add them; with Ctrl, to take them out"),
            switch(Switch::MultiSelect, "Multi-select").key("M").hint("Plain clicks add and remove"),
            switch(Switch::Through, "Through")
                .key("Shift+T")
                .hint("Box, lasso and brush also take what is covered"),
        ]),
        submenu("Picking", METHODS.map(|info| item(Verb::Method(info.method), info.label).hint(info.hint))),
    ]
}

fn object() -> Vec<MenuSection> {
    vec![
        submenu("Add", Solid::ALL.map(|solid| item(Verb::Add(solid), solid.name()))).and(level_objects()),
        submenu("Collider", steps(StepMenu::Collider)),
        section(steps(StepMenu::Groups)).and([item(Verb::ConvertUnits, "Convert units and up axis…")
            .hint("For an import that came in too large or on its side")]),
        submenu("Scene unit", scene_units()),
        animation(),
        section([item(Verb::AssignMaterial, "Assign material…")])
            .and(steps(StepMenu::Materials))
            .and(panels("Object")),
        section(steps(StepMenu::Visibility))
            .and([item(Verb::Isolate, "Isolate").key("Slash").hint("Show only the selection, and back")]),
    ]
}

fn level_objects() -> [Entry; 5] {
    let by_click = |kind: LevelObject| tool(Tool::Add(kind), kind.name());
    [
        by_click(LevelObject::PointLight).key("J").hint("Click where it goes"),
        by_click(LevelObject::SpotLight).key("Shift+J").hint("Click what it is to shine on"),
        by_click(LevelObject::Sun).hint("Click where its marker goes"),
        item(Verb::AddCamera, "Camera at this view").key("Shift+V"),
        by_click(LevelObject::Empty).key("O").hint("Click the place that it marks, such as a spawn point"),
    ]
}

fn animation() -> MenuSection {
    let entries = [
        item(Verb::Play, "Play").key("Space").hint("Play the clip, or pause it"),
        item(Verb::StepFrames(-1), "Previous frame").key("Alt+Comma"),
        item(Verb::StepFrames(1), "Next frame").key("Alt+Period"),
        item(Verb::Loop, "Loop"),
        item(Verb::ImportClips, "Add clips from files…")
            .hint("To the joints of the same names. Dropping a file of only a clip does it too"),
        item(Verb::EditClip, "Edit the clip…").hint("Rename, trim or retime it, or make it run in place"),
        item(Verb::DeleteClip, "Delete the clip"),
    ];
    submenu("Animation", entries).and(steps(StepMenu::Animation))
}

fn mesh() -> Vec<MenuSection> {
    let back_faces = item(Verb::Overlay(Overlay::Backfaces), "Show back faces")
        .hint("Tints the faces that are seen from behind");
    let crop = item(Verb::Crop, "Crop to the section")
        .hint("Keep what it leaves of the selection, or of all. A filled cut is closed");
    let halve =
        item(Verb::Halve, "Split at the section").hint("Into two closed halves. Press C for the plane first");
    vec![
        section(panels("Mesh")).and([back_faces]),
        section(steps(StepMenu::Repair)),
        section(steps(StepMenu::Solids)),
        section([crop, halve]).and(steps(StepMenu::Reduce)),
        section(steps(StepMenu::Pieces)),
    ]
}

fn view() -> Vec<MenuSection> {
    let from = |side, label| item(Verb::LookFrom(side), label);
    let mode = |mode, label| item(Verb::Mode(mode), label);
    vec![
        section([
            item(Verb::FrameSelection, "Frame selection").key("F"),
            item(Verb::FrameAll, "Frame all").key("Home"),
        ]),
        submenu(
            "Look from",
            [
                from(Side::Front, "Front").key("1"),
                from(Side::Right, "Right").key("3"),
                from(Side::Top, "Top").key("7"),
                from(Side::Back, "Back").key("Ctrl+1"),
                from(Side::Left, "Left").key("Ctrl+3"),
                from(Side::Bottom, "Bottom").key("Ctrl+7"),
            ],
        ),
        submenu(
            "Show as",
            [
                mode(ViewMode::Materials, "Materials").key("Alt+1"),
                mode(ViewMode::Clay, "Clay").key("Alt+2").hint("All in one matte white"),
                mode(ViewMode::Unlit, "Unlit")
                    .key("Alt+3")
                    .hint("Base colours without light, as suits a scan"),
                mode(ViewMode::Wireframe, "Wireframe only").key("Alt+4"),
                mode(ViewMode::XRay, "X-ray").key("Alt+5").hint("See through everything"),
                mode(ViewMode::Objects, "Object colours").key("Alt+6").hint("A colour for each object"),
            ],
        ),
        submenu(
            "Light",
            [
                item(Verb::StudioLight, "Studio light"),
                item(Verb::LoadEnvironment, "Load a panorama…")
                    .hint("Light the scene with an .hdr or .exr file"),
                switch(Switch::FileLights, "The file's lights"),
                switch(Switch::Shadows, "Shadows"),
                switch(Switch::Occlusion, "Ambient occlusion").hint("Darkens creases and corners"),
            ],
        ),
        submenu(
            "Section",
            [
                item(Verb::Section, "Section plane").key("C").hint("Cut the view, to see and click inside"),
                tool(Tool::SectionAtFace, "Section along a face").hint("Click a face to cut along it"),
                item(Verb::SectionBox, "Section box")
                    .key("Shift+C")
                    .hint("Round the selection, or else the scene"),
                item(Verb::FillSection, "Fill the cut")
                    .hint("Of closed objects. Turn it off to see into a closed room"),
                item(Verb::LookAtSection, "Face the cut")
                    .hint("Look straight at it, without perspective, as in a plan"),
            ],
        ),
        submenu("Building", steps(StepMenu::Building)).and([
            item(Verb::Rooms, "Show rooms").hint("The spaces of an IFC model"),
            tool(Tool::Walk, "Walk").key("Shift+W").hint("Click a floor, and walk from there at eye height"),
        ]),
        section([
            item(Verb::Explode, "Exploded view")
                .key("Shift+X")
                .hint("Pull the parts apart, without moving them in the file"),
            item(Verb::ColourBy, "Colour by…").hint("Class, storey, material, or any property or number"),
            item(Verb::Orthographic, "Orthographic").key("5"),
            item(Verb::SaveView, "Save this view…")
                .key("Ctrl+B")
                .hint("The camera, the section, the view mode, the colouring and what is hidden"),
        ]),
        section(
            [(UpAxis::Y, "Y up"), (UpAxis::Z, "Z up")]
                .map(|(up, label)| item(Verb::Up(up), label).hint("Changes no coordinates")),
        ),
        submenu("Job", Job::ALL.map(|job| item(Verb::Job(Some(job)), job.name()).hint(job.hint())))
            .and([item(Verb::Job(None), "No job")]),
        submenu(
            "Lengths",
            [
                item(Verb::Lengths(System::Scene), "In the scene's unit"),
                item(Verb::Lengths(System::Metric), "Metric"),
                item(Verb::Lengths(System::Imperial), "Imperial").hint("Feet and inches"),
            ],
        ),
        section([
            switch(Switch::Grid, "Grid and axes").key("G"),
            switch(Switch::Contours, "Contours")
                .hint("Faint lines where one object ends and the next begins, and the edges of STEP models"),
            switch(Switch::Markers, "Cameras, lights and empty nodes"),
            switch(Switch::Colliders, "Colliders"),
            switch(Switch::Boxes, "Selection boxes"),
            switch(Switch::Outline, "Selection outline"),
        ])
        .and(panels("View")),
    ]
}

fn overlays() -> Vec<MenuSection> {
    let overlay = |(overlay, label)| item(Verb::Overlay(overlay), label);
    let picking = [
        (Overlay::Octree, "Octree"),
        (Overlay::Visited, "Visited cells"),
        (Overlay::Ray, "Pick ray"),
        (Overlay::Hit, "Hit point"),
        (Overlay::Aabb, "All AABBs"),
        (Overlay::Obb, "All OBBs"),
    ];
    let surfaces = [
        (Overlay::Wireframe, "Wireframe"),
        (Overlay::Normals, "Normals"),
        (Overlay::Ids, "Object ids"),
        (Overlay::Skeleton, "Skeleton"),
    ];
    let statistics = overlay((Overlay::Stats, "Statistics")).key("Shift+F3");
    vec![section(picking.map(overlay)), section(surfaces.map(overlay)), section([statistics])]
}

fn help() -> Vec<MenuSection> {
    vec![section([
        item(Verb::Palette, "Command palette…")
            .keys(&["Ctrl+K", "F3"])
            .hint("Find any action by name, or type a step"),
        item(Verb::Shortcuts, "Shortcuts").key("F1"),
        item(Verb::About, "About Pluck"),
    ])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_or_verb_appears_twice() {
        let all: Vec<_> = entries().collect();
        for (index, entry) in all.iter().enumerate() {
            for other in &all[..index] {
                assert_ne!(entry.verb, other.verb);
                assert!(
                    !entry.keys.iter().any(|key| other.keys.contains(key)),
                    "{} and {}",
                    entry.label,
                    other.label
                );
            }
        }
    }

    #[test]
    fn every_panel_and_every_item_of_a_step_is_in_a_menu() {
        let items = Form::all().flat_map(|form| form.menu).map(|item| Verb::Step(item.step));
        for verb in items.chain(PANELS.iter().map(|panel| Verb::Panel(panel.name))) {
            assert!(entries().any(|entry| entry.verb == verb), "{verb:?}");
        }
    }

    #[test]
    fn every_overlay_has_a_toggle() {
        assert!(
            Overlay::ALL.iter().all(|&overlay| entries().any(|entry| entry.verb == Verb::Overlay(overlay)))
        );
    }
}
