//! What is remembered from run to run, besides the layout that egui keeps itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pluck_core::component::MeasurementKind;
use pluck_core::face_set::Spread;
use pluck_core::pick::Method;
use pluck_core::steps::FLAT_DEGREES;
use pluck_core::units::System;
use pluck_core::workspace::Session;
use pluck_render::{Background, Overlay, Overlays, ViewMode};
use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::panels::PANELS;

const RECENT_FILES: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub method: Method,
    /// In points.
    pub pick_radius: f64,
    /// The least width of a cloud's points, in points. Without one, it follows the zoom.
    pub point_size: Option<f64>,
    /// The name under which the user writes on findings.
    pub author: String,
    pub multi_select: bool,
    pub through: bool,
    /// A new window always selects objects.
    #[serde(skip)]
    pub level: Level,
    /// The job whose commands the toolbar shows. A new window shows none.
    #[serde(skip)]
    pub job: Option<Job>,
    /// How far faces of a flat region may lean.
    pub flat_degrees: f64,
    /// In points.
    pub brush_radius: f32,
    pub local_axes: bool,
    /// Whether several nodes turn and scale each about its own pivot.
    pub each_pivot: bool,
    pub snapping: Snapping,
    #[serde(skip, default = "first_measurement")]
    pub measurement: MeasurementKind,
    pub boxes: bool,
    pub outline: bool,
    pub grid: bool,
    pub contours: bool,
    pub markers: bool,
    pub colliders: bool,
    pub occlusion: bool,
    pub shadows: bool,
    pub file_lights: bool,
    /// The panorama that lights scenes in place of the studio.
    pub environment: Option<PathBuf>,
    /// In degrees.
    pub light_turn: f32,
    /// In degrees. Without one, it is the studio's or the panorama's.
    pub sun_height: Option<f32>,
    /// The folder of pieces.
    pub shelf: Option<PathBuf>,
    /// These three are for a moment's look, and would puzzle at the next start.
    #[serde(skip)]
    pub exposure: f32,
    #[serde(skip, default = "full_strength")]
    pub surroundings: f32,
    #[serde(skip)]
    pub mode: ViewMode,
    pub lengths: System,
    pub picture: PictureSettings,
    /// The names of the open panels.
    pub panels: BTreeSet<String>,
    #[serde(with = "by_name")]
    pub overlays: Overlays,
    /// Of the whole interface, as set by Ctrl+Plus and Ctrl+Minus.
    pub zoom: Option<f32>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// The ending that was last exported to, by the ending of the scene's source.
    pub export_endings: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Stencil,
            pick_radius: 4.0,
            point_size: None,
            author: String::new(),
            multi_select: false,
            through: false,
            level: Level::Objects,
            job: None,
            flat_degrees: FLAT_DEGREES,
            brush_radius: 20.0,
            local_axes: false,
            each_pivot: false,
            snapping: Snapping::default(),
            measurement: first_measurement(),
            boxes: true,
            outline: true,
            grid: true,
            contours: true,
            markers: true,
            colliders: true,
            occlusion: true,
            shadows: true,
            file_lights: true,
            environment: None,
            light_turn: 0.0,
            sun_height: None,
            shelf: None,
            surroundings: 1.0,
            exposure: 0.0,
            mode: ViewMode::default(),
            lengths: System::default(),
            picture: PictureSettings::default(),
            panels: BTreeSet::new(),
            overlays: Overlays::default(),
            zoom: None,
            recent: Vec::new(),
            export_endings: BTreeMap::new(),
        }
    }
}

/// What a click in the viewport selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    Objects,
    Parts,
    FlatRegions,
    Faces,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Objects, Self::Parts, Self::FlatRegions, Self::Faces];
}

/// How release 0.2 stored which panels were open.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PanelSwitches {
    materials_panel: bool,
    problems_panel: bool,
    history_panel: bool,
    list_panel: bool,
}

fn full_strength() -> f32 {
    1.0
}

