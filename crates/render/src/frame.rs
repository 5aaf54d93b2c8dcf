use std::sync::Arc;

use glam::DVec3;
use pluck_model::camera::{ObjectColors, UpAxis, ViewMode};
use pluck_scene::pick::Trace;
use pluck_scene::scene::NodeId;

use crate::{Highlights, Lighting};

/// The sRGB colour of the selection.
pub const ACCENT: [u8; 3] = [255, 158, 44];
/// The sRGB colour behind the scene.
pub const BACKGROUND: [u8; 3] = [50, 54, 61];
/// The sRGB colours of X, Y and Z.
pub const AXIS_COLORS: [[u8; 3]; 3] = [[232, 88, 96], [128, 200, 82], [84, 148, 244]];

/// What is drawn besides the scene. Keep the `Arc`s from frame to frame: that is how the renderer
/// sees at no cost that nothing has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The axis to the sky, for the lighting and the grid.
    pub up: UpAxis,
    /// The height of the ground grid, or `None` for no grid and no axes.
    pub ground: Option<f64>,
    /// The spacing of its finest lines. Without one, that is a power of ten which follows the zoom.
    pub grid_step: Option<f64>,
    /// Draws the wireframes of colliders.
    pub colliders: bool,
    /// The selected objects, with the contents of selected groups.
    pub selected: Arc<Vec<NodeId>>,
    /// The object whose box is drawn brightest.
    pub active: Option<NodeId>,
    /// The objects that get a faint outline.
    pub hovered: Arc<Vec<NodeId>>,
    /// Draws the selection's boxes.
    pub boxes: bool,
    /// Draws the selection's outline.
    pub outline: bool,
    /// Draws the faint lines between objects, and the edges of CAD models.
    pub contours: bool,
    /// The debug overlays that are on.
    pub overlays: Overlays,
    /// The last pick, for [`Overlay::Ray`] and [`Overlay::Visited`].
    pub trace: Option<Arc<Trace>>,
    /// The surface point under the cursor, for [`Overlay::Hit`].
    pub cursor_point: Option<DVec3>,
    /// How surfaces are shown.
    pub mode: ViewMode,
    /// Takes the place of the materials, and of the colour of a section's fills.
    pub colors: Option<ObjectColors>,
    /// How they are lit.
    pub lighting: Lighting,
    /// What is behind the scene.
    pub background: Background,
    /// Darkens creases, and the ground near what stands on it.
    pub occlusion: bool,
    /// Lets the sun cast shadows, on the ground too, and the brightest of the scene's own lights.
    pub shadows: bool,
    /// Saves time while things move: overlapping glass is mixed without regard to which is in front,
    /// and the edge filter is left out.
    pub is_draft: bool,
    /// Draws the frame of the section plane.
    pub section_frame: bool,
    /// Drawn with the selection: chosen faces, faults and clashes.
    pub highlights: Highlights,
    /// The highlights that follow the pointer.
    pub hover_highlights: Highlights,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            up: UpAxis::default(),
            ground: None,
            grid_step: None,
            colliders: false,
            selected: Arc::default(),
            active: None,
            hovered: Arc::default(),
            boxes: true,
            outline: true,
            contours: true,
            overlays: Overlays::default(),
            trace: None,
            cursor_point: None,
            mode: ViewMode::default(),
            colors: None,
            lighting: Lighting::default(),
            background: Background::default(),
            occlusion: false,
            shadows: false,
            is_draft: false,
            section_frame: true,
            highlights: Highlights::default(),
            hover_highlights: Highlights::default(),
        }
    }
}

/// What is behind the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// An sRGB colour.
    Color([u8; 3]),
    /// Two sRGB colours, from the top of the picture to its bottom.
    Gradient([[u8; 3]; 2]),
    /// The environment that lights the scene.
    Panorama,
    /// Nothing. Glass and shadows are then partly transparent.
    Transparent,
}

impl Background {
    /// From the blue of the sky to haze.
    pub const SKY: [[u8; 3]; 2] = [[132, 166, 208], [236, 238, 240]];

    /// Whether lines on it should be light. A transparent picture usually ends up on paper.
    pub fn is_dark(self) -> bool {
        matches!(self, Self::Color([_, green, _]) | Self::Gradient([_, [_, green, _]]) if green < 128)
    }
}

impl Default for Background {
    fn default() -> Self {
        Self::Color(BACKGROUND)
    }
}

/// A debug overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overlay {
    /// The octree's cells as wireframe.
    Octree,
    /// The cells that the last pick opened, filled.
    Visited,
    /// The last pick's ray.
    Ray,
    /// A red sphere on the surface under the cursor.
    Hit,
    /// Every object's world-aligned box.
    Aabb,
    /// Every object's oriented box.
    Obb,
    /// The edges of polygons.
    Wireframe,
    /// Shading normals.
    Normals,
    /// Back faces, tinted.
    Backfaces,
    /// A false colour for each object.
    Ids,
    /// Figures about the frame. They are text, which the renderer leaves to its caller.
    Stats,
    /// The bones between the joints of skins.
    Skeleton,
}

impl Overlay {
    /// In sRGB, if it has just one.
    pub fn color(self) -> Option<[u8; 3]> {
        Some(match self {
            Self::Octree => [235, 220, 120],
            Self::Visited => [80, 170, 255],
            Self::Ray => [255, 240, 70],
            Self::Hit => [235, 40, 40],
            Self::Aabb => [90, 220, 150],
            Self::Obb => [190, 140, 255],
            Self::Normals => [70, 210, 240],
            Self::Skeleton => [90, 225, 255],
            _ => return None,
        })
    }

    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Octree,
        Self::Visited,
        Self::Ray,
        Self::Hit,
        Self::Aabb,
        Self::Obb,
        Self::Wireframe,
        Self::Normals,
        Self::Backfaces,
        Self::Ids,
        Self::Stats,
        Self::Skeleton,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Octree => "octree",
            Self::Visited => "visited",
            Self::Ray => "ray",
            Self::Hit => "hit",
            Self::Aabb => "aabb",
            Self::Obb => "obb",
            Self::Wireframe => "wireframe",
            Self::Normals => "normals",
            Self::Backfaces => "backfaces",
            Self::Ids => "ids",
            Self::Stats => "stats",
            Self::Skeleton => "skeleton",
        }
    }

    /// The overlay with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|overlay| overlay.name() == name)
    }
}

/// A set of overlays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays(u32);

impl Overlays {
    /// Whether `overlay` is on.
    pub fn contains(self, overlay: Overlay) -> bool {
        self.0 >> overlay as u32 & 1 == 1
    }

    /// Turns `overlay` on if it is off, and off if it is on.
    pub fn toggle(&mut self, overlay: Overlay) {
        self.0 ^= 1 << overlay as u32;
    }

    /// Those that are on.
    pub fn iter(self) -> impl Iterator<Item = Overlay> {
        Overlay::ALL.iter().copied().filter(move |&overlay| self.contains(overlay))
    }
}

impl FromIterator<Overlay> for Overlays {
    fn from_iter<I: IntoIterator<Item = Overlay>>(overlays: I) -> Self {
        Self(overlays.into_iter().fold(0, |bits, overlay| bits | 1 << overlay as u32))
    }
}