fn first_measurement() -> MeasurementKind {
    MeasurementKind::Distance
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapping {
    /// For drags. The tools that take clicked points always snap.
    pub is_on: bool,
    pub grid: bool,
    pub vertices: bool,
    pub midpoints: bool,
    pub surfaces: bool,
    /// In metres, or in the units of a scene that states none. `None` follows the zoom.
    pub length: Option<f64>,
    pub degrees: f64,
}

impl Snapping {
    /// In scene units, if one is set.
    pub fn step_in(self, session: &Session) -> Option<f64> {
        let length = self.length.filter(|length| length.is_normal() && *length > 0.0)?;
        Some(length / session.document().metres_per_unit().unwrap_or(1.0))
    }
}

impl Default for Snapping {
    fn default() -> Self {
        Self {
            is_on: false,
            grid: true,
            vertices: true,
            midpoints: true,
            surfaces: true,
            length: None,
            degrees: 15.0,
        }
    }
}

/// What the dialog for pictures offers again. The rest starts from the viewport each time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureSettings {
    /// `None` for the viewport's.
    pub size: Option<[u32; 2]>,
    /// `None` for a transparent one.
    pub background: Option<[u8; 3]>,
    /// Takes the place of `background`.
    pub backdrop: Option<Backdrop>,
    pub supersampling: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Backdrop {
    /// From the top to the bottom.
    Gradient([[u8; 3]; 2]),
    Panorama,
}

impl PictureSettings {
    pub fn behind(self) -> Background {
        match (self.backdrop, self.background) {
            (Some(Backdrop::Gradient(colours)), _) => Background::Gradient(colours),
            (Some(Backdrop::Panorama), _) => Background::Panorama,
            (None, colour) => colour.map_or(Background::Transparent, Background::Color),
        }
    }
}

impl Default for PictureSettings {
    fn default() -> Self {
        Self { size: None, background: Some([255; 3]), backdrop: None, supersampling: 2 }
    }
}

/// A setting that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    MultiSelect,
    Through,
    LocalAxes,
    Boxes,
    Outline,
    Grid,
    Contours,
    Markers,
    Colliders,
    Occlusion,
    Shadows,
    FileLights,
    EachPivot,
    Snap,
    SnapGrid,
    SnapVertices,
    SnapMidpoints,
    SnapSurfaces,
}

impl Settings {
    pub fn load(storage: &dyn eframe::Storage) -> Option<Self> {
        let mut settings: Self = eframe::get_value(storage, eframe::APP_KEY)?;
        let old: PanelSwitches = eframe::get_value(storage, eframe::APP_KEY)?;
        let switches = [
            ("materials", old.materials_panel),
            ("problems", old.problems_panel),
            ("history", old.history_panel),
            ("list", old.list_panel),
        ];
        settings.panels.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into()));
        Some(settings)
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        let mut stored = self.clone();
        stored.panels.retain(|name| PANELS.iter().any(|panel| panel.name == name && panel.is_remembered));
        eframe::set_value(storage, eframe::APP_KEY, &stored);
    }

    pub fn shows(&self, panel: &str) -> bool {
        self.panels.contains(panel)
    }

    pub fn toggle_panel(&mut self, name: &str) {
        let Some(opened) = PANELS.iter().find(|panel| panel.name == name) else { return };
        if !self.panels.remove(name) {
            for other in PANELS.iter().filter(|other| opened.place.displaces(other.place)) {
                self.panels.remove(other.name);
            }
            self.panels.insert(name.into());
        }
    }

    pub fn open_panel(&mut self, name: &str) {
        if !self.shows(name) {
            self.toggle_panel(name);
        }
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::MultiSelect => self.multi_select,
            Switch::Through => self.through,
            Switch::LocalAxes => self.local_axes,
            Switch::Boxes => self.boxes,
            Switch::Outline => self.outline,
            Switch::Grid => self.grid,
            Switch::Contours => self.contours,
            Switch::Markers => self.markers,
            Switch::Colliders => self.colliders,
            Switch::Occlusion => self.occlusion,
            Switch::Shadows => self.shadows,
            Switch::FileLights => self.file_lights,
            Switch::EachPivot => self.each_pivot,
            Switch::Snap => self.snapping.is_on,
            Switch::SnapGrid => self.snapping.grid,
            Switch::SnapVertices => self.snapping.vertices,
            Switch::SnapMidpoints => self.snapping.midpoints,
            Switch::SnapSurfaces => self.snapping.surfaces,
        }
    }

    pub fn flip(&mut self, switch: Switch) {
        *match switch {
            Switch::MultiSelect => &mut self.multi_select,
            Switch::Through => &mut self.through,
            Switch::LocalAxes => &mut self.local_axes,
            Switch::Boxes => &mut self.boxes,
            Switch::Outline => &mut self.outline,
            Switch::Grid => &mut self.grid,
            Switch::Contours => &mut self.contours,
            Switch::Markers => &mut self.markers,
            Switch::Colliders => &mut self.colliders,
            Switch::Occlusion => &mut self.occlusion,
            Switch::Shadows => &mut self.shadows,
            Switch::FileLights => &mut self.file_lights,
            Switch::EachPivot => &mut self.each_pivot,
            Switch::Snap => &mut self.snapping.is_on,
            Switch::SnapGrid => &mut self.snapping.grid,
            Switch::SnapVertices => &mut self.snapping.vertices,
            Switch::SnapMidpoints => &mut self.snapping.midpoints,
            Switch::SnapSurfaces => &mut self.snapping.surfaces,
        } ^= true;
    }

    /// How a click spreads from the face that it is on.
    pub fn spread(&self) -> Option<Spread> {
        match self.level {
            Level::Parts => Some(Spread::Parts),
            Level::FlatRegions => Some(Spread::FlatRegions(self.flat_degrees)),
            Level::Objects | Level::Faces => None,
        }
    }

    pub fn note_recent(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // A path that is not Unicode can't be stored, and would take all other settings down with it.
        if path.to_str().is_some() {
            self.recent.retain(|old| *old != path);
            self.recent.insert(0, path);
            self.recent.truncate(RECENT_FILES);
        }
    }
}

#[derive(Clone, Copy)]
pub struct MethodInfo {
    pub method: Method,
    /// On the command line.
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
}

const fn method(method: Method, name: &'static str, label: &'static str, hint: &'static str) -> MethodInfo {
    MethodInfo { method, name, label, hint }
}

pub const METHODS: [MethodInfo; 4] = [
    method(Method::Stencil, "stencil", "Stencil", "Exactly what is drawn, asked of the GPU"),
    method(Method::Ray, "ray", "Ray", "A ray against exact triangles"),
    method(Method::Obb, "obb", "OBB", "A ray against oriented boxes: rough"),
    method(Method::Aabb, "aabb", "AABB", "A ray against world-aligned boxes: roughest"),
];

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Overlay, Overlays};

    pub fn serialize<S: Serializer>(overlays: &Overlays, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(overlays.iter().map(Overlay::name))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Overlays, D::Error> {
        Ok(Vec::<String>::deserialize(deserializer)?.iter().filter_map(|name| Overlay::named(name)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Stored(BTreeMap<String, String>);

    impl eframe::Storage for Stored {
        fn get_string(&self, key: &str) -> Option<String> {
            self.0.get(key).cloned()
        }

        fn set_string(&mut self, key: &str, value: String) {
            self.0.insert(key.into(), value);
        }

        fn remove_string(&mut self, key: &str) {
            self.0.remove(key);
        }

        fn flush(&mut self) {}
    }

    #[test]
    fn those_that_each_release_stored_are_read_whole() {
        assert_are_read(include_str!("../../core/tests/fixtures/release-0.2/app.ron"), "/models/twin.obj");
        assert_are_read(include_str!("../../core/tests/fixtures/release-0.3/app.ron"), "/models/hut.ifc");
    }

    fn assert_are_read(file: &str, recent: &str) {
        let mut stored = Stored(ron::from_str(file).unwrap());
        let expected = Settings {
            multi_select: true,
            panels: ["history".into()].into(),
            snapping: Snapping { is_on: true, ..Snapping::default() },
            zoom: Some(1.0),
            recent: vec![recent.into()],
            ..Settings::default()
        };
        let mut settings = Settings::load(&stored).unwrap();
        assert_eq!(settings, expected);

        // A check would start on every scene, so its panel is not stored.
        settings.toggle_panel("faults");
        settings.save(&mut stored);
        assert_eq!(Settings::load(&stored), Some(expected));
    }
}
